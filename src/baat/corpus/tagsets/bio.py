"""BIO tags, which mark spans of words such as named entities.

``B-PER`` begins a span of the type PER, ``I-PER`` continues it, and ``O`` is outside all spans. The
variant BIOES adds ``E`` for the last word of a span and ``S`` for a span of one word. The variant
BILOU calls these ``L`` and ``U``. Here, "span tags" means the tags of any variant.
"""

import re
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from baat.corpus.layer import Layer

OUTSIDE = "O"


_TAG_IN_SPAN = re.compile(r"[BIESLU]-(.+)")
_FIRST_WORD_PREFIXES = ("B-", "S-", "U-")
_LAST_WORD_PREFIXES = ("E-", "L-", "S-", "U-")


def span_type(tag: str) -> str:
    """The type in a tag, such as ``PER`` in ``B-PER``. It is "" for ``O`` and for other tags."""
    match = _TAG_IN_SPAN.fullmatch(tag)
    return match[1] if match else ""


def all_span_tags(tags: Iterable[str]) -> bool:
    """Whether every tag is ``O`` or has a span type."""
    return all(tag == OUTSIDE or span_type(tag) for tag in tags)


def are_span_tags(tags: Iterable[str]) -> bool:
    """Guess whether a column of a file holds span tags. Empty cells are ignored.

    The column must have both ``O`` and a span, since other tagsets have tags such as ``S-PL`` too.
    """
    distinct = set(tags) - {"", "_"}
    return OUTSIDE in distinct and len(distinct) > 1 and all_span_tags(distinct)


def are_bio(tags: Iterable[str]) -> bool:
    """Whether the tags mark at least one span, and use only B, I and O. Empty ones are ignored."""
    inside = set(tags) - {OUTSIDE, ""}
    return bool(inside) and all(span_type(tag) and tag[0] in "BI" for tag in inside)


def find_spans(tags: Layer, sentence_ids: NDArray[np.int64]) -> set[tuple[str, int, int]]:
    """Each span's type, first word and last word. ``sentence_ids`` has each word's sentence.

    As in the CoNLL script conlleval, an ``I`` tag that continues no span begins a new one.
    """
    types = tags.recode(map(span_type, tags.values))
    # For each word but the last: whether the next word cannot be in the same span.
    breaks = (
        (np.diff(sentence_ids) != 0)
        | (np.diff(types.ids) != 0)
        | tags.where(lambda tag: tag.startswith(_LAST_WORD_PREFIXES))[:-1]
        | tags.where(lambda tag: tag.startswith(_FIRST_WORD_PREFIXES))[1:]
    )
    inside = types.where(bool)
    firsts = np.flatnonzero(inside & np.r_[True, breaks])
    lasts = np.flatnonzero(inside & np.r_[breaks, True])
    return set(zip(types.take(firsts).tolist(), firsts.tolist(), lasts.tolist(), strict=True))


def invalid_continuations(tags: Layer, offsets: NDArray[np.int64]) -> NDArray[np.bool_]:
    """For each word, whether it has ``I-X`` although the word before is in no span of type X."""
    type_ids = tags.recode(map(span_type, tags.values)).ids
    continues = type_ids == np.roll(type_ids, 1)
    continues[offsets[offsets < len(tags)]] = False  # No span continues into the next sentence.
    return tags.where(lambda tag: tag.startswith("I-")) & ~continues


def is_iob2(tags: Layer, offsets: NDArray[np.int64]) -> bool:
    """Whether these are BIO tags in the usual scheme, IOB2. In IOB1, most spans begin with I."""
    if not are_bio(tags.values):
        return False
    beginnings = tags.where(lambda tag: tag.startswith("B-"))
    return bool(beginnings.sum() > invalid_continuations(tags, offsets).sum())


def repair_tags(
    tags: Sequence[str], ids: NDArray[np.int32], offsets: NDArray[np.int64]
) -> NDArray[np.int32]:
    """Change each ``I-X`` that begins a span to ``B-X``. ``ids`` are indices into ``tags``."""
    index = {tag: tag_id for tag_id, tag in enumerate(tags)}
    beginnings = np.array([index.get(f"B-{span_type(tag)}", index[tag]) for tag in tags], np.int32)
    return np.where(invalid_continuations(Layer(tags, ids), offsets), beginnings[ids], ids)
