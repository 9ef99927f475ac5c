"""Splitting words at the apostrophes and hyphens inside them, as in ``l'ami`` or ``il-ktieb``.

In this package, such a mark between letters is called a joint. The tokeniser says for each whether
the word stays whole, or is split before the mark, after it or on both sides.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import regex

from baat.text.letters import MODIFIER_APOSTROPHE
from baat.text.tokeniser import (
    APOSTROPHES,
    HYPHENS,
    INITIAL,
    LETTER,
    MARK,
    Tokeniser,
    rule_keys,
)

MARKED = re.compile(f"[{HYPHENS}{APOSTROPHES}]")
JOINT = regex.compile(rf"({LETTER}++)(\t?)({MARK})(?=(\t?)({LETTER}+))")
"""Matches letters, a mark and more letters. A tab beside the mark shows a token boundary."""
DOTTED_INITIAL = regex.compile(rf"{INITIAL}\.")

_NUMBER = re.compile(r"\d+")


def joint_keys(left: str, mark: str, right: str) -> list[str]:
    """Return the keys of the rules that could apply to a mark, from general to specific.

    For ``il-ktieb`` they are ``-``, ``il-``, ``-ktieb`` and ``il-ktieb``. Every number is written
    0.
    """
    left, mark, right = rule_keys([_NUMBER.sub("0", left), mark[-1], _NUMBER.sub("0", right)])
    return [mark, left + mark, mark + right, left + mark + right]


class JointRules:
    """Finds where a tokeniser's rules split word forms at apostrophes, hyphens and dots."""

    def __init__(self, tokeniser: Tokeniser) -> None:
        self.tokeniser = tokeniser
        self.rules = {"'": tokeniser.apostrophe, "-": tokeniser.hyphen, **tokeniser.joints}
        self.splits_at_marks = set(self.rules.values()) != {"whole"}
        self.abbreviations = set(rule_keys(list(tokeniser.abbreviation_spellings)))

    @cached_property
    def word_pattern(self) -> "regex.Pattern[str]":
        """Matches an ordinary word, as opposed to a web address or other special token."""
        edge = f"[{APOSTROPHES}]?"
        return regex.compile(rf"(?!www\.){edge}{self.tokeniser.word}{edge}")

    def __call__(self, forms: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
        """Yield the index and the pieces of each form that is split into several tokens."""
        if not self.splits_at_marks and self.tokeniser.initials:
            return
        for index, form in enumerate(forms):
            if form.isalpha() and MODIFIER_APOSTROPHE not in form:
                continue
            if points := sorted(
                set(self._split_points(self.tokeniser.normalise_apostrophes(form)))
            ):
                yield index, [form[start:stop] for start, stop in pairwise([0, *points, len(form)])]

    def _split_points(self, form: str) -> Iterator[int]:
        """Yield the character offsets at which a form is split."""
        key = rule_keys([form])[0]
        if key in self.abbreviations:
            return
        if not self.tokeniser.initials and DOTTED_INITIAL.fullmatch(form):
            yield len(form) - 1
        if not (MARKED.search(form) and self.word_pattern.fullmatch(form)):
            return
        for match in JOINT.finditer(form):
            if match[3][-1] in self.tokeniser.marks.inner:
                continue
            keys = joint_keys(*match.group(1, 3, 5))
            joint = next(self.rules[key] for key in reversed(keys) if key in self.rules)
            if joint in ("right", "apart"):
                yield match.start(3)
            if joint in ("left", "apart"):
                yield match.end(3)
