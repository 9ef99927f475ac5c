"""Initialising the subword embeddings from pretrained word vectors."""

from collections.abc import Sequence

import numpy as np
import torch

from baat.distribution.vectors import Vectors, unit_vectors
from baat.translation.neural.subwords import SYNTHETIC, Subwords, split

MAX_WORDS = 50_000
"""Only this many words of each file are used. The most frequent words come first in a file."""


def initialise_embeddings(
    embeddings: torch.Tensor, vectors: Sequence[Vectors], subwords: Subwords
) -> None:
    """Mix into each piece's embedding, in place, the vectors of the words that contain the piece.

    A word that is split into fewer pieces has much more weight.
    """
    size, width = embeddings.shape
    sums = np.zeros((size, width), np.float32)
    for number, word_vectors in enumerate(vectors):
        rows = unit_vectors(word_vectors.matrix[:MAX_WORDS])
        # A random rotation converts the vectors to the width of the embeddings. Each file gets its
        # own, because the axes of two files are unrelated.
        rotation_size = max(width, rows.shape[1])
        rotation = np.linalg.qr(
            np.random.default_rng(number).normal(size=(rotation_size, rotation_size))
        )[0]
        rows = unit_vectors((rows - rows.mean(0)) @ rotation[: rows.shape[1], :width])
        for word, row in zip(word_vectors.words, rows, strict=False):
            pieces = [piece for piece in subwords.encode(split(word)) if piece > SYNTHETIC]
            sums[pieces] += row / max(len(pieces), 1) ** 4
    has_vector = torch.from_numpy(sums.any(1))
    with torch.no_grad():
        # A part of the random embedding is kept, so that the pieces of one word differ. The squares
        # of the two factors sum to 1, which keeps the length about the same.
        embeddings[has_vector] = (
            0.5 * embeddings[has_vector] + 0.87 * torch.from_numpy(unit_vectors(sums))[has_vector]
        )
