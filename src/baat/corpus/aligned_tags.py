"""Aligned tags: for each word, the tags of the words that are aligned to it in a translation.

Each translation gives one layer, such as ``parallel:fra``. A tagger can use these layers as
features. The manual and the output of ``baat compare`` call them clues.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from baat.corpus.arrays import ALIGNED_TAGS_PREFIX
from baat.corpus.corpus import Corpus


def aligned_tag_layers(corpus: Corpus) -> tuple[str, ...]:
    """The names of the corpus's layers of aligned tags, in alphabetical order."""
    return tuple(sorted(name for name in corpus.layers if name.startswith(ALIGNED_TAGS_PREFIX)))


def with_only_aligned_tags(corpus: Corpus, names: Collection[str]) -> Corpus:
    """The corpus without its layers of aligned tags, except for those in ``names``."""
    dropped = set(aligned_tag_layers(corpus)) - set(names)
    layers = {name: layer for name, layer in corpus.layers.items() if name not in dropped}
    return replace(corpus, layers=layers)


def in_aligned_sentence(corpus: Corpus, layer: str) -> NDArray[np.bool_]:
    """For each word, whether any word of its sentence has an aligned tag in ``layer``.

    In such a sentence, an empty value means that the word is unaligned. In any other sentence, it
    only means that the translation is missing.
    """
    sentences = corpus.sentence_ids
    return np.bincount(sentences, corpus.layer(layer).where(bool))[sentences] > 0
