"""Feature extraction for the CRF and the other discriminative taggers.

A feature is a template together with its value, such as ``suffix2[-1]`` = "oo". It is identified by
a 64-bit hash, called its key. The features that occur in training get ids from 1, which are the
rows of a model's weights. All other features get the id 0.

Most templates look at a single word, so they are computed once for each word type. Only the
conjunctions of several words, and the aligned tags, are computed for each token.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus, distinct
from baat.corpus.aligned_tags import aligned_tag_layers, in_aligned_sentence
from baat.jit import kernel
from baat.storage.container import State
from baat.tagging.evidence import Evidence
from baat.tagging.features import relatives, spelling
from baat.tagging.features.templates import WINDOW, Templates
from baat.tagging.features.type_statistics import STATISTICS, TypeStatistics
from baat.text import fold

LARGE_CORPUS_WORDS = 100_000
"""In a larger corpus, conjunctions that occur once are dropped. They add size but not accuracy."""
HASH_BLOCK_WORDS = 256
"""The number of words that are hashed together. Their keys fit in the processor's cache."""
BOUNDARY_VALUE = 2**63
"""The value of each property at a position before or after the sentence."""


@dataclass(frozen=True, eq=False)
class CorpusFeatures:
    """The feature ids of the words of one corpus. The last word type is the sentence boundary."""

    templates: Templates
    window: Array  # int32 (words, WINDOW): the type at each position around a word
    type_ids: Array  # int32 (types, simple templates)
    word_ids: Array  # int32 (words, conjunctions and aligned tags)
    vectors: Array  # float32 (types, dimensions): context vectors
    token_classes: Array  # (types,): such as spelling.LETTER or spelling.DIGIT
    statistics_rows: Array  # (types - 1,): each type's row in the type statistics

    def take(self, words: Array) -> "CorpusFeatures":
        """Select some words, which keep the features of their contexts. Drop the unused types."""
        window = self.window[words]
        used = np.zeros(len(self.type_ids), np.bool_)
        used[window] = True
        new_type_numbers = np.cumsum(used, dtype=np.int32) - np.int32(1)
        return CorpusFeatures(
            self.templates,
            new_type_numbers[window],
            self.type_ids[used],
            self.word_ids[words],
            self.vectors[used],
            self.token_classes[used],
            self.statistics_rows[used[:-1]],
        )

    def type_rows(self, words: Array | slice) -> Array:
        """Return the row of each of these words in the type statistics."""
        return self.statistics_rows[self.window[words, 0]].astype(np.int64)

    def ids(self, words: Array) -> Array:
        """Return a row of all the feature ids of each of these words."""
        slots = self.templates.slots
        ids = np.empty((len(words), len(slots) + self.word_ids.shape[1]), np.int32)
        _gather_ids(self.window, self.type_ids, self.word_ids, slots, words.astype(np.int64), ids)
        return ids

    def contexts(self, words: Array | slice) -> Array:
        """Return a row for each word: its context vector, then those of its two neighbours."""
        types = self.window[words, :3]
        return self.vectors.take(types, axis=0).reshape(len(types), 3 * self.vectors.shape[1])


@dataclass(frozen=True, eq=False)
class FeatureExtractor:
    """Extracts the features that occurred in training.

    The feature with the id ``i`` has the key ``keys[i - 1]``.
    """

    templates: Templates
    keys: Array  # uint64, sorted
    statistics: TypeStatistics
    aligned_layers: Sequence[str] = ()  # The names of the layers of aligned tags.

    def __len__(self) -> int:
        """Return the number of feature ids, including the id 0."""
        return len(self.keys) + 1

    @classmethod
    def learn(
        cls, evidence: Evidence, text: Corpus | None = None, templates: Templates | None = None
    ) -> tuple["FeatureExtractor", CorpusFeatures]:
        """Collect the features of the tagged words.

        Return the extractor, and the features of the training corpus with jackknifed statistics.
        """
        corpus = evidence.corpus
        templates = templates or Templates()
        statistics, jackknifed = TypeStatistics.learn(evidence, text)
        # Tokens with the same spelling may have different jackknifed statistics. So a type is
        # here a spelling together with its statistics, and the two are hashed into one number.
        type_hashes = jackknifed.sum(axis=1) * np.uint64(len(corpus.forms.values))
        type_hashes += corpus.forms.ids.astype(np.uint64)
        _, first_tokens, types = np.unique(type_hashes, return_index=True, return_inverse=True)
        folded = fold(corpus.forms.values)
        forms = corpus.forms.ids[first_tokens]
        values = _property_values(
            templates, statistics, corpus.forms.values, folded, forms, jackknifed[first_tokens]
        )
        window = _window(types, corpus.offsets, len(first_tokens))

        words = distinct(evidence.words)
        aligned_layers = aligned_tag_layers(corpus)
        tagged_windows = window[words]
        type_keys = _type_keys(templates, values)
        training_keys = [
            type_keys[distinct(tagged_windows[:, slot])][:, templates.slots == slot]
            for slot in range(len(WINDOW))
        ]
        word_keys = np.sort(
            _word_keys(templates, values, window, corpus, aligned_layers)[words], axis=None
        )
        if len(tagged_windows) > LARGE_CORPUS_WORDS:
            # The keys are sorted, so a key occurs twice if it equals the one before it.
            word_keys = word_keys[1:][word_keys[1:] == word_keys[:-1]]
        training_keys.append(distinct(word_keys))
        keys = distinct(np.concatenate([part.ravel() for part in training_keys]))
        features = cls(templates, keys[keys > 0], statistics, aligned_layers)
        return features, features._extract(corpus, values, window, statistics.rows(folded)[forms])

    def extract(self, corpus: Corpus) -> CorpusFeatures:
        """Extract the features of a new corpus."""
        forms = corpus.forms
        folded = fold(forms.values)
        rows = self.statistics.rows(folded)
        known = self.statistics
        values = _property_values(
            self.templates, known, forms.values, folded, slice(None), known.values[rows]
        )
        return self._extract(corpus, values, _window(forms.ids, corpus.offsets, len(folded)), rows)

    def _extract(self, corpus: Corpus, values: Array, window: Array, rows: Array) -> CorpusFeatures:
        """Hash the features of a corpus, and look up their ids."""
        return CorpusFeatures(
            self.templates,
            window,
            self._ids_of(_type_keys(self.templates, values)),
            self._ids_of(_word_keys(self.templates, values, window, corpus, self.aligned_layers)),
            self._vectors[np.append(rows, -1)],
            spelling.column(values, "kind"),
            rows,
        )

    def state(self) -> State:
        statistics = {
            name: getattr(self.statistics, name) for name in ("words", "values", "vectors")
        }
        return {
            "templates": self.templates.names,
            "keys": self.keys,
            "profiles": statistics,
            "clues": self.aligned_layers,
        }

    @classmethod
    def from_state(cls, state: State) -> "FeatureExtractor":
        keys = state["keys"].astype(np.uint64, casting="no")
        templates = Templates.from_state(state.get("templates"))
        return cls(templates, keys, TypeStatistics(**state["profiles"]), state["clues"])

    @cached_property
    def _vectors(self) -> Array:
        return self.statistics.vectors.astype(np.float32)

    @cached_property
    def _buckets(self) -> tuple[Array, np.uint64]:
        """An index for ``_look_up``, which groups the sorted keys by their leading bits.

        It is the position where each bucket starts, and the shift that turns a key into its bucket.
        Hashes are spread evenly, so the buckets are small.
        """
        bits = len(self).bit_length() + 1
        shift = np.uint64(64 - bits)
        sizes = np.bincount((self.keys >> shift).astype(np.int64) + 1, minlength=2**bits + 1)
        return np.cumsum(sizes, dtype=np.int32), shift

    def _ids_of(self, keys: Array) -> Array:
        """Return the id of each key, or 0 for a key that did not occur in training."""
        ids = np.zeros(keys.shape, np.int32)
        if len(self.keys):
            buckets, shift = self._buckets
            _look_up(self.keys, buckets, shift, keys.reshape(-1), ids.reshape(-1))
        return ids


def _property_values(
    templates: Templates,
    known: TypeStatistics,
    forms: Sequence[str],
    folded: Sequence[str],
    types: Array | slice,
    statistics: Array,
) -> Array:
    """Return a column for each property, and a row for each type and for the sentence boundary.

    Type ``t`` is spelled ``forms[types[t]]``, and has the statistics ``statistics[t]``.
    """
    names = templates.properties
    n_compiled = len(spelling.COMPILED)
    values = np.full((len(statistics) + 1, len(names)), BOUNDARY_VALUE, np.uint64)
    values[:-1, :n_compiled] = spelling.properties(forms, folded)[types]
    values[:-1, n_compiled : n_compiled + len(STATISTICS)] = statistics
    if not set(names).isdisjoint(relatives.PROPERTIES):
        of_relatives = known.relatives.properties(folded)[types]
    for column, name in list(enumerate(names))[n_compiled + len(STATISTICS) :]:
        if name in relatives.PROPERTIES:
            values[:-1, column] = of_relatives[:, relatives.PROPERTIES.index(name)]
        else:
            values[:-1, column] = spelling.property_of(forms, name)[types]
    # The usual casing matters only for a capitalised word, where it tells names from other words.
    values[:, names.index("casing")] *= spelling.column(values, "initial") == spelling.CAPITAL
    return values


def _window(types: Array, offsets: Array, boundary: int) -> Array:
    """Return the type at each position of ``WINDOW`` around each word."""
    window = np.full((len(types), len(WINDOW)), boundary, np.int32)
    _fill_window(np.asarray(types, np.int32), offsets, window)
    return window


def _type_keys(templates: Templates, values: Array) -> Array:
    """Return the keys of the simple templates, with the shape (types, simple templates)."""
    # A window that has the same type in every slot gives that type's keys for all positions.
    same_type = np.arange(len(values), dtype=np.int32).repeat(len(WINDOW)).reshape(len(values), -1)
    return _keys(values, same_type, templates.simple_table)


def _word_keys(
    templates: Templates,
    values: Array,
    window: Array,
    corpus: Corpus,
    aligned_layers: Sequence[str],
) -> Array:
    """Return a row of keys for each word: its conjunctions, then its aligned tags.

    Each layer of aligned tags gives two features: the tags alone, and the tags together with the
    word's most frequent tag. A sentence without a translation has neither.
    """
    keys = [_keys(values, window, templates.conjunction_table)]
    for name in aligned_layers:
        layer = corpus.layer(name)
        digests = (blake2b(f"{name} {tags}".encode(), digest_size=8) for tags in layer.values)
        alone = np.frombuffer(b"".join(digest.digest() for digest in digests), "<u8")[layer.ids]
        usual = values[window[:, 0], templates.properties.index("usual")]
        keys.append(
            np.c_[alone, alone * (2 * usual + 1)] * in_aligned_sentence(corpus, name)[:, None]
        )
    return np.hstack(keys) if aligned_layers else keys[0]


def _keys(values: Array, window: Array, templates: Array) -> Array:
    """Return the key of each template for each row of ``window``."""
    keys = np.empty((len(window), len(templates)), np.uint64)
    _hash_templates(values, window, templates, keys)
    return keys


@kernel
def _fill_window(types: Array, offsets: Array, window: Array) -> None:
    """Fill ``window`` (words, WINDOW) from ``types`` (words,), within each sentence only."""
    for sentence in range(len(offsets) - 1):
        start, stop = offsets[sentence], offsets[sentence + 1]
        for word in range(start, stop):
            for slot, distance in enumerate(WINDOW):
                if start <= word + distance < stop:
                    window[word, slot] = types[word + distance]


@kernel
def _hash_templates(values: Array, window: Array, templates: Array, keys: Array) -> None:
    """Fill ``keys`` (words, templates). A key is 0 if the word lacks one of the template's parts.

    ``values`` (types, properties) has the hash of each property, ``window`` (words, WINDOW) has the
    types around each word, and ``templates`` is a table from ``Templates._table``.
    """
    multiplier = np.uint64(0x9E3779B97F4A7C15)  # The golden-ratio constant of Fibonacci hashing.
    block = np.empty(HASH_BLOCK_WORDS, np.uint64)  # A column of ``keys`` is slow to work in.
    for start in range(0, len(window), HASH_BLOCK_WORDS):
        types, block_keys = window[start:][:HASH_BLOCK_WORDS], keys[start:][:HASH_BLOCK_WORDS]
        for template in range(len(templates)):
            block[:] = np.uint64(templates[template, 0]) * multiplier
            for part in range(1, templates.shape[1], 2):
                if templates[template, part] < 0:
                    break
                column = np.uint64(templates[template, part])
                slot = np.uint64(templates[template, part + 1])
                for word in range(len(types)):
                    key = block[word]
                    value = values[np.uint32(types[word, slot]), column]
                    mixed = ((key ^ (key >> np.uint64(32))) + value) * multiplier
                    block[word] = mixed if (key != 0) & (value != 0) else np.uint64(0)
            for word in range(len(types)):
                block_keys[word, template] = block[word]


@kernel
def _look_up(known_keys: Array, buckets: Array, shift: np.uint64, keys: Array, ids: Array) -> None:
    """Write to ``ids`` the position plus 1 of each key in the sorted ``known_keys``, or else 0."""
    last = np.uint32(len(known_keys) - 1)
    for index in range(len(keys)):
        key = keys[index]
        # Few buckets hold more than two keys. Trying the first two without an `if` is faster,
        # because the processor can then work on several look-ups at once.
        position = min(np.uint32(buckets[key >> shift]), last)
        position = min(np.uint32(position + (known_keys[position] < key)), last)
        while known_keys[position] < key and position < last:
            position = np.uint32(position + 1)
        ids[index] = (position + 1) * (known_keys[position] == key)


@kernel
def _gather_ids(
    window: Array, type_ids: Array, word_ids: Array, slots: Array, words: Array, ids: Array
) -> None:
    """Fill ``ids`` (len(words), all features) from the arrays of a ``CorpusFeatures``."""
    for row in range(len(words)):
        word = np.uint64(words[row])
        for template in range(len(slots)):
            word_type = np.uint32(window[word, np.uint32(slots[template])])
            ids[row, template] = type_ids[word_type, template]
        for template in range(word_ids.shape[1]):
            ids[row, np.uint32(len(slots) + template)] = word_ids[word, template]
