"""Glosses (likely translations of words) from the counts of word links.

A word is often linked by mistake to a frequent word such as "the". So the counts are divided by a
power of the gloss's frequency, much as in pointwise mutual information.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy import sparse

from baat.corpus import Layer
from baat.jit import Array
from baat.text import has_letters

MAX_GLOSSES = 3
RUNNER_UP = 0.3  # A further gloss needs this proportion of the first one's score.
FREQUENCY_POWER = 0.75
FREQUENCY_SMOOTHING = 3
EVERYDAY_POWER = 0.25  # How much a word of everyday text is preferred: "anger" to "wrath".
PSEUDO_COUNT = 0.7  # It lowers the confidence for a rare word.
OWN_FORM = 0.75  # An inflected form with this proportion of its lemma's links is shown as it is.


class Gloss(NamedTuple):
    text: str
    confidence: float | None = None
    """From 0 to 1, if it is known."""


@dataclass(frozen=True)
class Vocabulary:
    """What is known about the folded words of a gloss language."""

    lemmas: Mapping[str, str] = field(default_factory=dict)
    """The lemma of each inflected word."""
    everyday_counts: Mapping[str, int] = field(default_factory=dict)
    """How often each lemma occurs in modern text."""
    names: Mapping[str, str] = field(default_factory=dict)
    """The spelling of each word that is written with a capital."""


def count_links(words: Layer, others: Layer, weights: Array) -> sparse.csr_array:
    """Sum the weights of links by word type. Link ``n`` joins ``words[n]`` and ``others[n]``."""
    shape = len(words.values), len(others.values)
    return sparse.csr_array((weights, (words.ids, others.ids)), shape)


def best_translations(
    scores: sparse.csr_array, words: Sequence[str], others: Sequence[str], most: int
) -> tuple[Array, Array, Array, Array]:
    """Return the ``most`` highest cells of each row, best first, without punctuation and numbers.

    The result is their rows, their columns, their scores, and their proportions of the row.
    """
    cells = scores.tocoo()
    rows, columns = cells.coords
    are_words = Layer(words, rows).where(has_letters) & Layer(others, columns).where(has_letters)
    order = np.flatnonzero(are_words & (cells.data > 0))
    order = order[np.lexsort((columns[order], -cells.data[order], rows[order]))]
    ranks = np.arange(len(order)) - np.searchsorted(rows[order], rows[order])
    best = order[ranks < most]
    proportions = cells.data[best] / scores.sum(axis=1)[rows[best]]
    return rows[best], columns[best], cells.data[best], proportions


def glosses_of(
    words: Sequence[str], translation: Layer, links: sparse.csr_array, vocabulary: Vocabulary
) -> dict[str, list[Gloss]]:
    """Return the glosses of each word, best first.

    ``translation`` has the folded words of the translated text. ``links`` has a row for each of
    ``words``, and a column for each of ``translation.values``.
    """
    forms = Layer(translation.values, np.arange(len(translation.values), dtype=np.int32))
    lemmas = Layer.of(vocabulary.lemmas.get(form, form) for form in forms.values)
    lemma_of_form = count_links(forms, lemmas, np.ones(len(forms)))
    lemma_links = links @ lemma_of_form
    everyday = np.array([vocabulary.everyday_counts.get(lemma, 0) for lemma in lemmas.values])
    weights = (translation.counts() @ lemma_of_form + FREQUENCY_SMOOTHING) ** -FREQUENCY_POWER
    weights *= (everyday + 1) ** EVERYDAY_POWER
    rows, columns, scores, proportions = best_translations(
        lemma_links @ sparse.diags_array(weights), words, lemmas.values, MAX_GLOSSES
    )
    counts = scores / weights[columns]
    confidences = proportions * counts / (counts + PSEUDO_COUNT)

    # A plural or a past tense keeps a gloss such as "oxen", if it is nearly always linked to that.
    usual_forms = links.argmax(axis=1)[rows]
    usual_counts = links.max(axis=1).toarray().ravel()[rows]
    is_inflected = (lemmas.ids[usual_forms] == columns) & (usual_counts >= OWN_FORM * counts)

    glosses: dict[str, list[Gloss]] = {}
    for cell in np.flatnonzero(scores >= RUNNER_UP * scores[np.searchsorted(rows, rows)]).tolist():
        text = forms[usual_forms[cell]] if is_inflected[cell] else lemmas.values[columns[cell]]
        gloss = Gloss(vocabulary.names.get(text, text), round(float(confidences[cell]), 2))
        glosses.setdefault(words[rows[cell]], []).append(gloss)
    return glosses
