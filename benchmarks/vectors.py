"""Methods of word vectors on Wolof, by the word-pair test."""

import gzip
from collections import Counter, defaultdict
from functools import partial
from itertools import permutations
from pathlib import Path

import baat
from baat.distribution.embedding import train_vectors
from baat.distribution.methods import METHODS
from baat.text import has_letters
from baat.text.normalisation import fold, plain
from benchmarks.common import table, timed

PARALLEL = ["mafand/fr-wol.train.tsv", "mafand/fr-wol.dev.tsv", "ntrex/fra-wol.tsv"]
STEM = 5  # Letters of a French word that count, so that its inflections are one.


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
    verses = [_verses(data / name) for name in ("sources/bibles/fra.tsv.gz", "bibles/wol.tsv.gz")]
    rows += [[verses[0].get(verse, ""), line] for verse, line in verses[1].items()]
    french, text = map(baat.Corpus.from_lines, zip(*rows, strict=True))
    sets = [[set(fold([*filter(has_letters, it.words)])) for it in side] for side in (french, text)]
    counts, together, places = Counter(), defaultdict(Counter), defaultdict(set)
    for number, (source, target) in enumerate(zip(*sets, strict=True)):
        source = {word[:STEM] for word in source}
        counts.update(source)
        for word in target:
            together[word].update(source)
            places[word].add(number)
    groups = defaultdict(list)
    for word, met in sorted(together.items()):
        if (seen := len(places[word])) >= 5:
            dice, best = max((2 * n / (seen + counts[it]), it) for it, n in met.items())
            if dice >= 0.1 and met[best] >= 3:
                groups[best].append(word)
    halves = [[], []]
    for number, (_, words) in enumerate(sorted(groups.items())):
        halves[number % 2] += [
            (a, b)
            for a, b in permutations(words, 2)
            if len(places[a] & places[b]) <= 0.1 * min(len(places[a]), len(places[b]))
        ]
    return text, *halves


def _verses(path: Path) -> dict[str, str]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return dict(line.rstrip("\n").split("\t", 1) for line in lines)


def run(data: Path) -> str:
    text, _, pairs = wolof(data)
    unlike = [(a, b) for a, b in pairs if plain([a])[0][:2] != plain([b])[0][:2]]
    rows = []
    for method, usual in METHODS.items():
        train_vectors(text.select(range(1000)), method, epochs=1)  # Compiles and imports.
        vectors, seconds = timed(partial(train_vectors, text, method))
        epoch = f"{seconds / usual.epochs:.2f}" if usual.epochs else ""
        rows.append(
            [method, *(100 * vectors.score(it).share for it in (pairs, unlike)), seconds, epoch]
        )
    header = [
        "Method",
        "Pairs found, %",
        "Unlike pairs found, %",
        "CPU seconds",
        "Seconds an epoch",
    ]
    size = f"{text.size:,} words of Wolof, {len(pairs):,} pairs, {len(unlike):,} spelled unlike."
    return f"{size}\n\n{table(header, rows)}"
