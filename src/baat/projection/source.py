"""A source language of annotation projection: a tagged New Testament with ids in place of words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from baat.alignment import Side
from baat.array_types import Array
from baat.corpus import Corpus, offsets_of
from baat.storage.container import State
from baat.tagging import Tagger

CERTAINTY_STEPS = (0.6, 0.85)
"""The bounds of the confidence bins that are used to quantise tag probabilities.

Words share one tag distribution if they have the same two most probable tags and the same bin.
"""


@dataclass(frozen=True, eq=False)
class Source:
    """The word ids of each verse, and the tag probabilities of each word.

    The text itself is not kept. To save space, words with similar probabilities share one row of
    ``probabilities``.
    """

    name: str
    weight: float  # The weight of this source's votes.
    tags: Sequence[str]
    verses: Array  # int32 (verses, 2): the first and the last reference of each verse
    side: Side  # The word and stem ids, as the word aligner takes them.
    readings: Array  # (words,): each word's row in `probabilities`
    probabilities: Array  # float32 (distributions, tags)

    @classmethod
    def tagged(
        cls, name: str, weight: float, bible: Corpus, tagger: Tagger, tags: Sequence[str]
    ) -> "Source":
        """Make a source by tagging a Bible. Its probabilities are over ``tags``."""
        assert bible.verses is not None
        readings, probabilities = _quantise(tag_probabilities(tags, tagger, bible))
        side = Side.of(bible)
        # Ids in order of frequency compress better than ids in order of first occurrence.
        order = np.argsort(-np.bincount(side.words, minlength=len(side.heads)), kind="stable")
        side = Side(np.argsort(order).astype(np.int32)[side.words], side.offsets, side.heads[order])
        return cls(name, weight, tags, bible.verses, side, readings, probabilities)

    @property
    def lengths(self) -> Array:
        """The number of words in each verse."""
        return np.diff(self.side.offsets)

    @property
    def certainty(self) -> float:
        """The mean probability of a word's likeliest tag."""
        return float(self.probabilities.max(axis=1)[self.readings].mean())

    def state(self) -> State:
        """Return the data to save.

        Most words have the usual tag distribution of their type. They are stored as 0 in
        ``unusual``, which compresses well. The other words are stored as their row plus 1.
        """
        words = self.side.words
        counts = np.zeros((len(self.side.heads), len(self.probabilities)), np.int32)
        np.add.at(counts, (words, self.readings), 1)
        usual = counts.argmax(axis=1)
        return {
            "name": self.name,
            "weight": self.weight,
            "tags": self.tags,
            "verses": np.diff(self.verses, axis=0, prepend=0).astype(np.int32),
            "lengths": to_smallest_dtype(self.lengths),
            "words": to_smallest_dtype(words),
            "heads": to_smallest_dtype(self.side.heads),
            "usual": to_smallest_dtype(usual),
            "unusual": to_smallest_dtype(
                np.where(self.readings == usual[words], 0, self.readings + 1)
            ),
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


def tag_probabilities(
    tags: Sequence[str], tagger: Tagger, text: Corpus, threads: int | None = None
) -> Array:
    """Tag a text, and return the probabilities with a column for each of ``tags``."""
    tagger.language.note(text)
    column_mapping = np.equal.outer(tagger.tags, tags).astype(np.float32)
    return tagger.probabilities(text, threads=threads) @ column_mapping


def to_smallest_dtype(ids: Array) -> Array:
    """Return the same integers in the smallest type that can hold them."""
    return ids.astype(np.min_scalar_type(ids.max(initial=0)))


def _quantise(probabilities: Array) -> tuple[Array, Array]:
    """Group similar rows of probabilities. Return each row's group, and each group's mean."""
    n_tags = probabilities.shape[1]
    ranked = np.argsort(-probabilities, axis=1, kind="stable")
    first, second = ranked[:, 0], ranked[:, min(1, n_tags - 1)]
    confidence_bin = np.searchsorted(CERTAINTY_STEPS, probabilities.max(axis=1))
    # In the most confident bin, the second tag is ignored.
    second = np.where(confidence_bin == len(CERTAINTY_STEPS), first, second)
    _, groups = np.unique((confidence_bin * n_tags + first) * n_tags + second, return_inverse=True)
    sums = np.stack([np.bincount(groups, column) for column in probabilities.T], axis=1)
    means = sums / np.bincount(groups)[:, None]
    return groups, np.where(means < 0.01, 0, means).astype(np.float16).astype(np.float32)
