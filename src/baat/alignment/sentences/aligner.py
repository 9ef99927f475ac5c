"""The sentence aligner: align, learn from the surest beads, and align again."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from baat.alignment.sentences.habits import Habits, guess_ratio
from baat.alignment.sentences.lexicon import Partners, expect, link_words
from baat.alignment.sentences.search import Search
from baat.alignment.sentences.stretches import Plan
from baat.alignment.sentences.texts import prepare
from baat.corpus.beads import CONFIDENT, Bead
from baat.corpus.corpus import offsets_of
from baat.jit import Array
from baat.progress import silence, track
from baat.threads import in_threads

SURE = 0.5  # The confidence that a bead needs for its words to be learned.
# The rounds end when the pairs have stopped growing in number: after the second if many beads
# were learned from, or else after the third.
ROUNDS, MANY, GROWTH = 6, 3_000, 1.1


def align_sentences(
    source: Sequence[str],
    target: Sequence[str],
    *,
    anchors: Iterable[Bead] = (),
    known: Iterable[Sequence[str]] = (),
    threads: int | None = None,
) -> list[Bead]:
    """Beads in reading order, which between them hold every sentence once.

    ``anchors`` are beads that a person confirmed: they come back with confidence 1, and the rest
    is aligned around them. ``known`` has pairs of words or sentences, the source language first.
    """
    return align_documents([(source, target)], anchors=[anchors], known=known, threads=threads)[0]


def align_documents(
    documents: Sequence[tuple[Sequence[str], Sequence[str]]],
    *,
    anchors: Sequence[Iterable[Bead]] | None = None,
    known: Iterable[Sequence[str]] = (),
    threads: int | None = None,
) -> list[list[Bead]]:
    """As ``align_sentences``, for many pairs of documents that share one lexicon."""
    if not documents:
        return []
    plans = [Plan(*it) for it in zip(documents, anchors or [()] * len(documents), strict=True)]
    origins = np.stack([offsets_of([len(it.numbers[n]) for it in plans]) for n in range(2)], 1)
    stretches = [plan.stretches(origin) for plan, origin in zip(plans, origins, strict=False)]
    barred = [np.array([flag for it in plans for flag in it.barred[n]], bool) for n in range(2)]
    source, target = ([line for plan in plans for line in plan.sentences(n)] for n in range(2))
    known = list(known)
    texts, ends = prepare(source, target, known), origins[-1]

    partners = Partners.none(texts[0]), Partners.none(texts[1])
    lessons = ends.repeat(2) + np.arange(len(known))[:, None] + [0, 1, 0, 1]
    beads, confidence, ratio = lessons[:0], np.zeros(0), guess_ratio(texts, ends)
    before = 0
    for turn in track(range(ROUNDS), "Aligning sentences"):
        with silence():
            link_words(texts, lessons, partners, threads)
        directions = zip(texts, texts[::-1], partners, strict=True)
        expected = list(in_threads(lambda it: expect(*it), directions, threads))
        habits = Habits.of(texts, beads, confidence, ratio)
        settled = _settled(beads, confidence)
        search = Search(texts, expected, habits, barred, settled, not turn, threads)
        found = list(map(search.beads, chain.from_iterable(stretches)))
        beads, confidence = map(np.concatenate, zip(*found, strict=True))
        paired = _paired(beads)
        if turn >= (1 if len(lessons) > MANY else 2) and paired.sum() <= GROWTH * before:
            break
        lessons, before = beads[paired & (confidence > SURE)], paired.sum()

    bounds = offsets_of([len(rows) for rows, _ in found])[offsets_of(list(map(len, stretches)))]
    return [
        plan.beads(beads[start:stop] - origin.repeat(2), confidence[start:stop])
        for plan, origin, start, stop in zip(plans, origins, bounds, bounds[1:], strict=False)
    ]


def _settled(beads: Array, confidence: Array) -> Array:
    """The nodes between two confident pairs."""
    sure = _paired(beads) & (confidence > CONFIDENT)
    return beads[1:, ::2][sure[1:] & sure[:-1]]


def _paired(beads: Array) -> Array:
    return (beads[:, 1] > beads[:, 0]) & (beads[:, 3] > beads[:, 2])
