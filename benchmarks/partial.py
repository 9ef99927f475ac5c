"""What partly tagged sentences add, over training on the fully tagged sentences alone."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import baat
from baat.evaluation.comparison.splits import cross_validation
from baat.formats import read_gold
from baat.tagging.training import untrained
from benchmarks.common import table

FILES = {"Hinuq (Toolbox)": "toolbox/poio.txt", "Ikpeng (FLEx)": "flex/ikpeng.flextext"}
METHODS = ["crf", "hmm", "tnt", "maxent"]
FOLDS = 5


def finished(gold: baat.Corpus) -> baat.Corpus:
    gaps = np.bincount(gold.sentence_ids[~gold.tags.where(bool)], minlength=len(gold))
    return gold.select(gaps == 0)


def accuracy(gold: baat.Corpus, method: str, *, only_finished: bool) -> float:
    """Cross-validate. The test words are always all the tagged words."""
    correct = 0
    for split in cross_validation(len(gold), FOLDS):
        train, test = map(gold.select, split)
        tagger = untrained(method).fit(finished(train) if only_finished else train)
        predicted = tagger.tag(test.untagged()).tags.tolist()
        correct += int((np.array(predicted) == np.array(test.tags.tolist())).sum())
    return 100 * correct / int(gold.tags.where(bool).sum())


def run(data: Path) -> str:
    rows = []
    for name, path in FILES.items():
        with TemporaryDirectory() as folder:
            # Four references and notes of the Toolbox file have bytes that are not UTF-8.
            copy = Path(folder, Path(path).name)
            copy.write_text((data / "formats" / path).read_text("utf-8", "ignore"), "utf-8")
            gold = read_gold(copy)
        for sentences, part in ("fully tagged", finished(gold)), ("all", gold):
            scores = [accuracy(gold, method, only_finished=part is not gold) for method in METHODS]
            rows.append([name, sentences, int(part.tags.where(bool).sum()), *scores])
    return table(["Text", "Sentences used", "Tags", *METHODS], rows)
