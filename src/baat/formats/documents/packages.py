"""Reading the XML parts of a DOCX or ODT file, which is a zip of such parts."""

from baat.formats import xml
from baat.formats.documents.document import DAMAGED, MAX_MARKUP
from baat.storage import InputFile


def part(file: InputFile, name: str) -> xml.Element:
    """Parse the XML part with this path inside the zip."""
    if name not in file.members:
        raise file.error(DAMAGED)
    member = file.members[name]
    return xml.parse(InputFile.of(member.name, member.read_bytes(MAX_MARKUP)))


def title(file: InputFile, name: str) -> str:
    """Return the title from the metadata part ``name``, or an empty string if there is none."""
    if name not in file.members:
        return ""
    return part(file, name).findtext(".//title") or ""


def attribute(element: xml.Element, name: str) -> str:
    """Return an attribute's value in any namespace, since strict and transitional DOCX differ."""
    values = (value for key, value in element.items() if str(key).rpartition("}")[2] == name)
    return str(next(values, ""))
