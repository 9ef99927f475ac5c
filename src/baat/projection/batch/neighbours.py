"""The second stage: which tagged languages vote on which, and how much they count."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Literal

import numpy as np

from baat.corpus import Corpus
from baat.corpus.verses import BOOK
from baat.projection import votes
from baat.projection.source import Source
from baat.storage.container import State

Count = int | Literal["all"]

NEIGHBOURS = 1  # On train and dev files, more did no better than none.
LEAST_LIKENESS = 0.9  # An unlike language only hands back the pack's votes, with noise added.
LEAST_SHARED = 4000  # Verses. Single Gospels are tagged and aligned too poorly to help each other.
CHOSEN_WEIGHT = 2.0
AT_ONCE = 16  # Sources unpacked together.


def signature(source: Source) -> State:
    """How often each tag follows each other, which shows word order and how words are built."""
    size, tags = len(source.tags), source.probabilities.argmax(axis=1)[source.readings]
    pairs = np.bincount(tags[:-1] * size + tags[1:], minlength=size**2)
    return {"pairs": pairs / pairs.sum(), "books": np.bincount(source.verses[:, 0] // BOOK)}


def nearest(signatures: Mapping[str, State], count: Count) -> dict[str, list[str]]:
    """For each language the most alike first, by the Bhattacharyya coefficient of the signatures.

    ``all`` takes every other language that has one of its books.
    """
    names, states = list(signatures), signatures.values()
    roots = np.sqrt([it["pairs"] for it in states])
    width = max(len(it["books"]) for it in states)
    books = np.array([np.pad(it["books"], (0, width - len(it["books"]))) for it in states])
    found = {}
    for row, name in enumerate(names):
        likeness = (roots * roots[row]).sum(axis=1)
        shared = np.minimum(books, books[row]).sum(axis=1)
        useful = (shared >= LEAST_SHARED) & (likeness >= LEAST_LIKENESS)
        eligible = shared > 0 if count == "all" else useful
        eligible[row] = False
        order = np.argsort(-likeness, kind="stable")
        chosen = order[eligible[order]][: None if count == "all" else count]
        found[name] = [names[at] for at in chosen]
    return found


def weight(count: Count) -> float:
    """Beside an average source of the pack. As published, every language has one vote."""
    return 1.0 if count == "all" else CHOSEN_WEIGHT


def add_votes(
    tally: votes.Votes,
    bible: Corpus,
    pack: Sequence[Source],
    peers: Iterable[Source],
    weight: float,
) -> votes.Votes:
    """The pack's ``tally`` with the votes of other targets."""
    weight *= float(np.mean([source.weight for source in pack]))
    weighted = (replace(peer, weight=weight) for peer in peers)
    while some := list(islice(weighted, AT_ONCE)):
        tally += votes.collect(bible, some, 1)
    return tally
