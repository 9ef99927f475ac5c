"""``baat.stats``: the amount of text in each language and domain (Nguer et al. 2020, Table 1)."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, astuple, dataclass, field, fields
from itertools import chain

from baat.corpus import Corpus
from baat.formats.arguments import CorpusLike, items_of
from baat.formats.labelled_texts import labelled_texts
from baat.formats.tables.writing import Cell
from baat.progress import track
from baat.reporting import Block, Figure, Report, Result, Table, headlines
from baat.reporting.plots import bar_chart
from baat.text.normalisation import fold
from baat.text.settings import Abbreviations, Letters, tokeniser_of

_NOTE = (
    "Tokens include punctuation and words do not. Vocabulary counts distinct words, whatever "
    "their case. Mean length is in words."
)


@dataclass(frozen=True)
class Size:
    """The statistics of one language in one domain, or in all domains."""

    domain: str
    language: str
    sentences: int
    tokens: int
    words: int
    vocabulary: int
    mean_length: float


@dataclass
class _Counts:
    """The running totals from which a ``Size`` is made."""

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
    """Corpus statistics by domain and language."""

    rows: list[Size]
    """One for each domain and language, sorted by domain and then by language."""
    totals: list[Size]
    """One for each language, over all domains."""

    @classmethod
    def of(cls, texts: Iterable[tuple[str, str, Corpus]]) -> "Sizes":
        """Count texts, each given as (domain, language, corpus). Only the vocabularies are kept."""
        by_domain: defaultdict[tuple[str, str], _Counts] = defaultdict(_Counts)
        by_language: defaultdict[str, _Counts] = defaultdict(_Counts)
        for domain, language, corpus in texts:
            form_counts = zip(corpus.forms.values, corpus.forms.counts().tolist(), strict=True)
            words = {
                form: count for form, count in form_counts if count and any(map(str.isalnum, form))
            }
            types = fold([form.replace("\0", "") for form in words])
            for counts in by_domain[domain, language], by_language[language]:
                counts.sentences += int((corpus.lengths > 0).sum())
                counts.tokens += corpus.size
                counts.words += sum(words.values())
                counts.types.update(types)
        return cls(
            [by_domain[key].size(*key) for key in sorted(by_domain)],
            [by_language[language].size("", language) for language in sorted(by_language)],
        )

    def records(self) -> list[list[Cell]]:
        """A header and rows, for a spreadsheet."""
        records: list[list[Cell]] = [[column.name for column in fields(Size)]]
        for size in self._rows_shown:
            _domain, _language, *numbers = astuple(size)
            records.append([*self._labels(size), *numbers])
        return records

    def table(self) -> Table:
        header, *rows = (list(map(_format_cell, record)) for record in self.records())
        names = [name.replace("_", " ") for name in header]
        return Table("Text by domain and language", names, rows, labels=2, note=_NOTE)

    def chart(self, figure: str) -> str:
        """A bar chart in SVG. ``figure`` names the field of ``Size`` to show, such as ``words``."""
        bars: defaultdict[str, dict[str, float]] = defaultdict(dict)
        by_domain = any(row.domain for row in self.rows)
        for row in self.rows:
            domain, language = self._labels(row)
            group, series = (domain, language) if by_domain else (language, "")
            bars[group][series] = getattr(row, figure)
        return bar_chart(bars, title=figure.replace("_", " ").capitalize())

    def report(self) -> Report:
        totals = [
            (total.language, f"{total.words:,}", f"words in {total.sentences:,} sentences")
            for total in self.totals
        ]
        blocks: list[Block] = [headlines(totals), self.table()]
        for figure in "sentences", "words", "vocabulary", "mean_length":
            blocks.append(Figure(self.chart(figure)))
        return Report("Corpus statistics", blocks, asdict(self), self.records())

    def __repr__(self) -> str:
        sentences = sum(total.sentences for total in self.totals)
        words = sum(total.words for total in self.totals)
        return f"<Sizes: {sentences:,} sentences and {words:,} words>"

    @property
    def _rows_shown(self) -> list[Size]:
        """The rows, followed by the totals unless these would only repeat the rows."""
        return self.rows + (self.totals if len(self.rows) > len(self.totals) else [])

    def _labels(self, size: Size) -> tuple[str, str]:
        """How a row's domain and language are shown."""
        is_total = any(size is total for total in self.totals)
        domain = "all" if is_total else size.domain
        return domain or "-", size.language or "-"


def _format_cell(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:,.2f}"
    return f"{cell:,}" if isinstance(cell, int) else cell


def stats(
    paths: CorpusLike,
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
