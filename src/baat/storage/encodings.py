"""Detecting the encoding of a file.

A byte-order mark or valid UTF-8 decides. Otherwise the chardetng library guesses a code page.
"""

import codecs
import re

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    # UTF-32 is tested before UTF-16, because its mark starts with that of UTF-16.
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_SAMPLE_BYTES = 1 << 17
"""At most this many bytes are passed to chardetng."""
# Two or three bytes of a code page can be valid UTF-8 by chance, as French "é »" is. This pattern
# matches what chance does not produce: a non-ASCII Latin letter next to a lower-case ASCII letter,
# or a whole word of at least three non-ASCII characters.
_UTF8_WORD = re.compile(
    r"[^\0-\x7f\ufffd](?:"
    r"(?<=[\xc0-\u036f\u1e00-\u1eff])(?:(?<=[a-z].)|[a-z])"
    r"|(?<![^\0-\x7f].)[^\0-\x7f\ufffd]{2,}+(?!\ufffd))"
)


def marked_encoding(data: bytes) -> str | None:
    """Return the encoding that a byte-order mark at the start names, if there is one."""
    return next((name for mark, name in _BYTE_ORDER_MARKS.items() if data.startswith(mark)), None)


def is_utf8(data: bytes) -> bool:
    """Whether these bytes are valid UTF-8 text. The last character may be cut short."""
    try:
        return "\0" not in codecs.getincrementaldecoder("utf-8")().decode(data)
    except UnicodeError:
        return False


def first_utf8_word(data: bytes) -> int | None:
    """Return the 0-based line of the first non-ASCII word that is clearly UTF-8, or None."""
    if data.decode(errors="ignore").isascii():  # Quicker than the search, and the usual case.
        return None
    text = data.decode(errors="replace")
    word = _UTF8_WORD.search(text)
    return text.count("\n", 0, word.start()) if word else None


def has_utf8_letters(data: bytes) -> bool:
    """Return whether some of the bytes are clearly UTF-8, even if others are invalid.

    Encoding detectors report a code page for such a file, which would garble all its valid
    letters.
    """
    valid = data.decode(errors="ignore")
    non_ascii_characters = len(valid) - len(valid.encode("ascii", "ignore"))
    invalid_bytes = len(data) - len(valid.encode())
    return non_ascii_characters >= max(invalid_bytes, 1) or first_utf8_word(data) is not None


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
    # Without a hint, chardetng mistakes some African orthographies for Baltic or Central European
    # ones. Giving it Turkey's domain rules those out, and still allows Windows-1251, 1252, 1254
    # and 1256.
    return codecs.lookup(detect(lines[:_SAMPLE_BYTES] + b"\n", tld=b"tr")).name
