"""A tagger's guesses in a Toolbox file, on lines with markers of their own.

They follow the sentence's own lines, which never change. So the guesses have their own line of
text, ``\\baat_tx``, and are aligned under that.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate

from baat.corpus.morphemes import GLOSSES, LEMMA, SEGMENTS, WORD_GLOSS
from baat.formats.interlinear.morphemes import with_hyphens
from baat.formats.interlinear.phrases import Phrase, Word
from baat.formats.interlinear.toolbox_bundles import MISSING, Bundle, aligned_words
from baat.formats.sfm import Field

ROLES = {
    "baat_tx": "text",
    "baat_mb": "morphemes",
    "baat_ge": "glosses",
    "baat_ps": "tags",
    "baat_wp": "word tags",
    "baat_lm": "lemmas",
}
"""The markers are stored in users' files, so they never change."""
_WIDTH = 80
"""A bundle is wrapped before it gets wider than this."""

Columns = dict[str, str]
"""The text of one word in each line, by marker."""


def read(phrase: Phrase, fields: Sequence[Field], unmatched: list[Field]) -> None:
    """Add the guesses in these fields to the words of the phrase that are still the same."""
    bundles: list[Bundle] = []
    for field in fields:
        if ROLES[field.marker] == "text":
            bundles.append({})
        if bundles and field.value:
            bundles[-1][ROLES[field.marker]] = field
    guesses = [
        guess for bundle in bundles if "text" in bundle for guess in _words(bundle, unmatched)
    ]
    if not phrase.words:
        is_same_text = _spaceless(phrase.text) == _spaceless("".join(word.form for word in guesses))
        phrase.words = [Word(guess.form, phrase.line) for guess in guesses] if is_same_text else []
    by_place = dict(_places(guesses))
    for place, word in _places(phrase.words):
        if guess := by_place.get(place):
            word.add_guesses(guess.analysis)
            if guess.tag and not word.tag:
                word.tag, word.guessed = guess.tag, True


def _words(bundle: Bundle, unmatched: list[Field]) -> list[Word]:
    words = aligned_words(bundle, True, unmatched)
    for word in words:
        if "word tags" not in bundle:  # The category of a guessed stem is not a guessed tag.
            word.tag = ""
        if WORD_GLOSS in word.analysis:
            word.analysis[GLOSSES] = word.analysis.pop(WORD_GLOSS)
    return words


def _spaceless(text: str) -> str:
    return "".join(unicodedata.normalize("NFC", text).split())


def _places(words: Sequence[Word]) -> Iterator[tuple[tuple[int, str], Word]]:
    """Yield each word with its letters and their position. Punctuation may be split off or not."""
    letters = [re.sub(r"\W", "", _spaceless(word.form)) for word in words]
    for end, text, word in zip(accumulate(map(len, letters)), letters, words, strict=True):
        if text:
            yield (end, text), word


def write(lines: list[str], changed: Sequence[tuple[Phrase, list[Word]]]) -> None:
    """Add each phrase's guesses after its last aligned line, in place of any earlier lines."""
    for phrase, _ in changed:
        last_line, old_lines = phrase.node
        for number in old_lines:
            lines[number - 1] = ""
        rows = lines_for(phrase.words)
        lines[last_line - 1] = "\n".join([lines[last_line - 1].removesuffix("\n"), *rows, ""])


def lines_for(words: Sequence[Word]) -> list[str]:
    return [row for bundle in _wrapped(words) for row in _rows(bundle)]


def _wrapped(words: Sequence[Word]) -> list[list[Columns]]:
    bundles: list[list[Columns]] = [[]]
    used = 0
    for columns in map(_columns, words):
        width = max(map(len, columns.values())) + 1
        if bundles[-1] and used + width > _WIDTH:
            bundles.append([])
            used = 0
        bundles[-1].append(columns)
        used += width
    return bundles


def _columns(word: Word) -> Columns:
    guesses = word.guesses()
    cells = {
        "baat_tx": word.form,
        "baat_ge": "" if SEGMENTS in guesses else guesses.get(GLOSSES, ""),
        "baat_wp": word.tag if word.guessed else "",
        "baat_lm": guesses.get(LEMMA, ""),
    }
    columns = {marker: "\u00a0".join(text.split()) for marker, text in cells.items()}
    morphemes = [
        ["_".join(text.split()) for text in morpheme] for morpheme in with_hyphens(guesses)
    ]
    widths = [max(_width(text or MISSING) for text in morpheme) for morpheme in morphemes]
    for marker, texts in zip(
        ("baat_mb", "baat_ge", "baat_ps"), zip(*morphemes, strict=True), strict=False
    ):
        if any(texts):
            columns[marker] = _padded([text or MISSING for text in texts], widths)
    return columns


def _rows(bundle: Sequence[Columns]) -> Iterator[str]:
    widths = [max(map(_width, [MISSING, *columns.values()])) for columns in bundle]
    for marker in ROLES:
        cells = [columns.get(marker, "") for columns in bundle]
        if any(cells):
            yield f"\\{marker} {_padded([cell or MISSING for cell in cells], widths)}"


def _padded(cells: Sequence[str], widths: Sequence[int]) -> str:
    pairs = zip(cells, widths, strict=True)
    return " ".join(cell + " " * (width - _width(cell)) for cell, width in pairs).rstrip(" ")


def _width(text: str) -> int:
    return len(text.encode())  # Toolbox counts bytes.
