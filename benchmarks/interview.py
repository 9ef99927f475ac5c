"""The interview, with a simulated speaker who answers from the gold train file.

The curves are also drawn, in docs/images/interview.svg.
"""

import random
import tempfile
import time
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

import baat
from baat.corpus import Tag
from baat.evaluation.plots import Line, line_plot
from benchmarks import peers
from benchmarks.bootstrap import accuracy, bible
from benchmarks.common import EIGHT, masakhapos, table, treebank, with_mean
from benchmarks.tagging import percent_right, trained_peer, words

SHEET = 50
FIRST_ANSWERS = [5, 10, 15, 20, 25, 50, 100]
ANSWERS = [50, 100, 200, 300, 500, 1000]
WORDS = [*ANSWERS, 2000, 5000]
PLOT = Path(__file__).parent.parent / "docs" / "images" / "interview.svg"


def simulate(
    start,
    gold: baat.Corpus,
    test: Path,
    slips: float = 0,
    answers: list[int] = ANSWERS,
    sheet: int = SHEET,
) -> list[float]:
    """Accuracy after each of ``answers``. A slip is a wrong tag from among those shown."""
    interview, rng, scores = baat.Interview(replace(gold, layers={}), start), random.Random(0), []
    while len(interview.answers) < answers[-1]:
        for question in interview.questions(sheet):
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


def first_answers(data: Path, starts: dict[str, baat.Tagger], split: str) -> str:
    runs = []
    for language, start in starts.items():
        gold = baat.read(masakhapos(data, language, "train"))
        test = masakhapos(data, language, split)
        in_fives = simulate(start, gold, test, answers=FIRST_ANSWERS, sheet=5)
        at_once = simulate(start, gold, test, answers=[25], sheet=25)
        runs.append([accuracy(start, test), *in_fives, *at_once])
    names = ["None", *(f"{count}, in sheets of 5" for count in FIRST_ANSWERS), "25, in one sheet"]
    rows = [with_mean(name, scores) for name, *scores in zip(names, *runs, strict=True)]
    return table(["Answers", *starts, "mean"], rows)


def own_tagset(data: Path, start: baat.Tagger) -> str:
    """Wolof-WTB's XPOS as the user's tagset, with a mapping to UPOS and three examples a tag."""
    gold, dev = (baat.read(treebank(data, "wo_wtb", split)) for split in ("train", "dev"))
    xpos = gold.layer("xpos").tolist()
    forms, upos = defaultdict(Counter), defaultdict(Counter)
    for tag, form, universal in zip(xpos, gold.forms.tolist(), gold.tags.tolist(), strict=True):
        forms[tag][form.lower()] += 1
        upos[tag][universal] += 1
    tags = {
        tag: Tag(
            examples=tuple(form for form, _ in forms[tag].most_common(3)),
            levels={"upos": upos[tag].most_common(1)[0][0]},
        )
        for tag in forms
        if tag
    }
    interview, rows = baat.Interview(gold, start, tagset=baat.Tagset("WTB", tags)), []
    while len(interview.answers) < 200:
        for question in interview.questions(5):
            if xpos[question.index]:
                interview.answer(question, xpos[question.index])
            else:
                interview.skip(question)
        if len(interview.answers) in (10, 50, 200):
            score = baat.evaluate(interview.tagger(), dev)
            rows.append([len(interview.answers), 100 * score.accuracy])
    return table(["Answers", "XPOS on Wolof-WTB dev"], rows)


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
    later = table(["Words tagged", *EIGHT, "mean"], rows)
    first = first_answers(data, starts, split)
    return "\n".join([first, later, own_tagset(data, starts["wol"]), timings])
