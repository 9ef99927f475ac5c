"""Methods of word vectors on Wolof, by the word-pair test."""

from collections import Counter, defaultdict
from functools import partial
from itertools import permutations
from pathlib import Path

import baat
from baat.distribution.embedding import METHODS, train_vectors
from baat.distribution.words import has_letters
from baat.text.normalise import fold
from benchmarks.common import table, timed

PARALLEL = ["mafand/fr-wol.train.tsv", "mafand/fr-wol.dev.tsv", "ntrex/fra-wol.tsv"]


def wolof(data: Path):
    """The text, and pairs to tune on and to report.

    A Wolof word's translation is the French word with which it has the best Dice coefficient. Two
    words are a pair if they have one translation and seldom share a sentence, as collocations do.
    """
    rows = [
        line.split("\t")[:2]
        for name in PARALLEL
        for line in (data / "parallel" / name).read_text(encoding="utf-8").splitlines()
    ]
    french, news = map(baat.Corpus.from_lines, zip(*rows, strict=True))
    sets = [[set(fold([*filter(has_letters, it.words)])) for it in side] for side in (french, news)]
    counts, together, places = Counter(), defaultdict(Counter), defaultdict(set)
    for number, (source, target) in enumerate(zip(*sets, strict=True)):
        counts.update(source)
        for word in target:
            together[word].update(source)
            places[word].add(number)
    groups = defaultdict(list)
    for word, met in sorted(together.items()):
        if (seen := len(places[word])) >= 3:
            dice, best = max((2 * n / (seen + counts[it]), it) for it, n in met.items() if n)
            if dice >= 0.08 and met[best] >= max(3, 0.4 * seen):
                groups[best].append(word)
    halves = [[], []]
    for number, (_, words) in enumerate(sorted(groups.items())):
        halves[number % 2] += [
            (a, b)
            for a, b in permutations(words, 2)
            if len(places[a] & places[b]) <= 0.1 * min(len(places[a]), len(places[b]))
        ]
    return baat.Corpus.concatenate([baat.read(data / "bibles" / "wol.tsv.gz"), news]), *halves


def run(data: Path) -> str:
    text, _, pairs = wolof(data)
    rows = []
    for method, usual in METHODS.items():
        train_vectors(text.select(range(1000)), method, epochs=1)  # Compiles and imports.
        vectors, seconds = timed(partial(train_vectors, text, method))
        epoch = f"{seconds / usual.epochs:.2f}" if usual.epochs else ""
        rows.append([method, 100 * vectors.score(pairs).share, seconds, epoch])
    header = ["Method", "Pairs found, %", "CPU seconds", "Seconds an epoch"]
    return f"{text.size:,} words of Wolof, {len(pairs):,} pairs.\n\n{table(header, rows)}"
