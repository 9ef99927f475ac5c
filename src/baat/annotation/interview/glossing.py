"""What a word in a question probably means."""

from collections.abc import Callable, Mapping

import numpy as np

from baat.alignment import Side, align
from baat.corpus import Corpus
from baat.errors import InputError
from baat.text import fold

Glosser = Callable[[int], str]


def from_bible(
    text: Corpus, glosses: Mapping[str, Mapping[str, str]], language: str | None
) -> Glosser:
    """From a bootstrapped tagger's glosses, in one of their languages or in all."""
    if language and glosses and language not in glosses:
        raise InputError(f"there are no glosses in {language!r}. Choose: {', '.join(glosses)}.")
    tables = [table for name, table in glosses.items() if language in (None, name)]

    def gloss(word: int) -> str:
        folded = fold([text.forms[word]])[0]
        return " / ".join(dict.fromkeys(table[folded] for table in tables if folded in table))

    return gloss


def from_translation(text: Corpus, translation: Corpus) -> Glosser:
    """The words that this occurrence is aligned with in the user's own translation."""
    if len(translation) != len(text):  # A line may hold two sentences, or end without a stop.
        breaks = np.flatnonzero(text.layer("space").where(lambda space: "\n" in space)) + 1
        lines = Corpus(text.forms, np.unique([0, *breaks, text.size]))
        if len(translation) != len(lines):
            cause = f"this has {len(translation):,} lines, and the text has {len(text):,} sentences"
            raise InputError(f"{cause}. Give both a line for each sentence.", translation.name)
        text = lines
    links = align(Side.of(text), Side.of(translation)).final()

    def gloss(word: int) -> str:
        linked = slice(*np.searchsorted(links.source, [word, word + 1]))
        return " ".join(translation.forms.take(links.target[linked]).tolist())

    return gloss
