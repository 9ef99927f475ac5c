"""Sentence alignment: strict F1, calibration, time and memory."""

import gzip
import random
from itertools import groupby
from pathlib import Path

from baat.alignment.sentences import Bead, align_documents, align_sentences
from baat.evaluation.beads import score_beads
from baat.formats.beads import read_beads
from benchmarks.common import table

Document = tuple[list[str], list[str], list[Bead]]


def lines(path: Path) -> list[str]:
    return path.read_text("utf-8").removesuffix("\n").split("\n")


def annotated(data: Path, pattern: str) -> list[Document]:
    return [
        (lines(folder / "src.txt"), lines(folder / "tgt.txt"), read_beads(folder / "gold.tsv"))
        for folder in sorted((data / "sentalign").glob(pattern))
    ]


def columns(data: Path, name: str) -> list[list[str]]:
    return [line.split("\t")[:2] for line in lines(data / "parallel" / name)]


def damaged(pairs: list[list[str]], seed: int = 0, cut: int = 50) -> Document:
    """On each side 3% of sentences deleted and 3% joined to the next; a run cut from the target."""
    chance, sides = random.Random(seed), []
    start = chance.randrange(len(pairs) - cut)
    for side in range(2):
        groups: list[list[int]] = []
        for number in range(len(pairs)):
            if chance.random() < 0.03 or (side and start <= number < start + cut):
                continue
            if groups and groups[-1][-1] == number - 1 and chance.random() < 0.03:
                groups[-1].append(number)
            else:
                groups.append([number])
        sides.append(groups)
    # A gold bead is all the lines that are tied together by the pairs they hold.
    tied = {number for groups in sides for group in groups for number in group[1:]}
    bead_of = [0] * len(pairs)
    for number in range(1, len(pairs)):
        bead_of[number] = bead_of[number - 1] + (number not in tied)
    source, target = (
        {
            bead: tuple(line for line, _ in members)
            for bead, members in groupby(enumerate(groups), lambda it: bead_of[it[1][0]])
        }
        for groups in sides
    )
    gold = [Bead(source.get(bead, ()), target.get(bead, ())) for bead in sorted({*source, *target})]
    first, second = (
        [" ".join(pairs[number][side] for number in group) for group in groups]
        for side, groups in enumerate(sides)
    )
    return first, second, gold


def verses(data: Path, source: str, target: str) -> list[list[str]]:
    first, second = (
        dict(line.split("\t") for line in gzip.decompress(path.read_bytes()).decode().splitlines())
        for path in (data / f"sources/bibles/{source}.tsv.gz", data / f"bibles/{target}.tsv.gz")
    )
    return [[text, second[verse]] for verse, text in first.items() if verse in second]


def accuracy(name: str, documents: list[Document], together: bool = False) -> list[object]:
    pairs = [document[:2] for document in documents]
    found = align_documents(pairs) if together else [align_sentences(*pair) for pair in pairs]
    score = score_beads(zip(found, (document[2] for document in documents), strict=True))
    sure = score.confident / score.found, score.confident_precision
    return [name, score.gold, score.precision, score.recall, score.f1, *sure]


def run(data: Path) -> str:
    berg, books = annotated(data, "textberg*/test*"), annotated(data, "transread-eng-fra/*")
    news = columns(data, "mafand/fr-wol.dev.tsv")
    book = (verses(data, "fra", "wol") + news + columns(data, "ntrex/fra-wol.tsv"))[:10_700]
    rows = [
        accuracy("Text+Berg test", berg),
        accuracy("Text+Berg test, as two folders", berg, together=True),
        accuracy("TransRead English-French", books),
        accuracy("TransRead English-French, as two folders", books, together=True),
        accuracy("MAFAND French-Wolof dev, 3 seeds", [damaged(news, seed) for seed in range(3)]),
        accuracy("French-Wolof, 10,000 sentences", [damaged(book)]),
        accuracy("The same with 9,000 cut from one side", [damaged(book, cut=9_000)]),
        accuracy("NTREX English-Mongolian", [damaged(columns(data, "ntrex/eng-mon.tsv"))]),
    ]
    header = ["Set", "Gold beads", "Precision", "Recall", "F1", "Above 0.9", "Right above 0.9"]
    return table(header, rows, 3)
