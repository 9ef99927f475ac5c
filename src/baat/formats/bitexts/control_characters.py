"""Escaping control characters that a format cannot hold.

Each is written as its symbol from the Unicode block Control Pictures, such as ␉ for a tab.
"""

import re
from html import escape

_FIRST_PICTURE = 0x2400
_PICTURE = re.compile("[\u2400-\u241f]")

# The characters that are forbidden in a line of text, in a spreadsheet cell and in XML.
IN_LINE = re.compile("[\0\t\n\r]")
IN_CELL = re.compile("[\0-\x09\x0b-\x1f\ufffe\uffff]")
_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def to_control_pictures(text: str, forbidden: re.Pattern[str]) -> str:
    """Replace each forbidden character with its picture, or with U+FFFD if it has none."""

    def picture(match: re.Match[str]) -> str:
        character = match[0]
        return chr(_FIRST_PICTURE + ord(character)) if character < " " else "\ufffd"

    return forbidden.sub(picture, text)


def from_control_pictures(text: str) -> str:
    """Replace each control picture with the control character that it shows."""
    return _PICTURE.sub(lambda match: chr(ord(match[0]) - _FIRST_PICTURE), text)


def xml_characters(text: str) -> str:
    """Replace the characters that XML cannot hold."""
    return to_control_pictures(text, _IN_XML)


def xml_text(text: str) -> str:
    """Escape text for the content of an XML element."""
    return escape(xml_characters(text), quote=False).replace("\r", "&#13;")


def xml_value(text: str) -> str:
    """Escape text for an XML attribute, and put it in quotation marks."""
    return '"{}"'.format(xml_text(text).replace('"', "&quot;"))
