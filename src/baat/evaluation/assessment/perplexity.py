"""Evaluating tags without gold, by the perplexity of a class bigram language model.

The model is a hidden Markov model whose states are the tags. Better tags make it predict held-out
text better.
"""

from dataclasses import dataclass

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus, Layer
from baat.corpus.word_types import word_types
from baat.jit import kernel

SMOOTHING = 0.1
"""The pseudo-count of each transition, and of the unknown word in each class."""


@dataclass(frozen=True)
class Perplexity:
    """The perplexity on held-out text. Lower is better. The end of a sentence counts as a word."""

    words: int
    classes: int
    perplexity: float
    without_classes: float
    """The baseline: the perplexity if all words are in one class."""
    unknown: float
    """The proportion of held-out words that occur less than twice in the training text.

    The model treats them all as one unknown word.
    """


def perplexity(text: Corpus, tags: Layer, held_out: Corpus) -> Perplexity:
    """Estimate the model from ``text`` and its ``tags``, and test it on ``held_out``."""
    types = word_types(text)
    type_counts = zip(types.values, types.counts(), strict=True)
    vocabulary = [word for word, count in type_counts if count > 1]
    # Id 0 is the unknown word, and the last id is the boundary between sentences.
    boundary = len(vocabulary) + 1
    held_out_ids = word_types(held_out).index_in(vocabulary) + 1
    training_words = _with_boundaries(types.index_in(vocabulary) + 1, text, boundary)
    test_words = _with_boundaries(held_out_ids, held_out, boundary)[1:].astype(np.int64)

    def perplexity_with(class_ids: Array, n_classes: int) -> float:
        classes = _with_boundaries(class_ids, text, n_classes)  # The boundary has its own class.
        transitions = np.full((n_classes + 1, n_classes + 1), SMOOTHING)
        np.add.at(transitions, (classes[:-1], classes[1:]), 1)
        transitions /= transitions.sum(axis=1, keepdims=True)
        emissions = np.zeros((boundary + 1, n_classes + 1))
        emissions[0, :n_classes] = SMOOTHING
        np.add.at(emissions, (training_words, classes), 1)
        emissions /= emissions.sum(axis=0)
        return float(np.exp(-_forward(test_words, transitions, emissions) / len(test_words)))

    tags = tags.compact()
    return Perplexity(
        words=held_out.size,
        classes=len(tags.values),
        perplexity=perplexity_with(tags.ids, len(tags.values)),
        without_classes=perplexity_with(np.zeros_like(tags.ids), 1),
        unknown=float(np.mean(held_out_ids == 0)),
    )


def _with_boundaries(ids: Array, corpus: Corpus, boundary: int) -> Array:
    """The ids of the words, with ``boundary`` before, between and after the sentences."""
    return np.insert(ids, np.unique(corpus.offsets), boundary)


@kernel
def _forward(words: Array, transitions: Array, emissions: Array) -> float:
    """The log probability of a sequence of word ids, by the scaled forward algorithm.

    ``transitions[i, j]`` is P(class j | class i), and its shape is (classes, classes).
    ``emissions[w, j]`` is P(word w | class j), and its shape is (word ids, classes).
    The sequence starts from the last class, which is the sentence boundary.
    """
    n_classes = len(transitions)
    log_probability = 0.0
    previous, current = np.zeros(n_classes), np.zeros(n_classes)
    previous[-1] = 1
    for word in words:
        current[:] = 0
        for i in range(n_classes):
            if previous[i] == 0:
                continue
            for j in range(n_classes):
                current[j] += previous[i] * transitions[i, j] * emissions[word, j]
        probability = current.sum()
        log_probability += np.log(probability)
        for j in range(n_classes):
            previous[j] = current[j] / probability
    return log_probability
