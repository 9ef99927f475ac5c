"""Taggers from a Bible alone: accuracy, and cost beside one eflomal alignment."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

import baat
from baat.corpus.verses import BOOK, pair, parse
from baat.projection import SourcePack, project
from benchmarks.alignment import with_eflomal
from benchmarks.common import BAAT, EIGHT, command, masakhapos, table, timed, treebank, with_mean

UD = {"wol": "wo_wtb", "glv": "gv_cadhan", "quc": "quc_iu", "hat": "ht_autogramm"}
UD |= {"tgl": "tl_ugnayan", "mar": "mr_ufal", "tam": "ta_ttb"}
RELATED = {"swa": "nya", "zul": "swa", "nya": "swa", "ewe": "yor", "twi": "ewe", "yor": "ewe"}


def bible(data: Path, language: str) -> Path:
    return data / "bibles" / f"{language}.tsv.gz"


def accuracy(tagger: baat.Tagger, gold: Path) -> float:
    return 100 * baat.evaluate(tagger, gold).accuracy


def eight(data: Path, folder: Path) -> str:
    pack = SourcePack.load()
    replace(pack, sources=[replace(it, weight=0.5) for it in pack.sources]).save(folder / "flat")
    columns = []
    for language in EIGHT:
        text = baat.read(bible(data, language))
        votes, train = project(text), baat.read(masakhapos(data, language, "train"))
        taggers = [votes.train(), votes.train(replace(train, layers={}))]
        mark = text.select(text.verses[:, 0] // BOOK == parse("MRK 1:1")[0] // BOOK)
        taggers += [baat.bootstrap(mark), baat.bootstrap(text, pack=folder / "flat")]
        columns.append([accuracy(it, masakhapos(data, language, "test")) for it in taggers])
    names = ["Bible only", "with `--text`", "Mark only", "equal source weights"]
    return table(["MasakhaPOS", *EIGHT, "mean"], map(with_mean, names, zip(*columns, strict=True)))


def related(data: Path) -> str:
    scores = []
    for language, other in RELATED.items():
        source = bible(data, other), baat.train(masakhapos(data, other, "train"))
        tagger = baat.bootstrap(bible(data, language), sources=[source])
        scores.append(accuracy(tagger, masakhapos(data, language, "test")))
    header = ["MasakhaPOS", *(f"{language} from {other}" for language, other in RELATED.items())]
    return table(header, [["with `--source`", *scores]])


def universal_dependencies(data: Path) -> str:
    scores = [
        accuracy(baat.bootstrap(bible(data, language)), treebank(data, name, "test"))
        for language, name in UD.items()
    ]
    return table(["UD", *UD.values(), "mean"], [with_mean("Bible only", scores)])


def costs(data: Path, folder: Path) -> str:
    cost = command(*BAAT, "bootstrap", bible(data, "wol"), "-o", folder / "model", repeats=2)
    both = [baat.read(bible(data, "wol")), baat.read(data / "sources" / "bibles" / "eng.tsv.gz")]
    lines = [
        [" ".join(text[n].words).lower() for n in np.unique(groups, return_index=True)[1][1:]]
        for text, groups in zip(both, pair(both[0].verses, both[1].verses), strict=True)
    ]
    rows = [
        ["`baat bootstrap`, 25 sources", cost.wall, cost.cpu, round(cost.megabytes)],
        ["eflomal, English only", "", timed(lambda: with_eflomal(*lines))[1], ""],
    ]
    return table(["Wolof New Testament", "Seconds", "CPU s", "Peak MB"], rows)


def run(data: Path) -> str:
    with tempfile.TemporaryDirectory() as name:
        parts = eight(data, Path(name)), related(data), universal_dependencies(data)
        return "\n".join([*parts, costs(data, Path(name))])
