from dataclasses import replace

import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st

import baat
from baat.annotation import preannotation
from baat.annotation.morphology import Affix, Morphology
from baat.annotation.preannotation import preannotate, readings
from baat.annotation.rules import parse_rules
from baat.corpus import Corpus, Lexicon, Tagset
from baat.formats import read_gold, render

LEXICON = Lexicon.of(
    [
        *[("la", "PRO", 3), ("la", "ICF", 2), ("la", "ARTD", 1)],
        *[("lan", "PW"), ("man", "PERS", 2), ("man", "PW", 1), ("xale", "NC")],
    ]
)


def shown(text, rules="", **settings):
    corpus = Corpus.from_sentences(line.split() for line in text.split("\n"))
    corpus = preannotate(corpus, lexicon=LEXICON, rules=parse_rules(rules), **settings)
    return "".join(render(corpus, "preannotated")).strip()


def test_the_lexicon_comes_before_the_affixes():
    morphology = Morphology([Affix("-oon", ("VVPT",), ("V",)), Affix("-e", ("V",), ("V",))])
    expected = "La_<PRO|ICF|ARTD> xale_<NC> demoon_<VVPT> fi_<>"
    assert shown("La xale demoon fi", morphology=morphology) == expected


@pytest.mark.parametrize(
    ("text", "rules", "expected"),
    [
        ("lan la", "keep ICF if PW @la", "lan_<PW> la_<ICF>"),
        ("lan la", "# Non.\n\nSupprimer PRO | A.* si PW @[]", "lan_<PW> la_<ICF>"),
        ("lan\nla", "keep ICF if PW @la", "lan_<PW>\nla_<PRO|ICF|ARTD>"),
        ("man la", "keep ICF if PW @la", "man_<PERS|PW> la_<PRO|ICF|ARTD>"),
        ("man la", "keep ICF if PW @la\nkeep PW if <s> @PERS", "man_<PW> la_<ICF>"),
        ("lan la", "remove PW if @[]\nkeep NC if @la", "lan_<PW> la_<PRO|ICF|ARTD>"),
        ("fi la", 'remove PRO if [tag!="NC"] @la', "fi_<> la_<PRO|ICF|ARTD>"),
        ("fi la", "remove PRO if fi @la", "fi_<> la_<ICF|ARTD>"),
        ("lan fi fu", "keep NC if PW @[]\nremove NC if @fu", "lan_<PW> fi_<NC> fu_<>"),
    ],
)
def test_rules_are_cautious(text, rules, expected):
    assert shown(text, rules) == expected


def test_rules_know_the_levels():
    wolof = Tagset.built_in("wolof")
    assert shown("xale la", "keep ARTD if NOUN @la", tagset=wolof) == "xale_<NC> la_<ARTD>"


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("keep ICF PW @la", "not a rule"),
        ("keep ICF if PW la", "put @"),
        ("keep ICF if @la ]", "character 17"),
        ('keep ICF if @[lemma="x"]', "no 'lemma'"),
    ],
)
def test_a_bad_rule_is_named(rule, message):
    with pytest.raises(baat.InputError, match=f"rules, line 2: .*{message}"):
        shown("lan la", f"\n{rule}")


def test_a_misspelt_tag_is_noted(caplog):
    shown("lan la", "keep ICFF if PW @la")
    assert "line 1: No word can have the tag 'ICFF'" in caplog.text


def test_a_tagger_offers_its_likely_tags(toy_tagger, monkeypatch):
    gold = toy.corpus(40, seed=5)
    text = replace(gold, layers={})
    lists = readings(preannotate(text, toy_tagger))
    right = sum(tag in tags for tag, tags in zip(gold.tags.tolist(), lists, strict=True))
    assert right > 0.97 * gold.size
    assert sum(map(len, lists)) < 2 * gold.size
    best = [(toy_tagger.tags[tag],) for tag in toy_tagger.probabilities(text).argmax(axis=1)]
    assert readings(preannotate(text, toy_tagger, threshold=1)) == best
    monkeypatch.setattr(preannotation, "_BATCH_CELLS", 200)
    assert readings(preannotate(text, toy_tagger)) == lists
    with pytest.raises(baat.InputError, match="one tagset"):
        preannotate(text, toy_tagger, LEXICON)


AWKWARD = st.text("a_<>|\\s /", min_size=1, max_size=5)


@given(st.lists(st.tuples(AWKWARD, AWKWARD.map("T".__add__)), min_size=1, max_size=4))
def test_awkward_words_read_back(tmp_path_factory, pairs):
    path, (words, tags) = tmp_path_factory.getbasetemp() / "awkward.txt", zip(*pairs, strict=True)
    baat.write(Corpus.from_sentences([words], [tags]), path, "preannotated")
    back = read_gold(path, format="preannotated")
    assert (back[0].words, back[0].tags) == (list(words), list(tags))


@pytest.mark.parametrize(
    "line",
    ["lan_<PW> la_<|ICF|>", "lan_<PW>la_< ICF >", "lan_<PW>\tla_ICF", "lan_<PW|PW> la_<ICF>"],
)
def test_corrections_as_people_make_them(tmp_path, line):
    (tmp_path / "a.txt").write_text(f"{line}\r\n", "utf-16")
    assert repr(read_gold(tmp_path / "a.txt")[0]) == "lan/PW la/ICF"


@pytest.mark.parametrize("start", ["lan_<PW> la_<ICF>\n", "lan_PW la_ICF\n"])
@pytest.mark.parametrize(
    "item", ["la_<PRO|ICF>", "la_<PRO ICF>", "la_<>", "la_<PRO", "la_PRO|ICF", "la"]
)
def test_an_undecided_word_is_never_gold(tmp_path, start, item):
    (tmp_path / "a.txt").write_text(f"{start * 9000}lan_<PW> {item} xale_<NC>\n", "utf-8")
    with pytest.raises(baat.InputError, match="line 9001: 'la"):
        read_gold(tmp_path / "a.txt")


def test_command(baat_command, tmp_path):
    files = {
        "text.txt": "Lan la xale\nman la\n",
        "words.tsv": "word\ttag\nlan\tPW\nla\tICF\nla\tPRO\nxale\tNC\nman\tPERS\n",
        "rules.txt": "keep ICF if PW @la\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    command = "preannotate text.txt --pretokenized --lexicon words.tsv --rules rules.txt -o pre.txt"
    assert "one reading: 4; several: 1" in baat_command(*command.split()).stderr
    assert "line 2" in baat_command("train", "pre.txt", "-o", "m.baat", status=1).stderr
    sheet = tmp_path / "pre.txt"
    sheet.write_text(sheet.read_text("utf-8").replace("ICF|", ""), "utf-8")
    assert "corrections" in baat_command(*command.split(), status=1).stderr
    converted = baat_command("convert", "pre.txt", "--to", "slash").stdout
    assert converted == "Lan/PW la/ICF xale/NC\nman/PERS la/PRO\n"
