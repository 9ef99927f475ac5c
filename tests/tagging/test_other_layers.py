"""Any categorical layer can be trained, such as named entities."""

import re

import numpy as np
import pytest
import toy

import baat
from baat.corpus import Corpus, Layer, at_level
from baat.corpus.tagsets import bio
from baat.corpus.tagsets.levels import with_only_level
from baat.formats.tables.writing import write_table
from baat.tagging import Tagger
from baat.tagging.registry import method_names

SPANS = {"PROPN": "B-PER", "NOUN": "B-THING", "DET": "I-THING"}


def with_entities(corpus):
    tags = corpus.tags
    return corpus.with_layers(ner=tags.recode(SPANS.get(tag, "O") for tag in tags.values))


GOLD, TEST = with_entities(toy.corpus(200)), with_entities(toy.corpus(40, seed=1))


@pytest.mark.parametrize("method", method_names(needs_gold=True))
def test_every_method_learns_a_layer_and_leaves_the_others(method, trained, tmp_path):
    trained(GOLD, method, level="ner").save(tmp_path / "ner.baat")
    tagger = baat.load(tmp_path / "ner.baat")
    given = toy.corpus(40, seed=1).with_layers(misc=Layer.filled("Confidence=0.50", TEST.size))
    tagged = tagger.tag(given)
    assert tagger.layers == ("ner",)
    assert toy.accuracy(tagged, TEST, "ner") > (0.7 if method == "baseline" else 0.93)
    assert all(tagged.layer(name) is layer for name, layer in given.layers.items())
    assert tagged.tags.tolist() == tagged.layer("ner").tolist()
    assert tagger.tag(["bi", "bi"]).layer("ner")[0] != "I-THING"
    assert tagger.tag([]).size == 0


def conllu(path, change):
    baat.write(GOLD, path)
    path.write_text(change(path.read_text("utf-8")), "utf-8")


def table(path):
    rows = [("sentence", "word", "tag", "NER")]
    for number, sentence in enumerate(GOLD, 1):
        rows += [(number, word.form, word.tag, word["ner"]) for word in sentence]
    write_table(path, rows)


def without_tags(text):
    return re.sub(r"(?m)^(\d+\t[^\t]+)(\t[^\t]+){4}", r"\1\t_\t_\t_\t_", text)


def plain(text):
    return text.replace("ner=", "NER=")


FILES = {
    "layer.conllu": lambda path: conllu(path, str),
    "plain.conllu": lambda path: conllu(path, plain),
    "only-spans.conllu": lambda path: conllu(path, lambda text: plain(text).replace("NER=O", "_")),
    "no-pos.conllu": lambda path: conllu(path, lambda text: without_tags(plain(text))),
    "two-columns.txt": lambda path: baat.write(
        with_only_level(GOLD, "ner"), path, format="columns"
    ),
    "table.tsv": table,
    "table.csv": table,
    "table.xlsx": table,
}


@pytest.mark.parametrize("name", FILES)
def test_the_layer_is_found_in_files(name, tmp_path):
    FILES[name](tmp_path / name)
    tagger = baat.train(tmp_path / name, level="NER", method="tnt")
    expected = baat.train(GOLD, level="ner", method="tnt")
    assert tagger.provenance["level"] == "ner"
    np.testing.assert_array_equal(tagger.probabilities(TEST), expected.probabilities(TEST))


def test_the_tags_of_a_corpus_are_those_of_the_last_tagger(toy_tagger):
    entities = baat.train(with_only_level(GOLD, "ner"), method="baseline")
    assert entities.layers == ("ner",)
    assert toy_tagger.tag(entities.tag(TEST)).tag_layer == "upos"
    assert baat.train(entities.tag(TEST)).layers == ("ner",)


def test_it_builds_on_a_part_of_speech_tagger(toy_tagger):
    tagger = baat.train(GOLD, level="ner", start=toy_tagger)
    assert set(tagger.tags) == {"O", *SPANS.values()}
    assert toy.accuracy(tagger.tag(TEST), TEST, "ner") > 0.95


def test_spans_are_mended_only_if_the_gold_begins_them_with_b():
    def tagged(*tags):
        gold = Corpus.from_sentences([["a", "b", "c", "b"]] * 3)
        gold = gold.with_layers(ner=Layer.of([*tags] * 3))
        state = baat.train(gold, level="ner", method="baseline").state()
        return Tagger.from_state(state).tag([["a"], ["b", "b"]]).layer("ner").tolist()

    assert tagged("B-X", "I-X", "B-X", "I-X") == ["B-X", "B-X", "I-X"]
    assert tagged("O", "I-X", "O", "I-X") == ["O", "I-X", "I-X"]  # IOB1


def test_a_span_does_not_continue_after_o_another_type_or_a_sentence_end():
    tags = Layer.of(["I-A", "I-A", "O", "I-A", "I-B", "I-B", "B-A", "B-B"])
    ids = bio.repair_tags(tags.values, tags.ids, np.array([0, 5, 5, 8, 8]))
    expected = ["B-A", "I-A", "O", "B-A", "B-B", "B-B", "B-A", "B-B"]
    assert Layer(tags.values, ids).tolist() == expected


def test_words_without_a_value_are_pointed_out(caplog):
    tags = GOLD.tags.recode("fra" if tag == "PROPN" else "" for tag in GOLD.tags.values)
    baat.train(GOLD.with_layers(lang=tags), level="lang", method="baseline")
    assert "Words with no value in the layer lang" in caplog.text


@pytest.mark.parametrize("level", ["chunk", "space", "UPOS"])
def test_an_unknown_level_lists_the_layers(level):
    with pytest.raises(baat.InputError, match="Choose from: upos, xpos, feats, universal, ner"):
        at_level(GOLD, level)


def test_the_keys_of_misc_are_listed_too():
    corpus = toy.corpus(1)
    corpus = corpus.with_layers(misc=Layer.filled("Lang=wo|SpaceAfter=No", corpus.size))
    with pytest.raises(baat.InputError, match=r"universal, lang\."):
        at_level(corpus, "language")


def test_a_tagset_checks_the_layer():
    with pytest.raises(baat.InputError, match=r"'(O|B-\w+)' is not"):
        baat.train(GOLD, level="ner", tagset="upos")


def test_a_corpus_reduced_to_a_layer_has_it_as_its_tags():
    assert with_only_level(GOLD, "ner").tags.tolist() == GOLD.layer("ner").tolist()
