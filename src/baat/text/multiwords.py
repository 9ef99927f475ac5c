"""Expanding multiword tokens into their words, as Universal Dependencies does for French ``du``.

A table of rules gives the words. If several rules match a token, the one that is highest in this
list is used.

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

from baat.text.tokeniser import rule_keys

STEM = "*"
"""In a rule, this stands for the rest of the token."""


def context_rule_keys(before: str, key: str, after: str) -> list[str]:
    """Return the keys of the context rules that could match a token. The last has priority."""
    return [f"[{key}] {after}", f"{before} [{key}]"]


class Multiwords:
    """A table of rules that expand tokens into words.

    The methods take keys, which are forms that ``tokeniser.rule_keys`` has normalised.
    """

    def __init__(self, rules: Mapping[str, str]) -> None:
        self.rules = rules
        context_rules = [rule.split(" ") for rule in rules if " " in rule]
        self.ambiguous = {
            part[1:-1] for parts in context_rules for part in parts if part.startswith("[")
        }
        """The tokens whose words depend on a neighbouring token."""
        self.affix_lengths = sorted({len(rule) - 1 for rule in rules if STEM in rule}, reverse=True)
        self.suffix_ends = {rule[1:][-2:] for rule in rules if rule.startswith(STEM)}
        self.prefix_starts = {rule[:-1][:2] for rule in rules if rule.endswith(STEM)}

    def __call__(self, forms: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
        """Yield the index and the words of each form that is several words, ignoring context."""
        if not self.rules:
            return
        for index, key in enumerate(rule_keys(forms)):
            if self.may_split(key):
                words = self.words(key)
                if " " in words:
                    yield index, restore_spelling(words, forms[index])

    def may_split(self, key: str) -> bool:
        """Return False for most tokens that no rule matches, from their first and last letters."""
        return (
            key[-2:] in self.suffix_ends
            or key[-1:] in self.suffix_ends
            or key[:2] in self.prefix_starts
            or key[:1] in self.prefix_starts
            or key in self.rules
        )

    def words(self, key: str) -> str:
        """The words of a token, with spaces between them."""
        if STEM in key:
            return key
        if key in self.rules:
            return self.rules[key]
        for size in self.affix_lengths:
            if size >= len(key):
                continue
            if words := self.rules.get(STEM + key[-size:]):
                return words.replace(STEM, key[:-size])
            if words := self.rules.get(key[:size] + STEM):
                return words.replace(STEM, key[size:])
        return key

    def in_context(self, before: str, key: str, after: str) -> str | None:
        """Return the words of a token if a rule matches it with a neighbour, or else None."""
        for rule in reversed(context_rule_keys(before, key, after)):
            if words := self.rules.get(rule):
                return words
        return None


def restore_spelling(words: str, token: str) -> list[str]:
    """Split a rule's ``words``, and give them the case and apostrophes that ``token`` has.

    Letters that the words share with the start and end of the token are copied from the token.
    """
    key = rule_keys([token])[0]
    if key == token:
        return words.split(" ")
    composed = unicodedata.normalize("NFC", token)
    letters = words.replace(" ", "")
    prefix = common_prefix_length(key, letters)
    suffix = common_prefix_length(key[prefix:][::-1], letters[prefix:][::-1])
    middle = letters[prefix : len(letters) - suffix]
    if token.isupper() and sum(map(str.isupper, token)) > 1:
        middle = "".join(letter.upper()[0] for letter in middle)
    elif token[0].isupper() and not prefix:
        middle = middle[:1].title()[:1] + middle[1:]
    respelled = iter(composed[:prefix] + middle + composed[len(key) - suffix :])
    parts = "".join(letter if letter == " " else next(respelled) for letter in words).split(" ")
    return _split_like(token, parts) if letters == key and composed != token else parts


def common_prefix_length(one: str, other: str) -> int:
    """Return the number of characters that are the same at the start of both strings."""
    return sum(takewhile(bool, map(eq, one, other)))


def _split_like(token: str, parts: list[str]) -> list[str]:
    """Split the token as ``parts`` are split. They spell it in another Unicode form."""

    def ends(pieces: Iterable[str]) -> list[int]:
        return [0, *accumulate(len(unicodedata.normalize("NFD", piece)) for piece in pieces)]

    cuts = [bisect_left(ends(token), end) for end in ends(parts)]
    return [token[start:stop] for start, stop in pairwise(cuts) if start < stop]
