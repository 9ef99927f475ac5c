"""One side of a file of sentence pairs, as a text. The two languages are never mixed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from baat.corpus import Corpus
from baat.corpus.verses import parse
from baat.errors import notes
from baat.formats.bitexts import bilingual
from baat.formats.bitexts.controls import restored
from baat.formats.bitexts.units import SOURCE, TARGET, Unit, matching_languages
from baat.formats.registry import Format
from baat.messages import Message, Technical
from baat.storage import InputFile
from baat.text import Tokeniser

_POSITIONS = ("source", "target")
_CODES = re.compile(r"(?<![^\W_])([a-z]{2,3})[-_]([a-z]{2,3})(?![^\W_])")
_BATCH = 20_000


class Line(NamedTuple):
    number: int
    text: str
    reference: str = ""


def read(
    file: InputFile, format: Format, language: str | None, tokeniser: Tokeniser
) -> Iterator[Corpus]:
    return batches(lines_of(format.reader(file, None, False), file, language), tokeniser)


def alternating(text: InputFile, language: str | None) -> list[Line] | None:
    """One side of a text whose paragraphs alternate between two languages, if it is one."""
    units = bilingual.alternating(text)
    return lines_of(units, text, language) if units else None


def lines_of(found: Iterable[Unit], file: InputFile, language: str | None) -> list[Line]:
    """The sentences in one language. ``source`` and ``target`` choose a side by its position."""
    units = list(found)
    present = list(dict.fromkeys(name for unit in units for name in unit.texts))
    names = _choose(present, language, file) if len(present) > 1 else present
    lines = []
    for unit in units:
        texts = (unit.texts[name] for name in names if unit.texts.get(name, "").strip())
        if text := next(texts, ""):
            lines.append(Line(unit.line, restored(text), unit.reference))
    if lines and (missing := len(units) - len(lines)):
        notes.warning(
            Message(
                "{file}: pairs left out, as they have no text in {language}: {count:,}.",
                file=file.name,
                language=language or names[0],
                count=missing,
            )
        )
    return lines


def batches(lines: Sequence[Line], tokeniser: Tokeniser) -> Iterator[Corpus]:
    """A sentence for each line. It is a verse if every line has a Bible reference."""
    verses = [parse(line.reference) for line in lines if line.reference]
    is_bible = len(verses) == len(lines) and all(verses)
    for start in range(0, len(lines), _BATCH):
        part = lines[start : start + _BATCH]
        corpus = Corpus.from_lines([line.text for line in part], tokeniser)
        if len(corpus) == len(part):
            numbers = np.array([line.number for line in part], np.int32)
            corpus = replace(corpus, lines=np.repeat(numbers, np.diff(corpus.offsets)))
            if is_bible:
                corpus = replace(corpus, verses=np.array(verses[start : start + _BATCH], np.int32))
        yield corpus


def languages_in_name(file: InputFile) -> tuple[str, str] | None:
    """The codes in a name such as ``news.fr-wo.tsv``."""
    codes = _CODES.search(PurePath(file.name).name)
    return (codes[1], codes[2]) if codes else None


def _choose(present: list[str], language: str | None, file: InputFile) -> list[str]:
    unnamed = dict(zip((SOURCE, TARGET), _POSITIONS, strict=True))
    shown = [unnamed.get(name, name) for name in present]
    if not language:
        cause = Message("this holds sentence pairs, in {languages}.", languages=shown)
        advice = Technical(
            "Choose one side: `language='{language}'`.",
            elsewhere=Message("Give a text in one language."),
            language=shown[1],
        )
        raise file.error(cause + advice)
    if language in shown:
        return [present[shown.index(language)]]
    if language in _POSITIONS:
        return [present[_POSITIONS.index(language)]]
    if names := matching_languages(language, present):
        return names
    if present == [SOURCE, TARGET] and language in (codes := languages_in_name(file) or ()):
        return [present[list(codes).index(language)]]
    raise file.error(
        Message(
            "{language!r} is not in here. Choose from: {choices}.", language=language, choices=shown
        )
    )
