"""The lines and columns of an example, which Word and LaTeX have in common."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import regex

from baat.corpus import Corpus
from baat.corpus.morphemes import GLOSSES, SEGMENTS, WORD_GLOSS
from baat.corpus.translations import free_translations

_LABEL = regex.compile(r"([\p{L}\p{M}\p{N}]+)")
_OPENING = ("Ps", "Pi")  # The Unicode categories of opening brackets and quotation marks.


class Example(NamedTuple):
    """One sentence. Each of ``lines`` has an item for each word, and so has ``glosses``."""

    lines: list[list[str]]
    """The words, and then their morphemes if there are any."""
    glosses: list[str]
    """A word without a gloss has ""."""
    translation: str


def examples(batches: Iterable[Corpus]) -> Iterator[Example]:
    """Yield an example for each sentence. In a text without glosses, the tags take their place."""
    for corpus in batches:
        forms, spaces = corpus.forms.tolist(), corpus.layer("space").tolist()
        segments = corpus.layer(SEGMENTS).tolist()
        candidates = [corpus.layer(name).tolist() for name in (GLOSSES, WORD_GLOSS)]
        glosses = [first or second for first, second in zip(*candidates, strict=True)]
        if not any(glosses):
            glosses = corpus.tags.tolist()
        for sentence, translation in zip(corpus, free_translations(corpus), strict=True):
            if not len(sentence):
                continue
            span = sentence.span
            columns = _columns(forms[span], spaces[span], glosses[span])
            words = [span.start + word for word in columns]
            lines = [list(columns.values())]
            if any(segments[word] not in ("", forms[word]) for word in words):
                lines.append([segments[word] or forms[word] for word in words])
            translation = " ".join(translation.split())
            if translation and not re.fullmatch("‘.*’", translation):
                translation = f"‘{translation}’"
            yield Example(lines, [glosses[word] for word in words], translation)


def _columns(forms: Sequence[str], spaces: Sequence[str], glosses: Sequence[str]) -> dict[int, str]:
    """Return each word by its index. Punctuation is joined to a word, and gets no column."""
    columns: dict[int, str] = {}
    last = -1
    opening = ""
    for index, form in enumerate(forms):
        categories = {unicodedata.category(character) for character in form}
        is_mark = all(category[0] == "P" and category != "Pd" for category in categories)
        if not is_mark or any(map(str.islower, glosses[index])):  # A mark such as % has a gloss.
            columns[index], last, opening = opening + form, index, ""
        elif opening or last < 0 or _opens(form, spaces[index - 1], spaces[index]):
            opening += form
        else:
            columns[last] += form
    if opening:
        columns[max(last, 0)] = columns.get(last, "") + opening
    return columns


def _opens(mark: str, space_before: str, space_after: str) -> bool:
    if bool(space_before) != bool(space_after):
        return bool(space_before)
    return mark[0] in "¿¡" or unicodedata.category(mark[0]) in _OPENING


def runs(gloss: str) -> list[tuple[str, bool]]:
    """Divide a gloss into pieces, each with whether it is set in small capitals.

    >>> runs("go.out-3SG")
    [('go.out-', False), ('3sg', True)]
    """
    pieces: list[tuple[str, bool]] = []
    for piece in filter(None, _LABEL.split(gloss)):
        if piece.isupper() and piece != "I":  # That is more often the English pronoun.
            pieces.append((piece.lower(), True))
        elif pieces and not pieces[-1][1]:
            pieces[-1] = (pieces[-1][0] + piece, False)
        else:
            pieces.append((piece, False))
    return pieces
