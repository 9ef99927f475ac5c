"""Projecting tags through word alignments, and averaging the votes of several sources.

A source word votes for its tags on each target word that it is linked to. The vote is weighted by
the confidence of the link.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from baat.alignment import Links
from baat.array_types import Array
from baat.jit import kernel
from baat.progress import track
from baat.projection.aligning import BibleAligner
from baat.projection.source import Source
from baat.storage.container import State
from baat.threads import in_threads

CONTENT_TAGS = ("ADJ", "ADV", "NOUN", "PROPN", "VERB")
FUNCTION_WORD_WEIGHTS = {
    "AUX": 1.5,
    "DET": 1,
    "PART": 1,
    "SCONJ": 0.5,
    "ADP": 0.3,
    "PRON": 0.3,
    "CCONJ": 0.1,
}
"""The weight of the vote of an unaligned function word, by its tag.

It reflects how often two languages put such a word next to the same word without a link between the
two function words.
"""


SAVED_PRECISION = 2**-10  # Saved votes are rounded to a multiple of this.


@dataclass(frozen=True, eq=False)
class Votes:
    """The votes on the words of a target text, as weighted means over the sources."""

    direct: Array
    """(words, tags): link confidence times the source word's tag probability.

    A row sums to about 1 at most.
    """
    unaligned: Array
    """(words, tags): the votes of unaligned function words in the source.

    They stand next to the content word that this word is linked to.
    """
    source_weight: Array
    """(words, 1): the total weight of the sources that have the word's verse."""

    def __add__(self, other: "Votes") -> "Votes":
        """Combine the votes of two sets of sources on the same text."""
        total = self.source_weight + other.source_weight

        def mean(first: Array, second: Array) -> Array:
            return (first * self.source_weight + second * other.source_weight) / total

        return Votes(mean(self.direct, other.direct), mean(self.unaligned, other.unaligned), total)

    @classmethod
    def concatenate(cls, parts: Sequence["Votes"]) -> "Votes":
        """Join the votes on several texts, in the order of the texts."""
        return cls(
            np.vstack([part.direct for part in parts]),
            np.vstack([part.unaligned for part in parts]),
            np.vstack([part.source_weight for part in parts]),
        )

    def state(self) -> State:
        """Return the data to save, rounded so that it compresses well."""
        arrays = {"direct": self.direct, "stray": self.unaligned, "voters": self.source_weight}
        return {
            name: (np.round(values / SAVED_PRECISION) * SAVED_PRECISION).astype(np.float16)
            for name, values in arrays.items()
        }

    @classmethod
    def from_state(cls, state: State) -> "Votes":
        return cls(*(state[name].astype(np.float32) for name in ("direct", "stray", "voters")))


def collect(aligner: BibleAligner, sources: Sequence[Source], threads: int | None) -> Votes:
    """Align a Bible with each source, and return the weighted mean of their votes."""
    bible = aligner.bible
    tags = sources[0].tags

    def vote(source: Source) -> tuple[float, Votes]:
        links, words = aligner.links(source)
        return source.weight, project_tags(
            links, source.readings[words], source.probabilities, tags
        )

    direct, unaligned = np.zeros((2, bible.size, len(tags)), np.float32)
    total_weight = np.full((bible.size, 1), 1e-9, np.float32)
    source_votes = in_threads(vote, sources, threads)
    for weight, votes in track(source_votes, "Aligning with sources", len(sources)):
        direct += weight * votes.direct
        unaligned += weight * votes.unaligned
        total_weight += weight * votes.source_weight
    return Votes(direct / total_weight, unaligned / total_weight, total_weight)


def project_tags(links: Links, rows: Array, distributions: Array, tags: Sequence[str]) -> Votes:
    """Return the votes of one source.

    Source word ``i`` has the tag probabilities ``distributions[rows[i]]``.
    """
    rows = rows.astype(np.int32)
    if np.any((rows < 0) | (rows >= len(distributions))) or distributions.shape[1] != len(tags):
        raise ValueError("each source word needs a distribution over the tags")
    is_content_tag = np.isin(tags, CONTENT_TAGS).astype(np.float32)
    function_weights = np.array([FUNCTION_WORD_WEIGHTS.get(tag, 0) for tag in tags], np.float32)

    direct, unaligned = np.zeros((2, links.target_offsets[-1], len(tags)), np.float32)
    linked_rows = rows[links.source]
    _add_votes(links.target, links.confidence, linked_rows, distributions, direct)

    # For each source word, the probability that it has no link.
    unlinked = (1 - np.bincount(links.source, links.confidence, len(rows))).clip(0)
    # For each link, how certain it is that it is a correct link to a content word.
    content_links = links.confidence**2 * (distributions @ is_content_tag)[linked_rows]
    function_votes = distributions * function_weights
    for neighbours in links.source - 1, links.source + 1:
        weights = content_links * unlinked.astype(np.float32).take(neighbours, mode="clip")
        neighbour_rows = rows.take(neighbours, mode="clip")
        _add_votes(links.target, weights, neighbour_rows, function_votes, unaligned)

    has_verse = np.repeat(np.diff(links.source_offsets) > 0, np.diff(links.target_offsets))
    return Votes(direct, unaligned, has_verse[:, None].astype(np.float32))


@kernel
def _add_votes(
    words: Array, weights: Array, rows: Array, distributions: Array, votes: Array
) -> None:
    """For each link ``n``, add ``weights[n] * distributions[rows[n]]`` to ``votes[words[n]]``."""
    for link in range(len(words)):
        word, row, weight = np.uint64(words[link]), np.uint64(rows[link]), weights[link]
        for tag in range(votes.shape[1]):
            votes[word, tag] += weight * distributions[row, tag]
