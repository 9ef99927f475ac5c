"""Checks on the characters of a text: its letters, its writing system and its direction."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

import regex

from baat.errors import InputError
from baat.messages import Message

# A run that is longer than nearly any word, in a script that is written without spaces.
_UNSEGMENTED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Yi}]{6,}"
    r"|[\p{Line_Break=Complex_Context}\p{Javanese}\p{Balinese}]{16,}"
)
# These scripts have letters that look alike, so mixing them in a word is usually a mistake. Other
# scripts are mixed on purpose, as in "iPhoneを".
_SCRIPTS = [regex.compile(rf"\p{{{name}}}") for name in ("Latin", "Greek", "Cyrillic", "Hebrew")]
_CONTROLS = regex.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")
_LETTER_RUN = regex.compile(r"[\p{L}\p{M}]+")


def check_word_separators(words: Sequence[str], counts: Iterable[int], file: str = "") -> None:
    """Raise an error if most of a text has no spaces between its words.

    ``words`` are the text's distinct words, and ``counts`` their frequencies.
    """
    if not _UNSEGMENTED.search(" ".join(words)):
        return
    sizes = [(len(word) * count, word) for word, count in zip(words, counts, strict=True)]
    unsegmented_size = sum(size for size, word in sizes if _UNSEGMENTED.search(word))
    if 2 * unsegmented_size > sum(size for size, _ in sizes):
        advice = Message("Put spaces between the words with a word segmenter first.")
        raise InputError(Message("this text has no spaces between its words.") + advice, file)


def has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def one_line(text: str) -> str:
    """Return text on one line and without control characters, so that it is safe to print."""
    return _CONTROLS.sub(" ", text).strip()


def direction_of(words: Iterable[str]) -> str:
    """Return ``rtl`` if most letters are written from right to left, or else ``ltr``."""
    bidi_classes = Counter(map(unicodedata.bidirectional, "".join(words)))
    return "rtl" if bidi_classes["R"] + bidi_classes["AL"] > bidi_classes["L"] else "ltr"


def mixed_script_words(words: Iterable[str]) -> list[str]:
    """The words with letters of two alphabets side by side, such as a Greek ε typed for ɛ."""

    def is_mixed(part: str) -> bool:
        return sum(bool(script.search(part)) for script in _SCRIPTS) > 1

    return [
        word
        for word in words
        if not word.isascii() and any(map(is_mixed, _LETTER_RUN.findall(word)))
    ]
