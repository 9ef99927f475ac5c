"""Unsupervised affix discovery: finding beginnings and endings that often leave another word."""

from collections import Counter, defaultdict
from functools import partial
from typing import NamedTuple

from baat.annotation.morphology.affixes import SHORTEST_STEM
from baat.annotation.morphology.files import MorphologyLike, morphology_of
from baat.annotation.morphology.proposals import ordinary_word_counts
from baat.formats.arguments import CorpusLike, corpus_of
from baat.formats.reading import read
from baat.formats.tables.writing import Cell
from baat.reporting import Report, Result, Table

LONGEST_AFFIX = 6
MIN_STEMS = 3
EXAMPLES_SHOWN = 4


class Suggestion(NamedTuple):
    affix: str
    stems: int
    """How many words occur both with the affix and without it."""
    examples: str


class Suggestions(list[Suggestion], Result):
    """A list of likely affixes, the likeliest first."""

    def __repr__(self) -> str:
        return f"<Suggestions of {len(self):,} affixes>"

    def report(self) -> Report:
        cells = [(affix, examples, f"{stems:,}") for affix, stems, examples in self]
        table = Table("Likely affixes", ["affix", "examples", "words"], cells, labels=2)
        return Report(table.title, [table], [row._asdict() for row in self], self.rows())

    def rows(self) -> list[tuple[Cell, ...]]:
        """A sheet with a header. When its tags are filled in, it is a file of declared affixes."""
        rows = [(affix, "", "", "", stems, examples) for affix, stems, examples in self]
        return [("affix", "tag", "stem", "harmony", "words", "examples"), *rows]


def suggest_affixes(
    texts: CorpusLike,
    affixes: MorphologyLike | None = None,
    top: int = 40,
    *,
    encoding: str | None = None,
    language: str | None = None,
) -> Suggestions:
    """Find the likely prefixes and suffixes in raw text.

    An affix ranks high if many words are still words without it, and few words are not.

    Args:
        texts: The raw text: a corpus, a file, a folder, or a list of these.
        affixes: Declared affixes or their file. They are not suggested again.
        top: How many affixes to list.
        encoding, language: As for baat.read.

    Returns:
        A list of suggestions. ``baat.write(result, "affixes.xlsx")`` writes a sheet in which to
        fill in their tags.

    Example:
        >>> words = "jàng jàngkat bind bindkat liggéey liggéeykat".split()
        >>> baat.suggest_affixes(baat.Corpus.from_sentences([words]))[0]
        Suggestion(affix='-kat', stems=3, examples='jàng > jàngkat, bind > bindkat, ...')
    """
    declared = morphology_of(affixes, encoding=encoding).affixes if affixes else ()
    corpus = corpus_of(texts, partial(read, encoding=encoding, language=language))
    counts = ordinary_word_counts(corpus)
    words_with: Counter[str] = Counter()
    examples: defaultdict[str, list[str]] = defaultdict(list)  # Where the rest is a word too.
    for word in sorted(counts, key=lambda word: -counts[word]):
        for size in range(1, min(LONGEST_AFFIX, len(word) - SHORTEST_STEM) + 1):
            for affix, stem in ("-" + word[-size:], word[:-size]), (word[:size] + "-", word[size:]):
                words_with[affix] += 1
                if stem in counts and affix.count("-") == 1:
                    examples[affix].append(f"{stem} > {word}")
    known = {affix.form for affix in declared}
    stems = {affix: len(pairs) for affix, pairs in examples.items() if affix not in known}
    likely = [affix for affix in stems if stems[affix] >= MIN_STEMS]
    likely.sort(key=lambda affix: (-(stems[affix] ** 2) / words_with[affix], affix))
    return Suggestions(
        Suggestion(affix, stems[affix], ", ".join(examples[affix][:EXAMPLES_SHOWN]))
        for affix in likely[:top]
    )
