"""Correcting an alignment by hand. Each edit keeps every sentence, once and in order."""

from collections.abc import Sequence

from baat.corpus.beads import Bead

EDITED = 0.0
"""The confidence of a bead that a person changed and has not yet confirmed."""


def merge(first: Bead, second: Bead) -> list[Bead]:
    """Join two neighbouring beads into one."""
    return _edited_beads((first.source + second.source, first.target + second.target))


def split(bead: Bead) -> list[Bead]:
    """Move the last sentence of each side that has several into a new bead.

    A one-to-one bead becomes two unpaired sentences.
    """
    source, target = bead.sides
    if len(source) <= 1 and len(target) <= 1:
        return _edited_beads((source, ()), ((), target))
    source_cut, target_cut = (max(len(side) - 1, 1) for side in bead.sides)
    return _edited_beads(
        (source[:source_cut], target[:target_cut]), (source[source_cut:], target[target_cut:])
    )


def shift(first: Bead, second: Bead, side: int, *, down: bool) -> list[Bead]:
    """Move one sentence across the boundary between two beads, and drop a bead that becomes empty.

    ``side`` is 0 for the source and 1 for the target. With ``down``, the sentence moves from the
    first bead to the second.
    """
    upper = list(first.sides)
    lower = list(second.sides)
    both = upper[side] + lower[side]
    cut = max(len(upper[side]) + (-1 if down else 1), 0)
    upper[side] = both[:cut]
    lower[side] = both[cut:]
    return _edited_beads(upper, lower)


def _edited_beads(*sides: Sequence[tuple[int, ...]]) -> list[Bead]:
    return [Bead(source, target, EDITED) for source, target in sides if source or target]
