"""The interlinear lines that a reviewer fills under a word: lemma, features, morphemes and glosses.

A line is a key of a word, as ``baat.annotation.editing`` describes words. The key always holds a
person's value, and never a guess. An empty value says that the word rightly has none.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from baat.corpus import morphemes
from baat.corpus.misc import with_value
from baat.errors import InputError
from baat.messages import Message

FEATURES = "feats"
SUGGESTED_LINES = (*morphemes.LAYERS, morphemes.LEMMA, FEATURES)
"""The lines that a tagger learns. Databases store a bit for each, so only append to this."""
LINES = (*SUGGESTED_LINES, morphemes.WORD_GLOSS)
MAX_VALUE = 500

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_FEATURE = re.compile(r"[^\s=|]+=[^\s=|]+")
_AROUND_BOUNDARY = re.compile(f" ?([{morphemes.BOUNDARIES}]) ?")


def needs_analysis(form: str) -> bool:
    """Whether a word is to be analysed. Punctuation may stay without a lemma or a gloss."""
    return any(map(str.isalnum, form))


def unfinished_lines(words: Sequence[Mapping[str, Any]]) -> list[str]:
    """The lines in which some word still waits for a person's value. The word gloss is optional."""
    return [
        line
        for line in SUGGESTED_LINES
        if any(line not in word and needs_analysis(word["form"]) for word in words)
    ]


def is_analysed(word: Mapping[str, Any]) -> bool:
    """Whether a lemmatiser or a glosser can learn from the word."""
    return any(map(word.get, morphemes.ANALYSIS_LAYERS))


def checked_value(line: str, typed: str) -> str:
    """The value to store for what a person typed in a line. Raise an error if it is not valid.

    >>> checked_value("mgloss", " go out - PST"), checked_value("feats", "Number=Sing Case=Gen")
    ('go.out-PST', 'Case=Gen|Number=Sing')
    """
    value = " ".join(typed.split())
    if len(value) > MAX_VALUE or _CONTROL.search(value):
        raise InputError(Message("type one line of at most {limit} characters.", limit=MAX_VALUE))
    if line == FEATURES:
        features = [item for item in re.split("[ |]", value) if item not in ("", "_")]
        if not all(map(_FEATURE.fullmatch, features)):
            raise InputError(Message("write features as in Case=Gen|Number=Plur."))
        return "|".join(sorted(set(features), key=str.lower))
    if line in morphemes.LAYERS:
        # Interlinear text has spaces only between words, but people also type them inside one.
        space = {morphemes.SEGMENTS: "-", morphemes.GLOSSES: ".", morphemes.CATEGORIES: "-"}[line]
        return _AROUND_BOUNDARY.sub(r"\1", value).replace(" ", space)
    return value


def remove_lines(word: dict[str, Any], lines: Iterable[str]) -> None:
    """Remove these keys from a word, and also from its MISC cell."""
    for line in lines:
        if word.pop(line, None) is not None and "misc" in word:
            word["misc"] = with_value(line, word["misc"], "")


def divided_morphemes(word: Mapping[str, Any], parts: Sequence[str]) -> list[dict[str, str]]:
    """The morphemes and glosses of each part of a split word.

    They are known only if the word is split exactly into its morphemes.
    """
    forms = morphemes.split(word.get(morphemes.SEGMENTS, "").casefold())
    columns = {line: morphemes.split(word.get(line, "")) for line in morphemes.LAYERS}
    if forms != [part.casefold().strip(morphemes.BOUNDARIES) for part in parts]:
        columns = {}
    return [
        {line: values[index] for line, values in columns.items() if len(values) == len(parts)}
        for index in range(len(parts))
    ]


def joined_morphemes(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, str]:
    """The morphemes and glosses of two words that become one, in the lines that both have."""
    analysed = [word for word in (first, second) if needs_analysis(word["form"])] or [first]
    return {
        line: morphemes.join([word[line] for word in analysed])
        for line in morphemes.LAYERS
        if all(word.get(line) for word in analysed)
    }
