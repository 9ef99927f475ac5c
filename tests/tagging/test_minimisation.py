from collections import Counter, defaultdict
from itertools import pairwise, product

import numpy as np
import pytest

from baat.corpus import Corpus
from baat.tagging.minimisation import minimise


def slow_minimise(sentences, probabilities):
    """Count everything again after each choice, and try every path."""
    boundary, rows = probabilities.shape[1], iter(probabilities)
    lattices = []
    for words in filter(None, sentences):
        candidates = [
            {tag: round(1000 * p) for tag, p in enumerate(next(rows)) if p >= 0.1} for _ in words
        ]
        lattices.append(([None, *words, None], [{boundary: 0}, *candidates, {boundary: 0}]))

    def edges(slots):
        return [(i, a, b) for i in range(len(slots) - 1) for a in slots[i] for b in slots[i + 1]]

    pairs = defaultdict(set)
    for words, slots in lattices:
        for i, a, b in edges(slots):
            pairs[a, b] |= {(words[i], a), (words[i + 1], b)} - {(None, boundary)}

    chosen, seen, paths, stages = set(), set(), {}, set()
    while True:
        cover, gaps = Counter(), Counter()
        for number, (_, slots) in enumerate(lattices):
            found = [path for path in product(*slots) if chosen.issuperset(pairwise(path))]
            if found and number not in paths:
                paths[number] = max(found, key=lambda path: sum(map(dict.get, slots, path)))
            if number in paths:
                continue
            used = [edge for edge in edges(slots) if edge[1:] in chosen]
            covered = {slot for i, _, _ in used for slot in (i, i + 1)}
            ends = {(0, boundary), *((i + 1, b) for i, _, b in used)}
            starts = {(len(slots) - 1, boundary), *((i, a) for i, a, _ in used)}
            for i, a, b in set(edges(slots)) - set(used):
                weights = {i: slots[i][a], i + 1: slots[i + 1][b]}
                cover[a, b] += sum(weights[slot] for slot in weights.keys() - covered)
                if (i, a) in ends and (i + 1, b) in starts:
                    gaps[a, b] += sum(weights.values())
        if len(paths) == len(lattices):
            return [tag for _, path in sorted(paths.items()) for tag in path[1:-1]], stages
        stages.add("cover" if +cover else "gaps")
        gains = +cover or gaps
        best = max(
            sorted(gains), key=lambda bigram: gains[bigram] / (1 + len(pairs[bigram] - seen))
        )
        chosen.add(best)
        seen |= pairs[best]


def test_it_agrees_with_the_slow_version_in_both_stages():
    all_stages = set()
    for seed in range(25):
        rng = np.random.default_rng(seed)
        sentences = [rng.choice(list("abŋɓe"), size).tolist() for size in rng.integers(0, 5, 6)]
        corpus = Corpus.from_sentences(sentences)
        probabilities = rng.dirichlet([0.3] * 4, corpus.size)
        expected, stages = slow_minimise(sentences, probabilities)
        assert minimise(corpus, probabilities).tolist() == expected, seed
        all_stages |= stages
    assert all_stages == {"cover", "gaps"}


def test_a_known_bigram_wins_over_a_slightly_likelier_tag():
    corpus = Corpus.from_sentences([["ay", "ɓeŋ"]] * 3 + [["ay", "ŋaam"]])
    probabilities = np.array([[1, 0, 0], [0, 1, 0]] * 3 + [[1, 0, 0], [0, 0.4, 0.6]])
    assert minimise(corpus, probabilities).tolist() == [0, 1] * 4


@pytest.mark.parametrize("n_tags", [1, 30])
@pytest.mark.parametrize("sentences", [[], [[]], [[], ["a"], []]])
def test_empty_sentences_and_words_with_no_likely_tag(sentences, n_tags):
    corpus = Corpus.from_sentences(sentences)
    found = minimise(corpus, np.full((corpus.size, n_tags), 1 / n_tags))
    assert found.tolist() == [0] * corpus.size
