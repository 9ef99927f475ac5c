"""The spelling of tags: splitting a tag into sub-tags, and correcting a mistyped tag."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import cache

MAX_LENGTH = 100
"""The most characters in a tag. It limits the work if a column of tags holds a long text."""

Subtags = tuple[tuple[str, str], ...]
"""The sub-tags of one tag, each as the name of its group and its code."""

# Greek and Cyrillic letters, which another keyboard layout or a scanner gives for Latin ones.
_LOOK_ALIKES = str.maketrans(
    "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧονАВЕІЈКМНОРСЅТУХİ" + "авеіјкмнорсѕтух‐‑–−",
    "ABEZHIKMNOPTYXovABEIJKMHOPCSTYXI" + "abeijkmhopcstyx----",
)


def latin(typed: str) -> str:
    """The text without spaces and invisible characters, and with Latin letters for look-alikes."""
    letters = unicodedata.normalize("NFKC", typed).translate(_LOOK_ALIKES)
    return "".join(letter for letter in letters if letter.isprintable() and not letter.isspace())


def fold_tag(typed: str) -> str:
    """The same as ``latin``, but also in upper case, for comparisons that ignore case."""
    return latin(latin(typed).upper())


def spellings(codes: Iterable[str], fold: Callable[[str], str]) -> dict[str, str]:
    """Map the folded spelling of each code to the code, with the longest codes first.

    If two codes have the same folded spelling, both are left out.
    """
    pairs = [(fold(code), code) for code in sorted(codes, key=len, reverse=True)]
    counts = Counter(spelling for spelling, _ in pairs)
    return {spelling: code for spelling, code in pairs if spelling and counts[spelling] == 1}


def group_of(slot: str) -> str:
    """The name of the group of sub-tags that fills a slot: ``case`` for ``case?``."""
    return slot.rstrip("?*")


def split(
    text: str, slots: Sequence[str], groups: Mapping[str, Mapping[str, str]], separator: str
) -> Subtags | None:
    """Split ``text`` into the sub-tags that fill ``slots``, or return ``None`` if none do.

    A slot names a group: ``case`` takes one of its codes, ``case?`` one or none, and ``case*`` any
    number. ``separator`` stands before each sub-tag. ``groups`` gives the ``spellings`` of each
    group. The search is greedy, with backtracking, so earlier slots take all that they can.
    """

    @cache
    def split_from(start: int, slot_index: int) -> Subtags | None:
        if slot_index == len(slots):
            return () if start == len(text) else None
        slot = slots[slot_index]
        group = group_of(slot)
        next_index = slot_index if slot.endswith("*") else slot_index + 1
        for spelling, code in groups[group].items():
            if text.startswith(separator + spelling, start):
                rest = split_from(start + len(separator) + len(spelling), next_index)
                if rest is not None:
                    return ((group, code), *rest)
        is_optional = slot != group
        return split_from(start, slot_index + 1) if is_optional else None

    return split_from(0, 0) if len(text) <= MAX_LENGTH else None


def single_edits(text: str, pieces: Iterable[str]) -> Iterator[str]:
    """Every string that is one edit away from ``text``. ``pieces`` are what can be inserted."""
    for position in range(len(text) + 1):
        before, after = text[:position], text[position:]
        yield before  # Truncation.
        yield before + after[1:]  # Deletion.
        yield before + after[1:2] + after[:1] + after[2:]  # Transposition.
        for piece in pieces:
            yield before + piece + after  # Insertion.
            yield before + piece + after[len(piece) :]  # Substitution.


def dissimilarity(typed: str, tag: str) -> tuple[float, bool, float]:
    """A sort key that puts first the tag which the user most likely meant.

    Its first item is the edit distance, in which an abbreviation counts as half an edit. Ties go
    to a tag with the same first letter, and then to the one with more characters in common.
    """
    one, other = fold_tag(typed[:MAX_LENGTH]), fold_tag(tag)
    short, long = sorted([one, other], key=len)
    is_abbreviation = len(short) > 2 and long.startswith(short) and long.isalpha()
    edits = min(edit_distance(one, other), 0.5 if is_abbreviation else MAX_LENGTH)
    return edits, one[:1] != other[:1], -SequenceMatcher(None, one, other).ratio()


def edit_distance(one: str, other: str) -> int:
    """The restricted Damerau-Levenshtein distance (optimal string alignment).

    It counts insertions, deletions, substitutions, and swaps of two adjacent letters.
    """
    rows = [list(range(len(other) + 1))]
    for i, letter in enumerate(one):
        row = [i + 1]
        for j, other_letter in enumerate(other):
            cost = min(row[j] + 1, rows[i][j + 1] + 1, rows[i][j] + (letter != other_letter))
            if i and j and (one[i - 1], letter) == (other_letter, other[j - 1]):
                cost = min(cost, rows[i - 1][j - 1] + 1)
            row.append(cost)
        rows.append(row)
    return rows[-1][-1]
