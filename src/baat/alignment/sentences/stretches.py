"""Cutting a pair of documents at the beads that a person confirmed."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from baat.corpus.beads import Bead
from baat.errors import InputError
from baat.jit import Array
from baat.messages import Message


class Stretch(NamedTuple):
    """Sentences that can be aligned with no regard to the others. Ends are (source, target)."""

    start: Array
    stop: Array
    fixed: bool = False
    """Whether they are one confirmed bead."""


class Plan:
    """A pair of documents without their blank lines, which would keep neighbours from joining."""

    def __init__(self, texts: Sequence[Sequence[str]], anchors: Iterable[Bead]) -> None:
        self.texts, self.anchors = texts, sorted(set(anchors), key=lambda bead: bead.source)
        self.numbers: list[list[int]] = []
        """Of the sentences that take part."""
        self.barred: list[list[bool]] = []
        """Whether each of those is confirmed to have no translation."""
        for side, text in enumerate(texts):
            paired: dict[int, bool] = {}
            for bead in self.anchors:
                for number in bead.sides[side]:
                    if not 0 <= number < len(text):
                        raise _refusal(
                            bead, Message("names a sentence that the text does not have")
                        )
                    if number in paired:
                        raise _refusal(bead, Message("shares a sentence with another"))
                    paired[number] = bead.paired
            numbers = [n for n, line in enumerate(text) if line.strip() or n in paired]
            self.numbers.append(numbers)
            self.barred.append([not paired.get(number, True) for number in numbers])

    def sentences(self, side: int) -> list[str]:
        return [self.texts[side][number] for number in self.numbers[side]]

    def stretches(self, origin: Array) -> list[Stretch]:
        """With the sentences that take part counted from ``origin``."""
        places = [{number: n for n, number in enumerate(numbers)} for numbers in self.numbers]
        stretches, reached = [], origin
        for bead in filter(lambda bead: bead.paired, self.anchors):
            start = origin + [places[n][min(side)] for n, side in enumerate(bead.sides)]
            stop = origin + [places[n][max(side)] + 1 for n, side in enumerate(bead.sides)]
            if (stop - start).tolist() != list(map(len, bead.sides)):
                raise _refusal(bead, Message("has sentences that do not follow one another"))
            if (start < reached).any():
                raise _refusal(bead, Message("crosses another"))
            stretches += [Stretch(reached, start), Stretch(start, stop, fixed=True)]
            reached = stop
        return [*stretches, Stretch(reached, origin + list(map(len, self.numbers)))]

    def beads(self, rows: Array, confidence: Array) -> list[Bead]:
        """From rows of source start and stop, target start and stop. Blank lines come back."""
        source, target = self.numbers
        blanks = [
            np.setdiff1d(np.arange(len(text)), numbers)[::-1].tolist()
            for text, numbers in zip(self.texts, self.numbers, strict=True)
        ]
        beads: list[Bead] = []

        def restore(limits: Iterable[Sequence[int]]) -> None:
            for side, limit in enumerate(limits):
                while limit and blanks[side] and blanks[side][-1] < limit[0]:
                    blank = (blanks[side].pop(),)
                    beads.append(Bead((), blank) if side else Bead(blank, ()))

        for (a, b, c, d), sure in zip(rows.tolist(), confidence.tolist(), strict=True):
            alone = any(self.barred[0][a:b] + self.barred[1][c:d])
            bead = Bead(tuple(source[a:b]), tuple(target[c:d]), 1.0 if alone else sure)
            restore(bead.sides)
            beads.append(bead)
        restore([len(text)] for text in self.texts)
        return beads


def _refusal(bead: Bead, fault: Message) -> InputError:
    source, target = (",".join(map(str, side)) or Message("nothing") for side in bead.sides)
    return InputError(
        Message(
            "the confirmed bead {source} with {target} {fault}.",
            source=source,
            target=target,
            fault=fault,
        )
    )
