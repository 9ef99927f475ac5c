"""Scoring a restorer: strip a correct text of its marks, and count the words that come back."""

import unicodedata

import regex

from baat.text import plain


def words(text: str) -> list[str]:
    return regex.findall(r"\p{L}[\p{L}\p{M}]*", unicodedata.normalize("NFC", text.lower()))


def right(guessed: list[str], gold: list[str]) -> float:
    return sum(one == other for one, other in zip(guessed, gold, strict=True)) / len(gold)


def stripped(text: str) -> str:
    bare = {it: plain([it.lower()])[0] for it in set(text)}
    return "".join(bare[it].upper() if it.isupper() else bare[it] for it in text)
