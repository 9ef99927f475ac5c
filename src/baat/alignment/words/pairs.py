"""Aligning the words of sentence pairs, from their text to a report of the links."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from baat.alignment.words.aligner import align
from baat.alignment.words.bitext import tokenise_pairs
from baat.alignment.words.links import THRESHOLD, Links
from baat.alignment.words.side import Side
from baat.corpus import Bitext, Corpus
from baat.corpus.bitext import Languages
from baat.formats.arguments import Abbreviations, Letters, tokeniser_of
from baat.formats.bitexts import read_bitext
from baat.formats.corpora.plain import write_tokens
from baat.reporting import Only, Report, Result, Text, html_table
from baat.storage import PathLike, atomic_write

_COLUMNS = "pair", "source_position", "target_position", "source", "target", "confidence"


@dataclass(frozen=True, eq=False, repr=False)
class WordAlignment(Result):
    """The result of ``align_words``. Sentence ``n`` of each corpus belongs to pair ``n``."""

    source: Corpus
    target: Corpus
    links: Links

    def __repr__(self) -> str:
        return f"<WordAlignment of {len(self.source):,} pairs, with {len(self.links):,} links>"

    def lines(self, *, confidence: bool = False, tokens: bool = False) -> Iterator[str]:
        """Yield a line for each pair in Pharaoh format: ``0-0 1-2``.

        ``confidence`` adds each link's confidence. ``tokens`` puts the words of both sides first.
        """
        sides = (self.source, self.target) if tokens else ()
        texts = ["".join(write_tokens([side])).split("\n")[:-1] for side in sides]
        for cells in zip(*texts, self.links.pharaoh(confidence=confidence), strict=True):
            yield "\t".join(cells) + "\n"

    def save(self, path: PathLike, *, confidence: bool = False, tokens: bool = False) -> None:
        """Write ``lines`` to a file."""
        with atomic_write(path) as stream:
            for line in self.lines(confidence=confidence, tokens=tokens):
                stream.write(line.encode())

    def report(self) -> Report:
        """The table has a row for each link. Pairs and positions count from 0."""
        links = self.links
        pairs = self.source.sentence_ids[links.source]
        columns = (
            pairs.tolist(),
            (links.source - links.source_offsets[pairs]).tolist(),
            (links.target - links.target_offsets[pairs]).tolist(),
            self.source.forms.take(links.source).tolist(),
            self.target.forms.take(links.target).tolist(),
            np.round(links.confidence.astype(float), 3).tolist(),
        )
        rows = list(zip(*columns, strict=True))
        data = [dict(zip(_COLUMNS, row, strict=True)) for row in rows]
        pharaoh = Only(["text", "markdown", "latex"], Text("\n".join(links.pharaoh())))
        table = [_COLUMNS, *rows]
        return Report("Word alignment", [pharaoh, html_table("Links", table)], data, table)


def align_words(
    source: Bitext | PathLike,
    target: PathLike | None = None,
    *,
    threshold: float | None = None,
    effort: str = "full",
    languages: Languages | None = None,
    pretokenized: bool = False,
    letters: Letters = (),
    abbreviations: Abbreviations = (),
    encoding: str | None = None,
    threads: int | None = None,
) -> WordAlignment:
    """Link the words of each sentence to the words of its translation.

    Args:
        source: Sentence pairs or their file. With ``target``, a file with a sentence on each line.
        target: A file whose lines translate the lines of ``source``.
        threshold: The confidence that a link needs, from 0 to 1. The default is 0.35.
        effort: ``"full"``, or ``"quick"``, which is about twice as fast and less accurate.
            ``"rough"`` is faster again, and suits only links that are averaged with others.
        languages, encoding: As for baat.read_bitext.
        pretokenized, letters, abbreviations: As for baat.read.
        threads: How many cores to use. The result is the same for any number.

    Returns:
        The words of both sides and their ``links``. ``save`` writes them in Pharaoh format.

    Example:
        >>> alignment = baat.align_words("french.txt", "wolof.txt")
        >>> alignment
        <WordAlignment of 120 pairs, with ... links>
        >>> alignment.save("links.tsv", tokens=True)
    """
    tokeniser = tokeniser_of(
        pretokenized=pretokenized, letters=letters, abbreviations=abbreviations
    )
    if not isinstance(source, Bitext):
        source = read_bitext(source, target, languages=languages, encoding=encoding, blanks=True)
    source_corpus, target_corpus = tokenise_pairs(source, tokeniser)
    links = align(Side.of(source_corpus), Side.of(target_corpus), effort=effort, threads=threads)
    if threshold is None:
        threshold = THRESHOLD
    return WordAlignment(source_corpus, target_corpus, links.final(threshold))
