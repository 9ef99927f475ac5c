"""The properties of a word's spelling, such as its affixes and its shape, as 64-bit hashes.

Saved models hold these hashes. So never change what a property means: add one with a new name.
"""

import unicodedata
from collections.abc import Callable, Sequence
from hashlib import blake2b

import numpy as np

from baat.array_types import Array
from baat.jit import kernel
from baat.text import plain

PROPERTIES: dict[str, Callable[[str], str | int]] = {
    "hyphenated": lambda word: "-" in word[1:-1],
    "reduplicated": lambda word: (
        word[: len(word) // 2].lower() == word[-(len(word) // 2) :].lower()
    ),
}
"""Properties that are computed in Python. A new entry can be used in feature templates at once.

Each function is given a word in NFC. It returns a string, an integer or a boolean. The empty
string means that the word has no such feature. It runs once for each word type, and only for
the models that use it.
"""

AFFIX_LETTERS = 5
"""The length of the longest prefix and suffix."""
TRIGRAMS = 12
"""The largest number of letter trigrams that are read from the inside of a word."""
MAX_LENGTH = 10
"""All words with this many letters or more have the same ``length`` property."""

COMPILED = (
    "word",  # The folded word: in lower case, with its diacritics.
    "plain",  # The folded word without diacritics.
    "exact",  # The folded word together with its shape, which shows its capitals.
    "shape",  # The sequence of character classes, with runs shortened to two: Wolof is "Aaa".
    "initial",  # The class of the first capital, letter or digit.
    "kind",  # The token class: LETTER, DIGIT, SYMBOL, PUNCTUATION or MARK.
    "length",
    # These three affixes keep their diacritics. The other affixes and the trigrams do not.
    "marked_prefix2",
    "marked_suffix1",
    "marked_suffix2",
    *(f"prefix{n}" for n in range(1, AFFIX_LETTERS + 1)),
    *(f"suffix{n}" for n in range(1, AFFIX_LETTERS + 1)),
    *(f"trigram{n}" for n in range(TRIGRAMS)),
)
"""The properties that the kernel ``_hash_properties`` computes, in the order of its columns."""

# The column numbers of those properties.
_WORD, _PLAIN, _EXACT, _SHAPE, _INITIAL, _KIND, _LENGTH = range(7)
_MARKED_PREFIX2, _MARKED_SUFFIX1, _MARKED_SUFFIX2, _PREFIXES = range(7, 11)
_SUFFIXES = _PREFIXES + AFFIX_LETTERS
_TRIGRAMS = _SUFFIXES + AFFIX_LETTERS

# Character classes. MARK is for diacritics and all other characters. The token class of a word is
# the first class in this list that occurs in the word, with capitals counted as letters.
CAPITAL, LETTER, DIGIT, SYMBOL, PUNCTUATION, MARK = range(1, 7)
_CATEGORIES = {"L": LETTER, "N": DIGIT, "S": SYMBOL, "P": PUNCTUATION}
# A cache of the class of each Unicode code point. It is 0 until that character is first read.
_character_classes = np.zeros(0x110000, np.uint8)

# The constants of the 64-bit FNV-1a hash function.
_FNV_OFFSET = np.uint64(0xCBF29CE484222325)
_FNV_PRIME = np.uint64(0x100000001B3)


def properties(words: Sequence[str], folded: Sequence[str]) -> Array:
    """Return a row for each word and a column for each of ``COMPILED``.

    ``folded`` has the folded form of each word. A value is 0 if the word lacks that property, as a
    short word lacks a long suffix.
    """
    exact = code_points(words)
    for point in set(exact[_character_classes[exact] == 0].tolist()):
        _character_classes[point] = _classify(chr(point))
    values = np.zeros((len(words), len(COMPILED)), np.uint64)
    _hash_properties(
        exact, _character_classes, code_points(folded), code_points(plain(folded)), values
    )
    return values


def column(values: Array, name: str) -> Array:
    """Select one property from the result of ``properties``."""
    return values[:, COMPILED.index(name)]


def property_of(words: Sequence[str], name: str) -> Array:
    """Return the hash of one of ``PROPERTIES`` for each word, or 0 if the word lacks it."""
    values = [str(PROPERTIES[name](unicodedata.normalize("NFC", word))) for word in words]
    hashes = {value: _text_hash(value) if value else 0 for value in set(values)}
    return np.array([hashes[value] for value in values], np.uint64)


def _text_hash(text: str) -> int:
    digest = blake2b(text.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, "little")


def _classify(character: str) -> int:
    """Return the class of a character."""
    category = unicodedata.category(character)
    if character in "%‰#&@§":  # Unicode calls these punctuation, but they are read as words.
        return SYMBOL
    if character in "`´":  # Unicode calls these symbols, but people type them as quotation marks.
        return PUNCTUATION
    return CAPITAL if category in ("Lu", "Lt") else _CATEGORIES.get(category[0], MARK)


def code_points(words: Sequence[str]) -> Array:
    """Return the code points of all the words in one array, with a 0 after each word."""
    return np.frombuffer(("\0".join(words) + "\0").encode("utf-32-le", "replace"), np.uint32)


@kernel
def _hash(points: Array, start: int, stop: int) -> np.uint64:
    """Return the FNV-1a hash of ``points[start:stop]``."""
    value = _FNV_OFFSET
    for index in range(start, stop):
        value = (value ^ np.uint64(points[index])) * _FNV_PRIME
    return value


@kernel
def _word_end(points: Array, index: int) -> int:
    """Return the index of the 0 that ends the word which starts at ``index``."""
    while points[index]:
        index += 1
    return index


@kernel
def _hash_properties(
    exact: Array, classes: Array, folded: Array, bare: Array, values: Array
) -> None:
    """Fill ``values`` (words, COMPILED), which starts as zeros.

    ``exact``, ``folded`` and ``bare`` hold the code points of the same words: as they are written,
    folded, and folded without diacritics. ``classes`` has the class of each code point.
    """
    exact_end = folded_end = bare_end = -1
    for word in range(len(values)):
        row = values[word]

        start = exact_end + 1
        exact_end = _word_end(exact, start)
        shape = _FNV_OFFSET
        token_class = MARK
        previous_symbol = 0
        run_length = 0
        for index in range(start, exact_end):
            character_class = classes[exact[index]]
            if character_class != MARK:
                # In the shape, a letter or digit is replaced by its class. Symbols and punctuation
                # stay as they are, and characters of the class MARK are left out.
                symbol = int(character_class) if character_class <= DIGIT else int(exact[index])
                run_length = run_length + 1 if symbol == previous_symbol else 1
                previous_symbol = symbol
                if run_length <= 2:
                    shape = (shape ^ np.uint64(symbol)) * _FNV_PRIME
                token_class = min(token_class, max(character_class, LETTER))
                if not row[_INITIAL] and character_class <= DIGIT:
                    row[_INITIAL] = character_class
        row[_SHAPE] = shape
        row[_KIND] = token_class
        if not row[_INITIAL]:
            row[_INITIAL] = token_class

        start = folded_end + 1
        folded_end = _word_end(folded, start)
        row[_WORD] = _hash(folded, start, folded_end)
        # Unlike a hash of the written word, this is the same for every Unicode normal form.
        row[_EXACT] = row[_WORD] * _FNV_PRIME + shape
        row[_MARKED_PREFIX2] = _hash(folded, start, min(start + 2, folded_end))
        row[_MARKED_SUFFIX1] = _hash(folded, max(start, folded_end - 1), folded_end)
        row[_MARKED_SUFFIX2] = _hash(folded, max(start, folded_end - 2), folded_end)

        start = bare_end + 1
        bare_end = _word_end(bare, start)
        length = bare_end - start
        row[_PLAIN] = _hash(bare, start, bare_end)
        row[_LENGTH] = 1 + min(length, MAX_LENGTH)
        for n in range(min(AFFIX_LETTERS, length - 1)):
            row[_PREFIXES + n] = _hash(bare, start, start + n + 1)
            row[_SUFFIXES + n] = _hash(bare, bare_end - n - 1, bare_end)
        # The trigrams leave out the first and the last letter, which the affixes cover.
        for n in range(min(TRIGRAMS, length - 4)):
            row[_TRIGRAMS + n] = _hash(bare, start + n + 1, start + n + 4)
