"""What ``agree`` returns, and how it is shown."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from baat.annotation.tagged import Location
from baat.formats.corrections.sheets import PLACE_COLUMNS, annotator_columns, place_cell
from baat.formats.tables.writing import Cell
from baat.reporting import Report, Result, Table, Text, percent
from baat.reporting.plurals import counted


@dataclass(frozen=True)
class PairAgreement:
    """Between two annotators, on the words that both tagged."""

    first: str
    second: str
    words: int
    observed: float
    cohen: float | None


@dataclass(frozen=True)
class TagAgreement:
    uses: int
    agreement: float
    """When one annotator gave this tag, how often another did too. For two, this is F1."""
    alpha: float | None
    """Krippendorff's alpha for this tag against all other tags together."""
    confused_with: str


@dataclass(frozen=True)
class Disagreement:
    """A word that was given different tags."""

    tags: list[str]
    """One for each annotator. It is empty if the annotator gave no tag."""
    places: list[Location | None]
    """One for each annotator. It is ``None`` if the annotator does not have the sentence."""
    majority: str
    """The tag that was given more often than any other, or else empty."""

    @property
    def place(self) -> Location:
        return next(filter(None, self.places))

    def text(self) -> str:
        pairs = zip(self.tags, self.places, strict=True)
        votes = [f"    {tag:<8} {place.where}" for tag, place in pairs if tag and place]
        return "\n".join([self.place.context, *votes])


@dataclass(frozen=True)
class Tokenisation:
    """The words of a sentence in one annotator's file. ``place`` is its first word."""

    annotator: str
    place: Location
    words: list[str]

    def text(self) -> str:
        return f"{self.place.where}: {' '.join(self.words)}"


@dataclass(frozen=True)
class Agreement(Result):
    """How well annotators agree. A coefficient is ``None`` if only one tag was used."""

    annotators: list[str]
    sentences: int
    words: int
    """The words that two annotators or more tagged. Every figure is about these words."""
    observed: float
    fleiss: float | None
    alpha: float | None
    pairs: list[PairAgreement]
    tags: dict[str, TagAgreement]
    disagreements: list[Disagreement]
    untagged: int
    """The words of shared sentences that have fewer than two tags."""
    retokenised: list[list[Tokenisation]]
    """The sentences that annotators divided into different words."""
    unshared: list[Tokenisation]
    """The other sentences that only one annotator has."""
    level: str = ""
    """The layer or level whose tags were compared."""

    def __repr__(self) -> str:
        return f"<Agreement: {self._headline()}>"

    def report(self, limit: int | None = None, advice: str = "") -> Report:
        """With a ``limit``, a list shows only that many entries, and then the ``advice``."""
        lists = {
            "Disagreements": [word.text() for word in self.disagreements],
            "Sentences divided differently, compared only where alike": [
                "\n  ".join(version.text() for version in versions) for versions in self.retokenised
            ],
            "Sentences of one annotator only": [sentence.text() for sentence in self.unshared],
        }
        texts = [_list(title, items, limit, advice) for title, items in lists.items() if items]
        blocks: list[Text | Table] = [self._summary(), self._pair_table(), self._tag_table()]
        return Report("Agreement between annotators", [*blocks, *texts], asdict(self), self.rows())

    def rows(self) -> list[list[Cell]]:
        """The disagreements as a correction sheet. A person writes the right tag under ``tag``."""
        tags, places = annotator_columns(self.annotators)
        lines = [f"line in {name}" for name in self.annotators]
        rows: list[list[Cell]] = [[*PLACE_COLUMNS, *tags, "guess", "tag", *lines, *places, "level"]]
        for word in self.disagreements:
            current = word.tags[word.places.index(word.place)]
            row = [*word.place.cells(current), *word.tags, word.majority, ""]
            row += [place.line if place and place.line else "" for place in word.places]
            row += [
                place_cell(place.file, place.sentence, place.position) if place else ""
                for place in word.places
            ]
            rows.append([*row, self.level])
        return rows

    def _headline(self) -> str:
        return (
            f"{len(self.annotators)} annotators agree on {percent(self.observed)} of "
            f"{counted(self.words, 'word')} in {counted(self.sentences, 'sentence')}"
        )

    def _summary(self) -> Text:
        lines = [
            self._headline(),
            f"  Fleiss' kappa: {_coefficient(self.fleiss)}",
            f"  Krippendorff's alpha: {_coefficient(self.alpha)}",
        ]
        if self.untagged:
            lines.append(f"  Not compared, for want of two tags: {counted(self.untagged, 'word')}")
        return Text("\n".join(lines))

    def _pair_table(self) -> Table:
        rows = [
            [pair.first, pair.second, *_figures(pair.words, pair.observed, pair.cohen)]
            for pair in self.pairs
        ]
        return Table("By pair", ["first", "second", "words", "agree", "Cohen's kappa"], rows, 2)

    def _tag_table(self) -> Table:
        rows = [
            [name, tag.confused_with, *_figures(tag.uses, tag.agreement, tag.alpha)]
            for name, tag in self.tags.items()
        ]
        return Table("By tag", ["tag", "confused with", "uses", "agree", "alpha"], rows, 2)


def _figures(count: int, observed: float, coefficient: float | None) -> list[str]:
    return [f"{count:,}", percent(observed), _coefficient(coefficient)]


def _coefficient(value: float | None) -> str:
    return "undefined" if value is None else f"{value:z.3f}"


def _list(title: str, entries: Sequence[str], limit: int | None, advice: str) -> Text:
    shown = entries[:limit]
    lines = [f"{title}: {len(entries):,}", *shown]
    if hidden := len(entries) - len(shown):
        lines.append(f"and {hidden:,} more: {advice}" if advice else f"and {hidden:,} more")
    return Text("\n  ".join(lines))
