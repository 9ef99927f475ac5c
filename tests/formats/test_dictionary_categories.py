"""A text and its own dictionary agree on their categories, with no table from the user."""

import shutil
from pathlib import Path

import pytest
from formats.test_interlinear import saved, scratch  # noqa: F401

import baat
from baat.annotation.preannotation import readings


def lift(entries, folder="."):
    body = "".join(
        f'<entry><lexical-unit><form lang="wo"><text>{word}</text></form></lexical-unit>'
        f'<sense><grammatical-info value="{category}"/></sense></entry>'
        for word, category in entries.items()
    )
    link = '<range id="grammatical-info" href="file://C:/Awa/My%20words.lift-ranges"/>'
    return saved(f"{folder}/a.lift", f"<lift><header><ranges>{link}</ranges></header>{body}</lift>")


def ranges(path, *categories):
    body = "".join(
        f'<range-element id="{name}" parent="{parent}">'
        f'<abbrev><form lang="en"><text>{code}</text></form></abbrev></range-element>'
        for name, code, parent in categories
    )
    saved(path, f'<lift-ranges><range id="grammatical-info">{body}</range></lift-ranges>')


def tags_of(lexicon):
    return {entry.word: entry.tag for entry in lexicon}


@pytest.fixture
def text():
    return saved("text.txt", "\\tx xale bi gi dem gis nàpp\n\\ps n cl cl v vt ideo\n")


@pytest.mark.parametrize("given", ["export/a.lift", "export", "export.zip"])
def test_ranges_give_abbreviations_parents_and_new_tags(text, given):
    Path("export").mkdir()
    lift({"kër": "Tur", "yi": "Marker", "baax": "Stative", "lool": "Adverb"}, "export")
    categories = [("Tur", "n", ""), ("Marker", "cl", ""), ("Jëf", "v", "")]
    categories += [("Stative", "vs", "Jëf"), ("Adverb", "adv", "")]
    ranges("export/My words.lift-ranges", *categories)
    saved("export/wo.ldml", "<ldml/>")
    shutil.make_archive("export", "zip", "export")
    tagger = baat.train(text, lexicon=given, method="hmm")
    assert tags_of(tagger.lexicon) == {"kër": "n", "yi": "cl", "baax": "v", "lool": "adv"}
    assert tagger.tag(["lool"]).tags.tolist() == ["adv"]


def test_without_ranges_names_and_shared_words_decide(text, caplog):
    entries = {"kër": "Noun", "jënd": "Transitive verb", "ñëw": "Intransitive verb"}
    entries |= {"ràpp": "Ideophone", "bi": "Marker", "gi": "Marker", "yi": "Marker"}
    entries |= {"xale": "Nominaliser"}  # Neither its first letter nor one word makes it `n`.
    expected = {"kër": "n", "jënd": "vt", "ñëw": "v", "ràpp": "ideo"}
    expected |= {"bi": "cl", "gi": "cl", "yi": "cl"}
    assert tags_of(baat.train(text, lexicon=lift(entries), method="hmm").lexicon) == expected
    assert "stands for: Nominaliser (1)" in caplog.text

    tagger = baat.train(text, method="hmm")
    words = baat.Corpus.from_sentences([["yi", "jënd"]])
    assert baat.tag(tagger, words, lexicon="a.lift", strict=True).tags.tolist() == ["cl", "vt"]
    assert readings(baat.preannotate(words, tagger=tagger, lexicon="a.lift")) == [("cl",), ("vt",)]


def test_a_toolbox_dictionary_brings_the_tags_that_its_text_lacks(text):
    saved("words.db", "\\lx kër\n\\ps n\n\n\\lx ñëw\n\\ps v\n\n\\lx lool\n\\ps adv\n")
    tagger = baat.train(text, lexicon="words.db", method="hmm")
    assert tags_of(tagger.lexicon) == {"kër": "n", "ñëw": "v", "lool": "adv"}
