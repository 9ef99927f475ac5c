"""CoNLL-U's MISC column, which holds spacing and every layer that has no column of its own.

A layer with a simple name stands there as ``ner=B-PER``, which other tools read. A translation's
tags stand as ``Parallel[fra]=ADP+DET``, and any other layer as ``Layer[word order]=3``. These
become layers when a file is read, and so do ``MSeg``, ``MGloss`` and ``MPos``. Any other key, such
as ``NE`` or ``Gloss``, is looked up only when its layer is asked for, so that reading stays quick.
"""

import re
from collections.abc import Callable, Collection
from functools import lru_cache
from itertools import chain, count

from baat.corpus.arrays import ALIGNED_TAGS_PREFIX, LAYERS
from baat.corpus.layer import Layer
from baat.corpus.morphemes import MISC_KEYS, WORD_GLOSS

_SIMPLE_NAME = re.compile(r"[a-z][a-z0-9]*")
_LAYER_KEY = re.compile(rf"\|(?:(Parallel|Layer)\[([^\]|]+)\]|({_SIMPLE_NAME.pattern}))=")
_NOT_LAYERS = {*LAYERS, "spaceafter", "spacesafter", "confidence"}
"""These keys never stand for a layer, as baat keeps their content in another place."""
_UD_KEYS = {"gloss", "lang", "translit", "ltranslit", "lid", "lderiv"}
"""The Universal Dependencies validator reports these keys as misspelled in lower case."""
_TABLE_COLUMNS = {"sentence", "position", "word", "tag", "verse", "comments", "document"}
"""A key of such a name must not take the place of that column when a table is written."""
_STANDARD_KEYS = MISC_KEYS | {WORD_GLOSS: "Gloss"}
_RESERVED = _NOT_LAYERS | _UD_KEYS | _TABLE_COLUMNS
_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": r"\\"}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}
_SPECIAL_IN_VALUE = re.compile(r"[\s|\\]")
_SPECIAL_IN_NAME = re.compile(r"[\s|\\=\]]")


def space_of(misc: str) -> str:
    """The white space after a word, according to its MISC cell."""
    space = " "
    for item in misc.split("|"):
        if item.startswith("SpacesAfter="):
            return _unescaped(item.partition("=")[2])
        if item.strip() == "SpaceAfter=No":
            space = ""
    return space


def with_space(misc: str, space: str) -> str:
    """A word's MISC cell, changed so that it describes this white space after the word."""
    if space_of(misc) == space:
        return misc
    items = [item for item in misc.split("|") if not re.match("_?$|Spaces?After=", item)]
    if space != " ":
        escaped = "".join(map(_escape, space))
        items.append(f"SpacesAfter={escaped}" if space else "SpaceAfter=No")
    return "|".join(items)


def layers_of(misc: Layer) -> dict[str, Layer]:
    """The layers that are stored in MISC in a form that baat writes.

    The keys of morphemes are accepted in any letter case. So is ``ner``, as it may hold the only
    tags of the text.
    """
    names = {name for name in ("ner", *MISC_KEYS) if _key_spelling(misc, name)}
    for kind, name, simple in set(_LAYER_KEY.findall(_all_items(misc))):
        if kind == "Parallel":
            names.add(ALIGNED_TAGS_PREFIX + _unescaped(name))
        elif kind == "Layer":
            names.add(_unescaped(name))
        elif _is_simple_name(simple):
            names.add(simple)
    return {
        name: misc.recode(_layer_value(cell, name) for cell in misc.values)
        for name in sorted(names.difference(LAYERS))
    }


def keys_of(misc: Layer) -> list[str]:
    """The keys that can be asked for as layers, in lower case."""
    keys = set(re.findall(r"\|(\w+)=", _all_items(misc)))
    return sorted({key.lower() for key in keys} - _NOT_LAYERS)


def layer_of_key(misc: Layer, key: str) -> Layer | None:
    """The values of a key in any letter case, or None if no word has that key."""
    if not _key_spelling(misc, key):
        return None
    return misc.recode(value_of_key(cell, key) for cell in misc.values)


def value_of_key(misc: str, key: str) -> str:
    """The value of a key in one word's MISC cell, or "" if the cell does not have it."""
    match = _item_pattern(key).search(f"|{misc}")
    return _unescaped(match[2]) if match else ""


def layer_name(title: str, taken: Collection[str]) -> str:
    """The layer for a column of a table: its title in lower case, with a number if that is taken.

    >>> layer_name("NER", []), layer_name("Space", ["space"])
    ('ner', 'space_2')
    """
    name = " ".join(title.lower().split())
    candidates = chain([name], (f"{name}_{number}" for number in count(2)))
    return next(candidate for candidate in candidates if candidate not in taken)


def value_setter(layer: str, misc: Layer) -> Callable[[str, str], str]:
    """A function that calls ``with_value`` for one layer, given a cell and a value.

    It spells the key in the way that this MISC column already does.
    """
    key = _key_spelling(misc, layer)
    return lambda cell, value: with_value(layer, cell, value, key)


def with_value(layer: str, misc: str, value: str, key: str = "") -> str:
    """A word's MISC cell with a new value for a layer. An empty value removes the item."""
    if _layer_value(misc, layer) == value:
        return misc
    bracketed = _bracketed_key(layer)
    if not key:
        key = _STANDARD_KEYS.get(layer, layer if _is_simple_name(layer) else bracketed)
    new_item = ""
    if value:
        escaped = _SPECIAL_IN_VALUE.sub(lambda match: _escape(match[0]), value)
        new_item = f"{key}={escaped}"
    items = []
    for item in misc.split("|"):
        if item.startswith(f"{bracketed}=") or _item_pattern(layer).match(f"|{item}"):
            items.append(new_item)
            new_item = ""  # Any further item for this layer is dropped.
        else:
            items.append(item)
    return "|".join(filter(None, [*items, new_item]))


def _layer_value(misc: str, layer: str) -> str:
    """A layer's value in one MISC cell, under its bracketed key or else its plain key."""
    _, separator, rest = f"|{misc}".rpartition(f"|{_bracketed_key(layer)}=")
    return _unescaped(rest.partition("|")[0]) if separator else value_of_key(misc, layer)


def _is_simple_name(name: str) -> bool:
    """Whether a layer's name can be its key, without brackets."""
    return bool(_SIMPLE_NAME.fullmatch(name)) and name not in _RESERVED


@lru_cache
def _bracketed_key(layer: str) -> str:
    """The key for a layer of any name, such as ``Parallel[fra]`` or ``Layer[stem]``."""
    kind = "Parallel" if layer.startswith(ALIGNED_TAGS_PREFIX) else "Layer"
    name = _SPECIAL_IN_NAME.sub(
        lambda match: _escape(match[0]), layer.removeprefix(ALIGNED_TAGS_PREFIX)
    )
    return f"{kind}[{name}]"


@lru_cache
def _item_pattern(key: str) -> re.Pattern[str]:
    """A pattern for ``|key=value`` in any letter case. Its groups are the key and the value."""
    if key.lower() in _NOT_LAYERS or _SPECIAL_IN_NAME.search(key):
        return re.compile("(?!)")  # This matches nothing.
    return re.compile(rf"\|({re.escape(key)})=([^|]*)", re.IGNORECASE)


def _key_spelling(misc: Layer, key: str) -> str:
    """The key as this MISC column spells it, or "" if it has no such key."""
    match = None if key in _NOT_LAYERS else _item_pattern(key).search(_all_items(misc))
    return match[1] if match else ""


def _all_items(misc: Layer) -> str:
    """All the items of the column, each after a bar, so that one search covers them."""
    return "|" + "|".join(misc.values)


def _escape(character: str) -> str:
    return _ESCAPES.get(character, f"\\u{ord(character):04X}")


def _unescaped(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        escape = match[0]
        return chr(int(escape[2:], 16)) if len(escape) == 6 else _UNESCAPES.get(escape, escape)

    return re.sub(r"\\u[0-9A-Fa-f]{4}|\\.", character, text)
