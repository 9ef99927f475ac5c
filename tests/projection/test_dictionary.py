import json
from pathlib import Path

import pytest

import baat
from baat.corpus import Corpus, Lexicon
from baat.corpus.lexicon import Entry
from baat.formats.lexicons.reading import read_lexicon
from baat.projection.dictionary import agreement, occurrences, read_reference

WIKTIONARY = [
    {"word": "kër", "pos": "noun", "lang_code": "wo", "forms": [{"form": "kër yi"}]},
    {"title": "ker", "redirect": "kër"},
    {"word": "te", "pos": "conj", "lang_code": "wo"},
    {"word": "-oon", "pos": "suffix", "lang_code": "wo"},
    {"word": "Musaa", "pos": "name", "lang_code": "wo"},
    {
        "word": "dem",
        "pos": "verb",
        "lang_code": "wo",
        "forms": [
            {"form": "no-table-tags", "tags": ["table-tags"]},
            {"form": "demoon", "tags": ["past"]},
            {"form": "-", "tags": ["future"]},
        ],
    },
]


def lexicon(**words):
    """The first tag is the likeliest."""
    tags = ((word, rank, tag) for word in words for rank, tag in enumerate(words[word].split(), 1))
    return Lexicon.of(Entry(word, tag, 1 / rank) for word, rank, tag in tags)


def extract(path, entries):
    path.write_text("".join(f"{json.dumps(it)}\r\n" for it in entries), "utf-8-sig")
    return path


def test_each_way_of_agreeing_is_counted():
    ours = lexicon(a="NOUN", b="NOUN", c="VERB NOUN", d="ADJ ADV", e="AUX", only="NOUN")
    theirs = lexicon(a="NOUN", b="NOUN VERB", c="NOUN", d="ADJ NOUN", e="VERB", other="NOUN")
    found = agreement(ours, theirs)
    assert (found["upos"].words, found["upos"].best_tag, found["upos"].tokens) == (5, 0.6, None)
    assert set(found["upos"].relations.values()) == {0.2}
    assert (found["universal"].relations["same"], found["universal"].best_tag) == (0.4, 0.8)


def test_running_words_are_counted_without_punctuation():
    text = Corpus.from_sentences([["A", "a", "a", "b", "."]], [["NOUN"] * 2 + ["VERB"] * 2 + ["X"]])
    reference = lexicon(a="NOUN", **{".": "X"})
    found = agreement(Lexicon.from_corpus(text), reference, occurrences(text))["upos"]
    assert (found.words, found.coverage, found.tokens) == (1, 3 / 4, 2 / 3)


def test_a_reference_in_the_twelve_tags_is_compared_in_those(tmp_path):
    (tmp_path / "old.tsv").write_text("".join(f"w{n}\tNOUN\n" for n in range(20)) + "te\tCONJ\n")
    found = agreement(lexicon(te="SCONJ"), read_reference(tmp_path / "old.tsv"))
    assert {level: it.best_tag for level, it in found.items()} == {"universal": 1}


@pytest.mark.parametrize(
    ("reference", "message"), [({"b": "NOUN"}, "none of these words"), ({"a": "NC"}, "tagset")]
)
def test_a_reference_that_cannot_be_compared_is_refused(reference, message):
    with pytest.raises(baat.InputError, match=message):
        agreement(lexicon(a="NOUN"), lexicon(**reference))


def test_a_wiktionary_extract_gives_headwords_and_their_forms(tmp_path):
    found = read_lexicon(extract(tmp_path / "wo.jsonl", WIKTIONARY))
    assert {(it.word, it.tag) for it in found} == {
        *[("kër", "NOUN"), ("te", "CCONJ"), ("te", "SCONJ"), ("musaa", "PROPN")],
        *[("dem", "VERB"), ("demoon", "VERB")],
    }


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"word": "chat", "pos": "noun", "lang_code": "fr"}, "mixes languages"),
        ({"word": 1, "pos": "noun"}, "whole entry"),
        ({"word": "\ud800", "pos": "noun"}, "whole entry"),
        (["kër"], "whole entry"),
    ],
)
def test_a_bad_line_of_an_extract_is_named(tmp_path, entry, message):
    with pytest.raises(baat.InputError, match=f"line 2: .*{message}"):
        read_lexicon(extract(tmp_path / "wo.jsonl", [WIKTIONARY[0], entry]))


def test_the_command_compares_a_dictionary_or_a_tagged_text(baat_command):
    extract(Path("wo.jsonl"), WIKTIONARY)
    Path("voted.tsv").write_text("word\ttag\tshare\nkër\tNOUN\t1\ndem\tADV\t1\n", "utf-8")
    assert "50.0%" in baat_command("lexicon", "voted.tsv", "--reference", "wo.jsonl").stdout
    baat.write(Corpus.from_sentences([["dem", "na"]], [["VERB", "AUX"]]), "bible.conllu")
    shown = baat_command("lexicon", "--gold", "bible.conllu", "--reference", "wo.jsonl", "--json")
    assert json.loads(shown.stdout)["upos"]["coverage"] == 0.5
