"""Training and testing several methods on the same gold, for a paper's tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from itertools import combinations, islice, product
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from baat.corpus import Corpus, Layer, Tagset, at_level
from baat.corpus.aligned_tags import CLUE, clue_layers, with_only_clues
from baat.corpus.tagsets.levels import is_other_layer
from baat.corpus.word_types import word_types
from baat.errors import InputError, notes
from baat.evaluation.comparison import splits
from baat.evaluation.comparison.findings import Comparison
from baat.evaluation.comparison.results import Difference, Level, Point, System, SystemScore
from baat.evaluation.comparison.splits import Split
from baat.evaluation.score import gold_reader, score
from baat.evaluation.statistics import holm, mean_interval, paired_test
from baat.formats.arguments import Given, GivenTagset, corpora_of, items_of, tagset_of
from baat.jit import Array
from baat.messages import Message
from baat.progress import track
from baat.tagging.evidence import SEPARATOR, Evidence, joined
from baat.tagging.registry import QUICK_METHODS, method_called
from baat.tagging.training import untrained

FOLDS, SAMPLES = 10, 5


def compare(
    gold: Given,
    *,
    test: Given = (),
    methods: str | Sequence[str] = (),
    levels: str | Sequence[str] = (),
    tagset: GivenTagset = None,
    folds: int = FOLDS,
    shuffle: bool = False,
    curve: bool = False,
    sizes: Sequence[int] = (),
    samples: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    encoding: str | None = None,
) -> Comparison:
    """Train several tagging methods on the same tagged text, and compare their scores.

    If the text has clues from ``baat.align_tags``, each method is tried with and without them.

    Args:
        gold: Tagged text: a corpus, a path, or a list of them.
        test: Tagged text to score on. Without it, ``gold`` is cross-validated.
        methods: One method or several. By default, all but ``neural``.
        levels: Which tags to learn: ``upos``, ``xpos``, ``feats``, ``universal``, a level of the
            tagset, or another layer such as ``ner``. By default, the main tags.
        tagset: A tagset, its file, or the name of a built-in one.
        folds: The number of parts for cross-validation.
        shuffle: Fill the folds at random, and not with consecutive sentences.
        curve: Add learning curves, at sizes that double from 250 words.
        sizes: Add learning curves at these numbers of training words.
        samples: How many samples of each size to draw. By default 1 a fold, or 5 with ``test``.
        seed: The seed for random choices.
        workers: How many processes to use. The result is the same for any number.
        encoding: As for ``baat.read``.

    Returns:
        A ``Comparison``. Print it, or write it with ``baat.write(found, "report.html")``.

    Example:
        >>> found = baat.compare("gold.conllu", methods=["baseline", "hmm"], folds=2, workers=1)
        >>> found.levels[0].best.system.method
        'hmm'
    """
    scheme = tagset_of(tagset)
    chosen: list[str | None] = [*dict.fromkeys(items_of(levels))] or [None]
    # Parts of speech are needed, unless all the levels are other layers.
    others = [level for level in chosen if level and is_other_layer(level, scheme)]
    layer = others[0] if others == chosen else None
    reader = gold_reader(layer, scheme, encoding)
    training, testing = (
        [_tagged(part, layer) for part in corpora_of(given, reader)] for given in (gold, test)
    )
    if not training:
        raise InputError("give at least one file of tagged text.")
    corpus, cut = Corpus.concatenate(training + testing), sum(map(len, training))
    if testing:
        whole = [Split(np.arange(cut), np.arange(cut, len(corpus)))]
        design = f"tested on {_names(testing)}"
        _check_test(Corpus.concatenate(training), Corpus.concatenate(testing))
    else:
        whole = splits.cross_validation(cut, folds, seed if shuffle else None)
        design = f"{folds} folds of {'shuffled' if shuffle else 'consecutive'} sentences"
    available = min(int(corpus.lengths[split.train].sum()) for split in whole)
    sizes = sorted(set(sizes or (splits.doublings(available) if curve else ())))
    samples = samples or (SAMPLES if testing else 1)
    if sizes and not 0 < sizes[0] <= sizes[-1] <= available:
        raise InputError(
            Message(
                "sizes must lie between 1 and the {available:,} words to train on.",
                available=available,
            )
        )
    if sizes and samples * len(whole) < 2:
        raise InputError("a curve on one test set needs two samples or more for its intervals.")
    drawn = {size: splits.samples(whole, corpus.lengths, size, samples, seed) for size in sizes}

    named = dict.fromkeys(untrained(method).method for method in items_of(methods) or QUICK_METHODS)
    systems = [
        System(method, clues)
        for method, clues in product(named, _clue_sets(training))
        if not clues or method_called(method).uses_aligned_tags
    ]
    tasks = [_Task.of(training + testing, level, scheme, seed) for level in chosen]
    every = [*whole, *(split for sample in drawn.values() for split in sample)]
    runs = _run_all(list(product(tasks, systems, every)), workers)
    return Comparison(
        _names(training),
        sum(part.size for part in training),
        cut,
        design,
        [_summary(task, systems, len(whole), drawn, runs) for task in tasks],
        f"{'test' if testing else f'folds:{folds}'}|seed:{seed}|v:{version('baat')}",
    )


class _Run(NamedTuple):
    sentences: Array
    labels: Layer
    known: Array
    correct: Array
    """How many words of each test sentence were tagged rightly."""
    accuracy: float


@dataclass(frozen=True, eq=False)
class _Task:
    """The gold at one level."""

    name: str
    corpus: Corpus
    layers: tuple[str, ...]
    tagset: Tagset | None
    seed: int

    @classmethod
    def of(
        cls, parts: list[Corpus], level: str | None, tagset: Tagset | None, seed: int
    ) -> "_Task":
        name = level or at_level(parts[0], None, tagset)[1][0]
        levelled = [at_level(part, level, tagset) for part in parts]
        layers = levelled[0][1] if level else (name,)
        for part, _ in levelled:
            if not part.has(layers[0]):
                raise InputError("these tags are not of the same kind as the others.", part.name)
        corpus = Corpus.concatenate([part for part, _ in levelled])
        kept = {layer: corpus.layer(layer) for layer in (*layers, *clue_layers(corpus))}
        if tagset and level and level in tagset.levels:
            tagset = tagset.at_level(level)
        elif level and is_other_layer(level, tagset):
            tagset = None  # It describes the parts of speech.
        bare = Corpus(corpus.forms, corpus.offsets, kept, name=corpus.name)
        return cls(name, bare, layers, tagset, seed)

    def labels(self, corpus: Corpus) -> Layer:
        """Each word's whole label, which it has only if it has the main tag."""
        joint = joined(corpus, self.layers)
        values = (value.split(SEPARATOR) for value in joint.values)
        return joint.recode(parts[0] and " ".join(filter(None, parts)) for parts in values)

    def run(self, system: System, split: Split) -> _Run:
        from threadpoolctl import threadpool_limits

        corpus = with_only_clues(self.corpus, [CLUE + name for name in system.clues])
        train, test = map(corpus.select, split)
        if not train.has(self.layers[0]) or not test.has(self.layers[0]):
            raise InputError(
                Message("too few sentences have tags at the level {level}.", level=self.name),
                corpus.name,
            )
        with threadpool_limits(1):  # Sums then come out the same in a worker as here.
            tagger = untrained(system.method, seed=self.seed)
            tagger.fit(Evidence.gold(train, self.layers), tagset=self.tagset)
            guess, truth = self.labels(tagger.tag(test, threads=1)), self.labels(test)
        right = guess.index_in(truth.values) == truth.ids
        right &= truth.where(bool)
        correct = np.bincount(test.sentence_ids, right, len(test))
        accuracy = float(right.sum() / truth.where(bool).sum())
        return _Run(split.test, guess, tagger.knows(test), correct, accuracy)


def _run_all(jobs: list[tuple[_Task, System, Split]], workers: int | None) -> Iterator[_Run]:
    from joblib import Parallel, cpu_count, delayed  # Late, as only experiments need it.

    pool = Parallel(min(workers or cpu_count(), len(jobs)), return_as="generator", max_nbytes=None)
    runs = pool(delayed(_Task.run)(*job) for job in jobs)
    return iter(list(track(runs, "Comparing", len(jobs))))


def _summary(
    task: _Task,
    systems: list[System],
    folds: int,
    drawn: dict[int, list[Split]],
    runs: Iterator[_Run],
) -> Level:
    """Takes this level's runs from ``runs``: each system's folds, then its samples."""
    results, curve, correct = [], [], []
    for system in systems:
        whole = list(islice(runs, folds))
        results.append(_result(task, system, whole))
        correct.append(np.concatenate([run.correct for run in whole]))
        for size, sample in drawn.items():
            words = np.mean([task.corpus.lengths[split.train].sum() for split in sample])
            figures = [run.accuracy for run in islice(runs, len(sample))]
            low, high = mean_interval(figures)
            mean, interval = float(np.mean(figures)), (max(low, 0.0), min(high, 1.0))
            curve.append(Point(system, size, round(words), mean, interval, figures))
    differences = _differences(results, np.array(correct), task.seed)
    return Level(task.name, *_ambiguity(task), results, differences, curve)


def _result(task: _Task, system: System, runs: list[_Run]) -> SystemScore:
    test = task.corpus.select(np.concatenate([run.sentences for run in runs]))
    labels = task.labels(test), Layer.concatenate([run.labels for run in runs])
    gold, tagged = (test.with_layers(**{task.name: layer}) for layer in labels)
    known = np.concatenate([run.known for run in runs])
    return SystemScore(
        system, score(gold, tagged, (task.name,), known), [run.accuracy for run in runs]
    )


def _differences(results: list[SystemScore], correct: Array, seed: int) -> list[Difference]:
    """Every pair is tested, since which system is best is known only afterwards."""
    ranked = np.argsort(-correct.sum(axis=1), kind="stable")
    better, worse = np.array(list(combinations(ranked, 2)), np.intp).reshape(-1, 2).T
    gains = (correct[better] - correct[worse]).T
    shares, p = gains.sum(axis=0) / results[0].score.words, paired_test(gains, seed)
    rows = zip(better, worse, shares.tolist(), p.tolist(), holm(p).tolist(), strict=True)
    return [Difference(results[a].system, results[b].system, *figures) for a, b, *figures in rows]


def _ambiguity(task: _Task) -> tuple[int, float, float]:
    """The number of tags, and of tags that a spelling has: by running word, and by type."""
    labels = task.labels(task.corpus)
    counted = labels.where(bool)
    labels, types = labels.take(counted).compact(), word_types(task.corpus).take(counted).compact()
    tags = np.bincount(np.unique(np.c_[types.ids, labels.ids], axis=0)[:, 0])
    return len(labels.values), float(tags[types.ids].mean()), float(tags.mean())


def _tagged(corpus: Corpus, layer: str | None) -> Corpus:
    """Without the sentences that have no tag at all in that layer, or else in the main one."""
    corpus, (main, *_) = at_level(corpus, layer)
    if not corpus.has(main):
        raise InputError("no tags were found.", corpus.name)
    return corpus.select(np.unique(corpus.sentence_ids[corpus.layer(main).where(bool)]))


def _clue_sets(parts: list[Corpus]) -> list[tuple[str, ...]]:
    """No translation, each one alone, and all together."""
    names = sorted({name.removeprefix(CLUE) for part in parts for name in clue_layers(part)})
    return list(dict.fromkeys([(), *((name,) for name in names), tuple(names)]))


def _check_test(train: Corpus, test: Corpus) -> None:
    seen = {tuple(sentence.words) for sentence in train}
    repeated = test.lengths[[tuple(sentence.words) in seen for sentence in test]].sum() / test.size
    if repeated > 0.05:
        notes.warning(
            Message(
                "{percent:.0f}% of the test text is also in the training text.",
                percent=100 * repeated,
            )
        )
    for clue in sorted(set(clue_layers(train)) - set(clue_layers(test))):
        notes.warning(
            Message("The test text has no clues from {clue}.", clue=clue.removeprefix(CLUE))
        )


def _names(parts: list[Corpus]) -> str:
    """Reports are shared, so they hold no path from their maker's computer."""
    return ", ".join(dict.fromkeys(PurePath(part.name).name or "a corpus" for part in parts))
