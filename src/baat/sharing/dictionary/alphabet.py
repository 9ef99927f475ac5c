"""Alphabetical order, with letters of several characters such as ``ny`` or ``gb``."""

import re
import unicodedata
from functools import cache

import regex

from baat.text import fold, plain

_TONE_MARKS = re.compile("[\u0300\u0301\u0302\u0304\u030c]")
_Rank = tuple[float, str]


class Alphabet:
    """Sorts words by the letters that a user lists in order, with spaces between them.

    A letter that is not listed follows the letter that it is made from: ``ɛ`` follows ``e``, and
    ``ñ`` follows ``n``. With a tone mark or an accent, it counts as the letter without it.

    >>> sorted(["nyɔ", "ɛdi", "nu", "ŋku", "éba", "ɔ", "fa"], key=Alphabet().key)
    ['éba', 'ɛdi', 'fa', 'nu', 'nyɔ', 'ŋku', 'ɔ']
    """

    def __init__(self, letters: str = "") -> None:
        listed = list(dict.fromkeys(fold(letters.replace(",", " ").split())))
        if len(listed) == 1:  # They were written without spaces.
            listed = regex.findall(r"\X", listed[0])
        self._ranks = {letter: rank for rank, letter in enumerate(listed)}
        longest_first = sorted(listed, key=len, reverse=True)
        choices = [*map(regex.escape, longest_first), r"[\p{L}\p{N}--\p{Lm}]", r"\p{M}"]
        self._letter = regex.compile("|".join(choices), regex.VERSION1)
        self._rank = cache(self._rank_of)
        self._simplified = cache(self._simplify)

    def key(self, word: str) -> tuple[list[_Rank], str]:
        """The key for sorting. Hyphens and apostrophes count only if they are listed."""
        return list(map(self._rank, self._letters(word))), word.lower()

    def initial(self, word: str) -> str:
        """The letter under which a word is listed."""
        return next(iter(self._letters(word)), "")

    def _letters(self, word: str) -> list[str]:
        graphemes = regex.findall(r"\X", fold([word])[0])
        return self._letter.findall("".join(map(self._simplified, graphemes)))

    def _simplify(self, grapheme: str) -> str:
        """Remove a character's tone marks, unless the alphabet has it with them."""
        if any(grapheme in letter for letter in self._ranks):
            return grapheme
        toneless = _TONE_MARKS.sub("", unicodedata.normalize("NFD", grapheme))
        return unicodedata.normalize("NFC", toneless)

    def _rank_of(self, letter: str) -> _Rank:
        if letter in self._ranks:
            return self._ranks[letter], ""
        base = (plain([letter])[0] or letter)[0]
        if base in self._ranks:
            return self._ranks[base], letter
        # A Latin letter that the alphabet lacks, as in a foreign name, keeps its usual place.
        earlier = [known for known in self._ranks if known.isascii() and known < base]
        if base.isascii() and earlier:
            return self._ranks[max(earlier)] + 0.5, base + letter
        return len(self._ranks) + ord(base), letter
