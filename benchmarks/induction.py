"""Word classes from raw text: their quality, their speed, and what they add to other methods."""

import tempfile
from pathlib import Path

import baat
from baat.evaluation.assessment.modes import assess
from benchmarks.bootstrap import bible
from benchmarks.common import EIGHT, TWELVE, masakhapos, table, with_mean
from benchmarks.interview import WORDS, random_sentences, simulate

NO_BIBLE = [language for language in TWELVE if language not in EIGHT]


def means(languages: list[str], runs: list[dict[str, float]], title: str) -> str:
    rows = [with_mean(name, [run[name] for run in runs]) for name in runs[0]]
    return table([title, *languages, "mean"], rows)


def quality(data: Path) -> str:
    """Learned from the words of the Bible and the train file, and scored on the train file."""
    runs = []
    for language in EIGHT:
        gold = baat.read(masakhapos(data, language, "train"))
        text = [baat.read(bible(data, language)), gold]
        taggers = {name: baat.induce(text, method=name) for name in ("brown", "spelling")}
        systems = assess(taggers, gold, ["utility"], level="upos").systems
        runs.append(
            {
                f"{measure}, {name}": 100 * getattr(system.utility["upos"], measure)
                for measure in ("many_to_one", "one_to_one", "v_measure")
                for name, system in systems.items()
            }
        )
    return means(EIGHT, runs, "50 classes")


def combination(data: Path, split: str) -> str:
    runs = []
    for language in EIGHT:
        verses, news = bible(data, language), masakhapos(data, language, "train")
        taggers = {"induction": baat.induce([verses, news]), "transfer": baat.bootstrap(verses)}
        found = assess(taggers, masakhapos(data, language, split), ["utility"], text=news)
        scores = {name: it.utility["upos"].same_name for name, it in found.systems.items()}
        runs.append({name: 100 * score for name, score in scores.items() if score})
    return means(EIGHT, runs, "Accuracy with no labels")


def interviews(data: Path, split: str, folder: Path) -> str:
    runs = []
    for language in NO_BIBLE:
        gold, test = (
            baat.read(masakhapos(data, language, "train")),
            masakhapos(data, language, split),
        )
        peer = random_sentences(gold, baat.read(test), folder)[WORDS.index(2000)]
        starts = {"from none": None, "from 50 classes": baat.induce(gold)}
        scores = {
            f"500 answers, {name}": simulate(start, gold, test, answers=[500])[0]
            for name, start in starts.items()
        }
        runs.append({"CRFsuite, 2,000 words": peer, **scores})
    return means(NO_BIBLE, runs, "With no Bible")


def run(data: Path, split: str = "test") -> str:
    with tempfile.TemporaryDirectory() as name:
        asked = interviews(data, split, Path(name))
    return "\n".join([quality(data), combination(data, split), asked])
