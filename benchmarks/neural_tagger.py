"""The neural tagger beside the CRF, from gold alone and with a Bible and raw text."""

from functools import cache, partial
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import baat
from baat.corpus.tokenisation.learning import learn_tokeniser
from benchmarks.common import EIGHT, TWELVE, masakhapos, table, timed, treebank, with_mean
from benchmarks.tagging import calibration_error

WTB = "wo_wtb"
# MAFAND's test set is left out: it is the text of MasakhaPOS Wolof.
WOLOF = ["mafand/fr-wol.train", "mafand/fr-wol.dev", "ntrex/fra-wol", "flores200/fra-wol.dev"]


class Result(NamedTuple):
    accuracy: float
    calibration: float
    seconds: float
    words_a_second: int


@cache
def bootstrapped(bible: Path) -> baat.Tagger:
    return baat.bootstrap(bible)


def help_for(data: Path, name: str, gold: baat.Corpus) -> dict:
    """``--from`` a bootstrapped tagger, and as ``--text`` its Bible and for Wolof-WTB some news."""
    bible = data / "bibles" / f"{'wol' if name == WTB else name}.tsv.gz"
    files = [data / "parallel" / f"{it}.tsv" for it in WOLOF if name == WTB]
    lines = [line for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    news = baat.Corpus.from_lines([line.split("\t")[1] for line in lines], learn_tokeniser(gold))
    return {"start": bootstrapped(bible), "text": [bible, news] if lines else bible}


@cache
def measure(data: Path, name: str, method: str, helped: bool) -> Result:
    find = treebank if name == WTB else masakhapos
    gold, test = (baat.read(find(data, name, part)) for part in ("train", "test"))
    extra = help_for(data, name, gold) if helped else {}
    tagger, seconds = timed(partial(baat.train, gold, method=method, **extra))
    accuracy = 100 * baat.evaluate(tagger, test).accuracy
    speed = test.size / timed(partial(tagger.tag, test))[1]
    return Result(accuracy, calibration_error(tagger, test), seconds, round(speed))


def run(data: Path) -> str:
    accuracies, wolof = [], []
    for helped, method in product((False, True), ("crf", "neural")):
        title = f"`{method}`" + ", with a Bible" * helped
        twelve = [measure(data, it, method, helped and it in EIGHT) for it in TWELVE]
        calibration = fmean(it.calibration for it in twelve)
        accuracies.append([*with_mean(title, [it.accuracy for it in twelve]), calibration])
        wolof.append([title, *measure(data, WTB, method, helped)])
    header = ["Wolof-WTB", "Accuracy", "Calibration error", "Training, CPU s", "Words a CPU s"]
    languages = ["MasakhaPOS", *TWELVE, "mean", "Calibration error"]
    return "\n".join([table(header, wolof, 2), table(languages, accuracies)])
