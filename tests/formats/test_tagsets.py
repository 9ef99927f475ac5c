import json
import re
import tomllib
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from baat.cli.group import MainGroup
from baat.corpus import Corpus, Layer, Tag, Tagset
from baat.corpus.tagsets.tagset import BUILT_IN
from baat.errors import InputError
from baat.formats import read_gold
from baat.formats.tagsets import read_tagset, to_toml, write_tagset

SMALL = {
    "NC": Tag("common noun", ("téere", "xale")),
    "POS": Tag("possessive", ("sama (my, mine)",)),
}


def baat(*args):
    return CliRunner().invoke(MainGroup(), list(map(str, args)), catch_exceptions=False)


@pytest.mark.parametrize("name", BUILT_IN)
def test_written_tagsets_read_back_equal(name, tmp_path):
    write_tagset(read_tagset(name), tmp_path / "tags.toml")
    assert read_tagset(tmp_path / "tags.toml") == read_tagset(name)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.text('NVab.-_*?"\\ñ\x7f', min_size=1, max_size=4), min_size=1, max_size=30))
def test_any_inferred_tagset_accepts_its_corpus_and_reads_back(tags):
    corpus = Corpus.from_sentences([tags]).with_layers(xpos=Layer.of(tags))
    tagset = Tagset.infer(corpus)
    tagset.check(corpus)
    assert Tagset.from_state(tomllib.loads(to_toml(tagset))) == tagset


@pytest.mark.parametrize(
    "text",
    [
        "NC\tcommon noun\ttéere, xale\nPOS\tpossessive\tsama (my, mine)\n",
        "common noun\tNC\ttéere, xale\npossessive\tPOS\tsama (my, mine)\n",
        'Our tags\n\nNC,common noun,"téere, xale"\r\nPOS,possessive,"sama (my, mine)"\r\n',
        "Exemples;Étiquette;Sens\ntéere, xale;NC;common noun\nsama (my, mine);POS;possessive\n",
    ],
)
def test_tables_with_and_without_a_header(saved, text):
    assert read_tagset(saved(text)).tags == SMALL


def test_a_workbook_with_classes_and_levels(tmp_path):
    book = openpyxl.Workbook()
    for row in ["Tag", "UPOS", "Class", "Level general"], ["NP", "propn", "Open", "N"]:
        book.active.append(row)
    book.save(tmp_path / "tags.xlsx")
    tags = read_tagset(tmp_path / "tags.xlsx").tags
    assert tags == {"NP": Tag(open=True, levels={"upos": "PROPN", "general": "N"})}


def test_a_bare_column_of_upos_is_a_mapping(saved):
    assert read_tagset(saved("NC\tNOUN\nAP\tADP\n")).to_level("AP", "universal") == "ADP"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.tsv", "N\tnoun\nV\tverb\nN\tname\n", "line 3: N is already on line 1"),
        ("t.tsv", "tag\tupos\nV\tVERB\nN\tNUON\n", "line 3: 'NUON' .* Did you mean NOUN"),
        ("t.tsv", "N\tnoun\n\tverb\n", "line 2: this row has no tag"),
        ("t.tsv", "tag\tdescription\n", "no tags"),
        ("t.toml", '[tags]\nN = "noun"\nV = verb\n', "line 3: this is not valid TOML"),
        ("t.toml", "[tags.N]\nopen = true\n[tags.V]\nopen = 1\n", "line 4: open must be true or"),
        ("t.toml", "[tags.N]\n\nexemples = []\n", "line 3: .* Did you mean examples"),
        ("t.toml", '[tags.N]\ntakes = ["case*"]\n', r"line 2: .* no \[subtags.case\]"),
        ("t.toml", '[tags.N]\n[tags.NG]\nmain = "N"\n', "line 3: NG is not the main class N"),
        ("t.toml", '[levels.xpos]\n[tags]\nN = ""\n', "line 1: a level cannot be called"),
    ],
)
def test_a_faulty_tagset_names_its_line(saved, name, text, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_tagset(saved(text, name))


def test_an_unknown_name_lists_the_built_in_ones():
    with pytest.raises(InputError, match="one of: upos, universal, wolof"):
        read_tagset("wollof")


def test_a_stray_tag_names_its_file_line_and_nearest_tag(saved):
    saved("xale\tNC\nbi\tARTD\n", "gold/a.tsv")
    path = saved("xale\tNC\n\nxamul\tVVNFG\n", "gold/b.tsv")
    with pytest.raises(InputError, match=r"b.tsv, line 3: 'VVNFG' .* wolof. Did you mean VVNEG\?"):
        read_gold(path.parent, tagset=read_tagset("wolof"))


def test_many_slips_in_upos_are_still_checked(saved):
    with pytest.raises(InputError, match=r"line 2: 'DTE' .* Did you mean DET"):
        read_gold(saved("xale\tNOUN\nbi\tDTE\n"), tagset=read_tagset("upos"))


def test_check_lists_each_stray_and_fails(saved):
    gold = saved("xale\tNC\nbi\tARTE\nxamul\tVVNFG\n\nbi\tARTE\n")
    result = baat("tagset", "check", "wolof", gold, "--json")
    faults = [(it["tag"], it["words"], it["line"]) for it in json.loads(result.stdout)["faults"]]
    assert (result.exit_code, faults) == (1, [("ARTE", 2, 2), ("VVNFG", 1, 3)])


def test_an_inferred_tagset_checks_and_converts(saved, tmp_path):
    gold, tags = saved("a_N.s b_N.p c_V.s\nd_V.p e_N.s\n"), tmp_path / "tags.toml"
    assert baat("tagset", "infer", gold, "-o", tags).exit_code == 0
    result = baat("tagset", "check", tags, gold)
    assert (result.exit_code, "5 of 5 words" in result.stdout) == (0, True)
    result = baat("convert", gold, "--tagset", tags, "--level", "main", "--to", "slash")
    assert result.stdout == "a/N b/N c/V\nd/V e/N\n"


def test_convert_writes_the_level_rather_than_upos(saved):
    result = baat(
        "convert", saved("Ami\tPROPN\n!\tPUNCT\n"), "--level", "universal", "--to", "slash"
    )
    assert result.stdout == "Ami/NOUN !/.\n"


def test_show():
    assert "noun + ablative + possessive" in baat("tagset", "show", "mongolian", "nbs").stdout
    assert "reconstructed: scanned as DWO" in " ".join(
        baat("tagset", "show", "wolof").stdout.split()
    )
    assert list(json.loads(baat("tagset", "show", "--json").stdout)) == list(BUILT_IN)


def test_the_manuals_tagset(saved):
    page = (Path(__file__).parents[2] / "docs/reference/tagsets.md").read_text(encoding="utf-8")
    tagset = read_tagset(saved(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1]))
    assert tagset.explain("N.pl.gen") == "noun + plural + genitive"
    assert [tagset.to_level(tag, "upos") for tag in ("N.pl", "N.sg.loc")] == ["NOUN", "ADV"]
