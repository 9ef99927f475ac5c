"""One ``Report`` type shows every result: in a terminal, a notebook, a page or a paper."""

from baat.reporting.blocks import Figure, Heading, Text
from baat.reporting.report import Report, Result
from baat.reporting.tables import Table, percent

__all__ = ["Figure", "Heading", "Report", "Result", "Table", "Text", "percent"]
