"""Reading and writing TSV, CSV and spreadsheets."""

from baat.formats.tables.reading import (
    SAMPLE_ROWS,
    Header,
    Row,
    check_intact,
    check_letters,
    check_unconverted,
    find_header,
    is_error,
    is_heading,
    is_workbook,
    named_sheets,
    normalise_names,
    note_other_sheets,
    rows,
    sheets,
    split,
)

__all__ = [
    "SAMPLE_ROWS",
    "Header",
    "Row",
    "check_intact",
    "check_letters",
    "check_unconverted",
    "find_header",
    "is_error",
    "is_heading",
    "is_workbook",
    "named_sheets",
    "normalise_names",
    "note_other_sheets",
    "rows",
    "sheets",
    "split",
]
