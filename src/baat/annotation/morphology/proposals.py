"""Growing a lexicon in rounds, from declared affixes and raw text (Dione et al. 2010).

baat proposes stems and forms, and a person accepts or refuses each. The accepted words are the
stems of the next round. At the end, baat generates the forms of all the stems.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import partial
from typing import Literal, NamedTuple

from baat.annotation.morphology.affixes import SHORTEST_STEM, Affix, Morphology
from baat.annotation.morphology.files import MorphologyLike, morphology_of
from baat.corpus import Corpus, Lexicon
from baat.corpus.lexicon import Entry
from baat.corpus.word_types import word_types
from baat.errors import InputError
from baat.formats import tables
from baat.formats.arguments import CorpusLike, TagsetLike, corpus_of, items_of, tagset_of
from baat.formats.folders import files_in
from baat.formats.lexicons.reading import LexiconLike
from baat.formats.lexicons.table import COLUMNS, is_accepted
from baat.formats.reading import read
from baat.formats.tables.writing import Cell, unescape_formula, write_table
from baat.messages import Technical
from baat.reporting import Report, Result, Table
from baat.storage import InputFile, PathLike
from baat.tagging.equivalents import read_in_tagset
from baat.text import fold

MIN_SUPPORT = 3
"""By default, a new stem must occur in this many forms. The stem alone counts as one form."""
FORMS_SHOWN = 6


class Proposal(NamedTuple):
    word: str
    tag: str
    role: Literal["stem", "form"]
    occurrences: int
    """How often the form occurs in the text. For a stem, how often all its forms do."""
    grounds: str
    """The forms in which a stem was found, or the stem and the affix of a form."""


class Proposals(list[Proposal], Result):
    """A list of stems and forms for a person to review."""

    def __repr__(self) -> str:
        return f"<Proposals of {len(self):,} stems and forms>"

    def summary(self) -> str:
        stems = sum(proposal.role == "stem" for proposal in self)
        return f"To review: {stems:,} stems and {len(self) - stems:,} forms."

    def report(self) -> Report:
        header = ["word", "tag", "role", "grounds", "occurrences"]
        cells = [(row.word, row.tag, row.role, row.grounds, f"{row.occurrences:,}") for row in self]
        table = Table("Proposed stems and forms", header, cells, labels=4, note=self.summary())
        return Report(table.title, [table], [row._asdict() for row in self], self.rows())

    def rows(self) -> list[tuple[Cell, ...]]:
        """A sheet with a header. A person writes yes or no in the column ``accept``."""
        rows = [(row.word, row.tag, "", row.role, row.occurrences, row.grounds) for row in self]
        return [("word", "tag", "accept", "role", "occurrences", "grounds"), *rows]

    def save(self, path: PathLike) -> None:
        """Write the sheet to review. It is read back as a lexicon of the rows marked yes."""
        choices = {"accept": {"yes": "the word can have this tag", "no": "it cannot"}}
        write_table(path, self.rows(), choices)


def propose_stems(
    affixes: MorphologyLike,
    texts: CorpusLike,
    lexicon: LexiconLike = (),
    *,
    support: int = MIN_SUPPORT,
    tagset: TagsetLike = None,
    encoding: str | None = None,
    language: str | None = None,
) -> Proposals:
    """Find new stems in raw text, and new forms of the known stems, for a person to review.

    Args:
        affixes: Declared affixes, their file, or ``"wolof"`` for the example.
        texts: The raw text: a corpus, a file, a folder, or a list of these.
        lexicon: The known words: a lexicon or its file, or a list of these. Give the reviewed
            sheets of earlier rounds here. Their rows marked no are not proposed again.
        support: In how many different forms a new stem must occur.
        tagset: Allow only these tags: a tagset, its file, or the name of a built-in one.
        encoding, language: As for baat.read.

    Returns:
        A list of proposals. Its method ``save`` writes the sheet to review.

    Example:
        >>> text = baat.Corpus.from_sentences([["dem", "demoon", "demkat"]])
        >>> proposals = baat.propose_stems("wolof", text)
        >>> proposals[0]
        Proposal(word='dem', tag='VERB', role='stem', occurrences=3, grounds='demoon, demkat')
        >>> proposals.save("to-review.xlsx")
    """
    morphology = morphology_of(affixes, tagset, encoding)
    corpus = corpus_of(texts, partial(read, encoding=encoding, language=language))
    known = read_in_tagset(lexicon, tagset_of(tagset), encoding)
    refused = _read_refusals(lexicon, encoding)
    return Proposals(propose(morphology, corpus, known, refused, support))


def generate_forms(
    affixes: MorphologyLike,
    lexicon: LexiconLike,
    *,
    tagset: TagsetLike = None,
    encoding: str | None = None,
) -> Lexicon:
    """Add to a lexicon every form that one affix makes from one of its words.

    Args:
        affixes: Declared affixes, their file, or ``"wolof"`` for the example.
        lexicon: The stems: a lexicon or its file, or a list of these. If a reviewed sheet marks
            a form with no, that form is not generated.
        tagset: Allow only these tags: a tagset, its file, or the name of a built-in one.
        encoding: As for baat.read.

    Returns:
        A lexicon of the stems and their forms.

    Example:
        >>> forms = baat.generate_forms("wolof", baat.Lexicon.of([("dem", "VERB")]))
        >>> forms.readings("demkat")
        ('NOUN',)
    """
    if not items_of(lexicon):
        raise InputError(Technical("give the stems with `lexicon=`."))
    morphology = morphology_of(affixes, tagset, encoding)
    stems = read_in_tagset(lexicon, tagset_of(tagset), encoding)
    return morphology.generate(stems, _read_refusals(lexicon, encoding))


def propose(
    morphology: Morphology,
    corpus: Corpus,
    lexicon: Lexicon | None = None,
    refused: Collection[tuple[str, str]] = (),
    support: int = MIN_SUPPORT,
) -> list[Proposal]:
    """The new forms of the lexicon's stems, and then new stems. The commonest come first.

    ``refused`` has pairs of a folded word and a tag, which are not proposed again.
    """
    known, counts = lexicon or Lexicon(), ordinary_word_counts(corpus)
    forms_by_stem: defaultdict[str, list[tuple[str, Affix]]] = defaultdict(list)
    for word in counts:
        for stem, affix in morphology.analyses(word):
            forms_by_stem[stem].append((word, affix))

    stems: list[Proposal] = []
    forms: dict[tuple[str, str], Proposal] = {}
    for stem, analysed in forms_by_stem.items():
        known_tags = set(known.readings(stem))
        forms_by_tag: defaultdict[str, dict[str, int]] = defaultdict(dict)
        for word, affix in analysed:
            for tag in affix.stem:
                forms_by_tag[tag][word] = counts[word]
            if known_tags.intersection(affix.stem):
                analysis = f"{stem} + {affix.form} {affix.meaning}".strip()
                for tag in affix.tags:
                    forms[word, tag] = Proposal(word, tag, "form", counts[word], analysis)
        for tag, form_counts in forms_by_tag.items():
            n_forms = len(form_counts) + (1 if stem in counts else 0)
            if len(stem) >= SHORTEST_STEM and n_forms >= support:
                commonest = sorted(form_counts, key=lambda form: -counts[form])[:FORMS_SHOWN]
                occurrences = counts.get(stem, 0) + sum(form_counts.values())
                stems.append(Proposal(stem, tag, "stem", occurrences, ", ".join(commonest)))

    refusals = {(word, tag.upper()) for word, tag in refused}

    def is_new(proposal: Proposal) -> bool:
        word, tag = proposal.word, proposal.tag
        is_decided = word in known.complete or (word, tag.upper()) in refusals
        return not is_decided and tag not in known.readings(word)

    found = [*(stem for stem in stems if (stem.word, stem.tag) not in forms), *forms.values()]
    found.sort(key=lambda proposal: (proposal.role, -proposal.occurrences, proposal))
    return list(filter(is_new, found))


def accept(lexicon: Lexicon, proposals: Iterable[Proposal]) -> Lexicon:
    """The lexicon with these words and tags added. The words may have other tags too."""
    entries = (Entry(proposal.word, proposal.tag, kind="example") for proposal in proposals)
    return lexicon | Lexicon.of(entries)


def ordinary_word_counts(corpus: Corpus) -> dict[str, int]:
    """How often each folded word occurs. Names, numbers and punctuation are left out."""
    types = word_types(corpus)
    is_lower = corpus.forms.where(lambda form: form[:1].isalpha() and not form[0].isupper())
    lower_counts = types.take(is_lower).counts().tolist()
    rows = zip(types.values, types.counts().tolist(), lower_counts, strict=True)
    return {word: count for word, count, lower_count in rows if lower_count}


def _read_refusals(lexicon: LexiconLike, encoding: str | None) -> set[tuple[str, str]]:
    """The words and tags that are marked no, in those of the files that are reviewed sheets."""
    paths = [item for item in items_of(lexicon) if not isinstance(item, Lexicon)]
    files = [file for path in paths for file in files_in(path, encoding)]
    refused = set()
    for file in filter(_is_table, files):
        rows = tables.rows(file, _review_header)
        if header := _review_header(rows):
            word, tag, answer = (header.columns[name] for name in ("word", "tag", "accept"))
            for row in rows[header.row_index + 1 :]:
                if (
                    row.cells != rows[header.row_index].cells
                    and is_accepted(file, row, answer) is False
                ):
                    refused.add((fold([unescape_formula(row.cell(word))])[0], row.cell(tag)))
    return refused


def _review_header(rows: list[tables.Row]) -> tables.Header | None:
    return tables.find_header(rows, COLUMNS, ["word", "tag", "accept"])


def _is_table(file: InputFile) -> bool:
    """Of the other lexicon formats, LIFT begins with ``<`` and Toolbox with a backslash."""
    return tables.is_workbook(file) or not file.preview().lstrip().startswith(("<", "\\"))
