"""Which occurrences of a word are alike, and so which of them an answer speaks for."""

from collections.abc import Mapping

import numpy as np

from baat.corpus import Corpus, offsets_of
from baat.corpus.word_types import word_types
from baat.distribution.vectors import unit
from baat.jit import Array
from baat.tagging.crf.fine_tags import softmax

DIMENSIONS = 16
NEIGHBOUR_CLASS, NEIGHBOUR_WORD, CAPITAL = 0.7, 0.6, 1.5  # Beside the word's own class, at 1.
SPREAD, SPREAD_DECAY = 0.4, 0.7
"""An answer counts for SPREAD * (answers / occurrences) ** SPREAD_DECAY at a like occurrence."""
NEAREST = 6.0  # How strongly the most similar of several answers prevails.
MAX_ANSWERS = 64  # Of one word. More would cost time and change nothing.


class Occurrences:
    """``classes`` has a vector for each word that says what kind of word it seems to be."""

    def __init__(self, corpus: Corpus, classes: Array) -> None:
        self.types = word_types(corpus)
        self.counts = self.types.counts()
        self._order = np.argsort(self.types.ids, kind="stable")
        self._starts = offsets_of(self.counts)
        rng = np.random.default_rng(0)
        if classes.shape[1] > 2 * DIMENSIONS:
            classes = classes @ rng.standard_normal((classes.shape[1], 2 * DIMENSIONS), np.float32)
        self._classes = unit(classes)
        self._signs = unit(rng.standard_normal((len(self.counts), DIMENSIONS), np.float32))
        self._first = np.zeros(corpus.size + 1, np.bool_)
        self._first[corpus.offsets] = True
        self._capital = corpus.forms.where(lambda form: form[:1].isupper()) & ~self._first[:-1]

    def of(self, word_type: int) -> Array:
        return self._order[self._starts[word_type] : self._starts[word_type + 1]]

    def sample(self, size: int) -> Array:
        """About that many words, type by type, with as many different types as will fit."""
        caps = np.arange(1, 400)
        fitting = caps[[np.minimum(self.counts, cap).sum() <= size for cap in caps]]
        kept = np.minimum(self.counts, max(fitting.max(initial=0), 8))
        kept[np.argsort(-self.counts, kind="stable")[np.cumsum(np.sort(kept)[::-1]) > size]] = 0
        types = np.repeat(np.arange(len(kept)), kept)
        ranks = np.arange(len(types)) - offsets_of(kept)[types]
        return self._order[self._starts[types] + ranks * self.counts[types] // kept[types]]

    def vectors(self, words: Array) -> Array:
        """Unit vectors, whose products say how alike two occurrences of one word are."""
        parts = [self._classes[words], CAPITAL * self._capital[words, None]]
        for step, edge in (-1, self._first[words]), (1, self._first[words + 1]):
            beside, inside = np.where(edge, words, words + step), ~edge[:, None]
            parts.append(NEIGHBOUR_CLASS * inside * self._classes[beside])
            signs = np.where(inside, self._signs[self.types.ids[beside]], DIMENSIONS**-0.5)
            parts.append(NEIGHBOUR_WORD * signs)
        return unit(np.hstack(parts, dtype=np.float32))

    def spread(self, answers: Mapping[int, str], words: Array) -> tuple[Array, dict[str, Array]]:
        """From answers about one type to other ``words`` of it.

        Returns how near each is to an answer, and each answered tag's weight there.
        """
        asked = sorted(answers)[:: 1 + len(answers) // MAX_ANSWERS]
        vectors = self.vectors(np.concatenate([asked, words]))
        likeness = vectors[len(asked) :] @ vectors[: len(asked)].T
        nearness = likeness.max(axis=1).clip(0, 1)
        trust = SPREAD * nearness**2 * (len(answers) / (len(answers) + len(words))) ** SPREAD_DECAY
        shares = softmax(NEAREST * likeness) * trust[:, None]
        tags = np.array([answers[word] for word in asked])
        return nearness, {
            tag: shares[:, tags == tag].sum(axis=1) for tag in sorted({*tags.tolist()})
        }
