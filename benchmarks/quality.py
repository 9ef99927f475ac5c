"""Planted errors that the audit finds, and chosen batches against random ones."""

from pathlib import Path

import numpy as np

import baat
from baat.annotation.audit import audit
from baat.annotation.selection import select
from baat.corpus import Corpus, Layer
from baat.evaluation.comparison.splits import cross_validation
from benchmarks.common import EIGHT, masakhapos, table, timed, treebank, with_mean

RATE, TOP = 0.02, 200
ROUNDS = (500, 500, 1000, 1000, 2000)


def plain(path: Path) -> Corpus:
    """Words and main tags only: other columns would give planted errors away."""
    corpus = baat.read(path)
    return Corpus(corpus.forms, corpus.offsets, {corpus.tag_layer: corpus.tags})


def confusions(gold: Corpus) -> np.ndarray:
    """How often cross-validation gives each wrong tag (column) for each true one (row)."""
    counts = np.zeros((len(gold.tags.values),) * 2)
    for train, test in cross_validation(len(gold), 5):
        guesses = baat.train(gold.select(train)).tag(gold.select(test)).tags
        truth = gold.tags.ids[gold.words_of(test)]
        np.add.at(counts, (truth, guesses.index_in(gold.tags.values)), 1)
    np.fill_diagonal(counts, 0)
    return counts


def plant(gold: Corpus, confused: np.ndarray, seed: int) -> tuple[Corpus, np.ndarray]:
    """Change the tags of random words, each to a tag drawn from its own tag's confusions."""
    rng, ids = np.random.default_rng(seed), gold.tags.ids.copy()
    words = rng.choice(np.flatnonzero(confused.any(axis=1)[ids]), round(RATE * gold.size), False)
    for word in words:
        ids[word] = rng.choice(len(confused), p=confused[ids[word]] / confused[ids[word]].sum())
    return gold.with_layers(**{gold.tag_layer: Layer(gold.tags.values, ids)}), words


def audits(gold: Corpus, seeds: range) -> list[float]:
    confused, runs = confusions(gold), []
    for seed in seeds:
        noisy, planted = plant(gold, confused, seed)
        found, seconds = timed(lambda noisy=noisy: audit(noisy, threads=1).suspects)
        hits = np.isin([it.index for it in found], planted)
        mended = [it.suggestion == gold.tags[it.index] for it in found[:TOP]]
        shares = hits[:TOP].mean(), hits[: len(planted)].mean(), hits.sum() / len(planted)
        runs.append([*shares, np.mean(mended, where=hits[:TOP]), seconds / 100])
    return (100 * np.array([np.min(runs, axis=0)[0], *np.mean(runs, axis=0)])).tolist()


def cycle(pool: Corpus, test: Corpus, method: str, seed: int = 0) -> list[float]:
    """Accuracy after each round. The tags of a sentence are seen only once it is chosen."""
    text, chosen, model, scores = Corpus(pool.forms, pool.offsets), [], None, []
    for words in ROUNDS:
        gold = pool.select(chosen)
        chosen += select(text, words, model=model, gold=gold, method=method, seed=seed).indices
        model = baat.train(pool.select(chosen))
        scores.append(100 * baat.evaluate(model, test).accuracy)
    return scores


def batches(data: Path) -> str:
    rows = []
    for method, seeds in ("random", 3), ("ratio", 1), ("gain", 1):
        scores = []
        for language in EIGHT:
            pool, dev = (plain(masakhapos(data, language, split)) for split in ("train", "dev"))
            scores.append(np.mean([cycle(pool, dev, method, seed) for seed in range(seeds)], 0))
        for words, figures in zip(np.cumsum(ROUNDS).tolist(), np.transpose(scores), strict=True):
            rows.append([words, *with_mean(method, figures.tolist())])
    return table(["words", "method", *EIGHT, "mean"], sorted(rows, key=lambda row: row[0]))


def run(data: Path) -> str:
    corpora = {
        "Wolof-WTB": treebank(data, "wo_wtb", "train"),
        "MasakhaPOS Hausa": masakhapos(data, "hau", "train"),
        "MasakhaPOS Zulu": masakhapos(data, "zul", "train"),
    }
    header = ["train file", f"top {TOP}, worst seed", f"top {TOP}", "top N, N planted"]
    header += ["recall of the list", "suggestion right", "CPU-s"]
    rows = [[name, *audits(plain(path), range(5))] for name, path in corpora.items()]
    return (
        f"Audit with {RATE:.0%} of tags changed, five seeds: per cent that are planted errors.\n\n"
        f"{table(header, rows)}\n"
        "Simulated batches from the MasakhaPOS train files: accuracy on the dev files. "
        f"Random is the mean of three seeds.\n\n{batches(data)}"
    )
