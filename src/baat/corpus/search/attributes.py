"""What the names in a pattern mean in a corpus, and which words fit each of its slots."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple

import numpy as np

from baat.corpus.corpus import Corpus
from baat.corpus.layer import Layer
from baat.corpus.misc import keys_of
from baat.corpus.search.syntax import Condition, PatternError, Slot, Test, quote
from baat.corpus.search.values import Values
from baat.corpus.tagsets.levels import at_level
from baat.corpus.tagsets.tagset import Tagset
from baat.jit import Array
from baat.messages import Message, Technical

_WILDCARD = re.compile(r"(\.[*+])")
_SYNONYMS = {"form": "word", "pos": "tag"}


class _Truth(NamedTuple):
    """A condition's truth for each value of a layer or, without one, for each word."""

    layer: Layer | None
    table: Array

    def by_word(self) -> Array:
        return self.table if self.layer is None else self.table.take(self.layer.ids)


class Attributes:
    def __init__(self, corpus: Corpus, tagset: Tagset | None = None, level: str | None = None):
        self.corpus, self.tagset, self.level = corpus, tagset, level
        self.tagged = bool(level or corpus.layers.keys() & {"upos", corpus.tag_layer})
        self.hints: dict[Message, None] = {}
        """Why a pattern may have found nothing: the values in it that no word has."""
        self._layers = {"word": corpus.forms}
        if level:
            self._layers["tag"] = self._at_level(level)

    def __getitem__(self, name: str) -> Layer:
        if name not in self._layers:
            self._layers[name] = self._find(name)
        return self._layers[name]

    def fits(self, slots: Sequence[Slot]) -> Array:
        """For each word, a bit for each slot that accepts it."""
        bits: dict[Condition, int] = {}
        for place, slot in enumerate(slots):
            if not isinstance(slot.condition, str):
                bits[slot.condition] = bits.get(slot.condition, 0) | 1 << place
        values = Values()
        tables: dict[Layer | None, Array] = {None: np.zeros(self.corpus.size, np.uint64)}
        for condition, those in bits.items():
            layer, table = self._truth(condition, values)
            if layer not in tables:
                tables[layer] = np.zeros(len(table), np.uint64)
            tables[layer] |= table * np.uint64(those)
        fits = tables.pop(None)
        for layer, table in tables.items():
            fits |= _Truth(layer, table).by_word()
        return fits

    def _truth(self, condition: Condition, values: Values) -> _Truth:
        if isinstance(condition, Test):
            return self._tested(condition, values)
        if not condition.parts:
            return _Truth(self["word"], np.ones(len(self["word"].values), np.bool_))
        truth = self._truth(condition.parts[0], values)
        if condition.operator == "!":
            return _Truth(truth.layer, ~truth.table)
        join = np.logical_and if condition.operator == "&" else np.logical_or
        for part in condition.parts[1:]:
            other = self._truth(part, values)
            if other.layer is truth.layer:
                truth = _Truth(truth.layer, join(truth.table, other.table))
            else:
                truth = _Truth(None, join(truth.by_word(), other.by_word()))
        return truth

    def _tested(self, test: Test, values: Values) -> _Truth:
        if not test.attribute:
            return self._bare(test, values)
        try:
            layer = self[test.attribute]
        except LookupError as error:
            raise PatternError(error.args[0], test.column) from None
        table = values.passing(layer.values, test)
        if not table.any():
            hint = Message(
                "No word has {attribute}={value!r}.", attribute=test.attribute, value=test.value
            )
            self._hint(hint, test.value, layer.values)
        return _Truth(layer, table)

    def _bare(self, test: Test, values: Values) -> _Truth:
        """A tag of any level, or else the start of some tags, or else a word in any case."""
        pieces = _WILDCARD.split(test.value)
        pieces[::2] = [quote(piece)[1:-1] for piece in pieces[::2]]
        expression = replace(test, value="".join(pieces))
        exact = expression if pieces[1:] else replace(test, flags="l")
        if any(map(str.isalnum, test.value)):  # Some tagsets have the tags "." and ",".
            if truth := self._among_tags(exact, values):
                return truth
            if self.tagset and test.value in self.tagset:
                return self._tested(replace(exact, attribute="tag"), values)
        if test.value.isupper() and not values.passing(self["word"].values, exact).any():
            start = replace(expression, value=expression.value + ".*")
            if truth := self._among_tags(start, values):
                return truth
        table = values.passing(self["word"].values, replace(exact, flags=exact.flags + "c"))
        if not table.any():
            tags = self["tag"].values if self.tagged else []
            self._hint(
                Message("There is no tag or word {value!r}.", value=test.value), test.value, tags
            )
        return _Truth(self["word"], table)

    def _among_tags(self, test: Test, values: Values) -> _Truth | None:
        if not self.tagged:
            return None
        for layer in self["tag"], *map(self.corpus.layers.get, ["upos", "xpos"]):
            if layer and (table := values.passing(layer.values, test)).any():
                return _Truth(layer, table)
        for level, tags in self._levels.items():
            # Mapping a whole corpus to a level is slow, so the tagset is asked first.
            if values.passing(tags, test).any():
                return self._tested(replace(test, attribute=level), values)
        return None

    def _hint(self, hint: Message, value: str, known: Sequence[str]) -> None:
        by_capitals = {it.upper(): it for it in known} if len(known) <= 2000 else {}
        close = get_close_matches(value.upper(), by_capitals, 1, 0.7)
        if close:
            hint += Message("Did you mean {nearest}?", nearest=by_capitals[close[0]])
        self.hints[hint] = None

    def _find(self, name: str) -> Layer:
        corpus, levels = self.corpus, self.tagset.levels if self.tagset else ()
        if name == "tag":
            layer = self.tagset.layer_in(corpus) if self.tagset else corpus.tag_layer
            if layer not in corpus.layers:
                raise LookupError(
                    Message("this text has no tags.") + Technical("`baat.tag` adds them.")
                )
            return corpus.layers[layer]
        if name in levels or (name == "universal" and "upos" in corpus.layers):
            return self._at_level(name)
        if name in corpus.layers:
            return corpus.layers[name]
        if name in self._feature_names:
            return corpus.layers["feats"].recode(it.get(name, "") for it in self._features)
        columns = [it for it in corpus.layers if it not in ("space", "token")]
        names = dict.fromkeys(["word", "tag", *columns, *levels, *self._feature_names])
        if meant := (_SYNONYMS | {it.lower(): it for it in names}).get(name.lower()):
            return self[meant]
        keys = keys_of(corpus.layer("misc"))
        if name.lower() in keys:
            return corpus.layer(name)
        names |= dict.fromkeys(keys)
        raise LookupError(
            Message("this text has no {name!r}. Choose from: {choices}.", name=name, choices=names)
        )

    def _at_level(self, level: str) -> Layer:
        corpus, layers = at_level(self.corpus, level, self.tagset)
        return corpus.layer("feats" if level == "feats" else layers[0])

    @cached_property
    def _levels(self) -> dict[str, list[str]]:
        tagset = self.tagset if self.corpus.has("upos") or self.corpus.has("xpos") else None
        return {level: list(tagset.at_level(level)) for level in tagset.levels} if tagset else {}

    @cached_property
    def _features(self) -> list[dict[str, str]]:
        bundles = self.corpus.layer("feats").values
        return [dict(it.split("=", 1) for it in b.split("|") if "=" in it) for b in bundles]

    @cached_property
    def _feature_names(self) -> list[str]:
        return sorted({name for bundle in self._features for name in bundle})
