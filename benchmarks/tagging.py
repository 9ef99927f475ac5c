"""Trained taggers: accuracy and speed, beside CRFsuite, UDPipe 1 and NLTK."""

import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import baat
from baat.evaluation.raw import evaluate_raw
from benchmarks import peers
from benchmarks.common import BAAT, TWELVE, command, masakhapos, table, timed, treebank, with_mean


def words(corpus: baat.Corpus) -> peers.Sentences:
    return [sentence.words for sentence in corpus]


def trained_peer(peer, gold: baat.Corpus, folder: Path) -> tuple[peers.Tag, float]:
    tags = [gold.tags.take(sentence.span).tolist() for sentence in gold]
    return timed(partial(peer, words(gold), tags, folder / peer.__name__))


def percent_right(found: peers.Sentences, gold: baat.Corpus) -> float:
    return 100 * float(np.mean(np.concatenate(found) == np.array(gold.tags.tolist())))


def calibration_error(tagger: baat.Tagger, gold: baat.Corpus) -> float:
    """The mean gap between confidence and accuracy over ten bins, in points."""
    tagged = tagger.tag(gold, confidence=True)
    gaps = tagged.confidence - (np.array(tagged.tags.tolist()) == np.array(gold.tags.tolist()))
    sums = np.bincount((tagged.confidence * 9.999).astype(int), gaps)
    return 100 * float(np.abs(sums).sum() / gold.size)


def twelve(data: Path, folder: Path) -> str:
    columns = []
    for language in TWELVE:
        train, test = (baat.read(masakhapos(data, language, part)) for part in ("train", "test"))
        ours = [baat.train(train, method=method) for method in ("crf", "tnt")]
        theirs = [trained_peer(peer, train, folder)[0] for peer in (peers.crfsuite, peers.nltk_tnt)]
        scores = [100 * baat.evaluate(tagger, test).accuracy for tagger in ours]
        scores += [percent_right(tag(words(test)), test) for tag in theirs]
        columns.append([*scores, calibration_error(ours[0], test)])
    names = ["baat", "baat, tnt", "CRFsuite", "NLTK TnT", "baat's calibration error"]
    return table(["MasakhaPOS", *TWELVE, "mean"], map(with_mean, names, zip(*columns, strict=True)))


def treebanks(data: Path, folder: Path) -> Iterator[list]:
    mongolian = baat.read(data / "gold" / "mongolian" / "dataset.txt")
    cut = len(mongolian) * 9 // 10
    sets = {
        title: [baat.read(treebank(data, name, part)) for part in ("train", "test")]
        for title, name in [("Wolof-WTB", "wo_wtb"), ("Turkish-IMST", "tr_imst")]
    }
    sets["Mongolian"] = [mongolian.select(range(*ends)) for ends in [(cut,), (cut, len(mongolian))]]
    bibles = data / "bibles" / "wol.tsv.gz", data / "sources" / "bibles" / "tur.tsv.gz"
    for (title, (train, test)), long in zip(
        sets.items(), [*map(baat.read, bibles), mongolian], strict=True
    ):
        for level in [None, "upos"] if train.has("upos") else [None]:
            tagger, seconds = timed(partial(baat.train, train, level=level), 2)
            # The other programs give no lemmas, so the row that is compared with them gives none.
            tag = partial(tagger.tag, analyse=level is None)
            raw, rates = evaluate_raw(tagger, test), speeds(tag, test, long)
            name = f"baat, {len(tagger.labels):,} labels"
            yield [title, name, 100 * raw.given_words, 100 * raw.accuracy, seconds, *rates]
        for name, peer in [("CRFsuite", peers.crfsuite), ("UDPipe 1", peers.udpipe)]:
            if title == "Wolof-WTB" or (title, name) == ("Turkish-IMST", "CRFsuite"):
                tag, seconds = trained_peer(peer, train, folder)
                right = percent_right(tag(words(test)), test)
                yield [title, name, right, "", seconds, *speeds(tag, test, long)]


def speeds(tag, short: baat.Corpus, long: baat.Corpus) -> list[int]:
    """Thousands of words a CPU second, from lists of words."""
    runs = [(short, 15), (long, 3)]
    return [round(it.size / timed(partial(tag, words(it)), n)[1] / 1000) for it, n in runs]


def commands(data: Path, folder: Path) -> Iterator[list]:
    gold = baat.read(treebank(data, "wo_wtb", "train"))
    baat.train(gold).save(folder / "all.baat")
    others = "lemma", "xpos", "feats"
    layers = {name: layer for name, layer in gold.layers.items() if name not in others}
    baat.train(replace(gold, layers=layers)).save(folder / "upos.baat")
    trained_peer(peers.crfsuite, gold, folder)
    bible = baat.read(data / "bibles" / "wol.tsv.gz")
    text = "".join(f"{verse}\n" for verse in bible.texts())
    programs = {
        "`baat tag`, UPOS": [*BAAT, "tag", folder / "upos.baat"],
        "`baat tag`, with XPOS, FEATS and lemmas": [*BAAT, "tag", folder / "all.baat"],
        "CRFsuite, UPOS": [sys.executable, "-m", "benchmarks.peers", folder / "crfsuite"],
    }
    for millions in 2, 20:
        (folder / "text").write_text(text * 5 * millions, encoding="utf-8")
        for name, arguments in programs.items():
            cost = command(*arguments, folder / "text", repeats=2 if millions == 2 else 1)
            yield [name, millions, cost.wall, cost.cpu, round(cost.megabytes)]


def run(data: Path) -> str:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        header = [
            "Test set",
            "Tagger",
            "Given words",
            "Raw text",
            "Training, CPU s",
            "Thousand words a CPU s",
            "On a long text",
        ]
        costs = ["Command", "Million words", "Seconds", "CPU s", "Peak MB"]
        return "\n".join(
            [
                twelve(data, folder),
                table(header, treebanks(data, folder), 2),
                table(costs, commands(data, folder), 2),
            ]
        )
