"""What vectors and topics both need: the words of a text, and enough of them."""

import numpy as np

from baat.corpus import Corpus, Layer
from baat.errors import InputError
from baat.messages import Message
from baat.text import fold, has_letters


def merged_words(corpus: Corpus) -> Layer:
    """Ways of typing one word merged under its commonest spelling, the commonest word first."""
    corpus.check_word_separators()
    forms = corpus.forms.compact()
    folded, counts = fold(forms.values), forms.counts()
    spellings = {folded[at]: forms.values[at] for at in np.argsort(counts, kind="stable").tolist()}
    words = forms.recode(map(spellings.__getitem__, folded))
    ranked = [words.values[at] for at in np.argsort(-words.counts(), kind="stable").tolist()]
    return Layer(ranked, words.index_in(ranked))


def check_size(words: Layer, least: int, goal: Message, name: str) -> None:
    if (size := int(words.where(has_letters).sum())) < least:
        message = Message(
            "{goal} need at least {least:,} words, and do better with 100,000. "
            "This text has {size:,}.",
            goal=goal,
            least=least,
            size=size,
        )
        raise InputError(message, name)
