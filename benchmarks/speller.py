"""The spelling checker, measured with the program hunspell. It needs Debian's hunspell-sw too."""

import gzip
import os
import random
import subprocess
import tempfile
import unicodedata
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

import baat
from baat.corpus import Corpus
from baat.sharing.speller.neighbours import bare
from baat.sharing.speller.saving import Speller
from benchmarks.common import masakhapos, table, timed

FIVE = ["wol", "swa", "zul", "hau", "nya"]
DEBIAN_SWAHILI = Path("/usr/share/hunspell/sw_TZ")


def training(data: Path, language: str) -> list[Corpus]:
    paths = data / f"bibles/{language}.tsv.gz", masakhapos(data, language, "train")
    return list(map(baat.read, paths))


def lower_case_words(corpus: Corpus) -> list[str]:
    return [word for word in corpus.forms.tolist() if word.isalpha() and word.islower()]


def typos_of(words: Sequence[str]) -> list[str]:
    """One random deletion, insertion, substitution or swap in each word of four letters or more."""
    rng, alphabet = random.Random(0), sorted(set("".join(words)))
    typos = []
    for word in (word for word in words if len(word) >= 4):
        typo = word
        while typo == word:
            position, letter = rng.randrange(len(word)), rng.choice(alphabet)
            start, old, end = word[:position], word[position], word[position + 1 :]
            edits = end, letter + old + end, letter + end, end[:1] + old + end[1:]
            typo = start + rng.choice(edits)
        typos.append(typo)
    return typos


def hunspell(dictionary: Path, option: str, words: Sequence[str]) -> list[str]:
    command = ["hunspell", "-i", "UTF-8", "-d", str(dictionary), option]
    text = "".join(f"{word}\n" for word in words)
    environment = os.environ | {"LC_ALL": "C.UTF-8"}
    done = subprocess.run(
        command, input=text, capture_output=True, encoding="utf-8", check=True, env=environment
    )
    return done.stdout.splitlines()


def flagged(dictionary: Path, words: Sequence[str]) -> float:
    wrong = set(hunspell(dictionary, "-L", sorted(set(words))))
    return 100 * sum(word in wrong for word in words) / len(words)


def checking(data: Path, folder: Path, split: str = "test") -> str:
    rows, others = [], []
    for language in FIVE:
        texts, ours, listed = training(data, language), folder / language, folder / "list"
        checker, seconds = timed(partial(baat.speller, texts))
        checker.save(f"{ours}.dic")
        every_word = {word.lower() for text in texts for word in text.forms.values}
        Speller(dict.fromkeys(filter(str.isalpha, every_word), 1)).save(f"{listed}.dic")
        words = lower_case_words(baat.read(masakhapos(data, language, split)))
        tests = words, typos_of(words)
        _, loading = timed(partial(hunspell, ours, "-L", words[:1]), 3)
        scores = [flagged(dictionary, test) for dictionary in (ours, listed) for test in tests]
        rows.append([language, *scores, seconds, loading])
        if language == "swa":
            _, loading = timed(lambda: hunspell(DEBIAN_SWAHILI, "-L", ["na"]), 3)
            scores = [flagged(DEBIAN_SWAHILI, test) for test in tests]
            others.append(["swa, Debian's dictionary", *scores, "", "", "", loading])
    rows.append(["mean", *np.mean([row[1:] for row in rows], axis=0).tolist()])
    header = ["Language", "Right words flagged, %", "Typos caught, %"]
    header += ["Word list: flagged, %", "Word list: caught, %", "Making, s", "Loading, s"]
    return table(header, rows + others)


def keeping_out(data: Path) -> str:
    """Plant 200 typos, 50 English sentences and 100 single English words in the training text."""
    lines = (data / "parallel/ntrex/eng-wol.tsv").read_text("utf-8").splitlines()
    english = [line.split("\t")[0] for line in lines[1:]]
    rows = []
    for language in FIVE:
        rng, texts = random.Random(0), training(data, language)
        sentences = [sentence for text in texts for sentence in text.texts()]
        seen = {word.lower() for text in texts for word in text.forms.values}
        foreign, other = rng.sample(english, 50), rng.sample(english, 200)
        typos = rng.sample(typos_of(lower_case_words(Corpus.concatenate(texts))), 200)
        in_sentences = lower_case_words(Corpus.from_lines(foreign))
        alone = sorted(set(lower_case_words(Corpus.from_lines(other))) - set(in_sentences))
        alone = rng.sample(alone, 100)
        for word in typos + alone:
            sentences[rng.randrange(len(sentences))] += f" {word}"
        checker = baat.speller(Corpus.from_lines(sentences + foreign))
        planted = (set(words) - seen for words in (typos, in_sentences, alone))
        shares = [100 - 100 * np.mean(list(map(checker.accepts, words))) for words in planted]
        lost = sum(outlier.word in seen for outlier in checker.left_out)
        rows.append([language, *map(float, shares), 100 * lost / len(checker.words)])
    header = ["Language", "Planted typos kept out, %", "Words of English sentences, %"]
    return table([*header, "Single English words, %", "The text's own word types, %"], rows)


def leaving_out(data: Path) -> str:
    """How much of a well-spelled text is left out, with large and small alphabets."""
    rows = []
    for language in "mar", "tam", "yor", "wol":
        with gzip.open(data / f"bibles/{language}.tsv.gz", "rt", encoding="utf-8") as file:
            verses = [line.split("\t", 1) for line in file]
        shares = []
        for book in "MRK", "":
            lines = [text for verse, text in verses if verse.startswith(book)]
            checker = baat.speller(Corpus.from_lines(lines))
            lost = [outlier.occurrences for outlier in checker.left_out]
            counts = [*lost, *checker.words.values()]
            shares += [100 * len(lost) / len(counts), 100 * sum(lost) / sum(counts)]
        rows.append([language, *shares])
    header = ["Mark: types, %", "Mark: tokens, %", "Bible: types, %", "Bible: tokens, %"]
    return table(["Language", *header], rows)


def restoring(data: Path, folder: Path, split: str = "test") -> str:
    """Hunspell's first suggestion for 300 right words that are typed without their diacritics."""
    rows = []
    for language in "wol", "ewe", "twi", "yor":
        checker = baat.speller(training(data, language))
        checker.save(folder / "marks.dic")
        forms = baat.read(masakhapos(data, language, split)).forms.tolist()
        words = [unicodedata.normalize("NFC", word) for word in forms if word.islower()]
        words = [word for word in words if word != bare(word) and bare(word).isalpha()]
        words = random.Random(0).sample([word for word in words if checker.accepts(word)], 300)
        answers = hunspell(folder / "marks", "-a", list(map(bare, words)))[1::2]
        first = [answer.partition(": ")[2].split(", ")[0] for answer in answers]
        right = [best == word for best, word in zip(first, words, strict=True) if best]
        rows.append([language, len(right) / 3, 100 * sum(right) / len(right)])
    return table(["Language", "Flagged without diacritics, %", "First suggestion right, %"], rows)


def correcting(data: Path, folder: Path, split: str = "test") -> str:
    """Hunspell's suggestions for 100 typos. ``checking`` must have written the dictionaries."""
    rows = []
    for language in FIVE:
        words = lower_case_words(baat.read(masakhapos(data, language, split)))
        words = random.Random(0).sample([word for word in words if len(word) >= 4], 100)
        answers, seconds = timed(partial(hunspell, folder / language, "-a", typos_of(words)))
        lists = [answer.partition(": ")[2].split(", ") for answer in answers[1::2]]
        pairs = list(zip(words, lists, strict=True))
        found = [sum(word in suggested[:count] for word, suggested in pairs) for count in (1, 5)]
        rows.append([language, *found, 10 * seconds])
    return table(
        ["Language", "First suggestion right, %", "In the first five, %", "ms a typo"], rows
    )


def run(data: Path) -> str:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        tables = checking(data, folder), correcting(data, folder), restoring(data, folder)
        return "\n".join([*tables, keeping_out(data), leaving_out(data)])
