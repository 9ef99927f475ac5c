"""Every kind of model that cuts text keeps the marks that were declared as letters."""

from pathlib import Path

import pytest
import toy

import baat
from baat import translation
from baat.corpus import Bitext
from baat.formats.writing import render


@pytest.mark.parametrize(
    "command",
    [
        "train gold.conllu",
        "train gold.conllu --method hmm",
        "induce raw.txt --classes 3",
        "bootstrap bible.tsv",
    ],
)
def test_a_tagger_keeps_its_letters(baat_command, command):
    baat.write(toy.corpus(30), "gold.conllu")
    Path("raw.txt").write_text("\n".join(toy.corpus(300).texts()), "utf-8")
    if "bible" in command:
        Path("bible.tsv").write_text("".join(render(toy.gospel(), "tsv")), "utf-8")
    baat_command(*command.split(), "--letters", "-=", "-o", "m.baat")
    tag = "tag", "m.baat", "-", "--to", "tokens"
    assert baat_command(*tag, input="-Ka =lo ta:n.").stdout == "-Ka =lo ta : n .\n"
    assert baat_command(*tag, "--letters", ":", input="=lo ta:n.").stdout == "=lo ta:n .\n"
    assert baat.train("gold.conllu", start=baat.load("m.baat")).tokeniser.letters == ("-", "=")


def pairs(apostrophe):
    nouns = {"eau": "ndo:x", "ami": "kʼarit", "or": "wurus", "air": "ngelaw"}
    rows = [(f"l{apostrophe}{noun}", f"{word} bi") for noun, word in nouns.items()]
    rows += [(f"d{apostrophe}{noun}", f"ci {word}") for noun, word in nouns.items()]
    return Bitext(*zip(*rows, strict=True))


def test_a_translator_keeps_its_letters(tmp_path):
    translation.train(pairs("'"), reverse=True, letters=":").save(tmp_path / "m.baat")
    model = translation.load(tmp_path / "m.baat")
    assert model.letters == (":",)
    assert "ndo:x" in {entry.source for entry in model.dictionary()}
    assert model.translate(["ndo:x bi"]) == ["l'eau"]


@pytest.mark.parametrize("learned", "'ʼ")
@pytest.mark.parametrize("typed", "'ʼ")
def test_either_apostrophe_is_translated_alike(learned, typed):
    lines = [f"l{typed}eau", f"l{typed}ami"]
    assert translation.train(pairs(learned)).translate(lines) == ["ndo:x bi", "kʼarit bi"]


def test_the_library_takes_letters(tmp_path):
    (tmp_path / "a.txt").write_text("=Ka ta:n.", "utf-8")
    assert baat.read(tmp_path / "a.txt", letters="= :")[0].words == ["=Ka", "ta:n", "."]
    assert baat.induce(toy.corpus(300), 3, letters="=").tokeniser.letters == ("=",)


def test_either_apostrophe_is_tagged_alike():
    gold = baat.Corpus.from_sentences(
        [["l'", "eau"], ["d'", "or"], ["la", "mer"]], [["DET", "NOUN"]] * 3
    )
    tagger = baat.train(gold)
    text = "l'Ami s'en va"
    straight, modifier = (tagger.probabilities(text.replace("'", mark)) for mark in "'ʼ")
    assert straight.tolist() == modifier.tolist()
    assert tagger.tag("lʼeau")[0].words == ["lʼ", "eau"]
