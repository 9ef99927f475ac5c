"""What vectors and topics both need: the words of a text, enough of them, and their libraries."""

from importlib import import_module
from typing import Any

import numpy as np

from baat.corpus import Corpus, Layer
from baat.errors import InputError
from baat.text.normalise import fold


def merged_words(corpus: Corpus) -> Layer:
    """Ways of typing one word merged under its commonest spelling, the commonest word first."""
    corpus.check_word_separators()
    forms = corpus.forms.compact()
    folded, counts = fold(forms.values), forms.counts()
    spellings = {folded[at]: forms.values[at] for at in np.argsort(counts, kind="stable").tolist()}
    words = forms.recode(map(spellings.__getitem__, folded))
    ranked = [words.values[at] for at in np.argsort(-words.counts(), kind="stable").tolist()]
    return Layer(ranked, words.index_in(ranked))


def has_letters(word: str) -> bool:
    return any(map(str.isalpha, word))


def check_size(words: Layer, least: int, goal: str, name: str) -> None:
    if (size := int(words.where(has_letters).sum())) < least:
        need = f"{goal} need at least {least:,} words, and do better with 100,000"
        raise InputError(f"{need}. This text has {size:,}.", name)


def optional(module: str, extra: str) -> Any:
    """A library that only an extra installs."""
    try:
        return import_module(module)
    except ImportError:
        library = module.partition(".")[0]
        advice = f"Install baat's extra '{extra}', or run: pip install {library}"
        raise InputError(f"this needs {library}, which is not installed. {advice}") from None
