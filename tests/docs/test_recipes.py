"""The recipes for a feature and a method. Those for a format and a screen are run by the tests of
their registries."""

import importlib
import sys
from pathlib import Path

import numpy as np
import toy
from manual import recipe

import baat
from baat.tagging import classic, registry
from baat.tagging.features import spelling

TRAIN, TEST = toy.corpus(300), toy.corpus(100, seed=1)


def entry(line, names):
    """What one line adds to a dictionary."""
    return eval(f"{{{line}}}", names).popitem()


def test_a_new_property_can_be_a_feature(monkeypatch):
    _commands, line = recipe("Add a feature")
    monkeypatch.setitem(spelling.PROPERTIES, *entry(line, {}))
    gold = baat.Corpus.from_sentences([["baat"], ["bat"]] * 20, [["NOUN"], ["VERB"]] * 20)
    tagger = baat.train(gold, features="long_vowel[0]")
    assert tagger.tag([["kaay"], ["kay"]]).tags.tolist() == ["NOUN", "VERB"]


def test_a_new_method_trains_saves_and_loads(monkeypatch, tmp_path):
    module, line = recipe("Add a method")
    (tmp_path / "last_letter.py").write_text(module, "utf-8")
    monkeypatch.setattr(classic, "__path__", [*classic.__path__, str(tmp_path)])
    monkeypatch.setitem(registry.METHODS, *entry(line, vars(registry).copy()))
    importlib.invalidate_caches()

    tagger = baat.train(TRAIN, method="last_letter")
    tagger.save(tmp_path / "my.baat")
    loaded = baat.load(tmp_path / "my.baat")
    del sys.modules[type(tagger).__module__]
    np.testing.assert_array_equal(loaded.probabilities(TEST), tagger.probabilities(TEST))
    assert baat.evaluate(loaded, TEST).accuracy > 0.5


def test_each_features_option_counts(baat_command):
    baat.write(TRAIN, "gold.conllu")
    baat_command("train", "gold.conllu", "--features", "default suffix3[-1]", "-o", "one.baat")
    repeated = "--features", "default", "--features", "suffix3[-1]"
    baat_command("train", "gold.conllu", *repeated, "-o", "two.baat")
    assert Path("one.baat").read_bytes() == Path("two.baat").read_bytes()
