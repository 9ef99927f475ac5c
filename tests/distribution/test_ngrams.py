from collections import Counter
from itertools import product

import numpy as np
import pytest

from baat.corpus import offsets_of
from baat.distribution.ngrams import NgramModels, Ngrams, _discounts, score_word

SIZE = 6
RANDOM = np.random.default_rng(0)
SENTENCES = [tuple(RANDOM.zipf(1.6, size) % 5) for size in RANDOM.integers(0, 8, 60)]


def flat(sentences):
    words = np.array([word for it in sentences for word in it], np.int32)
    return words, offsets_of(list(map(len, sentences)))


@pytest.fixture(scope="module")
def models():
    return NgramModels.of(*flat(SENTENCES), SIZE, [np.arange(60) < 20, np.ones(60, bool)], 3)


def obvious(sentences, sentence):
    """Kneser-Ney straight from its definition."""
    lines = [("<", *it, ">") for it in sentences]
    runs = Counter(
        it[at : at + n] for it in lines for n in (1, 2, 3) for at in range(len(it) - n + 1)
    )
    before = Counter(run[1:] for run in runs)
    counts = {run: before[run] or count for run, count in runs.items() if run != ("<",)}

    def chance(run):
        if not run:
            return 1 / (SIZE + 1)
        taken = _discounts(np.array([it for other, it in counts.items() if len(other) == len(run)]))
        seen = [it for other, it in counts.items() if other[:-1] == run[:-1]]
        own, left = counts.get(run, 0), sum(taken[min(it, 3)] for it in seen)
        if not seen:
            return chance(run[1:])
        return (own - taken[min(own, 3)] + left * chance(run[1:])) / sum(seen)

    line = ("<", *sentence, ">")
    return sum(np.log(chance(line[max(0, end - 3) : end])) for end in range(2, len(line) + 1))


def test_it_agrees_with_the_definition(models):
    tried = [(), (5,), (1, 1, 2), (4, 0, 5, 3, 1), *SENTENCES[15:25]]
    expected = [[obvious(part, it) for part in (SENTENCES[:20], SENTENCES)] for it in tried]
    assert models.log_probabilities(*flat(tried)) == pytest.approx(np.array(expected), abs=0.01)


def test_every_context_sums_to_one(models):
    for weights, context in product(np.eye(2), product(range(SIZE), repeat=2)):
        scorer = models.scorer(weights)
        state = score_word(scorer, score_word(scorer, scorer.start, context[0])[1], context[1])[1]
        logs = [score_word(scorer, state, word)[0] for word in (*range(SIZE), scorer.end)]
        assert np.exp(logs).sum() == pytest.approx(1, abs=0.005)


def test_runs_are_found_within_sentences_only():
    ngrams, nodes = Ngrams.of(*flat([(0, 1), (2,)]), 3, 2)
    assert ngrams.find(*flat([(0, 1, 2), (0,), (1,)]), 2)[2].tolist() == [
        nodes[2, 0],
        -1,
        -1,
        -1,
        -1,
    ]


def test_a_word_outside_the_vocabulary_is_refused(models):
    with pytest.raises(ValueError, match="vocabulary"):
        models.log_probabilities(*flat([(SIZE,)]))
