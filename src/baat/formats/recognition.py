"""Matching one file against the tests in the registry. ``detection`` decides the other cases."""

import re

from baat.formats import registry, signatures, tables, xml
from baat.formats.corpora import columns
from baat.formats.registry import Format, Holds
from baat.storage import InputFile

MARKUP = re.compile(r"(?i)\s*<(?:\?xml|!doctype|html)")


def recognised(file: InputFile, *holds: Holds) -> Format | None:
    """The first format that the file matches, among those that hold one of these, or among all."""
    candidates = [format for format in registry.formats() if not holds or format.holds in holds]
    if tables.is_workbook(file):
        return _of_workbook(file, candidates)
    # A test that decodes the file would fail on a document, or on XML in its declared encoding.
    binary = [format for format in candidates if format.binary]
    if (found := _first_match(file, binary)) or file.is_collection or signatures.format_of(file):
        return found
    if root := xml.root_name(file):
        if found := next((each for each in candidates if root.lower() in each.roots), None):
            return found
        candidates = [format for format in candidates if format.holds is not Holds.VERSES]
        if MARKUP.match(file.head[:200].replace(b"\0", b"").decode("ascii", "ignore")):
            # Of the formats that are lines, only a vertical file may begin with a declaration.
            candidates = [
                format
                for format in candidates
                if format.holds is Holds.INTERLINEAR or format.name == "vertical"
            ]
    return _first_match(file, [format for format in candidates if not format.binary])


def is_pair_table(file: InputFile, *, phrases: bool = False) -> bool:
    """Whether two columns hold text or, if ``phrases`` is set, more than single words."""
    matches = registry.get("tsv", Holds.PAIRS).matches
    assert matches
    return matches(file, phrases=phrases)


def _first_match(file: InputFile, candidates: list[Format]) -> Format | None:
    return next((format for format in candidates if format.matches and format.matches(file)), None)


def _of_workbook(file: InputFile, candidates: list[Format]) -> Format | None:
    verses = [format for format in candidates if "verses" in format.other_names]
    if found := _first_match(file, verses):
        return found
    pairs = registry.get("xlsx", Holds.PAIRS)
    if pairs not in candidates:
        return None
    sheets = tables.sheets(file) or [[]]
    rows = next(filter(columns.header, sheets), sheets[0])[: tables.SAMPLE_ROWS]
    tagged = columns.header(rows) or columns.guess(rows, marked=False)
    return pairs if not tagged and is_pair_table(file) else None
