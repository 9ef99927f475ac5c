"""Lexicons made from gold train files, and Wolof stems proposed from the Bible."""

from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np

import baat
from baat.annotation.morphology import accept, propose, read_morphology
from baat.corpus import Corpus, Lexicon
from baat.corpus.lexicon import Entry
from baat.corpus.word_types import word_types
from baat.tagging.registry import WITHOUT_GOLD
from benchmarks.common import EIGHT, masakhapos, table, timed, treebank, with_mean


def dictionary(gold: Corpus, words: int | None = None, senses: int | None = None) -> Lexicon:
    """The tags of the commonest ``words``, without their frequencies."""
    tags: dict[str, Counter[str]] = {}
    for word, tag in zip(word_types(gold).tolist(), gold.tags.tolist(), strict=True):
        tags.setdefault(word, Counter())[tag] += 1
    common = sorted(tags, key=lambda word: -tags[word].total())[:words]
    return Lexicon.of(Entry(it, tag) for it in common for tag, _ in tags[it].most_common(senses))


def accuracy(tagger: baat.Tagger, gold: Corpus) -> float:
    return 100 * float(np.mean(np.array(tagger.tag(gold).tags.tolist()) == gold.tags.tolist()))


def without_gold(splits: list[tuple[Corpus, Corpus]]) -> str:
    rows = []
    for size in None, 500:
        for method in WITHOUT_GOLD:
            scores, seconds = [], []
            for train, test in splits:
                words = dictionary(train, size)
                tagger, cpu = timed(partial(baat.train, lexicon=words, text=train, method=method))
                scores.append(accuracy(tagger, test))
                seconds.append(cpu)
            name = f"{method}, {size or 'all'} words"
            rows.append([*with_mean(name, scores), float(np.median(seconds))])
    return table(["Lexicon and raw text alone", *EIGHT, "mean", "CPU s"], rows)


def beside_gold(splits: list[tuple[Corpus, Corpus]]) -> str:
    """A gold eighth with a dictionary of the rest, and all the gold with poor dictionaries."""
    scores: dict[str, list[list[float]]] = {}
    for train, test in splits:
        cut = len(train) // 8
        part, rest = train.select(range(cut)), train.select(range(cut, len(train)))
        for name, gold, words in [
            ("An eighth; dictionary of the rest", part, dictionary(rest)),
            ("An eighth; one tag a word of the rest", part, dictionary(rest, senses=1)),
            ("All; dictionary of an eighth", train, dictionary(part)),
            ("All; one tag a word", train, dictionary(train, senses=1)),
            ("The rest; one tag a word of the other eighth", rest, dictionary(part, senses=1)),
        ]:
            plain = baat.train(gold)
            taggers = [plain, plain.with_lexicon(words), plain.with_lexicon(words, strict=True)]
            taggers.append(baat.train(gold, lexicon=words))
            scores.setdefault(name, []).append([accuracy(tagger, test) for tagger in taggers])
    header = ["Gold; lexicon", "none", "tag --lexicon", "--strict", "train --lexicon"]
    return table(header, ([name, *np.mean(it, axis=0)] for name, it in scores.items()), 2)


def morphology(data: Path) -> str:
    """A proposal is right if the treebank ever gives the word that tag. All are accepted."""
    bible, rules = baat.read(data / "bibles" / "wol.tsv.gz"), read_morphology("wolof")
    files = [treebank(data, "wo_wtb", split) for split in ("train", "dev", "test")]
    gold = dictionary(Corpus.concatenate([baat.read(file) for file in files]))
    lexicon, rows = Lexicon(), []
    for cycle in 1, 2:
        proposals = propose(rules, bible, lexicon)
        for role in "stem", "form":
            if found := [it for it in proposals if it.role == role]:
                right = [it.tag in tags for it in found if (tags := gold.readings(it.word))]
                rows.append([cycle, role, len(found), len(right), 100 * float(np.mean(right))])
        lexicon = accept(lexicon, proposals)
    return table(["Cycle", "Role", "Proposed", "In Wolof-WTB", "Precision"], rows)


def run(data: Path) -> str:
    def read(language: str, split: str) -> Corpus:
        return baat.read(masakhapos(data, language, split))

    splits = [(read(language, "train"), read(language, "test")) for language in EIGHT]
    return "\n".join([without_gold(splits), beside_gold(splits), morphology(data)])
