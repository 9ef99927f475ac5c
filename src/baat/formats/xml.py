"""Parsing untrusted XML safely: no entities, no network access, and libxml2's limits on depth."""

import re
from typing import TYPE_CHECKING, TypeAlias

from baat.messages import Message, Technical
from baat.storage import InputFile
from baat.storage.encodings import has_utf8_letters, is_utf8

if TYPE_CHECKING:
    from lxml.etree import _Element

Element: TypeAlias = "_Element"

_ROOT = re.compile(
    rb"(?:[\s\xef\xbb\xbf\xfe\xff]|<\?.*?\?>|<!--.*?-->)*+<(?:!DOCTYPE\s+)?(?:[\w.-]+:)?([\w.-]+)",
    re.DOTALL,
)
_LEADING_SPACE = re.compile(rb"\A(?:\s|\xef\xbb\xbf)*+")
_OLD_ENCODING_ERROR = re.compile("not proper UTF-8|Growing input buffer")
"""How libxml2 2.11 reports a wrong encoding. lxml for Windows has that version."""
_NO_ENTITIES = Message(
    "XML that defines entities is not read, as it can be unsafe. Export it without them."
)


def root_name(file: InputFile) -> str | None:
    """Return the name of the root element without parsing the file, or None if it is not XML."""
    match = _ROOT.match(file.head[:65536].replace(b"\0", b""))
    return match[1].decode() if match else None


def parse(file: InputFile, *, intact: bool = False) -> Element:
    """Return the root element.

    Namespaces are removed from tags, and comments are dropped. Set ``intact`` to keep both, for a
    file that will be written again.
    """
    from lxml import etree

    data = file.read_bytes()
    # The bytes decide the encoding, because an editor does not update the XML declaration when it
    # saves a file as UTF-8.
    if not is_utf8(data) and (file.stated_encoding or has_utf8_letters(data)):
        data = InputFile.of(file.name, data, file.stated_encoding).read_text().encode()
    data = _LEADING_SPACE.sub(b"", data, count=1)
    parser = etree.XMLParser(
        encoding="UTF-8" if is_utf8(data) else None,
        resolve_entities=False,
        no_network=True,
        remove_comments=not intact,
        remove_pis=not intact,
    )
    if b"<!ENTITY" in data.replace(b"\0", b""):
        raise file.error(_NO_ENTITIES)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        cause = " ".join(re.split(r", line \d|,? use XML_PARSE", error.msg)[0].split()).rstrip(".")
        kinds = {entry.type_name for entry in parser.error_log}
        if "ERR_INVALID_ENCODING" in kinds or _OLD_ENCODING_ERROR.search(cause):
            message = Message("this XML is not in the encoding that it declares.")
            message += Technical(
                "Name the right one with `encoding=`.",
                elsewhere=Message("Export it again as UTF-8."),
            )
            raise file.error(message, error.lineno) from None
        message = Technical(
            "this XML is damaged or cut short: {cause}.",
            elsewhere=Message("this XML is damaged or cut short. Export it or copy it again."),
            cause=cause,
        )
        raise file.error(message, error.lineno) from None
    for element in root.iter(etree.Element, etree.Entity):
        if not isinstance(element.tag, str):  # An entity that an outside DTD would define.
            raise file.error(_NO_ENTITIES, line(element))
        if element.tag[0] == "{" and not intact:
            element.tag = element.tag.rpartition("}")[2]
    return root


def line(element: Element) -> int:
    """Return the number of the line on which an element starts, or 0 if it is unknown."""
    return element.sourceline or 0  # type: ignore[return-value]
