"""Glosses (likely translations of words) from the counts of word links.

A word is often linked by mistake to a frequent word such as "the". So the counts are divided by a
power of the gloss's frequency, much as in pointwise mutual information.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy import sparse

from baat.array_types import Array
from baat.corpus import Layer
from baat.text import has_letters

MAX_GLOSSES = 3
RUNNER_UP = 0.2  # A further gloss needs this proportion of the first one's score.
FREQUENCY_POWER = 0.7
FREQUENCY_SMOOTHING = 8  # Added to each frequency, or a rare gloss would win with a single link.
EVERYDAY_POWER = 0.45  # How much a word of everyday text is preferred: "anger" to "wrath".
EVERYDAY_SMOOTHING = 0.2
PSEUDO_COUNT = 1.5  # It lowers the confidence for a rare word.
OWN_FORM = 0.9  # An inflected form with this proportion of its lemma's links is shown as it is.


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


class Candidates(NamedTuple):
    """The best translations of each word, best first. Each array has an item for each of them."""

    words: Array
    translations: Array
    links: Array
    proportions: Array
    """The proportion of its word's total score that a translation has."""


def rank_translations(
    links: sparse.csr_array,
    words: Sequence[str],
    translation: Layer,
    most: int,
    everyday_counts: Array | int = 0,
    runner_up: float = 0,
) -> Candidates:
    """Return the ``most`` best translations of each word, without punctuation and numbers.

    ``translation`` has the words of the translated text. ``links`` has a row for each of ``words``,
    and a column for each of ``translation.values``, which is also the order of ``everyday_counts``.
    A translation needs the proportion ``runner_up`` of the best one's score.
    """
    weights = (translation.counts() + FREQUENCY_SMOOTHING) ** -FREQUENCY_POWER
    weights *= (everyday_counts + EVERYDAY_SMOOTHING) ** EVERYDAY_POWER
    cells = links.tocoo()
    rows, columns = cells.coords
    scores = cells.data * weights[columns]
    is_word = Layer(words, rows).where(has_letters)
    is_word &= Layer(translation.values, columns).where(has_letters)
    highest = np.zeros(len(words))
    np.maximum.at(highest, rows, scores * is_word)
    order = np.flatnonzero(is_word & (scores > 0) & (scores >= runner_up * highest[rows]))
    order = order[np.lexsort((columns[order], -scores[order], rows[order]))]
    ranks = np.arange(len(order)) - np.searchsorted(rows[order], rows[order])
    best = order[ranks < most]
    proportions = scores[best] / np.bincount(rows, scores)[rows[best]]
    return Candidates(rows[best], columns[best], cells.data[best], proportions)


def glosses_of(
    words: Sequence[str], translation: Layer, links: sparse.csr_array, vocabulary: Vocabulary
) -> dict[str, list[Gloss]]:
    """Return the glosses of each word, best first, with the links of a lemma's forms added up.

    The arguments are as for ``rank_translations``. The words of ``translation`` are folded.
    """
    forms = Layer(translation.values, np.arange(len(translation.values), dtype=np.int32))
    lemmas = Layer.of(vocabulary.lemmas.get(form, form) for form in forms.values)
    lemma_links = links @ count_links(forms, lemmas, np.ones(len(forms)))
    everyday = np.array([vocabulary.everyday_counts.get(lemma, 0) for lemma in lemmas.values])
    rows, columns, counts, proportions = rank_translations(
        lemma_links, words, lemmas.take(translation.ids), MAX_GLOSSES, everyday, RUNNER_UP
    )
    confidences = proportions * counts / (counts + PSEUDO_COUNT)

    # A plural or a past tense keeps a gloss such as "oxen", if it is nearly always linked to that.
    usual_forms = links.argmax(axis=1)[rows]
    usual_counts = links.max(axis=1).toarray().ravel()[rows]
    is_inflected = (lemmas.ids[usual_forms] == columns) & (usual_counts >= OWN_FORM * counts)

    glosses: dict[str, list[Gloss]] = {}
    for cell, row in enumerate(rows.tolist()):
        text = forms[usual_forms[cell]] if is_inflected[cell] else lemmas.values[columns[cell]]
        gloss = Gloss(vocabulary.names.get(text, text), round(float(confidences[cell]), 2))
        glosses.setdefault(words[row], []).append(gloss)
    return glosses
