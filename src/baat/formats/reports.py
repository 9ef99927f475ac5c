"""Writing a report in any of its formats."""

from collections.abc import Callable
from pathlib import Path

from baat.errors import InputError
from baat.formats.naming import check_name
from baat.formats.replacing import check_replaceable
from baat.formats.tables.writing import Cell, delimited, write_table
from baat.messages import Message
from baat.reporting import Report
from baat.storage import PathLike, atomic_write, extension

_RENDERERS: dict[str, Callable[[Report], str]] = {
    "text": Report.text,
    "markdown": Report.markdown,
    "latex": Report.latex,
    "csv": lambda report: delimited(cells_of(report)).removesuffix("\n"),
    "json": Report.json,
    "html": Report.html,
}
_FORMATS = {".html": "html", ".htm": "html", ".tex": "latex", ".json": "json", ".md": "markdown"}
_FORMATS |= {".txt": "text", ".csv": "csv", ".tsv": "csv", ".xlsx": "csv"}


def render_report(report: Report, format: str = "text") -> str:
    """Return the report as text, markdown, latex, csv, json or html."""
    if format not in _RENDERERS:
        message = Message(
            "cannot write {format!r}. Choose from: {choices}.", format=format, choices=_RENDERERS
        )
        raise InputError(message)
    return _RENDERERS[format](report) + "\n"


def report_format(path: PathLike) -> str:
    """Return the format that a file's extension implies. The default is text."""
    return _FORMATS.get(extension(path), "text")


def write_report(report: Report, path: PathLike) -> None:
    """Write the report in the format that the file's name gives."""
    check_name(path, list(_FORMATS))
    format = report_format(path)
    if format == "csv":
        check_replaceable(Path(path), None)
        write_table(path, cells_of(report))
        return
    with atomic_write(path) as stream:
        # The name of a file may hold bytes that are not text.
        stream.write(render_report(report, format).encode(errors="replace"))


def cells_of(report: Report) -> list[list[Cell]]:
    """Return the rows of the report's main table, with "" for missing values."""
    return [["" if cell is None else cell for cell in row] for row in report.rows]
