"""Search in five million words and in pairs, and how well pre-annotation offers the right tag."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import baat
from baat.annotation.preannotation import preannotate, readings
from baat.annotation.rules import parse_rules
from baat.corpus import Bitext, Corpus, Layer, Lexicon, Tagset
from baat.corpus.lexicon import Entry
from benchmarks.alignment import parse, read_rows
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
    tables = _search(train), _counterparts(data), _pair_times(data), _preannotation(train, dev)
    return "\n".join(tables)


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


def _counterparts(data: Path) -> str:
    """Search for every word of each gold file, in both languages, and judge what is marked."""
    rows = []
    for path in sorted(data.glob("wordalign/*/gold.tsv")):
        gold = read_rows(path)
        pairs = gold + read_rows(path.with_name("dev.tsv")) + read_rows(path.with_name("train.tsv"))
        bitext = Bitext([row[0] for row in pairs], [row[1] for row in pairs])
        counts: Counter[str] = Counter()
        for side, language in enumerate(["source", "target"]):
            matches = baat.search(bitext, "[]", language=language, pretokenized=True)
            translations = matches.translations
            assert translations
            for number, row in enumerate(gold):
                sure, possible = parse(row[2]), parse(row[2], "-?")
                first = translations.corpus.offsets[number]
                for position, word in enumerate(matches.corpus[number]):
                    if not any(map(str.isalnum, word.form)):
                        continue
                    marked = {at - first for at in translations.linked(np.array([word.index]))}
                    right = {link[1 - side] for link in possible if link[side] == position}
                    is_translated = any(link[side] == position for link in sure)
                    counts["words"] += 1
                    counts["marked"] += bool(marked)
                    counts["right"] += bool(marked) and marked <= right
                    counts["translated"] += is_translated
                    counts["found"] += is_translated and bool(marked & right)
        ratios = ("marked", "words"), ("right", "marked"), ("found", "translated")
        figures = [100 * counts[part] / counts[whole] for part, whole in ratios]
        rows.append([path.parent.name, len(pairs), *figures])
    header = ["set", "pairs", "words with a mark, %", "marks right, %", "counterparts found, %"]
    return f"Counterparts\n\n{table(header, rows, 1)}"


def _pair_times(data: Path) -> str:
    """MAFAND's train file, and ten copies of it."""
    pairs = baat.read_bitext(data / "parallel/mafand/fr-wol.train.tsv")

    def report(bitext: Bitext, **options: Any) -> None:
        baat.search(bitext, "xale", language="target", **options).report()

    report(pairs.select(range(300)))  # This loads the compiled code.
    rows = []
    for copies in 1, 10:
        bitext = pairs.select(list(range(len(pairs))) * copies)
        settings = {}, {"monolingual": True}, {"collocations": True, "per": "document"}
        seconds = [timed(partial(report, bitext, **options), 1)[1] for options in settings]
        rows.append([len(bitext), *seconds])
    header = ["pairs", "with counterparts", "`--monolingual`", "`--collocations --per document`"]
    return f"CPU seconds of a search in sentence pairs\n\n{table(header, rows, 2)}"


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
