"""Feature templates are data. Adding one changes no stored model."""

from pathlib import Path

import numpy as np
import pytest
import toy

import baat
from baat.corpus import Corpus
from baat.storage import container
from baat.tagging import Crf, Evidence, Tagger
from baat.tagging.features import released, spelling, templates
from baat.tagging.features.extractor import FeatureExtractor
from baat.tagging.features.templates import Templates
from baat.tagging.linear import word_scores
from baat.tagging.registry import METHODS, method_names

STORED = Path(__file__).parents[1] / "stored"
TRAIN, TEST = toy.corpus(60), toy.corpus(30, seed=1)
NEW = ["vowels[0]", "suffix3[-1]", "shape[-2]", "vowels[-1]+word[0]+usual[1]+kind[2]"]


@pytest.fixture(params=["first", "middle", "last"])
def extend(request, monkeypatch):
    """Adds a property and some default templates, as a contributor would."""

    def edit():
        vowels = {"vowels": lambda word: sum(letter in "aeɛioɔu" for letter in word)}
        old = spelling.PROPERTIES
        properties = old | vowels if request.param == "last" else vowels | old
        monkeypatch.setattr(spelling, "PROPERTIES", properties)
        names = templates.DEFAULT.split()
        place = {"first": 0, "middle": len(names) // 2, "last": len(names)}[request.param]
        monkeypatch.setattr(templates, "DEFAULT", " ".join([*names[:place], *NEW, *names[place:]]))

    return edit


def test_new_defaults_change_no_saved_model(extend, tmp_path):
    baat.train(TRAIN).save(tmp_path / "usual.baat")
    baat.train(TRAIN, features="default hyphenated[1] prefix3[-1]").save(tmp_path / "own.baat")
    paths = [STORED / f"format1-{name}.baat" for name in ("crf", "svm", "neural", "taught")]
    paths += tmp_path.iterdir()
    text = baat.read(STORED / "format1-text.txt")
    before = [baat.load(path).probabilities(text) for path in paths]
    extend()
    for path, probabilities in zip(paths, before, strict=True):
        np.testing.assert_array_equal(baat.load(path).probabilities(text), probabilities)


def test_a_new_tagger_has_the_new_defaults_and_keeps_them(extend, monkeypatch, tmp_path):
    extend()
    tagger = baat.train(TRAIN)
    assert set(NEW) < set(tagger.templates.names)
    tagger.save(tmp_path / "new.baat")
    monkeypatch.setattr(templates, "DEFAULT", "word")
    loaded = baat.load(tmp_path / "new.baat")
    np.testing.assert_array_equal(loaded.probabilities(TEST), tagger.probabilities(TEST))
    assert toy.accuracy(loaded.tag(TEST), TEST) > 0.95


@pytest.mark.parametrize(
    "names",
    ["word[2] suffix2 word[-1]+kind[0] shape[-1] hyphenated[1] word", "word[1]", "word+word[1]"],
)
def test_training_and_tagging_agree_in_any_order(names):
    features, seen = FeatureExtractor.learn(Evidence.gold(TEST), templates=Templates(names))
    weights = np.random.default_rng(0).normal(size=(len(features), 9)).astype(np.float32)
    weights[0] = 0
    ids = seen.ids(np.arange(TEST.size))
    assert ids.shape[1] == len(names.split())
    assert ids.any(axis=0).all()
    np.testing.assert_array_equal(features.extract(TEST).ids(np.arange(TEST.size)), ids)
    np.testing.assert_allclose(word_scores(weights, seen), weights[ids].sum(axis=1), atol=1e-4)


@pytest.mark.parametrize("method", method_names(uses_features=True))
def test_an_added_feature_is_learned(method, trained):
    words = [a + b for a in toy.SYLLABLES[::7] for b in toy.SYLLABLES[3::11]]
    rng = np.random.default_rng(0)

    def corpus(stems):
        forms = [stem + other for stem in stems for other in (stem, rng.choice(words[:5]))]
        tags = [["TWICE" if form[:4] == form[4:] else "ONCE"] for form in forms]
        return Corpus.from_sentences([[form] for form in forms], tags)

    gold, unseen = corpus(words[5::2]), corpus(words[6::2])
    tagger = trained(gold, method, features=["word", "reduplicated"])
    assert tagger.tag(unseen).tags.tolist() == unseen.tags.tolist()
    without = trained(gold, method, features="word") if method != "neural" else None
    assert not without or toy.accuracy(without.tag(unseen), unseen, "xpos") < 0.6


@pytest.mark.parametrize("method", ["crf", "svm"])
def test_templates_that_match_no_word_still_give_a_tagger(method):
    assert baat.train(TRAIN, method=method, features="trigram11").tag(TEST).size == TEST.size


def test_the_first_release_refuses_only_the_models_that_it_would_misread():
    """It looks up the saved name of the method, and reads no templates."""
    usual = baat.train(TRAIN, features=reversed(released.SALTS))
    assert usual.state()["method"] == "crf"
    own = baat.train(TRAIN, features=["default", "suffix3[-1]"])
    svm = baat.train(TRAIN, method="svm", features="word")
    for tagger in own, svm, Crf(start=own, features=released.SALTS).fit(TRAIN):
        assert tagger.state()["method"] not in METHODS
        assert Tagger.from_state(tagger.state()).method == tagger.method


def test_a_model_with_a_property_that_this_baat_lacks_is_refused(monkeypatch, tmp_path):
    baat.train(TRAIN, features="word hyphenated[1]").save(tmp_path / "a.baat")
    monkeypatch.delitem(spelling.PROPERTIES, "hyphenated")
    with pytest.raises(baat.InputError, match=r"a.baat: this model needs the feature hyphenated\["):
        baat.load(tmp_path / "a.baat")


def test_saved_templates_are_not_trusted(tmp_path):
    state = baat.train(TRAIN).state()
    state["model"]["features"]["templates"] = ["word[7]"]
    container.save(tmp_path / "a.baat", "tagger", state)
    with pytest.raises(baat.InputError, match=r"a\.baat: this model needs"):
        baat.load(tmp_path / "a.baat")


def test_names_have_one_spelling_and_salts_differ():
    found = Templates(["word[+1]+kind, suffix3", "suffix3[0]"])
    assert found.names == ("suffix3[0]", "word[1]+kind[0]")
    names = [f"{name}[{at}]" for name in ("word", "suffix3", "hyphenated") for at in range(-2, 3)]
    assert len({template.salt for template in Templates(names).all}) == len(names)


@pytest.mark.parametrize(
    ("settings", "error"),
    [
        ({"features": "sufix3"}, "no feature 'sufix3'. Did you mean suffix3"),
        ({"features": "word[3]"}, "Positions go from -2 to 2"),
        ({"features": "word[-1]+"}, "Write features like these"),
        ({"features": ","}, "at least one"),
        ({"features": "word", "method": "tnt"}, "only crf, svm, maxent and neural use feature"),
    ],
)
def test_wrong_names_are_explained(settings, error):
    with pytest.raises(baat.InputError, match=error):
        baat.train(TRAIN, **settings)
