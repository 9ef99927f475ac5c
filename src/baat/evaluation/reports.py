"""Writing a comparison in any of its formats."""

from collections.abc import Callable, Sequence
from pathlib import Path

from baat.errors import InputError
from baat.evaluation.comparison.findings import level_tables, overview, records, setting
from baat.evaluation.comparison.page import page
from baat.evaluation.comparison.results import Comparison
from baat.formats.tables.writing import Cell, delimited, write_table
from baat.reporting import Table
from baat.storage import PathLike, atomic_write

_SHEETS = (".csv", ".tsv", ".xlsx")
_EXTENSIONS = {".html": "html", ".tex": "latex", ".json": "json", ".md": "markdown", ".txt": "text"}
_EXTENSIONS |= dict.fromkeys(_SHEETS, "csv")


def _tables(found: Comparison, form: Callable[[Table], str]) -> str:
    details = (table for level in found.levels for table in level_tables(level))
    return "\n\n".join(map(form, [overview(found), *details]))


_WRITERS: dict[str, Callable[[Comparison], str]] = {
    "text": lambda it: f"{setting(it)}\n\n{_tables(it, Table.text)}\n\n{it.signature}",
    "markdown": lambda it: _tables(it, Table.markdown),
    "latex": lambda it: f"% Needs \\usepackage{{booktabs}}\n\n{_tables(it, Table.latex)}",
    "csv": lambda it: delimited(records(it)).removesuffix("\n"),
    "json": Comparison.to_json,
    "html": page,
}


def report(found: Comparison, format: str = "text") -> str:
    if format not in _WRITERS:
        raise InputError(f"cannot write {format!r}. Choose from: {', '.join(_WRITERS)}.")
    return _WRITERS[format](found) + "\n"


def format_of(path: PathLike) -> str:
    if (suffix := Path(path).suffix.lower()) not in _EXTENSIONS:
        raise InputError(f"a report's name must end in one of: {' '.join(_EXTENSIONS)}", str(path))
    return _EXTENSIONS[suffix]


def write_report(found: Comparison, path: PathLike) -> None:
    save_report(path, lambda format: report(found, format), lambda: records(found))


def save_report(
    path: PathLike, render: Callable[[str], str], rows: Callable[[], Sequence[Sequence[Cell]]]
) -> None:
    """In the format of the file's extension."""
    if (format := format_of(path)) == "csv":
        write_table(path, rows())
        return
    with atomic_write(path) as stream:
        stream.write(render(format).encode())
