"""Estimating the accuracy of a bootstrapped tagger from its type-token ratio, without gold."""

from baat.corpus import Corpus
from baat.corpus.word_types import word_types

# The estimate is a least-squares line through twenty taggers of eleven languages, which were scored
# on train and dev files. Agreement among the votes was a worse predictor, because the sources can
# agree with each other and still differ from the annotators.
INTERCEPT = 0.81
SLOPE = 0.465
MARGIN = 0.10  # In cross-validation, the error was at most this for nine taggers in ten.


def expected_accuracy(text: Corpus) -> tuple[float, float]:
    """Return the low and the high end of the accuracy to expect.

    It is lower if words are seldom repeated, as in a short text or a language with many word forms.
    """
    type_token_ratio = len(word_types(text).values) / text.size
    middle = INTERCEPT - SLOPE * type_token_ratio**0.5
    return round(middle - MARGIN, 2), round(middle + MARGIN, 2)
