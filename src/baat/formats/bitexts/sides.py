"""Reading one side of a file of sentence pairs as a text. The two languages are never mixed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from baat.corpus import Bitext, Corpus
from baat.corpus.verses import parse
from baat.errors import notes
from baat.formats.bitexts import bilingual, translated
from baat.formats.bitexts.control_characters import from_control_pictures
from baat.formats.bitexts.units import SOURCE, TARGET, Unit, matching_languages
from baat.formats.registry import Format
from baat.messages import Message, Technical
from baat.storage import InputFile
from baat.text import Tokeniser

_POSITIONS = ("source", "target")
_CODE_PAIR = re.compile(r"(?<![^\W_])([a-z]{2,3})[-_]([a-z]{2,3})(?![^\W_])")
_BATCH_SENTENCES = 20_000
_keep_translations = ContextVar("keep_translations", default=False)


class Line(NamedTuple):
    """The text of one sentence, with its line number and its reference, such as a Bible verse."""

    number: int
    text: str
    reference: str = ""
    translation: str = ""
    """Its text in the first of the file's other languages."""


@contextmanager
def keeping_translations() -> Iterator[None]:
    """Inside this block, a side that is read has the other side in its comments."""
    token = _keep_translations.set(True)
    try:
        yield
    finally:
        _keep_translations.reset(token)


def of_bitext(bitext: Bitext, language: str | None, tokeniser: Tokeniser) -> Corpus:
    """Return one side of sentence pairs that are in memory."""
    source, target = bitext.languages
    names = (SOURCE, TARGET) if source == target else (source or SOURCE, target or TARGET)
    units = (
        Unit(line, dict(zip(names, pair[:2], strict=True)), reference=pair.reference)
        for line, pair in zip(bitext.lines or range(1, len(bitext) + 1), bitext, strict=True)
        if (pair.source + pair.target).strip()
    )
    lines = lines_of(units, InputFile.of(bitext.name, b""), language)
    return replace(Corpus.concatenate(list(batches(lines, tokeniser))), name=bitext.name)


def read(
    file: InputFile, format: Format, language: str | None, tokeniser: Tokeniser
) -> Iterator[Corpus]:
    """Read the sentences in one language from a file of sentence pairs, in batches."""
    return batches(lines_of(format.reader(file, None, False), file, language), tokeniser)


def alternating(text: InputFile, language: str | None) -> list[Line] | None:
    """Return one side of a text whose paragraphs alternate between two languages, or else None."""
    units = bilingual.alternating(text)
    return lines_of(units, text, language) if units else None


def lines_of(all_units: Iterable[Unit], file: InputFile, language: str | None) -> list[Line]:
    """Return the sentences in one language. ``source`` and ``target`` choose a side by position."""
    units = list(all_units)
    present = list(dict.fromkeys(name for unit in units for name in unit.texts))
    names = _choose_side(present, language, file) if len(present) > 1 else present
    other = next((name for name in present if name not in names), "")
    lines = []
    for unit in units:
        texts = (unit.texts[name] for name in names if unit.texts.get(name, "").strip())
        if text := next(texts, ""):
            translation = from_control_pictures(unit.texts.get(other, ""))
            lines.append(Line(unit.line, from_control_pictures(text), unit.reference, translation))
    if lines and (n_missing := len(units) - len(lines)):
        notes.warning(
            Message(
                "{file}: pairs left out, as they have no text in {language}: {count:,}.",
                file=file.name,
                language=language or names[0],
                count=n_missing,
            )
        )
    return lines


def batches(lines: Sequence[Line], tokeniser: Tokeniser) -> Iterator[Corpus]:
    """Yield corpora with a sentence for each line.

    If every line has a Bible reference, the sentences are verses.
    """
    verses = [parse(line.reference) for line in lines if line.reference]
    is_bible = len(verses) == len(lines) and all(verses)
    for start in range(0, len(lines), _BATCH_SENTENCES):
        part = lines[start : start + _BATCH_SENTENCES]
        corpus = Corpus.from_lines([line.text for line in part], tokeniser)
        if len(corpus) == len(part):
            numbers = np.array([line.number for line in part], np.int32)
            corpus = replace(corpus, lines=np.repeat(numbers, np.diff(corpus.offsets)))
            if _keep_translations.get():
                corpus = translated.with_translations(corpus, [line.translation for line in part])
            if is_bible:
                corpus = replace(
                    corpus, verses=np.array(verses[start : start + _BATCH_SENTENCES], np.int32)
                )
        yield corpus


def languages_in_name(file: InputFile) -> tuple[str, str] | None:
    """Return the two language codes in a file name such as ``news.fr-wo.tsv``, or None."""
    codes = _CODE_PAIR.search(PurePath(file.name).name)
    return (codes[1], codes[2]) if codes else None


def _choose_side(present: list[str], language: str | None, file: InputFile) -> list[str]:
    """Return the names, among the languages ``present``, that match the language asked for."""
    unnamed = dict(zip((SOURCE, TARGET), _POSITIONS, strict=True))
    display_names = [unnamed.get(name, name) for name in present]
    if not language:
        cause = Message("this holds sentence pairs, in {languages}.", languages=display_names)
        advice = Technical(
            "Choose one side: `language='{language}'`.",
            elsewhere=Message("Give a text in one language."),
            language=display_names[1],
        )
        raise file.error(cause + advice)
    if language in display_names:
        return [present[display_names.index(language)]]
    if language in _POSITIONS:
        return [present[_POSITIONS.index(language)]]
    if names := matching_languages(language, present):
        return names
    codes = list(languages_in_name(file) or ())
    if present == [SOURCE, TARGET] and len(matching := matching_languages(language, codes)) == 1:
        return [present[codes.index(matching[0])]]
    raise file.error(
        Message(
            "{language!r} is not in here. Choose from: {choices}.",
            language=language,
            choices=display_names,
        )
    )
