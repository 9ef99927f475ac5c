"""Whether the two sides of a Bible or of sentence pairs translate each other, row by row.

Long sentences have long translations in every language (Gale and Church, 1993). So the lengths of
the two sides are correlated in each window of rows, unless the rows there are misaligned.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from baat.corpus import Bitext
from baat.errors import InputError
from baat.jit import Array
from baat.messages import Message, Technical

WINDOW, FEWEST_ROWS = 50, 20
RELATED = 0.6
"""A correlation that even free translations reach. Misaligned rows are clearly below it."""
STANDARD_ERRORS = 2.5
PEAK = 5.5  # Standard errors. The best of thousands of shifts fits a little by luck.
LEAST_SPREAD = 0.2
"""Of log lengths. If they vary less, as in a list of words, only a shift that fits is evidence."""
LARGE_PART = 0.22
"""The share of misaligned rows that is refused. Real corpora have up to a tenth."""
EXTRA_CHARACTERS = 15  # Added to each length, since short sentences vary more.


class Misalignment(NamedTuple):
    share: float
    """Of all rows."""
    start: int
    """About where the longest misaligned stretch begins."""
    shift: int
    """There, ``target[row + shift]`` translates ``source[row]``. It is 0 if no shift fits."""


def check_pairs(bitext: Bitext) -> None:
    """Refuse sentence pairs of which a large part is misaligned."""
    first_rows: dict[tuple[str, str], int] = {}  # A repeated pair is no new evidence.
    for row, (source, target) in enumerate(zip(bitext.source, bitext.target, strict=True)):
        if source.strip() and target.strip():
            first_rows.setdefault((source, target), row)
    lengths = np.array([(len(source), len(target)) for source, target in first_rows], np.int64)
    if not (found := misalignment(*lengths.reshape(-1, 2).T + EXTRA_CHARACTERS)):
        return
    row = list(first_rows.values())[found.start]
    place = Message("line {line}", line=bitext.lines[row] if bitext.lines else row + 1)
    cause = Message(
        "in about {share:.0f}% of these pairs, long sentences do not have long translations, so "
        "the rows seem shifted.",
        share=100 * found.share,
    )
    advice = Technical(
        "Correct the file, or pair the two sides again with `baat.align_documents`.",
        elsewhere=Message("Add the two sides as documents, and align them."),
    )
    reference = bitext.references[row] if bitext.references and not bitext.lines else ""
    raise InputError(cause + described(found, reference or place) + advice, bitext.name)


def described(found: Misalignment, place: Message | str) -> Message:
    """Where the fault starts, and by how many rows the target is shifted if that is known."""
    if found.shift > 0:
        return Message(
            "From about {place}, the translation stands too low, by this many rows: {count}.",
            place=place,
            count=found.shift,
        )
    if found.shift < 0:
        return Message(
            "From about {place}, the translation stands too high, by this many rows: {count}.",
            place=place,
            count=-found.shift,
        )
    return Message("This starts at about {place}.", place=place)


def misalignment(source_lengths: ArrayLike, target_lengths: ArrayLike) -> Misalignment | None:
    """What is wrong, if a large part of the rows is misaligned. None if they are too few to tell.

    The lengths are positive, and each side may have its own unit, such as words or characters.
    """
    source, target = np.log(source_lengths), np.log(target_lengths)
    if len(source) < FEWEST_ROWS:
        return None
    bounds = np.linspace(0, len(source), max(len(source) // WINDOW, 1) + 1).astype(np.int64)
    windows = [(source[start:stop], target[start:stop]) for start, stop in pairwise(bounds)]
    unrelated = np.array([_are_unrelated(*window, RELATED) for window in windows])
    if unrelated.mean() < LARGE_PART:
        return None
    first, last = _longest_stretch(unrelated)
    shift = _best_shift(source, target, slice(bounds[first], bounds[last]))
    # One window may be a list of names or a table. A side sorted by length varies only as a whole.
    telling = unrelated & [_vary(*window) for window in windows]
    if not (
        shift
        or (telling.mean() >= LARGE_PART and telling.sum() >= min(2, len(windows)))
        or (_vary(source, target) and _are_unrelated(source, target, RELATED / 3))
    ):
        return None
    search = slice(bounds[max(first - 2, 0)], bounds[min(first + 2, last)])
    start = _start(_standardised(source), _standardised(target), shift, search)
    return Misalignment(float(unrelated.mean()), start, shift)


def _vary(source: Array, target: Array) -> bool:
    return bool(min(source.std(), target.std()) >= LEAST_SPREAD)


def _are_unrelated(source: Array, target: Array, related: float) -> bool:
    """Whether the rank correlation is significantly below ``related``, by Fisher's z."""
    limit = np.tanh(np.arctanh(related) - STANDARD_ERRORS / np.sqrt(len(source) - 3))
    return bool(np.mean(_standardised(source) * _standardised(target)) < limit)


def _standardised(lengths: Array) -> Array:
    """The ranks, with mean 0 and variance 1. Ranks keep one very long row from deciding."""
    ordered = np.sort(lengths)
    ranks = ordered.searchsorted(lengths, "left") + ordered.searchsorted(lengths, "right")
    return (ranks - ranks.mean()) / (ranks.std() or 1)


def _longest_stretch(unrelated: Array) -> tuple[int, int]:
    """The start and stop of the windows among which the unrelated most outnumber the others."""
    totals = np.concatenate([[0], np.cumsum(np.where(unrelated, 1, -1))])
    stop = int((totals - np.minimum.accumulate(totals)).argmax())
    return int(totals[:stop].argmin()), stop


def _best_shift(source: Array, target: Array, stretch: slice) -> int:
    """The peak of the cross-correlation, if it is too high to be chance, and otherwise 0."""
    # Differences between neighbours are free of the slow changes in length along a text.
    source, target = (_standardised(np.diff(side, prepend=side[0])) for side in (source, target))
    part, size = np.zeros_like(source), 2 * len(source)
    part[stretch] = source[stretch]
    sums = np.fft.irfft(np.fft.rfft(part, size).conj() * np.fft.rfft(target, size), size)
    best, count = int(sums.argmax()), stretch.stop - stretch.start
    # A trough at no shift causes peaks of half its size beside it, as these are differences.
    least = max(sums[0], 0) + max(PEAK * np.sqrt(count), count / 5)
    if sums[best] < max(least, -sums[0]):
        return 0
    return best if best < len(source) else best - size


def _start(source: Array, target: Array, shift: int, search: slice) -> int:
    """The change point: the row from which on the shifted rows fit better than the given ones."""
    # Without a shift, the rows are compared with a gap between that of right and of wrong pairs.
    otherwise = np.abs(source - np.roll(target, -shift)) if shift else 0.8
    gains = (np.abs(source - target) - otherwise)[search]
    return int(search.start + np.cumsum(gains[::-1])[::-1].argmax())
