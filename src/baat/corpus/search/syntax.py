"""Reading a pattern: CQL, and the short form in which a bare name is a tag or a word."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from baat.errors import InputError
from baat.messages import Message

MAX_LENGTH = 2000
MAX_DEPTH = 20
MAX_TESTS = 64
MAX_WORDS = 64
"""With repetitions written out. Each is a bit of one machine word."""

T = TypeVar("T")

_BARE = r"""(?:\.[*+]|[^\s\[\](){}|?*+"“”«»@<>])+"""
# Word processors curl quotation marks, and French ones put spaces inside them.
_STRING = r""""((?:\\.|[^"\\])*)"|[“”]([^“”]*)[“”]|«\s?([^»]*?)\s?»"""
_REPEATS = {"?": (0, 1), "*": (0, None), "+": (1, None)}


class PatternError(InputError):
    """``column`` is where in the pattern the problem is, counting from 0."""

    def __init__(self, problem: str | Message, column: int) -> None:
        problem = problem if isinstance(problem, Message) else Message(problem)
        super().__init__(
            Message(
                "in the pattern, at character {column}: {problem}",
                column=column + 1,
                problem=problem,
            )
        )
        self.problem, self.column = problem, column


@dataclass(frozen=True)
class Test:
    attribute: str
    """Empty for a bare name."""
    value: str
    flags: str
    column: int


@dataclass(frozen=True)
class Logic:
    operator: str
    """``&``, ``|`` or ``!``. With nothing to join, ``&`` is true of every word."""
    parts: tuple["Condition", ...] = ()


Condition = Test | Logic


@dataclass(frozen=True)
class Slot:
    """One word, or the edge ``<s>`` or ``</s>``."""

    condition: Condition | str
    marked: bool = False


@dataclass(frozen=True)
class Group:
    parts: tuple["Node", ...]
    alternatives: bool


@dataclass(frozen=True)
class Repeat:
    part: "Node"
    least: int
    most: int | None

    @property
    def copies(self) -> int:
        return self.most or max(self.least, 1)


Node = Slot | Group | Repeat


def parse(pattern: str) -> Node:
    if len(pattern) > MAX_LENGTH:
        raise PatternError(
            Message("a pattern may have {limit:,} characters at most.", limit=MAX_LENGTH),
            MAX_LENGTH,
        )
    if "\0" in pattern:
        raise PatternError("remove the null character.", pattern.index("\0"))
    parser = _Parser(pattern)
    node = parser.alternatives()
    if not parser.take(r"\Z"):
        raise parser.unexpected()
    return node


def quote(text: str) -> str:
    """A value that matches exactly this text, for building patterns."""
    return '"' + re.sub(r'[\\"|.?*+^$()\[\]{}]', r"\\\g<0>", text) + '"'


def _width(node: Node) -> int:
    if isinstance(node, Repeat):
        return node.copies * _width(node.part)
    return 1 if isinstance(node, Slot) else sum(map(_width, node.parts))


def _unclosed(opening: re.Match[str]) -> Message:
    return Message("add ) to close the ( at character {column}.", column=opening.end())


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.place = self.depth = self.tests = self.marks = 0

    def sees(self, token: str) -> re.Match[str] | None:
        self.place = len(self.text) - len(self.text[self.place :].lstrip())
        return re.compile(token).match(self.text, self.place)

    def take(self, token: str) -> re.Match[str] | None:
        if found := self.sees(token):
            self.place = found.end()
        return found

    def expect(self, token: str, problem: Message) -> re.Match[str]:
        if found := self.take(token):
            return found
        raise PatternError(problem, self.place)

    def unexpected(self) -> PatternError:
        if self.sees(r"\Z"):
            return PatternError('a word, a tag or a test like [tag="NOUN"] is missing.', self.place)
        if self.sees('["“”«]'):
            return PatternError("this quotation mark is never closed.", self.place)
        sign = self.text[self.place]
        return PatternError(
            Message(
                "{sign} cannot stand here. To find it, write {quoted}.",
                sign=sign,
                quoted=quote(sign),
            ),
            self.place,
        )

    @contextmanager
    def nested(self) -> Iterator[None]:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise PatternError(
                Message("brackets may be nested {limit} deep at most.", limit=MAX_DEPTH), self.place
            )
        yield
        self.depth -= 1

    def separated(self, part: Callable[[], T], separator: str) -> tuple[T, ...]:
        parts = [part()]
        while self.take(separator):
            parts.append(part())
        return tuple(parts)

    def bounded(self, node: Node) -> Node:
        if _width(node) > MAX_WORDS:
            problem = Message(
                "with its repetitions written out, a pattern may name {limit} words.",
                limit=MAX_WORDS,
            )
            raise PatternError(problem + Message("Use * or + for more."), self.place - 1)
        return node

    def alternatives(self) -> Node:
        return self.bounded(Group(self.separated(self.sequence, r"\|"), alternatives=True))

    def sequence(self) -> Node:
        return Group(self.separated(self.repeated, r"(?![|)]|\Z)"), alternatives=False)

    def repeated(self) -> Node:
        part = self.item()
        if sign := self.take(r"[?*+]"):
            return Repeat(part, *_REPEATS[sign[0]])
        if not self.sees(r"\{"):
            return part
        advice = Message("write a repetition as {2}, {1,3} or {2,}.")
        count = self.expect(r"\{\s*(\d*)\s*(?:,\s*(\d*)\s*)?\}", advice)
        least, limit = int(count[1] or 0), count[1] if count[2] is None else count[2]
        most = int(limit) if limit else None
        if not (count[1] or limit) or (most is not None and most < max(least, 1)):
            raise PatternError(advice, count.start())
        return self.bounded(Repeat(part, least, most))

    def item(self) -> Node:
        if edge := self.take("</?s>"):
            return Slot(edge[0])
        if opening := self.take(r"\("):
            with self.nested():
                node = self.alternatives()
            self.expect(r"\)", _unclosed(opening))
            return node
        if mark := self.take("@"):
            self.marks += 1
            if self.marks > 1 or self.sees(r"[(<]"):
                raise PatternError('@ marks one word only, as in DET @[tag="A|B"].', mark.start())
        return Slot(self.word(), marked=bool(mark))

    def word(self) -> Condition:
        if self.take(r"\[\s*\]"):
            return Logic("&")
        if self.take(r"\["):
            condition = self.either()
            self.expect(r"\]", Message("add ] to close the word, or join tests with & or |."))
            return condition
        if self.sees(_STRING):
            return self.test("word", self.place)
        if not (bare := self.take(_BARE)):
            raise self.unexpected()
        if self.sees('["“«]') and bare[0].endswith("="):
            raise PatternError('put a test in square brackets: [tag="NOUN"].', bare.start())
        return Test("", bare[0], "", bare.start())

    def either(self) -> Condition:
        return Logic("|", self.separated(self.both, r"\|"))

    def both(self) -> Condition:
        return Logic("&", self.separated(self.single, "&"))

    def single(self) -> Condition:
        if self.take("!"):
            with self.nested():
                return Logic("!", (self.single(),))
        if opening := self.take(r"\("):
            with self.nested():
                condition = self.either()
            self.expect(r"\)", _unclosed(opening))
            return condition
        name = self.expect(
            r"\w[\w:.-]*(?:\[\w+\])?", Message('write a test here, such as tag="NOUN".')
        )
        sign = self.expect(
            "!=|==?", Message('= is missing. Write a test as [tag="{name}"].', name=name[0])
        )
        test = self.test(name[0], name.start())
        return Logic("!", (test,)) if sign[0] == "!=" else test

    def test(self, attribute: str, column: int) -> Test:
        advice = Message(
            'put the value between two quotation marks: {attribute}="...".', attribute=attribute
        )
        string = self.expect(_STRING + r"|'((?:\\.|[^'\\])*)'", advice)
        advice = Message("the flags are %c, %d and %l.")
        flags = self.expect(r"%[cdl]+\b", advice)[0] if self.sees("%") else ""
        self.tests += 1
        if self.tests > MAX_TESTS:
            problem = Message(
                'a pattern may have {limit} tests. List values in one: word="a|b|c".',
                limit=MAX_TESTS,
            )
            raise PatternError(problem, column)
        return Test(
            attribute, string[string.lastindex or 0], "".join(sorted(set(flags[1:]))), column
        )
