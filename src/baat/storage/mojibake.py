"""Finding mojibake: UTF-8 that was read as a code page and saved again, such as ``caf├⌐``.

Windows PowerShell 5 makes it. It reads a program's output in the console's OEM code page, and its
``>`` saves the result as UTF-16. Excel makes it when it opens a CSV file in the ANSI code page.
No byte is lost, so this can be undone. But PowerShell's ``|`` sends ASCII to a program, with ``?``
for every other character, and that cannot be undone.

A *run* is a sequence of characters that are not ASCII.
"""

import codecs
import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from baat.messages import Message, Technical

CODE_PAGES = (
    *("cp437", "cp850", "cp852", "cp857", "cp866", "cp720"),  # The console's.
    *("cp1252", "cp1250", "cp1251", "cp1254", "cp1256", "latin-1", "mac-roman"),
)
SAMPLE_LENGTH = 1 << 15

_RUN = re.compile(r"[^\0-\x7f\ufeff]+")
# Correct text can be valid UTF-8 by chance, as "É’" is in Windows-1252. So clear mojibake must
# contain a symbol, other than those that follow letters inside a word or before a French "»".
_SYMBOL = re.compile(r"[^\w\0-\x7f’‘´\xa0\xad]|[²³¹¼½¾ªº]")
# It must also stand for something likely: a Latin letter next to a small letter, general
# punctuation, or several characters.
_LIKELY = re.compile(
    r"[a-z][\xa0-\u036f\u1e00-\u1eff]|[\xa0-\u036f\u1e00-\u1eff][a-z]"
    r"|[\u2010-\u2026\ufeff]|[^\0-\x7f]{2}"
)


def find_mojibake(text: str) -> dict[str, str]:
    """Map each garbled run of the text to what it stood for.

    >>> find_mojibake("Xale bi d├½kk na fii.")
    {'├½': 'ë'}
    """
    runs = set(_RUN.findall(text))
    suspects = [run for run in runs if len(run) > 1 and _SYMBOL.search(run)]
    pages = [page for page in CODE_PAGES if any(_original(run, page) for run in suspects)]
    found = min((_garbled_runs(text, runs, page) for page in pages), key=_rank, default={})
    if not found:
        return {}
    again = find_mojibake(repair(text, found))  # A text may have been garbled twice.
    return again | {run: repair(original, again) for run, original in found.items()}


def repair(text: str, originals: Mapping[str, str]) -> str:
    """The text with the replacements that ``find_mojibake`` returned."""
    return _RUN.sub(lambda run: originals.get(run[0], run[0]), text) if originals else text


def garbled_words(text: str, originals: Mapping[str, str]) -> Iterator[tuple[int, str]]:
    """Each word that contains one of these runs, after the number of its line."""
    for number, line in enumerate(text.split("\n") if originals else (), 1):
        # A no-break space may be a part of a run, so str.split will not do.
        for word in re.findall(r"[^\0- ]+", line):
            if any(run in originals for run in _RUN.findall(word)):
                yield number, word


def first_garbled_word(text: str) -> tuple[int, str, str] | None:
    """The line of a garbled word, the word and its repair. For speed, only a sample is searched."""
    if text.isascii() or not (first := _RUN.search(text)):
        return None
    start = max(text.rfind("\n", 0, first.start()) + 1, first.start() - SAMPLE_LENGTH // 2)
    sample = text[start : start + SAMPLE_LENGTH]
    originals = find_mojibake(sample)
    for line, word in garbled_words(sample, originals):
        return text.count("\n", 0, start) + line, word, repair(word, originals)
    return None


def words_with_lost_letters(text: str, marks: int) -> Iterator[tuple[int, str]]:
    """In an ASCII text, each word with this many ``?`` before a letter, after its line number."""
    if "?" * marks not in text or not text.isascii():
        return
    lost = re.compile(r"\?" * marks + r"[A-Za-z]|^\?{4}")  # In other scripts, no letter is left.
    for number, line in enumerate(text.split("\n"), 1):
        for word in line.split() if "?" in line else ():
            if lost.search(word) and "=" not in word:  # A web address may have ?page=1.
                yield number, word


def garbling_note(text: str, file: str, first_line: int) -> Message | None:
    """A warning if this part of a file has mojibake."""
    if not (garbled := first_garbled_word(text)):
        return None
    line, word, repaired = garbled
    note = Message(
        "{file}, line {line}: the letters are garbled, as in {word!r} for {repaired!r}.",
        file=file,
        line=first_line + line - 1,
        word=word,
        repaired=repaired.removeprefix("\ufeff"),
    )
    return note + Technical(
        "PowerShell's > and Excel can cause this. "
        "`baat.check` with `fix=True` writes a repaired copy.",
        elsewhere=Message("Add the original file instead."),
    )


def lost_letters_note(text: str, file: str, first_line: int) -> Message | None:
    """A warning if PowerShell's pipe has replaced the letters of this part of a file with "?"."""
    for line, word in words_with_lost_letters(text, marks=1):
        return Technical(
            "{file}, line {line}: letters seem to be lost, as in {word!r}. PowerShell's | "
            "replaces them with '?'. Give the name of the file instead.",
            file=file,
            line=first_line + line - 1,
            word=word,
        )
    return None


def _rank(originals: Mapping[str, str]) -> tuple[int, int]:
    """Prefer the code page that explains most runs, and then the one that gives common letters.

    These have low code points: "Ã«" is "ë" in Windows-1252, and "Ǯ" in code page 850.
    """
    return -len(originals), sum(map(ord, "".join(originals.values())))


def _garbled_runs(text: str, runs: set[str], page: str) -> dict[str, str]:
    """The runs that were clearly garbled through this code page, with their originals."""
    originals = {run: original for run in runs if (original := _original(run, page))}
    clear: dict[str, str] = {}
    garbled = correct = 0
    for cell in re.split(r"[\t\r\n]", text):
        matches = list(_RUN.finditer(cell))
        if not all(match[0] in originals for match in matches):
            correct += len(matches)
            continue
        garbled += len(matches)
        for match in matches:
            run, (start, end) = match[0], match.span()
            if run not in clear and _SYMBOL.search(run):
                in_context = cell[start - 1 : start] + originals[run] + cell[end : end + 1]
                if _LIKELY.search(in_context):
                    clear[run] = originals[run]
    # If most of the text is garbled, then so are the runs that are not clear by themselves.
    return originals if clear and garbled > 4 * correct else clear


def _original(run: str, page: str) -> str | None:
    """What the run stood for, if its bytes in this code page are valid UTF-8."""
    try:
        return codecs.charmap_encode(run, "strict", _encoding_table(page))[0].decode()
    except UnicodeError:
        return None


@cache
def _encoding_table(page: str) -> Any:
    # If the code page lacks a byte below 0xA0, Windows reads it as a control character.
    missing = [chr(byte) if byte < 0xA0 else "\ufffe" for byte in range(256)]
    characters = (bytes([byte]).decode(page, "ignore") or missing[byte] for byte in range(256))
    return codecs.charmap_build("".join(characters))
