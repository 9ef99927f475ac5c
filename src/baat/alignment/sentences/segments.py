"""Cutting a pair of documents into segments at its anchors: the beads that a person confirmed."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from baat.array_types import Array
from baat.corpus.beads import Bead
from baat.errors import InputError
from baat.messages import Message


class Segment(NamedTuple):
    """Sentences that can be aligned independently of the rest.

    ``start`` and ``stop`` each hold a source and a target sentence number.
    """

    start: Array
    stop: Array
    fixed: bool = False
    """Whether the segment is an anchor, and so needs no search."""


class DocumentPair:
    """A document and its translation, with their anchors checked and their blank lines set aside.

    A blank line would prevent the sentences around it from being joined in one bead.
    """

    def __init__(self, texts: Sequence[Sequence[str]], anchors: Iterable[Bead]) -> None:
        self.texts = texts
        self.anchors = sorted(set(anchors), key=lambda bead: bead.source)
        self.numbers: list[list[int]] = []
        """For each side, the numbers of the sentences that are aligned."""
        self.unpaired: list[list[bool]] = []
        """For each of those sentences, whether an anchor says that it has no translation."""
        for side, text in enumerate(texts):
            paired: dict[int, bool] = {}
            for bead in self.anchors:
                for number in bead.sides[side]:
                    if not 0 <= number < len(text):
                        raise _anchor_error(
                            bead, Message("names a sentence that the text does not have")
                        )
                    if number in paired:
                        raise _anchor_error(bead, Message("shares a sentence with another"))
                    paired[number] = bead.paired
            numbers = [index for index, line in enumerate(text) if line.strip() or index in paired]
            self.numbers.append(numbers)
            self.unpaired.append([not paired.get(number, True) for number in numbers])

    def sentences(self, side: int) -> list[str]:
        return [self.texts[side][number] for number in self.numbers[side]]

    def segments(self, origin: Array) -> list[Segment]:
        """Return the segments in order, with the non-blank sentences counted from ``origin``."""
        source_indices = {number: index for index, number in enumerate(self.numbers[0])}
        target_indices = {number: index for index, number in enumerate(self.numbers[1])}
        segments = []
        reached = origin
        for bead in self.anchors:
            if not bead.paired:
                continue
            source = [source_indices[number] for number in bead.source]
            target = [target_indices[number] for number in bead.target]
            start = origin + np.array([min(source), min(target)])
            stop = origin + np.array([max(source), max(target)]) + 1
            if (stop - start).tolist() != list(map(len, bead.sides)):
                raise _anchor_error(bead, Message("has sentences that do not follow one another"))
            if (start < reached).any():
                raise _anchor_error(bead, Message("crosses another"))
            segments += [Segment(reached, start), Segment(start, stop, fixed=True)]
            reached = stop
        return [*segments, Segment(reached, origin + list(map(len, self.numbers)))]

    def beads(self, rows: Array, confidence: Array) -> list[Bead]:
        """Turn an array of shape (beads, 4) into ``Bead`` objects.

        The sentences get their original numbers, and each blank line is put back as an unpaired
        bead.
        """
        source, target = self.numbers
        blanks = [
            np.setdiff1d(np.arange(len(text)), numbers)[::-1].tolist()
            for text, numbers in zip(self.texts, self.numbers, strict=True)
        ]
        beads: list[Bead] = []

        def restore_blanks(limits: Iterable[Sequence[int]]) -> None:
            """Add a bead for each blank line that comes before the first number of each side."""
            for side, limit in enumerate(limits):
                while limit and blanks[side] and blanks[side][-1] < limit[0]:
                    blank = (blanks[side].pop(),)
                    beads.append(Bead((), blank) if side else Bead(blank, ()))

        for row, posterior in zip(rows.tolist(), confidence.tolist(), strict=True):
            source_start, source_stop, target_start, target_stop = row
            source_span = slice(source_start, source_stop)
            target_span = slice(target_start, target_stop)
            confirmed = any(self.unpaired[0][source_span] + self.unpaired[1][target_span])
            bead = Bead(
                tuple(source[source_span]),
                tuple(target[target_span]),
                1.0 if confirmed else posterior,
            )
            restore_blanks(bead.sides)
            beads.append(bead)
        restore_blanks([len(text)] for text in self.texts)
        return beads


def _anchor_error(bead: Bead, fault: Message) -> InputError:
    source, target = (",".join(map(str, side)) or Message("nothing") for side in bead.sides)
    return InputError(
        Message(
            "the confirmed bead {source} with {target} {fault}.",
            source=source,
            target=target,
            fault=fault,
        )
    )
