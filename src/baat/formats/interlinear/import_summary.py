"""The summary that tells the user which tiers or markers of a file were read or left out."""

from collections import Counter, defaultdict
from enum import Enum, auto

from baat.errors import notes
from baat.messages import Message


class Use(Enum):
    """What the contents of a tier or marker were used for."""

    TEXT = auto()
    WORDS = auto()
    MORPHEMES = auto()
    GLOSSES = auto()
    LEMMAS = auto()
    TAGS = auto()
    GUESSES = auto()
    TRANSLATIONS = auto()
    REFERENCES = auto()
    TIMES = auto()
    OTHER = auto()
    """Left out: notes, and anything whose name is not recognised."""
    UNMATCHED = auto()
    """Left out: tags or translations that belong to no word or sentence."""


UseCounts = Counter[tuple[Use, str]]
"""The number of annotations for each use and each tier or marker name."""

_HEADINGS = {
    Use.TEXT: Message("Text"),
    Use.WORDS: Message("Words"),
    Use.MORPHEMES: Message("Morphemes"),
    Use.GLOSSES: Message("Glosses"),
    Use.LEMMAS: Message("Lemmas"),
    Use.TAGS: Message("Tags"),
    Use.GUESSES: Message("Guesses, which are not gold"),
    Use.TRANSLATIONS: Message("Translations"),
    Use.REFERENCES: Message("References"),
    Use.TIMES: Message("Speakers and times"),
    Use.OTHER: Message("Left out, as not text, analyses or translations"),
    Use.UNMATCHED: Message("Left out, as no word or sentence matches them"),
}


def log_summary(counts: UseCounts, file: str) -> None:
    """Log one summary for the file. It is a warning if tags or translations were left out."""
    names = defaultdict(list)
    for (use, name), count in counts.items():
        if count == 0:
            continue
        names[use].append(Message("{name} ({count:,})", name=name, count=count))
    if not names:
        return
    summary = Message("Read {file}.", file=file)
    for use, heading in _HEADINGS.items():
        if use in names:
            summary += Message("{heading}: {names}.", heading=heading, names=names[use])
    if Use.UNMATCHED in names:
        notes.warning(summary)
    else:
        notes.info(summary)
