"""The shape of a token: bit flags for the properties that matter in sentence splitting."""

from functools import lru_cache

import regex

from baat.text.tokeniser import APOSTROPHES

WORD = 1 << 0
LOWER = 1 << 1  # A word that starts with a lower-case letter.
UPPER = 1 << 2  # A word that starts with a capital.
NUMBER = 1 << 3
STOP = 1 << 4  # Punctuation that can end a sentence.
DOT = 1 << 5  # A stop that also occurs inside words and numbers.
COMMA_LIKE = 1 << 6  # A comma, semicolon or colon.
QUOTE = 1 << 7
OPENING = 1 << 8  # An opening bracket or quotation mark, or a dash.
CLOSING = 1 << 9  # A closing bracket or quotation mark.
APOSTROPHE = 1 << 10

# Commas of Myanmar, Balinese and Javanese. Unicode lists them as sentence terminals.
_COMMAS = "\u104a\u1b5e\ua9c8"
_PUNCTUATION_PATTERNS = {
    STOP: regex.compile(rf"(?![{_COMMAS}])[\p{{Sentence_Terminal}}…។៕།\u037e]|::|፡፡"),
    # These also stand inside words and numbers, so they end a sentence only before a space.
    DOT: regex.compile(r"[.!?…]|::"),
    COMMA_LIKE: regex.compile(f"[,;،؛፣፤{_COMMAS}]|:$"),
    QUOTE: regex.compile(r"[\p{Quotation_Mark}`]"),
    OPENING: regex.compile(r"[\p{Ps}\p{Pi}\p{Pd}\"'`¿¡]"),
    # Like a bracket, an Ethiopic word space after a stop belongs to the sentence before it.
    CLOSING: regex.compile(r"[\p{Pe}\p{Pf}]|''|፡$"),
    APOSTROPHE: regex.compile(f"[{APOSTROPHES}]$"),
}


def shape_of(form: str) -> int:
    """Return the flags that apply to a token, combined into one integer."""
    first = form[:1]
    if first.isalpha():
        # Georgian letters are lower case in Unicode, but have no capitals to start a sentence.
        if first.islower() and first.title() != first:
            return WORD | LOWER
        return WORD | UPPER if first.istitle() else WORD
    return NUMBER if first.isdigit() else _shape_of_mark(form[:2])


@lru_cache(4096)
def _shape_of_mark(start: str) -> int:
    """Return the shape of a token that starts with a mark, from its first two characters."""
    if start[1:].isalpha():
        return WORD
    return sum(shape for shape, pattern in _PUNCTUATION_PATTERNS.items() if pattern.match(start))


def is_stop(form: str) -> bool:
    """Whether this token is punctuation that ends a sentence."""
    return bool(shape_of(form) & STOP) and not any(map(str.isalnum, form))
