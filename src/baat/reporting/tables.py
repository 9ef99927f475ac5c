"""Figures as tables: in plain text, Markdown, LaTeX and HTML."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

LATEX = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        # After the \\ that ends a row, these would be read as its options.
        **{sign: f"{{{sign}}}" for sign in "[]*"},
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
_MARKDOWN = re.compile(r"[\\|*_`<\[$&]")


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1
    """How many of the first columns hold names. The others hold figures."""
    note: str = ""

    def text(self) -> str:
        lines = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        formats = [f"{'<' if n < self.labels else '>'}{width}" for n, width in enumerate(widths)]
        body = ["  ".join(map(format, line, formats)).rstrip() for line in lines]
        return "\n".join([self.title, *body, *textwrap.wrap(self.note, 80)])

    def markdown(self) -> str:
        lines = [self.header, self._by_column("---", "---:"), *self.rows]
        body = "\n".join(f"| {' | '.join(map(markdown_text, line))} |" for line in lines)
        note = textwrap.fill(markdown_text(self.note), 100)
        return f"**{markdown_text(self.title)}**\n\n{body}\n\n{note}".rstrip()

    def latex(self) -> str:
        """A float for the package ``booktabs``."""
        header, *rows = (
            " & ".join(cell.translate(LATEX) for cell in line) + r" \\"
            for line in [self.header, *self.rows]
        )
        caption = f"{self.title}. {self.note}".strip().translate(LATEX)
        lines = [
            r"\begin{table}[htbp]",
            r"\centering",
            rf"\begin{{tabular}}{{{''.join(self._by_column('l', 'r'))}}}",
            *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
            r"\end{tabular}",
            rf"\caption{{{caption}}}",
            r"\end{table}",
        ]
        return "\n".join(lines)

    def html(self) -> str:
        def row(tag: str, line: Sequence[str]) -> str:
            cells = zip(self._by_column("", ' class="figure"'), map(escape, line), strict=True)
            return f"<tr>{''.join(f'<{tag}{kind}>{cell}</{tag}>' for kind, cell in cells)}</tr>\n"

        body = "".join(row("td", line) for line in self.rows)
        note = self.note and f"<p>{escape(self.note)}</p>"
        return (
            f"<figure><table><caption>{escape(self.title)}</caption>\n"
            f"<thead>{row('th', self.header)}</thead><tbody>\n{body}</tbody></table>{note}</figure>"
        )

    def _by_column(self, name: str, figure: str) -> list[str]:
        return [name if column < self.labels else figure for column in range(len(self.header))]


def markdown_text(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", text)


def percent(share: float | None, decimals: int = 1) -> str:
    return "-" if share is None else f"{share:.{decimals}%}"
