"""A text that a collection lists, its licence, and its copy on this computer."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from baat.text.scripts import one_line

NEW_TESTAMENT_CHAPTERS = 260


def clean_text(text: str) -> str:
    """Text from a server, made safe and short enough to print."""
    return one_line(text)[:300]


@dataclass(frozen=True)
class Offer:
    """A Bible or a treebank, as a catalogue describes it."""

    collection: str
    name: str
    code: str
    """The language's three letters in ISO 639-3."""
    language: str
    title: str
    rights: str
    """What the catalogue says about copyright. The full licence needs another request."""
    version: str = ""
    own_name: str = ""
    """What the language's speakers call it."""
    chapters: int | None = None
    """The number of New Testament chapters, if known."""
    verses: int | None = None
    """The number of verses in both testaments, if known."""
    redistributable: bool = True
    downloadable: bool = True
    counted: bool = False
    """Whether ``chapters`` was counted. Otherwise the catalogue only says the text is complete."""
    segmented: bool = False
    """Whether spaces were put between the words of a script that has none."""

    @property
    def id(self) -> str:
        return f"{self.collection}:{self.name}"

    @property
    def is_treebank(self) -> bool:
        return self.collection == "ud"

    @property
    def extent(self) -> str:
        if self.is_treebank:
            return "treebank"
        if self.chapters is None:
            return "Bible, perhaps in part"
        if not self.counted and not self.verses:
            return "New Testament, chapters not yet counted"
        parts = {0: "no New Testament", NEW_TESTAMENT_CHAPTERS: "whole New Testament"}
        part = parts.get(
            self.chapters, f"{self.chapters} of {NEW_TESTAMENT_CHAPTERS} New Testament chapters"
        )
        return f"{part}, {self.verses:,} verses in all" if self.verses else part

    def rank(self) -> tuple[bool, bool, float, int, str]:
        """A sort key, best first. Chapters decide before verses, as some Bibles merge verses."""
        chapters = 0.5 if self.chapters is None else self.chapters
        name = self.id.removesuffix("-NT")
        return self.is_treebank, not self.segmented, -chapters, -(self.verses or 0), name

    def __str__(self) -> str:
        return f"{self.id}  {self.language} ({self.code})  {self.title} [{self.extent}]"


class Licence(NamedTuple):
    terms: str
    address: str
    """The address of the full terms."""

    def __str__(self) -> str:
        return f"{self.terms} <{self.address}>"


class Fetched(NamedTuple):
    offer: Offer
    licence: Licence
    files: list[Path]
    """A Bible is one file. A treebank is its CoNLL-U files, its README and its licence."""
