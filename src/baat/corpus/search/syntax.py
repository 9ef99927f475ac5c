"""A recursive descent parser for search patterns.

Patterns are in the Corpus Query Language (CQL). There is also a short form, in which a bare name is
a tag or a word. Each rule of the grammar is a method of ``_Parser``::

    alternatives = sequence ("|" sequence)*
    sequence     = repetition+
    repetition   = item ("?" | "*" | "+" | "{m,n}")?
    item         = "<s>" | "</s>" | "(" alternatives ")" | "@"? word
    word         = "[" disjunction? "]" | quoted string | bare name
    disjunction  = conjunction ("|" conjunction)*
    conjunction  = operand ("&" operand)*
    operand      = "!" operand | "(" disjunction ")" | attribute ("=" | "!=") test
    test         = quoted string, with optional flags such as %c
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from baat.errors import InputError
from baat.messages import Message

MAX_LENGTH = 2000
"""The most characters in a pattern. This and the next two limits bound the time of a search."""
MAX_DEPTH = 20
"""How deeply brackets may be nested."""
MAX_TESTS = 64
"""The most tests of attributes in one pattern."""
MAX_WORDS = 64
"""The most slots in a pattern, after repetitions are expanded. Each is a bit of a 64-bit mask."""

T = TypeVar("T")

_BARE_NAME = r"""(?:\.[*+]|[^\s\[\](){}|?*+"“”«»@<>])+"""
# Word processors curl quotation marks, and French ones put spaces inside them.
_STRING = r""""((?:\\.|[^"\\])*)"|[“”]([^“”]*)[“”]|«\s?([^»]*?)\s?»"""
_REPEATS = {"?": (0, 1), "*": (0, None), "+": (1, None)}


class PatternError(InputError):
    """A mistake in a pattern. ``column`` is its position in the pattern, counting from 0."""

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
    """A test of one attribute of a word, such as ``tag="NOUN"``."""

    attribute: str
    """The attribute's name. It is empty for a bare name, which may be a tag or a word."""
    value: str
    flags: str
    """Any of ``c`` (ignore case), ``d`` (ignore diacritics) and ``l`` (the value is literal)."""
    column: int
    """Where the test begins in the pattern, for error messages."""


@dataclass(frozen=True)
class Logic:
    """Conditions on one word, combined by a Boolean operator."""

    operator: str
    """``&``, ``|`` or ``!``. With nothing to join, ``&`` is true of every word."""
    parts: tuple["Condition", ...] = ()


Condition = Test | Logic


@dataclass(frozen=True)
class Slot:
    """A position in the pattern. It matches one word, or the sentence edge ``<s>`` or ``</s>``."""

    condition: Condition | str
    marked: bool = False
    """Whether ``@`` stands before it."""


@dataclass(frozen=True)
class Group:
    """A sequence of parts or, if ``alternatives`` is true, a choice between them."""

    parts: tuple["Node", ...]
    alternatives: bool


@dataclass(frozen=True)
class Repeat:
    """A part that occurs from ``least`` to ``most`` times. ``None`` means no upper limit."""

    part: "Node"
    least: int
    most: int | None

    @property
    def copies(self) -> int:
        """How many copies of the part the automaton needs."""
        return self.most or max(self.least, 1)


Node = Slot | Group | Repeat


def parse(pattern: str) -> Node:
    """The syntax tree of a pattern. Raises ``PatternError`` if the pattern is not valid."""
    if len(pattern) > MAX_LENGTH:
        raise PatternError(
            Message("a pattern may have {limit:,} characters at most.", limit=MAX_LENGTH),
            MAX_LENGTH,
        )
    if "\0" in pattern:
        raise PatternError("remove the null character.", pattern.index("\0"))
    parser = _Parser(pattern)
    node = parser.alternatives()
    if not parser.accept(r"\Z"):
        raise parser.unexpected()
    return node


def quote(text: str) -> str:
    """A value that matches exactly this text, for building patterns."""
    return '"' + re.sub(r'[\\"|.?*+^$()\[\]{}]', r"\\\g<0>", text) + '"'


def _slot_count(node: Node) -> int:
    """The number of slots in a node, after repetitions are expanded."""
    if isinstance(node, Repeat):
        return node.copies * _slot_count(node.part)
    return 1 if isinstance(node, Slot) else sum(map(_slot_count, node.parts))


def _unclosed(opening: re.Match[str]) -> Message:
    return Message("add ) to close the ( at character {column}.", column=opening.end())


class _Parser:
    """Reads one pattern from left to right. Each ``token`` argument is a regular expression."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0
        self.depth = 0  # How many brackets and negations are open.
        self.test_count = 0
        self.mark_count = 0

    def peek(self, token: str) -> re.Match[str] | None:
        """Skip white space, and match the token without consuming it."""
        self.position = len(self.text) - len(self.text[self.position :].lstrip())
        return re.compile(token).match(self.text, self.position)

    def accept(self, token: str) -> re.Match[str] | None:
        """Consume the token if it comes next."""
        if match := self.peek(token):
            self.position = match.end()
        return match

    def expect(self, token: str, problem: Message) -> re.Match[str]:
        """Consume the token, or raise an error that states ``problem``."""
        if match := self.accept(token):
            return match
        raise PatternError(problem, self.position)

    def unexpected(self) -> PatternError:
        """The error for a position at which no rule of the grammar applies."""
        if self.peek(r"\Z"):
            return PatternError(
                'a word, a tag or a test like [tag="NOUN"] is missing.', self.position
            )
        if self.peek('["“”«]'):
            return PatternError("this quotation mark is never closed.", self.position)
        sign = self.text[self.position]
        return PatternError(
            Message(
                "{sign} cannot stand here. To find it, write {quoted}.",
                sign=sign,
                quoted=quote(sign),
            ),
            self.position,
        )

    @contextmanager
    def nested(self) -> Iterator[None]:
        """Count one more level of nesting, so that the recursion stays within its limit."""
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise PatternError(
                Message("brackets may be nested {limit} deep at most.", limit=MAX_DEPTH),
                self.position,
            )
        yield
        self.depth -= 1

    def separated(self, parse_part: Callable[[], T], separator: str) -> tuple[T, ...]:
        """Parse one or more parts, with the token ``separator`` between them."""
        parts = [parse_part()]
        while self.accept(separator):
            parts.append(parse_part())
        return tuple(parts)

    def check_size(self, node: Node) -> Node:
        """Return the node, unless it has more slots than the automaton can hold."""
        if _slot_count(node) > MAX_WORDS:
            problem = Message(
                "with its repetitions written out, a pattern may name {limit} words.",
                limit=MAX_WORDS,
            )
            raise PatternError(problem + Message("Use * or + for more."), self.position - 1)
        return node

    def alternatives(self) -> Node:
        return self.check_size(Group(self.separated(self.sequence, r"\|"), alternatives=True))

    def sequence(self) -> Node:
        # No character separates the parts. They continue until a |, a ) or the end of the pattern.
        return Group(self.separated(self.repetition, r"(?![|)]|\Z)"), alternatives=False)

    def repetition(self) -> Node:
        part = self.item()
        if sign := self.accept(r"[?*+]"):
            return Repeat(part, *_REPEATS[sign[0]])
        if not self.peek(r"\{"):
            return part
        advice = Message("write a repetition as {2}, {1,3} or {2,}.")
        count = self.expect(r"\{\s*(\d*)\s*(?:,\s*(\d*)\s*)?\}", advice)
        lower = count[1]
        upper = lower if count[2] is None else count[2]  # {2} means the same as {2,2}.
        least = int(lower or 0)
        most = int(upper) if upper else None
        if not (lower or upper) or (most is not None and most < max(least, 1)):
            raise PatternError(advice, count.start())
        return self.check_size(Repeat(part, least, most))

    def item(self) -> Node:
        if edge := self.accept("</?s>"):
            return Slot(edge[0])
        if opening := self.accept(r"\("):
            with self.nested():
                node = self.alternatives()
            self.expect(r"\)", _unclosed(opening))
            return node
        if mark := self.accept("@"):
            self.mark_count += 1
            if self.mark_count > 1 or self.peek(r"[(<]"):
                raise PatternError('@ marks one word only, as in DET @[tag="A|B"].', mark.start())
        return Slot(self.word(), marked=bool(mark))

    def word(self) -> Condition:
        if self.accept(r"\[\s*\]"):
            return Logic("&")
        if self.accept(r"\["):
            condition = self.disjunction()
            self.expect(r"\]", Message("add ] to close the word, or join tests with & or |."))
            return condition
        if self.peek(_STRING):
            return self.test("word", self.position)
        bare_name = self.accept(_BARE_NAME)
        if not bare_name:
            raise self.unexpected()
        if self.peek('["“«]') and bare_name[0].endswith("="):
            raise PatternError('put a test in square brackets: [tag="NOUN"].', bare_name.start())
        return Test("", bare_name[0], "", bare_name.start())

    def disjunction(self) -> Condition:
        return Logic("|", self.separated(self.conjunction, r"\|"))

    def conjunction(self) -> Condition:
        return Logic("&", self.separated(self.operand, "&"))

    def operand(self) -> Condition:
        if self.accept("!"):
            with self.nested():
                return Logic("!", (self.operand(),))
        if opening := self.accept(r"\("):
            with self.nested():
                condition = self.disjunction()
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
        flags = self.expect(r"%[cdl]+\b", advice)[0] if self.peek("%") else ""
        self.test_count += 1
        if self.test_count > MAX_TESTS:
            problem = Message(
                'a pattern may have {limit} tests. List values in one: word="a|b|c".',
                limit=MAX_TESTS,
            )
            raise PatternError(problem, column)
        value = string[string.lastindex or 0]  # Each kind of quotation mark has its own group.
        letters = "".join(sorted(set(flags.removeprefix("%"))))
        return Test(attribute, value, letters, column)
