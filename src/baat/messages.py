"""Translatable messages: an English template, and the values that fill it.

The library does not know the user's language. The command line prints a message in English. The
workbench first looks the template up in its catalogue, and then fills in the values.
"""

from collections.abc import Callable, Iterable
from numbers import Integral, Real
from typing import TypeAlias

MAX_PART = 600
"""The most characters that a message quotes in one part, however long the line in the file is."""

Part: TypeAlias = "str | int | float | Message | list[Part]"


class Message:
    """A template in the syntax of ``str.format``, and its named parts.

    A part is a text, a number, another message, or a list of these, which is shown with commas.
    Only templates are translated, so a word of English in a part must be a ``Message`` too.
    A template that is given no parts is shown as it is, with any braces in it.

    >>> str(Message("{word!r} has no tag.", word="kër") + Message("Add one."))
    "'kër' has no tag. Add one."
    """

    def __init__(self, template: str, /, **parts: object) -> None:
        self.template = str(template)
        self.parts = {name: _as_part(value) for name, value in parts.items()}

    def text(self, reword: Callable[[str], str] = str) -> str:
        """The message in English. ``reword`` is applied to the template of a ``Technical`` one."""
        template = reword(self.template) if isinstance(self, Technical) else self.template
        if not self.parts:
            return template
        values = {name: _part_in_english(part, reword) for name, part in self.parts.items()}
        return template.format_map(values).strip(" ")

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(self.template)

    def __add__(self, other: "Message | None") -> "Message":
        """This sentence followed by another, if there is another."""
        return Message("{first} {second}", first=self, second=other) if other else self


class Technical(Message):
    """A message for people who use Python or the command line, and not for the workbench.

    It names a parameter, a function or pip, or it quotes the English text of another library. Write
    a parameter as `encoding=` or `encoding='cp1252'`, and a function as `baat.train`, with the
    backticks. The command line prints these as --encoding cp1252 and `baat train`. The workbench
    shows the message ``elsewhere`` instead, or nothing if there is none.
    """

    def __init__(
        self, template: str, /, *, elsewhere: Message | None = None, **parts: object
    ) -> None:
        super().__init__(template, **parts)
        self.elsewhere = elsewhere


def at_line(file: str, line: int | None) -> Message:
    """A place in a file, for use as a part."""
    return Message("{file}, line {line}", file=file, line=line)


def either(choices: Iterable[str]) -> "str | Message":
    """The choices with "or" between them, for use as a part."""
    first, *others = choices
    return Message("{first} or {second}", first=first, second=either(others)) if others else first


def one_line(text: str) -> str:
    """The text without line breaks, and without its middle if it is very long."""
    if len(text) > MAX_PART:
        text = f"{text[: MAX_PART // 2]}…{text[-MAX_PART // 4 :]}"
    return " ".join(text.splitlines())


def _as_part(value: object) -> Part:
    """The value as plain data of a bounded size, which can be pickled and stored as JSON."""
    if isinstance(value, Message):
        return value
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real):
        return float(value)
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return _first_items(value)
    return one_line("" if value is None else str(value))


def _first_items(values: Iterable[object]) -> list[Part]:
    """As many of the values as fit in ``MAX_PART`` characters, with "…" if more remain."""
    items: list[Part] = []
    length = 0
    for item in map(_as_part, values):
        length += len(f"{item}, ")
        if items and length > MAX_PART:
            return [*items, "…"]
        items.append(item)
    return items


def _part_in_english(part: Part, reword: Callable[[str], str]) -> object:
    if isinstance(part, list):
        return ", ".join(str(_part_in_english(item, reword)) for item in part)
    return part.text(reword) if isinstance(part, Message) else part
