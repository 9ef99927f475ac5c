"""Deriving a word's tag, lemma and layers from its morphemes, and the reverse.

As in the Leipzig Glossing Rules, an affix is written with a hyphen and a clitic with ``=``.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import TypeVar

from baat.corpus.morphemes import (
    CATEGORIES,
    GLOSSES,
    SEGMENTS,
    Morpheme,
    boundaries,
    is_grammatical,
    is_placeholder,
    morphemes_of,
    split,
    values_of,
)
from baat.formats.interlinear.phrases import NO_TAG, clean_tag

T = TypeVar("T")

_AFFIX = re.compile(r"[-=].*|.*[-=]")


def is_affix(form: str) -> bool:
    return bool(_AFFIX.fullmatch(form))


def stem_tag(morphemes: Iterable[Morpheme]) -> str:
    """Return the category of a word's stems, or an empty string if they disagree.

    A derivational affix, with a category such as ``v>n``, decides the result instead.
    """
    stem_categories = set()
    derived = ""
    for form, _gloss, category in morphemes:
        if not is_affix(form):
            stem_categories.add(clean_tag(category))
        elif ">" in category and not NO_TAG.fullmatch(category):
            derived = category.rpartition(">")[2]
    return derived or (stem_categories.pop() if len(stem_categories) == 1 else "")


def stem_lemma(morphemes: Sequence[Morpheme], headwords: Sequence[str]) -> str:
    """Return the headword of a word's stem, or an empty string if it has several stems."""
    pairs = zip(morphemes, headwords, strict=True)
    stems = [headword for morpheme, headword in pairs if not is_affix(morpheme.form)]
    return stems[0].lstrip("*") if len(stems) == 1 and not is_placeholder(stems[0]) else ""


def analysis_of(morphemes: Sequence[Morpheme]) -> dict[str, str]:
    """Return a word's value in each layer of morphemes.

    People often type a whole word as one morpheme, as in ``x-tok`` with the gloss ``COM-buscar``.
    """
    parts = []
    for morpheme in morphemes:
        form, gloss, category = (text.strip("-=") for text in morpheme)
        is_whole_word = len(morphemes) == 1 and not gloss
        if len(split(form)) > 1 and (is_whole_word or len(split(gloss)) == len(split(form))):
            inner = morphemes_of(form, gloss, category)
            signs = [morpheme.form[: morpheme.form.index(form)], *boundaries(form)]
            pairs = zip(signs, inner, strict=True)
            parts += [part._replace(form=sign + part.form) for sign, part in pairs]
        else:
            # Toolbox puts a star before a morpheme that it did not find. FLEx marks bound stems so.
            parts.append(morpheme._replace(form=re.sub(r"^\*(?=\w)", "", morpheme.form)))
    return values_of(parts)


def with_hyphens(analysis: Mapping[str, str]) -> list[Morpheme]:
    """Return a word's morphemes as FLEx and Toolbox write them, with a hyphen on each affix.

    The layers do not say which part is the stem. It is taken to be the longest part whose gloss is
    not grammatical.
    """
    segments = analysis.get(SEGMENTS, "")
    parts = morphemes_of(segments, analysis.get(GLOSSES, ""), analysis.get(CATEGORIES, ""))
    if not parts:
        return []
    stem = parts.index(
        max(parts, key=lambda part: (not is_grammatical(part.gloss), len(part.form)))
    )
    signs = boundaries(segments)
    forms = [
        *(part.form + sign for part, sign in zip(parts[:stem], signs, strict=False)),
        parts[stem].form,
        *(sign + part.form for part, sign in zip(parts[stem + 1 :], signs[stem:], strict=True)),
    ]
    return [part._replace(form=form) for part, form in zip(parts, forms, strict=True)]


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


def by_word(items: Iterable[T], word_indices: Sequence[int], n_words: int) -> list[list[T]]:
    """Group morphemes by word. ``word_indices`` has the index of each morpheme's word."""
    groups: list[list[T]] = [[] for _ in range(n_words)]
    for index, item in zip(word_indices, items, strict=True):
        groups[index].append(item)
    return groups
