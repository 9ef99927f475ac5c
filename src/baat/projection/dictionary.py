"""Tag dictionaries from the votes."""

from collections.abc import Sequence

import numpy as np

from baat.corpus import Corpus
from baat.corpus.types import usual_spellings, word_types
from baat.kernels import Array


def voted_entries(
    bible: Corpus, tags: Sequence[str], probabilities: Array, least: float
) -> list[tuple[str, str, float, int]]:
    """Rows of a word's usual spelling, a tag, that tag's share of its votes, and its count."""
    types = word_types(bible)
    spellings = usual_spellings(bible.forms, types)
    counts = types.counts()
    shares = np.stack([np.bincount(types.ids, p) / counts for p in probabilities.T], 1)
    rows = [
        (spellings[word], tags[tag], shares[word, tag], counts[word])
        for word, tag in np.argwhere(shares >= least).tolist()
    ]
    rows.sort(key=lambda row: (-row[3], row[0], -row[2]))
    return [(word, tag, round(float(share), 2), int(n)) for word, tag, share, n in rows]
