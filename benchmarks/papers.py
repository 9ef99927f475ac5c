"""Tables 4 and 6 of Dione, Kuhn and Zarrieß (2010), redone on public Wolof data."""

import os
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

import baat
from baat.corpus import Corpus
from baat.corpus.aligned_tags import with_only_aligned_tags
from baat.evaluation.comparison.report import curve_table, describe_setup, overview_table
from baat.evaluation.confusions import confusion_table
from baat.evaluation.statistics import mean_interval
from baat.formats import read_gold
from baat.reporting import Table, percent
from baat.tagging.parallel import add_clues
from baat.text import plain

METHODS = ("baseline", "hmm", "tnt", "tree", "svm", "maxent", "crf")
CLUED = ("hmm", "maxent", "crf")
SIZES, SAMPLES = (400, 1250, 5000), 10


def table_4(data: Path) -> str:
    gold = [data / f"gold/ud/wo_wtb-ud-{part}.conllu" for part in ("train", "dev", "test")]
    levels, times = [], []
    for level in ("upos", "xpos", "feats"):
        start = time.perf_counter()
        found = baat.compare(gold, methods=METHODS, levels=[level])
        times.append(f"{time.perf_counter() - start:.0f} s")
        levels += found.levels
    table = overview_table(replace(found, levels=levels))
    table = replace(table, rows=[*table.rows, [f"wall time, {os.cpu_count()} cores", *times]])
    tnt = levels[0].results[METHODS.index("tnt")].score
    confusions = confusion_table("upos: confusions of tnt", tnt.confusions, 8)
    return "\n\n".join([describe_setup(found), table.markdown(), confusions.markdown()])


def letters(sentence: str) -> str:
    return "".join(filter(str.isalnum, plain([sentence.lower()])[0]))


def wolof_with_french(data: Path) -> dict[str, Corpus]:
    """Each part of MasakhaPOS Wolof: the sentences whose French original MAFAND has, with clues."""
    rows = {}
    for part in ("train", "dev", "test"):
        text = (data / f"parallel/mafand/fr-wol.{part}.tsv").read_text(encoding="utf-8")
        rows[part] = [line.split("\t") for line in text.split("\n") if line]
    originals = {letters(wolof): french for french, wolof in rows["test"]}
    tagger = baat.train(data / "sources/treebanks/fra.conllu.gz")
    french, wolof = zip(*rows["train"], *rows["dev"], strict=True)
    bitext = Corpus.from_lines(wolof), Corpus.from_lines(french, tagger.tokeniser)

    parts = {}
    for part in rows:
        gold = read_gold(data / f"gold/masakhapos/wol/{part}.txt")
        found = [originals.get(letters(text)) for text in gold.texts()]
        gold = gold.select(np.array(found, bool))
        translation = Corpus.from_lines(filter(None, found), tagger.tokeniser)
        parts[part] = add_clues(gold, translation, "fra", tagger=tagger, bitexts=[bitext])
    return parts


def table_6(train: Corpus, test: Corpus) -> str:
    found = baat.compare(train, test=test, methods=CLUED, sizes=SIZES, samples=SAMPLES)
    level = found.levels[0]
    runs = {(str(it.system), it.size): np.array(it.runs) for it in level.curve}

    def gain(method: str, size: int) -> str:
        points = 100 * (runs[f"{method} + fra", size] - runs[method, size])
        return f"{points.mean():+.1f} ± {mean_interval(points)[1] - points.mean():.1f}"

    curves = curve_table(level)
    gains = [[f"gain, {method}", *(gain(method, size) for size in SIZES)] for method in CLUED]
    table = replace(curves, rows=[*curves.rows, *gains])
    scored = f"Scored on {test.size:,} words in {len(test):,} sentences."
    return "\n\n".join([f"{describe_setup(found)} {scored}", table.markdown()])


def without_translation(train: Corpus, test: Corpus) -> str:
    """What a tagger that learned with clues loses on a text that has none."""
    bare_train, bare_test = with_only_aligned_tags(train, ()), with_only_aligned_tags(test, ())
    rows = []
    for method in CLUED:
        unaided, aided = (baat.train(gold, method=method) for gold in (bare_train, train))
        cases = (unaided, bare_test), (aided, test), (aided, bare_test)
        rows.append([method, *(percent(baat.evaluate(*case).accuracy) for case in cases)])
    header = ["method", "no clues", "clues", "clues in training only"]
    return Table(f"Trained on all {train.size:,} words", header, rows).markdown()


def run(data: Path) -> str:
    parts = wolof_with_french(data)
    split = parts["train"], parts["test"]
    return "\n\n".join([table_4(data), table_6(*split), without_translation(*split)]) + "\n"
