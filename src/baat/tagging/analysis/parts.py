"""Training and loading a tagger's analysers, and putting their results into a corpus."""

from collections.abc import Mapping

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus, Layer
from baat.corpus.guesses import is_guessed, with_guess_marks
from baat.errors import InputError
from baat.storage.container import State
from baat.tagging.analysis.analyser import Analyser, AnalysisData, Predictions
from baat.tagging.analysis.glossing.glosser import Glosser
from baat.tagging.analysis.lemmas.lemmatiser import Lemmatiser

ANALYSERS: tuple[type[Analyser], ...] = (Lemmatiser, Glosser)
"""Every kind of analyser, in the order in which they are applied."""

_HUNDREDTHS = [f"{value / 100:.2f}" for value in range(101)]


def train_analysers(data: AnalysisData, starts: Mapping[str, Analyser]) -> dict[str, Analyser]:
    """Train each analyser for which there is data. ``starts`` has those to build on, by name."""
    trained = (kind.train(data, starts.get(kind.name)) for kind in ANALYSERS)
    return {analyser.name: analyser for analyser in trained if analyser}


def load_analysers(states: Mapping[str, State]) -> dict[str, Analyser]:
    kinds = {kind.name: kind for kind in ANALYSERS}
    if states.keys() - kinds.keys():
        raise InputError("this was made by a newer baat. Upgrade baat to open it.")
    return {name: kinds[name].from_state(state) for name, state in states.items()}


def analysed_words(corpus: Corpus, analyser: Analyser) -> Array:
    """Which words have a value in a layer of the analyser that is not marked as a guess."""
    written = [
        corpus.layer(name).where(bool) & ~is_guessed(corpus, name) for name in analyser.layers
    ]
    return np.logical_or.reduce(written)


def with_predictions(
    corpus: Corpus, analyser: Analyser, predictions: Predictions, kept: Array, *, confidence: bool
) -> Corpus:
    """Put the predictions into the corpus, except at the words that are ``kept``.

    If any word is kept, the others are marked as guesses, so that the two can be told apart.
    """
    layers = dict(predictions.layers)
    if confidence:
        hundredths = np.rint(100 * predictions.confidence).astype(np.int32)
        layers[analyser.confidence_layer] = Layer(_HUNDREDTHS, hundredths)
    elif analyser.confidence_layer in corpus.layers:  # These would be out of date.
        layers[analyser.confidence_layer] = Layer.filled("", corpus.size)
    if kept.any():
        layers = {name: layer.replaced(kept, corpus.layer(name)) for name, layer in layers.items()}
    for name in analyser.layers:
        was_guessed = is_guessed(corpus, name)
        if kept.any() or was_guessed.any():
            corpus = with_guess_marks(
                corpus, name, layers[name].where(bool) & (was_guessed | ~kept)
            )
    return corpus.with_layers(**layers)
