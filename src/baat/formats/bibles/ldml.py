"""Reading which punctuation marks a Paratext project uses as letters.

Paratext stores its language settings in LDML, Unicode's Locale Data Markup Language.
"""

import re
import sys
from collections.abc import Iterator

import regex

from baat.formats import xml
from baat.storage import InputFile
from baat.text.letters import normalise_letter_entries
from baat.text.tokeniser import APOSTROPHES

_CHARACTER = r"\\u[0-9a-fA-F]{4}|\\U[0-9a-fA-F]{8}|\\.|[^\s{}]"
_ITEM = re.compile(rf"\{{((?:\\.|[^\\{{}}])*)\}}|({_CHARACTER})(?:-({_CHARACTER}))?")
"""One item of a Unicode set: a string in braces, a character, or a range of characters."""
_LONGEST_RANGE = 0x100
"""Longer ranges are skipped, because they list the letters of a script and not punctuation."""
# Apostrophes and hyphens between letters need no setting, and other dashes join no words.
_NOT_MEDIAL = regex.compile(rf"[\p{{Pd}}{APOSTROPHES}ʼ]")


def letters_in(file: InputFile) -> tuple[str, ...]:
    """Return the word-forming marks, in the notation of ``baat.text.letters``.

    They come from the alphabet, the non-standard diacritics and the word-medial punctuation.
    """
    anywhere: list[str] = []
    medial: list[str] = []
    for element in xml.parse(file).iter():
        name = re.split("[}:]", str(element.tag))[-1]  # Without the namespace.
        kind = element.get("type")
        if name == "exemplarCharacters" and kind in (None, "diacritics"):
            anywhere += _members(element.text or "")
        elif name == "exemplarCharacters" and kind == "wordFormingPunctuation":
            medial += _members(element.text or "")
        elif name == "punctuation-pattern" and element.get("context") == "medial":
            medial.append(element.get("pattern", ""))
    between = [f"a{mark}a" for mark in medial if len(mark) == 1 and not _NOT_MEDIAL.match(mark)]
    return normalise_letter_entries([*anywhere, *between])


def _members(unicode_set: str) -> Iterator[str]:
    """The characters and strings of a set such as ``[a-z \\: {ng}]``."""
    for string, first, last in _ITEM.findall(unicode_set.strip()[1:-1]):
        if not first:
            yield "".join(map(_unescaped, re.findall(_CHARACTER, string)))
            continue
        start, end = ord(_unescaped(first)), ord(_unescaped(last or first))
        if end - start < _LONGEST_RANGE:
            yield from map(chr, range(start, end + 1))


def _unescaped(character: str) -> str:
    """Return the character that is written as itself, after a backslash, or as a code point."""
    hex_digits = character[2:]
    if hex_digits:
        return chr(min(int(hex_digits, 16), sys.maxunicode))
    return character[-1]
