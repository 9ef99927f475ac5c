"""What training text shows about each word beyond its spelling: its case, tags and contexts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat

import numpy as np

from baat.corpus import Corpus, Layer
from baat.corpus.word_types import word_types
from baat.distribution import context_vectors
from baat.jit import Array
from baat.tagging.evidence import Evidence

PROFILE = ("casing", "ambiguity", "usual")
"""Whether it is written in lower case, the set of its tags, and its commonest tag."""

UNKNOWN, LOWER_CASE = 1, 2
FOLDS = 5
DIMENSIONS = 24


@dataclass(frozen=True, eq=False)
class Profiles:
    """A row for each folded word, and a last one for all other words."""

    words: Sequence[str]
    values: Array  # uint64 (words + 1, PROFILE)
    vectors: Array  # float16 (words + 1, dimensions); no columns unless there was raw text

    def __post_init__(self) -> None:
        rows = len(self.words) + 1
        if self.values.shape != (rows, len(PROFILE)) or len(self.vectors) != rows:
            raise ValueError("there must be a profile for each word")

    @cached_property
    def _index(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    def rows(self, folded: Sequence[str]) -> Array:
        return np.fromiter(map(self._index.get, folded, repeat(-1)), np.int32, len(folded))

    @classmethod
    def learn(cls, evidence: Evidence, text: Corpus | None) -> tuple["Profiles", Array]:
        """The profiles, and for each word of the evidence its profile as if it were new text.

        Tags are jackknifed: a word's come from the other parts of the corpus. Otherwise no
        training word would be unknown, and the tagger would trust profiles blindly.
        """
        corpus = evidence.corpus
        whole = corpus if text is None else Corpus.concatenate([corpus, text])
        folded = word_types(whole)
        size, ids = len(folded.values) + 1, folded.ids[: corpus.size]
        folds = np.arange(corpus.size) * FOLDS // corpus.size
        counts = evidence.totals(folds * size + ids, FOLDS * size).reshape(FOLDS, size, -1)
        total, casing = counts.sum(axis=0), _casing(whole, folded)
        held_out = np.stack([_profile(casing, total - part) for part in counts])
        vectors = np.zeros((size, 0), np.float16)
        if text is not None:
            found = context_vectors(folded, whole.offsets, DIMENSIONS)
            vectors = np.pad(found, ((0, 1), (0, 0))).astype(np.float16)
        return cls(folded.values, _profile(casing, total), vectors), held_out[folds, ids]


def case_counts(corpus: Corpus, folded: Layer) -> tuple[Array, Array]:
    """How often each word is in lower case, and capitalised where nothing calls for a capital."""
    free = np.roll(corpus.forms.where(lambda form: form[-1:].isalnum() or form == ","), 1)
    free[corpus.offsets[:-1][corpus.lengths > 0]] = False
    lower = corpus.forms.where(str.islower)
    capitalised = free & corpus.forms.where(lambda form: form[:1].isupper())
    return folded.take(lower).counts(), folded.take(capitalised).counts()


def _casing(corpus: Corpus, folded: Layer) -> Array:
    lower, capitalised = case_counts(corpus, folded)
    # Names count as unknown: in training a word's own capital would always prove it one.
    return np.append(np.where(2 * lower > capitalised, LOWER_CASE, UNKNOWN), UNKNOWN)


def _profile(casing: Array, counts: Array) -> Array:
    total = counts.sum(axis=1)
    known = total > 0.01
    signs = np.random.PCG64(0).random_raw(counts.shape[1])  # Their sum names a set of tags.
    ambiguity = ((counts > 0.1 * total[:, None]) * signs).sum(axis=1, dtype=np.uint64)
    values = np.empty((len(counts), len(PROFILE)), np.uint64)
    values[:, 0] = casing
    values[:, 1] = np.where(known, ambiguity, np.uint64(UNKNOWN))
    values[:, 2] = np.where(known, counts.argmax(axis=1) + 2, UNKNOWN)
    return values
