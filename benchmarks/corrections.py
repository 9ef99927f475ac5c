"""Cleaning the Mongolian corpus with two correction sheets, and the accuracy before and after."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import baat
from baat.formats.tables.writing import write_table
from benchmarks.common import table, timed

# This mapping is model-written. Most stray tags are case endings that were written apart from
# their noun and got only the sub-tag. A row has the current tag, any word, and the new tag.
ENDINGS = ["G", "L", "D", "B", "C", "I", "M", "P", "S", "H", "LS", "DS", "GH", "IS"]
MAPPING = [(tag, "", f"N{tag}") for tag in ENDINGS]
MAPPING += [("VE", "", "V"), ("VE", "уу", "QN"), ("INF", "", "VS"), ("???", "", "ABR")]


def cleaned(source: Path, folder: Path) -> tuple[baat.Corpus, float]:
    """The corrected corpus, and the CPU seconds that applying the sheets took."""
    sheets = stops, mapping = folder / "stops.csv", folder / "mapping.csv"
    baat.write(baat.search(source, "[word='[.?!:]' & tag='VS']", tag="PUN"), stops)
    write_table(mapping, [("current", "word", "tag"), *MAPPING])
    output = folder / "clean.txt"
    apply = partial(baat.convert, source, corrections=sheets, tagset="mongolian", output=output)
    seconds = timed(apply, 1)[1]
    return baat.read(output), seconds


def accuracy(tagger: baat.Tagger, test: baat.Corpus) -> float:
    predicted = tagger.tag(test.untagged()).layer("xpos").tolist()
    return 100 * float(np.mean(np.array(predicted) == test.layer("xpos").tolist()))


def run(data: Path) -> str:
    source = data / "gold" / "mongolian" / "dataset.txt"
    with TemporaryDirectory() as name:
        folder = Path(name)
        clean, seconds = cleaned(source, folder)
        (folder / "long").mkdir()
        (folder / "long.txt").write_bytes((source.read_bytes() + b"\n") * 10)
        long_seconds = cleaned(folder / "long.txt", folder / "long")[1]
    original = baat.read(source)
    is_train = np.arange(len(original)) < len(original) * 9 // 10
    tests = [corpus.select(~is_train) for corpus in (original, clean)]
    rows = []
    for title, corpus, tagset in ("Original", original, None), ("Cleaned", clean, "mongolian"):
        tagger = baat.train(corpus.select(is_train), tagset=tagset)
        stray = baat.check_tagset("mongolian", corpus).faulty_words
        rows.append([title, stray, *(accuracy(tagger, test) for test in tests)])
    header = ["Training corpus", "Words with stray tags", "Original test", "Cleaned test"]
    times = [[original.size, seconds], [10 * original.size, long_seconds]]
    return f"{table(header, rows, 2)}\n{table(['Words', 'CPU s to correct'], times)}"
