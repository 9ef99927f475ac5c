"""What every method promises."""

import re

import numpy as np
import pytest
import toy
from click.testing import CliRunner

import baat
from baat.cli import main
from baat.corpus import Corpus
from baat.tagging.registry import method_names

METHODS = method_names(needs_gold=True)
TRAIN, TEST = toy.corpus(300), toy.corpus(100, seed=1)


@pytest.fixture(scope="module", params=sorted(METHODS))
def tagger(request, trained):
    return trained(TRAIN, request.param)


def test_help_lists_every_method():
    shown = CliRunner().invoke(main, ["train", "--help"]).output
    assert set(method_names()) <= set(re.findall(r"\w+", shown))


def test_it_learns(tagger):
    assert toy.accuracy(tagger.tag(TEST), TEST) > (0.7 if tagger.method == "baseline" else 0.95)


def test_probabilities_are_distributions_that_agree_with_the_tags(tagger):
    probabilities, tagged = tagger.probabilities(TEST), tagger.tag(TEST, confidence=True)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, atol=1e-4)
    chosen = tagged.tags.index_in(tagger.tags)
    np.testing.assert_allclose(tagged.confidence, probabilities[np.arange(TEST.size), chosen])
    assert np.mean(probabilities.argmax(axis=1) == chosen) > 0.97


def test_a_saved_tagger_is_the_same_and_so_is_one_trained_again(tagger, tmp_path):
    tagger.save(tmp_path / "a.baat")
    loaded = baat.load(tmp_path / "a.baat")
    np.testing.assert_array_equal(loaded.probabilities(TEST), tagger.probabilities(TEST))
    baat.train(TRAIN, method=tagger.method).save(tmp_path / "b.baat")
    assert (tmp_path / "a.baat").read_bytes() == (tmp_path / "b.baat").read_bytes()


def test_fit_starts_afresh(tagger):
    other = Corpus.from_sentences([["ŋa", "ɓe"]], [["A", "B"]])
    refitted = type(tagger)().fit(TRAIN).fit(other)
    assert list(refitted.tags) == ["A", "B"]
    assert refitted.tag(["ŋa", "ɓe"])[0].tags == ["A", "B"]


def test_batches_and_threads_do_not_change_the_result(tagger, monkeypatch):
    whole = tagger.tag(TEST).tags.tolist()
    monkeypatch.setattr(type(tagger), "batch_cells", 800)
    assert tagger.tag(TEST, threads=3).tags.tolist() == whole


def test_text_words_and_sentences_are_all_accepted(tagger):
    words = TEST[0].words
    expected = tagger.tag([words])[0].tags
    assert tagger.tag(words)[0].tags == tagger.tag(" ".join(words))[0].tags == expected
    assert [len(sentence) for sentence in tagger.tag([[], ["ሰላም"], []])] == [0, 1, 0]
    assert tagger.tag("").size == tagger.tag([]).size == 0
