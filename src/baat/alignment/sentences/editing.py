"""Correcting an alignment by hand. Each edit keeps every sentence, once and in order."""

from collections.abc import Sequence

from baat.corpus.beads import Bead

EDITED = 0.0
"""The confidence of a bead that a person changed and has not yet confirmed."""


def merge(first: Bead, second: Bead) -> list[Bead]:
    return _beads((first.source + second.source, first.target + second.target))


def split(bead: Bead) -> list[Bead]:
    """Part with the last sentence of each side that has several; or else part the two sides."""
    source, target = bead.sides
    if len(source) <= 1 and len(target) <= 1:
        return _beads((source, ()), ((), target))
    ours, theirs = (max(len(side) - 1, 1) for side in bead.sides)
    return _beads((source[:ours], target[:theirs]), (source[ours:], target[theirs:]))


def shift(first: Bead, second: Bead, side: int, *, down: bool) -> list[Bead]:
    """Move one sentence of a side across the boundary of two beads. An emptied bead goes."""
    upper, lower = list(first.sides), list(second.sides)
    both = upper[side] + lower[side]
    cut = max(len(upper[side]) + (-1 if down else 1), 0)
    upper[side], lower[side] = both[:cut], both[cut:]
    return _beads(upper, lower)


def _beads(*sides: Sequence[tuple[int, ...]]) -> list[Bead]:
    return [Bead(source, target, EDITED) for source, target in sides if source or target]
