"""Methods are found by name, and by what they can do."""

import inspect
import subprocess
import sys

import numpy as np
import pytest
import toy

import baat
from baat.corpus import Lexicon
from baat.corpus.lexicon import Entry
from baat.tagging import Crf, Tagger, train_tagger
from baat.tagging.registry import METHODS, method_names

GOLD = toy.corpus(30)


@pytest.fixture
def restored_registry():
    before = dict(METHODS)
    yield
    METHODS.clear()
    METHODS.update(before)


def test_the_registry_is_read_without_numpy():
    code = "import sys, baat.tagging.registry; sys.exit(bool({'numpy', 'numba'} & {*sys.modules}))"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("name", method_names(needs_gold=True))
def test_what_is_declared_is_true_of_the_class(name):
    tagger = METHODS[name].load()
    parameters = inspect.signature(tagger).parameters
    assert tagger.method == name
    assert METHODS[name].builds_on_tagger == ("start" in parameters)
    assert METHODS[name].uses_features == ("features" in parameters)


def test_a_subclass_is_found_by_train_load_and_compare(restored_registry, tmp_path):
    class First(Tagger, uses_raw_text=True):
        method = "first"

        def __init__(self, *, seed=0): ...
        def _fit(self, evidence, text): ...
        def _restore(self, state): ...

        def _state(self):
            return {}

        def _best(self, corpus):
            return np.zeros(corpus.size, np.int32)

        def _probabilities(self, corpus):
            return np.eye(len(self.tags), dtype=np.float32)[self._best(corpus)]

    assert method_names(needs_gold=True, uses_raw_text=True) == ("crf", "neural", "first")
    baat.train(GOLD, method="first").save(tmp_path / "a.baat")
    assert baat.load(tmp_path / "a.baat").tag(["bi"])[0].tags == ["ADP"]
    compared = baat.compare(GOLD, methods=["first"], folds=2, workers=1)
    assert compared.levels[0].best.system.method == "first"
    del METHODS["first"]
    with pytest.raises(baat.InputError, match=r"a\.baat: this was made by a newer baat"):
        baat.load(tmp_path / "a.baat")


def test_a_subclass_can_do_what_its_parent_can(restored_registry, toy_tagger):
    class Mine(Crf):
        method = "mine"

    tagger = baat.train(GOLD, method="mine", start=toy_tagger)
    assert (type(tagger), tagger.layers) == (Mine, ("upos", "xpos", "feats"))


def test_train_tagger_returns_a_finished_tagger(tmp_path):
    tokeniser, glosses = baat.Tokeniser(abbreviations=("Dr.",)), {"fra": {"bi": "le"}}
    train_tagger(
        Crf(),
        GOLD,
        lexicon=Lexicon.of([Entry("waaw", "INTJ")]),
        tokeniser=tokeniser,
        glosses=glosses,
        provenance={"made by": "a test"},
    ).save(tmp_path / "a.baat")
    loaded = baat.load(tmp_path / "a.baat")
    assert (loaded.tokeniser, loaded.glosses) == (tokeniser, glosses)
    assert loaded.provenance == {"made by": "a test"}
    assert "INTJ" in loaded.tags
    assert list(loaded.lexicon.words) == ["waaw"]


def test_train_takes_paths_and_a_language(toy_tagger, tmp_path):
    toy_tagger.save(tmp_path / "start.baat")
    (tmp_path / "short.txt").write_text("Dr.\n")
    rows = ["fr\two", *("\t".join(pair) for pair in toy.pairs(30))]
    (tmp_path / "pairs.tsv").write_text("\n".join(rows), "utf-8")
    tagger = baat.train(
        GOLD,
        start=tmp_path / "start.baat",
        abbreviations=tmp_path / "short.txt",
        text=tmp_path / "pairs.tsv",
        language="wo",
    )
    assert tagger.start.labels == list(toy_tagger.labels)
    assert tagger.tag("Dr. Muɓa")[0].words == ["Dr.", "Muɓa"]
    assert "en" not in tagger._features.statistics.words
    assert "!" in tagger._features.statistics.words
