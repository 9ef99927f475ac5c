"""What people type when their keyboard lacks a letter: ``î`` for ``ĩ``, or its capital ``Ĩ``."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

import regex

from baat.text import fold, plain

FEWEST_CASES = 3
AGREEMENT = 0.8
"""The share of a stand-in's uses that must point to the same letter."""
SLIPS = 0.001
"""A sample does not really use a marked letter that has a smaller share of its plain letter."""

WORD = regex.compile(r"[\p{L}\p{M}]+")
LETTER = regex.compile(r"[\p{L}\p{M}][\u0300-\u036f]*")
_INNER_CAPITAL = regex.compile(r"\p{Lu}(?<=\p{Ll}\p{M}*.)[\u0300-\u036f]*")
_MIXED_CASE = regex.compile(r"\p{Lu}(?<=\p{Ll}\p{M}*.)(?<=([\p{L}\p{M}]{1,60}))([\p{L}\p{M}]*)")


def small(letters: str) -> str:
    return unicodedata.normalize("NFC", letters.lower())


@cache
def _base(letter: str) -> str:
    return plain(fold([letter]))[0]


def agreed(votes: Iterable[tuple[str, str, int]]) -> dict[str, str]:
    """The map, from counts of a typed letter and of the one that belongs in its place.

    A stand-in has one mark in place of another. A mark that is only added, such as tone, is kept.
    """
    tallies = defaultdict[str, Counter[str]](Counter)
    for typed, meant, count in votes:
        tallies[typed][meant] += count
    found = {}
    for typed, tally in tallies.items():
        ((meant, count),) = tally.most_common(1)
        old, new = (unicodedata.normalize("NFD", letter) for letter in (typed, meant))
        swaps_mark = meant != _base(meant) and not set(new) <= set(old)
        keeps_marks = len(old) <= max(len(new), 2)
        if swaps_mark and keeps_marks and count >= max(FEWEST_CASES, AGREEMENT * tally.total()):
            found[typed] = meant
    return found


def stray_capitals(text: str, are_known: Callable[[Sequence[str]], Sequence[bool]]) -> list[int]:
    """Where a special letter is a capital by mistake, as in ``rwĨmbo``.

    It is so in a known word, unless a known name begins there, as after a prefix. A letter that is
    so in several words is taken to be so in all.
    """
    cases = []  # Each capital's place, the capital, its word, and the word from there on.
    for match in _MIXED_CASE.finditer(text):
        word = match[1] + match[2]
        start = match.end() - len(word)
        for capital in _INNER_CAPITAL.finditer(word):
            letter = small(capital[0])
            if letter != _base(letter):
                cases.append((start + capital.start(), letter, word, word[capital.start() :]))
    if not cases:
        return []
    _, _, words, endings = zip(*cases, strict=True)
    known = zip(cases, are_known(words), are_known(endings), strict=True)
    sure = {case[1:3] for case, whole, ending in known if whole and not ending}
    uses = Counter(letter for letter, _ in sure)
    return [
        place
        for place, letter, word, _ in cases
        if (letter, word) in sure or uses[letter] >= FEWEST_CASES
    ]


class Sample:
    """The letters and the words of a correctly written text."""

    def __init__(self, text: str) -> None:
        # By a word's plain letters, its spellings, the commonest first.
        self.spellings = defaultdict[str, list[list[str]]](list)
        letters, bases = Counter[str](), Counter[str]()
        for word, count in Counter(WORD.findall(small(text))).most_common():
            self.spellings[_plain(word)].append(spelling := LETTER.findall(word))
            for letter in spelling:
                letters[letter] += count
                bases[_base(letter)] += count
        self.letters = {letter for letter, n in letters.items() if n > SLIPS * bases[_base(letter)]}

    def knows(self, words: Sequence[str]) -> list[bool]:
        return [_plain(word) in self.spellings for word in words]

    def unused(self, word: str) -> list[str]:
        """The letters of this word that the sample does not use."""
        return [letter for letter in LETTER.findall(small(word)) if letter not in self.letters]

    def stand_ins(self, words: Mapping[str, int]) -> dict[str, str]:
        """The map for a text with these word counts, by how the sample spells the same words."""
        votes = []
        for word, count in words.items():
            if not (unused := self.unused(word)):
                continue
            typed = LETTER.findall(small(word))
            for spelling in self.spellings.get(_plain(word), ()):
                pairs = list(zip(typed, spelling, strict=False))
                fits = all(old == new or old in unused for old, new in pairs)
                if fits and self.letters.issuperset(spelling):
                    votes += [(old, new, count) for old, new in pairs if old in unused]
                    break
        return agreed(votes)


def _plain(word: str) -> str:
    return "".join(map(_base, LETTER.findall(small(word))))
