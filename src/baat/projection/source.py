"""A source language: its tagged New Testament, without the text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from baat.alignment import Side
from baat.corpus import Corpus, offsets_of
from baat.jit import Array
from baat.storage.container import State
from baat.tagging import Tagger

CERTAINTY_STEPS = (0.6, 0.85)
"""Words with the same two likeliest tags share a reading if they lie between the same steps."""


@dataclass(frozen=True, eq=False)
class Source:
    """Anonymous word and stem ids, verse by verse, and each word's tag probabilities."""

    name: str
    weight: float
    tags: Sequence[str]
    verses: Array  # int32 (verses, 2): first and last reference
    side: Side
    readings: Array  # (words,): a row of `probabilities`
    probabilities: Array  # float32 (readings, tags)

    @classmethod
    def tagged(
        cls, name: str, weight: float, bible: Corpus, tagger: Tagger, tags: Sequence[str]
    ) -> "Source":
        """What ``tagger`` makes of a Bible, over ``tags``."""
        assert bible.verses is not None
        readings, probabilities = _quantise(probabilities_over(tags, tagger, bible))
        side = Side.of(bible)
        # Numbering words by frequency drops the order they came in, and packs better.
        order = np.argsort(-np.bincount(side.words, minlength=len(side.heads)), kind="stable")
        side = Side(np.argsort(order).astype(np.int32)[side.words], side.offsets, side.heads[order])
        return cls(name, weight, tags, bible.verses, side, readings, probabilities)

    @property
    def lengths(self) -> Array:
        return np.diff(self.side.offsets)

    @property
    def certainty(self) -> float:
        """The mean probability of a word's likeliest tag."""
        return float(self.probabilities.max(axis=1)[self.readings].mean())

    def state(self) -> State:
        """Most words have their type's usual reading, so only the others cost any room."""
        words = self.side.words
        counts = np.zeros((len(self.side.heads), len(self.probabilities)), np.int32)
        np.add.at(counts, (words, self.readings), 1)
        usual = counts.argmax(axis=1)
        return {
            "name": self.name,
            "weight": self.weight,
            "tags": self.tags,
            "verses": np.diff(self.verses, axis=0, prepend=0).astype(np.int32),
            "lengths": narrowed(self.lengths),
            "words": narrowed(words),
            "heads": narrowed(self.side.heads),
            "usual": narrowed(usual),
            "unusual": narrowed(np.where(self.readings == usual[words], 0, self.readings + 1)),
            "probabilities": self.probabilities.astype(np.float16),
        }

    @classmethod
    def from_state(cls, state: State) -> "Source":
        words, unusual = state["words"].astype(np.int32), state["unusual"]
        side = Side(words, offsets_of(state["lengths"]), state["heads"].astype(np.int32))
        return cls(
            state["name"],
            state["weight"],
            state["tags"],
            np.cumsum(state["verses"], axis=0, dtype=np.int32),
            side,
            np.where(unusual, unusual - 1, state["usual"][words]),
            state["probabilities"].astype(np.float32),
        )


def probabilities_over(
    tags: Sequence[str], tagger: Tagger, text: Corpus, threads: int | None = None
) -> Array:
    """The tagger's probabilities, with a column for each of ``tags`` in place of its own."""
    tagger.language.note(text)
    into = np.equal.outer(tagger.tags, tags).astype(np.float32)
    return tagger.probabilities(text, threads=threads) @ into


def narrowed(ids: Array) -> Array:
    """The same numbers in the smallest type that holds them."""
    return ids.astype(np.min_scalar_type(ids.max(initial=0)))


def _quantise(probabilities: Array) -> tuple[Array, Array]:
    """Group similar rows. Returns each row's group and each group's mean."""
    size = probabilities.shape[1]
    ranked = np.argsort(-probabilities, axis=1, kind="stable")
    first, second = ranked[:, 0], ranked[:, min(1, size - 1)]
    step = np.searchsorted(CERTAINTY_STEPS, probabilities.max(axis=1))
    second = np.where(step == len(CERTAINTY_STEPS), first, second)
    _, readings = np.unique((step * size + first) * size + second, return_inverse=True)
    sums = np.stack([np.bincount(readings, column) for column in probabilities.T], axis=1)
    means = sums / np.bincount(readings)[:, None]
    return readings, np.where(means < 0.01, 0, means).astype(np.float16).astype(np.float32)
