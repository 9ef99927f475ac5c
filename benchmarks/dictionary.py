"""The English glosses of ``baat.dictionary`` for five New Testaments, scored against GATITOS.

The entries that count have one word on each side. Their English is in the English New Testament,
and their other word occurs twice or more in its own. Case and diacritics are ignored.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import baat
from baat.corpus import Corpus
from baat.text import fold, plain
from benchmarks.common import table, timed

TUNED_ON = ["glv", "quc"]
HELD_OUT = ["wol", "ewe", "twi"]


def bare(words: Sequence[str]) -> list[str]:
    return plain(fold(words))


def is_same_word(first: str, second: str) -> bool:
    """Whether two English words are equal, or differ only in an ending of up to three letters."""
    shared = max(3, len(first) - 3, len(second) - 3)
    is_long_enough = min(len(first), len(second)) >= shared
    return first == second or (is_long_enough and first[:shared] == second[:shared])


def reference(data: Path, language: str, bible: Corpus) -> dict[str, set[str]]:
    """The English meanings of each word that is scored."""
    counts = Counter(bare(bible.forms.tolist()))
    english = set(bare(baat.read(data / "sources/bibles/eng.tsv.gz").forms.values))
    meanings: dict[str, set[str]] = {}
    for line in (data / f"dictionaries/eng-{language}.tsv").read_text("utf-8").splitlines():
        meaning, word = bare([cell.strip() for cell in line.split("\t")[:2]])
        if meaning in english and counts[word] >= 2:
            meanings.setdefault(word, set()).add(meaning)
    return meanings


def by_bare_word(bible: Corpus, glosses: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """Of the words that differ only in diacritics, the most frequent one gives the glosses."""
    rarest_first = [word for word, _ in reversed(Counter(fold(bible.forms.tolist())).most_common())]
    found = (bare(glosses.get(word, [])) for word in rarest_first)
    return dict(zip(plain(rarest_first), found, strict=True))


def accuracy(
    glosses: Mapping[str, Sequence[str]], meanings: Mapping[str, set[str]], most: int
) -> float:
    """The percentage of words with a right gloss among the first ``most``. No gloss is wrong."""
    right = sum(
        any(is_same_word(gloss, meaning) for gloss in glosses[word][:most] for meaning in wanted)
        for word, wanted in meanings.items()
    )
    return 100 * right / len(meanings)


def measure(data: Path, language: str) -> dict[str, float]:
    path = data / f"bibles/{language}.tsv.gz"
    bible = baat.read(path)
    meanings = reference(data, language, bible)
    tagger = baat.bootstrap(path, threads=1)
    draft, seconds = timed(partial(baat.dictionary, tagger, path, threads=1))
    drafted = {
        fold([entry.word])[0]: [gloss.text for gloss in entry.glosses.get("en", ())]
        for entry in draft.entries
    }
    stored = {word: gloss.split(", ") for word, gloss in tagger.glosses["eng"].items()}
    glosses = by_bare_word(bible, drafted)
    return {
        "Words scored": len(meanings),
        "First gloss right, %": accuracy(glosses, meanings, 1),
        "A right gloss among the first three, %": accuracy(glosses, meanings, 3),
        "First gloss of the interview right, %": accuracy(by_bare_word(bible, stored), meanings, 1),
        "CPU seconds, for English and French": seconds,
    }


def run(data: Path) -> str:
    figures = {language: measure(data, language) for language in TUNED_ON + HELD_OUT}
    rows = [
        [
            name,
            *(of_language[name] for of_language in figures.values()),
            sum(figures[language][name] for language in HELD_OUT) / len(HELD_OUT),
        ]
        for name in figures[TUNED_ON[0]]
    ]
    return table(["", *figures, f"mean of {', '.join(HELD_OUT)}"], rows)
