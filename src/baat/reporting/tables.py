"""The table block of a report, and the escaping of text for Markdown and LaTeX."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

LATEX_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        # After the \\ that ends a row, these would be read as its options.
        **{character: f"{{{character}}}" for character in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "'": r"\textquotesingle{}",
        "±": r"$\pm$",
    }
)
_MARKDOWN_SPECIAL = re.compile(r"[\\|*_`<\[$&]")


@dataclass(frozen=True)
class Table:
    """A table whose cells are already formatted as strings. ``note`` is shown under it."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1
    """How many of the first columns hold names. The others hold numbers, aligned right."""
    note: str = ""

    def text(self) -> str:
        lines = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        alignments = self._by_column("<", ">")
        formats = [f"{align}{width}" for align, width in zip(alignments, widths, strict=True)]
        body = ["  ".join(map(format, line, formats)).rstrip() for line in lines]
        return "\n".join([self.title, *body, *textwrap.wrap(self.note, 80)])

    def markdown(self) -> str:
        lines = [self.header, self._by_column("---", "---:"), *self.rows]
        body = "\n".join(f"| {' | '.join(map(markdown_text, line))} |" for line in lines)
        note = textwrap.fill(markdown_text(self.note), 100)
        return f"**{markdown_text(self.title)}**\n\n{body}\n\n{note}".rstrip()

    def latex(self) -> str:
        """A ``table`` environment that needs the package ``booktabs``."""
        header, *rows = (
            " & ".join(cell.translate(LATEX_ESCAPES) for cell in line) + r" \\"
            for line in [self.header, *self.rows]
        )
        caption = f"{self.title}. {self.note}".strip().translate(LATEX_ESCAPES)
        alignments = "".join(self._by_column("l", "r"))
        lines = [
            r"\begin{table}[htbp]",
            r"\centering",
            rf"\begin{{tabular}}{{{alignments}}}",
            r"\toprule",
            header,
            r"\midrule",
            *rows,
            r"\bottomrule",
            r"\end{tabular}",
            rf"\caption{{{caption}}}",
            r"\end{table}",
        ]
        return "\n".join(lines)

    def html(self) -> str:
        def row(tag: str, line: Sequence[str]) -> str:
            classes = self._by_column("", ' class="figure"')
            cells = [
                f"<{tag}{css_class}>{escape(cell)}</{tag}>"
                for css_class, cell in zip(classes, line, strict=True)
            ]
            return f"<tr>{''.join(cells)}</tr>\n"

        body = "".join(row("td", line) for line in self.rows)
        note = f"<p>{escape(self.note)}</p>" if self.note else ""
        return (
            f"<figure><table><caption>{escape(self.title)}</caption>\n"
            f"<thead>{row('th', self.header)}</thead><tbody>\n{body}</tbody></table>{note}</figure>"
        )

    def _by_column(self, for_names: str, for_numbers: str) -> list[str]:
        """One value for each column, which depends on whether it holds names or numbers."""
        return [
            for_names if column < self.labels else for_numbers for column in range(len(self.header))
        ]


def markdown_text(text: str) -> str:
    """Escape the characters that have a meaning in Markdown."""
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", text)


def percent(proportion: float | None, decimals: int = 1) -> str:
    """A proportion as a percentage, such as ``93.5%``, or ``-`` if there is none."""
    return "-" if proportion is None else f"{proportion:.{decimals}%}"
