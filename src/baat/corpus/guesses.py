"""Marking the tags that a program guessed, so that they never count as gold.

Such a word has the value ``No`` in the layer ``reviewed``. In CoNLL-U, that is ``Reviewed=No`` in
the MISC column, in any letter case.
"""

import numpy as np

from baat.corpus.corpus import Corpus
from baat.corpus.layer import Layer
from baat.errors import InputError, notes
from baat.messages import Message

LAYER = "reviewed"
GUESSED = "No"


def without_guesses(corpus: Corpus) -> Corpus:
    """Remove the tags of the words that are marked as guessed, and report their number."""
    is_guess = corpus.layer(LAYER).where(lambda value: value.lower() == GUESSED.lower())
    if not is_guess.any() or not (count := int((is_guess & corpus.tags.where(bool)).sum())):
        return corpus
    message = Message("tags that a program guessed were left out: {count:,}.", count=count)
    notes.warning(InputError(message, corpus.name).located)
    layers = {
        name: Layer.of(np.where(is_guess, "", corpus.layer(name).tolist()).tolist())
        for name in ("upos", "xpos", "feats")
        if corpus.has(name)
    }
    checked = corpus.with_layers(**layers)
    if not checked.has(checked.tag_layer):
        raise InputError("every tag here is only a program's guess.", corpus.name)
    return checked
