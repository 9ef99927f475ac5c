"""False alarms of the checks for wrong input on real data, and what they catch in spoiled data."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

import baat
from baat.alignment.direction import reversed_rows
from baat.alignment.misalignment import check_pairs
from baat.collection.diacritics import Restorer
from baat.corpus import Bitext, Corpus
from baat.corpus.word_types import word_types
from baat.distribution.language_check import LanguageCheck, SpellingCheck, note_mixed_languages
from baat.errors import InputError, capture_warnings
from baat.projection.matching import match
from baat.projection.pack import SourcePack
from baat.text import fold
from benchmarks.common import TWELVE, masakhapos, table

Results = dict[str, list[bool]]
"""For each kind of input, whether each case raised an alarm."""

TREEBANKS = {"wo": "wol", "gv": "glv", "mr": "mar", "ta": "tam", "tl": "tgl", "ht": "hat"}
WITH_DIACRITICS = ["wol", "yor", "ewe", "twi", "bam", "ibo"]


def refused(check: Callable[..., object], *arguments: object) -> bool:
    try:
        check(*arguments)
    except InputError:
        return True
    return False


def spoiled_orders(texts: list[str], slip: int) -> Iterator[tuple[str, np.ndarray]]:
    rows, cut = np.arange(len(texts)), len(texts) * 2 // 3
    yield "as they are", rows
    yield f"slipped by {slip}", np.roll(rows, slip)
    yield f"last third slipped by {slip}", np.append(rows[:cut], np.roll(rows[cut:], slip))
    yield "one column sorted", np.array(sorted(rows, key=texts.__getitem__))


def check_bibles(bibles: dict[str, Corpus], results: Results) -> None:
    others = [(source.verses, source.lengths) for source in SourcePack.load().sources]
    every = list(bibles.values())
    for bible, foreign in zip(every, every[1:] + every[:1], strict=True):
        for name, order in spoiled_orders(bible.texts(), 10):
            spoiled = replace(bible.select(order), verses=bible.verses)
            results[f"Bibles, {name}"].append(refused(match, spoiled, others))
        raised = replace(bible, verses=bible.verses + 10)
        results["Bibles, verse numbers raised by 10"].append(refused(match, raised, others))
        halves = [text.select(np.arange(len(bible) // 3)) for text in (bible, foreign)]
        for name, text in ("as they are", bible), ("half foreign", Corpus.concatenate(halves)):
            with capture_warnings() as warnings:
                note_mixed_languages(text)
            results[f"Language of Bibles, {name}"].append(bool(warnings))


def check_bitexts(kind: str, paths: list[Path], results: Results) -> None:
    for path in paths:
        rows = [line.split("\t") for line in path.read_text("utf-8").rstrip("\n").split("\n")]
        source, target = [row[0] for row in rows], [row[1] for row in rows]
        for name, order in spoiled_orders(target, 1):
            pairs = Bitext(source, [target[row] for row in order])
            results[f"{kind}, {name}"].append(refused(check_pairs, pairs))
        half, every = len(rows) // 2, np.arange(len(rows))
        swapped = Bitext(source[:half] + target[half:], target[:half] + source[half:])
        found = np.isin(every, reversed_rows(swapped)).tolist()
        untouched = np.isin(every, reversed_rows(Bitext(source, target))).tolist()
        results[f"{kind}, rows as they are"] += untouched + found[:half]
        results[f"{kind}, reversed rows"] += found[half:]


def check_languages(data: Path, bibles: dict[str, Corpus], results: Results) -> None:
    """Each model's words against every test set: those of its language, and all the others."""
    paths = {masakhapos(data, name, split): name for name in TWELVE for split in ("train", "test")}
    for path in sorted((data / "gold" / "ud").glob("*-t[er]*.conllu*")):
        paths[path] = TREEBANKS.get(code := path.name.partition("_")[0], code)
    gold = [(language, path.name, baat.read(path)) for path, language in paths.items()]
    tests = [(language, text) for language, name, text in gold if "test" in name]
    trained = [(language, text) for language, name, text in gold if "train" in name]
    targets = [(name, text) for name, text in bibles.items() if name in paths.values()]

    models: list[tuple[str, str, LanguageCheck]] = []
    for language, text in trained + targets:
        types = word_types(text)
        commonest = [types.values[word] for word in np.argsort(-types.counts())[:100]]
        small = fold(text.forms.take(slice(0, 1000)).tolist())
        models.append(("All words", language, SpellingCheck(types.values)))
        models.append(
            ("All words and the commonest", language, SpellingCheck(types.values, commonest))
        )
        models.append(("1,000 words of text", language, SpellingCheck(small)))
        models.append(("100 commonest words", language, SpellingCheck(commonest)))
    for language, text in trained[: len(TWELVE)]:
        if language in WITH_DIACRITICS:
            restorer = Restorer.train(["\n".join(text.texts())])
            models.append(("Diacritics model", language, restorer.language))
    for kind, language, check in models:
        for other, text in tests:
            name = "its own language" if other == language else "another language"
            results[f"{kind}, {name}"].append(check.foreign_share(text)[0] > 0)


def run(data: Path) -> str:
    results: Results = defaultdict(list)
    paths = sorted([*data.glob("bibles/*.tsv.gz"), *data.glob("sources/bibles/*.tsv.gz")])
    bibles = {path.name.partition(".")[0]: baat.read(path) for path in paths}
    check_bibles(bibles, results)
    pairs = sorted([*data.glob("parallel/*/*.tsv"), *data.glob("wordalign/*/*.tsv")])
    check_bitexts("Sentence pairs", pairs, results)
    check_bitexts("Word lists", sorted(data.glob("dictionaries/*.tsv")), results)
    check_languages(data, bibles, results)
    rows = [
        [name, len(alarms), sum(alarms), 100 * sum(alarms) / len(alarms)]
        for name, alarms in results.items()
    ]
    return table(["Input", "Cases", "Alarms", "%"], rows)
