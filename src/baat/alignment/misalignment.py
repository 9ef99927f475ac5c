"""Detecting misaligned rows in a Bible or in sentence pairs.

Long sentences have long translations in every language (Gale and Church, 1993). So Spearman's rank
correlation of the two sides' lengths is high in every window of rows that is aligned. If many
windows fail this test, cross-correlation finds by how many rows one side is shifted.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from baat.array_types import Array
from baat.corpus import Bitext
from baat.errors import InputError
from baat.messages import Message, Technical

WINDOW = 50
"""The approximate number of rows in which a correlation is measured."""
MIN_ROWS = 20
"""Fewer rows than this are not checked."""
ALIGNED_CORRELATION = 0.6
"""A correlation that even free translations reach. Misaligned rows are clearly below it."""
STANDARD_ERRORS = 2.5
"""A correlation is significantly too low if it is this many standard errors below the limit."""
PEAK_STANDARD_ERRORS = 5.5
"""The standard errors that a shift's correlation must reach.

It is high, because the best of thousands of shifts fits a little by chance.
"""
MIN_SPREAD = 0.2
"""The standard deviation of log lengths that is needed for a low correlation to mean something.

If the lengths vary less, as in a word list, the rows are misaligned only if a shift fits.
"""
REJECTED_PROPORTION = 0.22
"""Rows are rejected if this proportion is misaligned. Real corpora have up to a tenth."""
EXTRA_CHARACTERS = 15
"""This is added to each length, because the lengths of short sentences vary more."""


class Misalignment(NamedTuple):
    """A description of misaligned rows."""

    share: float
    """The proportion of all rows that are misaligned."""
    start: int
    """The approximate first row of the longest misaligned stretch."""
    shift: int
    """In that stretch, ``target[row + shift]`` translates ``source[row]``.

    It is 0 if no shift fits.
    """


def check_pairs(bitext: Bitext) -> None:
    """Raise ``InputError`` if a large part of the sentence pairs is misaligned."""
    first_rows: dict[tuple[str, str], int] = {}  # A repeated pair is no new evidence.
    for row, (source, target) in enumerate(zip(bitext.source, bitext.target, strict=True)):
        if source.strip() and target.strip():
            first_rows.setdefault((source, target), row)
    lengths = np.array([(len(source), len(target)) for source, target in first_rows], np.int64)
    source_lengths, target_lengths = lengths.reshape(-1, 2).T + EXTRA_CHARACTERS
    fault = find_misalignment(source_lengths, target_lengths)
    if not fault:
        return
    row = list(first_rows.values())[fault.start]
    place = Message("line {line}", line=bitext.lines[row] if bitext.lines else row + 1)
    cause = Message(
        "in about {share:.0f}% of these pairs, long sentences do not have long translations, so "
        "the rows seem shifted.",
        share=100 * fault.share,
    )
    advice = Technical(
        "Correct the file, or pair the two sides again with `baat.align_sentences`.",
        elsewhere=Message("Add the two sides as documents, and align them."),
    )
    reference = bitext.references[row] if bitext.references and not bitext.lines else ""
    raise InputError(cause + describe_misalignment(fault, reference or place) + advice, bitext.name)


def describe_misalignment(fault: Misalignment, place: Message | str) -> Message:
    """Return a message that says where the fault starts, and the shift if it is known."""
    if fault.shift > 0:
        return Message(
            "From about {place}, the translation stands too low, by this many rows: {count}.",
            place=place,
            count=fault.shift,
        )
    if fault.shift < 0:
        return Message(
            "From about {place}, the translation stands too high, by this many rows: {count}.",
            place=place,
            count=-fault.shift,
        )
    return Message("This starts at about {place}.", place=place)


def find_misalignment(source_lengths: ArrayLike, target_lengths: ArrayLike) -> Misalignment | None:
    """Describe the fault if a large part of the rows is misaligned, and otherwise return None.

    The result is also None if the rows are too few to judge. The lengths must be positive. Each
    side may have its own unit, such as words or characters.
    """
    source, target = np.log(source_lengths), np.log(target_lengths)
    if len(source) < MIN_ROWS:
        return None
    bounds = np.linspace(0, len(source), max(len(source) // WINDOW, 1) + 1).astype(np.int64)
    windows = [(source[start:stop], target[start:stop]) for start, stop in pairwise(bounds)]
    unrelated = np.array([_are_unrelated(*window, ALIGNED_CORRELATION) for window in windows])
    if unrelated.mean() < REJECTED_PROPORTION:
        return None
    first, last = _longest_stretch(unrelated)
    shift = _best_shift(source, target, slice(bounds[first], bounds[last]))
    # Without a shift, other evidence is needed. A single window is not enough, as it may be a list
    # of names. If a side was sorted by length, its lengths vary over the whole text but not within
    # a window.
    informative = unrelated & [_lengths_vary(*window) for window in windows]
    many_windows = informative.mean() >= REJECTED_PROPORTION and informative.sum() >= min(
        2, len(windows)
    )
    whole_text = _lengths_vary(source, target) and _are_unrelated(
        source, target, ALIGNED_CORRELATION / 3
    )
    if not (shift or many_windows or whole_text):
        return None
    search = slice(bounds[max(first - 2, 0)], bounds[min(first + 2, last)])
    start = _change_point(_standardised_ranks(source), _standardised_ranks(target), shift, search)
    return Misalignment(float(unrelated.mean()), start, shift)


def _lengths_vary(source: Array, target: Array) -> bool:
    return bool(min(source.std(), target.std()) >= MIN_SPREAD)


def _are_unrelated(source: Array, target: Array, expected: float) -> bool:
    """Test whether the rank correlation is significantly below ``expected``, by Fisher's z."""
    limit = np.tanh(np.arctanh(expected) - STANDARD_ERRORS / np.sqrt(len(source) - 3))
    return bool(np.mean(_standardised_ranks(source) * _standardised_ranks(target)) < limit)


def _standardised_ranks(lengths: Array) -> Array:
    """Return the ranks, scaled to mean 0 and variance 1. Ranks limit the effect of outliers."""
    ordered = np.sort(lengths)
    ranks = ordered.searchsorted(lengths, "left") + ordered.searchsorted(lengths, "right")
    return (ranks - ranks.mean()) / (ranks.std() or 1)


def _longest_stretch(unrelated: Array) -> tuple[int, int]:
    """Return the start and stop of the run in which unrelated windows most outnumber the others."""
    totals = np.concatenate([[0], np.cumsum(np.where(unrelated, 1, -1))])
    stop = int((totals - np.minimum.accumulate(totals)).argmax())
    return int(totals[:stop].argmin()), stop


def _best_shift(source: Array, target: Array, stretch: slice) -> int:
    """Return the shift at the peak of the cross-correlation, or 0 if the peak may be chance."""
    # Differences between neighbours are free of the slow changes in length along a text.
    source, target = (
        _standardised_ranks(np.diff(side, prepend=side[0])) for side in (source, target)
    )
    part = np.zeros_like(source)
    size = 2 * len(source)
    part[stretch] = source[stretch]
    sums = np.fft.irfft(np.fft.rfft(part, size).conj() * np.fft.rfft(target, size), size)
    best = int(sums.argmax())
    count = stretch.stop - stretch.start
    # In differences, a negative correlation at shift 0 causes false peaks of half its size.
    threshold = max(sums[0], 0) + max(PEAK_STANDARD_ERRORS * np.sqrt(count), count / 5)
    if sums[best] < max(threshold, -sums[0]):
        return 0
    return best if best < len(source) else best - size


def _change_point(source: Array, target: Array, shift: int, search: slice) -> int:
    """Return the row after which the shifted rows fit better than the given ones."""
    # With no shift, use a fixed error that lies between those of right and of wrong pairs.
    alternative_errors = np.abs(source - np.roll(target, -shift)) if shift else 0.8
    gains = (np.abs(source - target) - alternative_errors)[search]
    return int(search.start + np.cumsum(gains[::-1])[::-1].argmax())
