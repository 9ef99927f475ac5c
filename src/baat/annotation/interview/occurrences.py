"""The similarity between tokens of the same word type, and label propagation between them.

An answer about one token is also evidence about the other tokens of its type, especially those in a
similar context.
"""

from collections.abc import Mapping

import numpy as np

from baat.corpus import Corpus, offsets_of
from baat.corpus.word_types import word_types
from baat.distribution.vectors import unit_vectors
from baat.jit import Array
from baat.tagging.crf.fine_tags import softmax

DIMENSIONS = 16  # The size of the random vector that identifies a word type.
# The weights of the parts of a token's vector. The token's own class vector has weight 1.
NEIGHBOUR_CLASS = 0.7
NEIGHBOUR_WORD = 0.6
CAPITAL = 1.5
# At a token with the same context, a propagated answer has the weight
# PROPAGATION_WEIGHT * (answered tokens / all tokens) ** PROPAGATION_DECAY.
PROPAGATION_WEIGHT = 0.4
PROPAGATION_DECAY = 0.7
SHARPNESS = 6.0  # The higher this is, the more the most similar answer outweighs the others.
MAX_ANSWERS = 64  # At most this many answers about one type are propagated, to save time.


class Occurrences:
    """An index of the tokens of each word type, with a vector for the context of each token.

    ``classes`` has a row for each token that describes its probable word class, such as its tag
    probabilities.
    """

    def __init__(self, corpus: Corpus, classes: Array) -> None:
        self.types = word_types(corpus)
        self.counts = self.types.counts()
        self._order = np.argsort(self.types.ids, kind="stable")
        self._starts = offsets_of(self.counts)
        rng = np.random.default_rng(0)
        if classes.shape[1] > 2 * DIMENSIONS:
            # A random projection makes the vectors shorter, and roughly keeps their similarities.
            classes = classes @ rng.standard_normal((classes.shape[1], 2 * DIMENSIONS), np.float32)
        self._class_vectors = unit_vectors(classes)
        self._type_vectors = unit_vectors(
            rng.standard_normal((len(self.counts), DIMENSIONS), np.float32)
        )
        self._starts_sentence = np.zeros(corpus.size + 1, np.bool_)
        self._starts_sentence[corpus.offsets] = True
        self._capital = (
            corpus.forms.where(lambda form: form[:1].isupper()) & ~self._starts_sentence[:-1]
        )

    def of(self, word_type: int) -> Array:
        """Return the indices of the tokens of this type, in the order of the text."""
        return self._order[self._starts[word_type] : self._starts[word_type + 1]]

    def sample(self, size: int) -> Array:
        """Return a sample of at most ``size`` tokens, sorted by type.

        The number of tokens of each type is capped, so that as many types as possible fit. If not
        all fit, the rarest are left out. A type's tokens are taken at equal steps through the text.
        """
        caps = np.arange(1, 400)
        fitting_caps = caps[[np.minimum(self.counts, cap).sum() <= size for cap in caps]]
        quotas = np.minimum(self.counts, max(fitting_caps.max(initial=0), 8))
        by_frequency = np.argsort(-self.counts, kind="stable")
        over_size = np.cumsum(np.sort(quotas)[::-1]) > size
        quotas[by_frequency[over_size]] = 0
        types = np.repeat(np.arange(len(quotas)), quotas)
        ranks = np.arange(len(types)) - offsets_of(quotas)[types]
        return self._order[self._starts[types] + ranks * self.counts[types] // quotas[types]]

    def vectors(self, words: Array) -> Array:
        """Return a unit vector for each token. The dot product of two vectors is their similarity.

        A vector describes the token's class and capital, and the class and type of each neighbour.
        """
        parts = [self._class_vectors[words], CAPITAL * self._capital[words, None]]
        for step, at_edge in (
            (-1, self._starts_sentence[words]),
            (1, self._starts_sentence[words + 1]),
        ):
            neighbours = np.where(at_edge, words, words + step)
            has_neighbour = ~at_edge[:, None]
            parts.append(NEIGHBOUR_CLASS * has_neighbour * self._class_vectors[neighbours])
            type_vectors = np.where(
                has_neighbour, self._type_vectors[self.types.ids[neighbours]], DIMENSIONS**-0.5
            )
            parts.append(NEIGHBOUR_WORD * type_vectors)
        return unit_vectors(np.hstack(parts, dtype=np.float32))

    def propagate(self, answers: Mapping[int, str], words: Array) -> tuple[Array, dict[str, Array]]:
        """Propagate the answers about one type to ``words``, which are other tokens of that type.

        Returns each token's similarity to the nearest answered token, and for each answered tag its
        weight at each token.
        """
        answered = sorted(answers)[:: 1 + len(answers) // MAX_ANSWERS]
        vectors = self.vectors(np.concatenate([answered, words]))
        similarity = vectors[len(answered) :] @ vectors[: len(answered)].T  # (words, answered)
        nearest = similarity.max(axis=1).clip(0, 1)
        answered_fraction = len(answers) / (len(answers) + len(words))
        total_weights = PROPAGATION_WEIGHT * nearest**2 * answered_fraction**PROPAGATION_DECAY
        weights = softmax(SHARPNESS * similarity) * total_weights[:, None]
        tags = np.array([answers[word] for word in answered])
        tag_weights = {
            tag: weights[:, tags == tag].sum(axis=1) for tag in sorted(set(tags.tolist()))
        }
        return nearest, tag_weights
