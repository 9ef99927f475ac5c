"""Writing a comparison, or any other result, in each format of a report."""

from collections.abc import Callable, Sequence
from pathlib import Path

from baat.errors import InputError
from baat.formats import reports
from baat.formats.tables.writing import Cell, write_table
from baat.reporting import Result
from baat.storage import PathLike, atomic_write


def report(found: Result, format: str = "text") -> str:
    """The result as text, markdown, latex, csv, json or html."""
    return reports.render_report(found.report(), format)


def write_report(found: Result, path: PathLike) -> None:
    """Write the result in the format that the file's name gives."""
    reports.write_report(found.report(), path)


# The rest serves only `baat stats`.
_EXTENSIONS = {".html": "html", ".tex": "latex", ".json": "json", ".md": "markdown", ".txt": "text"}
_EXTENSIONS |= dict.fromkeys((".csv", ".tsv", ".xlsx"), "csv")


def format_of(path: PathLike) -> str:
    if (suffix := Path(path).suffix.lower()) not in _EXTENSIONS:
        raise InputError(f"a report's name must end in one of: {' '.join(_EXTENSIONS)}", str(path))
    return _EXTENSIONS[suffix]


def save_report(
    path: PathLike, render: Callable[[str], str], rows: Callable[[], Sequence[Sequence[Cell]]]
) -> None:
    """In the format of the file's extension."""
    if (format := format_of(path)) == "csv":
        write_table(path, rows())
        return
    with atomic_write(path) as stream:
        stream.write(render(format).encode())
