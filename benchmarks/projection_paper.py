"""The results table of Agić, Hovy and Søgaard (2015), redone on MasakhaPOS, and tag dictionaries.

The baselines find as many classes as there are tags in the Bible alone, and are scored many-to-one.
The second-order HMM starts from the Brown classes. Garrette-Baldridge is the method `graph`, given
a tag dictionary and raw text. For 12 tags, the other taggers' UPOS is mapped.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

import baat
from baat.corpus import Corpus, Lexicon
from baat.corpus.lexicon import Entry
from baat.evaluation.assessment.modes import assess
from baat.projection import Projection, Source, project, votes
from baat.projection.batch import neighbours
from baat.projection.dictionary import Agreement, agreement, occurrences
from baat.tagging import Evidence, Tagger
from baat.tagging.classic.em import train_by_em
from baat.tagging.weak_supervision import HMM_ITERATIONS
from benchmarks.bootstrap import bible
from benchmarks.common import EIGHT, masakhapos, table, with_mean

LEVELS = {"universal": 12, "upos": 17}
Scores = dict[str, dict[str, float]]
"""By row, and then by level."""


class Target:
    """A language whose Bible is aligned with the pack once."""

    def __init__(self, data: Path, name: str) -> None:
        def collect_votes(*arguments):
            self.votes = votes.collect(*arguments)
            return self.votes

        self.path = bible(data, name)
        self.first = project(self.path, collect_votes=collect_votes)
        self.tagger = self.first.train()
        self.source = Source.tagged(name, 1, self.first.bible, self.tagger, self.first.tags)

    def second(self, peers: Sequence[Source], count: neighbours.Count) -> Projection:
        def collect_votes(verses, pack, threads):
            return neighbours.add_votes(self.votes, verses, pack, peers, neighbours.weight(count))

        return project(self.path, collect_votes=collect_votes) if peers else self.first


def voted(projection: Projection) -> Lexicon:
    return Lexicon.of(Entry(word, tag, share) for word, tag, share, _ in projection.dictionary())


def baselines(verses: Corpus, test: Corpus) -> Scores:
    scores: Scores = {"Brown": {}, "Second-order HMM": {}}
    for level, classes in LEVELS.items():
        brown = baat.induce(verses, classes, method="brown")
        hmm = train_by_em(Evidence.gold(brown.tag(verses), ["xpos"]), Lexicon(), HMM_ITERATIONS)[0]
        for name, tagger in zip(scores, (brown, hmm), strict=True):
            system = assess({name: tagger}, test, ["utility"], level=level).systems[name]
            scores[name][level] = system.utility[level].many_to_one
    return scores


def taggers(
    target: Target, later: Mapping[str, Projection], train: Corpus
) -> Iterator[tuple[str, Tagger]]:
    stages = {"k sources": target.first, "all to all": later["all to all"]}
    for stage, it in stages.items():
        yield f"TnT, {stage}", baat.train(it.tagged(), method="tnt")
    for stage, it in stages.items():
        yield f"Garrette-Baldridge, {stage}", baat.train(lexicon=voted(it), text=it.bible)
    yield "baat, k sources", target.tagger
    yield from ((f"baat, {stage}", it.train()) for stage, it in later.items())
    words = Lexicon.from_corpus(train)
    yield "Gold dictionary: Garrette-Baldridge", baat.train(lexicon=words, text=train)
    yield "Supervised: TnT", baat.train(train, method="tnt")
    yield "Supervised: baat", baat.train(train)


def dictionaries(found: Mapping[str, Mapping[str, Agreement]], level: str) -> str:
    def figures(it: Agreement) -> dict[str, float]:
        running = {"running words covered": it.coverage, "of those, voted tag listed": it.tokens}
        relations = {f"tags: {name}": share for name, share in it.relations.items()}
        return {"best tag listed": it.best_tag, **relations, **running}

    columns = [figures(it[level]) for it in found.values()]
    sizes = [it[level].words for it in found.values()]
    rows = [["words in both", *sizes, round(np.mean(sizes))]]
    rows += [with_mean(name, [100 * it[name] for it in columns]) for name in columns[0]]
    return table([f"Voted against gold dictionary, {LEVELS[level]} tags", *found, "mean"], rows)


def run(data: Path, languages: Sequence[str] = EIGHT, split: str = "test") -> str:
    targets = {name: Target(data, name) for name in languages}
    signatures = {name: neighbours.signature(it.source) for name, it in targets.items()}
    counts: dict[str, neighbours.Count] = {"neighbours": neighbours.NEIGHBOURS, "all to all": "all"}
    columns, agreements = [], {}
    for name, target in targets.items():
        train, test = (baat.read(masakhapos(data, name, part)) for part in ("train", split))
        later = {}
        for stage, count in counts.items():
            peers = neighbours.nearest(signatures, count)[name]
            later[stage] = target.second([targets[peer].source for peer in peers], count)
        unknown = 1 - float(target.tagger.knows(test).mean())
        scores = {"Words not in the Bible": dict.fromkeys(LEVELS, unknown)}
        scores |= baselines(replace(target.first.bible, verses=None), test)
        for row, tagger in taggers(target, later, train):
            scores[row] = {it: baat.evaluate(tagger, test, level=it).accuracy for it in LEVELS}
        columns.append(scores)
        text = occurrences(target.first.tagged())
        agreements[name] = agreement(voted(target.first), Lexicon.from_corpus(train), text)

    results = [
        table(
            [f"{tags} tags", *languages, "mean"],
            [with_mean(row, [100 * it[row][level] for it in columns]) for row in columns[0]],
        )
        for level, tags in LEVELS.items()
    ]
    return "\n".join([*results, *(dictionaries(agreements, level) for level in LEVELS)])
