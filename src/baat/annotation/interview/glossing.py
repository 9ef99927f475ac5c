"""Glosses for the interview: the likely translations that are shown with a question."""

from collections.abc import Callable, Mapping

import numpy as np

from baat.alignment import Side, align
from baat.corpus import Corpus
from baat.errors import InputError
from baat.messages import Message
from baat.text import fold

Glosser = Callable[[int], dict[str, str]]
"""A function from the index of a word to its gloss in each language. A missing gloss is empty."""
OWN_TRANSLATION = ""
"""The key for glosses from the user's own translation, whose language is not known."""


def from_bible(
    text: Corpus, glosses: Mapping[str, Mapping[str, str]], language: str | None
) -> Glosser:
    """Look words up in a bootstrapped tagger's glosses, in ``language`` or else in all."""
    if language and glosses and language not in glosses:
        raise InputError(
            Message(
                "there are no glosses in {language!r}. Choose: {choices}.",
                language=language,
                choices=glosses,
            )
        )
    tables = {name: table for name, table in glosses.items() if language in (None, name)}

    def gloss(word: int) -> dict[str, str]:
        folded = fold([text.forms[word]])[0]
        return {name: table.get(folded, "") for name, table in tables.items()}

    return gloss


def translations_of(text: Corpus, language: str | None) -> dict[str, list[str]]:
    """The translation of each verse of a Bible, in ``language`` or else in English and French."""
    if text.verses is None:
        return {}
    from baat.projection.verse_translations import verse_translations  # It is slow to import.

    found = verse_translations(text)
    return {name: verses for name, verses in found.items() if language in (None, name)}


def from_translation(text: Corpus, translation: Corpus) -> Glosser:
    """Gloss each token with the words that it is aligned with in the user's translation."""
    if len(translation) != len(text):  # A line may hold two sentences, or end without a stop.
        breaks = np.flatnonzero(text.layer("space").where(lambda space: "\n" in space)) + 1
        lines = Corpus(text.forms, np.unique([0, *breaks, text.size]))
        if len(translation) != len(lines):
            message = Message(
                "this has {lines:,} lines, and the text has {sentences:,} sentences. "
                "Give both a line for each sentence.",
                lines=len(translation),
                sentences=len(text),
            )
            raise InputError(message, translation.name)
        text = lines
    links = align(Side.of(text), Side.of(translation)).final()

    def gloss(word: int) -> dict[str, str]:
        linked = slice(*np.searchsorted(links.source, [word, word + 1]))
        return {OWN_TRANSLATION: " ".join(translation.forms.take(links.target[linked]).tolist())}

    return gloss
