"""Starting the embeddings from word vectors."""

from collections.abc import Sequence

import numpy as np
import torch

from baat.distribution.vectors import Vectors, unit
from baat.translation.neural.subwords import SYNTHETIC, Subwords, split

WORDS = 50_000
"""Of each file, whose words come most frequent first."""


def start_from(embeddings: torch.Tensor, vectors: Sequence[Vectors], subwords: Subwords) -> None:
    """Mix into each piece's embedding the vectors of the words that it is much of."""
    size, width = embeddings.shape
    sums = np.zeros((size, width), np.float32)
    for number, each in enumerate(vectors):
        rows = unit(each.matrix[:WORDS])
        # A random rotation fits any width, and keeps two languages' unrelated axes apart.
        side = max(width, rows.shape[1])
        rotation = np.linalg.qr(np.random.default_rng(number).normal(size=(side, side)))[0]
        rows = unit((rows - rows.mean(0)) @ rotation[: rows.shape[1], :width])
        for word, row in zip(each.words, rows, strict=False):
            pieces = [piece for piece in subwords.encode(split(word)) if piece > SYNTHETIC]
            sums[pieces] += row / max(len(pieces), 1) ** 4
    known = torch.from_numpy(sums.any(1))
    with torch.no_grad():
        # What stays random tells apart the pieces of one word.
        embeddings[known] = 0.5 * embeddings[known] + 0.87 * torch.from_numpy(unit(sums))[known]
