"""Likely errors in gold data.

Two kinds of witness speak about each word: a tagger that was trained without its sentence, and
the other places where the same word stands among the same neighbours.
"""

from dataclasses import dataclass

import numpy as np

from baat.annotation.tagged import Place, Report, read_groups
from baat.corpus import Corpus, Layer
from baat.corpus.tagsets.inference import check_plausible
from baat.corpus.word_types import word_types
from baat.errors import InputError
from baat.evaluation.comparison.splits import Split, cross_validation
from baat.formats.arguments import Given, GivenTagset
from baat.formats.tables.writing import Cell
from baat.jit import Array
from baat.progress import track
from baat.tagging import Crf
from baat.tagging.crf.linear_chain import Schedule
from baat.threads import in_threads

FOLDS = 5
SCHEDULE = Schedule(epochs=6)
FLOOR = 1e-4  # Below this, a tagger's probabilities say little more.
WORD_WEIGHT, CONTEXT_WEIGHT = 0.5, 1.0
SMOOTHING = 0.5


@dataclass(frozen=True)
class Suspect:
    index: int
    """The word's index in all that was audited."""
    place: Place
    tag: str
    suggestion: str
    score: float
    """The weight of evidence for the suggestion over the tag. It ranks; it is no probability."""
    probability: float
    """Of the suggestion, for a tagger that never saw this sentence."""
    rivals: int
    """How often the word has the suggested tag between the same two neighbours."""
    allies: int
    """How often it has its present tag there, not counting this time."""
    rival: Place | None
    """One of the ``rivals``."""
    reason: str


@dataclass(frozen=True)
class Audit(Report):
    words: int
    found: int
    """How many words are in doubt. ``suspects`` may have only the first of them."""
    suspects: list[Suspect]

    def rows(self) -> list[list[Cell]]:
        """A sheet with a header, and an empty column for the decision."""
        header = "file line sentence position before word after current guess tag score reason"
        rows: list[list[Cell]] = [[*header.split()]]
        for it in self.suspects:
            at = it.place
            row: list[Cell] = [at.file, at.line or "", at.sentence, at.position, at.before, at.word]
            rows.append([*row, at.after, it.tag, it.suggestion, "", round(it.score, 1), it.reason])
        return rows


class _Tally:
    """The tags of words that share a key."""

    def __init__(self, keys: Array, tags: Array) -> None:
        self.size = int(tags.max()) + 1
        self.keys = np.unique(keys, return_inverse=True)[1].astype(np.int64)
        cells = self.keys * self.size + tags
        self.cells, self.firsts, self.counts = np.unique(
            cells, return_index=True, return_counts=True
        )
        self.tags, self.allies = tags, self.count(tags) - 1

    def find(self, tags: Array) -> Array:
        return np.searchsorted(self.cells, self.keys * self.size + tags) % len(self.cells)

    def count(self, tags: Array) -> Array:
        """For each word, how many with its key have the tag named for it."""
        at = self.find(tags)
        return self.counts[at] * (self.cells[at] == self.keys * self.size + tags)

    def log_odds(self, tags: Array) -> Array:
        return np.log((self.count(tags) + SMOOTHING) / (self.allies + SMOOTHING))

    def commonest_other(self) -> Array:
        """For each word, its key's commonest tag other than its own, or else its own."""
        ranked = self.cells[np.lexsort((-self.counts, self.cells // self.size))]
        keys, tags = np.divmod(ranked, self.size)
        first = np.searchsorted(keys, self.keys)
        second = np.minimum(first + 1, np.searchsorted(keys, self.keys, "right") - 1)
        return np.where(tags[first] == self.tags, tags[second], tags[first])


def audit(
    gold: Given,
    *,
    top: int | None = None,
    tagset: GivenTagset = None,
    level: str | None = None,
    encoding: str | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Audit:
    """The words of ``gold`` whose tags are most likely wrong, worst first: all, or the ``top``."""
    [work] = read_groups([gold], tagset, level, encoding)
    check_plausible(work.corpus, work.tags)
    words = np.flatnonzero(work.tags.where(bool))
    tags = work.tags.take(words).compact()
    corpus = Corpus(work.corpus.forms, work.corpus.offsets).with_tags(work.tags)
    types, before, after = (ids[words] for ids in _neighbours(corpus))
    size = len(corpus.forms.values) + 1
    by_word = _Tally(types, tags.ids)
    by_context = _Tally(_Tally(types * size + before, tags.ids).keys * size + after, tags.ids)

    usual = by_context.commonest_other()
    guess, own, *chances = _held_out(corpus, words, tags, usual, seed, threads)
    scores = [
        np.log((chance + FLOOR) / (own + FLOOR))
        + WORD_WEIGHT * by_word.log_odds(other)
        + CONTEXT_WEIGHT * by_context.log_odds(other)
        for other, chance in zip((guess, usual), chances, strict=True)
    ]
    outvoted = (usual != tags.ids) & (by_context.count(usual) > by_context.allies)
    by_tagger = (chances[0] > own) & ~(outvoted & (scores[1] > scores[0]))
    suggested = np.where(by_tagger, guess, usual)
    score, chance = np.where(by_tagger, *scores), np.where(by_tagger, *chances)
    doubted = np.flatnonzero(outvoted | (by_tagger & (score > 0)))
    rivals, examples = by_context.count(suggested), by_context.firsts[by_context.find(suggested)]
    uses = by_word.count(suggested)

    def suspect(n: int) -> Suspect:
        tag, suggestion, allies = tags[n], tags.values[suggested[n]], int(by_context.allies[n])
        rival = work.place(words[examples[n]]) if rivals[n] else None
        reasons = []
        if chance[n] > own[n]:
            reasons.append(f"a tagger trained on the rest says {suggestion} ({chance[n]:.0%})")
        if rival:
            counts = f"{rivals[n]} {suggestion}, {allies} {tag}"
            reasons.append(f"same neighbours elsewhere: {counts} (see {rival.where})")
        elif uses[n] or by_word.allies[n]:
            reasons.append(
                f"same word elsewhere: {uses[n]} {suggestion}, {by_word.allies[n]} {tag}"
            )
        figures = float(score[n]), float(chance[n]), int(rivals[n]), allies
        place = work.place(words[n])
        return Suspect(int(words[n]), place, tag, suggestion, *figures, rival, "; ".join(reasons))

    ranked = doubted[np.argsort(-score[doubted], kind="stable")]
    return Audit(len(words), len(ranked), list(map(suspect, ranked[:top].tolist())))


def _neighbours(corpus: Corpus) -> tuple[Array, Array, Array]:
    """The type of each word, of the one before and of the one after; 0 is the sentence's edge."""
    types = word_types(corpus).ids.astype(np.int64) + 1
    first = np.diff(corpus.sentence_ids, prepend=-1) > 0
    return types, np.roll(types, 1) * ~first, np.roll(types * ~first, -1)


def _held_out(
    corpus: Corpus, words: Array, tags: Layer, usual: Array, seed: int, threads: int | None
) -> tuple[Array, Array, Array, Array]:
    """Each word's likeliest other tag, and the probabilities of its own, that one and ``usual``."""
    sentences = np.unique(corpus.sentence_ids[words])
    if len(sentences) < 2:
        raise InputError("an audit needs two tagged sentences or more, and does best on hundreds.")
    rank = np.full(corpus.size, -1)
    rank[words] = np.arange(len(words))
    guess, chances = np.zeros(len(words), np.int64), np.zeros((3, len(words)))

    def judge(split: Split) -> None:
        train, test = sentences[split.train], sentences[split.test]
        tagger = Crf(seed=seed, schedule=SCHEDULE).fit(corpus.select(train))
        columns = Layer.of(tagger.tags).index_in(tags.values)
        cells = corpus.lengths[test].sum() * len(tags.values)
        for batch in np.array_split(test, min(len(test), 1 + cells // tagger.batch_cells)):
            at = rank[corpus.words_of(batch)]
            rows = np.zeros((np.count_nonzero(at >= 0), len(tags.values)), np.float32)
            rows[:, columns] = tagger.probabilities(corpus.select(batch), threads=1)[at >= 0]
            at, row = at[at >= 0], np.arange(len(rows))
            chances[0, at], chances[2, at] = rows[row, tags.ids[at]], rows[row, usual[at]]
            rows[row, tags.ids[at]] = 0
            guess[at], chances[1, at] = rows.argmax(axis=1), rows.max(axis=1)

    # Shuffled, so that a name or a topic met in one passage is known to every tagger.
    splits = cross_validation(len(sentences), min(FOLDS, len(sentences)), seed)
    list(track(in_threads(judge, splits, threads), "Auditing", len(splits)))
    return guess, chances[0], chances[1], chances[2]
