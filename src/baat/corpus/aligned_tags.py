"""Layers that hold, for each word, the tags of the words aligned to it in a translation."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from baat.corpus.arrays import CLUE as CLUE
from baat.corpus.corpus import Corpus


def clue_layers(corpus: Corpus) -> tuple[str, ...]:
    return tuple(sorted(name for name in corpus.layers if name.startswith(CLUE)))


def with_only_clues(corpus: Corpus, clues: Collection[str]) -> Corpus:
    dropped = set(clue_layers(corpus)) - set(clues)
    return replace(corpus, layers={k: v for k, v in corpus.layers.items() if k not in dropped})


def translated(corpus: Corpus, clue: str) -> NDArray[np.bool_]:
    """Which words are in a sentence that has a link. Only there does having none mean anything."""
    sentences = corpus.sentence_ids
    return np.bincount(sentences, corpus.layer(clue).where(bool))[sentences] > 0
