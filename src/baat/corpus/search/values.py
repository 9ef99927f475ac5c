"""Matching the value in a test, which may be a regular expression, against a layer's values.

A user's regular expression could take exponential time. So its size is limited, and all the regular
expressions of one search share one time limit.
"""

import re
import time
import unicodedata
from collections.abc import Sequence
from itertools import accumulate
from math import prod

import numpy as np
import regex

from baat.array_types import Array
from baat.corpus.search.syntax import PatternError, Test
from baat.messages import Message, Technical
from baat.text.normalisation import fold, plain

SECONDS = 2.0
"""The time limit for all the regular expressions of one search."""
MAX_GROUP_DEPTH = 10
"""How deeply the groups of a regular expression may be nested."""
MAX_EXPANDED_SIZE = 50_000
"""The limit on the estimated length of an expression after its repetitions are expanded.

The library ``regex`` expands them when it compiles, and the time limit does not cover that.
"""

_ESCAPE = re.compile(r"(\\[pPN]\{[^{}]*\}|\\U\w{8}|\\[!-~])")
_SPECIAL = re.compile(r"[\\|.?*+^$()\[\]{}]")
# A recursive group such as (?R) might never end, and (?x) could hide a count from the size check.
_UNSUPPORTED_GROUP = re.compile(r"\(\?(?![:=!]|<[=!]|i\))")


class ValueMatcher:
    """Tests values for one search, and keeps count of the time that this has taken."""

    def __init__(self) -> None:
        self._seconds_used = 0.0
        self._cache: dict[tuple[int, str], tuple[Sequence[str], Sequence[str]]] = {}

    def matching(self, values: Sequence[str], test: Test) -> Array:
        """For each of ``values``, whether it passes the test."""
        key = (id(values), test.flags)
        if key not in self._cache:
            # The cache also holds ``values`` itself, so that Python cannot reuse its id.
            self._cache[key] = values, _normalised(values, test.flags)
        _, normalised = self._cache[key]
        if is_literal(test):
            literal = _normalised([test.value], test.flags)[0]
            return np.fromiter(map(literal.__eq__, normalised), np.bool_, len(normalised))
        return self._matching_expression(normalised, test)

    def _matching_expression(self, values: Sequence[str], test: Test) -> Array:
        started = time.monotonic()
        deadline = started + SECONDS - self._seconds_used
        fullmatch = _compiled(test).fullmatch
        results = []
        try:
            for value in values:
                seconds_left = deadline - time.monotonic()
                if seconds_left <= 0:
                    raise TimeoutError
                results.append(fullmatch(value, timeout=seconds_left) is not None)
        except TimeoutError:
            problem = Message(
                "the regular expressions took over {seconds:g} seconds.", seconds=SECONDS
            )
            advice = Message("Use fewer, and avoid a repetition inside another, as in (a+)+.")
            raise PatternError(problem + advice, test.column) from None
        self._seconds_used += time.monotonic() - started
        return np.array(results, np.bool_)


def is_literal(test: Test) -> bool:
    """Whether the value of the test is plain text, and not a regular expression."""
    return "l" in test.flags or not _SPECIAL.search(test.value)


def _normalised(values: Sequence[str], flags: str) -> Sequence[str]:
    """The values in Unicode NFC. The flag ``c`` folds case, and ``d`` removes diacritics."""
    if "c" in flags:
        values = fold(values)
    if "d" in flags:
        values = plain(values)
    return [unicodedata.normalize("NFC", value) for value in values]


def _check_complexity(expression: str, column: int) -> None:
    """Reject an expression that could take too long to compile. It must have no escapes."""
    if _UNSUPPORTED_GROUP.search(expression):
        raise PatternError("(? may only begin (?:, (?i), a lookahead or a lookbehind.", column)
    copies = prod(int(count) + 1 for count in re.findall(r"\{(\d+)", expression))
    repeated_groups = len(re.findall(r"\)\+", expression))  # Each one may double the size.
    expanded_size = copies * 2**repeated_groups * len(expression)
    depth_changes = ({"(": 1, ")": -1}.get(character, 0) for character in expression)
    depth = max(accumulate(depth_changes), default=0)
    if depth > MAX_GROUP_DEPTH or expanded_size > MAX_EXPANDED_SIZE:
        raise PatternError("this value repeats or nests too much. Simplify it.", column)


def _compiled(test: Test) -> "regex.Pattern[str]":
    """The test's value as a regular expression, normalised in the same way as the words."""
    pieces = _ESCAPE.split(test.value)  # Ordinary text and escapes such as \W alternate.
    _check_complexity("_".join(pieces[::2]), test.column)
    # The escapes are not normalised, because case folding would turn \W into \w.
    pieces[::2] = _normalised(pieces[::2], test.flags)
    try:
        return regex.compile("".join(pieces), cache_pattern=False)
    except (regex.error, ValueError, OverflowError, RecursionError) as error:
        value = test.value[:40]
        cause = getattr(error, "msg", "too big")
        problem = Technical(
            "{value!r} is no regular expression ({cause}).",
            elsewhere=Message("{value!r} is no regular expression.", value=value),
            value=value,
            cause=cause,
        )
        advice = Message("Put \\ before a sign to find the sign itself, or %l after the value.")
        raise PatternError(problem + advice, test.column) from None
