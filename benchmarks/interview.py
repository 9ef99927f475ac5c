"""The interview, with a simulated speaker who answers from the gold train file.

The curves are also drawn, in docs/images/interview.svg.
"""

import random
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

import baat
from baat.evaluation.plots import Line, line_plot
from benchmarks import peers
from benchmarks.bootstrap import accuracy, bible
from benchmarks.common import EIGHT, masakhapos, table, with_mean
from benchmarks.tagging import percent_right, trained_peer, words

SHEET = 50
ANSWERS = [50, 100, 200, 300, 500, 1000]
WORDS = [*ANSWERS, 2000, 5000]
PLOT = Path(__file__).parent.parent / "docs" / "images" / "interview.svg"


def simulate(
    start, gold: baat.Corpus, test: Path, slips: float = 0, answers: list[int] = ANSWERS
) -> list[float]:
    """Accuracy after each of ``answers``. A slip is a wrong tag from among those shown."""
    interview, rng, scores = baat.Interview(replace(gold, layers={}), start), random.Random(0), []
    while len(interview.answers) < answers[-1]:
        for question in interview.questions(SHEET):
            tag = gold.tags[question.index]
            if rng.random() < slips:
                tag = rng.choice([other for other, _ in question.likely if other != tag])
            interview.answer(question, tag)
        if len(interview.answers) in answers:
            scores.append(accuracy(interview.tagger(), test))
    return scores


def everything(start, gold: baat.Corpus) -> baat.Tagger:
    interview = baat.Interview(gold, start)
    for word, tag in enumerate(gold.tags.tolist()):
        interview.answer(word, tag)
    return interview.tagger()


def random_sentences(gold: baat.Corpus, test: baat.Corpus, folder: Path) -> list[float]:
    order, scores = np.random.default_rng(0).permutation(len(gold)), []
    for size in WORDS:
        chosen = order[: np.searchsorted(np.cumsum(gold.lengths[order]), size) + 1]
        tag = trained_peer(peers.crfsuite, gold.select(chosen), folder)[0]
        scores.append(percent_right(tag(words(test)), test))
    return scores


def speed(data: Path, start: baat.Tagger) -> str:
    text, rows = baat.read(bible(data, "wol")), []
    for copies in 1, 10:
        interview, waits = baat.Interview(baat.Corpus.concatenate([text] * copies), start), []
        question = interview.next()
        for _ in range(500 // copies):
            began = time.perf_counter()
            interview.answer(question, question.guess)
            question = interview.next()
            waits.append(time.perf_counter() - began)
        rows.append([interview.text.size, float(np.quantile(waits, 0.95))])
    return table(["Words in the text", "Seconds to the next question, 95th percentile"], rows, 3)


def run(data: Path, split: str = "test") -> str:
    with tempfile.TemporaryDirectory() as name:
        folder, starts, runs = Path(name), {}, []
        for language in EIGHT:
            start = starts[language] = baat.bootstrap(bible(data, language))
            gold = baat.read(masakhapos(data, language, "train"))
            test = masakhapos(data, language, split)
            runs.append(
                {
                    "Interview": simulate(start, gold, test),
                    "One answer in ten wrong": simulate(start, gold, test, 0.1),
                    "With no Bible": simulate(None, gold, test),
                    "CRFsuite, random sentences": random_sentences(gold, baat.read(test), folder),
                    "All the gold, answered": accuracy(everything(start, gold), test),
                    "All the gold, `baat train`": accuracy(baat.train(gold), test),
                }
            )
        timings = speed(data, starts["wol"])
    results = {name: np.array([run[name] for run in runs]) for name in runs[0]}
    rows, lines = [], []
    for name, scores in results.items():
        if scores.ndim == 1:
            rows.append(with_mean(name, scores.tolist()))
            continue
        sizes = WORDS[: scores.shape[1]]
        lines.append(Line(name, sizes, scores.mean(axis=0).tolist()))
        shown = [n for n, size in enumerate(sizes) if size in (200, 500, 2000, 5000)]
        rows += [with_mean(f"{name}, {sizes[n]:,}", scores[:, n].tolist()) for n in shown]
    labels = {"x_label": "Words tagged by the speaker", "y_label": "Accuracy, %"}
    title = "Simulated speaker, mean of eight languages"
    PLOT.write_text(line_plot(lines, title=title, log_x=True, **labels), encoding="utf-8")
    return "\n".join([table(["Words tagged", *EIGHT, "mean"], rows), timings])
