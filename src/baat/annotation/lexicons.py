"""Merging word lists, dictionaries and the words of tagged text into one lexicon."""

from dataclasses import asdict, dataclass
from typing import overload

from baat.corpus import Corpus, Lexicon, Tagset
from baat.corpus.tagsets.levels import with_only_level
from baat.errors import InputError
from baat.formats.arguments import CorpusLike, TagsetLike, corpora_of, items_of, tagset_of
from baat.formats.lexicons.reading import LexiconLike, read_lexicon
from baat.formats.reading import read_gold
from baat.messages import Technical
from baat.projection import dictionary
from baat.reporting import Report, Result
from baat.storage import PathLike


@dataclass(frozen=True)
class CheckedLexicon(Result):
    """A lexicon, and how far it agrees with a reference dictionary."""

    lexicon: Lexicon
    agreement: dict[str, dictionary.Agreement]
    """For each level of tags at which the two could be compared."""
    reference: str

    def __repr__(self) -> str:
        return f"<CheckedLexicon of {len(self.lexicon):,} words, against {self.reference}>"

    def report(self) -> Report:
        table = dictionary.agreement_table(self.agreement, f"Against {self.reference}", "tags")
        data = {level: asdict(figures) for level, figures in self.agreement.items()}
        rows = [
            (level, row.words, row.best_tag, *row.relations.values(), row.coverage, row.tokens)
            for level, row in self.agreement.items()
        ]
        return Report(table.title, [table], data, [table.header, *rows])


@overload
def merge_lexicons(
    lexicons: LexiconLike = ...,
    *,
    gold: CorpusLike = ...,
    reference: None = ...,
    tagset: TagsetLike = ...,
    encoding: str | None = ...,
) -> Lexicon: ...


@overload
def merge_lexicons(
    lexicons: LexiconLike = ...,
    *,
    gold: CorpusLike = ...,
    reference: Lexicon | PathLike,
    tagset: TagsetLike = ...,
    encoding: str | None = ...,
) -> CheckedLexicon: ...


def merge_lexicons(
    lexicons: LexiconLike = (),
    *,
    gold: CorpusLike = (),
    reference: Lexicon | PathLike | None = None,
    tagset: TagsetLike = None,
    encoding: str | None = None,
) -> Lexicon | CheckedLexicon:
    """Merge word lists, dictionaries and the words of tagged text into one lexicon.

    Args:
        lexicons: A lexicon or its file, or a list of these. A file may be a table, a word list,
            or a dictionary in LIFT or Toolbox format.
        gold: Tagged text whose words are added.
        reference: A dictionary to compare the merged lexicon with, or its file.
        tagset: Allow only these tags: a tagset, its file, or the name of a built-in one.
        encoding: As for baat.read.

    Returns:
        The lexicon. With ``reference``, the result of the comparison, which has the merged
        lexicon as its attribute ``lexicon``.

    Example:
        >>> lexicon = baat.merge_lexicons(["pronouns.txt", "names.txt"])
        >>> lexicon.readings("mu")
        ('PRON',)
        >>> baat.write(lexicon, "merged.xlsx")
    """
    if not items_of(lexicons) and not items_of(gold):
        raise InputError(Technical("give some lexicons, or tagged text with `gold=`."))
    scheme = tagset_of(tagset)
    corpora = _read_gold(gold, scheme, encoding)
    parts = [*items_of(lexicons), *map(Lexicon.from_corpus, corpora)]
    lexicon = read_lexicon(parts, scheme, encoding)
    if reference is None:
        return lexicon
    expected = dictionary.read_reference(reference, scheme, encoding)
    occurrences = (row for corpus in corpora for row in dictionary.occurrences(corpus))
    name = "the reference" if isinstance(reference, Lexicon) else str(reference)
    return CheckedLexicon(lexicon, dictionary.agreement(lexicon, expected, occurrences), name)


def _read_gold(gold: CorpusLike, tagset: Tagset | None, encoding: str | None) -> list[Corpus]:
    """With a tagset, each corpus keeps only the column that has the tags of that tagset."""
    corpora = corpora_of(gold, lambda path: read_gold(path, tagset=tagset, encoding=encoding))
    if tagset:
        return [with_only_level(corpus, tagset.layer_in(corpus)) for corpus in corpora]
    return corpora
