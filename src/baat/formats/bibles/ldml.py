"""The marks that a Paratext project's language settings, in an LDML file, count as letters."""

import re
import sys
from collections.abc import Iterator

import regex

from baat.formats import xml
from baat.storage import InputFile
from baat.text.letters import entries_of
from baat.text.tokeniser import APOSTROPHES

_CHARACTER = r"\\u[0-9a-fA-F]{4}|\\U[0-9a-fA-F]{8}|\\.|[^\s{}]"
_ITEM = re.compile(rf"\{{((?:\\.|[^\\{{}}])*)\}}|({_CHARACTER})(?:-({_CHARACTER}))?")
_LONGEST_RANGE = 0x100  # Longer ones list the letters of a script.
# Apostrophes and hyphens between letters need no setting, and other dashes join no words.
_NOT_MEDIAL = regex.compile(rf"[\p{{Pd}}{APOSTROPHES}ʼ]")


def letters_in(file: InputFile) -> tuple[str, ...]:
    """From the alphabet, the non-standard diacritics and the word-medial punctuation."""
    anywhere, medial = list[str](), list[str]()
    for element in xml.parse(file).iter():
        name, kind = re.split("[}:]", str(element.tag))[-1], element.get("type")
        if name == "exemplarCharacters" and kind in (None, "diacritics"):
            anywhere += _members(element.text or "")
        elif name == "exemplarCharacters" and kind == "wordFormingPunctuation":
            medial += _members(element.text or "")
        elif name == "punctuation-pattern" and element.get("context") == "medial":
            medial.append(element.get("pattern", ""))
    between = [f"a{mark}a" for mark in medial if len(mark) == 1 and not _NOT_MEDIAL.match(mark)]
    return entries_of([*anywhere, *between])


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
    return chr(min(int(character[2:], 16), sys.maxunicode)) if character[2:] else character[-1]
