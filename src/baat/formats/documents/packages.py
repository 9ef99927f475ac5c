"""The XML parts inside the zip of a DOCX or ODT file."""

from baat.formats import xml
from baat.formats.documents.document import DAMAGED, MAX_MARKUP
from baat.storage import InputFile


def part(file: InputFile, name: str) -> xml.Element:
    if name not in file.members:
        raise file.error(DAMAGED)
    member = file.members[name]
    return xml.parse(InputFile.of(member.name, member.read_bytes(MAX_MARKUP)))


def title(file: InputFile, name: str) -> str:
    return part(file, name).findtext(".//title") or "" if name in file.members else ""


def attribute(element: xml.Element, name: str) -> str:
    """In whatever namespace: strict and transitional DOCX have different ones."""
    values = (value for key, value in element.items() if str(key).rpartition("}")[2] == name)
    return str(next(values, ""))
