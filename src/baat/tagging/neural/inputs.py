"""What the network reads of a word: its letters, its spelling's properties and its profile."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from baat.corpus import offsets_of, spans
from baat.jit import Array
from baat.storage.container import State
from baat.tagging.features import spelling
from baat.tagging.features.type_statistics import LOWER_CASE, PROFILE, Profiles
from baat.text import fold

BOUNDARY = -1
"""The last word type, which stands between sentences."""
WHOLE_WORD = 2
"""The first properties are the word with and without its diacritics. The rest are parts of it."""
LETTER_WINDOW = 4
HALF_WORD = 15  # Of a longer word, only this many letters are read at each end.
MAX_PROPERTIES = 60_000  # Each has a vector, and every step of training visits them all.
START, END = 0x110000, 0x110001  # No character has these numbers.

# Saved networks depend on this list and its order. It does not follow the CRF's templates.
_NAMES = [
    *("word", "plain", "shape", "initial", "kind", "length"),
    *("marked_prefix2", "marked_suffix1", "marked_suffix2"),
    *(f"prefix{n}" for n in range(1, 6)),
    *(f"suffix{n}" for n in range(1, 6)),
    *(f"trigram{n}" for n in range(12)),
]
_COLUMNS = list(map(spelling.COMPILED.index, _NAMES))
# An inner trigram is the same property wherever it stands.
_SALTS = np.uint64(0x9E3779B97F4A7C15) * np.array(
    [0 if name.startswith("trigram") else 1 + n for n, name in enumerate(_NAMES)], np.uint64
)


@dataclass(frozen=True, eq=False)
class Types:
    """Some word types as numbers. An id of 0 stands for what training never met."""

    properties: Array  # (types, properties): ids
    letters: Array  # ids, type after type
    offsets: Array  # (types + 1,): where each type's letters start
    profiles: Array  # float32 (types, inputs)

    def take(self, types: Array) -> "Types":
        starts, stops = self.offsets[:-1][types], self.offsets[1:][types]
        letters, offsets = self.letters[spans(starts, stops)], offsets_of(stops - starts)
        return Types(self.properties[types], letters, offsets, self.profiles[types])

    def windows(self) -> Array:
        """Each letter with the next ones. Past the end of its word, the end mark repeats."""
        last = np.repeat(self.offsets[1:] - 1, np.diff(self.offsets))[:, None]
        return self.letters[np.minimum(np.arange(len(last))[:, None] + range(LETTER_WINDOW), last)]

    def shares(self) -> Array:
        """The weight of each property. A word's parts weigh the same however many they are."""
        shares = 2 * (self.properties > 0).astype(np.float32)
        parts = shares[:, WHOLE_WORD:]
        parts /= np.sqrt(np.count_nonzero(parts, axis=1, keepdims=True).clip(1))
        return shares


@dataclass(frozen=True, eq=False)
class Inventory:
    """The properties and letters that have a vector. Entry ``i`` has the id ``i + 1``."""

    properties: Array  # uint64, sorted
    letters: Array  # int64, sorted

    @classmethod
    def learn(cls, forms: Sequence[str], counts: Array) -> "Inventory":
        """A rare property or letter is left out, so that training meets unknown ones."""
        folded = fold(forms)
        keys, (letters, offsets) = _keys(forms, folded), _letters(folded)
        properties, totals = _totals(keys.ravel(), np.repeat(counts, keys.shape[1]))
        totals[np.searchsorted(properties, keys[counts >= 1, 0])] += 1
        common = np.argsort(-totals, kind="stable")[:MAX_PROPERTIES]
        properties = np.sort(properties[common[totals[common] >= 2]])
        letters, totals = _totals(letters, np.repeat(np.append(counts, 2), np.diff(offsets)))
        return cls(properties[properties > 0], letters[totals >= 2])

    def read(self, forms: Sequence[str], profiles: Profiles) -> Types:
        """A type for each form, and one more for the boundary."""
        folded = fold(forms)
        properties = np.pad(_ids(self.properties, _keys(forms, folded)), ((0, 1), (0, 0)))
        properties[BOUNDARY, WHOLE_WORD] = len(self.properties) + 1
        letters, offsets = _letters(folded)
        rows = np.append(profiles.rows(folded), -1)
        lower_case = profiles.values[rows, PROFILE.index("casing")] == LOWER_CASE
        dense = np.c_[lower_case, 3 * profiles.vectors[rows]].astype(np.float32)
        return Types(properties, _ids(self.letters, letters), offsets, dense)

    def state(self) -> State:
        return {"properties": self.properties, "letters": self.letters}


def _keys(forms: Sequence[str], folded: Sequence[str]) -> Array:
    values = spelling.properties(forms, folded)[:, _COLUMNS]
    return (values + _SALTS) * (values > 0)


def _letters(folded: Sequence[str]) -> tuple[Array, Array]:
    """Each word between its two marks, then the boundary. A diacritic is a letter of its own."""
    words = (unicodedata.normalize("NFD", word) for word in folded)
    short = (it[:HALF_WORD] + it[HALF_WORD:][-HALF_WORD:] for it in words)
    rows = [*([START, *map(ord, word), END] for word in short), [END]]
    letters = np.fromiter((letter for row in rows for letter in row), np.int64)
    return letters, offsets_of(list(map(len, rows)))


def _totals(keys: Array, counts: Array) -> tuple[Array, Array]:
    distinct, places = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(places, counts)


def _ids(known: Array, keys: Array) -> Array:
    places = np.searchsorted(known, keys, "right")
    return places * (np.insert(known, 0, 0)[places] == keys)
