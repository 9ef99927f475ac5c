"""Training on top of a tagger in another tagset, and files that mark a held-out sample."""

from dataclasses import replace

import numpy as np
import pytest
import toy

import baat
from baat import Corpus, InputError
from baat.annotation.suggestions import likely_tags
from baat.corpus import Lexicon, Tagset
from baat.corpus.held_out import MARK

NAMES = {"NOUN": "n", "VERB": "v", "DET": "d", "PUNCT": "p"}
OWN = Tagset.from_state({"tags": {own: {"upos": upos} for upos, own in NAMES.items()} | {"i": {}}})


def test_tags_that_the_first_sentence_lacks_stay_possible_across_tagsets(toy_tagger):
    gold = Corpus.from_sentences([["ɓaoon", "."]], [["v", "p"]])
    assert set(baat.train(gold, start=toy_tagger, tagset=OWN).tags) == set(OWN)


@pytest.mark.parametrize("level", [None, "upos"])
def test_no_tag_outside_the_tagset_is_inherited(toy_tagger, level):
    few = Tagset.from_state({"tags": {"NOUN": {}, "VERB": {}, "PUNCT": {}}})
    gold = Corpus.from_sentences([["ɓaoon", "."]], [["VERB", "PUNCT"]])
    assert set(baat.train(gold, start=toy_tagger, tagset=few, level=level).tags) == set(few)


def test_without_gold_a_tagger_is_given_another_tagset(toy_tagger, tmp_path):
    baat.train(start=toy_tagger, tagset=OWN).save(tmp_path / "own.baat")
    text = toy.corpus(30, seed=4).untagged()
    given = baat.load(tmp_path / "own.baat").tag(text).layer("xpos").tolist()
    pairs = zip(toy_tagger.tag(text).tags.tolist(), given, strict=True)
    assert np.mean([NAMES[upos] == own for upos, own in pairs if upos in NAMES]) > 0.98
    with pytest.raises(InputError, match="stands for any"):
        baat.train(start=toy_tagger, tagset=Tagset.from_state({"tags": {"a": {}, "b": {}}}))


def test_without_gold_a_lexicon_can_give_a_new_tag_of_the_tagset(toy_tagger):
    tagger = baat.train(start=toy_tagger, tagset=OWN, lexicon=Lexicon.of([("waaw", "i")]))
    assert tagger.tag(["waaw", "."])[0].tags == ["i", "p"]


def test_the_first_suggestion_is_on_the_best_path():
    tagger, text = baat.train(toy.corpus(3)), toy.corpus(400, seed=2).untagged()
    tags = tagger.tag(text).tags.tolist()
    assert tags != [tagger.tags[best] for best in tagger.probabilities(text).argmax(axis=1)]
    assert [likely[0][0] for likely in likely_tags(tagger, text)] == tags


@pytest.fixture
def files(baat_command):
    gold = toy.corpus(80)
    baat.write(replace(gold, comments=[""] * 60 + [MARK] * 20), "marked.conllu")
    baat.write(gold.select(range(60)), "training.conllu")
    baat.write(replace(gold.select(range(60, 80)), comments=[MARK] * 20), "sample.conllu")


def test_a_marked_file_trains_on_one_part_and_scores_on_the_other(baat_command, files, tmp_path):
    assert "held out: 20." in baat_command("train", "marked.conllu", "-o", "a.baat").stderr
    baat_command("train", "training.conllu", "-o", "b.baat")
    assert (tmp_path / "a.baat").read_bytes() == (tmp_path / "b.baat").read_bytes()
    for options in (), ("--raw",), ("--mode", "utility"):
        whole, sample = (
            baat_command("evaluate", "a.baat", name, *options)
            for name in ("marked.conllu", "sample.conllu")
        )
        assert whole.stdout == sample.stdout
        assert "20 of 80" in whole.stderr
        assert sample.stderr == ""


def test_a_flattering_score_is_remarked(baat_command, files):
    assert "all sentences" in baat_command("train", "sample.conllu", "-o", "a", status=1).stderr
    baat_command("train", "marked.conllu", "--include-held-out", "-o", "a.baat")
    assert baat.load("a.baat").provenance["words"] == toy.corpus(80).size
    assert "too high" in baat_command("evaluate", "a.baat", "marked.conllu").stderr
    assert "seen every word" in baat_command("evaluate", "a.baat", "training.conllu").stderr
