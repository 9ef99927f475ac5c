"""CoNLL-U's MISC column, which holds spacing and every layer that has no column of its own.

A layer with a simple name stands there as ``ner=B-PER``, which other tools read. A translation's
tags stand as ``Parallel[fra]=ADP+DET``, and any other layer as ``Layer[word order]=3``. These
become layers when a file is read. Any other key, such as ``NE`` or ``Gloss``, is looked up only
when its layer is asked for, so that reading stays quick.
"""

import re
from collections.abc import Callable, Collection
from functools import lru_cache
from itertools import chain, count

from baat.corpus.arrays import CLUE, LAYERS
from baat.corpus.layer import Layer

_SIMPLE_NAME = re.compile(r"[a-z][a-z0-9]*")
_LAYER_KEY = re.compile(rf"\|(?:(Parallel|Layer)\[([^\]|]+)\]|({_SIMPLE_NAME.pattern}))=")
_NOT_LAYERS = {*LAYERS, "spaceafter", "spacesafter", "confidence"}
"""These keys never stand for a layer, as baat keeps their content in another place."""
_UD_KEYS = {"gloss", "lang", "translit", "ltranslit", "lid", "lderiv"}
"""UD's validator takes these for misspellings if they are written in small letters."""
_TABLE_COLUMNS = {"sentence", "position", "word", "tag", "verse", "comments", "document"}
"""A key of such a name must not take the place of that column when a table is written."""
_RESERVED = _NOT_LAYERS | _UD_KEYS | _TABLE_COLUMNS
_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": r"\\"}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}
_IN_VALUE, _IN_NAME = re.compile(r"[\s|\\]"), re.compile(r"[\s|\\=\]]")


def space_of(misc: str) -> str:
    """The spacing that a MISC column describes."""
    space = " "
    for item in misc.split("|"):
        if item.startswith("SpacesAfter="):
            return _unescaped(item.partition("=")[2])
        if item.strip() == "SpaceAfter=No":
            space = ""
    return space


def with_space(misc: str, space: str) -> str:
    if space_of(misc) == space:
        return misc
    items = [item for item in misc.split("|") if not re.match("_?$|Spaces?After=", item)]
    if space != " ":
        escaped = "".join(map(_escape, space))
        items.append(f"SpacesAfter={escaped}" if space else "SpaceAfter=No")
    return "|".join(items)


def layers_of(misc: Layer) -> dict[str, Layer]:
    """The layers that stand in MISC in a form that baat writes, and any named entities."""
    names = {"ner"} if _spelling(misc, "ner") else set()  # They may be the only tags of the text.
    for kind, name, simple in set(_LAYER_KEY.findall(_joined(misc))):
        if kind:
            names.add((CLUE if kind == "Parallel" else "") + _unescaped(name))
        elif _is_simple(simple):
            names.add(simple)
    return {
        name: misc.recode(_value(cell, name) for cell in misc.values)
        for name in sorted(names.difference(LAYERS))
    }


def keys_of(misc: Layer) -> list[str]:
    """The keys that can be asked for as layers, in lower case."""
    keys = set(re.findall(r"\|(\w+)=", _joined(misc)))
    return sorted({key.lower() for key in keys} - _NOT_LAYERS)


def layer_of_key(misc: Layer, key: str) -> Layer | None:
    """The values of a key in any letter case, or None if no word has that key."""
    if not _spelling(misc, key):
        return None
    return misc.recode(value_of_key(cell, key) for cell in misc.values)


def value_of_key(misc: str, key: str) -> str:
    found = _item(key).search(f"|{misc}")
    return _unescaped(found[2]) if found else ""


def layer_name(title: str, taken: Collection[str]) -> str:
    """The layer for a column of a table: its title in lower case, with a number if that is taken.

    >>> layer_name("NER", []), layer_name("Space", ["space"])
    ('ner', 'space_2')
    """
    name = " ".join(title.lower().split())
    candidates = chain([name], (f"{name}_{number}" for number in count(2)))
    return next(candidate for candidate in candidates if candidate not in taken)


def value_setter(layer: str, misc: Layer) -> Callable[[str, str], str]:
    """``with_value`` for one layer, under the key that this MISC column already has for it."""
    key = _spelling(misc, layer)
    return lambda cell, value: with_value(layer, cell, value, key)


def with_value(layer: str, misc: str, value: str, key: str = "") -> str:
    """MISC with a word's value in that layer, in the place of any earlier value."""
    if _value(misc, layer) == value:
        return misc
    bracketed = _bracketed(layer)
    key = key or (layer if _is_simple(layer) else bracketed)
    new = value and f"{key}={_IN_VALUE.sub(lambda match: _escape(match[0]), value)}"
    items = []
    for item in misc.split("|"):
        if item.startswith(f"{bracketed}=") or _item(layer).match(f"|{item}"):
            item, new = new, ""
        items.append(item)
    return "|".join(filter(None, [*items, new]))


def _value(misc: str, layer: str) -> str:
    _, found, rest = f"|{misc}".rpartition(f"|{_bracketed(layer)}=")
    return _unescaped(rest.partition("|")[0]) if found else value_of_key(misc, layer)


def _is_simple(name: str) -> bool:
    return bool(_SIMPLE_NAME.fullmatch(name)) and name not in _RESERVED


@lru_cache
def _bracketed(layer: str) -> str:
    kind = "Parallel" if layer.startswith(CLUE) else "Layer"
    return f"{kind}[{_IN_NAME.sub(lambda match: _escape(match[0]), layer.removeprefix(CLUE))}]"


@lru_cache
def _item(key: str) -> re.Pattern[str]:
    """Finds ``|key=value`` in any letter case, and gives the key as it is spelt and the value."""
    if key.lower() in _NOT_LAYERS or _IN_NAME.search(key):
        return re.compile("(?!)")  # This matches nothing.
    return re.compile(rf"\|({re.escape(key)})=([^|]*)", re.IGNORECASE)


def _spelling(misc: Layer, key: str) -> str:
    """The key as this MISC column spells it, or "" if it has no such key."""
    found = None if key in _NOT_LAYERS else _item(key).search(_joined(misc))
    return found[1] if found else ""


def _joined(misc: Layer) -> str:
    """All the items of the column, each after a bar, so that one search covers them."""
    return "|" + "|".join(misc.values)


def _escape(character: str) -> str:
    return _ESCAPES.get(character, f"\\u{ord(character):04X}")


def _unescaped(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        escape = match[0]
        return chr(int(escape[2:], 16)) if len(escape) == 6 else _UNESCAPES.get(escape, escape)

    return re.sub(r"\\u[0-9A-Fa-f]{4}|\\.", character, text)
