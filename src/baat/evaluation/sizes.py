"""How much text there is in each language and domain (Nguer et al. 2020, Table 1)."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, fields
from html import escape
from itertools import chain

from baat.corpus import Corpus
from baat.formats.arguments import Given, items_of
from baat.formats.catalogue import labelled_texts
from baat.formats.tables.writing import Cell
from baat.progress import track
from baat.reporting import Figure, Report, Result, Table
from baat.reporting.blocks import Block
from baat.reporting.plots import bar_chart
from baat.text.normalise import fold
from baat.text.settings import Abbreviations, Letters, tokeniser_of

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


@dataclass(frozen=True, repr=False)
class Sizes(Result):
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

    def report(self) -> Report:
        totals = "".join(
            f"<li>{escape(total.language)} <b>{total.words:,}</b> "
            f"words in {total.sentences:,} sentences</li>"
            for total in self.totals
        )
        figures = ("sentences", "words", "vocabulary", "mean_length")
        charts = (Figure(self.chart(figure)) for figure in figures)
        blocks: list[Block] = [Figure(f"<ul>{totals}</ul>"), self.table(), *charts]
        return Report("Corpus statistics", blocks, asdict(self), self.records())

    def __repr__(self) -> str:
        sentences = sum(total.sentences for total in self.totals)
        words = sum(total.words for total in self.totals)
        return f"<Sizes: {sentences:,} sentences and {words:,} words>"

    @property
    def _shown(self) -> list[Size]:
        return self.rows + (self.totals if len(self.rows) > len(self.totals) else [])

    def _names(self, size: Size) -> tuple[str, str]:
        total = any(size is it for it in self.totals)
        return "all" if total else size.domain or "-", size.language or "-"


def stats(
    paths: Given,
    *,
    language: str | Sequence[str] = (),
    encoding: str | None = None,
    pretokenized: bool = False,
    letters: Letters = (),
    abbreviations: Abbreviations = (),
) -> Sizes:
    """Count sentences, words and vocabulary by language and domain.

    Args:
        paths: A corpus, a text, a file of sentence pairs or a folder, or a list of them.
            Folders name the domain and the language, as in ``corpus/laws/wol``.
        language: One language or several, as folders, files or columns name them.
        encoding, pretokenized, letters, abbreviations: As for baat.read.

    Returns:
        ``Sizes``, with ``rows`` for each domain and language, and ``totals`` for each language.

    Example:
        >>> sizes = baat.stats("pairs.tmx")
        >>> [(total.language, total.sentences) for total in sizes.totals]
        [('fr', 120), ('wo', 120)]
    """
    languages = items_of(language)
    tokeniser = tokeniser_of(
        pretokenized=pretokenized, letters=letters, abbreviations=abbreviations
    )
    files = [item for item in items_of(paths) if not isinstance(item, Corpus)]
    only_language = languages[0] if len(languages) == 1 else ""
    in_memory = [("", only_language, item) for item in items_of(paths) if isinstance(item, Corpus)]
    in_files = labelled_texts(files, languages, tokeniser, encoding) if files else ()
    return Sizes.of(track(chain(in_memory, in_files), "Counting"))
