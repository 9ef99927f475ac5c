"""Showing results as plain text, Markdown, LaTeX, HTML or JSON.

Each result of the library is a ``Result``. It describes itself once, as a ``Report`` that consists
of blocks such as tables and paragraphs. Each block can write itself in every format.
"""

from baat.reporting.blocks import (
    Block,
    Figure,
    Footer,
    Heading,
    Only,
    Section,
    Text,
    headlines,
    html_table,
)
from baat.reporting.report import Report, Result
from baat.reporting.tables import Table, percent

__all__ = [
    "Block",
    "Figure",
    "Footer",
    "Heading",
    "Only",
    "Report",
    "Result",
    "Section",
    "Table",
    "Text",
    "headlines",
    "html_table",
    "percent",
]
