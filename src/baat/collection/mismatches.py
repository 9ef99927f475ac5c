"""Finding sentence pairs whose words do not translate each other.

Each pair is scored by IBM Model 1. An aligner finds links in any pair that it was trained on, so
the scores are cross-validated: a pair is scored with the links of the other folds only. The
threshold comes from decoys, which are sentences that are paired wrongly on purpose.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array

from baat.alignment import Side, align
from baat.alignment.words.side import HEAD_LETTERS
from baat.array_types import Array
from baat.corpus import Corpus, Layer
from baat.errors import notes

FOLDS = 10
"""The number of folds of the cross-validation."""
DECOY_QUANTILE = 0.8
"""The number of mismatches is estimated from the pairs that score below this quantile of decoys."""
MAX_CHARACTERS = 2000
"""Only this much of each side is used. It is enough, and more would be slow to align."""
UNEXPLAINED = 0.3
"""The proportion of words that are expected to have no translation on the other side."""


def mismatched(sources: Sequence[str], targets: Sequence[str]) -> Array:
    """Return a boolean array that marks the pairs that are probably not translations."""
    scores, decoys = _scores(sources, targets)
    if np.median(scores) < np.quantile(decoys, 0.9):
        cause = "there are too few, or most are mismatched"
        notes.warning("The words of these pairs could not be compared: %s.", cause)
        return np.zeros(len(scores), bool)
    # Most mismatches score as low as most decoys, and hardly any translation does.
    mismatch_count = np.sum(scores < np.quantile(decoys, DECOY_QUANTILE)) / DECOY_QUANTILE
    ranked = np.sort(scores)
    caught = mismatch_count * np.searchsorted(np.sort(decoys), ranked) / len(decoys)
    # Choose the best threshold. Dropping a mismatch gains 2, and dropping a good pair costs 1.
    gains = 2 * caught - (np.arange(len(ranked)) - caught)
    return scores < ranked[gains.argmax()]


def _scores(sources: Sequence[str], targets: Sequence[str]) -> tuple[Array, Array]:
    """Return the score of each pair, and that of a decoy with the same source sentence."""
    source_corpus = Corpus.from_lines(line[:MAX_CHARACTERS] for line in sources)
    target_corpus = Corpus.from_lines(line[:MAX_CHARACTERS] for line in targets)
    source, target = Side.of(source_corpus), Side.of(target_corpus)
    links = align(source, target).final()
    # Words are reduced to prefixes. Both languages share the ids, so that a name matches itself.
    spellings = [*(source.spellings or ()), *(target.spellings or ())]
    prefixes = Layer.of(spelling[:HEAD_LETTERS] for spelling in spellings)
    source_ids = prefixes.ids[source.words]
    target_ids = prefixes.ids[len(source.heads) + target.words]
    size = len(prefixes.values)
    source_bags = _bags_of_words(source_corpus, source_ids, size)
    target_bags = _bags_of_words(target_corpus, target_ids, size)

    folds = np.arange(len(sources)) % FOLDS
    link_folds = folds[source_corpus.sentence_ids[links.source]]
    linked_ids = np.stack([source_ids[links.source], target_ids[links.target]])
    scores, decoys = np.zeros((2, len(sources)))
    for fold in range(FOLDS):
        training = link_folds != fold
        lexicon = csr_array((links.confidence[training], linked_ids[:, training]), (size, size))
        lexicon += eye_array(size)
        source_counts = source_bags[folds != fold].sum(0)
        target_counts = target_bags[folds != fold].sum(0)
        # Decoys pair sentences of similar length, as the length test finds the other mismatches.
        rows = np.flatnonzero(folds == fold)
        rows = rows[np.argsort(source_corpus.lengths[rows], kind="stable")]
        for results, target_rows in (scores, rows), (decoys, np.roll(rows, 1)):
            left = source_bags[rows]
            right = target_bags[target_rows]
            results[rows] = _model_1_scores(left, right, lexicon, source_counts, target_counts)
            results[rows] += _model_1_scores(right, left, lexicon.T, target_counts, source_counts)
    return scores, decoys


def _bags_of_words(corpus: Corpus, ids: Array, size: int) -> csr_array:
    """Return a (sentence, word id) matrix of counts. ``ids`` has the id of each token."""
    return csr_array((np.ones(len(ids)), (corpus.sentence_ids, ids)), (len(corpus), size))


def _model_1_scores(
    context: csr_array,
    predicted: csr_array,
    lexicon: csr_array,
    context_counts: Array,
    counts: Array,
) -> Array:
    """Return each pair's log likelihood ratio of its ``predicted`` words: Model 1 against unigrams.

    ``context`` and ``predicted`` are the bags of words of the two sides, and the two arrays of
    counts have their word frequencies in the training folds. The ratio is divided by the square
    root of the sentence's length.
    """
    ratios = (
        diags_array(1 / (context_counts + 2)) @ lexicon @ diags_array(counts.sum() / (counts + 1))
    )
    gains = (diags_array(1 / np.maximum(context.sum(1), 1)) @ context @ ratios).multiply(
        predicted > 0
    )
    gains.data = np.log1p(gains.data * (1 - UNEXPLAINED) / UNEXPLAINED)
    # A word with no translation in the context is penalised, but less so if it is rare.
    missed = predicted @ (np.log(UNEXPLAINED) * counts / (counts + 3))
    return (gains.multiply(predicted).sum(1) + missed) / np.sqrt(np.maximum(predicted.sum(1), 1))
