"""The parts of a report other than tables. Each can write itself in four formats."""

from dataclasses import dataclass
from html import escape
from typing import Protocol

from baat.reporting.tables import LATEX, markdown_text


class Block(Protocol):
    """A part of a report. It returns an empty string for a format that cannot show it."""

    def text(self) -> str: ...
    def markdown(self) -> str: ...
    def latex(self) -> str: ...
    def html(self) -> str: ...


@dataclass(frozen=True)
class Text:
    """A paragraph whose line breaks are kept."""

    content: str

    def text(self) -> str:
        return self.content

    def markdown(self) -> str:
        return "  \n".join(markdown_text(line.strip()) for line in self.content.splitlines())

    def latex(self) -> str:
        return " \\\\\n".join(line.translate(LATEX) for line in self.content.splitlines())

    def html(self) -> str:
        return f'<p dir="auto" style="white-space: pre-wrap">{escape(self.content)}</p>'


@dataclass(frozen=True)
class Heading:
    """The title of a section."""

    title: str

    def text(self) -> str:
        return self.title

    def markdown(self) -> str:
        return f"## {markdown_text(self.title)}"

    def latex(self) -> str:
        return rf"\subsection*{{{self.title.translate(LATEX)}}}"

    def html(self) -> str:
        return f"<h2>{escape(self.title)}</h2>"


@dataclass(frozen=True)
class Figure:
    """A plot or other markup that only HTML can show. Users' text in it must be escaped."""

    markup: str

    def text(self) -> str:
        return ""

    def markdown(self) -> str:
        return ""

    def latex(self) -> str:
        return ""

    def html(self) -> str:
        return f"<figure>{self.markup}</figure>"
