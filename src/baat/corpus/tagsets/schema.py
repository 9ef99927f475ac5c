"""What a tagset consists of, and its layout as plain values in a TOML file or a model."""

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
RESERVED_LEVELS = ("xpos", "feats", "main")
_KINDS = {
    str: Message("text in quotation marks"),
    bool: Message("true or false"),
    list: Message("a list"),
    dict: Message("a table"),
}
EXAMPLES = 5
"""How many examples a tag gets when they are gathered rather than written."""
FILLER = "-"
"""The sub-tag that only holds a place, in tagsets that go by position."""


@dataclass(frozen=True)
class Tag:
    description: str = ""
    examples: tuple[str, ...] = ()
    open: bool | None = None
    """Whether new words join this class freely, as they do nouns; ``None`` if nobody has said."""
    levels: Mapping[str, str] = field(default_factory=dict)
    """What the tag becomes at each coarser level, ``upos`` among them."""
    takes: tuple[str, ...] = ()
    """Of a main class: the groups of sub-tags that follow it, such as ``case?``."""
    main: str = ""
    """Of a combination that is listed for its own examples or levels: its main class."""
    reconstructed: str = ""
    """Why the code is uncertain, if it is."""

    @property
    def upos(self) -> str | None:
        return self.levels.get("upos")


@dataclass(frozen=True, repr=False)
class TagsetDefinition:
    """The content of a tagset. ``Tagset`` adds all that can be done with it."""

    name: str
    tags: Mapping[str, Tag]
    description: str = ""
    subtags: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By group, each sub-tag's description."""
    separator: str = ""
    """What stands before each sub-tag."""
    coarser: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By level, the descriptions of its tags."""
    model_written: tuple[str, ...] = ()
    """The levels whose mapping a language model wrote, rather than the tagset's authors."""

    @cached_property
    def layer(self) -> str:
        """The column of CoNLL-U in which these tags belong."""
        return "upos" if self.tags.keys() <= set(UPOS) and not self.subtags else "xpos"

    @cached_property
    def levels(self) -> tuple[str, ...]:
        """The levels that ``to_level`` knows."""
        names = [name for tag in self.tags.values() for name in tag.levels]
        universal = ["upos", "universal"] * (self.layer == "upos" or "upos" in names)
        own = [name for name in names if name not in universal]
        return tuple(dict.fromkeys(["main"] * bool(self.subtags) + own + universal))


class Flaw(InputError, ValueError):
    """What is wrong with a tagset. ``keys`` lead to the place, so that a reader can name a line."""

    def __init__(self, message: str | Message, *keys: str) -> None:
        super().__init__(message)
        self.keys = keys


def state_of(tagset: TagsetDefinition) -> dict[str, Any]:
    def filled(values: Mapping[str, Any]) -> dict[str, Any]:
        kept = {key: value for key, value in values.items() if value or value is False}
        return {key: list(it) if isinstance(it, tuple) else it for key, it in kept.items()}

    def entry(tag: Tag) -> dict[str, Any]:
        return filled({it.name: getattr(tag, it.name) for it in fields(tag)} | {"levels": None})

    head = ("name", "description", "separator", "model_written")
    return filled(
        {key: getattr(tagset, key) for key in head}
        | {
            "tags": {code: entry(tag) | dict(tag.levels) for code, tag in tagset.tags.items()},
            "subtags": {name: dict(group) for name, group in tagset.subtags.items()},
            "levels": {name: dict(level) for name, level in tagset.coarser.items()}
            | {name: {} for name in tagset.levels if _undeclared(name, tagset.coarser)},
        }
    )


def from_state(state: Mapping[str, Any]) -> TagsetDefinition:
    head = {"name": str, "description": str, "separator": str, "model_written": list}
    _check_keys(state, head | dict.fromkeys(["tags", "subtags", "levels"], dict))
    subtags, levels = _descriptions(state, "subtags"), _descriptions(state, "levels")
    for name in levels:
        if name in RESERVED_LEVELS or name in {it.name for it in fields(Tag)}:
            raise Flaw(
                Message("a level cannot be called {name!r}. Rename it.", name=name), "levels", name
            )
    tagset = TagsetDefinition(
        state.get("name", ""),
        {code: _tag(code, entry, levels) for code, entry in state.get("tags", {}).items()},
        state.get("description", ""),
        subtags,
        state.get("separator", ""),
        {name: level for name, level in levels.items() if level},
        tuple(state.get("model_written", ())),
    )
    _check_groups(tagset)
    return tagset


def _undeclared(level: str, declared: Mapping[str, Any]) -> bool:
    return level not in (*declared, "main", "upos", "universal")


def _tag(code: str, entry: Any, declared: Mapping[str, Any]) -> Tag:
    _check_code(code, "tags", code)
    entry = {"description": entry} if isinstance(entry, str) else entry
    if not isinstance(entry, dict):
        raise Flaw(
            Message("the tag {code} needs a description or a table.", code=code), "tags", code
        )
    names = [*declared, "upos", "universal"]
    texts = dict.fromkeys(["description", "main", "reconstructed", *names], str)
    _check_keys(entry, texts | {"examples": list, "takes": list, "open": bool}, "tags", code)
    levels = {name: target for name, target in entry.items() if name in names}
    for name, target in levels.items():
        _check_code(target, "tags", code, name)
    own: dict[str, Any] = {
        key: tuple(it) if isinstance(it, list) else it for key, it in entry.items()
    }
    return Tag(levels=levels, **{key: it for key, it in own.items() if key not in levels})


def _descriptions(state: Mapping[str, Any], key: str) -> dict[str, dict[str, str]]:
    tables = state.get(key, {})
    _check_keys(tables, dict.fromkeys(tables, dict), key)
    for name, table in tables.items():
        _check_keys(table, dict.fromkeys(table, str), key, name)
        for code in [name, *table]:
            _check_code(code, key, name, code)
    return {name: dict(table) for name, table in tables.items()}


def _check_keys(table: Mapping[str, Any], kinds: Mapping[str, type], *path: str) -> None:
    for key, value in table.items():
        if key not in kinds:
            close = get_close_matches(key.lower(), kinds, 1)
            if close:
                advice = Message("Did you mean {nearest}?", nearest=close[0])
            elif path:
                advice = Message(
                    "Use {choices}; [levels.{key}] declares a level.", choices=kinds, key=key
                )
            else:
                advice = Message("Use {choices}; tags go under [tags].", choices=kinds)
            raise Flaw(Message("{key!r} means nothing here.", key=key) + advice, *path, key)
        if not isinstance(value, kinds[key]):
            raise Flaw(
                Message("{key} must be {kind}.", key=key, kind=_KINDS[kinds[key]]), *path, key
            )
        if isinstance(value, list) and not all(isinstance(item, str) for item in value):
            raise Flaw(
                Message("each item of {key} must be {kind}.", key=key, kind=_KINDS[str]), *path, key
            )


def _check_code(code: str, *path: str) -> None:
    if not code.strip() or len(code) > codes.MAX_LENGTH or "\t" in code or "\n" in code:
        message = Message(
            "{code!r} cannot be a code, which has 1 to {limit} characters, with no tab or line "
            "break.",
            code=code[:20],
            limit=codes.MAX_LENGTH,
        )
        raise Flaw(message, *path)


def _check_groups(tagset: TagsetDefinition) -> None:
    for code, tag in tagset.tags.items():
        if len(tag.takes) > MAX_SLOTS:
            raise Flaw(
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
                raise Flaw(message, "tags", code, "takes")
