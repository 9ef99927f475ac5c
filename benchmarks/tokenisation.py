"""Splitting the text of treebanks into tokens and sentences, with the default settings."""

import textwrap
from pathlib import Path

import baat
from baat.evaluation.raw import overlaps
from benchmarks.common import table, treebank

TREEBANKS = {
    "Wolof-WTB": "wo_wtb",
    "K'iche'-IU": "quc_iu",
    "Manx-Cadhan": "gv_cadhan",
    "Buryat-BDT": "bxr_bdt",
    "Tamil-TTB": "ta_ttb",
    "Maltese-MUDT": "mt_mudt",
}


def f1(gold: baat.Corpus, text: str, unit: str) -> float:
    return 100 * overlaps(gold, baat.Corpus.from_text(text))[unit].f1


def run(data: Path) -> str:
    rows = []
    for title, name in TREEBANKS.items():
        gold = baat.read(treebank(data, name, "test"))
        joined, lines = " ".join(gold.texts()), "\n".join(gold.texts())
        wrapped = textwrap.fill(joined, 72, break_long_words=False, break_on_hyphens=False)
        sentences = (f1(gold, text, "sentences") for text in (joined, wrapped, lines))
        rows.append([title, f1(gold, joined, "tokens"), *sentences])
    header = ["Treebank", "Tokens", "Sentences", "Wrapped at 72 columns", "Given one a line"]
    return table(header, rows)
