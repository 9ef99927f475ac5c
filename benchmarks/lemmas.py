"""Lemmas on five treebanks: accuracy beside UDPipe 1, calibration, and the cost in time."""

import gzip
import tempfile
from collections import Counter, defaultdict
from copy import copy
from functools import partial
from pathlib import Path

import numpy as np

import baat
from benchmarks import peers
from benchmarks.common import BAAT, command, table, timed, treebank, with_mean

TREEBANKS = ["wo_wtb", "tr_imst", "ta_ttb", "mr_ufal", "gv_cadhan"]


def percent_right(lemmas: list[str], gold: baat.Corpus) -> float:
    expected = gold.layer("lemma")
    return 100 * float(
        (np.array(lemmas) == np.array(expected.tolist()))[expected.where(bool)].mean()
    )


def most_frequent(train: baat.Corpus, test: baat.Corpus) -> list[str]:
    seen = defaultdict(Counter)
    for word, lemma in zip(train.forms.tolist(), train.layer("lemma").tolist(), strict=True):
        seen[word][lemma] += 1
    return [
        seen[word].most_common(1)[0][0] if word in seen else word for word in test.forms.tolist()
    ]


def calibration_error(tagger: baat.Tagger, gold: baat.Corpus) -> float:
    """The mean gap between confidence and accuracy over ten bins, in points."""
    tagged = tagger.tag(gold, confidence=True, overwrite=True)
    confidence = np.array(tagged.layer("lemmaconf").tolist(), float)
    is_right = np.array(tagged.layer("lemma").tolist()) == np.array(gold.layer("lemma").tolist())
    sums = np.bincount((confidence * 9.999).astype(int), confidence - is_right)
    return 100 * float(np.abs(sums).sum() / gold.size)


def own_figures(train: baat.Corpus, test: baat.Corpus) -> dict[str, float]:
    tagger, seconds = timed(partial(baat.train, train), repeats=2)
    result = baat.evaluate(tagger, test)
    score = result.analyses["lemma"]
    return {
        "baat": 100 * score.accuracy,
        "baat, known words": 100 * score.known.accuracy,
        "baat, unknown words": 100 * score.unknown.accuracy,
        "baat's calibration error": calibration_error(tagger, test),
        "baat's UPOS": 100 * result.accuracy,
        "baat's CPU seconds, with tags": seconds,
        "Most frequent lemma": percent_right(most_frequent(train, test), test),
    }


def accuracy(data: Path, folder: Path) -> str:
    columns = []
    for name in TREEBANKS:
        train, test = (baat.read(treebank(data, name, part)) for part in ("train", "test"))
        figures = own_figures(train, test)
        baat.write(train, folder / "train.conllu")
        for title, options in peers.UDPIPE_LEMMAS.items():
            lemmatise = peers.udpipe_lemmatiser(folder / "train.conllu", options)
            figures[title] = percent_right(lemmatise([row.words for row in test]), test)
        columns.append(figures)
    rows = (with_mean(title, [column[title] for column in columns]) for title in columns[0])
    return table(["Lemmas", *TREEBANKS, "mean"], rows)


def speed(data: Path, folder: Path) -> str:
    """A Wolof tagger on Wolof, and at its worst: on other languages, where most words are new."""
    tagger = baat.train(treebank(data, "wo_wtb", "train"))
    tagger.save(folder / "lemmas.baat")
    without = copy(tagger)
    without.own_analysers = {}
    without.save(folder / "tags.baat")
    bibles = {
        path.name[:3]: [
            line.split("\t")[-1] + "\n"
            for line in gzip.decompress(path.read_bytes()).decode().splitlines()
        ]
        for path in sorted((data / "bibles").glob("*.gz"))
    }
    wolof = bibles["wol"].copy()
    for path in sorted((data / "parallel").glob("*/*-wol*.tsv")):
        wolof += (line.split("\t")[-1] + "\n" for line in path.read_text("utf-8").splitlines())
    texts = {
        "Wolof news and Bible": wolof,
        "The same, five times": wolof * 5,
        "Bibles in 14 languages": [line for lines in bibles.values() for line in lines],
    }
    rows = []
    for title, lines in texts.items():
        text = folder / "text.txt"
        text.write_text("".join(lines), "utf-8")
        tags, lemmas = (
            command(*BAAT, "tag", folder / model, text, repeats=3).cpu
            for model in ("tags.baat", "lemmas.baat")
        )
        rows.append([title, baat.read(text).size, tags, lemmas, f"{lemmas / tags - 1:.0%}"])
    return table(["baat tag, CPU seconds", "Words", "Tags", "With lemmas", "Slower by"], rows, 2)


def run(data: Path) -> str:
    with tempfile.TemporaryDirectory() as folder:
        return "\n".join(section(data, Path(folder)) for section in (accuracy, speed))
