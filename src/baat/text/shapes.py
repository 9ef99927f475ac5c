"""What a token's spelling says about its part in a sentence, as bits."""

from functools import lru_cache

import regex

from baat.text.tokeniser import APOSTROPHES

WORD, LOWER, UPPER, NUMBER, STOP, DOT, PAUSE, QUOTE, OPENING, CLOSING, APOSTROPHE = (
    1 << bit for bit in range(11)
)

# Commas of Myanmar, Balinese and Javanese. Unicode lists them as sentence terminals.
_COMMAS = "\u104a\u1b5e\ua9c8"
_MARKS = {
    STOP: regex.compile(rf"(?![{_COMMAS}])[\p{{Sentence_Terminal}}…។៕།\u037e]|::|፡፡"),
    # These also stand inside words and numbers, so they end a sentence only before a space.
    DOT: regex.compile(r"[.!?…]|::"),
    PAUSE: regex.compile(f"[,;،؛፣፤{_COMMAS}]|:$"),
    QUOTE: regex.compile(r"[\p{Quotation_Mark}`]"),
    OPENING: regex.compile(r"[\p{Ps}\p{Pi}\p{Pd}\"'`¿¡]"),
    # Like a bracket, an Ethiopic word space after a stop belongs to the sentence before it.
    CLOSING: regex.compile(r"[\p{Pe}\p{Pf}]|''|፡$"),
    APOSTROPHE: regex.compile(f"[{APOSTROPHES}]$"),
}


def shape_of(form: str) -> int:
    first = form[:1]
    if first.isalpha():
        # Georgian letters count as lower case, yet no sentence begins with a capital.
        lower = first.islower() and first.title() != first
        return WORD | (LOWER if lower else UPPER if first.istitle() else 0)
    return NUMBER if first.isdigit() else _shape_of_mark(form[:2])


@lru_cache(4096)
def _shape_of_mark(start: str) -> int:
    if start[1:].isalpha():
        return WORD
    return sum(shape for shape, pattern in _MARKS.items() if pattern.match(start))


def is_stop(form: str) -> bool:
    """Whether this token is punctuation that ends a sentence."""
    return bool(shape_of(form) & STOP) and not any(map(str.isalnum, form))
