"""Preparing the words of a corpus for word vectors and topic models."""

import numpy as np

from baat.corpus import Corpus, Layer
from baat.corpus.spellings import merge_spellings
from baat.errors import InputError
from baat.messages import Message
from baat.text import has_letters


def merged_words(corpus: Corpus) -> Layer:
    """Return the corpus's tokens, with variants in case or Unicode form merged into one type.

    Each type is written in its most frequent spelling, and the types are sorted by falling
    frequency.
    """
    corpus.check_word_separators()
    words = merge_spellings(corpus.forms)
    ranked = [words.values[index] for index in np.argsort(-words.counts(), kind="stable").tolist()]
    return Layer(ranked, words.index_in(ranked))


def check_size(words: Layer, minimum: int, goal: Message, name: str) -> None:
    """Raise ``InputError`` if the text ``name`` has fewer than ``minimum`` words.

    ``goal`` says what the words are needed for, such as "vectors".
    """
    size = int(words.where(has_letters).sum())
    if size < minimum:
        message = Message(
            "{goal} need at least {least:,} words, and do better with 100,000. "
            "This text has {size:,}.",
            goal=goal,
            least=minimum,
            size=size,
        )
        raise InputError(message, name)
