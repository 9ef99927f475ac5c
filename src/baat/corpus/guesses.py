"""Marking the tags and analyses that a program guessed, so that they never count as gold.

Such a word has the value ``No`` in the layer ``reviewed``. In CoNLL-U, that is ``Reviewed=No`` in
the MISC column, in any letter case. The mark also covers the lemma, which depends on the tag.

A word may have a person's tag and a guessed analysis, or the reverse. So the layer ``guessed``
names the word's other layers that a program filled, as in ``guessed=lemma,mseg,mgloss``.
"""

import numpy as np
from numpy.typing import NDArray

from baat.corpus.corpus import Corpus
from baat.corpus.layer import Layer
from baat.corpus.morphemes import ANALYSIS_LAYERS, GLOSSES, LEMMA, SEGMENTS
from baat.errors import InputError, notes
from baat.messages import Message

LAYER = "reviewed"
GUESSED = "No"
GUESSED_LAYERS = "guessed"
TAG = "tag"
"""In the layer ``guessed``, this says that a guessed tag does not make the lemma a guess."""


def is_guessed(corpus: Corpus, layer: str) -> NDArray[np.bool_]:
    """For each word, whether its lemma, or its value in a layer of morphemes, is a guess."""
    return corpus.layer(GUESSED_LAYERS).where(lambda names: layer in names.split(","))


def with_guess_marks(corpus: Corpus, layer: str, is_guess: NDArray[np.bool_]) -> Corpus:
    """Mark the values of exactly these words in a layer as guesses."""
    marks = corpus.layer(GUESSED_LAYERS)
    others = [
        [name for name in value.split(",") if name not in ("", layer)] for value in marks.values
    ]
    unmarked = marks.recode(",".join(names) for names in others)
    marked = marks.recode(",".join([*names, layer]) for names in others)
    return corpus.with_layers(**{GUESSED_LAYERS: unmarked.replaced(is_guess, marked)})


def without_guesses(corpus: Corpus) -> Corpus:
    """Return the gold of a corpus. It is an error if that has nothing but guesses."""
    checked = without_marked_guesses(corpus)
    if corpus.has(corpus.tag_layer) and not any(
        map(checked.has, (checked.tag_layer, SEGMENTS, GLOSSES))
    ):
        raise InputError("every tag here is only a program's guess.", corpus.name)
    return checked


def without_marked_guesses(corpus: Corpus) -> Corpus:
    """Remove the tags and analyses that are marked as guessed, and report their number."""
    return without_guessed_analyses(_without_guessed_tags(corpus))


def without_guessed_analyses(corpus: Corpus) -> Corpus:
    marked = corpus.layer(GUESSED_LAYERS).where(lambda names: names not in ("", TAG))
    if not (count := int(marked.sum())):
        return corpus
    message = Message("analyses that a program guessed were left out: {count:,}.", count=count)
    notes.warning(InputError(message, corpus.name).located)
    layers = {
        name: _emptied(corpus.layer(name), is_guessed(corpus, name))
        for name in ANALYSIS_LAYERS
        if corpus.has(name)
    }
    return corpus.with_layers(**layers, **{GUESSED_LAYERS: Layer.filled("", corpus.size)})


def _emptied(layer: Layer, words: NDArray[np.bool_]) -> Layer:
    return layer.replaced(words, Layer.filled("", len(layer)))


def _without_guessed_tags(corpus: Corpus) -> Corpus:
    is_guess = corpus.layer(LAYER).where(lambda value: value.lower() == GUESSED.lower())
    if not is_guess.any() or not (count := int((is_guess & corpus.tags.where(bool)).sum())):
        return corpus
    message = Message("tags that a program guessed were left out: {count:,}.", count=count)
    notes.warning(InputError(message, corpus.name).located)
    layers = {
        name: _emptied(corpus.layer(name), is_guess & (name != LEMMA or ~is_guessed(corpus, TAG)))
        for name in ("upos", "xpos", "feats", LEMMA)
        if corpus.has(name)
    }
    return corpus.with_layers(**layers)
