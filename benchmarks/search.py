"""Search over five million words, and how well pre-annotation offers the right tag."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import baat
from baat.annotation.preannotation import preannotate, readings
from baat.annotation.rules import parse_rules
from baat.corpus import Corpus, Layer, Lexicon, Tagset
from baat.corpus.lexicon import Entry
from benchmarks.common import table, timed, treebank

WORDS, TYPES = 5_000_000, 200_000
PATTERNS = [
    "la",
    "NOUN DET",
    '[word="x.*oon"%cd]',
    '[tag="NOUN" & Number="Plur"] []{0,3} @VERB',
    '[universal="PRT" | lemma="a.*"]+ PUNCT </s>',
    "[]",
    "(([]*)*)* X",
    "[]{0,63} PUNCT",
    '[word="((.*)*)*(.*)*(.*)*\\1\\3\\d"]',
]
# Model-written, from the usual meaning of the universal tags.
RULES = "remove DET if <s> @[]\nkeep PUNCT if @[] </s>\nremove ADP|DET|CCONJ if @[] PUNCT </s>"


def run(data: Path) -> str:
    train, dev = (baat.read(treebank(data, "wo_wtb", split)) for split in ("train", "dev"))
    return f"{_search(train)}\n{_preannotation(train, dev)}"


def _search(gold: Corpus) -> str:
    """The treebank repeated, with made-up rare words, so that its vocabulary is of a real size."""
    corpus = Corpus.concatenate([gold] * (WORDS // gold.size + 1))
    forms, ids = corpus.forms.values, corpus.forms.ids.copy()
    rare = np.random.default_rng(0).choice(len(ids), TYPES, replace=False)
    made = [f"{n:x}{forms[form]}" for n, form in enumerate(ids[rare].tolist())]
    ids[rare] = len(forms) + np.arange(TYPES)
    corpus = replace(corpus, forms=Layer([*forms, *made], ids))
    baat.search(gold, "@[]")

    def count(pattern: str) -> int | str:
        with suppress(baat.InputError):
            matches = baat.search(corpus, pattern, Tagset.built_in("upos"))
            matches.concordance(page=slice(50))
            return len(matches)
        return "refused"

    rows = [
        ["`" + pattern.replace("|", "\\|") + "`", *timed(partial(count, pattern), 2)]
        for pattern in PATTERNS
    ]
    title = f"Search in {corpus.size:,} words of {len(corpus.forms.values):,} types, with 50 lines"
    return f"{title}\n\n{table(['pattern', 'matches', 'CPU seconds'], rows, 2)}"


def _preannotation(train: Corpus, dev: Corpus) -> str:
    pairs = Counter(zip(train.forms.tolist(), train.tags.tolist(), strict=True))
    lexicon = Lexicon.of(Entry(*pair, count) for pair, count in pairs.items())
    tagger, small = baat.train(train), baat.train(train.select(np.arange(100)))
    text, gold = replace(dev, layers={}), dev.tags.tolist()
    settings = {
        "lexicon of the train file": {"lexicon": lexicon},
        "tagger of 100 sentences": {"tagger": small},
        "tagger": {"tagger": tagger},
        "tagger, threshold 0.005": {"tagger": tagger, "threshold": 0.005},
        "tagger, threshold 0.1": {"tagger": tagger, "threshold": 0.1},
        "tagger and three rules": {"tagger": tagger, "rules": parse_rules(RULES)},
        "tagger and lexicon": {"tagger": tagger, "lexicon": lexicon},
    }
    rows = []
    for name, setting in settings.items():
        lists = readings(preannotate(text, **setting))
        words = [
            (100 * (tag in tags), 100 * (tags[:1] == (tag,)), len(tags), 100 * (len(tags) == 1))
            for tag, tags in zip(gold, lists, strict=True)
        ]
        rows.append([name, *np.mean(words, axis=0).tolist()])
    header = ["from", "right tag offered, %", "first, %", "readings a word", "one reading, %"]
    return f"Pre-annotation of Wolof-WTB dev with UPOS\n\n{table(header, rows, 2)}"
