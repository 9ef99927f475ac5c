"""The inputs of the network for each word type: its letters, spelling properties and statistics."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from baat.array_types import Array
from baat.corpus import offsets_of, spans
from baat.storage.container import State
from baat.tagging.features import spelling
from baat.tagging.features.type_statistics import LOWER_CASE, STATISTICS, TypeStatistics
from baat.text import fold

BOUNDARY = -1
"""The index of the last word type, which is the sentence boundary."""
WHOLE_WORD_PROPERTIES = 2
"""The number of whole-word properties, which come first: the word with and without diacritics.

The others are subword properties, such as affixes.
"""
LETTER_WINDOW = 4
"""The width of the convolution over letters."""
LETTERS_AT_EACH_END = 15
"""At most this many letters are read from each end of a word."""
MAX_PROPERTIES = 60_000
"""The largest number of property embeddings. Every training step updates all of them."""
# These mark the start and the end of a word. They are larger than any Unicode code point.
START = 0x110000
END = 0x110001

# Saved networks depend on this list and its order. It does not follow the CRF's templates.
_PROPERTY_NAMES = [
    "word",
    "plain",
    "shape",
    "initial",
    "kind",
    "length",
    "marked_prefix2",
    "marked_suffix1",
    "marked_suffix2",
    *(f"prefix{number}" for number in range(1, 6)),
    *(f"suffix{number}" for number in range(1, 6)),
    *(f"trigram{number}" for number in range(12)),
]
_COLUMNS = list(map(spelling.COMPILED.index, _PROPERTY_NAMES))
# A salt is added to each hash, so that the prefix "ba" and the suffix "ba" get different keys.
# All trigrams have the same salt, so that their position in the word does not matter.
_SALTS = np.uint64(0x9E3779B97F4A7C15) * np.array(
    [
        0 if name.startswith("trigram") else 1 + number
        for number, name in enumerate(_PROPERTY_NAMES)
    ],
    np.uint64,
)


@dataclass(frozen=True, eq=False)
class EncodedTypes:
    """Word types, encoded for the network. The id 0 is for unknown properties and letters."""

    properties: Array  # (types, properties): ids
    letters: Array  # The letter ids of all the types, concatenated.
    offsets: Array  # (types + 1,): where each type's letters start
    statistics: Array  # float32 (types, inputs): the casing and the context vector

    def take(self, types: Array) -> "EncodedTypes":
        starts, stops = self.offsets[:-1][types], self.offsets[1:][types]
        letters = self.letters[spans(starts, stops)]
        offsets = offsets_of(stops - starts)
        return EncodedTypes(self.properties[types], letters, offsets, self.statistics[types])

    def windows(self) -> Array:
        """Return the convolution window that starts at each letter, padded with the end mark."""
        last = np.repeat(self.offsets[1:] - 1, np.diff(self.offsets))[:, None]
        return self.letters[np.minimum(np.arange(len(last))[:, None] + range(LETTER_WINDOW), last)]

    def property_weights(self) -> Array:
        """Return the weight of each property in the sum of a type's embeddings.

        The subword weights are divided by the square root of their number, so that long and short
        words get vectors of a similar length.
        """
        weights = 2 * (self.properties > 0).astype(np.float32)
        subword_weights = weights[:, WHOLE_WORD_PROPERTIES:]
        subword_weights /= np.sqrt(np.count_nonzero(subword_weights, axis=1, keepdims=True).clip(1))
        return weights


@dataclass(frozen=True, eq=False)
class InputVocabulary:
    """The properties and letters that have an embedding. Entry ``i`` has the id ``i + 1``."""

    properties: Array  # uint64, sorted
    letters: Array  # int64, sorted

    @classmethod
    def learn(cls, forms: Sequence[str], counts: Array) -> "InputVocabulary":
        """Collect the properties and letters of ``forms``, which have these frequencies.

        The rarest are left out, so that the network also learns to handle unknown ones.
        """
        folded = fold(forms)
        keys = _keys(forms, folded)
        letters, offsets = _letters(folded)
        properties, totals = _totals(keys.ravel(), np.repeat(counts, keys.shape[1]))
        # The extra count gives an embedding to a word that occurs only once in the gold.
        totals[np.searchsorted(properties, keys[counts >= 1, 0])] += 1
        common = np.argsort(-totals, kind="stable")[:MAX_PROPERTIES]
        properties = np.sort(properties[common[totals[common] >= 2]])
        letters, totals = _totals(letters, np.repeat(np.append(counts, 2), np.diff(offsets)))
        return cls(properties[properties > 0], letters[totals >= 2])

    def encode(self, forms: Sequence[str], statistics: TypeStatistics) -> EncodedTypes:
        """Encode each form as a type, and add one more type for the sentence boundary."""
        folded = fold(forms)
        properties = np.pad(_ids(self.properties, _keys(forms, folded)), ((0, 1), (0, 0)))
        properties[BOUNDARY, WHOLE_WORD_PROPERTIES] = len(self.properties) + 1
        letters, offsets = _letters(folded)
        rows = np.append(statistics.rows(folded), -1)
        lower_case = statistics.values[rows, STATISTICS.index("casing")] == LOWER_CASE
        dense = np.c_[lower_case, 3 * statistics.vectors[rows]].astype(np.float32)
        return EncodedTypes(properties, _ids(self.letters, letters), offsets, dense)

    def state(self) -> State:
        return {"properties": self.properties, "letters": self.letters}


def _keys(forms: Sequence[str], folded: Sequence[str]) -> Array:
    """Return the salted hash of each property of each form, or 0 where the form lacks it."""
    values = spelling.properties(forms, folded)[:, _COLUMNS]
    return (values + _SALTS) * (values > 0)


def _letters(folded: Sequence[str]) -> tuple[Array, Array]:
    """Return the code points of all the words, and the offset at which each word starts.

    Each word is between START and END, and a diacritic counts as a separate letter. The sentence
    boundary comes last, as END alone.
    """
    rows = []
    for word in folded:
        decomposed = unicodedata.normalize("NFD", word)
        shortened = (
            decomposed[:LETTERS_AT_EACH_END]
            + decomposed[LETTERS_AT_EACH_END:][-LETTERS_AT_EACH_END:]
        )
        rows.append([START, *map(ord, shortened), END])
    rows.append([END])
    letters = np.fromiter((letter for row in rows for letter in row), np.int64)
    return letters, offsets_of(list(map(len, rows)))


def _totals(keys: Array, counts: Array) -> tuple[Array, Array]:
    """Return the distinct keys, and the sum of the counts of each."""
    distinct, positions = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(positions, counts)


def _ids(known_keys: Array, keys: Array) -> Array:
    """Return the position plus 1 of each key in the sorted ``known_keys``, or else 0."""
    positions = np.searchsorted(known_keys, keys, "right")
    return positions * (np.insert(known_keys, 0, 0)[positions] == keys)
