"""Which of a layer's distinct values pass a test, within one time limit for the whole search."""

import re
import time
import unicodedata
from collections.abc import Sequence
from itertools import accumulate
from math import prod

import numpy as np
import regex

from baat.corpus.search.syntax import PatternError, Test
from baat.jit import Array
from baat.messages import Message, Technical
from baat.text.normalise import fold, plain

SECONDS = 2.0
MAX_UNROLLED = 50_000
"""The time limit does not cover compiling, in which ``regex`` writes repetitions out."""

_ESCAPE = re.compile(r"(\\[pPN]\{[^{}]*\}|\\U\w{8}|\\[!-~])")
_SPECIAL = re.compile(r"[\\|.?*+^$()\[\]{}]")
# Calls could recurse without end, and (?x) could hide a count from the check on size.
_EXOTIC = re.compile(r"\(\?(?![:=!]|<[=!]|i\))")


class Values:
    def __init__(self) -> None:
        self._spent = 0.0
        self._spellings: dict[tuple[int, str], tuple[Sequence[str], Sequence[str]]] = {}

    def passing(self, values: Sequence[str], test: Test) -> Array:
        # The values are kept beside their spellings, so that their id is not used again.
        if (key := (id(values), test.flags)) not in self._spellings:
            self._spellings[key] = values, _spelled(values, test.flags)
        values = self._spellings[key][1]
        if "l" in test.flags or not _SPECIAL.search(test.value):
            wanted = _spelled([test.value], test.flags)[0]
            return np.fromiter(map(wanted.__eq__, values), np.bool_, len(values))
        started = time.monotonic()
        deadline = started + SECONDS - self._spent
        matches, passed = _compiled(test).fullmatch, []
        try:
            for value in values:
                if (left := deadline - time.monotonic()) <= 0:
                    raise TimeoutError
                passed.append(matches(value, timeout=left) is not None)
        except TimeoutError:
            problem = Message(
                "the regular expressions took over {seconds:g} seconds.", seconds=SECONDS
            )
            advice = Message("Use fewer, and avoid a repetition inside another, as in (a+)+.")
            raise PatternError(problem + advice, test.column) from None
        self._spent += time.monotonic() - started
        return np.array(passed, np.bool_)


def _spelled(values: Sequence[str], flags: str) -> Sequence[str]:
    if "c" in flags:
        values = fold(values)
    if "d" in flags:
        values = plain(values)
    return [unicodedata.normalize("NFC", value) for value in values]


def _compiled(test: Test) -> "regex.Pattern[str]":
    pieces = _ESCAPE.split(test.value)
    signs = "_".join(pieces[::2])
    if _EXOTIC.search(signs):
        raise PatternError("(? may only begin (?:, (?i), a lookahead or a lookbehind.", test.column)
    counts = prod(int(count) + 1 for count in re.findall(r"\{(\d+)", signs))
    depth = max(accumulate((sign == "(") - (sign == ")") for sign in signs), default=0)
    loops = len(re.findall(r"\)\+", signs))
    if depth > 10 or counts * 2**loops * len(signs) > MAX_UNROLLED:
        raise PatternError("this value repeats or nests too much. Simplify it.", test.column)
    pieces[::2] = _spelled(pieces[::2], test.flags)  # Folding would turn \W into \w.
    try:
        return regex.compile("".join(pieces), cache_pattern=False)
    except (regex.error, ValueError, OverflowError, RecursionError) as error:
        value, cause = test.value[:40], getattr(error, "msg", "too big")
        problem = Technical(
            "{value!r} is no regular expression ({cause}).",
            elsewhere=Message("{value!r} is no regular expression.", value=value),
            value=value,
            cause=cause,
        )
        advice = Message("Put \\ before a sign to find the sign itself, or %l after the value.")
        raise PatternError(problem + advice, test.column) from None
