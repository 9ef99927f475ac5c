"""Telling the user which tiers or markers of a file were used, and which were left out."""

from collections import Counter, defaultdict
from enum import Enum, auto

from baat.errors import notes
from baat.messages import Message


class Use(Enum):
    TEXT = auto()
    WORDS = auto()
    MORPHEMES = auto()
    TAGS = auto()
    GUESSES = auto()
    TRANSLATIONS = auto()
    REFERENCES = auto()
    OTHER = auto()
    """Left out: glosses, notes, and whatever has a name that we do not know."""
    UNMATCHED = auto()
    """Left out: tags or translations that belong to no word or sentence."""


Account = Counter[tuple[Use, str]]
"""Counts by use, and by the name of the tier or marker."""

_HEADINGS = {
    Use.TEXT: Message("Text"),
    Use.WORDS: Message("Words"),
    Use.MORPHEMES: Message("Morphemes"),
    Use.TAGS: Message("Tags"),
    Use.GUESSES: Message("Guessed tags, which are not gold"),
    Use.TRANSLATIONS: Message("Translations"),
    Use.REFERENCES: Message("References"),
    Use.OTHER: Message("Left out, as not text, tags or translations"),
    Use.UNMATCHED: Message("Left out, as no word or sentence matches them"),
}


def report(account: Account, file: str) -> None:
    """One note for the file. It is a warning if tags or translations were lost."""
    names = defaultdict(list)
    for (use, name), count in (+account).items():
        names[use].append(Message("{name} ({count:,})", name=name, count=count))
    if not names:
        return
    note = Message("Read {file}.", file=file)
    for use, heading in _HEADINGS.items():
        if use in names:
            note += Message("{heading}: {names}.", heading=heading, names=names[use])
    (notes.warning if Use.UNMATCHED in names else notes.info)(note)
