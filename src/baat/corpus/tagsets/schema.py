"""The data of a tagset, and its conversion to and from the plain values in a TOML file.

A model stores its tagset as the same values, which are called the tagset's state.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from functools import cached_property
from typing import Any

from baat.corpus.arrays import UPOS
from baat.corpus.tagsets import codes
from baat.errors import InputError
from baat.messages import Message

MAX_SLOTS = 50
"""The most groups of sub-tags that can follow a main class."""
RESERVED_LEVELS = ("xpos", "feats", "main")
_TYPE_NAMES = {
    str: Message("text in quotation marks"),
    bool: Message("true or false"),
    list: Message("a list"),
    dict: Message("a table"),
}
EXAMPLES = 5
"""How many example words a tag gets when baat chooses them."""
FILLER = "-"
"""In a positional tag such as ``NNN-3SN--``, this fills each position that has no value."""
_FEATURE = re.compile(
    r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?=[A-Z0-9][A-Za-z0-9]*(,[A-Z0-9][A-Za-z0-9]*)*"
)
"""One feature as Universal Dependencies writes it, such as ``Number[psor]=Sing``."""


@dataclass(frozen=True)
class Tag:
    """One entry of a tagset.

    It is a simple tag, a main class that sub-tags can follow, or a combination of a main class and
    sub-tags.
    """

    description: str = ""
    examples: tuple[str, ...] = ()
    open: bool | None = None
    """Whether this is an open word class, such as nouns. It is ``None`` if that is not known."""
    levels: Mapping[str, str] = field(default_factory=dict)
    """What the tag becomes at each coarser level, ``upos`` among them."""
    takes: tuple[str, ...] = ()
    """For a main class, its slots: the groups of sub-tags that follow it, such as ``case?``."""
    main: str = ""
    """For a combination, its main class. It is listed only to give it examples or levels."""
    reconstructed: str = ""
    """Why the code is uncertain, if it is."""
    # Features are not compared, so that a model from before they were added keeps its tagset.
    feats: str = field(default="", compare=False)
    """The tag's own features, as in CoNLL-U. ``Tagset.feats`` adds those of its sub-tags."""

    @property
    def upos(self) -> str | None:
        return self.levels.get("upos")


_TAG_FIELDS = [tag_field.name for tag_field in fields(Tag)]


@dataclass(frozen=True, repr=False)
class TagsetDefinition:
    """The data of a tagset. The subclass ``Tagset`` adds the methods."""

    name: str
    tags: Mapping[str, Tag]
    description: str = ""
    subtags: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For each group of sub-tags, the description of each code."""
    separator: str = ""
    """What stands before each sub-tag."""
    coarser: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For each coarser level, the description of each of its tags."""
    model_written: tuple[str, ...] = ()
    """The levels whose mapping a language model wrote, rather than the tagset's authors."""
    subtag_feats: Mapping[str, Mapping[str, str]] = field(default_factory=dict, compare=False)
    """For each group of sub-tags, the features of each code that has any."""

    @cached_property
    def layer(self) -> str:
        """The column of CoNLL-U in which these tags belong."""
        return "upos" if self.tags.keys() <= set(UPOS) and not self.subtags else "xpos"

    @cached_property
    def levels(self) -> tuple[str, ...]:
        """The names of the coarser levels that the tags can be mapped to."""
        names = [name for tag in self.tags.values() for name in tag.levels]
        main = ["main"] if self.subtags else []
        standard = ["upos", "universal"] if self.layer == "upos" or "upos" in names else []
        custom = [name for name in names if name not in standard]
        return tuple(dict.fromkeys(main + custom + standard))


class TagsetError(InputError, ValueError):
    """An error in the definition of a tagset.

    ``keys`` is the path of TOML keys to the wrong value. The file's reader finds the line from it.
    """

    def __init__(self, message: str | Message, *keys: str) -> None:
        super().__init__(message)
        self.keys = keys


def state_of(tagset: TagsetDefinition) -> dict[str, Any]:
    """The tagset as plain values, laid out as in a TOML file."""
    tags = {}
    for code, tag in tagset.tags.items():
        values = {key: getattr(tag, key) for key in _TAG_FIELDS if key != "levels"}
        tags[code] = _without_empty_values(values) | dict(tag.levels)
    levels = {name: dict(level) for name, level in tagset.coarser.items()}
    levels |= {name: {} for name in tagset.levels if _is_undeclared(name, tagset.coarser)}
    return _without_empty_values(
        {
            "name": tagset.name,
            "description": tagset.description,
            "separator": tagset.separator,
            "model_written": tagset.model_written,
            "tags": tags,
            "subtags": {name: dict(group) for name, group in tagset.subtags.items()},
            "feats": {name: dict(group) for name, group in tagset.subtag_feats.items()},
            "levels": levels,
        }
    )


def _without_empty_values(values: Mapping[str, Any]) -> dict[str, Any]:
    """Drop the empty values, but not ``False``. Tuples become lists, as they are in JSON."""
    return {
        key: list(value) if isinstance(value, tuple) else value
        for key, value in values.items()
        if value or value is False
    }


def from_state(state: Mapping[str, Any]) -> TagsetDefinition:
    """The reverse of ``state_of``. Raises ``TagsetError`` for a wrong key or type of value."""
    text_keys = dict.fromkeys(["name", "description", "separator"], str)
    table_keys = dict.fromkeys(["tags", "subtags", "feats", "levels"], dict)
    _check_keys(state, text_keys | {"model_written": list} | table_keys)
    subtags = _read_descriptions(state, "subtags")
    levels = _read_descriptions(state, "levels")
    for name in levels:
        if name in RESERVED_LEVELS or name in _TAG_FIELDS:
            raise TagsetError(
                Message("a level cannot be called {name!r}. Rename it.", name=name), "levels", name
            )
    tagset = TagsetDefinition(
        name=state.get("name", ""),
        tags={
            code: _read_tag(code, entry, levels) for code, entry in state.get("tags", {}).items()
        },
        description=state.get("description", ""),
        subtags=subtags,
        separator=state.get("separator", ""),
        coarser={name: level for name, level in levels.items() if level},
        model_written=tuple(state.get("model_written", ())),
        subtag_feats=_read_subtag_feats(state, subtags),
    )
    _check_groups(tagset)
    return tagset


def _is_undeclared(level: str, declared: Mapping[str, Any]) -> bool:
    """Whether a level needs a table under ``[levels]`` and has none. Standard levels need none."""
    return level not in (*declared, "main", "upos", "universal")


def _read_tag(code: str, entry: Any, declared_levels: Mapping[str, Any]) -> Tag:
    """Check and convert one entry of ``[tags]``, which is a description or a table."""
    _check_code(code, "tags", code)
    entry = {"description": entry} if isinstance(entry, str) else entry
    if not isinstance(entry, dict):
        raise TagsetError(
            Message("the tag {code} needs a description or a table.", code=code), "tags", code
        )
    level_names = [*declared_levels, "upos", "universal"]
    text_keys = dict.fromkeys(["description", "main", "reconstructed", "feats", *level_names], str)
    _check_keys(entry, text_keys | {"examples": list, "takes": list, "open": bool}, "tags", code)
    levels = {name: target for name, target in entry.items() if name in level_names}
    for name, target in levels.items():
        _check_code(target, "tags", code, name)
    _check_feats(entry.get("feats", ""), "tags", code, "feats")
    values: dict[str, Any] = {
        key: tuple(value) if isinstance(value, list) else value
        for key, value in entry.items()
        if key not in levels
    }
    return Tag(levels=levels, **values)


def _read_descriptions(state: Mapping[str, Any], key: str) -> dict[str, dict[str, str]]:
    """Check and copy ``[subtags]`` or ``[levels]``: named tables of codes and descriptions."""
    tables = state.get(key, {})
    _check_keys(tables, dict.fromkeys(tables, dict), key)
    for name, table in tables.items():
        _check_keys(table, dict.fromkeys(table, str), key, name)
        for code in [name, *table]:
            _check_code(code, key, name, code)
    return {name: dict(table) for name, table in tables.items()}


def _read_subtag_feats(
    state: Mapping[str, Any], subtags: Mapping[str, Mapping[str, str]]
) -> dict[str, dict[str, str]]:
    """Check and copy ``[feats]``, which has a table for each group of sub-tags."""
    groups = _read_descriptions(state, "feats")
    for group, table in groups.items():
        for code, feats in table.items():
            if code not in subtags.get(group, ()):
                message = Message("[subtags.{group}] has no {code!r}.", group=group, code=code)
                raise TagsetError(message, "feats", group, code)
            _check_feats(feats, "feats", group, code)
    return groups


def _check_feats(feats: str, *path: str) -> None:
    if feats and not all(map(_FEATURE.fullmatch, feats.split("|"))):
        message = Message(
            "{feats!r} is not a list of features. Write them like Case=Abl|Number=Plur.",
            feats=feats[:60],
        )
        raise TagsetError(message, *path)


def _check_keys(table: Mapping[str, Any], types: Mapping[str, type], *path: str) -> None:
    """Check that a table has only the keys in ``types``, with values of those types.

    ``path`` has the keys that lead to the table.
    """
    for key, value in table.items():
        if key not in types:
            close = get_close_matches(key.lower(), types, 1)
            if close:
                advice = Message("Did you mean {nearest}?", nearest=close[0])
            elif path:
                advice = Message(
                    "Use {choices}; [levels.{key}] declares a level.", choices=types, key=key
                )
            else:
                advice = Message("Use {choices}; tags go under [tags].", choices=types)
            raise TagsetError(Message("{key!r} means nothing here.", key=key) + advice, *path, key)
        if not isinstance(value, types[key]):
            raise TagsetError(
                Message("{key} must be {kind}.", key=key, kind=_TYPE_NAMES[types[key]]), *path, key
            )
        if isinstance(value, list) and not all(isinstance(item, str) for item in value):
            raise TagsetError(
                Message("each item of {key} must be {kind}.", key=key, kind=_TYPE_NAMES[str]),
                *path,
                key,
            )


def _check_code(code: str, *path: str) -> None:
    if not code.strip() or len(code) > codes.MAX_LENGTH or "\t" in code or "\n" in code:
        message = Message(
            "{code!r} cannot be a code, which has 1 to {limit} characters, with no tab or line "
            "break.",
            code=code[:20],
            limit=codes.MAX_LENGTH,
        )
        raise TagsetError(message, *path)


def _check_groups(tagset: TagsetDefinition) -> None:
    """Check that every group of sub-tags that a main class takes is defined."""
    for code, tag in tagset.tags.items():
        if len(tag.takes) > MAX_SLOTS:
            raise TagsetError(
                Message("a tag takes at most {limit} groups.", limit=MAX_SLOTS),
                "tags",
                code,
                "takes",
            )
        for group in map(codes.group_of, tag.takes):
            if group not in tagset.subtags:
                message = Message(
                    "{code} takes {group!r}, but there is no [subtags.{group}].",
                    code=code,
                    group=group,
                )
                raise TagsetError(message, "tags", code, "takes")
