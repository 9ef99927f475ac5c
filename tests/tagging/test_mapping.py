"""``in_tagset``: any tagger gives the tags of the user's tagset."""

from dataclasses import replace

import numpy as np
import pytest

import baat
from baat.annotation.preannotation import readings
from baat.corpus import Corpus, Lexicon, Tagset
from baat.corpus.tagsets.examples import example_lexicon, punctuation_tags
from baat.corpus.tagsets.mapping import Row, apply_edits
from baat.errors import InputError
from baat.tagging import in_tagset

SENTENCES = [
    "muka/NOUN bi/DET guoon/VERB ,/PUNCT tala/NOUN gi/DET wax/VERB ./PUNCT",
    "tala/NOUN ab/DET wax/VERB Awa/PROPN !/PUNCT",
    "Awa/PROPN guoon/VERB muka/NOUN yi/DET ./PUNCT",
]
TAGS = {
    "COLON": {"upos": "PUNCT", "examples": [":"]},
    "COMMA": {"upos": "PUNCT", "examples": [","]},
    "STOP": {"upos": "PUNCT", "examples": [".", "?"]},
    "DEF": {"upos": "DET", "examples": ["bi (the)"], "open": False},
    "INDEF": {"upos": "DET", "examples": ["ab (a)"], "open": False},
    "MODAL": {"upos": "VERB", "examples": ["war"], "open": False},
    "V": {"upos": "VERB", "examples": ["guoon"], "open": True},
    "N": {"upos": "NOUN", "examples": ["muka"], "open": True},
}
OWN = Tagset.from_state({"name": "own", "tags": TAGS})
TEXT = "Tala ab wax , muka bi guoon Awa ."
EXPECTED = ["N", "INDEF", "V", "COMMA", "N", "DEF", "V", "N", "STOP"]


@pytest.fixture(scope="module")
def gold():
    pairs = [[word.split("/") for word in sentence.split()] for sentence in SENTENCES * 10]
    corpus = Corpus.from_sentences([[word for word, _ in sentence] for sentence in pairs])
    tags = baat.corpus.Layer.of([tag for sentence in pairs for _, tag in sentence])
    return corpus.with_layers(upos=tags)


@pytest.fixture(scope="module")
def universal(gold):
    return baat.train(gold)


def tags_of(tagger, text=TEXT):
    return tagger.tag(text.split()).layer(tagger.layers[0]).tolist()


def test_examples_get_their_tag_and_other_words_the_open_class(universal, gold, tmp_path):
    tagger = in_tagset(universal, OWN, text=gold)
    assert tags_of(tagger) == EXPECTED
    tagger.save(tmp_path / "own.baat")
    probabilities = baat.load(tmp_path / "own.baat").probabilities(TEXT.split())
    assert np.array_equal(probabilities, tagger.probabilities(TEXT.split()))
    assert np.allclose(probabilities.sum(axis=1), 1)
    wax = dict(zip(tagger.tags, probabilities[2], strict=True))
    assert wax["V"] > wax["MODAL"] > 0.01


def test_an_example_overrules_the_class_and_context_chooses_among_its_tags(universal):
    tags = TAGS | {"REL": {"upos": "PRON", "examples": ["bi", "gi"]}}
    tagger = in_tagset(universal, Tagset.from_state({"tags": tags}))
    assert tags_of(tagger, "muka bi guoon , tala gi wax .")[1::4] == ["DEF", "REL"]


@pytest.mark.parametrize("unmapped", [list(TAGS), ["COMMA", "V", "INDEF"]])
def test_a_tag_without_upos_gets_the_class_of_its_examples(universal, gold, unmapped):
    tags = {
        code: replace(tag, levels={}) if code in unmapped else tag for code, tag in OWN.tags.items()
    }
    assert tags_of(in_tagset(universal, replace(OWN, tags=tags), text=gold)) == EXPECTED


def test_a_word_never_gets_the_tag_of_a_punctuation_mark(universal):
    # The base tagger has learned that a sentence ends in punctuation.
    words = ["Awa", "wax", "tala", "gi", "q"]
    assert universal.probabilities(words)[-1, universal.tags.index("PUNCT")] > 0.02
    offered = readings(baat.preannotate(Corpus.from_sentences([words]), universal, tagset=OWN))
    assert not {"COLON", "COMMA", "STOP"} & set(offered[-1])


def test_a_tagset_that_says_nothing_is_refused(universal):
    with pytest.raises(InputError, match="Give each tag its UPOS, or some example words"):
        in_tagset(universal, Tagset.from_state({"tags": {"T1": "", "T2": ""}}))


def test_a_third_tagset_goes_through_upos_and_a_level_through_its_mapping(universal):
    wolof = in_tagset(universal, Tagset.built_in("wolof"))
    assert tags_of(wolof) == ["NC", "ARTI", "VVBP", "$,", "NC", "ARTD", "VVBP", "NP", "$."]
    assert tags_of(in_tagset(wolof, OWN)) == EXPECTED
    general = in_tagset(wolof, Tagset.built_in("wolof").at_level("general"))
    assert tags_of(general)[:4] == ["noun", "AT", "V", "punctuation"]
    assert tags_of(in_tagset(wolof, Tagset.built_in("upos")))[:4] == [
        "NOUN",
        "DET",
        "VERB",
        "PUNCT",
    ]


def test_tags_that_a_tagger_learned_beside_upos_are_kept(gold):
    names = {"NOUN": "N", "PROPN": "N", "VERB": "MODAL", "DET": "INDEF", "PUNCT": "STOP"}
    upos = gold.layer("upos")
    both = baat.train(gold.with_layers(xpos=upos.recode(map(names.get, upos.values))))
    assert tags_of(in_tagset(both, OWN), "muka bi guoon ,") == ["N", "INDEF", "MODAL", "STOP"]


def test_a_lexicon_can_give_a_combination_of_sub_tags(universal):
    lexicon = Lexicon.of([("tala", "NB"), ("wax", "VD")])
    tagger = baat.train(start=universal, tagset="mongolian", lexicon=lexicon)
    assert tags_of(tagger, "tala ab wax muka .") == ["NB", "DT", "VD", "N", "PUN"]


def test_a_tagger_in_the_tagset_is_not_changed(universal):
    tagger = in_tagset(universal, OWN)
    assert in_tagset(tagger, OWN) is tagger
    assert in_tagset(universal, Tagset.built_in("upos")).method == "crf"


def test_english_explanations_of_upos_are_not_words_of_the_language():
    upos = Tagset.built_in("upos")
    renamed, _ = apply_edits(upos, [Row(tag, tag.lower()) for tag in upos])
    assert set(example_lexicon(renamed).words) == set(".,?(")


def test_a_mark_that_is_no_example_gets_the_tag_of_its_name_or_of_a_similar_mark():
    tags = {"COMMA": "", "PERIOD": "", "Q": {"examples": ['"']}, "PU": "punctuation", "N": "noun"}
    found = punctuation_tags(Tagset.from_state({"tags": tags}), ",.»;")
    assert found == {",": "COMMA", ".": "PERIOD", "»": "Q", ";": "PU"}
