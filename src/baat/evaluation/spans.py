"""Precision, recall and F1 of spans, such as named entities, as the CoNLL script conlleval counts.

A span is correct only if its type and both its ends are right. ``baat.corpus.tagsets.bio`` explains
the tags that mark spans.
"""

from collections import Counter
from dataclasses import dataclass

from baat.array_types import Array
from baat.corpus import Layer
from baat.corpus.tagsets import bio
from baat.evaluation.overlap import Overlap


@dataclass(frozen=True)
class SpanScore:
    """The score of all spans together, and of each type of span."""

    total: Overlap
    types: dict[str, Overlap]
    """The type with the most spans in the gold comes first."""

    def by_name(self) -> dict[str, Overlap]:
        """The total, and then each type."""
        return {"all spans": self.total, **self.types}


def score_spans(gold: Layer, predicted: Layer, sentence_ids: Array) -> SpanScore | None:
    """Score the spans, or return ``None`` if the tags mark no spans.

    ``sentence_ids`` gives the sentence of each word.
    """
    if not bio.all_span_tags(gold.compact().values):
        return None
    gold_spans = bio.find_spans(gold, sentence_ids)
    predicted_spans = bio.find_spans(predicted, sentence_ids)
    if not gold_spans and not predicted_spans:
        return None
    correct_spans = gold_spans & predicted_spans

    gold_counts = _count_types(gold_spans)
    predicted_counts = _count_types(predicted_spans)
    correct_counts = _count_types(correct_spans)
    names = sorted(gold_counts | predicted_counts, key=lambda name: (-gold_counts[name], name))
    types = {
        name: Overlap.of(gold_counts[name], predicted_counts[name], correct_counts[name])
        for name in names
    }
    return SpanScore(Overlap.of(len(gold_spans), len(predicted_spans), len(correct_spans)), types)


def _count_types(spans: set[tuple[str, int, int]]) -> Counter[str]:
    return Counter(span_type for span_type, _first, _last in spans)
