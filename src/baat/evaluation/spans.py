"""Precision, recall and F1 of spans, such as named entities, as the CoNLL script conlleval counts.

``B-PER`` begins a span of the type PER, ``I-PER`` continues it, and ``O`` is outside all spans.
BIOES adds ``E`` for the last word and ``S`` for a span of one word; BILOU calls these ``L`` and
``U``. As in conlleval, an ``I`` that continues nothing begins a span. A span is correct only if its
type and both its ends are right.
"""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from baat.corpus import Layer
from baat.evaluation.overlap import Overlap
from baat.jit import Array

_IN_SPAN = re.compile(r"[BIESLU]-.+")
_FIRST_WORD = ("B-", "S-", "U-")
_LAST_WORD = ("E-", "L-", "S-", "U-")


@dataclass(frozen=True)
class SpanScore:
    total: Overlap
    types: dict[str, Overlap]
    """The type with the most spans in the gold comes first."""

    def by_name(self) -> dict[str, Overlap]:
        """The total, and then each type."""
        return {"all spans": self.total, **self.types}


def score_spans(gold: Layer, found: Layer, sentences: Array) -> SpanScore | None:
    """The score, if the gold tags mark spans. ``sentences`` gives each word's sentence."""
    tags = gold.compact().values
    if not all(tag == "O" or _IN_SPAN.fullmatch(tag) for tag in tags):
        return None
    wanted, given = spans_of(gold, sentences), spans_of(found, sentences)
    if not wanted and not given:
        return None
    groups = wanted, given, wanted & given
    counts = [Counter(name for name, _, _ in spans) for spans in groups]
    names = sorted(counts[0] | counts[1], key=lambda name: (-counts[0][name], name))
    types = {name: Overlap.of(*(count[name] for count in counts)) for name in names}
    return SpanScore(Overlap.of(*map(len, groups)), types)


def spans_of(tags: Layer, sentences: Array) -> set[tuple[str, int, int]]:
    """Each span's type, first word and last word."""
    types = tags.recode(tag[2:] if _IN_SPAN.fullmatch(tag) else "" for tag in tags.values)
    # For each word but the last: whether the next word cannot be in the same span.
    breaks = (
        (np.diff(sentences) != 0)
        | (np.diff(types.ids) != 0)
        | tags.where(lambda tag: tag.startswith(_LAST_WORD))[:-1]
        | tags.where(lambda tag: tag.startswith(_FIRST_WORD))[1:]
    )
    inside = types.where(bool)
    firsts = np.flatnonzero(inside & np.r_[True, breaks])
    lasts = np.flatnonzero(inside & np.r_[breaks, True])
    return set(zip(types.take(firsts).tolist(), firsts.tolist(), lasts.tolist(), strict=True))
