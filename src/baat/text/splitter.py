"""The last step of tokenisation: splitting the scanner's tokens into the words of a corpus.

The rules run once for each distinct form. Their results are cached, and applied to all the tokens
with array operations.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from baat.text.apostrophes import attach_apostrophes
from baat.text.joints import JointRules
from baat.text.multiwords import Multiwords, restore_spelling
from baat.text.tokeniser import Tokeniser, rule_keys
from baat.text.tokens import Sentences, StringTable, Tokens

Rules = Callable[[Sequence[str]], Iterator[tuple[int, list[str]]]]
"""A function that takes forms, and yields the index and the parts of each form that it splits."""


class _SplitTable:
    """A numbered list of the ways in which forms are split. Split 0 leaves a form whole."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.split_id_by_form = np.zeros(0, np.int32)
        self.parts: list[str] = [""]
        """The parts of all the splits, one split after another."""
        self.sizes = [1]
        """The number of parts in each split."""
        self.part_ids = np.zeros(0, np.int32)
        """The form id of each of ``parts``."""

    def add(self, parts: list[str]) -> int:
        """Add a split, and return its id."""
        if len(parts) == 1:
            return 0
        self.parts += parts
        self.sizes.append(len(parts))
        return len(self.sizes) - 1

    def split_ids(self, tokens: Tokens) -> NDArray[np.int32]:
        """Return the split id of each token. The rules are run only on new forms."""
        forms = tokens.forms.values[len(self.split_id_by_form) :]
        split_ids = np.zeros(len(forms), np.int32)
        for index, parts in self.rules(forms):
            split_ids[index] = self.add(parts)
        self.split_id_by_form = np.append(self.split_id_by_form, split_ids)
        return self.split_id_by_form[tokens.form_ids]

    def split(
        self, tokens: Tokens, split_ids: NDArray[np.int32], gap: str
    ) -> tuple[Tokens, NDArray[np.int64]]:
        """Replace each token by its parts, with ``gap`` as the spacing between them.

        Also return ``bounds``: token ``i`` becomes the parts ``bounds[i]`` to ``bounds[i + 1]``.
        """
        new_part_ids = tokens.forms.ids_of(self.parts[len(self.part_ids) :])
        self.part_ids = np.append(self.part_ids, new_part_ids)
        sizes = np.array(self.sizes)
        bounds = np.append(0, np.cumsum(sizes[split_ids]))
        parts = tokens.take(np.repeat(np.arange(len(tokens)), sizes[split_ids]))
        gap_id = tokens.spaces.ids_of([gap])
        split_tokens = np.flatnonzero(split_ids)
        # For each token that is split: where its next part is in the table, where that part goes,
        # and how many parts remain. Each round of the loop writes one part of every such token.
        sources = (np.cumsum(sizes) - sizes)[split_ids[split_tokens]]
        targets = bounds[split_tokens]
        remaining = sizes[split_ids[split_tokens]]
        while len(targets):
            parts.form_ids[targets] = self.part_ids[sources]
            has_more = remaining > 1
            parts.space_ids[targets[has_more]] = gap_id
            sources = sources[has_more] + 1
            targets = targets[has_more] + 1
            remaining = remaining[has_more] - 1
        return parts, bounds


class Splitter:
    """Applies a tokeniser's rules for apostrophes, hyphens and multiword tokens.

    Its caches are indexed by form id, so all the tokens must come from the same ``Scanner``.
    """

    def __init__(self, tokeniser: Tokeniser) -> None:
        self.tokeniser = tokeniser
        self.multiwords = Multiwords(tokeniser.multiwords)
        self.joint_splits = _SplitTable(JointRules(tokeniser))
        self.word_splits = _SplitTable(self.multiwords)
        # For each form id: its key, and whether its words depend on a neighbouring token.
        self.keys: list[str] = []
        self.ambiguous = np.zeros(0, np.bool_)
        self.split_id_by_choice: dict[tuple[str, str], int] = {}

    def split(self, tokens: Tokens, offsets: NDArray[np.int64]) -> Sentences:
        """Return the words, and the sentence ``offsets`` counted in words."""
        if self.tokeniser.pretokenized:
            return tokens, offsets
        tokens, offsets = attach_apostrophes(tokens, offsets, self.tokeniser.apostrophe)
        split_ids = self.joint_splits.split_ids(tokens)
        if split_ids.any():
            tokens, bounds = self.joint_splits.split(tokens, split_ids, "")
            offsets = bounds[offsets]
        return self._expand_multiwords(tokens, offsets)

    def _expand_multiwords(self, tokens: Tokens, offsets: NDArray[np.int64]) -> Sentences:
        split_ids = self.word_splits.split_ids(tokens)
        if self.multiwords.ambiguous:
            self._apply_context_rules(tokens, offsets, split_ids)
        if not split_ids.any():
            return tokens, offsets
        gap = " " if self.tokeniser.ranges else ""
        words, bounds = self.word_splits.split(tokens, split_ids, gap)
        if not self.tokeniser.ranges:
            return words, bounds[offsets]
        multiword_ids = np.full(len(words), -1, np.int32)  # See ``Tokens.multiword_ids``.
        multiword_ids[bounds[:-1]] = np.where(split_ids, tokens.form_ids, 0)
        return replace(words, multiword_ids=multiword_ids), bounds[offsets]

    def _apply_context_rules(
        self, tokens: Tokens, offsets: NDArray[np.int64], split_ids: NDArray[np.int32]
    ) -> None:
        """Change ``split_ids`` in place for the tokens whose words depend on a neighbour."""
        keys = self._keys(tokens.forms)
        indices = np.flatnonzero(self.ambiguous[tokens.form_ids])
        contexts = (ids[indices].tolist() for ids in neighbours(tokens.form_ids, offsets))
        rows = zip(indices.tolist(), tokens.form_ids[indices].tolist(), *contexts, strict=True)
        for index, form, before, after in rows:
            if words := self.multiwords.in_context(keys[before], keys[form], keys[after]):
                choice = words, tokens.forms.values[form]
                if choice not in self.split_id_by_choice:
                    parts = restore_spelling(*choice)
                    self.split_id_by_choice[choice] = self.word_splits.add(parts)
                split_ids[index] = self.split_id_by_choice[choice]

    def _keys(self, forms: StringTable) -> list[str]:
        """Return the key of every form, after extending ``keys`` and ``ambiguous`` to new forms."""
        new_keys = rule_keys(forms.values[len(self.keys) :])
        ambiguous = np.fromiter(map(self.multiwords.ambiguous.__contains__, new_keys), np.bool_)
        self.ambiguous = np.append(self.ambiguous, ambiguous)
        self.keys += new_keys
        return self.keys


def neighbours(
    ids: NDArray[np.int32], offsets: NDArray[np.int64]
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Return the previous and the next id of each token. At the edge of a sentence they are 0."""
    before, after = np.append(np.int32(0), ids), np.append(ids, np.int32(0))
    before[offsets] = after[offsets] = 0
    return before[:-1], after[1:]
