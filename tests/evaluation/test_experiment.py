from itertools import product

import numpy as np
import pytest
import toy
from scipy import stats

import baat
from baat.corpus import Corpus
from baat.evaluation.comparison import splits
from baat.evaluation.statistics import holm, mean_interval, paired_test
from baat.progress import reporter

GOLD, TEST = toy.corpus(60), toy.corpus(40, seed=1)


def compare(gold=GOLD, **design):
    return baat.compare(gold, **{"methods": ["baseline", "hmm"], "workers": 1, **design})


@pytest.mark.parametrize("seed", [None, 3])
def test_each_sentence_is_tested_once_and_never_trained_on_then(seed):
    folds = splits.cross_validation(23, 5, seed)
    assert sorted(np.concatenate([it.test for it in folds])) == list(range(23))
    assert all(sorted([*it.train, *it.test]) == list(range(23)) for it in folds)
    assert (folds[0].test.tolist() == [0, 1, 2, 3, 4]) == (seed is None)


def test_samples_are_nested_and_of_about_the_size_asked():
    folds = splits.cross_validation(len(GOLD), 3)
    small, large = (splits.samples(folds, GOLD.lengths, size, 2, 0) for size in (50, 150))
    assert len({tuple(it.train) for it in small}) == 6
    for few, many in zip(small, large, strict=True):
        assert set(few.train) < set(many.train) - set(many.test)
        assert abs(GOLD.lengths[many.train].sum() - 150) <= GOLD.lengths.max() / 2
    assert splits.doubling_sizes(2100) == [250, 500, 1000, 2100]


def test_randomisation_agrees_with_trying_every_swap():
    differences = np.array([[2, 1, 0, 3, -1, 1, 2, -1, 1, 1], [0] * 10], float).T
    sums = np.array(list(product([-1, 1], repeat=10))) @ differences
    exact = (abs(sums) >= abs(differences.sum(axis=0))).mean(axis=0)
    assert paired_test(differences) == pytest.approx(exact, abs=0.01)
    assert (paired_test(differences, 4) == paired_test(differences, 4)).all()


def test_holm_and_student():
    assert holm(np.array([0.04, 0.01, 0.03, 0.9])) == pytest.approx([0.09, 0.04, 0.09, 0.9])
    runs = [0.8, 0.83, 0.79, 0.9]
    assert mean_interval(runs) == pytest.approx(stats.ttest_1samp(runs, 0).confidence_interval())


@pytest.mark.parametrize(("level", "layer"), [("xpos", "xpos"), ("feats", "all")])
def test_a_fixed_split_scores_as_train_and_evaluate_do(level, layer):
    few = toy.corpus(3)
    found = compare(few, test=TEST, levels=[level]).levels[0].results[1].score
    expected = baat.evaluate(baat.train(few, method="hmm", level=level), TEST)
    assert found.accuracy == expected.layers[layer] < 1
    assert (found.words, found.unknown.words) == (TEST.size, expected.unknown.words)


def test_cross_validation_pools_its_folds_and_reports_progress():
    steps = []
    token = reporter.set(lambda *step: steps.append(step))
    level = compare(folds=4).levels[0]
    reporter.reset(token)
    sizes = GOLD.lengths.reshape(4, -1).sum(axis=1)
    for result in level.results:
        assert result.score.accuracy == pytest.approx(np.average(result.folds, weights=sizes))
    (difference,) = level.differences
    baseline, hmm = (result.score.accuracy for result in level.results)
    assert (str(difference.better), difference.gain) == ("hmm", pytest.approx(hmm - baseline))
    assert difference.corrected_p < 0.01
    assert steps[-1] == ("Comparing", 8, 8)


def test_any_number_of_workers_gives_the_same_result():
    design = {"methods": ["tnt", "crf"], "folds": 2, "sizes": [40], "shuffle": True}
    assert compare(**design).to_json() == compare(**design, workers=2).to_json()


def test_a_curve_rises():
    level = compare(test=TEST, methods=["hmm"], sizes=[300, 20], samples=3).levels[0]
    few, many = level.curve
    assert (few.size, len(few.runs)) == (20, 3)
    assert few.interval[0] < few.accuracy < many.accuracy


def test_ambiguity_and_words_without_a_tag():
    words, tags = [["la", "la", "gis"], ["La", "ci"], ["x"]], [["D", "P", "V"], ["D", ""], [""]]
    found = compare(Corpus.from_sentences(words, tags), folds=2)
    level = found.levels[0]
    assert (level.tags, level.tags_per_word, level.tags_per_type) == (3, 7 / 4, 3 / 2)
    assert (found.sentences, level.best.score.words) == (2, 4)


def test_testing_on_the_training_text_is_noted(caplog):
    compare(test=GOLD)
    assert "100% of the test text is also in the training text" in caplog.text


@pytest.mark.parametrize(
    ("design", "message"),
    [
        ({"folds": 61}, "61 folds of 60"),
        ({"methods": ["brill"]}, "no method 'brill'"),
        ({"levels": ["fine"]}, "no level 'fine'"),
        ({"sizes": [5000]}, "words to train on"),
        ({"test": TEST, "sizes": [50], "samples": 1}, "two samples"),
        ({"test": Corpus.from_sentences([["a"]], [["Q"]])}, "not of the same kind"),
        ({"gold": Corpus.from_sentences([["a"]])}, "no tags"),
        ({"gold": []}, "at least one file"),
    ],
)
def test_a_design_that_cannot_work_is_refused(design, message):
    with pytest.raises(baat.InputError, match=message):
        compare(**design)
