"""Restoring diacritics to text stripped of them all, and filtering pairs with planted faults."""

import random
from collections import Counter
from pathlib import Path

import regex

import baat
from baat.collection.diacritics import Restorer
from baat.collection.diacritics.scoring import without_diacritics, word_accuracy, words
from baat.collection.filtering import rejection_reasons
from baat.corpus import Bitext
from baat.formats.bitexts import read_bitext
from baat.text import plain
from benchmarks.common import masakhapos, table, timed


def splits(data: Path, split: str = "test") -> dict[str, tuple[list[str], str]]:
    def text(path: Path) -> str:
        return "\n".join(baat.read(path).texts())

    gikuyu = (data / "gold/gikuyu/flores-kik.txt").read_text("utf-8").splitlines()
    cut, end = (800, None) if split == "test" else (600, 800)
    found = {"Gĩkũyũ": (["\n".join(gikuyu[:cut])], "\n".join(gikuyu[cut:end]))}
    for name, code in ("Wolof", "wol"), ("Yoruba", "yor"):
        texts = [text(data / f"bibles/{code}.tsv.gz"), text(masakhapos(data, code, "train"))]
        found[name] = texts, text(masakhapos(data, code, split))
    return found


def restoring(data: Path, split: str = "test") -> str:
    rows = []
    for name, (texts, gold) in splits(data, split).items():
        common = [word for word, _ in Counter(words(" ".join(texts))).most_common()][::-1]
        usual, bare = dict(zip(plain(common), common, strict=True)), without_diacritics(gold)
        model, training = timed(lambda texts=texts: Restorer.train(texts))
        guesses = [usual.get(word, word) for word in words(bare)]
        scores = [
            100 * word_accuracy(it, words(gold)) for it in (guesses, words(model.restore(bare)))
        ]
        kept = 100 * word_accuracy(words(model.restore(gold)), words(gold))
        long = "\n".join([bare] * (300_000 // len(guesses)))
        _, seconds = timed(lambda model=model, long=long: model.restore(long))
        rows.append([name, *scores, kept, training, int(len(words(long)) / seconds)])
    header = ["Language", "Most frequent spelling", "baat", "Correct text left alone"]
    return table([*header, "Training, s", "Words a second"], rows, 2)


def filtering(data: Path, name: str) -> str:
    """Each kind of fault is planted in 2% of the pairs. Faults that were there count against us."""
    clean = [pair[:2] for pair in read_bitext(data / f"parallel/{name}.tsv")]
    english, rng = read_bitext(data / "parallel/ntrex/eng-wol.tsv").source, random.Random(0)
    plant = {
        "empty": lambda source, target: (source, ""),
        "copied": lambda source, target: (source, source),
        "duplicate": lambda source, target: rng.choice(rows)[1],
        "swapped": lambda source, target: (target, source),
        "English": lambda source, target: (source, rng.choice(english)),
        "cut to a third": lambda source, target: (source, target[: len(target) // 3]),
        "number changed": lambda source, target: (source, regex.sub(r"\d+", "741", target, 1)),
        "mismatched": lambda source, target: (source, rng.choice(clean)[1]),
        "mismatched, same length": lambda source, target: (
            source,
            min((it for _, it in clean if it != target), key=lambda it: abs(len(it) - len(target))),
        ),
    }
    waiting = rng.sample(clean, len(clean))
    numbered = [pair for pair in waiting if all(regex.search(r"\d", side) for side in pair)]
    victims = {"number changed": numbered[: len(clean) // 50]}
    waiting = [pair for pair in waiting if pair not in victims["number changed"]]
    for kind in plant:
        victims[kind] = victims.get(kind) or [waiting.pop() for _ in range(len(clean) // 50)]
    rows = [("none", pair) for pair in waiting]
    planted = [(kind, plant[kind](*pair)) for kind in plant for pair in victims[kind]]
    kinds, pairs = zip(*rows, *rng.sample(planted, len(planted)), strict=True)
    reasons, seconds = timed(lambda: rejection_reasons(Bitext(*zip(*pairs, strict=True))))
    dropped = Counter(kind for kind, reason in zip(kinds, reasons, strict=True) if reason)
    caught = dropped.total() - dropped["none"]
    shares = [[kind, count, 100 * dropped[kind] / count] for kind, count in Counter(kinds).items()]
    summary = f"precision {caught / dropped.total():.1%}, recall {caught / len(planted):.1%}"
    counts = table(["Planted fault", "Pairs", "Dropped, %"], sorted(shares))
    return f"{counts}\n{name}: {summary}, in {seconds:.1f} CPU seconds.\n"


def run(data: Path) -> str:
    bitexts = "mafand/fr-wol.train", "flores200/fra-wol.dev"
    return "\n".join([restoring(data), *(filtering(data, name) for name in bitexts)])
