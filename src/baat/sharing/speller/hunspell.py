"""Writing Hunspell's two files: the words (.dic) and the rules (.aff). See ``man 5 hunspell``."""

import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice, permutations

from baat.collection.standins import LETTER
from baat.sharing.speller.checker import Checker
from baat.sharing.speller.words import capitalised
from baat.text.normalisation import APOSTROPHES

FORBIDDEN = 1
FIRST_FLAG = 2
MAX_REPLACEMENTS = 5000
"""This many common words get a REP line. MAP restores the others, but not the commonest first."""
MAX_MARKS = 3


def files(speller: Checker, name: str) -> dict[str, bytes]:
    contents = {f"{name}.dic": _dic(speller), f"{name}.aff": _aff(speller)}
    return {file: "\n".join([*lines, ""]).encode() for file, lines in contents.items()}


def _dic(speller: Checker) -> Iterator[str]:
    small = str.maketrans(_unknown_capitals(speller))
    flags: dict[str, list[int]] = {word: [FORBIDDEN] for word in speller.forbidden}
    flags |= {word.translate(small): [] for word in speller.words}
    for flag, (_, members) in enumerate(speller.rules, FIRST_FLAG):
        for word in members:
            flags[word.translate(small)].append(flag)
    # Hunspell does not capitalise words like uJesu and ʼyan by itself.
    for word in list(flags.keys() - speller.forbidden):
        if capitalised(word) != word.capitalize():
            flags.setdefault(capitalised(word).translate(small), flags[word])
    yield str(len(flags))
    for word in sorted(flags):
        written = ",".join(map(str, flags[word]))
        yield word.replace("/", "\\/") + (f"/{written}" if written else "")


def _aff(speller: Checker) -> Iterator[str]:
    conversions = _decompositions(speller) | dict(speller.conversions) | _unknown_capitals(speller)
    characters = {*speller.alphabet, *"".join(conversions), *speller.tokeniser.marks.inner}
    yield "SET UTF-8"
    yield "FLAG num"
    yield f"FORBIDDENWORD {FORBIDDEN}"
    yield f"TRY {''.join(dict.fromkeys(speller.alphabet.lower()))}"
    # Letters are listed too, because Hunspell's own table lacks the newer ones.
    special = (char for char in characters if not (char.isascii() and char.isalpha()))
    yield f"WORDCHARS {''.join(sorted(special))}"
    yield from _table("ICONV", (f"{old} {new}" for old, new in conversions.items()))
    breaks = [pattern for sign in speller.separators for pattern in (f"^{sign}", f"{sign}$")]
    yield from _table("BREAK", breaks + (["-"] if "-" in speller.separators else [])) or ["BREAK 0"]
    # Hunspell suggests from REP first, then from MAP, and only then tries other edits.
    yield from _table("REP", islice(_replacements(speller), MAX_REPLACEMENTS))
    yield from _table("MAP", _related(speller))
    for flag, (affixes, _) in enumerate(speller.rules, FIRST_FLAG):
        kind = "SFX" if affixes.is_suffix else "PFX"
        yield f"\n{kind} {flag} {'Y' if affixes.combines else 'N'} {len(affixes.adds)}"
        for add in affixes.adds:
            yield f"{kind} {flag} {affixes.strip or 0} {add or 0} ."


def _table(name: str, rows: Iterable[str]) -> list[str]:
    lines = [f"{name} {row}" for row in rows]
    return [f"{name} {len(lines)}", *lines] if lines else []


def _unknown_capitals(speller: Checker) -> dict[str, str]:
    """The capitals that Hunspell takes for other letters, such as Ʉ or Adlam's, with the small one.

    Hunspell's table of letters is old, and has only the first 65,536 code points.
    """
    capitals = {char for char in speller.alphabet.upper() if char != char.lower()}
    return {
        capital: capital.lower()
        for capital in sorted(capitals - set(APOSTROPHES))
        if ord(capital) > 0xFFFF or unicodedata.ucd_3_2_0.category(capital) == "Cn"
    }


def _decompositions(speller: Checker) -> dict[str, str]:
    """Map each way to type a letter and its combining marks to the form in the word list."""
    text = " ".join(speller.words)
    found = {}
    for letter in sorted(set(LETTER.findall(f"{text.lower()} {text.upper()}"))):
        letter = unicodedata.normalize("NFC", letter)
        base, *marks = list(unicodedata.normalize("NFD", letter))
        for order in permutations(marks) if len(marks) <= MAX_MARKS else ():
            for cut in range(len(order) + 1):
                composed = unicodedata.normalize("NFC", base + "".join(order[:cut]))
                typed = composed + "".join(order[cut:])
                if typed != letter == unicodedata.normalize("NFC", typed):
                    found[typed] = letter
    return found


def _replacements(speller: Checker) -> Iterator[str]:
    """From a digraph to its letter, and from a word without diacritics to its right spellings."""
    yield from (f"{typed} {letter}" for typed, letter in speller.digraphs)
    for typed, words in speller.neighbours.by_bare_spelling.items():
        if typed.isalpha() and typed not in speller.words:
            yield from (f"^{typed}$ {word}" for word in words if word.lower() != typed)


def _related(speller: Checker) -> Iterator[str]:
    for base, letters in speller.related_letters.items():
        # Hunspell uses only the first entry that matches, so ɔ̃ must come before ɔ.
        group = sorted([base, *letters], key=len, reverse=True)
        yield "".join(letter if len(letter) == 1 else f"({letter})" for letter in group)
