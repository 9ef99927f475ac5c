"""Deriving the tag of a word from the categories of its morphemes.

As in the Leipzig Glossing Rules, an affix is written with a hyphen and a clitic with ``=``.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from baat.formats.interlinear.phrases import NO_TAG, clean_tag

Morpheme = tuple[str, str]
"""A form and its category."""

_AFFIX = re.compile(r"[-=].*|.*[-=]")


def stem_tag(morphemes: Iterable[Morpheme]) -> str:
    """Return the category of a word's stems, or an empty string if they disagree.

    A derivational affix, with a category such as ``v>n``, decides the result instead.
    """
    stem_categories = set()
    derived = ""
    for form, category in morphemes:
        if not _AFFIX.fullmatch(form):
            stem_categories.add(clean_tag(category))
        elif ">" in category and not NO_TAG.fullmatch(category):
            derived = category.rpartition(">")[2]
    return derived or (stem_categories.pop() if len(stem_categories) == 1 else "")


def word_indices_by_hyphens(morphemes: Sequence[str], words: Sequence[str]) -> list[int] | None:
    """Return the index of each morpheme's word, using the hyphens that join affixes to stems.

    The result is None if the hyphens give the wrong number of words, whether or not punctuation
    tokens are counted.
    """
    if not morphemes:
        return None
    groups = [0]  # Morphemes of one word have the same number.
    for previous, form in pairwise(morphemes):
        starts_word = previous[-1] not in "-=" and form[0] not in "-="
        groups.append(groups[-1] + 1 if starts_word else groups[-1])
    without_punctuation = [index for index, word in enumerate(words) if any(map(str.isalnum, word))]
    for indices in range(len(words)), without_punctuation:
        if len(indices) == groups[-1] + 1:
            return [indices[group] for group in groups]
    return None


def word_tags(
    morphemes: Iterable[Morpheme], word_indices: Sequence[int], n_words: int
) -> list[str]:
    """Return a tag for each word. ``word_indices`` has the index of each morpheme's word."""
    by_word: list[list[Morpheme]] = [[] for _ in range(n_words)]
    for index, morpheme in zip(word_indices, morphemes, strict=True):
        by_word[index].append(morpheme)
    return list(map(stem_tag, by_word))
