"""Writing a comparison, or any other result, in each format of a report."""

from baat.formats import reports
from baat.reporting import Result
from baat.storage import PathLike


def report(found: Result, format: str = "text") -> str:
    """The result as text, markdown, latex, csv, json or html."""
    return reports.render_report(found.report(), format)


def write_report(found: Result, path: PathLike) -> None:
    """Write the result in the format that the file's name gives."""
    reports.write_report(found.report(), path)
