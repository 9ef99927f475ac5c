"""``baat.compare``, which trains and tests several tagging methods on the same gold corpus.

An experiment makes one run for each combination of a level of tags, a system and a split of the
sentences. A system is a method, with or without the aligned tags of some translations.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from itertools import chain, combinations, islice, product
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus, Layer, Tagset, at_level
from baat.corpus.aligned_tags import aligned_tag_layers, with_only_aligned_tags
from baat.corpus.arrays import ALIGNED_TAGS_PREFIX
from baat.corpus.guesses import without_guesses
from baat.corpus.tagsets.levels import is_other_layer
from baat.corpus.word_types import word_types
from baat.errors import InputError, notes
from baat.evaluation.comparison import splits
from baat.evaluation.comparison.report import Comparison
from baat.evaluation.comparison.results import (
    CurvePoint,
    Difference,
    LevelResults,
    System,
    SystemScore,
)
from baat.evaluation.comparison.splits import Split
from baat.evaluation.score import gold_reader, score
from baat.evaluation.statistics import holm, mean_interval, paired_test
from baat.formats.arguments import CorpusLike, TagsetLike, corpora_of, items_of, tagset_of
from baat.formats.reading import with_fullest_tags
from baat.messages import Message
from baat.progress import track
from baat.tagging.evidence import SEPARATOR, Evidence, join_layers
from baat.tagging.registry import QUICK_METHODS, method_named
from baat.tagging.training import untrained

FOLDS = 10
"""The default number of folds for cross-validation."""
SAMPLES = 5
"""The default number of training samples for each point of a learning curve on one test set."""
MAX_TEST_OVERLAP = 0.05
"""We warn if a larger proportion of the test text is also in the training text."""


def compare(
    gold: CorpusLike,
    *,
    test: CorpusLike = (),
    methods: str | Sequence[str] = (),
    levels: str | Sequence[str] = (),
    tagset: TagsetLike = None,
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
        A ``Comparison``. Print it, or write it with ``baat.write(comparison, "report.html")``.

    Example:
        >>> methods = ["baseline", "hmm"]
        >>> comparison = baat.compare("gold.conllu", methods=methods, folds=2, workers=1)
        >>> comparison.levels[0].best.system.method
        'hmm'
    """
    tagset = tagset_of(tagset)
    level_names: list[str | None] = [*dict.fromkeys(items_of(levels))] or [None]
    # The text needs parts of speech, unless all the levels are other layers, such as ``ner``.
    only_other_layers = all(level and is_other_layer(level, tagset) for level in level_names)
    layer = level_names[0] if only_other_layers else None
    reader = gold_reader(layer, tagset, encoding)
    training = [_tagged_sentences(part, layer) for part in corpora_of(gold, reader)]
    testing = [_tagged_sentences(part, layer) for part in corpora_of(test, reader)]
    if not training:
        raise InputError("give at least one file of tagged text.")

    corpus = Corpus.concatenate(training + testing)
    n_training = sum(map(len, training))
    if testing:
        full_splits = [Split(np.arange(n_training), np.arange(n_training, len(corpus)))]
        design = f"tested on {_file_names(testing)}"
        _warn_about_test_set(Corpus.concatenate(training), Corpus.concatenate(testing))
    else:
        full_splits = splits.cross_validation(n_training, folds, seed if shuffle else None)
        design = f"{folds} folds of {'shuffled' if shuffle else 'consecutive'} sentences"
    samples = samples or (SAMPLES if testing else 1)
    lengths = np.concatenate([_tags_per_sentence(part, part.tags) for part in training + testing])
    curve_splits = _curve_splits(lengths, full_splits, curve, sizes, samples, seed)

    systems = _systems(items_of(methods) or QUICK_METHODS, training)
    tasks = [_Task.of(training + testing, level, tagset, seed) for level in level_names]
    all_splits = full_splits + list(chain.from_iterable(curve_splits.values()))
    runs = _run_all(list(product(tasks, systems, all_splits)), workers)
    setup = "test" if testing else f"folds:{folds}"
    return Comparison(
        gold=_file_names(training),
        words=int(lengths[:n_training].sum()),
        sentences=n_training,
        design=design,
        levels=[
            _summarise_level(task, systems, len(full_splits), curve_splits, runs) for task in tasks
        ],
        signature=f"{setup}|seed:{seed}|v:{version('baat')}",
    )


def _tags_per_sentence(corpus: Corpus, tags: Layer) -> Array:
    return np.bincount(corpus.sentence_ids[tags.where(bool)], minlength=len(corpus))


def _curve_splits(
    lengths: Array,
    full_splits: list[Split],
    curve: bool,
    sizes: Sequence[int],
    samples: int,
    seed: int,
) -> dict[int, list[Split]]:
    """For each size on the learning curve, splits whose training parts have that many words.

    ``lengths`` counts the tagged words of each sentence.
    """
    available = min(int(lengths[split.train].sum()) for split in full_splits)
    if curve and not sizes:
        sizes = splits.doubling_sizes(available)
    sizes = sorted(set(sizes))
    if sizes and not 0 < sizes[0] <= sizes[-1] <= available:
        raise InputError(
            Message(
                "sizes must lie between 1 and the {available:,} words to train on.",
                available=available,
            )
        )
    if sizes and samples * len(full_splits) < 2:
        raise InputError("a curve on one test set needs two samples or more for its intervals.")
    return {size: splits.samples(full_splits, lengths, size, samples, seed) for size in sizes}


def _systems(methods: Sequence[str], training: list[Corpus]) -> list[System]:
    """Each method alone, and with each set of translations if it can use aligned tags."""
    names = dict.fromkeys(untrained(method).method for method in methods)
    return [
        System(method, translations)
        for method, translations in product(names, _translation_sets(training))
        if not translations or method_named(method).uses_aligned_tags
    ]


class _Run(NamedTuple):
    """The result of training and testing one system on one split."""

    sentences: Array
    """The indices of the test sentences."""
    labels: Layer
    """The predicted label of each test word."""
    known: Array
    """For each test word, whether the tagger saw it in training."""
    correct: Array
    """For each test sentence, the number of words that were tagged correctly."""
    accuracy: float


@dataclass(frozen=True, eq=False)
class _Task:
    """One tagging task: the training and test sentences together, with their tags at one level."""

    name: str
    corpus: Corpus
    layers: tuple[str, ...]
    tagset: Tagset | None
    seed: int

    @classmethod
    def of(
        cls, parts: list[Corpus], level: str | None, tagset: Tagset | None, seed: int
    ) -> "_Task":
        _, layers = at_level(parts[0], level, tagset)
        if not level:
            layers = layers[:1]  # By default, only the main tags are learned.
        parts = [at_level(part, level, tagset)[0] for part in parts]
        for part in parts:
            if not part.has(layers[0]):
                raise InputError("these tags are not of the same kind as the others.", part.name)
        corpus = Corpus.concatenate(parts)
        needed_layers = {
            layer: corpus.layer(layer) for layer in (*layers, *aligned_tag_layers(corpus))
        }
        corpus = Corpus(corpus.forms, corpus.offsets, needed_layers, name=corpus.name)
        if tagset and level and level in tagset.levels:
            tagset = tagset.at_level(level)
        elif level and is_other_layer(level, tagset):
            tagset = None  # The tagset describes the parts of speech, and not this layer.
        return cls(level or layers[0], corpus, layers, tagset, seed)

    def labels(self, corpus: Corpus) -> Layer:
        """Each word's tags in all the task's layers as one string, or "" if it has no main tag."""
        joint = join_layers(corpus, self.layers)
        labels = []
        for value in joint.values:
            tags = value.split(SEPARATOR)
            labels.append(" ".join(filter(None, tags)) if tags[0] else "")
        return joint.recode(labels)

    def run(self, system: System, split: Split) -> _Run:
        """Train the system on the training part of the split, and test it on the other part."""
        from threadpoolctl import threadpool_limits

        corpus = with_only_aligned_tags(
            self.corpus, [ALIGNED_TAGS_PREFIX + name for name in system.clues]
        )
        train, test = map(corpus.select, split)
        if not train.has(self.layers[0]) or not test.has(self.layers[0]):
            raise InputError(
                Message("too few sentences have tags at the level {level}.", level=self.name),
                corpus.name,
            )
        # On one thread, floating-point sums are the same in a worker process as in the main one.
        with threadpool_limits(1):
            tagger = untrained(system.method, seed=self.seed)
            tagger.fit(Evidence.gold(train, self.layers), tagset=self.tagset)
            predicted = self.labels(tagger.tag(test, threads=1))
        gold = self.labels(test)
        has_gold = gold.where(bool)
        is_correct = (predicted.index_in(gold.values) == gold.ids) & has_gold
        correct = np.bincount(test.sentence_ids, is_correct, len(test))
        accuracy = float(is_correct.sum() / has_gold.sum())
        return _Run(split.test, predicted, tagger.knows(test), correct, accuracy)


def _run_all(jobs: list[tuple[_Task, System, Split]], workers: int | None) -> Iterator[_Run]:
    """Run the jobs in parallel processes. The results are in the order of the jobs."""
    from joblib import Parallel, cpu_count, delayed  # Imported here because it is slow to load.

    pool = Parallel(min(workers or cpu_count(), len(jobs)), return_as="generator", max_nbytes=None)
    runs = pool(delayed(_Task.run)(*job) for job in jobs)
    return iter(list(track(runs, "Comparing", len(jobs))))


def _summarise_level(
    task: _Task,
    systems: list[System],
    folds: int,
    curve_splits: dict[int, list[Split]],
    runs: Iterator[_Run],
) -> LevelResults:
    """The results of one task. Its runs are consumed from the iterator ``runs``.

    They come system by system: first a run for each fold, and then the runs of the learning curve.
    """
    results, curve, correct = [], [], []
    lengths = _tags_per_sentence(task.corpus, task.corpus.layer(task.layers[0]))
    for system in systems:
        fold_runs = list(islice(runs, folds))
        results.append(_system_score(task, system, fold_runs))
        correct.append(np.concatenate([run.correct for run in fold_runs]))
        for size, samples in curve_splits.items():
            words = np.mean([lengths[split.train].sum() for split in samples])
            accuracies = [run.accuracy for run in islice(runs, len(samples))]
            mean = float(np.mean(accuracies))
            low, high = mean_interval(accuracies)
            interval = (max(low, 0.0), min(high, 1.0))
            curve.append(CurvePoint(system, size, round(words), mean, interval, accuracies))
    differences = _pairwise_differences(results, np.array(correct), task.seed)
    tags, tags_per_word, tags_per_type = _ambiguity(task)
    return LevelResults(task.name, tags, tags_per_word, tags_per_type, results, differences, curve)


def _system_score(task: _Task, system: System, runs: list[_Run]) -> SystemScore:
    """One system's score on the test sentences of all folds together."""
    test = task.corpus.select(np.concatenate([run.sentences for run in runs]))
    predicted = Layer.concatenate([run.labels for run in runs])
    gold = test.with_layers(**{task.name: task.labels(test)})
    tagged = test.with_layers(**{task.name: predicted})
    known = np.concatenate([run.known for run in runs])
    return SystemScore(
        system, score(gold, tagged, (task.name,), known), [run.accuracy for run in runs]
    )


def _pairwise_differences(
    results: list[SystemScore], correct: Array, seed: int
) -> list[Difference]:
    """Test the difference between every two systems for significance.

    ``correct`` counts the correct words, and its shape is (systems, test sentences). We test and
    correct for all pairs, because the best system is only known after the results are seen.
    """
    ranking = np.argsort(-correct.sum(axis=1), kind="stable")
    better, worse = np.array(list(combinations(ranking, 2)), np.intp).reshape(-1, 2).T
    sentence_gains = (correct[better] - correct[worse]).T  # (test sentences, pairs)
    gains = sentence_gains.sum(axis=0) / results[0].score.words
    p_values = paired_test(sentence_gains, seed)
    corrected_p_values = holm(p_values)
    return [
        Difference(
            better=results[better[pair]].system,
            worse=results[worse[pair]].system,
            gain=float(gains[pair]),
            p=float(p_values[pair]),
            corrected_p=float(corrected_p_values[pair]),
        )
        for pair in range(len(better))
    ]


def _ambiguity(task: _Task) -> tuple[int, float, float]:
    """The number of tags, and the mean number of tags that a word has: per token and per type."""
    labels = task.labels(task.corpus)
    is_tagged = labels.where(bool)
    labels = labels.take(is_tagged).compact()
    types = word_types(task.corpus).take(is_tagged).compact()
    type_tag_pairs = np.unique(np.c_[types.ids, labels.ids], axis=0)
    tag_counts = np.bincount(type_tag_pairs[:, 0])
    return len(labels.values), float(tag_counts[types.ids].mean()), float(tag_counts.mean())


def _tagged_sentences(corpus: Corpus, layer: str | None) -> Corpus:
    """The sentences that have any tag in ``layer``, or by default in the main layer."""
    corpus, (main, *_) = at_level(with_fullest_tags(without_guesses(corpus)), layer)
    if not corpus.has(main):
        raise InputError("no tags were found.", corpus.name)
    return corpus.select(np.unique(corpus.sentence_ids[corpus.layer(main).where(bool)]))


def _translation_sets(parts: list[Corpus]) -> list[tuple[str, ...]]:
    """The sets of translations to try: none, each one alone, and all together."""
    names = sorted(
        {
            name.removeprefix(ALIGNED_TAGS_PREFIX)
            for part in parts
            for name in aligned_tag_layers(part)
        }
    )
    return list(dict.fromkeys([(), *((name,) for name in names), tuple(names)]))


def _warn_about_test_set(train: Corpus, test: Corpus) -> None:
    """Warn if the test text overlaps the training text, or lacks some of its aligned tags."""
    training_sentences = {tuple(sentence.words) for sentence in train}
    is_repeated = [tuple(sentence.words) in training_sentences for sentence in test]
    repeated = test.lengths[is_repeated].sum() / test.size
    if repeated > MAX_TEST_OVERLAP:
        notes.warning(
            Message(
                "{percent:.0f}% of the test text is also in the training text.",
                percent=100 * repeated,
            )
        )
    for clue in sorted(set(aligned_tag_layers(train)) - set(aligned_tag_layers(test))):
        notes.warning(
            Message(
                "The test text has no clues from {clue}.",
                clue=clue.removeprefix(ALIGNED_TAGS_PREFIX),
            )
        )


def _file_names(parts: list[Corpus]) -> str:
    """The names of the files without their folders, because reports are shared with others."""
    return ", ".join(dict.fromkeys(PurePath(part.name).name or "a corpus" for part in parts))
