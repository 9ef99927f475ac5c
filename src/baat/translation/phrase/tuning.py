"""The weights of the features, and raising chrF on held-out pairs by changing them."""

from collections.abc import Sequence

import numpy as np

from baat.corpus import Corpus, offsets_of, spans
from baat.distribution.ngrams import NgramModels
from baat.jit import Array, kernel
from baat.progress import track
from baat.text import fold
from baat.translation.phrase.choices import FEATURES, Offer
from baat.translation.phrase.decoder import decode
from baat.translation.phrase.table import CHANCES

START = {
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
JUMP, FLUENCY = -0.8, 0.8
OWN = len(FEATURES)
"""After the choices' own weights come one for jumps, and one for each language model."""
ROUNDS, DRAWS = 10, 24
ENOUGH = 300  # With fewer sentences the steps are shorter, so as not to follow chance.
AS_GOOD = 0.001  # The rounds that come this near to the best are averaged.
ORDER, RECALL = 6, 1.6
"""chrF's own weight for recall is 2, which pays for padding a translation with common words."""
STRIDE, SLOWING, FLOOR = 1.0, 0.85, 0.1


def untuned(fluency: Array) -> Array:
    """``fluency`` gives each language model's share."""
    return np.array([*(START[name] for name in FEATURES), JUMP, *FLUENCY * fluency / fluency.sum()])


def paths_of(text: Corpus, offer: Offer, models: NgramModels, weights: Array, luck: Array) -> Array:
    scores = offer.features @ weights[:OWN]
    scorer = models.scorer(weights[OWN + 1 :])
    return decode(text.offsets, offer.choices, scores, weights[OWN], scorer, luck)


def tuned(
    weights: Array,
    source: Corpus,
    references: Sequence[str],
    offer: Offer,
    models: NgramModels,
    vocabulary: Sequence[str],
    seed: int,
) -> Array:
    """Natural gradient ascent on the expected chrF of translations drawn from the search.

    That gradient is the regression of a draw's chrF on its features. It needs no list of earlier
    translations, and is steadier on a few hundred sentences than an exact line search.
    """
    choices, random = offer.choices, np.random.default_rng(seed)
    letters, bounds = _letters([*vocabulary, *fold(source.forms.values)])
    written = np.where(offer.copies < 0, offer.words, source.forms.ids[offer.copies])
    written[offer.copies >= 0] += len(vocabulary)
    wanted = _letters(["".join(line.split()) for line in fold(references)])
    lines = (source.offsets[:-1] + source.size * np.arange(DRAWS)[:, None]).ravel()
    stride = STRIDE * min(1, len(source) / ENOUGH) ** 0.5
    tried, scores = [], []
    for turn in track(range(ROUNDS), "Tuning"):
        paths = paths_of(source, offer, models, weights, random.random((DRAWS, source.size)))
        places = np.flatnonzero(paths >= 0)
        chosen, cuts = paths.ravel()[places], np.searchsorted(places, [*lines, paths.size])
        words = spans(choices.offsets[chosen], choices.offsets[chosen + 1])
        ends = offsets_of(np.diff(choices.offsets)[chosen])[cuts]
        previous = np.roll(choices.stop[chosen], 1)
        previous[cuts[:-1]] = np.tile(source.offsets[:-1], DRAWS)
        own = np.column_stack([offer.features[chosen], np.abs(choices.start[chosen] - previous)])
        fluency = models.log_probabilities(choices.words[words], ends)
        features = np.hstack([np.add.reduceat(own, cuts[:-1]), fluency])

        starts, stops = bounds[written[words]], bounds[written[words] + 1]
        counts = np.zeros((DRAWS, len(source), 3, ORDER))
        _count(letters[spans(starts, stops)], offsets_of(stops - starts)[ends], *wanted, counts)
        # What each draw would make of the whole set's score.
        gains = _chrf(counts[0].sum(axis=0) - counts[0] + counts)
        tried.append(weights)
        scores.append(gains[0, 0])
        features = features.reshape(DRAWS, len(source), -1)
        weights = _improved(weights, features, gains, stride * SLOWING**turn)
    return np.array(tried)[np.array(scores) >= max(scores) - AS_GOOD].mean(axis=0)


def _improved(weights: Array, features: Array, gains: Array, stride: float) -> Array:
    """Weights that change the scores of a sentence's draws by about ``stride``."""
    features = (features - features.mean(axis=0)).reshape(gains.size, -1)
    spread = features.T @ features / gains.size
    slope = features.T @ (gains - gains.mean(axis=0)).ravel() / gains.size
    # Features that hardly vary, or only together, must not run away.
    damped = spread + np.diag(0.02 * np.diag(spread) + FLOOR)
    # Scaling all weights up makes draws better and leaves the best path as it is: leave that out.
    sharper = spread @ weights
    direction, scaling = (np.linalg.solve(damped, it) for it in (slope, sharper))
    direction -= scaling * (direction @ sharper) / max(scaling @ sharper, 1e-9)
    if (size := direction @ damped @ direction) < 1e-18:
        return weights
    moved = weights + stride * direction / np.sqrt(size)
    # A probability may not count against a translation, nor a jump for it.
    chances = np.r_[:CHANCES, OWN + 1 : len(moved)]
    moved[chances], moved[OWN] = np.maximum(moved[chances], 0), min(moved[OWN], -0.05)
    return moved


def _letters(strings: Sequence[str]) -> tuple[Array, Array]:
    points = np.frombuffer("".join(strings).encode("utf-32-le", "replace"), np.int32)
    return points.copy(), offsets_of(list(map(len, strings)))


def _chrf(counts: Array) -> Array:
    shared, made, wanted = np.moveaxis(counts, -2, 0)
    precision, recall = ((shared / np.maximum(it, 1)).mean(axis=-1) for it in (made, wanted))
    return (1 + RECALL**2) * precision * recall / np.maximum(RECALL**2 * precision + recall, 1e-9)


@kernel
def _count(made: Array, cuts: Array, wanted: Array, bounds: Array, counts: Array) -> None:
    """By draw, sentence and length, the runs of letters shared, made and wanted.

    Runs are compared by their hashes; a rare collision does tuning no harm.
    """
    draws, sentences = counts.shape[:2]
    left = np.zeros(1 << 18, np.int16)
    for draw in range(draws):
        for sentence in range(sentences):
            line = draw * sentences + sentence
            ours = made[cuts[line] : cuts[line + 1]]
            theirs = wanted[bounds[sentence] : bounds[sentence + 1]]
            for phase in range(3):  # Lay out the reference, take from it, and clear it away.
                letters = ours if phase == 1 else theirs
                for start in range(len(letters)):
                    code = 0
                    for size in range(min(ORDER, len(letters) - start)):
                        code = (code + letters[start + size] + 1) * 0x2545F4914F6CDD1D
                        cell = (code >> 40) & (len(left) - 1)
                        if phase == 0:
                            left[cell] += 1
                            counts[draw, sentence, 2, size] += 1
                        elif phase == 1:
                            counts[draw, sentence, 1, size] += 1
                            if left[cell] > 0:
                                left[cell] -= 1
                                counts[draw, sentence, 0, size] += 1
                        else:
                            left[cell] = 0
