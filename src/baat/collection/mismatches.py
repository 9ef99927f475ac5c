"""Finding pairs whose words do not translate each other.

An aligner finds links in any pair that it learned from, so each pair is scored by the links of the
other pairs. Decoys, which are sentences paired wrongly on purpose, show how a mismatch scores.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array

from baat.alignment import Side, align
from baat.alignment.words.side import HEAD_LETTERS
from baat.corpus import Corpus, Layer
from baat.errors import notes
from baat.jit import Array

FOLDS, MOST = 10, 0.8
MAX_CHARACTERS = 2000  # Of a side. That is enough to judge by, and more would be slow to align.
UNEXPLAINED = 0.3  # The share of words that are expected to translate nothing.


def mismatched(sources: Sequence[str], targets: Sequence[str]) -> Array:
    """Whether each pair is likely enough to be a mismatch."""
    scores, decoys = _scores(sources, targets)
    if np.median(scores) < np.quantile(decoys, 0.9):
        cause = "there are too few, or most are mismatched"
        notes.warning("The words of these pairs could not be compared: %s.", cause)
        return np.zeros(len(scores), bool)
    # Most mismatches score as low as most decoys, and hardly any translation does.
    mismatches = np.sum(scores < np.quantile(decoys, MOST)) / MOST
    ranked = np.sort(scores)
    caught = mismatches * np.searchsorted(np.sort(decoys), ranked) / len(decoys)
    # To be rid of a mismatch is worth two translations.
    gains = 2 * caught - (np.arange(len(ranked)) - caught)
    return scores < ranked[gains.argmax()]


def _scores(sources: Sequence[str], targets: Sequence[str]) -> tuple[Array, Array]:
    corpora = [Corpus.from_lines(it[:MAX_CHARACTERS] for it in side) for side in (sources, targets)]
    source, target = map(Side.of, corpora)
    links = align(source, target).final()
    # The two languages share their ids, so that a name translates itself.
    heads = Layer.of(it[:HEAD_LETTERS] for side in (source, target) for it in side.spellings or ())
    words = heads.ids[source.words], heads.ids[len(source.heads) + target.words]
    size, count = len(heads.values), len(sources)
    one, other = (
        csr_array((np.ones(len(ids)), (corpus.sentence_ids, ids)), (count, size))
        for ids, corpus in zip(words, corpora, strict=True)
    )
    folds, linked = np.arange(count) % FOLDS, corpora[0].sentence_ids[links.source]
    cells = np.stack([words[0][links.source], words[1][links.target]])
    scores, decoys = np.zeros((2, count))
    for fold in range(FOLDS):
        known = folds[linked] != fold
        lexicon = csr_array((links.confidence[known], cells[:, known]), (size, size))
        lexicon += eye_array(size)
        # Neighbours in length make the decoys, as mismatches of unlike length are caught already.
        own = np.flatnonzero(folds == fold)
        own = own[np.argsort(corpora[0].lengths[own], kind="stable")]
        totals = one[folds != fold].sum(0), other[folds != fold].sum(0)
        for found, partners in (scores, own), (decoys, np.roll(own, 1)):
            found[own] = _explained(one[own], other[partners], lexicon, *totals)
            found[own] += _explained(other[partners], one[own], lexicon.T, *totals[::-1])
    return scores, decoys


def _explained(
    given: csr_array, wanted: csr_array, lexicon: csr_array, given_counts: Array, counts: Array
) -> Array:
    """How much likelier Model 1 makes the wanted words than their frequency does."""
    ratios = (
        diags_array(1 / (given_counts + 2)) @ lexicon @ diags_array(counts.sum() / (counts + 1))
    )
    gains = (diags_array(1 / np.maximum(given.sum(1), 1)) @ given @ ratios).multiply(wanted > 0)
    gains.data = np.log1p(gains.data * (1 - UNEXPLAINED) / UNEXPLAINED)
    # A word that was never seen has no translation to miss.
    missed = wanted @ (np.log(UNEXPLAINED) * counts / (counts + 3))
    return (gains.multiply(wanted).sum(1) + missed) / np.sqrt(np.maximum(wanted.sum(1), 1))
