"""The features of a word in its sentence, shared by all the discriminative taggers.

Most belong to one word of the window, so they are found once per word type. Only conjunctions
across words are found per word.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

import numpy as np

from baat.corpus import Corpus, distinct
from baat.corpus.aligned_tags import clue_layers, translated
from baat.jit import Array, kernel
from baat.storage.container import State
from baat.tagging.evidence import Evidence
from baat.tagging.features import spelling
from baat.tagging.features.templates import WINDOW, Templates
from baat.tagging.features.type_statistics import PROFILE, Profiles
from baat.text import fold

TEMPLATES = [list(template.parts) for template in Templates().all]
"""The parts of the default templates, in the order of their columns."""


@dataclass(frozen=True, eq=False)
class Observed:
    """The features of a corpus, as ids from 1; 0 is no feature. The last type is the boundary."""

    templates: Templates
    window: Array  # int32 (words, WINDOW): the type at each position around a word
    type_ids: Array  # int32 (types, simple templates)
    word_ids: Array  # int32 (words, conjunctions and clues)
    vectors: Array  # float32 (types, dimensions)
    kinds: Array  # (types,): letters, digits, symbols or punctuation
    rows: Array  # (types,): each one's row among the profiles

    def take(self, words: Array) -> "Observed":
        """For some of the words, which keep their contexts. Unused types are dropped."""
        window, used = self.window[words], np.zeros(len(self.type_ids), np.bool_)
        used[window] = True
        window = (np.cumsum(used, dtype=np.int32) - np.int32(1))[window]
        types = self.type_ids[used], self.word_ids[words], self.vectors[used], self.kinds[used]
        return Observed(self.templates, window, *types, self.rows[used[:-1]])

    def profiles(self, words: Array | slice) -> Array:
        return self.rows[self.window[words, 0]].astype(np.int64)

    def ids(self, words: Array) -> Array:
        """A row of ids for each of these words, with a column for each template and clue."""
        slots = self.templates.slots
        ids = np.empty((len(words), len(slots) + self.word_ids.shape[1]), np.int32)
        _expand(self.window, self.type_ids, self.word_ids, slots, words.astype(np.int64), ids)
        return ids

    def contexts(self, words: Array | slice) -> Array:
        """The context vectors of these words and their two neighbours, side by side."""
        types = self.window[words, :3]
        return self.vectors.take(types, axis=0).reshape(len(types), 3 * self.vectors.shape[1])


@dataclass(frozen=True, eq=False)
class Features:
    """The features met in training. Feature ``i`` has the hash ``keys[i - 1]``."""

    templates: Templates
    keys: Array  # uint64, sorted
    profiles: Profiles
    clues: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.keys) + 1

    @classmethod
    def learn(
        cls, evidence: Evidence, text: Corpus | None = None, templates: Templates | None = None
    ) -> tuple["Features", Observed]:
        """Collect the features of the words that have evidence, and observe that corpus."""
        corpus, templates = evidence.corpus, templates or Templates()
        profiles, held_out = Profiles.learn(evidence, text)
        # A spelling is as many types as it has jackknifed profiles.
        signs = held_out.sum(axis=1) * np.uint64(len(corpus.forms.values))
        signs += corpus.forms.ids.astype(np.uint64)
        _, first, types = np.unique(signs, return_index=True, return_inverse=True)
        folded, forms = fold(corpus.forms.values), corpus.forms.ids[first]
        values = _values(templates, corpus.forms.values, folded, forms, held_out[first])
        window = _window(types, corpus.offsets, len(first))

        words, clues = distinct(evidence.words), clue_layers(corpus)
        taught, type_keys = window[words], _type_keys(templates, values)
        met = [
            type_keys[distinct(taught[:, slot])][:, templates.slots == slot]
            for slot in range(len(WINDOW))
        ]
        word_keys = np.sort(_word_keys(templates, values, window, corpus, clues)[words], axis=None)
        # In a large corpus, conjunctions met once cost much room and teach little.
        if len(taught) > 100_000:
            word_keys = word_keys[1:][word_keys[1:] == word_keys[:-1]]
        met.append(distinct(word_keys))
        keys = distinct(np.concatenate([part.ravel() for part in met]))
        features = cls(templates, keys[keys > 0], profiles, clues)
        return features, features._observed(corpus, values, window, profiles.rows(folded)[forms])

    def observe(self, corpus: Corpus) -> Observed:
        forms = corpus.forms
        folded = fold(forms.values)
        rows = self.profiles.rows(folded)
        values = _values(
            self.templates, forms.values, folded, slice(None), self.profiles.values[rows]
        )
        return self._observed(corpus, values, _window(forms.ids, corpus.offsets, len(folded)), rows)

    def _observed(self, corpus: Corpus, values: Array, window: Array, rows: Array) -> Observed:
        return Observed(
            self.templates,
            window,
            self._find(_type_keys(self.templates, values)),
            self._find(_word_keys(self.templates, values, window, corpus, self.clues)),
            self._vectors[np.append(rows, -1)],
            spelling.column(values, "kind"),
            rows,
        )

    def state(self) -> State:
        profiles = {name: getattr(self.profiles, name) for name in ("words", "values", "vectors")}
        return {
            "templates": self.templates.names,
            "keys": self.keys,
            "profiles": profiles,
            "clues": self.clues,
        }

    @classmethod
    def from_state(cls, state: State) -> "Features":
        keys = state["keys"].astype(np.uint64, casting="no")
        templates = Templates.from_state(state.get("templates"))
        return cls(templates, keys, Profiles(**state["profiles"]), state["clues"])

    @cached_property
    def _vectors(self) -> Array:
        return self.profiles.vectors.astype(np.float32)

    @cached_property
    def _buckets(self) -> tuple[Array, np.uint64]:
        """Where the keys with each run of leading bits start. Hashes spread evenly over them."""
        bits = len(self).bit_length() + 1
        shift = np.uint64(64 - bits)
        sizes = np.bincount((self.keys >> shift).astype(np.int64) + 1, minlength=2**bits + 1)
        return np.cumsum(sizes, dtype=np.int32), shift

    def _find(self, keys: Array) -> Array:
        ids = np.zeros(keys.shape, np.int32)
        if len(self.keys):
            _look_up(self.keys, *self._buckets, keys.reshape(-1), ids.reshape(-1))
        return ids


def _values(
    templates: Templates,
    forms: Sequence[str],
    folded: Sequence[str],
    types: Array | slice,
    profiles: Array,
) -> Array:
    """A column for each property, and a row for each type and for the sentence boundary.

    Type ``t`` is spelled ``forms[types[t]]``, and has the profile ``profiles[t]``.
    """
    names, compiled = templates.properties, len(spelling.COMPILED)
    values = np.full((len(profiles) + 1, len(names)), 2**63, np.uint64)
    values[:-1, :compiled] = spelling.properties(forms, folded)[types]
    values[:-1, compiled : compiled + len(PROFILE)] = profiles
    for column in range(compiled + len(PROFILE), len(names)):
        values[:-1, column] = spelling.property_of(forms, names[column])[types]
    values[:, names.index("casing")] *= spelling.column(values, "initial") == spelling.CAPITAL
    return values


def _window(types: Array, offsets: Array, boundary: int) -> Array:
    window = np.full((len(types), len(WINDOW)), boundary, np.int32)
    _fill_window(np.asarray(types, np.int32), offsets, window)
    return window


def _type_keys(templates: Templates, values: Array) -> Array:
    itself = np.arange(len(values), dtype=np.int32).repeat(len(WINDOW)).reshape(len(values), -1)
    return _keys(values, itself, templates.simple_table)


def _word_keys(
    templates: Templates, values: Array, window: Array, corpus: Corpus, clues: Sequence[str]
) -> Array:
    """The conjunctions, then each clue alone and with the word's usual tag."""
    keys = [_keys(values, window, templates.conjunction_table)]
    for name in clues:
        clue = corpus.layer(name)
        digests = (blake2b(f"{name} {tags}".encode(), digest_size=8) for tags in clue.values)
        alone = np.frombuffer(b"".join(it.digest() for it in digests), "<u8")[clue.ids]
        usual = values[window[:, 0], templates.properties.index("usual")]
        keys.append(np.c_[alone, alone * (2 * usual + 1)] * translated(corpus, name)[:, None])
    return np.hstack(keys) if clues else keys[0]


def _keys(values: Array, window: Array, templates: Array) -> Array:
    keys = np.empty((len(window), len(templates)), np.uint64)
    _hash_templates(values, window, templates, keys)
    return keys


@kernel
def _fill_window(types: Array, offsets: Array, window: Array) -> None:
    for sentence in range(len(offsets) - 1):
        start, stop = offsets[sentence], offsets[sentence + 1]
        for word in range(start, stop):
            for slot, at in enumerate(WINDOW):
                if start <= word + at < stop:
                    window[word, slot] = types[word + at]


@kernel
def _hash_templates(values: Array, window: Array, templates: Array, keys: Array) -> None:
    odd = np.uint64(0x9E3779B97F4A7C15)
    for start in range(0, len(window), 256):  # A block of keys stays in the cache between passes.
        words = range(np.uint64(start), np.uint64(min(start + 256, len(window))))
        for template in range(len(templates)):
            for word in words:
                keys[word, template] = np.uint64(templates[template, 0]) * odd
            for part in range(1, templates.shape[1], 2):
                if templates[template, part] < 0:
                    break
                column, slot = np.uint64(templates[template, part]), templates[template, part + 1]
                for word in words:
                    key, value = keys[word, template], values[np.uint32(window[word, slot]), column]
                    mixed = ((key ^ (key >> np.uint64(32))) + value) * odd
                    keys[word, template] = mixed if key and value else np.uint64(0)


@kernel
def _look_up(known: Array, buckets: Array, shift: np.uint64, keys: Array, ids: Array) -> None:
    last = np.uint32(len(known) - 1)
    for place in range(len(keys)):
        key = keys[place]
        # Few buckets hold more than two keys; trying two without a branch lets lookups overlap.
        first = min(np.uint32(buckets[key >> shift]), last)
        first = min(np.uint32(first + (known[first] < key)), last)
        while known[first] < key and first < last:
            first = np.uint32(first + 1)
        ids[place] = (first + 1) * (known[first] == key)


@kernel
def _expand(
    window: Array, type_ids: Array, word_ids: Array, slots: Array, words: Array, ids: Array
) -> None:
    for row in range(len(words)):
        word = np.uint64(words[row])
        for template in range(len(slots)):
            word_type = np.uint32(window[word, np.uint32(slots[template])])
            ids[row, template] = type_ids[word_type, template]
        for template in range(word_ids.shape[1]):
            ids[row, np.uint32(len(slots) + template)] = word_ids[word, template]
