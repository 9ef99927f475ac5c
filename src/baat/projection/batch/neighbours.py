"""The second stage of a batch, in which similar languages vote on each other's words.

After the first stage every language has a tagged Bible, so it can be a source for the others.
Languages are compared by their distributions of tag bigrams.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Literal

import numpy as np

from baat.corpus.verses import BOOK
from baat.projection import votes
from baat.projection.aligning import BibleAligner
from baat.projection.source import Source
from baat.storage.container import State

Count = int | Literal["all"]

NEIGHBOURS = 1
"""The default number of neighbours. On train and dev files, more were no better than none."""
MIN_SIMILARITY = 0.9
"""A less similar language is not used, because it only repeats the pack's votes with noise."""
MIN_SHARED_VERSES = 4000
"""A neighbour must share this many verses. A single Gospel is tagged and aligned too poorly."""
NEIGHBOUR_WEIGHT = 2.0  # Relative to an average source of the pack.
SOURCES_IN_MEMORY = 16  # The number of neighbours that are loaded at the same time.


def signature(source: Source) -> State:
    """Return a language's distribution of tag bigrams, and its number of verses in each book.

    Tag bigrams reflect word order and morphology.
    """
    n_tags = len(source.tags)
    tags = source.probabilities.argmax(axis=1)[source.readings]
    bigrams = np.bincount(tags[:-1] * n_tags + tags[1:], minlength=n_tags**2)
    return {"pairs": bigrams / bigrams.sum(), "books": np.bincount(source.verses[:, 0] // BOOK)}


def nearest(signatures: Mapping[str, State], count: Count) -> dict[str, list[str]]:
    """Return the ``count`` most similar languages for each language, the most similar first.

    Similarity is the Bhattacharyya coefficient of the tag bigram distributions. If ``count`` is
    ``"all"``, every other language that shares a book is returned.
    """
    names = list(signatures)
    states = signatures.values()
    roots = np.sqrt([state["pairs"] for state in states])
    n_books = max(len(state["books"]) for state in states)
    books = np.array(
        [np.pad(state["books"], (0, n_books - len(state["books"]))) for state in states]
    )
    neighbours = {}
    for row, name in enumerate(names):
        similarity = (roots * roots[row]).sum(axis=1)
        shared_verses = np.minimum(books, books[row]).sum(axis=1)
        useful = (shared_verses >= MIN_SHARED_VERSES) & (similarity >= MIN_SIMILARITY)
        eligible = shared_verses > 0 if count == "all" else useful
        eligible[row] = False
        order = np.argsort(-similarity, kind="stable")
        chosen = order[eligible[order]]
        if count != "all":
            chosen = chosen[:count]
        neighbours[name] = [names[index] for index in chosen]
    return neighbours


def weight(count: Count) -> float:
    """Return the weight of a neighbour's votes, relative to an average source of the pack.

    With ``"all"``, every language has the same weight, as in the published method.
    """
    return 1.0 if count == "all" else NEIGHBOUR_WEIGHT


def add_votes(
    pack_votes: votes.Votes,
    aligner: BibleAligner,
    pack: Sequence[Source],
    peers: Iterable[Source],
    weight: float,
) -> votes.Votes:
    """Add the votes of ``peers``, which are other languages of the batch, to the pack's."""
    weight *= float(np.mean([source.weight for source in pack]))
    weighted = (replace(peer, weight=weight) for peer in peers)
    while group := list(islice(weighted, SOURCES_IN_MEMORY)):
        pack_votes += votes.collect(aligner, group, 1)
    return pack_votes
