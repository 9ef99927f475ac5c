"""Finding the translation of a word in its interlinear glosses."""

from baat.corpus import Corpus, Layer
from baat.corpus.morphemes import GLOSSES, WORD_GLOSS, is_grammatical, is_placeholder, split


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
