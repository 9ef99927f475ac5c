"""``DraftDictionary``, the result of ``baat.dictionary``."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from baat.formats.lexicons.drafts import Correction
from baat.formats.naming import TABLE, check_name
from baat.formats.tables.writing import Cell
from baat.reporting import Report, Result, Text
from baat.sharing.dictionary.alphabet import Alphabet
from baat.sharing.dictionary.corrections import by_word, corrected
from baat.sharing.dictionary.entries import Entry, articles_of
from baat.sharing.dictionary.lift import write_lift
from baat.sharing.dictionary.page import to_page
from baat.sharing.dictionary.sheet import sheet_rows, write_sheet
from baat.sharing.dictionary.word import write_docx
from baat.sharing.dictionary.wording import wording
from baat.storage import PathLike, atomic_write, extension
from baat.text import fold

BOOKS = (".html", ".htm", ".docx", ".lift")
"""The formats that list headwords in alphabetical order."""


@dataclass(frozen=True, repr=False)
class DraftDictionary(Result):
    """A bilingual dictionary, in which each value is either a guess or confirmed by people."""

    entries: Sequence[Entry]
    """The commonest words come first."""
    wanted_languages: Sequence[str]
    """The codes of the languages in which it may have glosses, such as ``en``."""
    omitted: Sequence[str] = ()
    """The words that people have said do not belong in it."""
    title: str = ""
    language: str = "und"
    alphabet: str = ""

    def __repr__(self) -> str:
        return f"<DraftDictionary of {len(self.entries):,} entries>"

    def __getitem__(self, word: str) -> Entry:
        """The first entry of a word, in any letter case."""
        return self._by_word[fold([word])[0]][0]

    @cached_property
    def _by_word(self) -> dict[str, list[Entry]]:
        return by_word(self.entries)

    @cached_property
    def languages(self) -> list[str]:
        """The languages in which it has glosses. If there are none, people may fill the first."""
        used = {language for entry in self.entries for language in entry.glosses}
        return [name for name in self.wanted_languages if name in used] or [
            self.wanted_languages[0]
        ]

    def with_corrections(self, *sources: Sequence[Correction]) -> "DraftDictionary":
        """A copy in which the corrections of each source replace the guesses and earlier ones."""
        given = (name for source in sources for row in source for name in row.glosses)
        languages = list(dict.fromkeys([*self.wanted_languages, *given]))
        entries, omitted = corrected(self.entries, self.omitted, sources, languages)
        return replace(self, entries=entries, omitted=omitted, wanted_languages=languages)

    def with_first_language(self, language: str) -> "DraftDictionary":
        """A copy that gives this language of the glosses first, if it has that language."""
        languages = sorted(self.wanted_languages, key=lambda name: name != language)
        return replace(self, wanted_languages=languages)

    def rows(self) -> list[Sequence[Cell]]:
        """The header and the rows of the sheet."""
        return sheet_rows(self.entries, self.languages, self.omitted)

    def report(self) -> Report:
        figures = {
            "entries": len(self.entries),
            "glossed": sum(any(entry.glosses.values()) for entry in self.entries),
            "confirmed": sum(bool(entry.confirmed) for entry in self.entries),
        }
        text = (
            "Entries: {entries:,}. With a gloss: {glossed:,}. Confirmed by people: {confirmed:,}."
        )
        return Report("Dictionary", [Text(text.format(**figures))], figures, self.rows())

    def save(self, path: PathLike) -> None:
        """Write it as a sheet (.xlsx, .csv, .tsv), a web page (.html), .docx or .lift."""
        check_name(path, (*TABLE, *BOOKS))
        suffix = extension(path)
        if suffix not in BOOKS:
            write_sheet(Path(path), self.rows())
            return
        alphabet = Alphabet(self.alphabet)
        articles = articles_of(self.entries, alphabet)
        title = self.title or wording(self.languages[0])["title"]
        if suffix == ".lift":
            write_lift(Path(path), articles, self.language)
            return
        with atomic_write(path) as stream:
            if suffix == ".docx":
                write_docx(stream, articles, self.languages, alphabet, title)
            else:
                page = to_page(articles, self.languages, alphabet, title, self.language)
                stream.write(page.encode())
