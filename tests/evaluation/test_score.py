import json

import numpy as np
import pytest
import toy

import baat
from baat.corpus import Corpus, Tag
from baat.evaluation.score import score
from baat.evaluation.statistics import interval


def test_figures_of_a_known_case():
    words = [["a", "b", "c"], ["d"]]
    gold = Corpus.from_sentences(words, [["NOUN", "NOUN", "VERB"], ["NOUN"]])
    tagged = Corpus.from_sentences(words, [["NOUN", "VERB", "VERB"], ["NOUN"]])
    found = json.loads(score(gold, tagged, ("upos",), np.array([1, 0, 0, 1], bool)).to_json())
    assert (found["accuracy"], found["words"]) == (0.75, 4)
    assert (found["known"]["accuracy"], found["unknown"]["accuracy"]) == (1, 0.5)
    assert found["tags"]["VERB"] == {"words": 1, "precision": 0.5, "recall": 1, "f1": 2 / 3}
    assert found["confusions"] == [
        {"gold": "NOUN", "predicted": "VERB", "words": 1, "error_ratio": 1 / 3, "affected": 0.25}
    ]


def test_the_interval_covers_the_truth_when_errors_cluster():
    rng, lengths = np.random.default_rng(0), np.full(100, 20)
    ranges = [interval(rng.binomial(20, rng.beta(4, 1, 100)), lengths) for _ in range(400)]
    assert 0.91 < np.mean([low < 0.8 < high for low, high in ranges]) < 0.99


def test_gold_in_another_tagset_is_refused(toy_tagger):
    with pytest.raises(baat.InputError, match="not the tagger's"):
        baat.evaluate(toy_tagger, Corpus.from_sentences([["a"]], [["ZZ"]]))


def test_gold_is_mapped_as_the_training_data_was():
    tagger = baat.train(toy.corpus(200), level="universal")
    found = baat.evaluate(tagger, toy.corpus(50, seed=1))
    assert "PROPN" not in found.tags
    assert found.accuracy > 0.97


def test_both_sides_are_mapped_to_a_coarser_level(toy_tagger):
    gold = Corpus.from_sentences([["muka", "guoon"]], [["PROPN", "AUX"]])
    assert baat.evaluate(toy_tagger, gold).accuracy == 0
    assert baat.evaluate(toy_tagger, gold, level="universal").accuracy == 1


def test_a_universal_tagger_is_scored_through_the_golds_own_tagset(toy_tagger):
    tagset = baat.Tagset("own", {it[0]: Tag(levels={"upos": it}) for it in ("NOUN", "VERB")})
    gold = Corpus.from_sentences([["muka", "guoon"]], [["N", "V"]])
    for level in None, "upos":
        assert baat.evaluate(toy_tagger, gold, tagset=tagset, level=level).accuracy == 1


def test_a_level_that_the_tagger_lacks_is_not_blamed_on_the_gold():
    gold = toy.corpus(20)
    with pytest.raises(baat.InputError, match="tagger's output: this has no XPOS"):
        baat.evaluate(baat.train(gold, level="upos"), gold, level="xpos")


def test_paths_serve_as_well_as_objects(toy_tagger, tmp_path):
    gold = toy.corpus(30, seed=3)
    toy_tagger.save(tmp_path / "my.baat")
    baat.write(gold, tmp_path / "gold.conllu")
    from_files = baat.evaluate(tmp_path / "my.baat", tmp_path / "gold.conllu")
    assert from_files == baat.evaluate(toy_tagger, gold)
    assert baat.evaluate(tmp_path / "my.baat", gold, raw=True).given_words == from_files.accuracy
    both = baat.evaluate(tmp_path / "my.baat", gold, other=toy_tagger, mode="utility")
    assert list(both.systems) == ["my.baat", "other"]
    assert both.accuracy >= from_files.accuracy


@pytest.mark.parametrize(
    ("settings", "flags", "in_python", "in_terminal"),
    [
        ({"raw": True, "level": "upos"}, "--raw --level upos", "no `level=`", "no --level"),
        ({"raw": True, "mode": "utility"}, "--raw --mode utility", "`raw=` scores", "--raw scores"),
        ({"text": "a.txt"}, "--text a.txt", "`mode=` or `other=`", "--mode or --with"),
    ],
)
def test_settings_that_do_not_go_together_are_refused(
    baat_command, toy_tagger, settings, flags, in_python, in_terminal
):
    toy_tagger.save("my.baat")
    with pytest.raises(baat.InputError, match=in_python):
        baat.evaluate("my.baat", "gold.conllu", **settings)
    result = baat_command("evaluate", "my.baat", "gold.conllu", *flags.split(), status=1)
    assert in_terminal in result.stderr
