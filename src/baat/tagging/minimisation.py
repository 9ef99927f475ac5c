"""Weighted model minimisation, after Garrette and Baldridge (2013).

Each token has a few candidate tags, with weights from label propagation. The aim is a small set of
tag bigrams that gives every sentence a path through its candidates. Bigrams are chosen greedily:

1. Cover: until every token is touched by a chosen bigram, take the bigram that touches the most
   weight of other tokens.
2. Path completion: take the bigram that fills the most weight of gaps. A gap lies between a
   candidate where a chosen bigram ends, and a candidate of the next token where one starts.
   Once its tokens are covered, a sentence without a path always has a gap.

Each gain is divided by 1 plus the number of new (word, tag) pairs that the bigram brings. A
sentence keeps the best path that it has when it first gets one.

After a choice, only the unfinished sentences that contain the bigram are scored again. So the time
is linear in the length of the text.
"""

from typing import Any

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus
from baat.corpus.word_types import word_types
from baat.jit import kernel

MAX_CANDIDATES = 4
"""The greatest number of candidate tags for a token."""
MIN_PROBABILITY = 0.1
"""A less probable tag is not a candidate, unless it is the token's best."""
WEIGHT_SCALE = 1000
"""Weights are integers on this scale, so that adding and subtracting them is exact."""
COVER, GAPS = range(2)
"""The stages, which are the rows of the table of gains."""


def minimise(corpus: Corpus, probabilities: Array) -> Array:
    """Return the tag of each token, given its tag probabilities with the shape (tokens, tags)."""
    if len(probabilities) != corpus.size:
        raise ValueError("probabilities must have a row for each token")
    # A slot is a token or a boundary. One boundary slot lies between every two sentences.
    boundaries = (corpus.offsets + np.arange(len(corpus) + 1)).astype(np.int64)
    token_slots = np.arange(corpus.size) + corpus.sentence_ids + 1
    tags, weights = _candidates(probabilities, token_slots, boundaries)
    n_states = probabilities.shape[1] + 1
    words = np.zeros(len(tags), np.int64)
    words[token_slots] = word_types(corpus).ids
    sentences_of, pairs_of = _occurrences(tags, words, boundaries, n_states)
    bigrams_of = pairs_of.T.tocsr()

    is_chosen = np.zeros(n_states**2, np.bool_)
    is_new_pair = np.ones(pairs_of.shape[1], np.bool_)
    costs = 1 + np.diff(pairs_of.indptr)
    gains = np.zeros((2, n_states**2), np.int64)
    path = np.full(len(tags), -1, np.int32)

    def add_gains(sentences: Array, sign: int) -> None:
        unfinished = sentences[path[boundaries[sentences] + 1] < 0].astype(np.int64)
        _add_gains(unfinished, boundaries, tags, weights, n_states, is_chosen, sign, gains, path)

    add_gains(np.flatnonzero(corpus.lengths), 1)
    while gains.any():
        stage_gains = gains[COVER] if gains[COVER].any() else gains[GAPS]
        bigram = int(np.argmax(stage_gains / costs))
        sentences = _row(sentences_of, bigram)
        add_gains(sentences, -1)
        is_chosen[bigram] = True
        add_gains(sentences, 1)
        pairs = _row(pairs_of, bigram)
        new_pairs = pairs[is_new_pair[pairs]]
        is_new_pair[new_pairs] = False
        np.subtract.at(costs, bigrams_of[new_pairs].indices, 1)
    return path[token_slots]


def _candidates(probabilities: Array, token_slots: Array, boundaries: Array) -> tuple[Array, Array]:
    """Return the candidate tags of each slot, best first and padded with -1, and their weights.

    A boundary has one candidate with no weight, whose id follows the last tag.
    """
    best = np.argsort(-probabilities, axis=1, kind="stable")[:, :MAX_CANDIDATES]
    best_probabilities = np.take_along_axis(probabilities, best, axis=1)
    best[:, 1:][best_probabilities[:, 1:] < MIN_PROBABILITY] = -1
    tags = np.full((boundaries[-1] + 1, best.shape[1]), -1, np.int32)
    tags[token_slots] = best
    tags[boundaries, 0] = probabilities.shape[1]
    weights = np.zeros_like(tags)
    weights[token_slots] = np.rint(WEIGHT_SCALE * best_probabilities).clip(1)
    return tags, weights


def _occurrences(tags: Array, words: Array, boundaries: Array, n_states: int) -> tuple[Any, Any]:
    """Return two sparse matrices with a row for each bigram: its sentences, its (word, tag) pairs.

    The bigram of the tags ``a, b`` has the number ``a * n_states + b``.
    """
    from scipy.sparse import csr_array

    def matrix(rows: Array, columns: Array, n_columns: int) -> Any:
        return csr_array((np.ones(len(rows), np.bool_), (rows, columns)), (n_states**2, n_columns))

    slots, first, second = np.nonzero((tags[:-1, :, None] >= 0) & (tags[1:, None, :] >= 0))
    bigrams = tags[slots, first] * n_states + tags[slots + 1, second]
    sentences = np.searchsorted(boundaries, slots, "right") - 1
    is_nonempty = np.diff(boundaries)[sentences] > 1

    is_pair = (tags >= 0) & (tags < n_states - 1)
    pair_ids = np.full_like(tags, -1)
    keys, pair_ids[is_pair] = np.unique(
        (words[:, None] * n_states + tags)[is_pair], return_inverse=True
    )
    pairs = np.concatenate([pair_ids[slots, first], pair_ids[slots + 1, second]])
    return (
        matrix(bigrams[is_nonempty], sentences[is_nonempty], len(boundaries) - 1),
        matrix(np.tile(bigrams, 2)[pairs >= 0], pairs[pairs >= 0], len(keys)),
    )


def _row(matrix: Any, row: int) -> Array:
    """Return the columns of a sparse row that are not zero."""
    return np.asarray(matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]])


@kernel
def _add_gains(
    sentences: Array,
    boundaries: Array,
    tags: Array,
    weights: Array,
    n_states: int,
    is_chosen: Array,
    sign: int,
    gains: Array,
    path: Array,
) -> None:
    """Add ``sign`` times the gains from these sentences to ``gains`` (stages, bigrams).

    If the chosen bigrams give a sentence a path, it has no gains. Its best path, by the sum of the
    weights, is written to ``path`` (slots,). ``tags`` and ``weights`` are from ``_candidates``.
    """
    width = tags.shape[1]
    for sentence in sentences:
        start = boundaries[sentence]
        n_steps = boundaries[sentence + 1] - start
        best = np.full((n_steps + 1, width), -1, np.int64)  # -1 means that no path leads here.
        backpointers = np.zeros((n_steps + 1, width), np.int64)
        is_end = np.zeros((n_steps + 1, width), np.bool_)  # A chosen bigram ends here.
        is_start = np.zeros((n_steps + 1, width), np.bool_)
        is_covered = np.zeros(n_steps + 1, np.bool_)
        best[0, 0] = 0
        is_end[0, 0] = is_start[n_steps, 0] = True
        for step in range(n_steps):
            slot = start + step
            for j in range(width):
                for k in range(width):
                    if tags[slot, j] < 0 or tags[slot + 1, k] < 0:
                        break
                    if is_chosen[tags[slot, j] * n_states + tags[slot + 1, k]]:
                        is_start[step, j] = is_end[step + 1, k] = True
                        is_covered[step] = is_covered[step + 1] = True
                        score = best[step, j] + weights[slot + 1, k]
                        if best[step, j] >= 0 and score > best[step + 1, k]:
                            best[step + 1, k] = score
                            backpointers[step + 1, k] = j

        if best[n_steps, 0] >= 0:
            candidate = 0
            for step in range(n_steps - 1, 0, -1):
                candidate = backpointers[step + 1, candidate]
                path[start + step] = tags[start + step, candidate]
            continue

        for step in range(n_steps):
            slot = start + step
            for j in range(width):
                for k in range(width):
                    if tags[slot, j] < 0 or tags[slot + 1, k] < 0:
                        break
                    bigram = tags[slot, j] * n_states + tags[slot + 1, k]
                    if is_chosen[bigram]:
                        continue
                    first, second = sign * weights[slot, j], sign * weights[slot + 1, k]
                    if not is_covered[step]:
                        gains[COVER, bigram] += first
                    if not is_covered[step + 1]:
                        gains[COVER, bigram] += second
                    if is_end[step, j] and is_start[step + 1, k]:
                        gains[GAPS, bigram] += first + second
