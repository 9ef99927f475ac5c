"""A layer other than parts of speech, such as named entities, is carried through every format."""

import pytest

import baat
from baat.corpus import Corpus, Layer
from baat.formats import render
from baat.storage import InputFile

NAMES = ["B-PER", "O", "B-LOC"]
CONLL_2003 = """-DOCSTART- -X- -X- O

Awa NNP B-NP B-PER
dem VBD B-VP O
Ndakaaru NNP B-NP B-LOC
. . O O
"""


def conllu(*misc, upos=("PROPN", "VERB", "PROPN")):
    rows = zip(["Awa", "dem", "Ndakaaru"], upos, misc, strict=True)
    lines = [
        f"{number}\t{word}\t_\t{tag}\t_\t_\t_\t_\t_\t{items}\n"
        for number, (word, tag, items) in enumerate(rows, 1)
    ]
    return "".join(lines) + "\n"


def read(text):
    return baat.read(InputFile.of("gold.txt", text.encode()))


def written(corpus, format="conllu"):
    return "".join(render(corpus, format))


@pytest.mark.parametrize("key", ["NER", "ner", "name", "NE", "Named_Entity"])
def test_a_key_of_misc_is_a_layer_in_any_case(key):
    text = conllu(f"{key}=B-PER|Lang=wo", f"SpaceAfter=No|{key}=O", f"{key}=B-LOC")
    corpus = read(text)
    for name in key, key.lower(), key.upper():
        assert corpus.has(name)
        assert corpus.layer(name).tolist() == [word[name] for word in corpus[0]] == NAMES
    assert not corpus.has("n")
    assert corpus.tags.tolist() == ["PROPN", "VERB", "PROPN"]
    assert written(corpus) == text


def test_a_new_value_takes_the_place_and_spelling_of_the_old_key():
    corpus = read(conllu("NER=O|Lang=wo", "NER=B-ORG", "_"))
    changed = corpus.with_layers(ner=Layer.of(["B-PER", "", "B-LOC"]))
    assert written(changed) == conllu("NER=B-PER|Lang=wo", "_", "NER=B-LOC")


def test_a_new_layer_is_written_as_other_tools_read_it():
    text = written(read(conllu("_", "_", "_")).with_layers(ner=Layer.of(NAMES)))
    assert text == conllu("ner=B-PER", "ner=O", "ner=B-LOC")
    assert read(text).layers["ner"].tolist() == NAMES


def test_misc_never_stands_in_for_a_column_or_for_spacing():
    text = conllu("upos=X|space=a", "Token=b", "SpaceAfter=No", upos="___")
    corpus = read(text).untagged()
    assert not any(map(corpus.has, ["upos", "token", "spaceafter"]))
    assert written(corpus) == text


@pytest.mark.parametrize("separator", [" ", "\t"])
@pytest.mark.parametrize(
    ("rows", "layers"),
    [
        (["Awa B-PER", "dem O", "Ndakaaru B-LOC"], {}),
        (["Awa NNP B-PER", "dem VBD O", "Ndakaaru NNP B-LOC", ". . O"], {"xpos": "NNP"}),
        (CONLL_2003.splitlines(), {"xpos": "NNP", "chunk": "B-NP"}),
    ],
)
def test_the_last_column_of_bio_tags_is_ner(rows, layers, separator):
    corpus = read("\n".join(rows).replace(" ", separator) + "\n")
    assert corpus.forms.tolist()[:3] == ["Awa", "dem", "Ndakaaru"]
    assert {name: layer[0] for name, layer in corpus.layers.items()} == layers | {"ner": "B-PER"}
    assert corpus.layer("ner").tolist()[:3] == NAMES


def test_a_table_may_have_only_words_and_names():
    corpus = read("word,NER\nAwa,B-PER\ndem,O\nNdakaaru,B-LOC\n")
    assert (corpus.tag_layer, corpus[0].tags) == ("ner", NAMES)


@pytest.mark.parametrize("name", ["a.conllu", "a.csv", "a.xlsx", "a.tsv", "a.pos", "a.vrt"])
def test_the_main_layer_is_written_in_every_format(tmp_path, name):
    corpus = read(conllu("NER=B-PER", "NER=O", "NER=B-LOC")).with_main_layer("ner")
    baat.write(Corpus.concatenate([corpus.select([0]), corpus]), tmp_path / name)
    assert baat.read(tmp_path / name).layer("ner").tolist() == NAMES * 2


def test_a_sentence_shows_the_main_layer():
    corpus = read(conllu("Sense=a", "Sense=b", "Sense=a")).with_main_layer("sense")
    assert written(corpus, "slash") == f"{corpus[0]!r}\n" == "Awa/a dem/b Ndakaaru/a\n"


def test_named_entities_are_the_tags_of_a_text_without_parts_of_speech():
    corpus = read(conllu("NER=B-PER", "NER=O", "NER=B-LOC", upos="___"))
    assert corpus.layers[baat.Tagset.infer(corpus).layer_in(corpus)].tolist() == NAMES
    assert corpus.to_pandas()["ner"].tolist() == NAMES


def test_a_key_of_misc_never_replaces_a_column_of_a_data_frame():
    corpus = read(text := conllu("word=a|tag=b", "position=9", "sentence=7"))
    assert corpus.to_pandas()["word"].tolist() == ["Awa", "dem", "Ndakaaru"]
    assert written(Corpus.from_pandas(corpus.to_pandas())) == text
    assert corpus.layer("tag").tolist() == ["b", "", ""]
