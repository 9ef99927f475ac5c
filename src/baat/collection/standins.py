"""Stand-ins: what people type when their keyboard lacks a letter, such as ``î`` or ``Ĩ`` for ``ĩ``.

A stand-in is matched to its letter by a majority vote over the words that contain it.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

import regex

from baat.text import fold, plain

MIN_OCCURRENCES = 3
MIN_AGREEMENT = 0.8
"""The proportion of a stand-in's occurrences that must vote for the same letter."""
MIN_LETTER_PROPORTION = 0.001
"""A marked letter that is rarer than this, relative to its base letter, is a typing error."""

WORD = regex.compile(r"[\p{L}\p{M}]+")
LETTER = regex.compile(r"[\p{L}\p{M}][\u0300-\u036f]*")
_INNER_CAPITAL = regex.compile(r"\p{Lu}(?<=\p{Ll}\p{M}*.)[\u0300-\u036f]*")
_MIXED_CASE = regex.compile(r"\p{Lu}(?<=\p{Ll}\p{M}*.)(?<=([\p{L}\p{M}]{1,60}))([\p{L}\p{M}]*)")


def lower_nfc(letters: str) -> str:
    """In lower case and in NFC."""
    return unicodedata.normalize("NFC", letters.lower())


@cache
def _base(letter: str) -> str:
    return plain(fold([letter]))[0]


def majority_letters(votes: Iterable[tuple[str, str, int]]) -> dict[str, str]:
    """Map each stand-in to its letter. A vote is (typed, correct, count).

    A stand-in has one mark in place of another. A mark that is only added, such as tone, is kept.
    """
    counts = defaultdict[str, Counter[str]](Counter)
    for typed, meant, count in votes:
        counts[typed][meant] += count
    found = {}
    for typed, candidates in counts.items():
        ((meant, count),) = candidates.most_common(1)
        old, new = (unicodedata.normalize("NFD", letter) for letter in (typed, meant))
        swaps_mark = meant != _base(meant) and not set(new) <= set(old)
        keeps_marks = len(old) <= max(len(new), 2)
        if (
            swaps_mark
            and keeps_marks
            and count >= max(MIN_OCCURRENCES, MIN_AGREEMENT * candidates.total())
        ):
            found[typed] = meant
    return found


def stray_capitals(text: str, are_known: Callable[[Sequence[str]], Sequence[bool]]) -> list[int]:
    """The positions where a special letter is a capital by mistake, as in ``rwĨmbo``.

    A capital inside a known word is a mistake, unless it begins a known name after a prefix.
    If a letter is a mistake in several words, it is counted as a mistake in all words.
    """
    cases = []  # (position, letter, word, the rest of the word from that letter)
    for match in _MIXED_CASE.finditer(text):
        word = match[1] + match[2]
        start = match.end() - len(word)
        for capital in _INNER_CAPITAL.finditer(word):
            letter = lower_nfc(capital[0])
            if letter != _base(letter):
                cases.append((start + capital.start(), letter, word, word[capital.start() :]))
    if not cases:
        return []
    _, _, words, endings = zip(*cases, strict=True)
    known = zip(cases, are_known(words), are_known(endings), strict=True)
    certain = {case[1:3] for case, whole, ending in known if whole and not ending}
    uses = Counter(letter for letter, _ in certain)
    return [
        position
        for position, letter, word, _ in cases
        if (letter, word) in certain or uses[letter] >= MIN_OCCURRENCES
    ]


class Sample:
    """The letters and the words of a correctly written text."""

    def __init__(self, text: str) -> None:
        # The spellings of each word without diacritics, the most frequent first.
        self.spellings = defaultdict[str, list[list[str]]](list)
        letters, bases = Counter[str](), Counter[str]()
        for word, count in Counter(WORD.findall(lower_nfc(text))).most_common():
            self.spellings[_plain(word)].append(spelling := LETTER.findall(word))
            for letter in spelling:
                letters[letter] += count
                bases[_base(letter)] += count
        self.letters = {
            letter
            for letter, n in letters.items()
            if n > MIN_LETTER_PROPORTION * bases[_base(letter)]
        }

    def knows(self, words: Sequence[str]) -> list[bool]:
        return [_plain(word) in self.spellings for word in words]

    def unused(self, word: str) -> list[str]:
        """The letters of this word that the sample does not use."""
        return [letter for letter in LETTER.findall(lower_nfc(word)) if letter not in self.letters]

    def stand_ins(self, words: Mapping[str, int]) -> dict[str, str]:
        """Find the stand-ins in these counted words, by comparing with the sample's spellings."""
        votes = []
        for word, count in words.items():
            if not (unused := self.unused(word)):
                continue
            typed = LETTER.findall(lower_nfc(word))
            for spelling in self.spellings.get(_plain(word), ()):
                pairs = list(zip(typed, spelling, strict=False))
                fits = all(old == new or old in unused for old, new in pairs)
                if fits and self.letters.issuperset(spelling):
                    votes += [(old, new, count) for old, new in pairs if old in unused]
                    break
        return majority_letters(votes)


def _plain(word: str) -> str:
    return "".join(map(_base, LETTER.findall(lower_nfc(word))))
