"""From the categories of morphemes to the tags of words."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from baat.formats.interlinear.phrases import NO_TAG, Word

Morpheme = tuple[str, str]
"""A form and its category."""

_AFFIX = re.compile(r"[-=].*|.*[-=]")


def stem_tag(morphemes: Iterable[Morpheme]) -> str:
    """A word's category: that of its stems, if they agree.

    A derivational affix such as ``v>n`` changes it.
    """
    stems, derived = set(), ""
    for form, category in morphemes:
        if not _AFFIX.fullmatch(form):
            stems.add(Word(form, 0, category).tag)
        elif ">" in category and not NO_TAG.fullmatch(category):
            derived = category.rpartition(">")[2]
    return derived or (stems.pop() if len(stems) == 1 else "")


def owners_by_hyphens(morphemes: Sequence[str], words: Sequence[str]) -> list[int] | None:
    """The place of each morpheme's word, as the hyphens of the affixes show it.

    None if they give another number of words, with and without the punctuation.
    """
    if not morphemes:
        return None
    owners = [0]
    for before, form in pairwise(morphemes):
        owners.append(owners[-1] + (before[-1] not in "-=" and form[0] not in "-="))
    spoken = [place for place, word in enumerate(words) if any(map(str.isalnum, word))]
    for places in range(len(words)), spoken:
        if len(places) == owners[-1] + 1:
            return [places[owner] for owner in owners]
    return None


def word_tags(morphemes: Iterable[Morpheme], owners: Sequence[int], size: int) -> list[str]:
    """The tags of ``size`` words. ``owners`` has the place of each morpheme's word."""
    by_word: list[list[Morpheme]] = [[] for _ in range(size)]
    for owner, morpheme in zip(owners, morphemes, strict=True):
        by_word[owner].append(morpheme)
    return list(map(stem_tag, by_word))
