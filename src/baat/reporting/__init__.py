"""One ``Report`` type shows every result: in a terminal, a notebook, a page or a paper."""

from baat.reporting.blocks import Block, Figure, Footer, Heading, Only, Section, Text, headlines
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
    "percent",
]
