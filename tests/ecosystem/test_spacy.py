import pickle
import subprocess
import sys

import pytest
import toy

import baat
from baat.corpus import Tag, Tagset

spacy = pytest.importorskip("spacy")

TEXT = "Muɓa guoon la. Sɔka bi guoon ci muka."


@pytest.fixture
def pipeline(tmp_path, toy_tagger):
    def make(tagger=toy_tagger):
        tagger.save(tmp_path / "mën.baat")
        nlp = spacy.blank("xx")
        nlp.add_pipe("baat", config={"model": str(tmp_path / "mën.baat")})
        return nlp

    return make


def annotations(doc):
    return [(it.text, it.pos_, it.tag_, str(it.morph)) for it in doc]


def test_tags_are_the_taggers_own_and_no_boundary_is_set(pipeline, toy_tagger):
    doc = pipeline()(TEXT)
    words = [word for sentence in toy_tagger.tag(TEXT) for word in sentence]
    assert annotations(doc) == [(it.form, it["upos"], it["xpos"], it["feats"]) for it in words]
    assert str(doc[1].morph) == "Tense=Past"
    assert not doc.has_annotation("SENT_START")


def test_lemmas_are_set_if_the_tagger_has_them(pipeline):
    gold = baat.Corpus.from_sentences([["dogs", "ran"]], [["NOUN", "VERB"]])
    tagger = baat.train(gold.with_layers(lemma=baat.corpus.Layer.of(["dog", "run"])))
    assert [token.lemma_ for token in pipeline(tagger)("dogs  ran")] == ["dog", " ", "run"]


def test_sentences_are_the_docs_own_or_else_guessed(pipeline):
    from baat.spacy_component import _sentences

    def cut(doc):
        return list(map(" ".join, _sentences(doc)))

    doc = spacy.blank("xx")("a bi. c\n\nd\ne")
    assert cut(doc) == ["a bi .", "c", "d e"]
    doc[1].is_sent_start = True
    assert cut(doc) == ["a", "bi . c d e"]


def test_batches_with_white_space_and_empty_docs(pipeline):
    nlp, texts = pipeline(), ["", " \n", "  Muɓa \t guoon\nla.", TEXT, ""]
    docs = list(nlp.pipe(texts, batch_size=2))
    assert list(map(annotations, docs)) == [annotations(nlp(text)) for text in texts]
    assert {(it.pos_, it.tag_) for it in docs[2] if it.is_space} == {("SPACE", "_SP")}
    assert [it.pos_ for it in docs[2] if not it.is_space] == ["PROPN", "VERB", "PRON", "PUNCT"]


def test_another_tagset_gives_pos_only_where_it_maps(pipeline):
    tagger = baat.train(toy.corpus(100), level="xpos")
    assert annotations(pipeline(tagger)(TEXT))[1] == ("guoon", "", "V", "")
    tagger.tagset = Tagset("own", {"V": Tag(levels={"upos": "VERB"}), "P": Tag()})
    assert [it.pos_ for it in pipeline(tagger)(TEXT)[:4]] == ["", "VERB", "", ""]


def test_a_saved_pipeline_carries_its_model(pipeline, tmp_path):
    nlp = pipeline()
    expected = annotations(nlp(TEXT))
    (tmp_path / "mën.baat").unlink()
    nlp.to_disk(tmp_path / "saved")
    from_bytes = spacy.blank("xx").from_config(nlp.config).from_bytes(nlp.to_bytes())
    for copy in spacy.load(tmp_path / "saved"), from_bytes, pickle.loads(pickle.dumps(nlp)):
        assert annotations(copy(TEXT)) == expected


def test_a_missing_or_wrong_model_is_named(tmp_path):
    (tmp_path / "notes.txt").write_text("x", "utf-8")
    for config, cause in [
        ({}, "name a tagger"),
        ({"model": "lost.baat"}, "lost.baat: this tagger cannot be read"),
        ({"model": str(tmp_path / "notes.txt")}, "notes.txt: this is not a baat tagger"),
    ]:
        nlp = spacy.blank("xx")
        nlp.add_pipe("baat", config=config)
        with pytest.raises(baat.InputError, match=cause):
            nlp(TEXT)


def test_the_entry_point_is_found_and_is_light():
    script = (
        "import spacy, sys; spacy.blank('xx').add_pipe('baat');"
        "print(*sorted(it for it in sys.modules if it.startswith(('baat', 'numba'))))"
    )
    found = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert found.stdout.split() == [
        b"baat",
        b"baat.errors",
        b"baat.messages",
        b"baat.spacy_component",
    ]


def test_a_tagger_of_entities_sets_them_and_leaves_the_parts_of_speech(pipeline):
    gold = toy.corpus(100)
    spans = {"PROPN": "B-PER", "NOUN": "B-THING", "DET": "I-THING"}
    gold = gold.with_layers(ner=gold.tags.recode(spans.get(tag, "O") for tag in gold.tags.values))
    nlp = pipeline(baat.train(gold, level="ner"))
    doc = nlp.make_doc("Muɓa guoon muka  bi .")
    doc[1].tag_ = "V"
    doc = nlp(doc)
    assert [(span.text, span.label_) for span in doc.ents] == [
        ("Muɓa", "PER"),
        ("muka  bi", "THING"),
    ]
    assert (doc[1].tag_, doc[1]._.ner) == ("V", "O")
