"""How accurate a bootstrapped tagger is likely to be, judged without gold."""

from baat.corpus import Corpus
from baat.corpus.word_types import word_types

# A least-squares line through twenty taggers of eleven languages, scored on train and dev files.
# Agreement among the votes predicted worse: sources can agree on what annotators do otherwise.
BEST, SLOPE = 0.81, 0.465
MARGIN = 0.10  # Nine in ten of those lay this near a line fitted to the others.


def expected_accuracy(text: Corpus) -> tuple[float, float]:
    """Lower where words seldom recur: in a short text, or a language of many word forms."""
    variety = len(word_types(text).values) / text.size
    middle = BEST - SLOPE * variety**0.5
    return round(middle - MARGIN, 2), round(middle + MARGIN, 2)
