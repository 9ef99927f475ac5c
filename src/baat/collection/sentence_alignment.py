"""Aligning documents, from their files to sentence pairs.

This module reads the input and presents the result. The method is in ``baat.alignment.sentences``.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from baat.alignment import sentences
from baat.alignment.sentences.reading import (
    Document,
    beads_for,
    in_order_of_documents,
    read_documents,
)
from baat.corpus.beads import CONFIDENT, Bead
from baat.corpus.bitext import Bitext, Languages, Pair
from baat.errors import notes
from baat.formats.arguments import Abbreviations, Letters, items_of, tokeniser_of
from baat.formats.beads import render_beads
from baat.formats.bitexts import read_bitext, render_bitext, write_bitext
from baat.formats.bitexts.control_characters import IN_LINE, to_control_pictures
from baat.formats.lexicons.glossaries import read_glossary
from baat.reporting import Report, Result, Text, html_table
from baat.storage import PathLike, atomic_write, extension

if TYPE_CHECKING:
    from baat.evaluation.beads import BeadScore

MIN_CONFIDENT_PROPORTION = 0.2
"""If a smaller share of a document's sentences is paired with confidence, the user is warned."""


@dataclass(frozen=True, repr=False)
class SentenceAlignment(Result):
    """The result of ``align_sentences``."""

    documents: list[Document]
    beads: list[list[Bead]]
    """For each document, its beads: the indices of sentences that translate each other."""
    pairs: Bitext
    """The text of the beads, each with its confidence."""
    score: "BeadScore | None" = None
    """The score against the gold beads, if those were given."""

    def __repr__(self) -> str:
        return f"<SentenceAlignment of {len(self.pairs):,} pairs>"

    def render(self, format: str | None = None, *, confidence: bool = False) -> Iterator[bytes]:
        """Yield the bytes of a file of sentence pairs, or of ``"beads"``.

        The default format is TSV. ``confidence`` adds each bead's confidence to a file of beads.
        Files of pairs always include the confidence, if they have room for it.
        """
        if format == "beads":
            for document, beads in zip(self.documents, self.beads, strict=True):
                lines = render_beads(beads, confidence=confidence, document=document.name)
                yield from map(str.encode, lines)
        elif format in (None, "tsv"):
            yield from (_scored_line(pair).encode() for pair in self.pairs)
        else:
            yield from render_bitext(self.pairs, str(format))

    def save(self, path: PathLike, format: str | None = None, *, confidence: bool = False) -> None:
        """Write a file as ``render`` does. The default format is that of its extension."""
        if not format and extension(path) in ("", ".tsv", ".txt"):
            format = "tsv"
        if format in ("tsv", "beads"):
            with atomic_write(path) as stream:
                for piece in self.render(format, confidence=confidence):
                    stream.write(piece)
        else:
            write_bitext(self.pairs, path, format)

    def report(self) -> Report:
        rows = [Pair._fields, *self.pairs]
        blocks = [Text(_summary(self.documents, self.beads)), html_table("Pairs", rows)]
        data: dict[str, object] = {"pairs": [pair._asdict() for pair in self.pairs]}
        if self.score:
            scored = self.score.report()
            blocks.append(Text(scored.text()))
            data["score"] = scored.data
        return Report("Sentence alignment", blocks, data, rows)


def align_sentences(
    source: PathLike,
    target: PathLike | None = None,
    *,
    presplit: bool = False,
    languages: Languages | None = None,
    dictionary: Bitext | PathLike | Sequence[Bitext | PathLike] = (),
    bitext: Bitext | PathLike | Sequence[Bitext | PathLike] = (),
    bibles: tuple[PathLike, PathLike] | None = None,
    threshold: float = 0.0,
    unpaired: bool = False,
    anchors: PathLike | None = None,
    gold: PathLike | None = None,
    letters: Letters = (),
    abbreviations: Abbreviations = (),
    encoding: str | None = None,
    threads: int | None = None,
) -> SentenceAlignment:
    """Pair the sentences of a document with the sentences of its translation.

    Sentences may be joined, split or missing. For two lists of sentences in memory, use
    ``baat.alignment.sentences.align_sentences``.

    Args:
        source: A document, or a folder of them. Without ``target``, it holds both languages:
            as a table of two columns, or as paragraphs that alternate.
        target: The translation, or a folder of translations with the same file names.
        presplit: Each line is one sentence.
        languages: Names for the two languages, such as ``("fr", "wo")``.
        dictionary: Words and their translations: a table, LIFT or Toolbox. One or a list.
        bitext: Sentence pairs in these two languages, to learn words from. One or a list.
        bibles: A Bible in each language, to learn words from.
        threshold: Leave out beads with a lower confidence. 0.9 gives a cleaner corpus.
        unpaired: Keep sentences with no translation among the pairs.
        anchors: A file of beads to keep as they are. For folders, a folder of such files.
        gold: A file or folder of correct beads, to score the alignment against.
        letters, abbreviations, encoding: As for baat.read.
        threads: How many cores to use. The result is the same for any number.

    Returns:
        The ``pairs``, their ``beads`` and any ``score``. ``save`` writes the pairs or the beads.

    Example:
        >>> alignment = baat.align_sentences("french.txt", "wolof.txt", presplit=True)
        >>> alignment
        <SentenceAlignment of 120 pairs>
        >>> alignment.save("aligned.xlsx")
    """
    tokeniser = tokeniser_of(letters=letters, abbreviations=abbreviations)
    documents = read_documents(
        source, target, presplit=presplit, encoding=encoding, tokeniser=tokeniser
    )
    gold_beads = beads_for(documents, gold) if gold else None
    known_translations = [
        item if isinstance(item, Bitext) else read_glossary(item, encoding)
        for item in items_of(dictionary)
    ]
    known_translations += [
        item if isinstance(item, Bitext) else read_bitext(item, encoding=encoding)
        for item in items_of(bitext)
    ]
    if bibles:
        known_translations.append(read_bitext(*bibles, encoding=encoding))

    alignments = sentences.align_documents(
        [(document.source, document.target) for document in documents],
        anchors=beads_for(documents, anchors) if anchors else None,
        known=[
            pair for pairs in known_translations for pair in in_order_of_documents(pairs, documents)
        ],
        threads=threads,
    )
    notes.info("%s", _summary(documents, alignments))
    alignments = [[bead for bead in beads if bead.confidence >= threshold] for beads in alignments]

    score = None
    if gold_beads is not None:
        from baat.evaluation.beads import score_beads  # That package is slow to import.

        score = score_beads(zip(alignments, gold_beads, strict=True))
    pairs = replace(_to_bitext(documents, alignments, unpaired), languages=languages or ("", ""))
    return SentenceAlignment(documents, alignments, pairs, score)


def _scored_line(pair: Pair) -> str:
    """A line of TSV with the confidence after the pair, and then any reference."""
    cells = [pair.source, pair.target, f"{pair.confidence:.3f}"]
    if pair.reference:
        cells.append(pair.reference)
    return "\t".join(to_control_pictures(cell, IN_LINE) for cell in cells) + "\n"


def _to_bitext(
    documents: Sequence[Document], alignments: Sequence[Sequence[Bead]], unpaired: bool
) -> Bitext:
    """Join each bead's sentences into one pair. A pair's reference is the name of its document."""
    source = []
    target = []
    confidence = []
    names = []
    for document, beads in zip(documents, alignments, strict=True):
        for bead in beads:
            source_text = " ".join(document.source[number].strip() for number in bead.source)
            target_text = " ".join(document.target[number].strip() for number in bead.target)
            if bead.paired or (unpaired and source_text + target_text):
                source.append(source_text)
                target.append(target_text)
                confidence.append(round(bead.confidence, 3))
                names.append(document.name)
    return Bitext(source, target, confidence=confidence, references=names if any(names) else None)


def _summary(documents: Sequence[Document], alignments: Sequence[Sequence[Bead]]) -> str:
    """Return a line of counts, and a warning for each document that has few confident pairs."""
    lines = []
    pair_count = 0
    confident_count = 0
    source_unpaired = 0
    target_unpaired = 0
    for document, beads in zip(documents, alignments, strict=True):
        paired = [bead for bead in beads if bead.paired]
        confident = sum(bead.confidence > CONFIDENT for bead in paired)
        pair_count = pair_count + len(paired)
        confident_count = confident_count + confident
        source_size = sum(bool(line.strip()) for line in document.source)
        target_size = sum(bool(line.strip()) for line in document.target)
        source_unpaired += source_size - sum(len(bead.source) for bead in paired)
        target_unpaired += target_size - sum(len(bead.target) for bead in paired)
        if confident < MIN_CONFIDENT_PROPORTION * min(source_size, target_size):
            name = f" in {document.name}" if document.name else ""
            lines.append(f"Few pairs are sure{name}. Does one text really translate the other?")
    counts = (
        f"Pairs: {pair_count:,}, of which {confident_count:,} above confidence {CONFIDENT}. "
        f"Sentences with no translation: {source_unpaired:,} in the source, "
        f"{target_unpaired:,} in the target."
    )
    return "\n".join([counts, *lines])
