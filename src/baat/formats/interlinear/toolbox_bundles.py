"""Reading the words of a bundle: a line of Toolbox text, and the lines that are aligned under it.

Spaces align these lines in columns, so a morpheme belongs to the word that it is written under. In
plain interlinear text, every line has one item for each word instead.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise

from baat.corpus.morphemes import (
    CATEGORIES,
    GLOSSES,
    LEMMA,
    SEGMENTS,
    WORD_GLOSS,
    Morpheme,
    is_placeholder,
    split,
)
from baat.formats.interlinear.morphemes import (
    analysis_of,
    by_word,
    stem_tag,
    word_indices_by_hyphens,
)
from baat.formats.interlinear.phrases import CLOSING_MARKS, OPENING_MARKS, Word
from baat.formats.sfm import Field

Bundle = dict[str, Field]
"""A line of text and the lines that are aligned under it, by role."""

MISSING = "***"
"""What Toolbox writes where it has no value."""
_LAYERS = {"morphemes": SEGMENTS, "glosses": GLOSSES, "tags": CATEGORIES, "lemmas": LEMMA}
_TOKEN = re.compile(r"[^ \t]+")
_SPACES = re.compile("[ \u00a0]+")
_PADDING = re.compile("[ \u00a0]{2,}")

# Ways to measure the width of a column. Toolbox counts UTF-8 bytes. Other programs count
# characters, and people count the letters that they see.
_WIDTH_MEASURES: list[Callable[[str], int]] = [
    lambda text: len(text.encode()),
    len,
    lambda text: sum(not unicodedata.combining(letter) for letter in text),
]


def is_word_aligned(bundle: Bundle) -> bool:
    return len(bundle) > 1 and len({len(_tokens(bundle, role)) for role in bundle}) == 1


def has_morpheme_categories(bundles: Sequence[Bundle]) -> bool:
    """Return whether word-aligned tags are for morphemes, as in ``COM-VT``, and not for words."""
    are_divided = [
        len(split(tag)) > 1
        for bundle in filter(is_word_aligned, bundles)
        for tag, segments in zip(
            _tokens(bundle, "tags"), _tokens(bundle, "morphemes"), strict=False
        )
        if len(split(segments)) > 1
    ]
    return 2 * sum(are_divided) > len(are_divided)


def plain_words(bundle: Bundle, has_categories: bool) -> Iterator[Word]:
    """Yield the words of a word-aligned bundle, with their values exactly as they are written."""
    for cells in zip(*(_tokens(bundle, role) for role in bundle), strict=True):
        cell = dict(zip(bundle, cells, strict=True))
        analysis = {
            layer: cell[role].replace("\u00a0", " ")
            for role, layer in _LAYERS.items()
            if cell.get(role, MISSING) != MISSING
        }
        tag = "" if has_categories else analysis.pop(CATEGORIES, "")
        yield Word(cell["text"], bundle["text"].line, tag, analysis=analysis)


def aligned_words(
    bundle: Bundle, morphemes_have_punctuation: bool, unmatched: list[Field]
) -> list[Word]:
    """Return the words of a bundle. The lines that do not line up are added to ``unmatched``."""
    morphemes = "" if morphemes_have_punctuation else " ".join(_tokens(bundle, "morphemes"))
    line = bundle["text"].line
    words = [
        Word(form, line, needs_tokenising=True, letters=_repeated_marks(form, morphemes))
        for form in _tokens(bundle, "text")
    ]
    forms = _tokens(bundle, "morphemes")
    word_indices = _word_indices(bundle, "morphemes") if forms else None
    if forms and word_indices is None:
        unmatched.append(bundle["morphemes"])
    of_morphemes = {}
    for role in [role for role in bundle if role not in ("text", "morphemes")]:
        if word_indices and (cells := _under_morphemes(bundle, role)):
            of_morphemes[role] = cells
        elif not _read_word_line(bundle, role, words):
            unmatched.append(bundle[role])
    if word_indices:
        blank = [""] * len(forms)
        columns = (of_morphemes.get(role, blank) for role in ("glosses", "tags"))
        groups = by_word(map(Morpheme, forms, *columns), word_indices, len(words))
        for word, group in zip(words, groups, strict=True):
            word.tag = word.tag or stem_tag(group)
            # A lone hyphen only joins the morphemes around it.
            parts = [morpheme for morpheme in group if morpheme.form.strip("-=")]
            word.analysis = analysis_of(parts) | word.analysis
    return words


def _under_morphemes(bundle: Bundle, role: str) -> list[str] | None:
    """Return a gloss or category for each morpheme, or None if the line does not hold those."""
    if role not in ("glosses", "tags"):
        return None
    tokens, forms = _tokens(bundle, role), _tokens(bundle, "morphemes")
    if len(tokens) == len(forms):
        return tokens
    has_affixes = any(token.strip("-=") not in (token, "") for token in tokens)
    if len(tokens) == len(_tokens(bundle, "text")) and (role == "tags" or not has_affixes):
        return None
    # A gloss may have a space in it, or be missing.
    if indices := _indices_by_column(bundle, "morphemes", role):
        return [" ".join(group) for group in by_word(tokens, indices, len(forms))]
    return None


def _read_word_line(bundle: Bundle, role: str, words: list[Word]) -> bool:
    """Give each word what stands under it in a line. Return False if the line does not line up."""
    tokens = _tokens(bundle, role)
    indices = range(len(words)) if len(tokens) == len(words) else _word_indices(bundle, role)
    if indices is None:
        return False
    for word, group in zip(words, by_word(tokens, indices, len(words)), strict=True):
        if role in ("tags", "word tags"):
            is_single = len(tokens) == len(words)
            word.tag = stem_tag(Morpheme("" if is_single else tag, "", tag) for tag in group)
        elif not is_placeholder(text := re.sub(" ?([-=]) ?", r"\1", " ".join(group))):
            word.analysis[LEMMA if role == "lemmas" else WORD_GLOSS] = text.replace("\u00a0", " ")
    return True


def _word_indices(bundle: Bundle, role: str) -> list[int] | None:
    """Return the index of the word of each item in a line, or None if that cannot be found."""
    # If the columns are misaligned, the hyphens of affixes still show which word they belong to.
    return _indices_by_column(bundle, "text", role) or word_indices_by_hyphens(
        _tokens(bundle, role), _tokens(bundle, "text")
    )


def _repeated_marks(form: str, morphemes: str) -> str:
    """Return the marks at a word's edges that its morphemes have too, like ``:`` for length."""
    bare = form.lstrip(OPENING_MARKS).rstrip(CLOSING_MARKS)
    if not bare or bare == form:
        return ""
    before, _, after = form.partition(bare)
    first = before[-1:] if before[-1:] + bare[0] in morphemes else ""
    last = after[:1] if bare[-1] + after[:1] in morphemes else ""
    return first + last


def _tokens(bundle: Bundle, role: str) -> list[str]:
    return _TOKEN.findall(_first_line(bundle, role)) if role in bundle else []


def _first_line(bundle: Bundle, role: str) -> str:
    """Return a field's first line, with ordinary spaces as its padding.

    Word processors and email programs pad with no-break spaces. A single no-break space in a line
    of text is kept, because it joins two words.
    """
    row = bundle[role].value.split("\n")[0]
    padding = _SPACES if role == "tags" else _PADDING
    return padding.sub(lambda run: " " * len(run[0]), row) if "\u00a0" in row else row


def _indices_by_column(bundle: Bundle, upper: str, lower: str) -> list[int] | None:
    """Return the index of the item above each item of a line, or None if they do not line up.

    Each measure of width is tried, with and without the width of the line's marker.
    """
    for width in _WIDTH_MEASURES:
        for margins in (0, 0), (len(bundle[upper].marker), len(bundle[lower].marker)):
            upper_columns = _token_columns(_first_line(bundle, upper), width, margins[0])
            columns = _token_columns(_first_line(bundle, lower), width, margins[1])
            indices = [bisect_right(upper_columns, column) - 1 for column in columns]
            first_columns: dict[int, int] = {}
            for index, column in zip(indices, columns, strict=True):
                first_columns.setdefault(index, column)
            # A word may have nothing under it. Otherwise its first token must start where it does.
            if all(
                index >= 0 and upper_columns[index] == column
                for index, column in first_columns.items()
            ):
                return indices
    return None


def _token_columns(row: str, width: Callable[[str], int], margin: int) -> list[int]:
    """Return the column at which each token of a row begins."""
    edges = pairwise([0, *(token.start() for token in _TOKEN.finditer(row))])
    return [margin + column for column in accumulate(width(row[start:end]) for start, end in edges)]
