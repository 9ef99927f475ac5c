"""Cutting a word at its apostrophes and hyphens, as a tokeniser's conventions say."""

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
    keys_of,
)

MARKED = re.compile(f"[{HYPHENS}{APOSTROPHES}]")
JOINT = regex.compile(rf"({LETTER}++)(\t?)({MARK})(?=(\t?)({LETTER}+))")
"""Letters, a mark and letters. A tab on either side of the mark stands for a cut."""
DOTTED_INITIAL = regex.compile(rf"{INITIAL}\.")

_NUMBER = re.compile(r"\d+")


def joint_keys(left: str, mark: str, right: str) -> list[str]:
    """A joint's rules, the most general first: ``-``, ``il-``, ``-ktieb``, ``il-ktieb``."""
    left, mark, right = keys_of([_NUMBER.sub("0", left), mark[-1], _NUMBER.sub("0", right)])
    return [mark, left + mark, mark + right, left + mark + right]


class Joints:
    def __init__(self, tokeniser: Tokeniser) -> None:
        self.tokeniser = tokeniser
        self.rules = {"'": tokeniser.apostrophe, "-": tokeniser.hyphen, **tokeniser.joints}
        self.cuts = set(self.rules.values()) != {"whole"}
        self.listed = set(keys_of(list(tokeniser.listed)))

    @cached_property
    def word(self) -> "regex.Pattern[str]":
        edge = f"[{APOSTROPHES}]?"
        return regex.compile(rf"(?!www\.){edge}{self.tokeniser.word}{edge}")

    def __call__(self, forms: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
        """The place and the pieces of each form that is several tokens."""
        for place, form in enumerate(forms if self.cuts or not self.tokeniser.initials else ()):
            if form.isalpha() and MODIFIER_APOSTROPHE not in form:
                continue
            if cuts := sorted(set(self._cuts(self.tokeniser.straighten(form)))):
                yield place, [form[start:stop] for start, stop in pairwise([0, *cuts, len(form)])]

    def _cuts(self, form: str) -> Iterator[int]:
        key = keys_of([form])[0]
        if key in self.listed:
            return
        if not self.tokeniser.initials and DOTTED_INITIAL.fullmatch(form):
            yield len(form) - 1
        if not (MARKED.search(form) and self.word.fullmatch(form)):
            return
        for match in JOINT.finditer(form):
            if match[3][-1] in self.tokeniser.marks.inner:
                continue
            keys = joint_keys(*match.group(1, 3, 5))
            joint = next(filter(None, map(self.rules.get, reversed(keys))))
            if joint in ("right", "apart"):
                yield match.start(3)
            if joint in ("left", "apart"):
                yield match.end(3)
