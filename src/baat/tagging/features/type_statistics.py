"""Statistics of each word type in the training data: its casing, its tags and its contexts.

Feature templates can use them in the same way as the properties of a word's spelling.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, repeat

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus, Layer
from baat.corpus.word_types import case_counts, word_types
from baat.distribution.contexts import context_vectors
from baat.tagging.evidence import Evidence
from baat.tagging.features.relatives import Relatives

STATISTICS = ("casing", "ambiguity", "usual")
"""The names of the statistics in feature templates.

- ``casing``: whether the word is commonly written in lower case.
- ``ambiguity``: its ambiguity class, which is the set of tags that it can have.
- ``usual``: its most frequent tag.
"""

# Values of the statistics. They start at 1, because 0 means that a word has no such feature.
UNKNOWN = 1
LOWER_CASE = 2

FOLDS = 5
"""The number of parts into which the training data is split for jackknifing."""
DIMENSIONS = 24
"""The length of a context vector."""
MIN_TAG_PROPORTION = 0.1
"""A tag is in a word's ambiguity class if it has more than this proportion of its occurrences."""


@dataclass(frozen=True, eq=False)
class TypeStatistics:
    """A table with a row for each folded word, and a last row for all unknown words."""

    words: Sequence[str]
    values: Array  # uint64 (words + 1, STATISTICS)
    vectors: Array  # float16 (words + 1, dimensions); no columns unless there was raw text

    def __post_init__(self) -> None:
        rows = len(self.words) + 1
        if self.values.shape != (rows, len(STATISTICS)) or len(self.vectors) != rows:
            raise ValueError("each word needs a row of statistics")

    @cached_property
    def _index(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    @cached_property
    def relatives(self) -> Relatives:
        """An index of the words that have a tag."""
        usual = self.values[:-1, STATISTICS.index("usual")]
        is_tagged = usual != UNKNOWN
        return Relatives(list(compress(self.words, is_tagged)), usual[is_tagged])

    def rows(self, folded: Sequence[str]) -> Array:
        """Return the row of each folded word, or -1 (the last row) if it is unknown."""
        return np.fromiter(map(self._index.get, folded, repeat(-1)), np.int32, len(folded))

    @classmethod
    def learn(cls, evidence: Evidence, text: Corpus | None) -> tuple["TypeStatistics", Array]:
        """Return the table, and the jackknifed statistics of each token of the evidence.

        Jackknifing splits the corpus into folds, and computes a token's tag statistics from the
        other folds only. Without it no training word would be unknown, and the tagger would learn
        to rely too much on these statistics.
        """
        corpus = evidence.corpus
        all_text = corpus if text is None else Corpus.concatenate([corpus, text])
        folded = word_types(all_text)
        n_rows = len(folded.values) + 1
        # Only the types of the evidence are counted, because raw text may have many more.
        types, ids = np.unique(folded.ids[: corpus.size], return_inverse=True)
        folds = np.arange(corpus.size) * FOLDS // corpus.size
        counts = evidence.totals(folds * len(types) + ids, FOLDS * len(types))
        counts = counts.reshape(FOLDS, len(types), -1)
        total = counts.sum(axis=0)
        casing = _casing(all_text, folded)
        jackknifed = np.stack([_statistics(casing[types], total - of_fold) for of_fold in counts])
        values = _statistics(casing, np.zeros((n_rows, 1)))
        values[types] = _statistics(casing[types], total)
        vectors = np.zeros((n_rows, 0), np.float16)
        if text is not None:
            type_vectors = context_vectors(folded, all_text.offsets, DIMENSIONS)
            vectors = np.pad(type_vectors, ((0, 1), (0, 0))).astype(np.float16)
        return cls(folded.values, values, vectors), jackknifed[folds, ids]


def _casing(corpus: Corpus, folded: Layer) -> Array:
    """Return ``LOWER_CASE`` or ``UNKNOWN`` for each word type."""
    lower, capitalised = case_counts(corpus, folded)
    # There is no value for "usually capitalised". Casing is not jackknifed, so every name in the
    # training data would have that value, and the tagger would not learn to find new names.
    return np.append(np.where(2 * lower > capitalised, LOWER_CASE, UNKNOWN), UNKNOWN)


def _statistics(casing: Array, counts: Array) -> Array:
    """Return the ``STATISTICS`` of each word type, from its tag counts (types, tags)."""
    total = counts.sum(axis=1)
    known = total > 0.01
    # Each tag gets a fixed random number. The sum of these numbers is a hash of a set of tags.
    tag_hashes = np.random.PCG64(0).random_raw(counts.shape[1])
    ambiguity = ((counts > MIN_TAG_PROPORTION * total[:, None]) * tag_hashes).sum(
        axis=1, dtype=np.uint64
    )
    values = np.empty((len(counts), len(STATISTICS)), np.uint64)
    values[:, 0] = casing
    values[:, 1] = np.where(known, ambiguity, np.uint64(UNKNOWN))
    values[:, 2] = np.where(known, counts.argmax(axis=1) + 2, UNKNOWN)
    return values
