"""BIO tags mark spans: ``B-X`` begins a span of type X, ``I-X`` continues it, ``O`` is none."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from baat.corpus.layer import Layer

OUTSIDE = "O"


def are_bio(tags: Iterable[str]) -> bool:
    """Whether these are BIO tags, and mark at least one span. Empty values are ignored."""
    inside = set(tags) - {OUTSIDE, ""}
    return bool(inside) and all(tag.startswith(("B-", "I-")) for tag in inside)


def false_continuations(tags: Layer, offsets: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Which words have ``I-X`` although no span of type X is open before them."""
    types = Layer.of(tag[2:] for tag in tags.values).ids[tags.ids]
    continues = types == np.roll(types, 1)
    continues[offsets[offsets < len(tags)]] = False  # No span runs on into the next sentence.
    return tags.where(lambda tag: tag.startswith("I-")) & ~continues


def spans_begin_with_b(tags: Layer, offsets: NDArray[np.int64]) -> bool:
    """Whether these are BIO tags in the usual scheme, IOB2. In IOB1, most spans begin with I."""
    if not are_bio(tags.values):
        return False
    beginnings = tags.where(lambda tag: tag.startswith("B-"))
    return bool(beginnings.sum() > false_continuations(tags, offsets).sum())


def made_valid(
    tags: Sequence[str], ids: NDArray[np.int32], offsets: NDArray[np.int64]
) -> NDArray[np.int32]:
    """The ids in ``tags``, with each ``I-X`` that begins a span changed to ``B-X``."""
    places = {tag: place for place, tag in enumerate(tags)}
    beginnings = np.array([places.get(f"B-{tag[2:]}", places[tag]) for tag in tags], np.int32)
    return np.where(false_continuations(Layer(tags, ids), offsets), beginnings[ids], ids)
