"""Finding the translation and the category of a word in its interlinear lines."""

from baat.corpus import Corpus, Layer
from baat.corpus.morphemes import (
    CATEGORIES,
    GLOSSES,
    WORD_GLOSS,
    is_grammatical,
    is_placeholder,
    split,
)


def stem_glosses(corpus: Corpus) -> Layer:
    """Each word's own gloss, or else the translation in the glosses of its morphemes."""
    glosses = corpus.layer(GLOSSES)
    own_glosses = corpus.layer(WORD_GLOSS)
    stems = glosses.recode(map(_stem_gloss, glosses.values))
    return stems.replaced(own_glosses.where(bool), own_glosses)


def _stem_gloss(glosses: str) -> str:
    """
    >>> _stem_gloss("go.out-PST"), _stem_gloss("3SG-PST"), _stem_gloss("???-PST")
    ('go out', '3SG-PST', '')
    """
    parts = split(glosses)
    if any(map(is_placeholder, parts)):
        return ""
    stems = [part.replace(".", " ") for part in parts if not is_grammatical(part)]
    return " ".join(stems) or glosses


def stem_categories(corpus: Corpus) -> Layer:
    """The category of each word's stem, which is the first morpheme with a translation."""
    analyses = list(
        zip(corpus.layer(GLOSSES).tolist(), corpus.layer(CATEGORIES).tolist(), strict=True)
    )
    categories = {analysis: _stem_category(*analysis) for analysis in set(analyses)}
    return Layer.of(map(categories.__getitem__, analyses))


def _stem_category(glosses: str, categories: str) -> str:
    """
    >>> _stem_category("COM-search", "TAM-VT"), _stem_category("3SG", "PRON")
    ('VT', 'PRON')
    """
    parts = list(zip(split(glosses), split(categories), strict=False))
    stems = (category for gloss, category in parts if len(parts) == 1 or not is_grammatical(gloss))
    category = next(stems, "")
    return "" if is_placeholder(category) else category
