"""How much text there is in each language and domain (Nguer et al. 2020, Table 1)."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, fields
from html import escape

from baat.corpus import Corpus
from baat.errors import InputError
from baat.formats.tables.writing import Cell, delimited
from baat.reporting import Table
from baat.reporting.html import document
from baat.reporting.plots import bar_chart
from baat.text.normalise import fold

_NOTE = (
    "Tokens include punctuation and words do not. Vocabulary counts distinct words, whatever "
    "their case. Mean length is in words."
)


@dataclass(frozen=True)
class Size:
    domain: str
    language: str
    sentences: int
    tokens: int
    words: int
    vocabulary: int
    mean_length: float


@dataclass
class _Tally:
    sentences: int = 0
    tokens: int = 0
    words: int = 0
    types: set[str] = field(default_factory=set)

    def size(self, domain: str, language: str) -> Size:
        mean = round(self.words / max(1, self.sentences), 4)
        return Size(
            domain, language, self.sentences, self.tokens, self.words, len(self.types), mean
        )


@dataclass(frozen=True)
class Sizes:
    rows: list[Size]
    """By domain, then language."""
    totals: list[Size]
    """Each language over all domains."""

    @classmethod
    def of(cls, texts: Iterable[tuple[str, str, Corpus]]) -> "Sizes":
        """From any number of (domain, language, text). Only the vocabularies are kept in memory."""
        parts: defaultdict[tuple[str, str], _Tally] = defaultdict(_Tally)
        wholes: defaultdict[str, _Tally] = defaultdict(_Tally)
        for domain, language, corpus in texts:
            counted = zip(corpus.forms.values, corpus.forms.counts().tolist(), strict=True)
            words = {form: n for form, n in counted if n and any(map(str.isalnum, form))}
            types = fold([form.replace("\0", "") for form in words])
            for tally in parts[domain, language], wholes[language]:
                tally.sentences += int((corpus.lengths > 0).sum())
                tally.tokens += corpus.size
                tally.words += sum(words.values())
                tally.types.update(types)
        return cls(
            [parts[key].size(*key) for key in sorted(parts)],
            [wholes[language].size("", language) for language in sorted(wholes)],
        )

    def records(self) -> list[list[Cell]]:
        """A header and rows, for a spreadsheet."""
        header: list[Cell] = [it.name for it in fields(Size)]
        return [header, *([*self._names(it), *list(asdict(it).values())[2:]] for it in self._shown)]

    def table(self) -> Table:
        header, *rows = (
            [
                f"{it:,.2f}" if isinstance(it, float) else f"{it:,}" if isinstance(it, int) else it
                for it in row
            ]
            for row in self.records()
        )
        names = [name.replace("_", " ") for name in header]
        return Table("Text by domain and language", names, rows, 2, _NOTE)

    def chart(self, figure: str) -> str:
        """One of the figures of ``Size`` as bars, in SVG."""
        bars: defaultdict[str, dict[str, float]] = defaultdict(dict)
        by_domain = any(row.domain for row in self.rows)
        for row in self.rows:
            domain, language = self._names(row)
            group, series = (domain, language) if by_domain else (language, "")
            bars[group][series] = getattr(row, figure)
        return bar_chart(bars, title=figure.replace("_", " ").capitalize())

    def report(self, format: str = "text") -> str:
        table = self.table()
        writers = {
            "text": table.text,
            "markdown": table.markdown,
            "latex": table.latex,
            "csv": lambda: delimited(self.records()).removesuffix("\n"),
            "json": lambda: json.dumps(asdict(self), ensure_ascii=False, indent=2),
            "html": self._page,
        }
        if format not in writers:
            raise InputError(f"cannot write {format!r}. Choose from: {', '.join(writers)}.")
        return writers[format]() + "\n"

    @property
    def _shown(self) -> list[Size]:
        return self.rows + (self.totals if len(self.rows) > len(self.totals) else [])

    def _names(self, size: Size) -> tuple[str, str]:
        total = any(size is it for it in self.totals)
        return "all" if total else size.domain or "-", size.language or "-"

    def _page(self) -> str:
        cards = "".join(
            f"<li>{escape(it.language)} <b>{it.words:,}</b> "
            f"words in {it.sentences:,} sentences</li>"
            for it in self.totals
        )
        figures = ("sentences", "words", "vocabulary", "mean_length")
        charts = (f"<figure>{self.chart(figure)}</figure>" for figure in figures)
        title = "Corpus statistics"
        return document(title, [f"<h1>{title}</h1><ul>{cards}</ul>", self.table().html(), *charts])
