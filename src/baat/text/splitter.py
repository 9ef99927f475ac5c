"""From what the pattern matched to the words of a corpus. Each form meets the rules only once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from baat.text.apostrophes import attach_apostrophes
from baat.text.joints import Joints
from baat.text.multiwords import Multiwords, spell
from baat.text.tokeniser import Tokeniser, keys_of
from baat.text.tokens import Sentences, Strings, Tokens

Rules = Callable[[Sequence[str]], Iterator[tuple[int, list[str]]]]


class _Parts:
    """Numbered ways to split a form. Way 0 leaves it whole."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.by_form = np.zeros(0, np.int32)
        self.parts: list[str] = [""]
        self.sizes = [1]
        self.part_ids = np.zeros(0, np.int32)

    def add(self, parts: list[str]) -> int:
        if len(parts) == 1:
            return 0
        self.parts += parts
        self.sizes.append(len(parts))
        return len(self.sizes) - 1

    def ways(self, tokens: Tokens) -> NDArray[np.int32]:
        forms = tokens.forms.values[len(self.by_form) :]
        ways = np.zeros(len(forms), np.int32)
        for place, parts in self.rules(forms):
            ways[place] = self.add(parts)
        self.by_form = np.append(self.by_form, ways)
        return self.by_form[tokens.form_ids]

    def split(
        self, tokens: Tokens, ways: NDArray[np.int32], gap: str
    ) -> tuple[Tokens, NDArray[np.int64]]:
        """The tokens with ``gap`` between their parts, and where each one's parts begin."""
        new = tokens.forms.number(self.parts[len(self.part_ids) :])
        self.part_ids = np.append(self.part_ids, new)
        table = np.array(self.sizes)
        bounds = np.append(0, np.cumsum(table[ways]))
        parts = tokens.take(np.repeat(np.arange(len(tokens)), table[ways]))
        chosen = np.flatnonzero(ways)
        firsts, sizes = (np.cumsum(table) - table)[ways[chosen]], table[ways[chosen]]
        places, space = bounds[chosen], tokens.spaces.number([gap])
        while len(places):
            parts.form_ids[places] = self.part_ids[firsts]
            more = sizes > 1
            parts.space_ids[places[more]] = space
            places, firsts, sizes = places[more] + 1, firsts[more] + 1, sizes[more] - 1
        return parts, bounds


class Splitter:
    """Applies a tokeniser's conventions to the batches of one ``Scanner``."""

    def __init__(self, tokeniser: Tokeniser) -> None:
        self.tokeniser = tokeniser
        self.multiwords = Multiwords(tokeniser.multiwords)
        self.pieces, self.words = _Parts(Joints(tokeniser)), _Parts(self.multiwords)
        self.keys: list[str] = []  # By form, as is ``ambiguous``.
        self.ambiguous = np.zeros(0, np.bool_)
        self.clued: dict[tuple[str, str], int] = {}

    def split(self, tokens: Tokens, offsets: NDArray[np.int64]) -> Sentences:
        if self.tokeniser.pretokenized:
            return tokens, offsets
        tokens, offsets = attach_apostrophes(tokens, offsets, self.tokeniser.apostrophe)
        if (ways := self.pieces.ways(tokens)).any():
            tokens, bounds = self.pieces.split(tokens, ways, "")
            offsets = bounds[offsets]
        ways = self.words.ways(tokens)
        if self.multiwords.ambiguous:
            self._follow_clues(tokens, offsets, ways)
        if not ways.any():
            return tokens, offsets
        words, bounds = self.words.split(tokens, ways, " " if self.tokeniser.ranges else "")
        if not self.tokeniser.ranges:
            return words, bounds[offsets]
        wholes = np.full(len(words), -1, np.int32)
        wholes[bounds[:-1]] = np.where(ways, tokens.form_ids, 0)
        return replace(words, wholes=wholes), bounds[offsets]

    def _follow_clues(
        self, tokens: Tokens, offsets: NDArray[np.int64], ways: NDArray[np.int32]
    ) -> None:
        keys = self._keys(tokens.forms)
        places = np.flatnonzero(self.ambiguous[tokens.form_ids])
        contexts = (ids[places].tolist() for ids in neighbours(tokens.form_ids, offsets))
        rows = zip(places.tolist(), tokens.form_ids[places].tolist(), *contexts, strict=True)
        for place, form, before, after in rows:
            if words := self.multiwords.in_context(keys[before], keys[form], keys[after]):
                if (choice := (words, tokens.forms.values[form])) not in self.clued:
                    self.clued[choice] = self.words.add(spell(*choice))
                ways[place] = self.clued[choice]

    def _keys(self, forms: Strings) -> list[str]:
        new = keys_of(forms.values[len(self.keys) :])
        ambiguous = np.fromiter(map(self.multiwords.ambiguous.__contains__, new), np.bool_)
        self.ambiguous = np.append(self.ambiguous, ambiguous)
        self.keys += new
        return self.keys


def neighbours(
    ids: NDArray[np.int32], offsets: NDArray[np.int64]
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The id before and the id after each one in its sentence, or 0."""
    before, after = np.append(np.int32(0), ids), np.append(ids, np.int32(0))
    before[offsets] = after[offsets] = 0
    return before[:-1], after[1:]
