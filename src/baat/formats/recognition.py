"""Matching one file against the tests in the registry.

The module ``detection`` builds on this one, and handles folders and files that match no test.
"""

import re

from baat.formats import registry, signatures, tables, xml
from baat.formats.corpora import columns
from baat.formats.registry import ContentType, Format
from baat.storage import InputFile

MARKUP = re.compile(r"(?i)\s*<(?:\?xml|!doctype|html)")
"""The start of an XML or HTML file."""


def matching_format(file: InputFile, *holds: ContentType) -> Format | None:
    """Return the first format that the file matches, or None.

    If kinds of content are given, only the formats that hold them are tried.
    """
    candidates = [format for format in registry.formats() if not holds or format.holds in holds]
    if tables.is_workbook(file):
        return _workbook_format(file, candidates)
    # Binary formats and XML come first. The other tests decode the file, which would fail on a
    # document, or on XML in an encoding of its own.
    binary_format = _first_match(file, [format for format in candidates if format.binary])
    if binary_format or file.is_collection or signatures.format_of(file):
        return binary_format
    if root := xml.root_name(file):
        for format in candidates:
            if root.lower() in format.roots:
                return format
        candidates = [format for format in candidates if format.holds is not ContentType.VERSES]
        if MARKUP.match(file.head[:200].replace(b"\0", b"").decode("ascii", "ignore")):
            # Among the line-based formats, only a vertical file may begin with an XML declaration.
            candidates = [
                format
                for format in candidates
                if format.holds is ContentType.INTERLINEAR or format.name == "vertical"
            ]
    return _first_match(file, [format for format in candidates if not format.binary])


def is_pair_table(file: InputFile, *, phrases: bool = False) -> bool:
    """Return whether two columns hold text. With ``phrases``, single words are not enough."""
    matches = registry.get("tsv", ContentType.PAIRS).matches
    assert matches
    return matches(file, phrases=phrases)


def _first_match(file: InputFile, candidates: list[Format]) -> Format | None:
    return next((format for format in candidates if format.matches and format.matches(file)), None)


def _workbook_format(file: InputFile, candidates: list[Format]) -> Format | None:
    """Return the format of a workbook of verses or sentence pairs, and None for any other."""
    verses = [format for format in candidates if "verses" in format.other_names]
    if format_of_verses := _first_match(file, verses):
        return format_of_verses
    pairs = registry.get("xlsx", ContentType.PAIRS)
    if pairs not in candidates:
        return None
    sheets = tables.sheets(file) or [[]]
    rows = next(filter(columns.columns_from_header, sheets), sheets[0])[: tables.SAMPLE_ROWS]
    tagged = columns.columns_from_header(rows) or columns.guess(rows, marked=False)
    return pairs if not tagged and is_pair_table(file) else None
