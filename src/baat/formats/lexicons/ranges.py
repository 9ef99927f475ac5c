"""Reading the categories of a FLEx project from the ranges of its LIFT export.

A LIFT entry gives the name of its category, and a FLEx text gives the abbreviation. The range
``grammatical-info`` has both. It is in a ``.lift-ranges`` file, or in the header of the LIFT file.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from baat.formats import xml
from baat.storage import InputFile

ROOT = "lift-ranges"


class Category(NamedTuple):
    """A category of a FLEx project. Each of its names may be given in several languages."""

    abbreviations: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    parent: str = ""
    """The name of the more general category, such as Verb for Transitive verb."""


def categories_of(roots: Iterable[xml.Element]) -> dict[str, Category]:
    """Return the categories that LIFT or ranges files define, by the names that entries use."""

    def texts(element: xml.Element, child: str) -> tuple[str, ...]:
        forms = element.iterfind(f"{child}/form")
        return tuple(filter(None, (str(form.xpath("string(text)")).strip() for form in forms)))

    return {
        element.get("id", "").strip(): Category(
            texts(element, "abbrev"), texts(element, "label"), element.get("parent", "")
        )
        for root in roots
        for element in root.iterfind(".//range[@id='grammatical-info']/range-element")
    }


def beside(file: InputFile, root: xml.Element) -> list[InputFile]:
    """Return the ranges files that lie in the same folder as a LIFT file.

    The header has a full path on the computer that made the export. Only its last part is used.
    """
    from urllib.parse import unquote

    path = Path(file.name)
    links = (link.get("href", "") for link in root.iterfind("header/ranges/range"))
    names = {unquote(link).replace("\\", "/").rpartition("/")[2] for link in links}
    names.add(f"{path.stem}.{ROOT}")
    if not path.is_file():  # It is in a zip, or it comes from a pipe.
        return []
    found = sorted(other for other in path.parent.glob(f"*.{ROOT}") if other.name in names)
    return [InputFile.at(other) for other in found]
