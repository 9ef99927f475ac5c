import json
import unicodedata
from pathlib import Path

import pytest
import toy

from baat.collection.duplicates import duplicate_key
from baat.collection.faults import find_faults
from baat.collection.language import LanguageModel
from baat.collection.repairs import Repairer
from baat.errors import InputError

LINES = list(dict.fromkeys(toy.corpus(600, stems=100).texts()))
FRENCH = "Les enfants jouent dans la cour pendant que leurs parents travaillent aux champs."


def test_a_language_is_known_from_its_own_text():
    model = LanguageModel.learn(LINES)
    assert sum(map(model.accepts, toy.corpus(100, seed=1, stems=100).texts())) > 95
    assert not any(map(model.accepts, [FRENCH, "Дети играют во дворе", "12 34", ""]))
    with pytest.raises(InputError, match="too few"):
        LanguageModel.learn(["three short words"])


def test_keys_ignore_form_but_not_marks_or_numbers():
    assert duplicate_key("L’été,  1990 !") == duplicate_key("l'e\u0301te\u0301 1990")
    assert (
        len(
            {
                duplicate_key("été 1"),
                duplicate_key("ete 1"),
                duplicate_key("été 2"),
                duplicate_key("?"),
                duplicate_key("!"),
            }
        )
        == 5
    )


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(LINES),
        "Ἐν ἀρχῇ ἦν ὁ λόγος",
        "Это наш новый iPhone, сэр, и DVDом",
        "بِسْمِ اللَّهِ",
        "ज\u093cरा \u095bरा",
        unicodedata.normalize("NFD", "Ọ̀rẹ́ mi, l’été"),
        "Take 5 μg of β-carotene, ε being small.",
    ],
    ids=range(7),
)
def test_clean_text_is_quiet(text):
    assert find_faults({"text": text}) == {}


def test_each_fault_is_found_at_its_line():
    lines = [
        *LINES,
        "mεn’a'o'é e\u0301",
        FRENCH,
        max(LINES, key=len).upper(),
        *["bɛ kɔ ɓa ŋu"] * 9,
        "be ko",
    ]
    found = find_faults({"text": "\n".join(lines)})
    assert {kind: (it.count, it.examples[0].line - len(LINES)) for kind, it in found.items()} == {
        **dict.fromkeys(["look-alikes", "normalisation", "apostrophes"], (1, 1)),
        "language": (1, 2),
        "duplicates": (1, 3),
        "diacritics": (1, 13),
    }


def test_look_alikes_are_repaired_in_latin_words_only():
    text = "Nεη wכ ɛ hа, said the well known λόγος εν сор at http://a.example/mε"
    assert Repairer.of([text]).repair(text) == text.replace("Nεη wכ ɛ hа", "Nɛŋ wɔ ɛ ha")
    assert Repairer().changes("a mε")[0] == (2, 4, "mε", "mɛ", "look-alikes")


def test_fix_writes_a_copy_and_keeps_the_rest(baat_command):
    Path("old.txt").write_bytes("m$n  l'a n'o d’a\r\nmεn @ nga\r\n".encode())
    Path("font.tsv").write_text("from\tto\n$\tU+025B\nng\tŋ\n", "utf-8")
    fix = "check", "old.txt", "--map", "font.tsv", "--fix", "-o"
    report = json.loads(baat_command(*fix, "new.txt", "--json").stdout)
    assert report["look-alikes"]["examples"][0]["line"] == 2
    assert report["duplicates"]["count"] == 0
    assert Path("new.txt").read_bytes().decode() == "mɛn  l'a n'o d’a\r\nmɛn @ ŋa\r\n"
    baat_command(*fix, "new.txt", "--apostrophes")
    assert "d'a" in Path("new.txt").read_text("utf-8")
    baat_command(*fix, "old.txt", status=1)
    baat_command("check", "old.txt", "--fix", status=2)
    Path("font.tsv").write_text("$\tɛ\n$\tɔ\n", "utf-8")
    assert "line 2" in baat_command(*fix, "new.txt", status=1).stderr


@pytest.mark.parametrize(
    "names",
    [
        "uZoq wa u-Exqy, u-Exqy wa uJhyfx, uJhyfx wa uQvoz, uQvoz wa uXhych",
        "zoq exqy, exqy jhyfx, jhyfx qvoz, qvoz xhych.",
    ],
)
def test_a_list_of_names_is_not_foreign(names):
    model = LanguageModel.learn(LINES)
    assert not model.rules_out(names)
    assert model.rules_out(FRENCH)
    assert model.rules_out("хлеб, соль, вода, молоко, мясо, рыба")


def test_one_bare_word_may_be_a_word_of_its_own():
    good = "ñu dem kër ga\n" * 20
    assert "diacritics" not in find_faults({"a": good + "nu dem, nu dem"})
    assert find_faults({"a": good + "nu dem ker ga"})["diacritics"].count == 1


def test_rows_of_tagged_text_are_not_duplicate_lines(baat_command):
    Path("a.conllu").write_text("1\tmεn\t_\tVERB\t_\t_\t_\t_\t_\t_\n\n" * 3, "utf-8")
    report = json.loads(baat_command("check", "a.conllu", "--json").stdout)
    assert (report["duplicates"]["count"], report["look-alikes"]["count"]) == (0, 3)


def test_the_header_of_a_map_says_which_way_it_goes(baat_command):
    Path("map.tsv").write_text("to\tfrom\tnote\nɛ\t$\topen e\n", "utf-8")
    baat_command("check", "-", "--map", "map.tsv", "--fix", "-o", "new.txt", input="m$n bɛ")
    assert Path("new.txt").read_text("utf-8") == "mɛn bɛ"
