"""Tokens that stand for several words, by a table of rules. The most specific rule wins.

=============  ==========  ================================================
Rule           Words       Applies to
=============  ==========  ================================================
``mën [naa]``  ``na a``    the token after that token
``[des] de``   ``des``     the token before that token
``moo``        ``mu a``    the token
``*ee``        ``*i a``    other tokens with this ending, the longest first
``wa*``        ``wa *``    other tokens with this beginning
=============  ==========  ================================================

A rule that gives one word keeps the token whole.
"""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from os.path import commonprefix

from baat.text.tokeniser import keys_of

STEM = "*"
MIN_STEM = 1
"""Letters that a token must have besides an affix."""


def clue_keys(before: str, key: str, after: str) -> list[str]:
    """The rules that could match a token between two others, the one that wins last."""
    return [f"[{key}] {after}", f"{before} [{key}]"]


class Multiwords:
    def __init__(self, rules: Mapping[str, str]) -> None:
        self.rules = rules
        clues = [rule.split(" ") for rule in rules if " " in rule]
        self.ambiguous = {part[1:-1] for clue in clues for part in clue if part.startswith("[")}
        self.endings = {rule[1:]: words for rule, words in rules.items() if rule.startswith(STEM)}
        self.starts = {rule[:-1]: words for rule, words in rules.items() if rule.endswith(STEM)}
        self.sizes = sorted(set(map(len, [*self.endings, *self.starts])), reverse=True)
        # Most words are ruled out by their first and last letters.
        self.lasts = {ending[-1:] for ending, words in self.endings.items() if " " in words}
        self.firsts = {start[:1] for start, words in self.starts.items() if " " in words}

    def __call__(self, forms: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
        """The place and the words of each form that, out of context, is several."""
        for place, key in enumerate(keys_of(forms) if self.rules else ()):
            if key in self.rules or key[-1:] in self.lasts or key[:1] in self.firsts:
                if " " in (words := self.words(key)):
                    yield place, spell(words, forms[place])

    def words(self, key: str) -> str:
        """The words of a token, with spaces between them."""
        if STEM in key:
            return key
        if key in self.rules:
            return self.rules[key]
        for size in self.sizes:
            if size + MIN_STEM <= len(key):
                if words := self.endings.get(key[-size:]):
                    return words.replace(STEM, key[:-size])
                if words := self.starts.get(key[:size]):
                    return words.replace(STEM, key[size:])
        return key

    def in_context(self, before: str, key: str, after: str) -> str | None:
        """The words of a token, if a neighbour decides them."""
        return next(filter(None, map(self.rules.get, clue_keys(before, key, after)[::-1])), None)


def shared_ends(token: str, words: str) -> tuple[int, int]:
    """How many letters two spellings have in common at the start, and at the end."""
    return len(commonprefix([token, words])), len(commonprefix([token[::-1], words[::-1]]))


def spell(words: str, token: str) -> list[str]:
    """A token's words in its own case, and with its own apostrophes."""
    token = unicodedata.normalize("NFC", token)
    key = keys_of([token])[0]
    if key == token:
        return words.split(" ")
    letters = words.replace(" ", "")
    start, end = shared_ends(key, letters)
    end = min(end, len(letters) - start, len(token) - start)
    changed = letters[start : len(letters) - end]
    if token.isupper() and sum(map(str.isupper, token)) > 1:
        changed = "".join(letter.upper()[0] for letter in changed)
    elif token[0].isupper() and not start:
        changed = changed[:1].title()[:1] + changed[1:]
    spelt = iter(token[:start] + changed + token[len(token) - end :])
    return "".join(letter if letter == " " else next(spelt) for letter in words).split(" ")
