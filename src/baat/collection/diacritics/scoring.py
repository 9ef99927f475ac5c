"""Word accuracy of a restorer: remove the marks of a correct text, restore it, and compare."""

import unicodedata

import regex

from baat.text import plain


def words(text: str) -> list[str]:
    return regex.findall(r"\p{L}[\p{L}\p{M}]*", unicodedata.normalize("NFC", text.lower()))


def word_accuracy(guessed: list[str], gold: list[str]) -> float:
    return sum(one == other for one, other in zip(guessed, gold, strict=True)) / len(gold)


def without_diacritics(text: str) -> str:
    bare = {letter: plain([letter.lower()])[0] for letter in set(text)}
    return "".join(bare[letter].upper() if letter.isupper() else bare[letter] for letter in text)
