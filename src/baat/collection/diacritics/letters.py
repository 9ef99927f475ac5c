"""A text as an array of base letters, each with its original spelling."""

import unicodedata
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import regex
from numpy.typing import NDArray

from baat.collection.changes import verbatim_spans
from baat.text import fold, plain
from baat.text.normalisation import APOSTROPHES

SPACE, JOINT, PAUSE, LINE = GAPS = range(4)
"""The kinds of gap between words. A run of several counts as the one with the highest number."""

_WITH = regex.compile(r"LATIN SMALL LETTER (\w) (?:WITH|BAR)\b")
_MARK = regex.compile(r"\p{M}")
_LATIN = regex.compile(r"\p{Latin}")


@cache
def parts_of(letter: str) -> tuple[str, frozenset[str]]:
    """The base letter and the marks of a lower-case letter. A shape like ``ɛ`` is a mark."""
    if letter.startswith("\0"):
        return letter[0], frozenset()
    first, *marks = list(unicodedata.normalize("NFD", letter))
    if named := _WITH.match(unicodedata.name(first, "")):
        base = named[1].lower()
    elif _LATIN.match(first):
        base = plain(fold([first]))[0] if first != "ı" else "i"
    else:
        return plain([letter])[0][:1] or letter[0], frozenset(filter(_is_diacritic, marks))
    return base[:1] or first, frozenset([*marks, first]) - {base}


def _is_diacritic(character: str) -> bool:
    return bool(_MARK.match(character)) and not plain([character])[0]


def _symbol(letter: str) -> int:
    if letter[0] in "\r\n\t":
        return LINE
    if letter[0] in APOSTROPHES + "-‐‑":
        return JOINT
    if unicodedata.category(letter[0])[0] in "LM":
        return ord(parts_of(letter)[0])
    return SPACE if letter.isspace() else PAUSE


@dataclass(frozen=True)
class Letters:
    """One entry for each letter with its marks, and for each gap. Both ends are gaps."""

    symbols: NDArray[np.int32]
    """The code point of the plain small letter, or one of ``GAPS``."""
    spellings: list[str]
    written: NDArray[np.int32]
    """For each letter, its index in ``spellings``. Those are in lower case and in NFC."""
    capitals: NDArray[np.bool_]
    starts: NDArray[np.int64]
    stops: NDArray[np.int64]

    @cached_property
    def lines(self) -> NDArray[np.int64]:
        """For each letter, the number of its line, or of its cell in a table."""
        return np.cumsum(self.symbols == LINE)

    @classmethod
    def of(cls, text: str) -> "Letters":
        codes = np.frombuffer(f"\n{text}\n".encode("utf-32-le", "surrogatepass"), np.uint32).copy()
        for start, stop in verbatim_spans(text):
            codes[start + 1 : stop + 1] = ord("0")
        present = np.bincount(codes).astype(bool)
        for code in np.flatnonzero(present).tolist():
            present[code] = _is_diacritic(chr(code))
        marks = present[codes]
        marks[1:] &= codes[:-1] != ord("\n")
        starts = np.flatnonzero(~marks)
        stops = np.append(starts[1:], len(codes))

        # Give each distinct letter a key, so that it is analysed once. Each pass adds one mark.
        keys, top = codes[starts].astype(np.int64), len(present)
        names = {code: chr(code) for code in np.flatnonzero(np.bincount(keys)).tolist()}
        longer, depth = np.flatnonzero(stops - starts > 1), 1
        while len(longer) and depth < 8:  # No script puts more marks on a letter.
            pairs = keys[longer] << 32 | codes[starts[longer] + depth]
            pairs, inverse = np.unique(pairs, return_inverse=True)
            for number, pair in enumerate(pairs.tolist(), top):
                names[number] = names[pair >> 32] + chr(pair & 0xFFFFFFFF)
            keys[longer], top, depth = top + inverse, top + len(pairs), depth + 1
            longer = longer[(stops - starts)[longer] > depth]
        small = [unicodedata.normalize("NFC", name.lower()) for name in names.values()]
        spellings = {letter: number for number, letter in enumerate(dict.fromkeys(small))}
        table = np.zeros((3, top), np.int32)
        table[0, list(names)] = list(map(_symbol, small))
        table[1, list(names)] = [spellings[letter] for letter in small]
        table[2, list(names)] = [name != name.lower() for name in names.values()]

        gaps = table[0, keys] <= LINE
        kept = np.flatnonzero(~(gaps & np.append(False, gaps[:-1])))
        symbols = np.maximum.reduceat(table[0, keys], kept)
        written, capitals = table[1, keys[kept]], table[2, keys[kept]].astype(bool)
        return cls(symbols, list(spellings), written, capitals, starts[kept] - 1, stops[kept] - 1)
