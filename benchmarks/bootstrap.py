"""Taggers from a Bible alone: accuracy, and cost beside one eflomal alignment."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np

import baat
from baat.corpus.verses import BOOK, pair, parse
from baat.projection import consistency, labels, project, projected, votes
from benchmarks.alignment import with_eflomal
from benchmarks.common import BAAT, EIGHT, command, masakhapos, table, timed, treebank, with_mean

UD = {"wol": "wo_wtb", "glv": "gv_cadhan", "quc": "quc_iu", "hat": "ht_autogramm"}
UD |= {"tgl": "tl_ugnayan", "mar": "mr_ufal", "tam": "ta_ttb"}
RELATED = {"swa": "nya", "zul": "swa", "nya": "swa", "ewe": "yor", "twi": "ewe", "yor": "ewe"}
ABLATIONS = {
    "without the context step": (consistency, "CONTEXT_WEIGHT", 0),
    "without votes from unaligned words": (labels, "UNALIGNED_WEIGHT", 0),
    "without discounts": (labels, "_discount_unlikely", lambda bible, types, tally: tally),
    "without the rule for names": (labels, "_proper_names", lambda bible, types: []),
    "uncertain words at full weight": (labels, "CONFIDENCE_EXPONENT", 0),
    "frequent words at full weight": (labels, "FULL_WEIGHT_COUNT", 10**9),
}


def bible(data: Path, language: str) -> Path:
    return data / "bibles" / f"{language}.tsv.gz"


def accuracy(tagger: baat.Tagger, gold: Path) -> float:
    return 100 * baat.evaluate(tagger, gold).accuracy


def variants(data: Path, language: str) -> Iterator[tuple[str, baat.Tagger]]:
    """The Bible is aligned once, and its votes are used in several ways."""
    text, kept = baat.read(bible(data, language)), []

    def collect_votes(*arguments):
        kept[:] = kept or [votes.collect(*arguments)]
        return kept[0]

    projection = project(text, collect_votes=collect_votes)
    raw = baat.read(masakhapos(data, language, "train")).untagged()
    yield "Bible only", projection.train()
    yield "with `--text`", projection.train(raw)
    with patch.object(projected, "SELF_TRAINING_WEIGHT", 0):
        yield "with `--text`, without self-training", projection.train(raw)
    mark = text.select(text.verses[:, 0] // BOOK == parse("MRK 1:1")[0] // BOOK)
    yield "Mark only", baat.bootstrap(mark)
    for name, change in ABLATIONS.items():
        with patch.object(*change):
            shares = labels.distributions(projection.bible, kept[0], projection.tags)
            yield f"Bible only, {name}", replace(projection, probabilities=shares).train()


def expected(tagger: baat.Tagger) -> str:
    return "{:.0f} to {:.0f}".format(*(100 * it for it in tagger.provenance["expected accuracy"]))


def eight(data: Path) -> str:
    rows, ranges = defaultdict(list), defaultdict(list)
    for language in EIGHT:
        for name, tagger in variants(data, language):
            rows[name].append(accuracy(tagger, masakhapos(data, language, "test")))
            ranges[name].append(expected(tagger))
    estimates = [[f"Estimate, {name}", *ranges[name], ""] for name in ("Bible only", "Mark only")]
    return table(["MasakhaPOS", *EIGHT, "mean"], [*map(with_mean, rows, rows.values()), *estimates])


def pairs(data: Path) -> str:
    news = data / "parallel" / "mafand" / "fr-wol.train.tsv"
    golds = masakhapos(data, "wol", "test"), treebank(data, "wo_wtb", "test")
    rows = []
    for name, text in {"alone": None, "beside the Bible": bible(data, "wol")}.items():
        tagger, seconds = timed(partial(baat.bootstrap, text, bitexts=[news]))
        rows.append([name, *(accuracy(tagger, it) for it in golds), expected(tagger), seconds])
    return table(["MAFAND's train pairs", "MasakhaPOS", "Wolof-WTB", "Estimate", "CPU s"], rows)


def related(data: Path) -> str:
    scores = []
    for language, other in RELATED.items():
        source = bible(data, other), baat.train(masakhapos(data, other, "train"))
        tagger = baat.bootstrap(bible(data, language), sources=[source])
        scores.append(accuracy(tagger, masakhapos(data, language, "test")))
    header = ["MasakhaPOS", *(f"{language} from {other}" for language, other in RELATED.items())]
    return table(header, [["with `--source`", *scores]])


def universal_dependencies(data: Path) -> str:
    taggers = {name: baat.bootstrap(bible(data, language)) for language, name in UD.items()}
    scores = [accuracy(it, treebank(data, name, "test")) for name, it in taggers.items()]
    rows = [with_mean("Bible only", scores), ["Estimate", *map(expected, taggers.values()), ""]]
    return table(["UD", *UD.values(), "mean"], rows)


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
        parts = eight(data), pairs(data), related(data), universal_dependencies(data)
        return "\n".join([*parts, costs(data, Path(name))])
