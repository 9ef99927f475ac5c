"""Tuning the weights of the log-linear model by minimum risk training, with chrF as the metric.

A weight vector has a weight for each of the options' ``FEATURES``, then one for distortion, and
then one for each language model.
"""

from collections.abc import Sequence

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus, offsets_of, spans
from baat.distribution.ngrams import NgramModels
from baat.jit import kernel
from baat.progress import track
from baat.text import fold
from baat.translation.phrase.decoder import decode
from baat.translation.phrase.options import FEATURES, TranslationOptions
from baat.translation.phrase.table import N_LOG_PROBABILITIES

INITIAL_WEIGHTS = {
    "forward": 0.6,
    "backward": 0.4,
    "forward words": 0.3,
    "backward words": 0.3,
    "rare": -0.5,
    "foreign": 0.0,
    "words": 2.3,
    "letters": 0.5,
    "phrases": 0.0,
    "dropped": -1.0,
    "same": 0.0,
    "copied": -7.0,
    "copied name": -1.0,
    "copied known": -2.0,
    "guessed": -0.5,
    "unlike": -3.0,
}
INITIAL_DISTORTION_WEIGHT = -0.8
INITIAL_LANGUAGE_MODEL_WEIGHT = 0.8  # The total for all the language models.
DISTORTION_INDEX = len(FEATURES)  # The position of the distortion weight in a weight vector.
ROUNDS = 10  # The number of times that the tuning set is decoded.
SAMPLES = 24  # The number of translations of each sentence in a round, including the best one.
STEP_SIZE = 1.0  # The size of the first step.
STEP_DECAY = 0.85  # The step size is multiplied by this in each round.
FULL_STEP_SENTENCES = 300  # With fewer sentences the steps are smaller, to avoid overfitting.
DAMPING = 0.1  # This is added to the diagonal of the covariance matrix of the features.
AVERAGING_MARGIN = 0.001  # The weights of the rounds within this of the best chrF are averaged.
CHRF_ORDER = 6  # The length of the longest character n-grams.
CHRF_BETA = 1.6
"""The weight of recall. The standard value 2 rewards padding a translation with frequent words."""


def initial_weights(model_shares: Array) -> Array:
    """Return the weights before tuning, given each language model's relative weight."""
    option_weights = [INITIAL_WEIGHTS[name] for name in FEATURES]
    model_weights = INITIAL_LANGUAGE_MODEL_WEIGHT * model_shares / model_shares.sum()
    return np.concatenate([option_weights, [INITIAL_DISTORTION_WEIGHT], model_weights])


def decode_text(
    text: Corpus,
    options: TranslationOptions,
    models: NgramModels,
    weights: Array,
    random_numbers: Array,
) -> Array:
    """Score the options with these weights, and return the paths that ``decode`` finds."""
    scores = options.features @ weights[:DISTORTION_INDEX]
    scorer = models.scorer(weights[DISTORTION_INDEX + 1 :])
    return decode(
        text.offsets, options.search, scores, weights[DISTORTION_INDEX], scorer, random_numbers
    )


def tune(
    weights: Array,
    source: Corpus,
    references: Sequence[str],
    options: TranslationOptions,
    models: NgramModels,
    vocabulary: Sequence[str],
    seed: int,
) -> Array:
    """Return weights that give a higher chrF on these sentences and their ``references``.

    The method is natural gradient ascent on the expected chrF of translations that are sampled from
    the lattice. That gradient is the linear regression of a sample's chrF on its features. Unlike
    minimum error rate training (MERT), it needs no n-best lists from earlier rounds, and it is more
    stable on a few hundred sentences.
    """
    search = options.search
    random = np.random.default_rng(seed)
    # The spelling of a target word is that of its vocabulary entry, or of the token that it copies.
    letters, letter_offsets = _code_points([*vocabulary, *fold(source.forms.values)])
    spellings = np.where(options.copies < 0, options.words, source.forms.ids[options.copies])
    spellings[options.copies >= 0] += len(vocabulary)
    reference_letters, reference_offsets = _code_points(
        ["".join(line.split()) for line in fold(references)]
    )
    # Where each sentence of each sample starts in the flattened paths.
    path_starts = (source.offsets[:-1] + source.size * np.arange(SAMPLES)[:, None]).ravel()
    step_size = STEP_SIZE * min(1, len(source) / FULL_STEP_SENTENCES) ** 0.5
    round_weights = []
    round_scores = []
    for number in track(range(ROUNDS), "Tuning"):
        paths = decode_text(source, options, models, weights, random.random((SAMPLES, source.size)))
        # The options and the words of all the translations in one array each, with their offsets.
        filled = np.flatnonzero(paths >= 0)
        chosen = paths.ravel()[filled]
        option_offsets = np.searchsorted(filled, [*path_starts, paths.size])
        words = spans(search.offsets[chosen], search.offsets[chosen + 1])
        word_offsets = offsets_of(np.diff(search.offsets)[chosen])[option_offsets]

        # The features of each translation.
        previous_stops = np.roll(search.stop[chosen], 1)
        previous_stops[option_offsets[:-1]] = np.tile(source.offsets[:-1], SAMPLES)
        distortion = np.abs(search.start[chosen] - previous_stops)
        option_features = np.column_stack([options.features[chosen], distortion])
        model_scores = models.log_probabilities(search.words[words], word_offsets)
        features = np.hstack([np.add.reduceat(option_features, option_offsets[:-1]), model_scores])
        features = features.reshape(SAMPLES, len(source), -1)

        # The gain of a translation is the chrF of the whole set if it replaces the best one.
        starts = letter_offsets[spellings[words]]
        stops = letter_offsets[spellings[words] + 1]
        counts = np.zeros((SAMPLES, len(source), 3, CHRF_ORDER))
        offsets = offsets_of(stops - starts)[word_offsets]
        _count_ngrams(
            letters[spans(starts, stops)], offsets, reference_letters, reference_offsets, counts
        )
        gains = _chrf(counts[0].sum(axis=0) - counts[0] + counts)

        round_weights.append(weights)
        round_scores.append(gains[0, 0])
        weights = _natural_gradient_step(weights, features, gains, step_size * STEP_DECAY**number)
    near_best = np.array(round_scores) >= max(round_scores) - AVERAGING_MARGIN
    return np.array(round_weights)[near_best].mean(axis=0)


def _natural_gradient_step(
    weights: Array, features: Array, gains: Array, step_size: float
) -> Array:
    """Return new weights, which change the scores of a sentence's samples by about ``step_size``.

    ``features`` has the shape (samples, sentences, weights), and ``gains`` (samples, sentences).
    """
    features = (features - features.mean(axis=0)).reshape(gains.size, -1)
    covariance = features.T @ features / gains.size  # This is the Fisher information matrix.
    gradient = features.T @ (gains - gains.mean(axis=0)).ravel() / gains.size
    # Damping prevents huge steps for features that hardly vary, or that are strongly correlated.
    damped = covariance + np.diag(0.02 * np.diag(covariance) + DAMPING)
    direction = np.linalg.solve(damped, gradient)
    # Multiplying all weights by a constant improves the samples, but does not change the best
    # translation. That component is removed from the direction.
    scaling_gradient = covariance @ weights
    scaling = np.linalg.solve(damped, scaling_gradient)
    direction -= scaling * (direction @ scaling_gradient) / max(scaling @ scaling_gradient, 1e-9)
    squared_length = direction @ damped @ direction
    if squared_length < 1e-18:
        return weights
    updated = weights + step_size * direction / np.sqrt(squared_length)
    # The weight of a log probability must not be negative, and that of distortion must be.
    log_probabilities = np.r_[:N_LOG_PROBABILITIES, DISTORTION_INDEX + 1 : len(updated)]
    updated[log_probabilities] = np.maximum(updated[log_probabilities], 0)
    updated[DISTORTION_INDEX] = min(updated[DISTORTION_INDEX], -0.05)
    return updated


def _code_points(strings: Sequence[str]) -> tuple[Array, Array]:
    """Return the characters of all the strings in one array, and the offset of each string."""
    points = np.frombuffer("".join(strings).encode("utf-32-le", "replace"), np.int32)
    return points.copy(), offsets_of(list(map(len, strings)))


def _chrf(counts: Array) -> Array:
    """Compute chrF, from 0 to 1, from counts (..., 3, orders) as ``_count_ngrams`` makes them."""
    matches, in_hypothesis, in_reference = np.moveaxis(counts, -2, 0)
    precision = (matches / np.maximum(in_hypothesis, 1)).mean(axis=-1)
    recall = (matches / np.maximum(in_reference, 1)).mean(axis=-1)
    return (
        (1 + CHRF_BETA**2)
        * precision
        * recall
        / np.maximum(CHRF_BETA**2 * precision + recall, 1e-9)
    )


@kernel
def _count_ngrams(
    hypotheses: Array,
    hypothesis_offsets: Array,
    references: Array,
    reference_offsets: Array,
    counts: Array,
) -> None:
    """Count the character n-grams of each translation and of its reference, for chrF.

    ``hypotheses`` holds the code points of all translations, sample by sample, and ``references``
    those of the references. ``counts`` has the shape (samples, sentences, 3, orders). Its third
    axis gets the number of matching n-grams, of those in the translation, and of those in the
    reference.

    N-grams are compared by their hashes. A rare collision does not harm the tuning.
    """
    samples, sentences = counts.shape[:2]
    unmatched = np.zeros(1 << 18, np.int16)
    for sample in range(samples):
        for sentence in range(sentences):
            line = sample * sentences + sentence
            hypothesis = hypotheses[hypothesis_offsets[line] : hypothesis_offsets[line + 1]]
            reference = references[reference_offsets[sentence] : reference_offsets[sentence + 1]]
            # Phase 0 adds the reference's n-grams to the hash table, phase 1 matches those of the
            # translation against it, and phase 2 clears it.
            for phase in range(3):
                letters = hypothesis if phase == 1 else reference
                for start in range(len(letters)):
                    code = 0
                    for order in range(min(CHRF_ORDER, len(letters) - start)):
                        code = (code + letters[start + order] + 1) * 0x2545F4914F6CDD1D
                        cell = (code >> 40) & (len(unmatched) - 1)
                        if phase == 0:
                            unmatched[cell] += 1
                            counts[sample, sentence, 2, order] += 1
                        elif phase == 1:
                            counts[sample, sentence, 1, order] += 1
                            if unmatched[cell] > 0:
                                unmatched[cell] -= 1
                                counts[sample, sentence, 0, order] += 1
                        else:
                            unmatched[cell] = 0
