"""The attributes that a pattern can test, and the evaluation of its tests on every word.

In ``[tag="NOUN" & Number="Plur"]``, the attributes are ``tag`` and ``Number``. An attribute is the
word itself, a layer, a level of the tagset, a morphological feature, a group of sub-tags, or a key
of MISC. The attribute ``subtag`` stands for all the sub-tags and features of a word. The module
``parts`` adds single morphemes and glosses, and the sentence's translation and speaker.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from baat.array_types import Array
from baat.corpus.corpus import Corpus
from baat.corpus.layer import Layer
from baat.corpus.misc import keys_of
from baat.corpus.search import parts, subtags
from baat.corpus.search.subtags import Subtag
from baat.corpus.search.syntax import Condition, PatternError, Slot, Test, quote
from baat.corpus.search.values import ValueMatcher, is_literal
from baat.corpus.tagsets.levels import at_level
from baat.corpus.tagsets.tagset import Tagset
from baat.errors import InputError
from baat.messages import Message, Technical

_WILDCARD = re.compile(r"(\.[*+])")
_ATTRIBUTE_SYNONYMS = {"form": "word", "pos": "tag"}
_SUBTAG = "subtag"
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
        if self._names_subtags(test.attribute):
            return self._evaluate_subtag(test, matcher)
        truth = self._evaluate_parts(test, matcher)
        if truth is None:
            truth = _TruthTable(layer, matcher.matching(layer.values, test))
        if not truth.table.any():
            hint = Message(
                "No word has {attribute}={value!r}.", attribute=test.attribute, value=test.value
            )
            self._add_hint(hint, test.value, layer.values)
        return truth

    def _evaluate_parts(self, test: Test, matcher: ValueMatcher) -> _TruthTable | None:
        """Evaluate a test of single morphemes, or return None if the attribute has no parts."""
        name = test.attribute.lower()
        layers = self._with_parts.get(name, []) if name in parts.NAMES else []
        truths = [_TruthTable(layer, parts.matching(layer, test, matcher)) for layer in layers]
        if len(truths) < 2:
            return truths[0] if truths else None
        join = np.logical_or if test.value else np.logical_and  # "" asks for words without any.
        return _TruthTable(None, join.reduce([truth.by_word() for truth in truths]))

    def _evaluate_subtag(self, test: Test, matcher: ValueMatcher) -> _TruthTable:
        """Find the words that have a sub-tag or a feature. An unknown one is an error."""
        known = self._known_subtags(test.attribute)
        wanted = _matching_subtags(known, test, matcher)
        if is_literal(test):
            # A tagset's own names come before the names of features.
            groups = self.tagset.subtags if self.tagset else {}
            preferred = [test.attribute] if test.attribute in self._feature_names else groups
            wanted = [subtag for subtag in wanted if subtag.group in preferred] or wanted
        if not wanted and is_literal(test) and test.value and "," not in test.value:
            raise PatternError(_unknown_subtag(test, known), test.column)
        truth = self._having(wanted)
        if test.attribute.lower() != _SUBTAG:  # This finds Case="Acc,Dat", and Case="" for none.
            layer = self[test.attribute]
            table = matcher.matching(layer.values, test)
            truth = _TruthTable(None, truth.by_word() | _TruthTable(layer, table).by_word())
        if not truth.table.any():
            hint = Message(
                "No word has {attribute}={value!r}.", attribute=test.attribute, value=test.value
            )
            self.hints[hint] = None
        elif is_literal(test) and len({subtag.label for subtag in wanted}) > 1:
            meanings = [f"{subtag.group}:{subtag.code} {subtag.name}".strip() for subtag in wanted]
            hint = Message("{value!r} finds all of: {names}.", value=test.value, names=meanings)
            self.hints[hint] = None
        return truth

    def _having(self, wanted: Sequence[Subtag]) -> _TruthTable:
        layer, bundles = self._subtags
        is_wanted = set(wanted).intersection
        return _TruthTable(layer, np.array([bool(is_wanted(item)) for item in bundles], np.bool_))

    def _evaluate_bare_name(self, test: Test, matcher: ValueMatcher) -> _TruthTable:
        """Evaluate a name that stands without brackets or quotation marks, such as ``NOUN``.

        It is tried first as a tag of any level, then as the start of a tag, then as a word in
        any letter case, then as the name of a sub-tag, and last as a gloss. Only ``.*`` and
        ``.+`` have a special meaning in it.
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
            known = self._known_subtags(_SUBTAG)
            # A code such as B or 1 is more likely meant as a word, so it needs its group here.
            is_code = any(test.value == subtag.code for subtag in known)
            if not (is_code or has_wildcards) and _matching_subtags(known, exact, matcher):
                return self._evaluate_subtag(replace(exact, attribute=_SUBTAG), matcher)
            gloss = self._evaluate_parts(replace(exact, attribute="gloss"), matcher)
            if gloss is not None and gloss.table.any():
                return gloss
            tags = [*(self["tag"].values if self.tagged else ()), *(item.label for item in known)]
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
        if name == "feats" and self._implied_features:
            return self._feats
        if name in parts.NAMES and name in self._with_parts:
            return self._with_parts[name][0]
        if name in corpus.layers:
            return corpus.layers[name]
        if name in self._feature_names:
            return self._feats.recode(bundle.get(name, "") for bundle in self._features)
        groups = list(self.tagset.subtags) if self.tagset else []
        if name in groups or (name == _SUBTAG and (groups or self._feature_names)):
            return self._subtag_names(name)
        columns = [column for column in corpus.layers if column not in ("space", "token")]
        subtag = [_SUBTAG] if groups or self._feature_names else []
        names = dict.fromkeys(
            [
                "word",
                "tag",
                *columns,
                *self._with_parts,
                *levels,
                *subtag,
                *groups,
                *self._feature_names,
            ]
        )
        aliases = _ATTRIBUTE_SYNONYMS | {attribute.lower(): attribute for attribute in names}
        if name.lower() in aliases:
            return self[aliases[name.lower()]]
        keys = keys_of(corpus.layer("misc"))
        if name.lower() in keys:
            return corpus.layer(name)
        names |= dict.fromkeys(keys)
        message = Message(
            "this text has no {name!r}. Choose from: {choices}.", name=name, choices=names
        )
        advice = None if self.tagset else Technical("Sub-tags and levels need `tagset=`.")
        raise LookupError(message + advice)

    def _at_level(self, level: str) -> Layer:
        tagset = self.tagset
        try:
            corpus, layers = at_level(self.corpus, level, tagset)
        except InputError:
            if not tagset or level not in tagset.levels or not self._own_tags.where(bool).any():
                raise
            # Search is how people find wrong tags, so a few of them must not stop it.
            mapped = []
            for tag in self._own_tags.values:
                try:
                    mapped.append(tagset.to_level(tag, level))
                except InputError:
                    mapped.append("")
            if not any(mapped):
                raise
            return self._own_tags.recode(mapped)
        return corpus.layer("feats" if level == "feats" else layers[0])

    def _names_subtags(self, attribute: str) -> bool:
        """Whether the attribute is ``subtag``, a group of sub-tags or a feature."""
        taken = ["word", "tag", *self.corpus.layers, *(self.tagset.levels if self.tagset else ())]
        return attribute not in taken and bool(self._known_subtags(attribute))

    def _known_subtags(self, attribute: str) -> list[Subtag]:
        """The sub-tags and features that an attribute can have, whether or not a word has them."""
        name = attribute.lower()
        return [subtag for subtag in self._all_subtags if name in (_SUBTAG, subtag.group.lower())]

    def _subtag_names(self, attribute: str) -> Layer:
        """The names of each word's sub-tags in a group, such as ``plural+ablative``."""
        known = set(self._known_subtags(attribute))
        layer, bundles = self._subtags
        groups = self.tagset.subtags if self.tagset else {}
        names = []
        for bundle in bundles:
            found = [subtag for subtag in bundle if subtag in known]
            # Features often repeat what the sub-tags say.
            found = [subtag for subtag in found if subtag.group in groups] or found
            names.append("+".join(dict.fromkeys(subtag.label for subtag in found)))
        return layer.recode(names)

    @cached_property
    def _with_parts(self) -> dict[str, list[Layer]]:
        """The layers of each attribute that has parts. The user's own names come before these."""
        own = [*self.corpus.layers, *keys_of(self.corpus.layer("misc")), *self._feature_names]
        own += [*self.tagset.levels, *self.tagset.subtags] if self.tagset else []
        taken = {name.lower() for name in own} - {"gloss"}
        found = {name: parts.layers_of(self.corpus, name) for name in parts.NAMES}
        return {name: layers for name, layers in found.items() if layers and name not in taken}

    @cached_property
    def _all_subtags(self) -> list[Subtag]:
        bundles = self._features + self._implied_features
        in_features = (item for bundle in bundles for item in subtags.of_features(bundle))
        defined = subtags.defined(self.tagset, self._feature_names)
        return list(dict.fromkeys([*defined, *in_features]))

    @cached_property
    def _subtags(self) -> tuple[Layer, list[list[Subtag]]]:
        """A layer, and the sub-tags and features that each of its values stands for."""
        features = [subtags.of_features(bundle) for bundle in self._features]
        if not self.tagset or not self.tagset.subtags:
            return self._feats, features
        of_tags = [subtags.of_tag(self.tagset, tag) for tag in self._own_tags.values]
        layer, pairs = _paired(self._own_tags, self._feats)
        return layer, [of_tags[tag] + features[feats] for tag, feats in pairs]

    @cached_property
    def _own_tags(self) -> Layer:
        """The tags of the tagset, whatever ``level`` is. Unknown ones are reported in a hint."""
        assert self.tagset
        name = self.tagset.layer_in(self.corpus)
        if unknown := self.tagset.unknown_tags(self.corpus, name):
            hint = Message(
                "Words with a tag outside the tagset, such as {tag}: {count:,}. "
                "They have no sub-tags or levels.",
                tag=unknown[0].tag,
                count=sum(tag.words for tag in unknown),
            )
            self.hints[hint] = None
        return self.corpus.layer(name).compact()

    @cached_property
    def _feats(self) -> Layer:
        """The layer ``feats``, with the features that each word's tag implies and it lacks."""
        own = self.corpus.layer("feats")
        tagset = self.tagset
        if not tagset or not self._implied_features:
            return own
        tags = self._own_tags
        implied = [_parsed(tagset.feats(tag) if tag in tagset else "") for tag in tags.values]
        layer, pairs = _paired(tags, own)
        bundles = (implied[tag] | _parsed(own.values[feats]) for tag, feats in pairs)
        return layer.recode(
            "|".join(f"{name}={bundle[name]}" for name in sorted(bundle, key=str.lower))
            for bundle in bundles
        )

    @cached_property
    def _implied_features(self) -> list[dict[str, str]]:
        """The features that the tagset gives to its tags and sub-tags, even to unused ones."""
        if not self.tagset:
            return []
        feats = [tag.feats for tag in self.tagset.tags.values()]
        feats += [text for group in self.tagset.subtag_feats.values() for text in group.values()]
        return [_parsed(text) for text in feats if text]

    @cached_property
    def _tags_by_level(self) -> dict[str, list[str]]:
        if not self.tagset or not (self.corpus.has("upos") or self.corpus.has("xpos")):
            return {}
        return {level: list(self.tagset.at_level(level)) for level in self.tagset.levels}

    @cached_property
    def _features(self) -> list[dict[str, str]]:
        """Each distinct value of the layer ``feats`` as a dictionary: ``{"Number": "Plur"}``."""
        return list(map(_parsed, self._feats.values))

    @cached_property
    def _feature_names(self) -> list[str]:
        return sorted(
            {name for bundle in self._features + self._implied_features for name in bundle}
        )


def _parsed(feats: str) -> dict[str, str]:
    return dict(item.split("=", 1) for item in feats.split("|") if "=" in item)


def _paired(first: Layer, second: Layer) -> tuple[Layer, list[tuple[int, int]]]:
    """A layer with a value for each pair of values that occurs, and the two ids of each pair."""
    size = len(second.values)
    keys, ids = np.unique(first.ids.astype(np.int64) * size + second.ids, return_inverse=True)
    pairs = [divmod(key, size) for key in keys.tolist()]
    return Layer(list(map(str, pairs)), ids.astype(np.int32)), pairs


def _matching_subtags(known: Sequence[Subtag], test: Test, matcher: ValueMatcher) -> list[Subtag]:
    """The sub-tags whose code or name passes the test.

    A regular expression is tried on the names only if it matches no code. So ``P.*`` finds the
    value ``Plur``, and not also every name that begins with P.
    """
    if by_code := list(compress(known, matcher.matching([item.code for item in known], test))):
        return by_code
    owners = [subtag for subtag in known for _spelling in subtag.spellings()]
    spellings = [spelling for subtag in known for spelling in subtag.spellings()]
    return list(dict.fromkeys(compress(owners, matcher.matching(spellings, test))))


def _unknown_subtag(test: Test, known: Sequence[Subtag]) -> Message:
    message = Message(
        "{attribute} has no value {value!r}.", attribute=test.attribute, value=test.value
    )
    if nearest := subtags.nearest(test.value, known):
        return message + Message("Did you mean {nearest}?", nearest=nearest)
    return message + Message("It has: {choices}.", choices=subtags.choices(known))
