"""Document names, verse references, sentence ids and extra layers survive round trips."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st

import baat
from baat.corpus import Corpus, Layer
from baat.formats import render, stream
from baat.formats.corpora.identifiers import identifiers, sentence_ids
from baat.storage import InputFile


def reread(corpus):
    text = "".join(render(corpus, "conllu"))
    (back,) = stream(InputFile.of("a.conllu", text.encode()))
    assert "".join(render(back, "conllu")) == text
    return back


awkward = st.text("aŋ |=[]\\su\t\n\u00a0\u2028_😀", max_size=6)


@given(awkward.filter(bool), awkward, awkward)
def test_an_extra_layer_comes_back_from_conllu(name, first, second):
    corpus = Corpus.from_text("Xale bi.").with_layers(**{name: Layer.of([first, second, "x"])})
    back = reread(corpus)
    assert back.layer(name).tolist() == [first, second, "x"]
    assert back.texts() == ["Xale bi."]


def test_a_changed_layer_replaces_its_old_value():
    corpus = reread(Corpus.from_text("Xale bi").with_layers(gloss=Layer.of(["kid", "the"])))
    back = reread(corpus.with_layers(gloss=Layer.of(["child", ""])))
    assert back.layer("misc").tolist()[0] == "Gloss=child"
    assert back.layer("gloss").tolist() == ["child", ""]


def test_misc_cannot_replace_a_column(saved):
    corpus = baat.read(saved("1\tbi\t_\tDET\t_\t_\t_\t_\t_\tLayer[upos]=X\n\n"))
    assert corpus.tags.tolist() == ["DET"]


@pytest.mark.parametrize("format", ["conllu", "csv", "xlsx", "vertical", "preannotated"])
def test_names_and_ids_come_back(tmp_path, format):
    names = [('a "b" & <c>.txt', "s-1"), ("", "007"), ("=2/ŋ", "MAT_1:1-2"), ("", "s-4")]
    comments = [
        f"# newdoc id = {document}\n" * bool(document) + f"# sent_id = {sentence_id}\n"
        for document, sentence_id in names
    ]
    corpus = replace(toy.corpus(4), comments=comments)
    baat.write(corpus, path := tmp_path / ("a.xlsx" if format == "xlsx" else "a"), format)
    back = baat.read(path)
    assert list(identifiers(back)) == names
    assert back.tags.tolist() == corpus.tags.tolist()


def test_a_table_s_own_ids_are_kept(saved):
    table = "document,sent_id,word,tag\nd,s1,Awa,PROPN\nd,s1,dem,VERB\nd,s2,Waaw,INTJ\n"
    assert list(identifiers(baat.read(saved(table)))) == [("d", "s1"), ("", "s2")]


@pytest.fixture
def texts(baat_command, toy_tagger):
    toy_tagger.save("my.baat")
    Path("texts/old").mkdir(parents=True)
    Path("texts/a b.txt").write_text("Awa demoon. Bi la.\n", "utf-8")
    Path("texts/old/c.txt").write_text("Xaleka gisoon la.\n", "utf-8")


@pytest.mark.parametrize("output", ["out.conllu", "out.xlsx", "out.vrt"])
def test_tag_names_the_files_of_a_folder(baat_command, texts, output):
    baat_command("tag", "my.baat", "texts", "-o", output)
    assert [name for name, _ in identifiers(baat.read(output))] == ["a b.txt", "", "old/c.txt"]


def test_preannotate_names_the_files_of_a_folder(baat_command, texts):
    lines = baat_command("preannotate", "texts", "--model", "my.baat").stdout.splitlines()
    assert [lines[0], lines[3]] == ["# newdoc id = a b.txt", "# newdoc id = old/c.txt"]


def test_select_says_where_each_sentence_is_from(baat_command, texts):
    baat_command("select", "texts", "--model", "my.baat", "-o", "out.xlsx")
    batch, document, found = baat.read("out.xlsx"), "", set()
    for sentence, (begun, sentence_id) in zip(batch, identifiers(batch), strict=True):
        found.add((sentence.words[0], document := begun or document, sentence_id))
    assert found == {
        ("Awa", "a b.txt", "a_b.txt-1"),
        ("Bi", "a b.txt", "a_b.txt-2"),
        ("Xaleka", "old/c.txt", "c.txt-1"),
    }


@pytest.fixture
def parallel(baat_command, gospel):
    """A Bible and a tagged translation with the same words, so that the right clues are known."""
    bible = gospel.select(range(120))
    baat.write(replace(bible, layers={}), "bible.usfm")
    baat.write(bible, "translation.conllu")
    baat.train(bible, method="baseline").save("my.baat")
    return dict(zip(sentence_ids(bible), bible, strict=True))


def check_clues(baat_command, verses, gold):
    baat_command("align", "tags", gold, "translation.conllu", "--name", "x", "-o", "clued.conllu")
    clued = baat.read("clued.conllu")
    expected = [verses[sentence_id] for sentence_id in sentence_ids(clued)]
    assert 20 < len(clued) < len(verses)
    assert [sentence.words for sentence in clued] == [verse.words for verse in expected]
    tags = [tag for verse in expected for tag in verse.tags]
    assert sum(map(str.__eq__, clued.layer("parallel:x").tolist(), tags)) > 0.9 * clued.size


@pytest.mark.parametrize("batch", ["batch.conllu", "batch.xlsx", "batch.csv"])
def test_selected_verses_go_on_to_align_tags(baat_command, parallel, batch):
    baat_command("select", "bible.usfm", "--model", "my.baat", "-n", 1000, "-o", batch)
    check_clues(baat_command, parallel, batch)


@pytest.mark.parametrize("kept", [r"_<\1>", r"_\1"])
def test_preannotated_verses_go_on_to_align_tags(baat_command, parallel, kept):
    baat_command("select", "bible.usfm", "-n", 1000, "-o", "batch.conllu")
    text = baat_command("preannotate", "batch.conllu", "--model", "my.baat").stdout
    Path("gold.txt").write_text(re.sub(r"_<(\w+).*?>", kept, text), "utf-8")
    check_clues(baat_command, parallel, "gold.txt")


def test_selected_sentences_are_paired_by_their_ids(baat_command, parallel, gospel):
    sentences = {f"news-{number}": verse for number, verse in enumerate(parallel.values())}
    comments = [f"# sent_id = {sentence_id}\n" for sentence_id in sentences]
    named = replace(gospel.select(range(120)), verses=None, comments=comments)
    baat.write(named, "translation.conllu")
    baat_command("select", "translation.conllu", "-n", 1000, "-o", "batch.xlsx")
    check_clues(baat_command, sentences, "batch.xlsx")
