"""The layers that analyse a word: its lemma, and its morphemes with their glosses and categories.

As in the Leipzig Glossing Rules, the parts of a value are joined by ``-``, or by ``=`` at a clitic.
For example, ``x-tok`` in the layer ``mseg`` has ``COM-buscar`` in ``mgloss`` and ``COM-VT`` in
``mpos``. A word may have any of these without the others.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from baat.text import has_letters

LEMMA = "lemma"
SEGMENTS = "mseg"
GLOSSES = "mgloss"
CATEGORIES = "mpos"
LAYERS = (SEGMENTS, GLOSSES, CATEGORIES)
"""The layers that have one part for each morpheme."""
ANALYSIS_LAYERS = (LEMMA, *LAYERS)
WORD_GLOSS = "gloss"
"""The layer for a gloss of the whole word, which a text may have besides those of its morphemes."""
MISC_KEYS = {SEGMENTS: "MSeg", GLOSSES: "MGloss", CATEGORIES: "MPos"}
"""The keys of these layers in CoNLL-U's MISC column."""

UNKNOWN = "???"
"""The gloss or category of a morpheme that has none, in a word whose other parts may have one."""
BOUNDARIES = "-="

_BOUNDARY = re.compile(f"[{BOUNDARIES}]")
_PLACEHOLDER = re.compile(r"\*{2,}|\?{2,}|<.*>|")
"""What programs and people write for a missing value, such as Toolbox's ``***``."""


class Morpheme(NamedTuple):
    form: str
    gloss: str = ""
    category: str = ""


def split(value: str) -> list[str]:
    """The parts of a value. A dash, or any other word of only hyphens, is one part.

    >>> split("x-tok=la"), split("-"), split("")
    (['x', 'tok', 'la'], ['-'], [])
    """
    if not value.strip(BOUNDARIES):
        return [value] if value else []
    return _BOUNDARY.split(value)


def boundaries(value: str) -> list[str]:
    """The signs between the parts of a value.

    >>> boundaries("x-tok=la")
    ['-', '=']
    """
    return _BOUNDARY.findall(value) if value.strip(BOUNDARIES) else []


def join(parts: Sequence[str], signs: Iterable[str] = ()) -> str:
    """Join parts with these signs, and with hyphens if there are too few signs.

    >>> join(["x", "tok", "la"], ["-", "="]), join(["COM", "buscar"])
    ('x-tok=la', 'COM-buscar')
    """
    remaining = iter(signs)
    return "".join([*parts[:1], *(next(remaining, "-") + part for part in parts[1:])])


def morphemes_of(segments: str, glosses: str = "", categories: str = "") -> list[Morpheme]:
    """A word's morphemes. Glosses or categories with another number of parts are left empty.

    >>> morphemes_of("x-tok", "COM-buscar", "VT")[1]
    Morpheme(form='tok', gloss='buscar', category='')
    """
    forms = split(segments)
    columns = [
        parts if len(parts) == len(forms) else [""] * len(forms)
        for parts in (split(glosses), split(categories))
    ]
    return list(map(Morpheme, forms, *columns))


def values_of(morphemes: Sequence[Morpheme]) -> dict[str, str]:
    """A word's value in each layer, from morphemes that are written as FLEx and Toolbox do.

    Those programs write an affix with its hyphen, and a clitic with its ``=``.

    >>> values_of([Morpheme("dem", "go out"), Morpheme("-oon", "-PST"), Morpheme("=na", "***")])
    {'mseg': 'dem-oon=na', 'mgloss': 'go.out-PST=???'}
    """
    signs = [
        "=" if before.form.endswith("=") or after.form.startswith("=") else "-"
        for before, after in pairwise(morphemes)
    ]
    values = {}
    for layer, column in zip(LAYERS, zip(*morphemes, strict=True), strict=False):
        parts = [_single_part(text, layer, alone=len(morphemes) == 1) for text in column]
        if any(parts):
            values[layer] = join([part or UNKNOWN for part in parts], signs)
    return values


def _single_part(text: str, layer: str, *, alone: bool) -> str:
    """One morpheme's text, without the spaces and signs that would divide it."""
    if not (bare := text.strip().strip(BOUNDARIES)):
        return text.strip() if alone else ""
    if is_placeholder(bare) and bare != UNKNOWN:
        return ""
    if layer == SEGMENTS:  # A form that has a hyphen inside it keeps a sign that looks the same.
        return "_".join(bare.split()).replace("-", "\u2010").replace("=", "\ua78a")
    return re.sub(r"[\s=-]+", "." if layer == GLOSSES else "_", bare)


def is_placeholder(text: str) -> bool:
    """Whether the text is empty, or only says that a value is missing."""
    return bool(_PLACEHOLDER.fullmatch(text))


def is_grammatical(gloss: str) -> bool:
    """Whether a gloss is a grammatical label, such as ``PST`` or ``3SG``, and not a translation."""
    return gloss.isupper() or (any(map(str.isdigit, gloss)) and not has_letters(gloss))
