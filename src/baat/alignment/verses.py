"""Matching the verses of a Bible to those of the source Bibles, and repairing wrong verse numbers.

Long verses are long in every translation, so a run of lengths identifies a passage (Gale and
Church, 1993). The model uses the square root of a length, which is called its size here, because
that varies about equally for short and long verses.

``repair`` first renumbers whole chapters, and then aligns the verses by the Viterbi algorithm.

A reference is an integer that encodes book, chapter and verse (see ``baat.corpus.verses``). An
array called ``verses`` has the shape (verses, 2): the first and the last reference of each. The two
differ for a verse bridge, which is one text that covers several verse numbers.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from baat.array_types import Array
from baat.corpus import spans
from baat.corpus.verses import BOOK, CHAPTER, as_ranges, chapter_label, label, parse

MAX_SHIFT = 6
"""The greatest distance, in verses, between a verse's number and its true position."""
MIN_VERSES = 10
"""A Bible with fewer verses in common with the sources is left as it is."""

_DISPUTED = (
    "MAT 12:47,MAT 16:3,MAT 17:21,MAT 18:11,MAT 21:44,MAT 23:14,MRK 7:16,MRK 9:44,MRK 9:46,"
    "MRK 11:26,MRK 15:28,LUK 17:36,LUK 22:43,LUK 22:44,LUK 23:17,JHN 5:4,JHN 7:53,ACT 8:37,"
    "ACT 15:34,ACT 24:7,ACT 28:29,ROM 16:24"
)
"""Verses that critical editions omit. If one is absent, the verse before is probably no bridge."""
_OFTEN_JOINED = "ACT 19:41,2CO 13:13,3JN 1:15,REV 12:18"
"""Verses that one of the usual versifications counts as part of the verse before."""

# Costs are negative log probabilities in nats, so they can be subtracted from log likelihoods.
_RENUMBER_COST = 10.0
"""The cost of joining, dividing, adding or dropping a verse, and renumbering the later ones."""
_KNOWN_VARIANT_COST = 1.0
"""The cost of the same change at a verse where editions are known to differ."""
_SKIPPED_NUMBER_COST = 4.0
"""The cost of a verse number that is skipped although no text is missing."""
_BOUNDARY_COST = 4.0
"""The cost of a chapter that starts at another verse than in the sources."""
_JUMP_COST = 18.0
"""The cost of changing the shift by any number of verses at once, inside a chapter."""
_CHAPTER_JUMP_COST = 9.0
"""The cost of the same change at the start of a chapter."""

_MIN_CHAPTER_SCORE = -9.0
"""A chapter with a lower log likelihood ratio is left out, unless its lengths are correlated."""
_MIN_CORRELATION = 0.5
"""The correlation with the sources' lengths that keeps such a chapter.

In a genealogy, all the verses may be too short or too long and yet be correlated.
"""
_MAX_BRIDGE = 8
"""A longer run of absent verse numbers is taken for missing text, and not for a bridge."""
_DEGREES_OF_FREEDOM = 5
"""The degrees of freedom of Student's t. Its heavy tails allow for a clause in the wrong verse."""

# The moves of the alignment, which say how a verse corresponds to the sources.
_KEEP = 0  # It is one source verse, and the next verse is the next source verse.
_SKIP = 1  # It is one source verse, and the Bible lacks the source verses that follow.
_JOIN = 2  # It also covers the source verses that follow.
_DIVIDE = 3  # It is the first part of a source verse, and the next verse is the rest.
_DROP = 4  # It matches no source verse.

_SHIFTS = np.arange(-MAX_SHIFT, MAX_SHIFT + 1)


class Change(NamedTuple):
    """What ``repair`` did to one chapter."""

    chapter: str
    """The chapter's label before the repair, such as ``MRK 9``."""
    left_out: bool
    """Whether the whole chapter is left out, and not repaired."""
    how: str
    """A description for the user."""

    def __str__(self) -> str:
        return f"{self.chapter}: {self.how}"


@dataclass(frozen=True, eq=False)
class Repair:
    """The result of ``repair``."""

    verses: NDArray[np.int32]
    """Each sentence's corrected first and last reference. Two may share one, if it was divided."""
    left_out: NDArray[np.bool_]
    """Whether each sentence matches no verse of the sources, and should not be used."""
    report: Sequence[Change]
    bridges: int = 0
    """The number of verses that turned out to be bridges. These are not in ``report``."""


def mean_lengths(bibles: Sequence[tuple[ArrayLike, ArrayLike]]) -> tuple[Array, Array]:
    """Return the references and mean verse lengths of several Bibles, for use in ``repair``.

    Each Bible is given as its verses and their lengths. Bridges are not counted, and verses that
    few of the Bibles have are left out.
    """
    verses = np.concatenate([as_ranges(verses) for verses, _ in bibles])
    lengths = np.concatenate([np.asarray(lengths) for _, lengths in bibles])
    single = verses[:, 0] == verses[:, 1]
    references, index, counts = np.unique(
        verses[single, 0], return_inverse=True, return_counts=True
    )
    common = counts > np.median(counts) / 4
    return references[common], (np.bincount(index, lengths[single]) / counts)[common]


def repair(
    verses: ArrayLike, lengths: ArrayLike, reference_verses: ArrayLike, reference_lengths: ArrayLike
) -> Repair:
    """Correct a Bible's references by comparing its verse lengths with the sources' mean lengths.

    ``verses`` and ``lengths`` describe the Bible. ``reference_verses`` and ``reference_lengths``
    are the result of ``mean_lengths``. Books that the sources lack are left as they are.
    """
    verses = as_ranges(verses)
    lengths = np.asarray(lengths)
    references = as_ranges(reference_verses)[:, 0]
    if len(lengths) != len(verses) or np.shape(reference_lengths) != references.shape:
        raise ValueError("each verse needs one length")
    corrected = verses.copy()
    left_out = np.zeros(len(verses), np.bool_)
    checked = np.flatnonzero(np.isin(verses[:, 0] // BOOK, references // BOOK))
    if np.isin(verses[:, 0], references).sum() < MIN_VERSES:
        return Repair(corrected, left_out, [])
    checked = checked[np.argsort(verses[checked, 0], kind="stable")]
    sources = _Sources(references, np.asarray(reference_lengths, np.float64))
    model = _LengthModel(sources, verses[checked], lengths[checked])

    corrected[checked] = _relabel_chapters(model, verses[checked], lengths[checked])
    left_out[checked] = True  # This stays so only for the chapters that the sources lack.
    alignable = checked[sources.has_chapter(corrected[checked, 0])]
    alignable = alignable[np.argsort(corrected[alignable, 0], kind="stable")]
    corrected[alignable], left_out[alignable] = _align(
        model, corrected[alignable], lengths[alignable]
    )
    corrected[left_out] = verses[left_out]

    is_new_bridge = (corrected[:, 0] == verses[:, 0]) & (corrected[:, 1] > verses[:, 1])
    report = list(_report(verses[checked], corrected[checked], left_out[checked]))
    return Repair(corrected, left_out, report, int(is_new_bridge.sum()))


class _Sources:
    """The verses of the source Bibles, in order. A verse's position is its index in this order."""

    def __init__(self, references: Array, lengths: Array) -> None:
        order = np.argsort(references)
        self.references = references[order]
        self.totals = np.concatenate([[0], np.cumsum(lengths[order])])

    def has_chapter(self, verses: Array) -> Array:
        return np.isin(verses // CHAPTER, self.references // CHAPTER)

    def bounds(self, verses: Array, unit: int) -> tuple[Array, Array]:
        """Return the positions where each verse's ``BOOK`` or ``CHAPTER`` starts and stops."""
        start = verses // unit * unit
        return self.references.searchsorted(start), self.references.searchsorted(start + unit)

    def positions(self, verses: Array) -> Array:
        """Return the position of each reference.

        A number beyond the end of its chapter continues into the next chapter. Verse 0 is the
        position before verse 1.
        """
        _, stop = self.bounds(verses, CHAPTER)
        beyond = verses - self.references[stop - 1]
        positions = np.where(beyond > 0, stop - 1 + beyond, self.references.searchsorted(verses))
        return positions - (verses % CHAPTER == 0)

    def size(self, start: Array, count: Array | int) -> Array:
        """Return the square root of the length of ``count`` verses from position ``start``."""
        stop: Array = start + count
        words = self.totals.take(stop, mode="clip") - self.totals.take(start, mode="clip")
        return np.sqrt(words, dtype=np.float32)

    def is_listed(self, positions: Array, labels: str) -> Array:
        """Return whether the verse at each position is in ``labels``, which commas separate."""
        listed = [span[0] for span in map(parse, labels.split(",")) if span]
        return np.isin(self.references, listed).take(positions, mode="clip")


class _LengthModel:
    """The model of a Bible's verse sizes: ``ratio`` times the sources', plus Student's t noise."""

    def __init__(self, sources: _Sources, verses: Array, lengths: Array) -> None:
        self.sources = sources
        sizes = np.sqrt(lengths)
        positions = sources.positions(verses)
        start = positions[:, :1]
        count = positions[:, 1:] - positions[:, :1] + 1
        expected = sources.size(start + _SHIFTS, count)  # (verse, shift)
        self.ratio = float(sizes.sum() / expected[:, MAX_SHIFT].sum())
        # Each chapter is measured at its best shift, so that wrong numbers do not count as noise.
        starts = np.flatnonzero(np.diff(verses[:, 0] // CHAPTER, prepend=0))
        errors = np.add.reduceat(np.abs(sizes[:, None] - self.ratio * expected), starts).min(axis=1)
        counts = np.diff(starts, append=len(sizes))
        self.scale = max(1.1 * float(np.median(np.repeat(errors / counts, counts))), 0.2)
        # These two describe the size of a verse about which nothing is known.
        self.mean = float(sizes.mean())
        self.spread = max(0.85 * float(sizes.std()), self.scale)

    def expected(self, verses: Array) -> Array:
        """Return the sizes that verses with these references should have."""
        start, last = self.sources.positions(verses).T
        return self.ratio * self.sources.size(start, last - start + 1)

    def log_likelihood(self, lengths: Array, start: Array, count: Array | int) -> Array:
        """Score lengths as translations of ``count`` verses from position ``start``."""
        error = np.sqrt(lengths, dtype=np.float32) - self.ratio * self.sources.size(start, count)
        return _log_t(error, self.scale)

    def chance_log_likelihood(self, lengths: Array) -> Array:
        """Return the log likelihood of lengths as translations of unknown verses."""
        return _log_t(np.sqrt(lengths, dtype=np.float32) - self.mean, self.spread)


def _log_t(error: Array, scale: float) -> Array:
    """Return the log density of Student's t distribution, without its constant term."""
    degrees = _DEGREES_OF_FREEDOM
    return -(degrees + 1) / 2 * np.log1p(error**2 / (degrees * scale**2)) - float(np.log(scale))


def _relabel_chapters(model: _LengthModel, verses: Array, lengths: Array) -> Array:
    """Return ``verses`` with wrongly numbered chapters renumbered.

    A chapter whose lengths do not fit its number gets the number of the source chapter that it fits
    best, among those that no well-fitting chapter has.
    """
    sources = model.sources
    chapters = verses[:, 0] // CHAPTER
    positions = sources.positions(verses)
    chance = model.chance_log_likelihood(lengths)
    count = np.maximum(positions[:, 1] - positions[:, 0], verses[:, 1] - verses[:, 0]) + 1
    fit = _sum_by(chapters, model.log_likelihood(lengths, positions[:, 0], count) - chance)
    doubtful = (fit < 0) | ~sources.has_chapter(verses[:, 0])
    free_chapters = np.setdiff1d(sources.references // CHAPTER, chapters[~doubtful])
    if not len(free_chapters):
        return verses
    start, stop = sources.bounds(free_chapters * CHAPTER, CHAPTER)
    relabelled = verses.copy()
    assigned = set()
    for chapter in np.unique(chapters[doubtful]).tolist():
        members = np.flatnonzero(chapters == chapter)
        numbers = verses[members] % CHAPTER
        candidates = start[:, None] + numbers[:, 0] - 1  # (free chapter, verse)
        fits = model.log_likelihood(lengths[members], candidates, count[members]) - chance[members]
        scores = fits.sum(axis=1) - _SKIPPED_NUMBER_COST * np.abs(stop - start - numbers.max())
        best = int(free_chapters[scores.argmax()])
        # The best of many candidates fits a little by chance, so the limit grows with their number.
        if scores.max() > np.log(len(free_chapters)) + _KNOWN_VARIANT_COST and best not in assigned:
            relabelled[members] += (best - chapter) * CHAPTER
            assigned.add(best)
    # A chapter that lost its number to another becomes chapter 0, unless it has moved too.
    displaced = np.isin(chapters, list(assigned)) & (relabelled[:, 0] == verses[:, 0])
    relabelled[displaced] -= (chapters[displaced] % CHAPTER * CHAPTER)[:, None]
    return relabelled


def _align(model: _LengthModel, verses: Array, lengths: Array) -> tuple[Array, Array]:
    """Return each verse's most probable references, and whether to leave it out.

    A verse's state is its shift: the distance from the position of its number to its true position.
    Its move says how many source verses it covers and skips, and so determines the shift of the
    next verse.
    """
    sources = model.sources
    first = verses[:, 0]
    positions = sources.positions(verses)
    position = positions[:, 0]
    width = positions[:, 1] - positions[:, 0] + 1
    starts_chapter = np.diff(first // CHAPTER, prepend=0) != 0
    chapter_start, chapter_stop = sources.bounds(first, CHAPTER)
    # Chapters that follow each other in the sources form a run, and a shift may last through it.
    run_starts = starts_chapter & (chapter_start != np.roll(chapter_stop, 1))
    run_starts |= np.diff(first // BOOK, prepend=0) != 0
    run_ends = np.roll(run_starts, -1)
    ends_chapter = np.roll(starts_chapter, -1)
    # The number of source verses that the Bible's numbering skips after each verse.
    gap = np.where(run_ends, chapter_stop, np.roll(position, -1)) - position - width

    start = position[:, None] + _SHIFTS  # (verse, shift)
    covers, shift_changes, gains = _moves(model, lengths, start, width, gap, ends_chapter)
    gains[_DIVIDE, run_ends] = -np.inf
    book_start, book_stop = sources.bounds(first, BOOK)
    inside = (start >= book_start[:, None]) & (start + width[:, None] <= book_stop[:, None])
    gains[:_DROP, ~inside] = -np.inf
    gains[_JOIN, start + covers[_JOIN][:, None] > book_stop[:, None]] = -np.inf
    gains[:, starts_chapter] -= np.float32(_BOUNDARY_COST) * (_SHIFTS != 0)

    jump_costs = np.where(starts_chapter, _CHAPTER_JUMP_COST, _JUMP_COST)
    state, move, gain = _best_path(gains, shift_changes, jump_costs, run_starts)
    verse = np.arange(len(verses))
    begin = start[verse, state]
    ends = np.stack([begin, begin + covers[move, verse] - 1], axis=1)
    references = sources.references.take(ends, mode="clip")
    correlation = _correlation_by(first // CHAPTER, np.sqrt(lengths), model.expected(verses))
    chapter_score = _sum_by(first // CHAPTER, gain)
    misfit = (chapter_score < _MIN_CHAPTER_SCORE) & (correlation < _MIN_CORRELATION)
    move[misfit] = _DROP
    return references, (move == _DROP) | _overlapping(ends, move)


def _moves(
    model: _LengthModel, lengths: Array, start: Array, width: Array, gap: Array, ends_chapter: Array
) -> tuple[Array, Array, Array]:
    """Score every move of every verse at every shift.

    ``start`` (verses, shifts) has the positions. ``width`` has the number of verses that each
    reference covers, and ``gap`` the number of absent verses after it. The result is three arrays:

    - the number of source verses covered, of shape (moves, verses);
    - the change of shift, of the same shape;
    - the log likelihood ratio minus the cost, of shape (moves, verses, shifts).
    """
    sources = model.sources
    length = lengths[:, None]
    after = start + width[:, None]
    absent = (gap > 0)[:, None]
    following_count = np.maximum(gap, 1)
    disputed = sources.is_listed(after, _DISPUTED)
    joined = sources.is_listed(after, _OFTEN_JOINED)
    chance = model.chance_log_likelihood(length)
    alone = model.log_likelihood(length, start, width[:, None]) - chance
    together = model.log_likelihood(length, start, (width + following_count)[:, None]) - chance
    together[gap > _MAX_BRIDGE] = -np.inf
    # A gap is usually a bridge. Estimate how often text is really missing, as in a draft.
    gaps = (absent & ~disputed)[:, MAX_SHIFT]
    omission_rate = ((alone > together)[gaps, MAX_SHIFT].sum() + 1) / (gaps.sum() + 10)
    omission_cost = np.where(gap > _MAX_BRIDGE, 0, -np.log(omission_rate))[:, None]
    # If a chapter ends early, renumbering is as probable as a bridge or a missing verse.
    ends_early = (ends_chapter & (gap <= MAX_SHIFT))[:, None]
    early_end_cost = np.where(ends_early & ~(joined | disputed), _SKIPPED_NUMBER_COST, 0.0)
    bridge_cost = _RENUMBER_COST * disputed - np.log1p(-omission_rate)

    gains = np.empty((5, *start.shape), np.float32)
    gains[_KEEP] = alone - _SKIPPED_NUMBER_COST * (absent & ~ends_chapter[:, None])
    gains[_SKIP] = alone - np.where(
        absent,
        omission_cost * ~disputed + early_end_cost,
        np.where(disputed, _SKIPPED_NUMBER_COST, _RENUMBER_COST + _KNOWN_VARIANT_COST),
    )
    gains[_JOIN] = together - np.where(
        absent, bridge_cost + early_end_cost, np.where(joined, _KNOWN_VARIANT_COST, _RENUMBER_COST)
    )
    # The next verse will be scored alone against the same position. So this move subtracts that
    # score and adds the score of the two together. Choosing where to divide costs one nat.
    following = np.roll(length, -1)
    next_width = np.roll(width, -1)[:, None]
    gains[_DIVIDE] = model.log_likelihood(length + following, start, next_width) - 1 - chance
    gains[_DIVIDE] -= model.log_likelihood(following, start, next_width) + _RENUMBER_COST
    gains[_DROP] = -_RENUMBER_COST - _KNOWN_VARIANT_COST

    zeros = np.zeros_like(width)
    covers = np.stack([width, width, width + following_count, zeros + 1, zeros + 1])
    advances = np.stack([width, width + following_count, width + following_count, zeros, zeros])
    return covers, advances - width - gap, gains


def _best_path(
    gains: Array, shift_changes: Array, jump_costs: Array, run_starts: Array
) -> tuple[Array, Array, Array]:
    """Return each verse's state, move and gain on the best path, by the Viterbi algorithm.

    ``gains`` and ``shift_changes`` come from ``_moves``, and ``jump_costs`` has an item for each
    verse. The algorithm runs backwards from the ends of all runs of chapters at once, so that each
    step is one NumPy operation.
    """
    _, size, states = gains.shape
    starts = np.flatnonzero(run_starts)
    counts = np.diff(starts, append=size)
    # Sorted by distance from the end of their run, the verses of one step are one slice.
    distance = np.repeat(starts + counts - 1, counts) - np.arange(size)
    order = np.argsort(distance, kind="stable")
    row = np.argsort(order)
    next_row = np.where(distance == 0, size, np.roll(row, -1))

    # values[row, state] is the best gain from there on. The last column is for a shift out of
    # range, which only a jump can leave; the last row is the end of a run.
    values = np.zeros((size + 1, states + 1), np.float32)
    values[size] = -_JUMP_COST
    values[size, :states] = np.maximum(-_RENUMBER_COST * np.abs(_SHIFTS), -_JUMP_COST)
    next_states = np.arange(states) + shift_changes[:, order, None]
    next_states[(next_states < 0) | (next_states >= states)] = states
    targets = next_states + (next_row[order] * (states + 1))[:, None]
    totals = gains[:, order]
    jump = jump_costs[order, None]
    bounds = np.cumsum(np.bincount(distance)).tolist()
    for low, high in zip([0, *bounds], bounds, strict=False):
        totals[:, low:high] += values.take(targets[:, low:high])
        best = totals[:, low:high].max(axis=0)
        values[low:high] = best.max(axis=1, keepdims=True) - jump[low:high]
        np.maximum(best, values[low:high, :states], out=values[low:high, :states])

    # Follow the best path forwards, one verse at a time.
    path = []
    state = MAX_SHIFT
    best_moves = totals.argmax(axis=0)
    best_totals = totals.max(axis=0)
    for current_row, is_run_start in zip(row.tolist(), run_starts.tolist(), strict=True):
        if is_run_start:
            state = MAX_SHIFT  # A run starts with no shift.
        jumped = state == states or (
            best_totals.item(current_row, state) < values.item(current_row, state)
        )
        if jumped:
            state = int(best_totals[current_row].argmax())
        move = best_moves.item(current_row, state)
        path.append((state, move, jumped))
        state = next_states.item(move, current_row, state)
    chosen, moves, jumped_at = np.array(path).T
    return chosen, moves, gains[moves, np.arange(size), chosen] - jump_costs * jumped_at


def _overlapping(ends: Array, move: Array) -> Array:
    """Mark the verses that cover the same position as another, unless a verse was divided."""
    whole = np.flatnonzero(move < _DIVIDE)
    start = ends[whole, 0]
    stop = ends[whole, 1] + 1
    coverage = np.bincount(spans(start, stop), minlength=1)
    overlap_totals = np.concatenate([[0], np.cumsum(coverage > 1)])
    contested = np.zeros(len(move), np.bool_)
    contested[whole] = overlap_totals[stop] > overlap_totals[start]
    return contested


def _report(old: Array, new: Array, left_out: Array) -> Iterator[Change]:
    """Yield a ``Change`` for each chapter in which a verse was renumbered or left out."""
    chapters = old[:, 0] // CHAPTER
    for chapter in np.unique(chapters[left_out | (old[:, 0] != new[:, 0])]).tolist():
        members = chapters == chapter
        name = chapter_label(chapter * CHAPTER)
        if left_out[members].all():
            yield Change(name, True, "left out, as its verse lengths match no chapter's")
        else:
            yield Change(
                name, False, "; ".join(_describe(old[members], new[members], left_out[members]))
            )


def _describe(old: Array, new: Array, left_out: Array) -> Iterator[str]:
    """Yield a phrase for each run of verses that changed in the same way."""
    differences = np.column_stack([new - old, left_out])
    cuts = np.flatnonzero(np.diff(differences, axis=0).any(axis=1)) + 1
    for run in np.split(np.arange(len(old)), cuts):
        numbers = label(old[run[0], 0], old[run[-1], 1]).partition(":")[2]
        if left_out[run[0]]:
            yield f"{numbers} left out"
        elif differences[run[0]].any():
            yield f"{numbers} read as {label(new[run[0], 0], new[run[-1], 1])}"


def _sum_by(groups: Array, values: Array) -> Array:
    """Return, for each value, the sum over its group."""
    index = np.unique(groups, return_inverse=True)[1]
    return np.bincount(index, values)[index]


def _correlation_by(groups: Array, a: Array, b: Array) -> Array:
    """Return, for each pair of values, Pearson's correlation within its group."""
    sizes = _sum_by(groups, np.ones(len(groups)))
    a = a - _sum_by(groups, a) / sizes
    b = b - _sum_by(groups, b) / sizes
    return _sum_by(groups, a * b) / np.sqrt(_sum_by(groups, a * a) * _sum_by(groups, b * b) + 1e-9)
