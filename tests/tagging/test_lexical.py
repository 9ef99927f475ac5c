"""Lexicons as constraints, as evidence, and in place of gold."""

from pathlib import Path

import numpy as np
import pytest
import toy

import baat
from baat.corpus import Corpus, Layer, Lexicon
from baat.corpus.lexicon import Entry
from baat.formats.lexicons.reading import write_lexicon
from baat.tagging.registry import WITHOUT_GOLD, method_names

TRAIN, TEST = toy.corpus(300), toy.corpus(100, seed=1)
RAW = Corpus(TRAIN.forms, TRAIN.offsets)
SMALL = Lexicon.from_corpus(TRAIN.select(range(15)))
SENTENCE = ["zuzuka", "la", "zozoon", "la", "."]


@pytest.mark.parametrize("method", method_names(needs_gold=True))
def test_every_method_keeps_to_a_strict_lexicon(method, trained, tmp_path):
    plain = trained(TRAIN, method)
    words = Lexicon.of([("la", "ADP"), ("zuzuka", "VERB"), ("zuzuka", "PRON"), (".", "INTJ")])
    plain.with_lexicon(words, strict=True).save(tmp_path / "m.baat")
    tagger = baat.load(tmp_path / "m.baat")
    tags, probabilities = tagger.tag(SENTENCE)[0].tags, tagger.probabilities(SENTENCE)
    assert tags[0] in ("VERB", "PRON")
    assert (tags[1], tags[3], tags[4]) == ("ADP", "ADP", "PUNCT")  # It cannot give INTJ.
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, atol=1e-4)
    assert probabilities[1, tagger.tags.index("ADP")] == pytest.approx(1)
    assert plain.lexicon is None


def test_a_missing_sense_does_not_overrule_gold(toy_tagger):
    words = Lexicon.of([("la", "DET")])
    assert toy_tagger.with_lexicon(words).tag(SENTENCE)[0].tags[3] == "PRON"
    assert toy_tagger.with_lexicon(words, strict=True).tag(SENTENCE)[0].tags[3] == "DET"


@pytest.mark.parametrize("kind", ["complete", "example"])
def test_an_entry_informs_the_tag_of_an_unknown_word(kind):
    plain = baat.train(TRAIN, method="tnt")
    informed = plain.with_lexicon(Lexicon.of([Entry("zuz", "VERB", kind=kind)]))
    verb = plain.tags.index("VERB")
    assert informed.probabilities(["zuz"])[0, verb] > 5 * plain.probabilities(["zuz"])[0, verb]


def test_a_lexicon_chooses_among_the_labels_of_one_class(toy_tagger):
    tagger = toy_tagger.with_lexicon(Lexicon.of([("zuzuka", "NP")]), strict=True)
    assert toy_tagger.tag(SENTENCE)[0][0]["xpos"] == "NS"
    assert tagger.tag(SENTENCE)[0][0]["feats"] == "Number=Plur"


def test_rare_tags_of_a_large_tagset_can_be_asked_for():
    tags = Layer.of(f"{word.tag}.{len(word.form)}{word.form[0]}" for it in TRAIN for word in it)
    plain = baat.train(RAW.with_layers(xpos=tags))
    assert len(plain.tags) > 40
    for tag in plain.tags[::7]:
        tagger = plain.with_lexicon(Lexicon.of([("la", tag)]), strict=True)
        word = tagger.tag(SENTENCE, confidence=True)[0][1]
        assert (word.tag, word.confidence) == (tag, pytest.approx(1, abs=1e-4))


def test_a_lexicon_in_other_tags_is_refused(toy_tagger):
    with pytest.raises(baat.InputError, match="never learned these tags of the lexicon: ZZ"):
        toy_tagger.with_lexicon(Lexicon.of([("la", "ZZ")]))


def test_entries_are_evidence_even_for_a_tag_that_gold_lacks():
    words = Lexicon.of((f"{syllable}ruxx", "ADV") for syllable in toy.SYLLABLES)
    tagger = baat.train(TRAIN, lexicon=words)
    assert tagger.tag(["zoruxx"])[0].tags == ["ADV"]
    assert tagger.lexicon == words
    assert toy.accuracy(tagger.tag(TEST), TEST) > 0.95


@pytest.mark.parametrize("method", WITHOUT_GOLD)
def test_a_lexicon_and_raw_text_are_enough(method, tmp_path):
    baat.train(lexicon=SMALL, text=RAW, method=method).save(tmp_path / "m.baat")
    assert toy.accuracy(baat.load(tmp_path / "m.baat").tag(TEST), TEST) > 0.9


def test_commands(baat_command):
    baat.write(TRAIN, "gold.conllu")
    Path("raw.txt").write_text("\n".join(RAW.texts()), encoding="utf-8")
    Path("ADP.txt").write_text("la\n", encoding="utf-8")
    write_lexicon(SMALL, "small.xlsx")
    assert "ci\tADP\t1.0\tcomplete" in baat_command("lexicon", "--gold", "gold.conllu").stdout
    train = ["train", "--lexicon", "small.xlsx", "-o", "m.baat"]
    assert "--text" in baat_command(*train, status=1).output
    assert "graph, hmm2" in baat_command(*train, "--method", "tnt", status=1).output
    assert (
        "without gold" in baat_command(*train, "gold.conllu", "--method", "hmm2", status=1).output
    )
    baat_command(*train, "--text", "raw.txt")
    text = " ".join(SENTENCE)
    assert "la\t_\tDET" in baat_command("tag", "m.baat", input=text).stdout
    tagged = baat_command("tag", "m.baat", "--lexicon", "ADP.txt", "--strict", input=text)
    assert tagged.stdout.count("la\t_\tADP") == 2
    baat_command("train", "--from", "m.baat", "--lexicon", "ADP.txt", "-o", "n.baat")
    assert baat_command("tag", "n.baat", input=text).stdout == tagged.stdout
