"""The spelling of tags: cutting one into sub-tags, and comparing it with what was typed."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import cache

MAX_LENGTH = 100
"""No tag is longer. It bounds the work spent on a stray sentence in a column of tags."""

Subtags = tuple[tuple[str, str], ...]
"""Each sub-tag's group and code."""

# Greek and Cyrillic letters, which another keyboard layout or a scanner gives for Latin ones.
_LOOK_ALIKES = str.maketrans(
    "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧονАВЕІЈКМНОРСЅТУХİ" + "авеіјкмнорсѕтух‐‑–−",
    "ABEZHIKMNOPTYXovABEIJKMHOPCSTYXI" + "abeijkmhopcstyx----",
)


def latin(typed: str) -> str:
    """Without blanks, invisible characters and look-alike letters."""
    letters = unicodedata.normalize("NFKC", typed).translate(_LOOK_ALIKES)
    return "".join(it for it in letters if it.isprintable() and not it.isspace())


def loose(typed: str) -> str:
    """As ``latin``, and without case."""
    return latin(latin(typed).upper())


def spellings(codes: Iterable[str], fold: Callable[[str], str]) -> dict[str, str]:
    """Codes by their folded spelling, longest first, without those that the fold confuses."""
    pairs = [(fold(code), code) for code in sorted(codes, key=len, reverse=True)]
    uses = Counter(spelling for spelling, _ in pairs)
    return {spelling: code for spelling, code in pairs if spelling and uses[spelling] == 1}


def group_of(slot: str) -> str:
    return slot.rstrip("?*")


def split(
    text: str, slots: Sequence[str], groups: Mapping[str, Mapping[str, str]], separator: str
) -> Subtags | None:
    """The sub-tags that fill ``slots`` and spell ``text``, each after a separator.

    A slot names a group: ``case`` takes one of its codes, ``case?`` one or none, and ``case*``
    any number. Earlier slots take all that they can.
    """

    @cache
    def rest(start: int, place: int) -> Subtags | None:
        if place == len(slots):
            return () if start == len(text) else None
        slot, group = slots[place], group_of(slots[place])
        for spelling, code in groups[group].items():
            if text.startswith(separator + spelling, start):
                end = start + len(separator) + len(spelling)
                if (others := rest(end, place + (not slot.endswith("*")))) is not None:
                    return ((group, code), *others)
        return None if slot == group else rest(start, place + 1)

    return rest(0, 0) if len(text) <= MAX_LENGTH else None


def neighbours(text: str, pieces: Iterable[str]) -> Iterator[str]:
    """What ``text`` becomes when it is cut short, or one slip in it is undone."""
    for at in range(len(text) + 1):
        before, after = text[:at], text[at:]
        yield from (before, before + after[1:], before + after[1::-1] + after[2:])
        for piece in pieces:
            yield from (before + piece + after, before + piece + after[len(piece) :])


def remoteness(typed: str, tag: str) -> tuple[float, bool, float]:
    """Sorts tags by how likely each was meant. The first figure counts slips."""
    one, other = loose(typed[:MAX_LENGTH]), loose(tag)
    short, long = sorted([one, other], key=len)
    abbreviated = len(short) > 2 and long.startswith(short) and long.isalpha()
    slips = min(distance(one, other), 0.5 if abbreviated else MAX_LENGTH)
    return slips, one[:1] != other[:1], -SequenceMatcher(None, one, other).ratio()


def distance(one: str, other: str) -> int:
    """How many letters must be added, dropped, replaced or swapped with the next."""
    rows = [list(range(len(other) + 1))]
    for i, letter in enumerate(one):
        row = [i + 1]
        for j, wanted in enumerate(other):
            cost = min(row[j] + 1, rows[i][j + 1] + 1, rows[i][j] + (letter != wanted))
            if i and j and (one[i - 1], letter) == (wanted, other[j - 1]):
                cost = min(cost, rows[i - 1][j - 1] + 1)
            row.append(cost)
        rows.append(row)
    return rows[-1][-1]
