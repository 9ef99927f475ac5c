"""Beads as sentence pairs, and as a few words for the user."""

from collections.abc import Iterator, Sequence

from baat.alignment.sentences.reading import Document
from baat.corpus.beads import CONFIDENT, Bead
from baat.corpus.bitext import Bitext
from baat.formats.bitexts.controls import IN_LINE, pictured

FEW_SURE = 0.2


def to_bitext(
    documents: Sequence[Document], alignments: Sequence[Sequence[Bead]], *, unpaired: bool = False
) -> Bitext:
    """Each bead's sentences joined into one pair. A pair's reference is its document's name."""
    source, target, confidence, names = [], [], [], []
    for document, beads in zip(documents, alignments, strict=True):
        for bead in beads:
            ours = " ".join(document.source[number].strip() for number in bead.source)
            theirs = " ".join(document.target[number].strip() for number in bead.target)
            if bead.paired or (unpaired and ours + theirs):
                source.append(ours)
                target.append(theirs)
                confidence.append(round(bead.confidence, 3))
                names.append(document.name)
    return Bitext(source, target, confidence=confidence, references=names if any(names) else None)


def scored_lines(pairs: Bitext) -> Iterator[str]:
    """TSV with the confidence after each pair, and then any reference."""
    for source, target, confidence, name in pairs:
        cells = [source, target, f"{confidence:.3f}", *[name] * bool(name)]
        yield "\t".join(pictured(cell, IN_LINE) for cell in cells) + "\n"


def summary(documents: Sequence[Document], alignments: Sequence[Sequence[Bead]]) -> str:
    """A line of counts, and one for each document that may not be what its name says."""
    lines, pairs, sure, alone = [], 0, 0, [0, 0]
    for document, beads in zip(documents, alignments, strict=True):
        paired = [bead for bead in beads if bead.paired]
        confident = sum(bead.confidence > CONFIDENT for bead in paired)
        pairs, sure = pairs + len(paired), sure + confident
        sizes = [sum(bool(line.strip()) for line in side) for side in document[1:]]
        alone[0] += sizes[0] - sum(len(bead.source) for bead in paired)
        alone[1] += sizes[1] - sum(len(bead.target) for bead in paired)
        if confident < FEW_SURE * min(sizes):
            name = f" in {document.name}" if document.name else ""
            lines.append(f"Few pairs are sure{name}. Does one text really translate the other?")
    counts = (
        f"Pairs: {pairs:,}, of which {sure:,} above confidence {CONFIDENT}. "
        f"Sentences with no translation: {alone[0]:,} in the source, {alone[1]:,} in the target."
    )
    return "\n".join([counts, *lines])
