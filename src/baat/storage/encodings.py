"""Which encoding some bytes are in: Unicode if they show it, and otherwise a library's guess."""

import codecs
import re

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32",  # Before UTF-16, whose mark is the start of this one.
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_SAMPLE_BYTES = 1 << 17
# Two or three bytes of a code page can be valid UTF-8 by chance, as in French "é »". Chance does
# not give a Latin letter beside a small ASCII letter, or a whole word of three characters.
_UTF8_WORD = re.compile(
    r"[^\0-\x7f\ufffd](?:"
    r"(?<=[\xc0-\u036f\u1e00-\u1eff])(?:(?<=[a-z].)|[a-z])"
    r"|(?<![^\0-\x7f].)[^\0-\x7f\ufffd]{2,}+(?!\ufffd))"
)


def marked_encoding(data: bytes) -> str | None:
    """The encoding that a byte-order mark at the start names."""
    return next((name for mark, name in _BYTE_ORDER_MARKS.items() if data.startswith(mark)), None)


def is_utf8(data: bytes) -> bool:
    """Whether these bytes are valid UTF-8 text. The last character may be cut short."""
    try:
        return "\0" not in codecs.getincrementaldecoder("utf-8")().decode(data)
    except UnicodeError:
        return False


def first_utf8_word(data: bytes) -> int | None:
    """How many lines come before the first word that is plainly UTF-8 and not only ASCII."""
    if data.decode(errors="ignore").isascii():  # Quicker than the search, and the usual case.
        return None
    text = data.decode(errors="replace")
    word = _UTF8_WORD.search(text)
    return text.count("\n", 0, word.start()) if word else None


def has_utf8_letters(data: bytes) -> bool:
    """Whether some of these bytes are UTF-8 by more than chance, even if others are invalid.

    Every detector takes such a file for a code page, which would garble all of its valid letters.
    """
    valid = data.decode(errors="ignore")
    characters = len(valid) - len(valid.encode("ascii", "ignore"))
    invalid_bytes = len(data) - len(valid.encode())
    return characters >= max(invalid_bytes, 1) or first_utf8_word(data) is not None


def find_encoding(data: bytes) -> str | None:
    """The encoding of a file that starts with these bytes, or None if it is not text.

    Damaged UTF-8 counts as UTF-8, so that reading it stops at the line of the damage.
    """
    if marked := marked_encoding(data):
        return marked
    if b"\0" in data:
        return None
    if is_utf8(data) or has_utf8_letters(data):
        return "utf-8"
    from chardetng_py import detect

    lines = b"\n".join(line for line in data.splitlines() if not line.isascii())
    # Without a hint, chardetng takes some African orthographies for Baltic or Central European
    # ones. This hint rules those out, and leaves Windows-1251, 1252, 1254 and 1256 possible.
    return codecs.lookup(detect(lines[:_SAMPLE_BYTES] + b"\n", tld=b"tr")).name
