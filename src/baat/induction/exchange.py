"""The exchange algorithm: each word type in turn moves to the class that suits it best.

The objective is the likelihood of a class bigram model (Brown's), to which may be added that of
each type's spelling given its class.
"""

import numpy as np
from scipy import sparse

from baat.jit import Array, kernel
from baat.progress import track

PASSES = 16
SETTLED = 0.002  # The share of types still moving at which another pass is not worth its time.


def exchange(
    start: Array, size: int, bigrams: sparse.csr_array, traits: Array, weights: Array
) -> Array:
    """Better classes than ``start``, of which there are ``size``. None is emptied.

    ``bigrams`` counts pairs of types, the sentence boundary last. ``traits`` has a row of ids for
    each type, and ``weights`` says how much each of its columns counts.
    """
    types = len(start)
    if bigrams.shape != (types + 1, types + 1) or traits.shape != (types, len(weights)):
        raise ValueError("the counts do not fit the types")
    if not 0 <= start.min() <= start.max() < size or traits.min(initial=0) < 0:
        raise ValueError("ids are out of range")
    classes, traits = np.append(start, size).astype(np.int64), traits.astype(np.int64)
    cells = bigrams.tocoo()
    pairs = np.zeros((size + 1, size + 1), np.int64)
    np.add.at(pairs, (classes[cells.row], classes[cells.col]), cells.data.astype(np.int64))
    spelled = np.zeros((traits.max(initial=0) + 1, size), np.int32)
    np.add.at(spelled, (traits, start[:, None]), 1)
    after, before = (
        tuple(part.astype(np.int64) for part in (it.indptr, it.indices, it.data))
        for it in (bigrams, bigrams.T.tocsr())
    )
    counts = np.arange(pairs.sum() + types + 2.0)
    xlogx = counts * np.log(counts.clip(1))
    for _ in track(range(PASSES), "Finding classes"):
        moved = _sweep(classes, pairs, after, before, spelled, traits, weights, xlogx)
        if moved <= SETTLED * types:
            break
    return classes[:-1]


@kernel
def _neighbours(word: int, rows: tuple[Array, ...], classes: Array, counts: Array) -> int:
    """Count the word's neighbours by class, and return apart how often it is its own."""
    starts, others, times = rows
    counts[:], itself = 0, 0
    for cell in range(starts[word], starts[word + 1]):
        if others[cell] == word:
            itself += times[cell]
        else:
            counts[classes[others[cell]]] += times[cell]
    return itself


@kernel
def _sweep(
    classes: Array,
    pairs: Array,
    after: tuple[Array, ...],
    before: tuple[Array, ...],
    spelled: Array,
    traits: Array,
    weights: Array,
    xlogx: Array,
) -> int:
    size, moved = len(pairs) - 1, 0
    members, firsts, seconds = np.bincount(classes), pairs.sum(axis=1), pairs.sum(axis=0)
    right, left, gains = np.zeros(size + 1, np.int64), np.zeros(size + 1, np.int64), np.zeros(size)
    for word in range(len(traits)):
        old = new = classes[word]
        if members[old] == 1:
            continue
        itself = _neighbours(word, after, classes, right)
        _neighbours(word, before, classes, left)
        leads, follows = right.sum() + itself, left.sum() + itself
        for sign in (-1, 1):  # Take the word out of its class, then put it in the best one.
            for other in range(size + 1):
                pairs[new, other] += sign * right[other]
                pairs[other, new] += sign * left[other]
            pairs[new, new] += sign * itself
            firsts[new] += sign * leads
            seconds[new] += sign * follows
            members[new] += sign
            for trait in traits[word]:
                spelled[trait, new] += sign
            if sign > 0:
                break
            gains[:] = 0
            for other in range(size + 1):
                for k in range(size if right[other] else 0):
                    if k != other:
                        gains[k] += xlogx[pairs[k, other] + right[other]] - xlogx[pairs[k, other]]
                for k in range(size if left[other] else 0):
                    if k != other:
                        gains[k] += xlogx[pairs[other, k] + left[other]] - xlogx[pairs[other, k]]
            for k in range(size):
                gains[k] += xlogx[pairs[k, k] + right[k] + left[k] + itself] - xlogx[pairs[k, k]]
                gains[k] -= xlogx[firsts[k] + leads] - xlogx[firsts[k]]
                gains[k] -= xlogx[seconds[k] + follows] - xlogx[seconds[k]]
            for column, trait in enumerate(traits[word]):
                for k in range(size):
                    alike, kin = spelled[trait, k], members[k]
                    gain = xlogx[alike + 1] - xlogx[alike] - xlogx[kin + 1] + xlogx[kin]
                    gains[k] += weights[column] * gain
            new = gains.argmax()
        classes[word] = new
        moved += new != old
    return moved
