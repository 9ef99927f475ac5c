"""A control character that a format cannot hold is written as its picture: ␉ for a tab."""

import re
from html import escape

_PICTURES = 0x2400
_PICTURE = re.compile("[\u2400-\u241f]")

IN_LINE = re.compile("[\0\t\n\r]")
IN_CELL = re.compile("[\0-\x09\x0b-\x1f\ufffe\uffff]")
_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def pictured(text: str, forbidden: re.Pattern[str]) -> str:
    return forbidden.sub(lambda it: chr(_PICTURES + ord(it[0])) if it[0] < " " else "\ufffd", text)


def restored(text: str) -> str:
    return _PICTURE.sub(lambda it: chr(ord(it[0]) - _PICTURES), text)


def xml_text(text: str) -> str:
    return escape(pictured(text, _IN_XML), quote=False).replace("\r", "&#13;")


def xml_value(text: str) -> str:
    """For an attribute, with its quotation marks."""
    return '"{}"'.format(xml_text(text).replace('"', "&quot;"))
