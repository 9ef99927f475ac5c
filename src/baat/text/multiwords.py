"""Tokens that stand for several words, by a table of rules. The most specific rule wins.

=============  ==========  ================================================
Rule           Words       Applies to
=============  ==========  ================================================
``mën [naa]``  ``na a``    the token after that token
``[des] de``   ``des``     the token before that token
``moo``        ``mu a``    the token
``*iy``        ``*i di``   other tokens with this ending
``wa*``        ``wa *``    other tokens with this beginning
=============  ==========  ================================================

The longest affix is tried first. A rule that gives one word keeps the token whole.
"""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise, takewhile
from operator import eq

from baat.text.tokeniser import keys_of

STEM = "*"


def clue_keys(before: str, key: str, after: str) -> list[str]:
    """The rules that could match a token between two others, the one that wins last."""
    return [f"[{key}] {after}", f"{before} [{key}]"]


class Multiwords:
    def __init__(self, rules: Mapping[str, str]) -> None:
        self.rules = rules
        clues = [rule.split(" ") for rule in rules if " " in rule]
        self.ambiguous = {part[1:-1] for clue in clues for part in clue if part.startswith("[")}
        self.sizes = sorted({len(rule) - 1 for rule in rules if STEM in rule}, reverse=True)
        self.endings = {rule[1:][-2:] for rule in rules if rule.startswith(STEM)}
        self.starts = {rule[:-1][:2] for rule in rules if rule.endswith(STEM)}

    def __call__(self, forms: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
        """The place and the words of each form that, out of context, is several."""
        for place, key in enumerate(keys_of(forms) if self.rules else ()):
            if self.may_split(key) and " " in (words := self.words(key)):
                yield place, spell(words, forms[place])

    def may_split(self, key: str) -> bool:
        """A quick test that rules out most tokens by their first and last two letters."""
        endings, starts = self.endings, self.starts
        ends = key[-2:] in endings or key[-1:] in endings
        return ends or key[:2] in starts or key[:1] in starts or key in self.rules

    def words(self, key: str) -> str:
        """The words of a token, with spaces between them."""
        if STEM in key:
            return key
        if key in self.rules:
            return self.rules[key]
        for size in filter(len(key).__gt__, self.sizes):
            if words := self.rules.get(STEM + key[-size:]):
                return words.replace(STEM, key[:-size])
            if words := self.rules.get(key[:size] + STEM):
                return words.replace(STEM, key[size:])
        return key

    def in_context(self, before: str, key: str, after: str) -> str | None:
        """The words of a token, if a neighbour decides them."""
        return next(filter(None, map(self.rules.get, clue_keys(before, key, after)[::-1])), None)


def spell(words: str, token: str) -> list[str]:
    """A token's words in its own case, and with its own apostrophes."""
    key = keys_of([token])[0]
    if key == token:
        return words.split(" ")
    composed, letters = unicodedata.normalize("NFC", token), words.replace(" ", "")
    start = _shared(key, letters)
    end = _shared(key[start:][::-1], letters[start:][::-1])
    changed = letters[start : len(letters) - end]
    if token.isupper() and sum(map(str.isupper, token)) > 1:
        changed = "".join(letter.upper()[0] for letter in changed)
    elif token[0].isupper() and not start:
        changed = changed[:1].title()[:1] + changed[1:]
    spelt = iter(composed[:start] + changed + composed[len(key) - end :])
    parts = "".join(letter if letter == " " else next(spelt) for letter in words).split(" ")
    return _cut_like(token, parts) if letters == key and composed != token else parts


def _shared(one: str, other: str) -> int:
    """How many letters are the same at the start of both."""
    return sum(takewhile(bool, map(eq, one, other)))


def _cut_like(token: str, parts: list[str]) -> list[str]:
    """The token cut into these parts, which spell it in another Unicode form."""

    def ends(pieces: Iterable[str]) -> list[int]:
        return [0, *accumulate(len(unicodedata.normalize("NFD", piece)) for piece in pieces)]

    cuts = [bisect_left(ends(token), end) for end in ends(parts)]
    return [token[start:stop] for start, stop in pairwise(cuts) if start < stop]
