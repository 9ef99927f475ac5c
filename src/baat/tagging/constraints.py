"""What a lexicon takes off the scores of the labels that it does not list for a word."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from baat.corpus import Corpus, Layer, Lexicon, Tagset
from baat.jit import Array
from baat.tagging.evidence import SEPARATOR
from baat.text import fold

FORBIDDEN = 1000.0
UNLISTED = 4.0
"""The log odds against a tag that a complete entry lacks: dictionaries do miss senses."""
NOT_THE_EXAMPLE = 3.0


class Penalties(NamedTuple):
    """Label ``l`` of word ``w`` loses ``table[rows[w], l]``. Row 0 is all zeros."""

    table: Array
    rows: Array

    def of(self, words: Array | slice = slice(None), labels: Array | slice = slice(None)) -> Array:
        return self.table[:, labels][self.rows[words]]

    def by_class(self, classes: Array) -> "Penalties":
        """A class loses as little as the best of its labels."""
        least = [self.table[:, classes == group].min(axis=1) for group in range(classes.max() + 1)]
        return Penalties(np.stack(least, axis=1), self.rows)


@dataclass(frozen=True, eq=False)
class Constraints:
    lexicon: Lexicon
    strict: bool
    labels: Sequence[str]
    tagset: Tagset | None
    vocabulary: Sequence[str]
    attested: Array
    """Rows of a place in ``vocabulary`` and a label that the word had in gold."""

    def penalties(self, corpus: Corpus) -> Penalties:
        tags, found = self.tags, self._matches
        shares, complete = self.lexicon.arrays(corpus.forms, tags)
        listed = np.flatnonzero(shares.any(axis=1))
        forms = [corpus.forms.values[form] for form in listed.tolist()]
        weights = shares[listed] @ found
        allowed, complete = weights > 0, complete[listed, None]
        rarity = np.log(weights.max(axis=1, keepdims=True) / weights.clip(1e-9))
        table = np.minimum(rarity, np.where(complete, UNLISTED, NOT_THE_EXAMPLE), dtype=np.float32)
        if self.strict:
            table[complete & ~allowed] = FORBIDDEN
        else:
            gold = self._attested[[self._places.get(word, -1) for word in fold(forms)]].toarray()
            # Gold outranks a lexicon, so an entry counts only if it has a tag that gold lacks.
            news = ((shares[listed] > 0) & (gold @ found.T.astype(np.float32) == 0)).any(axis=1)
            table *= ~gold & news[:, None]
        rows = np.zeros(len(shares), np.int32)
        rows[listed] = np.arange(1, len(listed) + 1)
        return Penalties(np.pad(table, ((1, 0), (0, 0))), rows[corpus.forms.ids])

    @cached_property
    def tags(self) -> list[str]:
        """Those of the lexicon that the tagger can give. The others constrain nothing."""
        found = matches(self.lexicon.tags, self.labels, self.tagset)
        return [tag for tag, row in zip(self.lexicon.tags, found, strict=True) if row.any()]

    @cached_property
    def _matches(self) -> Array:
        return matches(self.tags, self.labels, self.tagset)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {word: place for place, word in enumerate(self.vocabulary)}

    @cached_property
    def _attested(self) -> Any:
        """With an empty last row for unknown words."""
        from scipy.sparse import csr_array

        shape = len(self.vocabulary) + 1, len(self.labels)
        return csr_array((np.ones(len(self.attested), np.bool_), tuple(self.attested.T)), shape)


def matches(tags: Sequence[str], labels: Sequence[str], tagset: Tagset | None) -> Array:
    """Which labels each tag stands for: as their main tag, another layer's, or their UPOS."""
    rows = [label.split(SEPARATOR) for label in labels]
    upos = [tagset[row[0]].upos if tagset and row[0] in tagset else None for row in rows]
    found = np.zeros((len(tags), len(labels)), np.bool_)
    for column in [*zip(*rows, strict=True), [tag or "" for tag in upos]]:
        same = np.arange(len(tags))[:, None] == Layer.of(column).index_in(tags)
        found |= same & ~found.any(axis=1, keepdims=True)
    return found
