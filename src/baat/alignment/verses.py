"""Matching the verses of two Bibles, and finding those that stand under the wrong number.

Long verses are long in every translation, so a run of lengths identifies a passage (after Gale
and Church, 1993). The square root of a length varies about equally for short and long verses.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from baat.corpus import spans
from baat.corpus.verses import BOOK, CHAPTER, as_ranges, chapter_label, label, parse

Array = NDArray[Any]

MAX_SHIFT = 6
"""How many verses away from its number a verse is looked for."""
MIN_VERSES = 10
"""Fewer lengths than this identify nothing."""

# Verses that critical editions lack. Where one is absent, that is no sign of a bridge.
_DISPUTED = (
    "MAT 12:47,MAT 16:3,MAT 17:21,MAT 18:11,MAT 21:44,MAT 23:14,MRK 7:16,MRK 9:44,MRK 9:46,"
    "MRK 11:26,MRK 15:28,LUK 17:36,LUK 22:43,LUK 22:44,LUK 23:17,JHN 5:4,JHN 7:53,ACT 8:37,"
    "ACT 15:34,ACT 24:7,ACT 28:29,ROM 16:24"
)
# Verses that one of the usual versifications counts as part of the verse before.
_OFTEN_JOINED = "ACT 19:41,2CO 13:13,3JN 1:15,REV 12:18"

# Costs are in nats, as are the likelihoods of lengths that they are weighed against.
_RENUMBER = 10.0  # Verses were joined, divided, added or dropped, and the rest counted on.
_EXPECTED = 1.0  # The same, where editions are known to differ.
_CLOSE_GAP = 4.0  # A number is absent, but no text is.
_BOUNDARY = 4.0  # A chapter starts at another verse.
_JUMP, _JUMP_BETWEEN_CHAPTERS = 18.0, 9.0  # Several verses at once.
# A chapter does not match if it is this much likelier by chance and its lengths are unrelated to
# the sources'. A genealogy may be all too short or too long, but it still rises and falls alike.
_MISFIT, _RELATED = -9.0, 0.5
_MAX_BRIDGE = 8
_DEGREES = 5  # Of Student's t: now and then a clause moves to the next verse.
_KEEP, _SKIP, _JOIN, _DIVIDE, _DROP = range(5)
_SHIFTS = np.arange(-MAX_SHIFT, MAX_SHIFT + 1)


class Change(NamedTuple):
    chapter: str
    """As the Bible has it: ``MRK 9``."""
    left_out: bool
    """Whether the whole chapter is left out, and not repaired."""
    how: str

    def __str__(self) -> str:
        return f"{self.chapter}: {self.how}"


@dataclass(frozen=True, eq=False)
class Repair:
    verses: NDArray[np.int32]
    """Each sentence's corrected first and last reference. Two may share one, if it was divided."""
    left_out: NDArray[np.bool_]
    report: Sequence[Change]
    bridges: int = 0
    """Verses found to include the absent ones after them. That is no fault, so not reported."""


def mean_lengths(bibles: Sequence[tuple[ArrayLike, ArrayLike]]) -> tuple[Array, Array]:
    """A yardstick for ``repair`` from the verses and verse lengths of several Bibles.

    Bridges do not count, nor do verses that few of the Bibles have.
    """
    verses = np.concatenate([as_ranges(verses) for verses, _ in bibles])
    lengths = np.concatenate([np.asarray(lengths) for _, lengths in bibles])
    single = verses[:, 0] == verses[:, 1]
    references, index, counts = np.unique(verses[single, 0], False, True, True)
    common = counts > np.median(counts) / 4
    return references[common], (np.bincount(index, lengths[single]) / counts)[common]


def repair(
    verses: ArrayLike, lengths: ArrayLike, reference_verses: ArrayLike, reference_lengths: ArrayLike
) -> Repair:
    """Correct a Bible's references by comparing its verse lengths with the sources' mean lengths.

    Books that the sources lack are left as they are.
    """
    verses, lengths = as_ranges(verses), np.asarray(lengths)
    references = as_ranges(reference_verses)[:, 0]
    if len(lengths) != len(verses) or np.shape(reference_lengths) != references.shape:
        raise ValueError("each verse needs one length")
    fixed, left_out = verses.copy(), np.zeros(len(verses), np.bool_)
    checked = np.flatnonzero(np.isin(verses[:, 0] // BOOK, references // BOOK))
    if np.isin(verses[:, 0], references).sum() < MIN_VERSES:
        return Repair(fixed, left_out, [])
    checked = checked[np.argsort(verses[checked, 0], kind="stable")]
    sources = _Sources(references, np.asarray(reference_lengths, np.float64))
    model = _LengthModel(sources, verses[checked], lengths[checked])

    fixed[checked] = _relabel_chapters(model, verses[checked], lengths[checked])
    left_out[checked] = True
    placed = checked[sources.has_chapter(fixed[checked, 0])]
    placed = placed[np.argsort(fixed[placed, 0], kind="stable")]
    fixed[placed], left_out[placed] = _align(model, fixed[placed], lengths[placed])
    fixed[left_out] = verses[left_out]

    grown = (fixed[:, 0] == verses[:, 0]) & (fixed[:, 1] > verses[:, 1])
    report = list(_report(verses[checked], fixed[checked], left_out[checked]))
    return Repair(fixed, left_out, report, int(grown.sum()))


class _Sources:
    """The sources' verses in order. A verse's place is its index among them."""

    def __init__(self, references: Array, lengths: Array) -> None:
        order = np.argsort(references)
        self.references = references[order]
        self.totals = np.concatenate([[0], np.cumsum(lengths[order])])

    def has_chapter(self, verses: Array) -> Array:
        return np.isin(verses // CHAPTER, self.references // CHAPTER)

    def bounds(self, verses: Array, unit: int) -> tuple[Array, Array]:
        """The places where each verse's ``BOOK`` or ``CHAPTER`` starts and stops."""
        start = verses // unit * unit
        return self.references.searchsorted(start), self.references.searchsorted(start + unit)

    def places(self, verses: Array) -> Array:
        """Numbers beyond a chapter's end count on into the next; verse 0 counts back."""
        _, stop = self.bounds(verses, CHAPTER)
        beyond = verses - self.references[stop - 1]
        places = np.where(beyond > 0, stop - 1 + beyond, self.references.searchsorted(verses))
        return places - (verses % CHAPTER == 0)

    def size(self, start: Array, count: Array | int) -> Array:
        """The square root of the length of ``count`` verses."""
        stop: Array = start + count
        words = self.totals.take(stop, mode="clip") - self.totals.take(start, mode="clip")
        return np.sqrt(words, dtype=np.float32)

    def among(self, places: Array, labels: str) -> Array:
        listed = [span[0] for span in map(parse, labels.split(",")) if span]
        return np.isin(self.references, listed).take(places, mode="clip")


class _LengthModel:
    """How one Bible's verse lengths follow the sources'."""

    def __init__(self, sources: _Sources, verses: Array, lengths: Array) -> None:
        self.sources = sources
        sizes = np.sqrt(lengths)
        places = sources.places(verses)
        start, count = places[:, :1], places[:, 1:] - places[:, :1] + 1
        expected = sources.size(start + _SHIFTS, count)  # (verse, shift)
        self.ratio = float(sizes.sum() / expected[:, MAX_SHIFT].sum())
        # Each chapter counts at its best shift, so that faults do not pass for a free translation.
        starts = np.flatnonzero(np.diff(verses[:, 0] // CHAPTER, prepend=0))
        errors = np.add.reduceat(np.abs(sizes[:, None] - self.ratio * expected), starts).min(axis=1)
        counts = np.diff(starts, append=len(sizes))
        self.scale = max(1.1 * float(np.median(np.repeat(errors / counts, counts))), 0.2)
        self.mean, self.spread = float(sizes.mean()), max(0.85 * float(sizes.std()), self.scale)

    def expected(self, verses: Array) -> Array:
        """The square roots of the lengths that verses with these references should have."""
        start, last = self.sources.places(verses).T
        return self.ratio * self.sources.size(start, last - start + 1)

    def fit(self, lengths: Array, start: Array, count: Array | int) -> Array:
        """The log likelihood of lengths as translations of ``count`` verses from ``start``."""
        error = np.sqrt(lengths, dtype=np.float32) - self.ratio * self.sources.size(start, count)
        return _log_t(error, self.scale)

    def chance(self, lengths: Array) -> Array:
        """Their log likelihood as translations of unknown verses."""
        return _log_t(np.sqrt(lengths, dtype=np.float32) - self.mean, self.spread)


def _log_t(error: Array, scale: float) -> Array:
    return -(_DEGREES + 1) / 2 * np.log1p(error**2 / (_DEGREES * scale**2)) - float(np.log(scale))


def _relabel_chapters(model: _LengthModel, verses: Array, lengths: Array) -> Array:
    """Give a chapter that does not fit its number the number of a free one that it fits well."""
    sources, chapters = model.sources, verses[:, 0] // CHAPTER
    places, chance = sources.places(verses), model.chance(lengths)
    count = np.maximum(places[:, 1] - places[:, 0], verses[:, 1] - verses[:, 0]) + 1
    fit = _sum_by(chapters, model.fit(lengths, places[:, 0], count) - chance)
    doubtful = (fit < 0) | ~sources.has_chapter(verses[:, 0])
    free = np.setdiff1d(sources.references // CHAPTER, chapters[~doubtful])
    start, stop = sources.bounds(free * CHAPTER, CHAPTER)
    relabelled, taken = verses.copy(), set()
    for chapter in np.unique(chapters[doubtful]).tolist() if len(free) else []:
        own = np.flatnonzero(chapters == chapter)
        numbers = verses[own] % CHAPTER
        fits = model.fit(lengths[own], start[:, None] + numbers[:, 0] - 1, count[own]) - chance[own]
        scores = fits.sum(axis=1) - _CLOSE_GAP * np.abs(stop - start - numbers.max())
        best = int(free[scores.argmax()])
        # The best of many candidates fits a little by luck.
        if scores.max() > np.log(len(free)) + _EXPECTED and best not in taken:
            relabelled[own] += (best - chapter) * CHAPTER
            taken.add(best)
    # The chapter that held such a number, unless it has moved too, now has none.
    displaced = np.isin(chapters, list(taken)) & (relabelled[:, 0] == verses[:, 0])
    relabelled[displaced] -= (chapters[displaced] % CHAPTER * CHAPTER)[:, None]
    return relabelled


def _align(model: _LengthModel, verses: Array, lengths: Array) -> tuple[Array, Array]:
    """Each verse's likeliest references, and whether to leave it out.

    A verse's state is its shift from the place that its number gives it. Its move says how many
    of the sources' verses it covers and skips, and so what the next verse's shift is.
    """
    sources, first = model.sources, verses[:, 0]
    places = sources.places(verses)
    place, width = places[:, 0], places[:, 1] - places[:, 0] + 1
    opens = np.diff(first // CHAPTER, prepend=0) != 0
    chapter_start, chapter_stop = sources.bounds(first, CHAPTER)
    # Chapters that follow each other in the sources form a run, and a shift may last through it.
    run_starts = opens & (chapter_start != np.roll(chapter_stop, 1))
    run_starts |= np.diff(first // BOOK, prepend=0) != 0
    run_ends = np.roll(run_starts, -1)
    closes = np.roll(opens, -1)
    gap = np.where(run_ends, chapter_stop, np.roll(place, -1)) - place - width

    start = place[:, None] + _SHIFTS  # (verse, shift)
    covers, changes, gains = _moves(model, lengths, start, width, gap, closes)
    gains[_DIVIDE, run_ends] = -np.inf
    book_start, book_stop = sources.bounds(first, BOOK)
    inside = (start >= book_start[:, None]) & (start + width[:, None] <= book_stop[:, None])
    gains[:_DROP, ~inside] = -np.inf
    gains[_JOIN, start + covers[_JOIN][:, None] > book_stop[:, None]] = -np.inf
    gains[:, opens] -= np.float32(_BOUNDARY) * (_SHIFTS != 0)

    jumps = np.where(opens, _JUMP_BETWEEN_CHAPTERS, _JUMP)
    state, move, gain = _best_path(gains, changes, jumps, run_starts)
    verse = np.arange(len(verses))
    begin = start[verse, state]
    ends = np.stack([begin, begin + covers[move, verse] - 1], axis=1)
    found = sources.references.take(ends, mode="clip")
    related = _correlation_by(first // CHAPTER, np.sqrt(lengths), model.expected(verses))
    misfit = (_sum_by(first // CHAPTER, gain) < _MISFIT) & (related < _RELATED)
    move[misfit] = _DROP
    return found, (move == _DROP) | _contested(ends, move)


def _moves(
    model: _LengthModel, lengths: Array, start: Array, width: Array, gap: Array, closes: Array
) -> tuple[Array, Array, Array]:
    """By move and verse: the verses covered, the change of shift, and the gain at each shift."""
    sources, length = model.sources, lengths[:, None]
    after, absent = start + width[:, None], (gap > 0)[:, None]
    extra = np.maximum(gap, 1)
    disputed, joined = sources.among(after, _DISPUTED), sources.among(after, _OFTEN_JOINED)
    chance = model.chance(length)
    alone = model.fit(length, start, width[:, None]) - chance
    together = model.fit(length, start, (width + extra)[:, None]) - chance
    together[gap > _MAX_BRIDGE] = -np.inf
    # A gap is usually a bridge, but an unfinished or damaged text shows that it has real gaps.
    gaps = (absent & ~disputed)[:, MAX_SHIFT]
    omitted = ((alone > together)[gaps, MAX_SHIFT].sum() + 1) / (gaps.sum() + 10)
    omission = np.where(gap > _MAX_BRIDGE, 0, -np.log(omitted))[:, None]
    # A chapter that ends early has been renumbered as often as it has been bridged or cut.
    early = (_CLOSE_GAP * (closes & (gap <= MAX_SHIFT)))[:, None] * ~(joined | disputed)
    bridge = _RENUMBER * disputed - np.log1p(-omitted)

    gains = np.empty((5, *start.shape), np.float32)
    gains[_KEEP] = alone - _CLOSE_GAP * (absent & ~closes[:, None])
    gains[_SKIP] = alone - np.where(
        absent, omission * ~disputed + early, np.where(disputed, _CLOSE_GAP, _RENUMBER + _EXPECTED)
    )
    gains[_JOIN] = together - np.where(
        absent, bridge + early, np.where(joined, _EXPECTED, _RENUMBER)
    )
    # The next verse will be scored against the same place, so this move swaps that score for
    # their joint one, less a nat for the choice of where to divide.
    following, next_width = np.roll(length, -1), np.roll(width, -1)[:, None]
    gains[_DIVIDE] = model.fit(length + following, start, next_width) - 1 - chance
    gains[_DIVIDE] -= model.fit(following, start, next_width) + _RENUMBER
    gains[_DROP] = -_RENUMBER - _EXPECTED

    none = np.zeros_like(width)
    covers = np.stack([width, width, width + extra, none + 1, none + 1])
    advances = np.stack([width, width + extra, width + extra, none, none])
    return covers, advances - width - gap, gains


def _best_path(
    gains: Array, changes: Array, jumps: Array, run_starts: Array
) -> tuple[Array, Array, Array]:
    """Viterbi from the end of every run at once. Returns each verse's state, move and gain."""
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
    values[size] = -_JUMP
    values[size, :states] = np.maximum(-_RENUMBER * np.abs(_SHIFTS), -_JUMP)
    landing = np.arange(states) + changes[:, order, None]
    landing[(landing < 0) | (landing >= states)] = states
    targets = landing + (next_row[order] * (states + 1))[:, None]
    totals, jump = gains[:, order], jumps[order, None]
    bounds = np.cumsum(np.bincount(distance)).tolist()
    for low, high in zip([0, *bounds], bounds, strict=False):
        totals[:, low:high] += values.take(targets[:, low:high])
        best = totals[:, low:high].max(axis=0)
        values[low:high] = best.max(axis=1, keepdims=True) - jump[low:high]
        np.maximum(best, values[low:high, :states], out=values[low:high, :states])

    path, state = [], MAX_SHIFT
    best_moves, best_totals = totals.argmax(axis=0), totals.max(axis=0)
    for at, fresh in zip(row.tolist(), run_starts.tolist(), strict=True):
        state = MAX_SHIFT if fresh else state
        jumped = state == states or best_totals.item(at, state) < values.item(at, state)
        state = int(best_totals[at].argmax()) if jumped else state
        move = best_moves.item(at, state)
        path.append((state, move, jumped))
        state = landing.item(move, at, state)
    chosen, moves, jumped_at = np.array(path).T
    return chosen, moves, gains[moves, np.arange(size), chosen] - jumps * jumped_at


def _contested(ends: Array, move: Array) -> Array:
    """Verses that claim the same place, other than the halves of a divided one."""
    whole = np.flatnonzero(move < _DIVIDE)
    start, stop = ends[whole, 0], ends[whole, 1] + 1
    claims = np.bincount(spans(start, stop), minlength=1)
    doubles = np.concatenate([[0], np.cumsum(claims > 1)])
    contested = np.zeros(len(move), np.bool_)
    contested[whole] = doubles[stop] > doubles[start]
    return contested


def _report(old: Array, new: Array, left_out: Array) -> Iterator[Change]:
    chapters = old[:, 0] // CHAPTER
    for chapter in np.unique(chapters[left_out | (old[:, 0] != new[:, 0])]).tolist():
        own, name = chapters == chapter, chapter_label(chapter * CHAPTER)
        if left_out[own].all():
            yield Change(name, True, "left out, as its verse lengths match no chapter's")
        else:
            yield Change(name, False, "; ".join(_describe(old[own], new[own], left_out[own])))


def _describe(old: Array, new: Array, left_out: Array) -> Iterator[str]:
    """A phrase for each run of verses that fared alike."""
    fates = np.column_stack([new - old, left_out])
    cuts = np.flatnonzero(np.diff(fates, axis=0).any(axis=1)) + 1
    for run in np.split(np.arange(len(old)), cuts):
        numbers = label(old[run[0], 0], old[run[-1], 1]).partition(":")[2]
        if left_out[run[0]]:
            yield f"{numbers} left out"
        elif fates[run[0]].any():
            yield f"{numbers} read as {label(new[run[0], 0], new[run[-1], 1])}"


def _sum_by(groups: Array, values: Array) -> Array:
    """For each value, the sum over its group."""
    index = np.unique(groups, return_inverse=True)[1]
    return np.bincount(index, values)[index]


def _correlation_by(groups: Array, a: Array, b: Array) -> Array:
    """For each pair of values, the correlation within its group."""
    sizes = _sum_by(groups, np.ones(len(groups)))
    a, b = a - _sum_by(groups, a) / sizes, b - _sum_by(groups, b) / sizes
    return _sum_by(groups, a * b) / np.sqrt(_sum_by(groups, a * a) * _sum_by(groups, b * b) + 1e-9)
