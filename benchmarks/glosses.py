"""Segmenting and glossing the interlinear texts of the SIGMORPHON 2023 shared task."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import numpy as np

import baat
from baat.corpus import Corpus
from baat.corpus.morphemes import CATEGORIES, GLOSSES, SEGMENTS, UNKNOWN
from baat.corpus.tokenisation.edges import edge_letters
from baat.tagging import Tagger
from baat.tagging.analysis.glossing.words import Words
from baat.text import has_letters
from benchmarks.common import table, timed

LANGUAGES = ["lez", "ntu", "usp"]
SIZES = [50, 100, 200, 400, 700]
SAMPLES = 3


def read(data: Path, language: str, name: str) -> Corpus:
    return baat.read(data / "interlinear" / language / f"{name}.txt", pretokenized=True)


def correct(gold: Corpus, guessed: Corpus, layer: str = GLOSSES) -> np.ndarray:
    return np.array(gold.layer(layer).tolist()) == np.array(guessed.layer(layer).tolist())


def word_types(corpus: Corpus, train: Corpus) -> list[str]:
    """The words without capitals, and without the punctuation that is written against them."""
    return Words.of(corpus, edge_letters(train)).types.tolist()


def most_frequent(train: Corpus, gold: Corpus) -> float:
    """The accuracy of giving each word its most frequent gloss."""
    counts = Counter(zip(word_types(train, train), train.layer(GLOSSES).tolist(), strict=True))
    usual = dict(pair for pair, _ in reversed(counts.most_common()))
    guesses = list(map(usual.get, word_types(gold, train)))
    return 100 * mean(map(str.__eq__, gold.layer(GLOSSES).tolist(), map(str, guesses)))


def scores(tagger: Tagger, train: Corpus, text: Corpus, gold: Corpus) -> dict[str, float | str]:
    guessed = tagger.tag(text, confidence=True)
    glosses, segments = correct(gold, guessed), correct(gold, guessed, SEGMENTS)
    unseen = ~np.isin(word_types(gold, train), word_types(train, train))
    unknown = guessed.layer(GLOSSES).where(lambda gloss: UNKNOWN in gloss)
    confidence = np.array(guessed.layer("glossconf").tolist(), float)
    sure = ~unknown & (confidence >= 0.9)
    proportions = {
        "**Glosses**": glosses,
        "Glosses, without the translation": correct(gold, tagger.tag(replace(text, comments=None))),
        "Segmentation": segments,
        "Morpheme categories": correct(gold, guessed, CATEGORIES) if gold.has(CATEGORIES) else None,
        "Words that are unseen": unseen,
        "Glosses of unseen words": glosses[unseen],
        "Segmentation of unseen words": segments[unseen],
        "Words with `???`": unknown,
        "Mean confidence of the other words": confidence[~unknown],
        "Their glosses and segmentation both right": (glosses & segments)[~unknown],
        "Words with a confidence of 0.9 or more": sure,
        "Both right among those": (glosses & segments)[sure],
    }
    return {"Most frequent gloss": most_frequent(train, gold)} | {
        name: "" if values is None else 100 * float(values.mean())
        for name, values in proportions.items()
    }


def accuracy(data: Path) -> str:
    columns, costs = [], []
    for language in LANGUAGES:
        train, text, gold = (read(data, language, it) for it in ("train", "test-input", "test"))
        tagger, training = timed(lambda train=train: baat.train(train), 2)
        columns.append(scores(tagger, train, text, gold))
        # The training text would have no unseen words, so a model of its first half tags the rest.
        is_first = np.arange(len(train)) < len(train) // 2
        half, rest = baat.train(train.select(is_first)), replace(train.select(~is_first), layers={})
        speeds = [
            int(words.size / timed(lambda model=model, words=words: model.tag(words), 5)[1])
            for model, words in ((tagger, text), (half, rest), (tagger, replace(train, layers={})))
        ]
        costs.append([language, train.size, training, *speeds])
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    rows = [[*row, "" if "" in row else mean(row[1:])] for row in rows]
    header = ["", "Training words", "Training, s", "Words a second: test"]
    header += ["Half of train, by the other half", "Train"]
    return table(["% of words", *LANGUAGES, "Mean"], rows) + "\n" + table(header, costs)


def learning_curve(data: Path) -> str:
    """Each figure is the mean of a few random samples of the training sentences."""
    rows: list[list[object]] = [[size] for size in SIZES]
    for language in LANGUAGES:
        train, text, gold = (read(data, language, it) for it in ("train", "test-input", "test"))
        orders = [np.random.default_rng(seed).permutation(len(train)) for seed in range(SAMPLES)]
        for row, size in zip(rows, SIZES, strict=True):
            samples = [train.select(np.sort(order[:size])) for order in orders]
            row.append(mean(most_frequent(sample, gold) for sample in samples))
            row.append(mean(100 * correct(gold, baat.train(it).tag(text)).mean() for it in samples))
    header = [f"{language}: {name}" for language in LANGUAGES for name in ("frequent", "baat")]
    return table(["Sentences", *header], rows)


def with_dictionary(data: Path) -> str:
    """The dictionary is simulated: a Toolbox file of all the morphemes in the training text."""
    rows = []
    for language in LANGUAGES:
        train, text, gold = (read(data, language, it) for it in ("train", "test-input", "test"))
        inventory = baat.train(train).analysers["morphemes"].inventory
        entries = replace(inventory, in_dictionary=inventory.is_single).entries()
        sample = train.select(np.sort(np.random.default_rng(0).permutation(len(train))[:100]))
        with TemporaryDirectory() as folder:
            path = Path(folder) / "dictionary.db"
            path.write_text(
                "".join(f"\\lx {it.form}\n\\ge {it.gloss}\n\n" for it in entries), "utf-8"
            )
            first = baat.train(sample)
            taggers = [baat.train(lexicon=path), first, baat.train(sample, lexicon=path)]
            taggers.append(baat.train(start=first, lexicon=path))
        # Only words count, because a dictionary does not say how to gloss punctuation.
        is_word = gold.forms.where(has_letters)
        rows.append(
            [language, *(100 * correct(gold, it.tag(text))[is_word].mean() for it in taggers)]
        )
    return table(["", "Dictionary alone", "100 sentences", "Both", "Dictionary added later"], rows)


def run(data: Path) -> str:
    return "\n".join([accuracy(data), learning_curve(data), with_dictionary(data)])
