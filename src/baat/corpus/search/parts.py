"""Attributes whose values have parts, such as the morphemes of a word.

A test of such an attribute passes if the whole value or any part passes it. So ``[gloss="PST"]``
finds ``go-PST`` and ``be.PST``.
"""

import re
from collections.abc import Callable

import numpy as np
import regex

from baat.array_types import Array
from baat.corpus import morphemes
from baat.corpus.corpus import Corpus
from baat.corpus.layer import Layer
from baat.corpus.search.syntax import Test
from baat.corpus.search.values import ValueMatcher
from baat.corpus.translations import free_translations

_LAYERS = {
    "morpheme": (morphemes.SEGMENTS,),
    "gloss": (morphemes.GLOSSES, morphemes.WORD_GLOSS),
    "category": (morphemes.CATEGORIES,),
}
_WORD = regex.compile(r"\w+(?:['’-]\w+)*")
_SPEAKER = re.compile(r"^# ?speaker(?:_id)? ?= ?(.*)", re.MULTILINE)


def layers_of(corpus: Corpus, name: str) -> list[Layer]:
    """The layers that an attribute tests, the most important first. There may be none."""
    if name in _LAYERS:
        return [corpus.layer(layer) for layer in _LAYERS[name] if corpus.has(layer)]
    if name == "translation":
        texts = free_translations(corpus)
    elif name == "speaker":
        found = map(_SPEAKER.search, corpus.comments or ())
        texts = [match[1].strip() if match else "" for match in found]
    else:
        return []
    return [Layer.of(texts).take(corpus.sentence_ids)] if any(texts) else []


def matching(layer: Layer, test: Test, matcher: ValueMatcher) -> Array:
    """For each of the layer's values, whether it or one of its parts passes the test."""
    parts_of = _PARTS[test.attribute.lower()]
    if test.attribute.lower() == "morpheme" and test.value != test.value.strip("-="):
        parts_of = _affixes
    parts = [[value, *filter(None, parts_of(value))] for value in layer.values]
    distinct = Layer.of(part for of_value in parts for part in of_value)
    passes = matcher.matching(distinct.values, test)[distinct.ids]
    owners = np.repeat(np.arange(len(parts)), list(map(len, parts)))
    return np.bincount(owners[passes], minlength=len(parts)) > 0


def _affixes(segments: str) -> list[str]:
    """Each morpheme with the sign before it and after it, as in ``-oon`` and ``ba-``."""
    parts, signs = morphemes.split(segments), morphemes.boundaries(segments)
    before = (sign + part for sign, part in zip(signs, parts[1:], strict=True))
    after = (part + sign for part, sign in zip(parts, signs, strict=False))
    return [*before, *after]


def _glosses(glosses: str) -> list[str]:
    """The gloss of each morpheme, and each label or word in it. ``3SG`` also gives 3 and SG."""
    labels = re.split(r"[-=.:;/\\>_\s]", glosses)
    persons = (re.fullmatch(r"([1-4])([A-Z]+)", label) for label in labels)
    split_persons = (part for match in persons if match for part in match.groups())
    return [*morphemes.split(glosses), *labels, *split_persons]


_PARTS: dict[str, Callable[[str], list[str]]] = {
    "morpheme": morphemes.split,
    "gloss": _glosses,
    "category": morphemes.split,
    "translation": _WORD.findall,
    "speaker": lambda name: [],
}
NAMES = tuple(_PARTS)
