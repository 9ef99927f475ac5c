"""What kinds of characters a text has: its letters, writing system and direction."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

import regex

from baat.errors import InputError
from baat.messages import Message

# Longer than nearly any word, in the scripts that are written without spaces.
_RUN_ON = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Yi}]{6,}"
    r"|[\p{Line_Break=Complex_Context}\p{Javanese}\p{Balinese}]{16,}"
)
# The scripts that lend each other look-alikes. Others mix honestly, as in "iPhoneを".
_SCRIPTS = [regex.compile(rf"\p{{{name}}}") for name in ("Latin", "Greek", "Cyrillic", "Hebrew")]
_CONTROLS = regex.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")
_PARTS = regex.compile(r"[\p{L}\p{M}]+")


def check_word_separators(words: Sequence[str], counts: Iterable[int], file: str = "") -> None:
    """Refuse a text most of which runs on without spaces, given its words and their counts."""
    if not _RUN_ON.search(" ".join(words)):
        return
    sizes = [(len(word) * count, word) for word, count in zip(words, counts, strict=True)]
    run_on = sum(size for size, word in sizes if _RUN_ON.search(word))
    if 2 * run_on > sum(size for size, _ in sizes):
        advice = Message("Put spaces between the words with a word segmenter first.")
        raise InputError(Message("this text has no spaces between its words.") + advice, file)


def has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def one_line(text: str) -> str:
    """A stranger's words, without anything that would steer a terminal."""
    return _CONTROLS.sub(" ", text).strip()


def direction_of(words: Iterable[str]) -> str:
    """``rtl`` if most letters are written from right to left, or else ``ltr``."""
    kinds = Counter(map(unicodedata.bidirectional, "".join(words)))
    return "rtl" if kinds["R"] + kinds["AL"] > kinds["L"] else "ltr"


def mixed_script_words(words: Iterable[str]) -> list[str]:
    """The words with letters of two alphabets side by side, such as a Greek ε typed for ɛ."""

    def mixed(part: str) -> bool:
        return sum(bool(script.search(part)) for script in _SCRIPTS) > 1

    return [word for word in words if not word.isascii() and any(map(mixed, _PARTS.findall(word)))]
