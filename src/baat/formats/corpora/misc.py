"""CoNLL-U's MISC column, which holds spacing and every layer that has no column of its own.

A translation's tags stand there as ``Parallel[fra]=ADP+DET``, and any other layer as
``Layer[gloss]=child``.
"""

import re
from collections.abc import Collection
from itertools import chain, count

from baat.corpus import Layer
from baat.corpus.aligned_tags import CLUE

_ITEM = re.compile(r"(?<![^|])(Parallel|Layer)\[([^\]|]+)\]=([^|]*)")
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


def layers_of(misc: Layer, reserved: Collection[str]) -> dict[str, Layer]:
    """The layers that stand in MISC, except those with a ``reserved`` name."""
    found = [_values(value) if "]=" in value else {} for value in misc.values]
    return {
        name: misc.recode(values.get(name, "") for values in found)
        for name in sorted(set[str]().union(*found).difference(reserved))
    }


def layer_name(title: str, taken: Collection[str]) -> str:
    """The layer for a column of a table: its title in lower case, with a number if that is taken.

    >>> layer_name("NER", []), layer_name("Space", ["space"])
    ('ner', 'space_2')
    """
    name = " ".join(title.lower().split())
    candidates = chain([name], (f"{name}_{number}" for number in count(2)))
    return next(candidate for candidate in candidates if candidate not in taken)


def with_value(layer: str, misc: str, value: str) -> str:
    """MISC with a word's value in that layer."""
    kind = "Parallel" if layer.startswith(CLUE) else "Layer"
    name = _IN_NAME.sub(lambda match: _escape(match[0]), layer.removeprefix(CLUE))
    key, items = f"{kind}[{name}]=", misc.split("|")
    new = value and key + _IN_VALUE.sub(lambda match: _escape(match[0]), value)
    if new and new in items:
        return misc
    return "|".join(filter(None, [*(item for item in items if not item.startswith(key)), new]))


def _values(misc: str) -> dict[str, str]:
    return {
        (CLUE if kind == "Parallel" else "") + _unescaped(name): _unescaped(value)
        for kind, name, value in _ITEM.findall(misc)
    }


def _escape(character: str) -> str:
    return _ESCAPES.get(character, f"\\u{ord(character):04X}")


def _unescaped(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        escape = match[0]
        return chr(int(escape[2:], 16)) if len(escape) == 6 else _UNESCAPES.get(escape, escape)

    return re.sub(r"\\u[0-9A-Fa-f]{4}|\\.", character, text)
