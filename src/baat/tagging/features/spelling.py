"""What can be read off a word's spelling, as one 64-bit hash per property.

Saved models hold these hashes. So never change what a property means: add one with a new name.
"""

import unicodedata
from collections.abc import Callable, Sequence
from hashlib import blake2b

import numpy as np

from baat.jit import Array, kernel
from baat.text import plain

PROPERTIES: dict[str, Callable[[str], str | int]] = {
    "hyphenated": lambda word: "-" in word[1:-1],
    "reduplicated": lambda word: (
        word[: len(word) // 2].lower() == word[-(len(word) // 2) :].lower()
    ),
}
"""Properties that are written in Python. Add one anywhere, and feature templates can name it.

Each function is given a word in NFC. It returns a string, an integer or a boolean. The empty
string means that the word has no such feature. It runs once for each word type, and only for
the models that use it.
"""

AFFIX_LETTERS, TRIGRAMS = 5, 12
COMPILED = (
    *("word", "plain", "exact", "shape", "initial", "kind", "length"),
    *("marked_prefix2", "marked_suffix1", "marked_suffix2"),
    *(f"prefix{n}" for n in range(1, AFFIX_LETTERS + 1)),
    *(f"suffix{n}" for n in range(1, AFFIX_LETTERS + 1)),
    *(f"trigram{n}" for n in range(TRIGRAMS)),
)
"""The properties that the kernel ``_read`` computes, in the order in which it writes them."""

# Character classes. A word's kind is the first of these that it has, counting capitals as letters.
CAPITAL, LETTER, DIGIT, SYMBOL, PUNCTUATION, MARK = range(1, 7)
_CATEGORIES = {"L": LETTER, "N": DIGIT, "S": SYMBOL, "P": PUNCTUATION}
_classes = np.zeros(0x110000, np.uint8)  # Filled as characters are met.

_SEED, _PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)  # FNV-1a.


def properties(words: Sequence[str], folded: Sequence[str]) -> Array:
    """A row for each word and a column for each of ``COMPILED``; 0 where it has none."""
    exact = _code_points(words)
    for point in set(exact[_classes[exact] == 0].tolist()):
        _classes[point] = _classify(chr(point))
    values = np.zeros((len(words), len(COMPILED)), np.uint64)
    _read(exact, _classes, _code_points(folded), _code_points(plain(folded)), values)
    return values


def column(values: Array, name: str) -> Array:
    return values[:, COMPILED.index(name)]


def property_of(words: Sequence[str], name: str) -> Array:
    """One of ``PROPERTIES`` for each word, as a hash; 0 where it has none."""
    values = [str(PROPERTIES[name](unicodedata.normalize("NFC", word))) for word in words]
    hashes = {value: _text_hash(value) if value else 0 for value in set(values)}
    return np.array([hashes[value] for value in values], np.uint64)


def _text_hash(text: str) -> int:
    digest = blake2b(text.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, "little")


def _classify(character: str) -> int:
    category = unicodedata.category(character)
    if character in "%‰#&@§":  # Punctuation to Unicode, but they stand for words.
        return SYMBOL
    if character in "`´":  # Symbols to Unicode, but typed as quotation marks.
        return PUNCTUATION
    return CAPITAL if category in ("Lu", "Lt") else _CATEGORIES.get(category[0], MARK)


def _code_points(words: Sequence[str]) -> Array:
    return np.frombuffer(("\0".join(words) + "\0").encode("utf-32-le", "replace"), np.uint32)


@kernel
def _hash(points: Array, start: int, stop: int) -> np.uint64:
    value = _SEED
    for place in range(start, stop):
        value = (value ^ np.uint64(points[place])) * _PRIME
    return value


@kernel
def _end(points: Array, place: int) -> int:
    while points[place]:
        place += 1
    return place


@kernel
def _read(exact: Array, classes: Array, folded: Array, bare: Array, values: Array) -> None:
    exact_end = folded_end = bare_end = -1
    for word in range(len(values)):
        row = values[word]
        start, exact_end = exact_end + 1, _end(exact, exact_end + 1)
        shape, kind, last, run = _SEED, MARK, 0, 0
        for place in range(start, exact_end):
            group = classes[exact[place]]
            if group != MARK:
                sign = int(group) if group <= DIGIT else int(exact[place])
                last, run = sign, (run + 1 if sign == last else 1)
                if run <= 2:
                    shape = (shape ^ np.uint64(sign)) * _PRIME
                kind = min(kind, max(group, LETTER))
                if not row[4] and group <= DIGIT:
                    row[4] = group
        row[3], row[5] = shape, kind
        if not row[4]:
            row[4] = kind

        start, folded_end = folded_end + 1, _end(folded, folded_end + 1)
        row[0] = _hash(folded, start, folded_end)
        row[2] = row[0] * _PRIME + shape  # The word with its case, in any Unicode form.
        row[7] = _hash(folded, start, min(start + 2, folded_end))
        row[8] = _hash(folded, max(start, folded_end - 1), folded_end)
        row[9] = _hash(folded, max(start, folded_end - 2), folded_end)

        start, bare_end = bare_end + 1, _end(bare, bare_end + 1)
        length = bare_end - start
        row[1], row[6] = _hash(bare, start, bare_end), 1 + min(length, 10)
        for n in range(min(AFFIX_LETTERS, length - 1)):
            row[10 + n] = _hash(bare, start, start + n + 1)
            row[10 + AFFIX_LETTERS + n] = _hash(bare, bare_end - n - 1, bare_end)
        for n in range(min(TRIGRAMS, length - 4)):
            row[10 + 2 * AFFIX_LETTERS + n] = _hash(bare, start + n + 1, start + n + 4)
