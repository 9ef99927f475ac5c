"""Removing from a corpus whatever a program guessed, so that only people's work is published."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from baat.corpus import Corpus, Layer, guesses
from baat.corpus.arrays import ALIGNED_TAGS_PREFIX, LAYERS
from baat.corpus.morphemes import GLOSSES, LEMMA, SEGMENTS, WORD_GLOSS
from baat.corpus.predicted import predicted_layers, without_predicted_comment
from baat.corpus.tagsets.examples import is_punctuation
from baat.formats.corpora.conllu import without_confidence
from baat.tagging.analysis.parts import ANALYSERS

_TAG_COLUMNS = ("upos", "xpos", "feats")
_PROGRAM_LAYERS = (
    guesses.LAYER,
    guesses.GUESSED_LAYERS,
    *(analyser.confidence_layer for analyser in ANALYSERS),
)


def annotation_layers(corpus: Corpus) -> list[str]:
    """The layers in which any word has a value, other than those that give spacing and spelling."""
    others = sorted({WORD_GLOSS, *corpus.layers} - set(LAYERS))
    return list(filter(corpus.has, [LEMMA, *_TAG_COLUMNS, "head", "deprel", *others]))


def checked_sentences(corpus: Corpus, reviewed: bool) -> tuple[Corpus, NDArray[np.bool_]]:
    """Return the corpus without guesses, and for each sentence whether it had any.

    ``reviewed`` says that people have checked what a tagger predicted. A word that is marked as a
    guess loses its values in any case.
    """
    comments = corpus.comments or [""] * len(corpus)
    is_unreviewed = corpus.layer(guesses.LAYER).where(lambda value: value.lower() == "no")
    has_guess = is_unreviewed | corpus.layer(guesses.GUESSED_LAYERS).where(bool)
    guessed = {corpus.tag_layer: is_unreviewed}
    if not reviewed:
        for name, words in _predicted_words(corpus).items():
            guessed[name] = guessed.get(name, False) | words
            has_guess |= words
    aligned_tags = [name for name in corpus.layers if name.startswith(ALIGNED_TAGS_PREFIX)]
    program_layers = [*_PROGRAM_LAYERS, *aligned_tags]
    corpus = without_confidence(guesses.without_marked_guesses(corpus))
    empty = Layer.filled("", corpus.size)
    layers = {name: corpus.layer(name).replaced(words, empty) for name, words in guessed.items()}
    # An empty layer, unlike a missing one, also removes the item from the MISC column.
    corpus = corpus.with_layers(**layers | dict.fromkeys(program_layers, empty))
    comments = list(map(without_predicted_comment, comments))
    corpus = replace(corpus, comments=comments, confidence=None, predicted=())
    return corpus, _per_sentence(corpus, has_guess) > 0


def is_annotated(corpus: Corpus) -> NDArray[np.bool_]:
    """For each sentence, whether one of its layers is complete, or any of its words is glossed.

    Punctuation needs no value, as many field texts give it none.
    """
    needs_value = ~corpus.forms.where(is_punctuation)
    annotated = np.zeros(len(corpus), np.bool_)
    for name in {corpus.tag_layer, "upos", "xpos", LEMMA, SEGMENTS, GLOSSES, WORD_GLOSS}:
        has_value = corpus.layer(name).where(bool)
        is_enough = _per_sentence(corpus, has_value) > 0
        if name not in (SEGMENTS, GLOSSES, WORD_GLOSS):
            is_enough &= _per_sentence(corpus, needs_value & ~has_value) == 0
        annotated |= is_enough
    return annotated


def _predicted_words(corpus: Corpus) -> dict[str, NDArray[np.bool_]]:
    """For each layer that a tagger filled, the words at which it did."""
    named = [predicted_layers(comments) for comments in corpus.comments or [""] * len(corpus)]
    words = {
        name: np.repeat([name in layers for layers in named], corpus.lengths)
        for name in set[str]().union(*named)
    }
    words |= {name: np.ones(corpus.size, np.bool_) for name in corpus.predicted}
    # Files from the first release of baat have no comment, but may have the tagger's confidence.
    has_confidence = corpus.layer("misc").where(lambda misc: "|Confidence=" in f"|{misc}")
    has_confidence &= np.repeat([not layers for layers in named], corpus.lengths)
    if has_confidence.any():
        for name in {corpus.tag_layer, *_TAG_COLUMNS}:
            words[name] = words.get(name, False) | has_confidence
    return words


def _per_sentence(corpus: Corpus, words: NDArray[np.bool_]) -> NDArray[np.intp]:
    """How many of these words each sentence has."""
    return np.bincount(corpus.sentence_ids[words], minlength=len(corpus))
