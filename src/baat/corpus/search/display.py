"""Concordances and frequency lists as blocks of a report."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from baat.corpus.search.translations import Translation
from baat.reporting import Table

WIDEST_LEFT = 80
"""Matches stand in one column, unless that would put them further right than this."""


class _Listing(ABC):
    """A block that is plain lines in a terminal, for use in pipes, and a table elsewhere."""

    @abstractmethod
    def table(self) -> Table: ...

    def markdown(self) -> str:
        return self.table().markdown()

    def latex(self) -> str:
        return self.table().latex()


@dataclass(frozen=True)
class FrequencyList(_Listing):
    """How often each value of an attribute occurs in the matches."""

    title: str
    attribute: str
    rows: Sequence[Sequence[Any]]
    """Each has a count and a value."""

    def text(self) -> str:
        return "\n".join(f"{count:>7,}  {_isolated(value)}" for count, value in self.rows)

    def html(self) -> str:
        return self.table().html()

    def table(self) -> Table:
        rows = [[value, f"{count:,}"] for count, value in self.rows]
        return Table(self.title, [self.attribute, "count"], rows)


@dataclass(frozen=True)
class Concordance(_Listing):
    """Key words in context (KWIC)."""

    title: str
    rows: Sequence[Sequence[Any]]
    """Each has a file and a verse, and then the fields of a ``Line``."""
    with_files: bool
    translations: Sequence[Translation] = ()
    """One for each row, if the text is translated."""
    analyses: Sequence[Sequence[str]] = ()
    """A column with the morphemes of each match and one with its glosses, if the text has them."""

    def text(self) -> str:
        from rich.cells import cell_len  # Imported here because rich is slow to import.

        lines = self._lines()
        widths = [cell_len(location) + cell_len(before) for location, before, *_ in lines]
        column = min(max(widths, default=0), WIDEST_LEFT) + 2
        aligned = []
        for width, (location, before, match, after, tags) in zip(widths, lines, strict=True):
            # One isolate around the three parts keeps a right-to-left line in its reading order.
            text = _isolated(f"{before}  [{match}]  {after}".rstrip())
            aligned.append(f"{location}{' ' * max(column - width, 2)}{text}  {tags}".rstrip())
        for index, translation in enumerate(self.translations):
            if translation.text:
                aligned[index] += f"\n    {_isolated(translation.bracketed())}"
        return "\n".join(aligned)

    def html(self) -> str:
        lines = self._lines()
        right_to_left_lines = sum(
            _is_right_to_left(before + match + after) for _, before, match, after, _ in lines
        )
        direction = "rtl" if 2 * right_to_left_lines > len(lines) else "ltr"
        translations = list(map(_translation_cell, self.translations)) or [""] * len(lines)
        rows = "".join(
            f"<tr><td>{location}</td>"
            f'<td style="text-align: end">{before}</td>'
            f'<td style="text-align: center"><b>{match}</b></td>'
            f'<td style="text-align: start">{after}</td>'
            f"<td>{tags}</td>{translation}</tr>\n"
            for (location, before, match, after, tags), translation in zip(
                (map(escape, line) for line in lines), translations, strict=True
            )
        )
        return (
            f'<figure><table dir="{direction}">'
            f'<caption dir="ltr">{escape(self.title)}</caption>\n'
            f"<tbody>\n{rows}</tbody></table></figure>"
        )

    def table(self) -> Table:
        header = ["place", "before", "match", "after", "tags"]
        lines = [list(line) for line in self._lines()]
        if self.translations:
            header.append("translation")
            for line, translation in zip(lines, self.translations, strict=True):
                line.append(translation.bracketed())
        return Table(self.title, header, lines, labels=len(header))

    def _lines(self) -> list[tuple[str, str, str, str, str]]:
        """Each match's location, left context, words, right context, and tags with any analyses."""
        lines: list[tuple[str, str, str, str, str]] = []
        for file, verse, sentence, _position, before, match, after, tags in self.rows:
            location = verse or str(sentence)
            if self.with_files:
                location = f"{file} {location}"
            analyses = [column[len(lines)] for column in self.analyses]
            lines.append(
                (location, before, match, after, "  ".join(filter(None, [tags, *analyses])))
            )
        return lines


def counts_table(title: str, header: Sequence[str], rows: Sequence[Sequence[Any]]) -> Table:
    """Counts with relative frequencies. The columns before ``count`` hold names."""
    labels = header.index("count")
    formats = {"per_million": ",.1f", "log_dice": ".2f"}
    cells = [
        [name or "-" for name in row[:labels]]
        + [
            format(number, formats.get(column, ","))
            for column, number in zip(header[labels:], row[labels:], strict=True)
        ]
        for row in rows
    ]
    names = {"per_million": "per million", "log_dice": "logDice"}
    return Table(title, [names.get(column, column) for column in header], cells, labels)


def _translation_cell(translation: Translation) -> str:
    pieces = (
        f"<mark>{escape(text)}</mark>" if marked else escape(text)
        for text, marked in translation.pieces
    )
    return f'<td dir="auto" style="text-align: start; white-space: normal">{"".join(pieces)}</td>'


def _is_right_to_left(text: str) -> bool:
    return not text.isascii() and not {"R", "AL"}.isdisjoint(map(unicodedata.bidirectional, text))


def _isolated(text: str) -> str:
    """Put right-to-left text between Unicode's directional isolate characters.

    Without them, a terminal would reorder the numbers and tags that stand beside the text.
    """
    return f"\u2068{text}\u2069" if _is_right_to_left(text) else text
