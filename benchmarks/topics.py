"""Topics of eight Bibles: leaving out all frequent words, against recognising function words.

A word's class is its most frequent tag in the MasakhaPOS train file. Other words are not scored.
"""

from pathlib import Path
from unittest.mock import patch

import numpy as np

import baat
from baat.distribution.function_words import frequent_words
from baat.distribution.words import merged_words
from baat.induction.topics import CONTENT_TAGS
from baat.text import fold
from benchmarks.common import EIGHT, masakhapos, table, with_mean
from benchmarks.lexicons import dictionary

MEASURES = (
    "Frequent nouns and names kept, %",
    "Frequent function words kept, %",
    "Function words among the topics' words, %",
    "Coherence × 100",
)


def measure(bible: baat.Corpus, gold: baat.Corpus) -> list[list[float]]:
    """Return the ``MEASURES`` of plain LDA without any frequent word, and of the default."""
    words = merged_words(bible)
    frequent = [words.values[index] for index in frequent_words(words)]
    lexicon = dictionary(gold, senses=1)
    tags = {
        word: next(iter(lexicon.readings(folded)), None)
        for word, folded in zip(words.values, fold(words.values), strict=True)
    }
    nouns = [word for word in frequent if tags[word] in ("NOUN", "PROPN")]
    functional = {word for word, tag in tags.items() if tag not in (None, "ADV", *CONTENT_TAGS)}
    rows = []
    with patch("baat.distribution.topics.TERM_WEIGHT", "ONE"):
        plain = baat.topics(bible, drop=len(frequent))
    for found in plain, baat.topics(bible):
        shown = [word for topic in found.topics for word in topic.words if tags[word]]
        shares = (
            np.mean([word not in found.dropped for word in nouns]),
            np.mean([word not in found.dropped for word in functional.intersection(frequent)]),
            np.mean([word in functional for word in shown]),
            found.coherence,
        )
        rows.append([100 * float(share) for share in shares])
    return rows


def run(data: Path) -> str:
    figures = np.array(
        [
            measure(
                baat.read(data / "bibles" / f"{language}.tsv.gz"),
                baat.read(masakhapos(data, language, "train")),
            )
            for language in EIGHT
        ]
    )
    rows = [
        with_mean(f"{name}: {method}", figures[:, row, column].tolist())
        for column, name in enumerate(MEASURES)
        for row, method in enumerate(("plain", "default"))
    ]
    return table(["Ten topics", *EIGHT, "mean"], rows)
