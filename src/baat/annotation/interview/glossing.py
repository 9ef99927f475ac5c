"""What a word in a question probably means."""

from collections.abc import Callable, Mapping

import numpy as np

from baat.alignment import Side, align
from baat.corpus import Corpus
from baat.errors import InputError
from baat.messages import Message
from baat.text import fold

Glosser = Callable[[int], dict[str, str]]
"""Gives a word's gloss in each language that has glosses. It is empty where the word has none."""
OWN_TRANSLATION = ""
"""The key for glosses from the user's own translation, whose language is not known."""


def from_bible(
    text: Corpus, glosses: Mapping[str, Mapping[str, str]], language: str | None
) -> Glosser:
    """From a bootstrapped tagger's glosses, in one of their languages or in all."""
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


def from_translation(text: Corpus, translation: Corpus) -> Glosser:
    """The words that this occurrence is aligned with in the user's own translation."""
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
