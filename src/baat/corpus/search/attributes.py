"""The attributes that a pattern can test, and the evaluation of its tests on every word.

In ``[tag="NOUN" & Number="Plur"]``, the attributes are ``tag`` and ``Number``. An attribute is the
word itself, a layer, a level of the tagset, a morphological feature, or a key of MISC.
"""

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
from baat.corpus.search.values import ValueMatcher
from baat.corpus.tagsets.levels import at_level
from baat.corpus.tagsets.tagset import Tagset
from baat.jit import Array
from baat.messages import Message, Technical

_WILDCARD = re.compile(r"(\.[*+])")
_ATTRIBUTE_SYNONYMS = {"form": "word", "pos": "tag"}
_MAX_HINT_CANDIDATES = 2000
"""With more values than this, it takes too long to suggest the one with the nearest spelling."""


class _TruthTable(NamedTuple):
    """Where a condition is true.

    If the condition tests only one layer, ``table`` has an item for each distinct value of that
    layer. Otherwise ``layer`` is ``None``, and ``table`` has an item for each word of the corpus.
    """

    layer: Layer | None
    table: Array

    def by_word(self) -> Array:
        return self.table if self.layer is None else self.table.take(self.layer.ids)


class Attributes:
    """The attributes of a corpus by name. Each is computed when it is first needed."""

    def __init__(self, corpus: Corpus, tagset: Tagset | None = None, level: str | None = None):
        self.corpus = corpus
        self.tagset = tagset
        self.level = level
        self.tagged = bool(level or corpus.layers.keys() & {"upos", corpus.tag_layer})
        self.hints: dict[Message, None] = {}
        """An ordered set of messages about the values in a pattern that no word has."""
        self._layers = {"word": corpus.forms}
        if level:
            self._layers["tag"] = self._at_level(level)

    def __getitem__(self, name: str) -> Layer:
        if name not in self._layers:
            self._layers[name] = self._find_layer(name)
        return self._layers[name]

    def word_masks(self, slots: Sequence[Slot]) -> Array:
        """For each word, a bit mask in which bit ``i`` is set if the word can fill ``slots[i]``."""
        masks_by_condition: dict[Condition, int] = {}
        for index, slot in enumerate(slots):
            if not isinstance(slot.condition, str):  # No word fills the slots <s> and </s>.
                masks_by_condition.setdefault(slot.condition, 0)
                masks_by_condition[slot.condition] |= 1 << index
        # Conditions on the same layer are combined by value, so each layer is read only once.
        matcher = ValueMatcher()
        tables: dict[Layer | None, Array] = {None: np.zeros(self.corpus.size, np.uint64)}
        for condition, mask in masks_by_condition.items():
            layer, table = self._evaluate(condition, matcher)
            if layer not in tables:
                tables[layer] = np.zeros(len(table), np.uint64)
            tables[layer] |= table * np.uint64(mask)
        word_masks = tables.pop(None)
        for layer, table in tables.items():
            word_masks |= _TruthTable(layer, table).by_word()
        return word_masks

    def _evaluate(self, condition: Condition, matcher: ValueMatcher) -> _TruthTable:
        if isinstance(condition, Test):
            return self._evaluate_test(condition, matcher)
        if not condition.parts:  # This is [], which matches any word.
            return _TruthTable(self["word"], np.ones(len(self["word"].values), np.bool_))
        truth = self._evaluate(condition.parts[0], matcher)
        if condition.operator == "!":
            return _TruthTable(truth.layer, ~truth.table)
        join = np.logical_and if condition.operator == "&" else np.logical_or
        for part in condition.parts[1:]:
            other = self._evaluate(part, matcher)
            if other.layer is truth.layer:
                truth = _TruthTable(truth.layer, join(truth.table, other.table))
            else:
                truth = _TruthTable(None, join(truth.by_word(), other.by_word()))
        return truth

    def _evaluate_test(self, test: Test, matcher: ValueMatcher) -> _TruthTable:
        if not test.attribute:
            return self._evaluate_bare_name(test, matcher)
        try:
            layer = self[test.attribute]
        except LookupError as error:
            raise PatternError(error.args[0], test.column) from None
        table = matcher.matching(layer.values, test)
        if not table.any():
            hint = Message(
                "No word has {attribute}={value!r}.", attribute=test.attribute, value=test.value
            )
            self._add_hint(hint, test.value, layer.values)
        return _TruthTable(layer, table)

    def _evaluate_bare_name(self, test: Test, matcher: ValueMatcher) -> _TruthTable:
        """Evaluate a name that stands without brackets or quotation marks, such as ``NOUN``.

        It is tried first as a tag of any level, then as the start of a tag, and last as a word in
        any letter case. Only ``.*`` and ``.+`` have a special meaning in it.
        """
        pieces = _WILDCARD.split(test.value)  # Literal text and wildcards alternate.
        pieces[::2] = [quote(piece)[1:-1] for piece in pieces[::2]]
        expression = replace(test, value="".join(pieces))
        has_wildcards = len(pieces) > 1
        exact = expression if has_wildcards else replace(test, flags="l")
        if any(map(str.isalnum, test.value)):  # Some tagsets have the tags "." and ",".
            if truth := self._evaluate_as_tag(exact, matcher):
                return truth
            if self.tagset and test.value in self.tagset:
                return self._evaluate_test(replace(exact, attribute="tag"), matcher)
        if test.value.isupper() and not matcher.matching(self["word"].values, exact).any():
            prefix = replace(expression, value=expression.value + ".*")
            if truth := self._evaluate_as_tag(prefix, matcher):
                return truth
        table = matcher.matching(self["word"].values, replace(exact, flags=exact.flags + "c"))
        if not table.any():
            tags = self["tag"].values if self.tagged else []
            self._add_hint(
                Message("There is no tag or word {value!r}.", value=test.value), test.value, tags
            )
        return _TruthTable(self["word"], table)

    def _evaluate_as_tag(self, test: Test, matcher: ValueMatcher) -> _TruthTable | None:
        """Evaluate the test on the first layer or level that has a matching tag, if any."""
        if not self.tagged:
            return None
        layers = self["tag"], self.corpus.layers.get("upos"), self.corpus.layers.get("xpos")
        for layer in filter(None, layers):
            table = matcher.matching(layer.values, test)
            if table.any():
                return _TruthTable(layer, table)
        for level, tags in self._tags_by_level.items():
            # Mapping a whole corpus to a level is slow, so we first check the level's own tags.
            if matcher.matching(tags, test).any():
                return self._evaluate_test(replace(test, attribute=level), matcher)
        return None

    def _add_hint(self, hint: Message, value: str, candidates: Sequence[str]) -> None:
        """Record the hint, and suggest the candidate that is spelled most like ``value``."""
        by_capitals = {}
        if len(candidates) <= _MAX_HINT_CANDIDATES:
            by_capitals = {candidate.upper(): candidate for candidate in candidates}
        close = get_close_matches(value.upper(), by_capitals, n=1, cutoff=0.7)
        if close:
            hint += Message("Did you mean {nearest}?", nearest=by_capitals[close[0]])
        self.hints[hint] = None

    def _find_layer(self, name: str) -> Layer:
        """The values of an attribute. Raises ``LookupError`` if the corpus does not have it."""
        corpus = self.corpus
        levels = self.tagset.levels if self.tagset else ()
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
            return corpus.layers["feats"].recode(bundle.get(name, "") for bundle in self._features)
        columns = [column for column in corpus.layers if column not in ("space", "token")]
        names = dict.fromkeys(["word", "tag", *columns, *levels, *self._feature_names])
        aliases = _ATTRIBUTE_SYNONYMS | {attribute.lower(): attribute for attribute in names}
        if name.lower() in aliases:
            return self[aliases[name.lower()]]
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
    def _tags_by_level(self) -> dict[str, list[str]]:
        if not self.tagset or not (self.corpus.has("upos") or self.corpus.has("xpos")):
            return {}
        return {level: list(self.tagset.at_level(level)) for level in self.tagset.levels}

    @cached_property
    def _features(self) -> list[dict[str, str]]:
        """Each distinct value of the layer ``feats`` as a dictionary: ``{"Number": "Plur"}``."""
        bundles = []
        for feats in self.corpus.layer("feats").values:
            bundles.append(dict(item.split("=", 1) for item in feats.split("|") if "=" in item))
        return bundles

    @cached_property
    def _feature_names(self) -> list[str]:
        return sorted({name for bundle in self._features for name in bundle})
