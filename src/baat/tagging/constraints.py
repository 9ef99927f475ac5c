"""Tag dictionary constraints: penalties for the labels that a lexicon does not list for a word.

The penalties are subtracted from a tagger's log scores before decoding. They are soft constraints,
unless the lexicon is strict.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus, Layer, Lexicon, Tagset
from baat.tagging.evidence import SEPARATOR
from baat.text import fold

STRICT_PENALTY = 1000.0
"""With a strict lexicon, the penalty for a tag that a complete entry lacks."""
UNLISTED_PENALTY = 4.0
"""The usual penalty for such a tag. It is moderate because dictionaries are often incomplete."""
EXAMPLE_PENALTY = 3.0
"""The penalty for an unlisted tag, if the entry does not claim to list all the word's tags."""


class Penalties(NamedTuple):
    """The penalties for the words of a corpus.

    The penalty for a label of a word is ``table[rows[word], label]``. Row 0 is all zeros, and is
    used for the words that the lexicon lacks.
    """

    table: Array
    rows: Array

    def of(self, words: Array | slice = slice(None), labels: Array | slice = slice(None)) -> Array:
        """Return a matrix of penalties for these words and labels, or by default for all."""
        return self.table[:, labels][self.rows[words]]

    def by_class(self, classes: Array) -> "Penalties":
        """Return the penalty of each class of labels: the smallest penalty among its labels."""
        smallest = [
            self.table[:, classes == group].min(axis=1) for group in range(classes.max() + 1)
        ]
        return Penalties(np.stack(smallest, axis=1), self.rows)


@dataclass(frozen=True, eq=False)
class Constraints:
    """Computes the penalties of one lexicon for one tagger. The fields are as in ``Tagger``."""

    lexicon: Lexicon
    strict: bool
    labels: Sequence[str]
    tagset: Tagset | None
    vocabulary: Sequence[str]
    attested: Array

    def penalties(self, corpus: Corpus) -> Penalties:
        """Compute a row of penalties for each form of the corpus that is in the lexicon."""
        tag_weights, complete = self.lexicon.arrays(corpus.forms, self.tags)  # A row per form.
        listed = np.flatnonzero(tag_weights.any(axis=1))
        complete = complete[listed, None]
        label_weights = tag_weights[listed] @ self._matching_labels
        # A label that is listed with a small weight gets a penalty too.
        log_odds = np.log(label_weights.max(axis=1, keepdims=True) / label_weights.clip(1e-9))
        largest_penalty = np.where(complete, UNLISTED_PENALTY, EXAMPLE_PENALTY)
        table = np.minimum(log_odds, largest_penalty, dtype=np.float32)
        if self.strict:
            allowed = label_weights > 0
            table[complete & ~allowed] = STRICT_PENALTY
        else:
            # Gold takes priority over a lexicon. A label that the word had in the gold gets no
            # penalty, and an entry is ignored if it only repeats tags from the gold.
            forms = [corpus.forms.values[form] for form in listed.tolist()]
            word_ids = [self._word_ids.get(word, -1) for word in fold(forms)]
            in_gold = self._attested_matrix[word_ids].toarray()
            tag_not_in_gold = in_gold @ self._matching_labels.T.astype(np.float32) == 0
            adds_a_tag = ((tag_weights[listed] > 0) & tag_not_in_gold).any(axis=1)
            table *= ~in_gold & adds_a_tag[:, None]
        rows = np.zeros(len(tag_weights), np.int32)
        rows[listed] = np.arange(1, len(listed) + 1)
        return Penalties(np.pad(table, ((1, 0), (0, 0))), rows[corpus.forms.ids])

    @cached_property
    def tags(self) -> list[str]:
        """The tags of the lexicon that the tagger can give. The other tags are ignored."""
        is_match = matching_labels(self.lexicon.tags, self.labels, self.tagset)
        return [tag for tag, row in zip(self.lexicon.tags, is_match, strict=True) if row.any()]

    @cached_property
    def _matching_labels(self) -> Array:
        return matching_labels(self.tags, self.labels, self.tagset)

    @cached_property
    def _word_ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.vocabulary)}

    @cached_property
    def _attested_matrix(self) -> Any:
        """``attested`` as a sparse (words + 1, labels) matrix, with a last row for new words."""
        from scipy.sparse import csr_array

        shape = len(self.vocabulary) + 1, len(self.labels)
        return csr_array((np.ones(len(self.attested), np.bool_), tuple(self.attested.T)), shape)


def matching_labels(tags: Sequence[str], labels: Sequence[str], tagset: Tagset | None) -> Array:
    """Return a boolean matrix (tags, labels) that says which labels each lexicon tag allows.

    A tag is compared with the main tag of each label. If it matches none, it is compared with each
    of the other layers in turn, and last with the UPOS of the main tag.
    """
    rows = [label.split(SEPARATOR) for label in labels]
    upos = [tagset[row[0]].upos if tagset and row[0] in tagset else None for row in rows]
    is_match = np.zeros((len(tags), len(labels)), np.bool_)
    for column in [*zip(*rows, strict=True), [tag or "" for tag in upos]]:
        same = np.arange(len(tags))[:, None] == Layer.of(column).index_in(tags)
        is_match |= same & ~is_match.any(axis=1, keepdims=True)
    return is_match
