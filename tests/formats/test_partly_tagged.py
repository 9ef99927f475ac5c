"""Untagged words are context: they are never learned as a tag, and never scored."""

from pathlib import Path

import numpy as np
import pytest
from formats.test_interlinear import saved, scratch, shown  # noqa: F401

import baat
from baat.corpus import Corpus, Layer
from baat.formats import read_gold
from baat.formats.tables.writing import write_table
from baat.tagging.classic.trigrams import Trigrams
from baat.tagging.evidence import Evidence
from baat.tagging.registry import QUICK_METHODS


def corpus(*sentences):
    """Each word is ``form``, ``form/UPOS`` or ``form/UPOS/XPOS``."""
    rows = [[f"{word}//".split("/") for word in sentence.split()] for sentence in sentences]
    upos, xpos = (Layer.of(word[column] for row in rows for word in row) for column in (1, 2))
    words = Corpus.from_sentences([word[0] for word in row] for row in rows)
    return words.with_layers(upos=upos, xpos=xpos)


PARTIAL = corpus("xale/NOUN bi/DET dem", "xale bi dem/VERB", "xale bi dem")


@pytest.mark.parametrize("name", ["a.conllu", "a.tsv", "a.csv", "a.xlsx"])
def test_every_format_keeps_its_gaps(name, caplog):
    baat.write(PARTIAL, name)
    assert shown(read_gold(name)) == shown(PARTIAL)
    assert "'dem' has no tag. Words with a tag: 3 of 9." in caplog.text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "word;tag\r\nUSA;PROPN\r\nak;\r\nUSA;\r\nbi;\r\ndem;VERB\r\n"),
        ("a.tsv", "USA\tPROPN\nak\t\nUSA\t\nbi\t\ndem\tVERB\n"),
        ("a.txt", "USA/PROPN ak/_ USA/_ bi/_ dem/VERB\n"),
    ],
)
def test_an_empty_cell_is_an_untagged_word(name, text):
    Path(name).write_bytes(text.encode())
    assert shown(read_gold(name)) == shown(baat.read(name)) == "USA/PROPN ak USA bi dem/VERB"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tsv", "xale\tNOUN\nbi\tDET\nEnd\ndem\tVERB\nna\tAUX\n"),
        ("a.csv", "word,tag\nxale,NOUN\nChapter 2,\ndem,VERB\n"),
        ("a.csv", "word,tag\nxale,NOUN\nChapter 2\ndem,VERB\n"),
    ],
)
def test_a_stray_row_is_not_an_untagged_word(name, text):
    Path(name).write_text(text, "utf-8")
    with pytest.raises(baat.InputError, match=r"line 3: '(End|Chapter 2)' has no tag"):
        baat.read(name)


def test_a_word_alone_in_a_spreadsheet_is_untagged():
    write_table("a.xlsx", [("word", "tag"), ("xale", "NOUN"), ("bi", ""), ("dem", "VERB")])
    assert shown(baat.read("a.xlsx")) == "xale/NOUN bi dem/VERB"


@pytest.mark.parametrize("method", QUICK_METHODS)
def test_every_method_learns_only_the_given_tags(method):
    tagger = baat.train([PARTIAL] * 5, method=method)
    assert (tagger.tags, tagger.provenance["words"]) == (["DET", "NOUN", "VERB"], 15)
    assert tagger.tag(["xale", "bi", "dem"]).tags.tolist() == ["NOUN", "DET", "VERB"]


def test_no_transition_is_counted_across_a_gap():
    trigrams = Trigrams.count(Evidence.gold(corpus("xale/NOUN bi dem/VERB")))
    # The tags are NOUN, VERB and the boundary.
    assert trigrams.table(np.arange(3)[None]).tolist() == [[0, 0, 0], [0, 0, 1], [1, 0, 0]]


def test_only_tagged_words_are_scored():
    tagger = baat.train(PARTIAL, method="baseline")
    gold = corpus("xale/NOUN bi dem/NOUN")
    score, raw = baat.evaluate(tagger, gold), baat.evaluate(tagger, gold, raw=True)
    assert (score.words, score.accuracy, raw.accuracy) == (2, 0.5, 0.5)
    assert baat.compare([PARTIAL] * 2, methods="baseline", folds=2, workers=1).words == 6


def test_a_word_with_only_xpos_teaches_no_empty_upos():
    baat.write(corpus("xale/NOUN/nc bi/DET/art", "kër//nc gi//art"), "a.conllu")
    tagger = baat.train("a.conllu")
    assert (tagger.layers, tagger.labels) == (("xpos", "upos"), ["art\tDET", "nc\tNOUN"])
    assert tagger.tag(["kër", "gi"]).layer("upos").tolist() == ["NOUN", "DET"]
    assert baat.evaluate(tagger, "a.conllu").layers == {"xpos": 1, "upos": 1, "all": 1}


def test_upos_is_not_learned_if_some_xpos_never_has_one(caplog):
    tagger = baat.train(corpus("xale/NOUN/nc", "kër//nc dem//v"))
    assert (tagger.layers, tagger.labels) == (("xpos",), ["nc", "v"])
    assert "only XPOS is learned" in caplog.text


def test_a_lexicon_teaches_a_word_that_the_text_left_untagged():
    lexicon = baat.Lexicon.of([("dem", "VERB")])
    assert "dem" in baat.train(corpus("xale/NOUN dem"), lexicon=lexicon, method="hmm").vocabulary
