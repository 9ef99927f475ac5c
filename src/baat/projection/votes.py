"""Each source votes on the tags of the words that its own words are linked to."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from baat.alignment import Links, Side, align
from baat.corpus import Corpus
from baat.jit import Array
from baat.progress import track
from baat.projection.matching import side_by_side
from baat.projection.source import Source
from baat.threads import in_threads

CONTENT = ("ADJ", "ADV", "NOUN", "PROPN", "VERB")
SATELLITES = {"AUX": 1.5, "DET": 1, "PART": 1, "SCONJ": 0.5, "ADP": 0.3, "PRON": 0.3, "CCONJ": 0.1}
"""Function words, by how often two languages put one beside the same word and yet share no link."""


@dataclass(frozen=True, eq=False)
class Votes:
    """Two matrices with a row for each word and a column for each tag, as means over sources."""

    direct: Array
    """Link confidence times the source word's tag probability. A row sums to about 1 at most."""
    stray: Array
    """The same for unlinked function words beside the content word that this one is linked to."""
    voters: Array
    """One column: the summed weight of the sources that have the word's verse."""

    def __add__(self, other: "Votes") -> "Votes":
        """As if both sets of sources had voted together."""
        voters = self.voters + other.voters
        means = {
            name: (ours * self.voters + getattr(other, name) * other.voters) / voters
            for name, ours in vars(self).items()
        }
        return Votes(**means | {"voters": voters})

    @classmethod
    def concatenate(cls, parts: Sequence["Votes"]) -> "Votes":
        """On the words of several texts, one after another."""
        return cls(**{name: np.vstack([vars(it)[name] for it in parts]) for name in vars(parts[0])})


def collect(bible: Corpus, sources: Sequence[Source], threads: int | None) -> Votes:
    assert bible.verses is not None
    target, verses, tags = Side.of(bible), bible.verses, sources[0].tags

    def vote(source: Source) -> tuple[float, Votes]:
        theirs, ours, words = side_by_side(source.side, source.verses, target, verses)
        links = align(theirs, ours, effort="quick", threads=1)
        return source.weight, cast(links, source.readings[words], source.probabilities, tags)

    direct, stray = np.zeros((2, bible.size, len(tags)), np.float32)
    voters = np.full((bible.size, 1), 1e-9, np.float32)
    polled = in_threads(vote, sources, threads)
    for weight, votes in track(polled, "Aligning with sources", len(sources)):
        direct += weight * votes.direct
        stray += weight * votes.stray
        voters += weight * votes.voters
    return Votes(direct / voters, stray / voters, voters)


def cast(links: Links, readings: Array, table: Array, tags: Sequence[str]) -> Votes:
    """The votes of one source, whose word ``i`` has the probabilities ``table[readings[i]]``."""
    content = np.isin(tags, CONTENT).astype(np.float32)
    satellites = np.array([SATELLITES.get(tag, 0) for tag in tags], np.float32)

    def carry(weights: Array, words: Array) -> sparse.csr_array:
        cells = weights, (links.target, readings.take(words, mode="clip"))
        return sparse.csr_array(cells, shape=(links.target_offsets[-1], len(table)))

    unlinked = (1 - np.bincount(links.source, links.confidence, len(readings))).clip(0)
    anchors = links.confidence**2 * (table @ content)[readings[links.source]]
    before, after = (
        carry(anchors * unlinked.astype(np.float32).take(beside, mode="clip"), beside)
        for beside in (links.source - 1, links.source + 1)
    )
    present = np.repeat(np.diff(links.source_offsets) > 0, np.diff(links.target_offsets))
    direct = carry(links.confidence, links.source) @ table
    return Votes(direct, (before + after) @ (table * satellites), present[:, None].astype("f4"))
