"""The parts of a report other than tables. Each can write itself in four formats."""

import textwrap
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from html import escape
from typing import Protocol

from baat.reporting.tables import LATEX_ESCAPES, Table, markdown_text

_WRAPPER = textwrap.TextWrapper(
    width=80,
    initial_indent="  ",
    subsequent_indent="    ",
    break_long_words=False,
    break_on_hyphens=False,
)

MAX_HTML_ROWS = 500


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
        return " \\\\\n".join(line.translate(LATEX_ESCAPES) for line in self.content.splitlines())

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
        return rf"\subsection*{{{self.title.translate(LATEX_ESCAPES)}}}"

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


class Footer(Text):
    """Small text at the end of a report, such as the signature of a score."""

    def html(self) -> str:
        return f"<footer>{'<br>'.join(map(escape, self.content.splitlines()))}</footer>"


@dataclass(frozen=True)
class Section:
    """A heading with a list under it."""

    title: str
    items: Sequence[str]
    level: int = 2
    """The level of the heading in Markdown."""

    def text(self) -> str:
        return "\n".join([self.title, *map(_WRAPPER.fill, self.items)])

    def markdown(self) -> str:
        items = "\n".join(f"- {markdown_text(item)}" for item in self.items)
        return f"{'#' * self.level} {markdown_text(self.title)}\n\n{items}"

    def latex(self) -> str:
        lines = [rf"\item {item.translate(LATEX_ESCAPES)}" for item in self.items]
        if lines:  # LaTeX refuses an empty list.
            lines = [r"\begin{itemize}", *lines, r"\end{itemize}"]
        return "\n".join([Heading(self.title).latex(), *lines])

    def html(self) -> str:
        items = "".join(f'<li dir="auto">{escape(item)}</li>\n' for item in self.items)
        return f'{Heading(self.title).html()}\n<ul class="plain">\n{items}</ul>'


@dataclass(frozen=True)
class Only:
    """A block that appears only in some formats, such as ``["text", "html"]``."""

    formats: Collection[str]
    block: Block

    def text(self) -> str:
        return self.block.text() if "text" in self.formats else ""

    def markdown(self) -> str:
        return self.block.markdown() if "markdown" in self.formats else ""

    def latex(self) -> str:
        return self.block.latex() if "latex" in self.formats else ""

    def html(self) -> str:
        return self.block.html() if "html" in self.formats else ""


def headlines(figures: Sequence[tuple[str, str, str]]) -> Figure:
    """The main numbers of a page, in large type. Each has a name, a value and a remark."""
    items = "".join(
        f"<li>{escape(name)} <b>{escape(value)}</b> {escape(remark)}</li>"
        for name, value, remark in figures
    )
    return Figure(f"<ul>{items}</ul>")


def html_table(title: str, rows: Sequence[Sequence[object]]) -> Block:
    """The first rows of a long table, for a page or a notebook. The first row is the header."""
    header, *body = (
        [("" if cell is None else str(cell)) for cell in row] for row in rows[: MAX_HTML_ROWS + 1]
    )
    note = ""
    if len(rows) - 1 > MAX_HTML_ROWS:
        note = f"These are the first {MAX_HTML_ROWS:,} of {len(rows) - 1:,} rows."
    return Only(["html"], Table(title, header, body, labels=len(header), note=note))
