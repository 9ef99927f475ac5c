"""Sheets from search, audit, agree and tagset check, filled in and applied to their corpus."""

from pathlib import Path

import pytest

import baat
from baat.formats import tables
from baat.formats.tables.writing import unescape_formula, write_table
from baat.storage import InputFile

pytestmark = pytest.mark.usefixtures("baat_command")  # It changes to an empty folder.

MONGOLIAN = (
    '[sen0] "_PUN Бат_RN "_PUN ын_G ном_N уу_VE ?_VS \r\n'
    "[sen1] -_PUN 007_CD номыг_NC  аваад_VS хар_VE ._VS \r\n"
    "\r\n[sen2] =1_CD ном_N ._VS"
)
STOPS = "[word='[.?]' & tag='VS']"
CONLLU = (
    "# sent_id = a\r\n"
    "1\tte\u0301ere\tNC\tNOUN\tNC\t_\t2\tnsubj\t_\tNote=NC\r\n"
    "2\tgis\tgis\tNOUN\tNC\t_\t0\troot\t_\t_\r\n\r\n"
    "1\tdem\tdem\tVERB\tVVBP\t_\t0\troot\t_\t_\r\n\r\n"
)


def save(name, text, encoding="utf-8"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode(encoding))
    return name


def rows_of(sheet):
    """The rows as dictionaries."""
    header, *rows = (row.cells for row in tables.rows(InputFile.at(sheet)))
    return [dict(zip(header, map(unescape_formula, row), strict=False)) for row in rows]


def write_rows(sheet, rows):
    write_table(sheet, [list(rows[0]), *(list(row.values()) for row in rows)])
    return sheet


def fill(sheet, *tags):
    rows = [row | {"tag": tag} for row, tag in zip(rows_of(sheet), tags, strict=True)]
    return write_rows(sheet, rows)


def found(pattern, file, sheet="found.csv", **options):
    baat.write(baat.search(file, pattern, **options), sheet)
    return sheet


def test_the_recipe_of_the_manual_cleans_a_corpus_and_changes_nothing_else(baat_command):
    save("mn.txt", MONGOLIAN)
    baat_command("train", "mn.txt", "--tagset", "mongolian", "-o", "mn.baat", status=1)
    baat_command("search", STOPS, "mn.txt", "--tag", "PUN", "-o", "stops.xlsx")
    baat_command("tagset", "check", "mongolian", "mn.txt", "-o", "stray.xlsx")
    assert [row["current"] for row in rows_of("stray.xlsx")] == ["VE", "G"]
    rows = rows_of(fill("stray.xlsx", "v", "NG"))
    rows = [row | {"word": ""} for row in rows] + [rows[0] | {"tag": "QN", "word": "уу"}]
    write_rows("stray.xlsx", rows)
    options = "--corrections", "stray.xlsx", "--corrections", "stops.xlsx", "--tagset", "mongolian"
    said = baat_command("convert", "mn.txt", *options, "-o", "clean.txt").stderr
    assert "stops.xlsx: words changed: 3" in said
    expected = MONGOLIAN
    for old, new in ("._VS", "._PUN"), ("?_VS", "?_PUN"), ("уу_VE", "уу_QN"), ("_VE", "_V"):
        expected = expected.replace(old, new)
    assert Path("clean.txt").read_bytes().decode() == expected.replace("_G", "_NG")
    baat_command("convert", "clean.txt", *options, "-o", "twice.txt")
    assert Path("twice.txt").read_bytes() == Path("clean.txt").read_bytes()
    baat_command("train", "clean.txt", "--tagset", "mongolian", "--method", "hmm", "-o", "mn.baat")
    assert baat.load("mn.baat").tag("ном .")[0].tags == ["N", "PUN"]


@pytest.mark.parametrize("sheet", ["a.xlsx", "a.csv", "a.tsv"])
def test_a_sorted_and_filtered_sheet_with_converted_cells_is_applied(sheet):
    save("mn.txt", MONGOLIAN)
    header, *rows = baat.search("mn.txt", "[]", tag="FW").report().rows
    rows = [["7" if cell == "007" else cell for cell in row] for row in rows[:-1]]
    rows = [[*row[::-1], "my note"] for row in [*rows[::-1] * 10, header]]
    write_table(sheet, rows)
    baat.convert("mn.txt", corrections=sheet, output="out.txt")
    assert baat.read("out.txt").tags.tolist() == ["FW"] * 15 + ["VS"]
    with pytest.raises(baat.InputError, match="already has answers"):
        found("ном", "mn.txt", sheet)


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.pos", "# sent_id = 1\nNC/NC la/NC a\\sb/NC ./. la/NC\nla/AP\n", "utf-16"),
        ("a.tsv", "téere\tAP\r\nla\tNC\r\n\r\n\r\nla  \tNC\r\n", "utf-8-sig"),
        ("a.csv", 'Word;Note;Tag\n"téere";;AP\nla;x;"NC"\nla;;NC\n', "utf-8"),
    ],
)
def test_each_format_keeps_its_bytes(name, text, encoding):
    sheet = found("[word='la' & tag='NC']", save(name, text, encoding), tag="AP")
    baat.convert(name, corrections=sheet, output=f"out-{name}")
    for before in "la/", "la\t", "la  \t", 'x;"', "la;;":
        text = text.replace(f"{before}NC", f"{before}AP")
    assert Path(f"out-{name}").read_bytes() == text.encode(encoding)


@pytest.mark.parametrize("tagset", [None, "wolof"])
def test_a_new_xpos_brings_its_upos(tagset):
    sheet = found("gis", save("a.conllu", CONLLU), level="xpos", tag="VVBP")
    corrected = baat.convert("a.conllu", corrections=sheet, tagset=tagset)
    assert corrected == CONLLU.replace("gis\tNOUN\tNC", "gis\tVERB\tVVBP")


def test_a_new_upos_that_contradicts_the_xpos_is_named(caplog):
    baat.convert("a.conllu", corrections=found("gis", save("a.conllu", CONLLU), tag="VERB"))
    assert "a.conllu, line 3: 'gis' is now VERB with the XPOS NC" in caplog.text


def test_a_match_of_several_words_takes_a_tag_for_each():
    save("a.txt", "la/DET gis/NOUN gis/NOUN ./PUNCT\n")
    marked = found("[] @gis", "a.txt", tag="VERB")
    assert [row["tag"] for row in rows_of(marked)] == ["DET VERB", "VERB VERB"]
    assert baat.convert("a.txt", corrections=marked) == "la/DET gis/VERB gis/VERB ./PUNCT\n"
    with pytest.raises(baat.InputError, match="line 2: this row has 2 words"):
        baat.convert("a.txt", corrections=fill(marked, "VERB", ""))


@pytest.mark.parametrize("level", [None, "feats"])
def test_an_audit_of_a_folder_is_applied_to_each_file_after_it_has_moved(level, caplog):
    line = "{}\t{}\t_\t{}\t_\t{}\t_\t_\t_\t_\n".format
    good = line(1, "la", "DET", "_") + line(2, "kër", "NOUN", "Number=Sing") + "\n"
    bad = good.replace("NOUN", "VERB")
    save("gold/a.conllu", good * 4 + bad), save("gold/b.conllu", bad + good * 4)
    baat.write(baat.audit("gold", level=level), "audit.xlsx")
    fill("audit.xlsx", *(row["guess"] for row in rows_of("audit.xlsx")))
    Path("gold").rename("moved")
    assert "VERB" not in baat.convert("moved", corrections="audit.xlsx")
    assert baat.convert("moved/b.conllu", corrections="audit.xlsx") == good * 5
    assert "1 rows are about other files" in caplog.text


def test_disagreements_are_applied_to_either_annotator():
    save("awa.txt", "la/DET gis/NOUN\nci/ADP kër/VERB\n")
    save("omar.txt", "ci/ADP kër/NOUN\nla/DET gis/VERB\n")
    baat.write(baat.agree(["awa.txt", "omar.txt"]), "both.tsv")
    fill("both.tsv", "verb", "NOUN")
    assert baat.convert("awa.txt", corrections="both.tsv") == "la/DET gis/VERB\nci/ADP kër/NOUN\n"
    baat.convert("omar.txt", corrections="both.tsv", output="final.txt")
    assert baat.convert("final.txt", corrections="both.tsv") == Path("omar.txt").read_text("utf-8")


@pytest.mark.parametrize(
    ("now", "tags", "cause"),
    [
        ("ci/ADP ./X\nla/DET ./X\n", ["PUNCT", ""], r"line 2: this row has 'la \[.\]' at sent"),
        ("la/DET ./X\n", ["", "PUNCT"], "line 3: .* has no such word"),
        ("la/DET ./SYM\nci/ADP ./X\n", ["PUNCT", ""], "line 2: .* as X, but a.txt has it as SYM"),
        ("", ["PUNCT", "PUNKT"], "line 3: 'PUNKT' is not in the tagset upos. Did you mean PUNCT"),
        ("", ["", ""], "the column tag is empty"),
    ],
)
def test_a_sheet_that_does_not_fit_is_refused_with_its_row(now, tags, cause):
    sheet = fill(found("X", save("a.txt", "la/DET ./X\nci/ADP ./X\n")), *tags)
    if now:
        save("a.txt", now)
    with pytest.raises(baat.InputError, match=cause):
        baat.convert("a.txt", corrections=sheet, output="out.txt")
    assert not Path("out.txt").exists()


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("current,tag\nDET,ADP\nADP,NOUN\n", "line 2: this row gives the tag ADP, which line 3"),
        ("current,tag\nDET,ADP\nDET,NOUN\n", "line 3: this gets NOUN here and ADP on line 2"),
        ("before,word,current,tag\n,la,DET,ADP\n", "the column sentence, position or word is"),
        ("sentence,position,word,current,tag\n,1,la,DET,ADP\n", "line 2: the sentence and pos"),
        ("sentence,position,word,current,tag\n1,1,la,DET,ADP\n1,1,la,DET,X\n", "Keep one"),
        ("current,tag,level\nDET,ADP,main\n", "no column for the level main"),
        ("word,tag\nla,DET\n", "no row names the columns current and tag"),
    ],
)
def test_a_sheet_that_could_change_the_wrong_words_is_refused(sheet, cause):
    with pytest.raises(baat.InputError, match=cause):
        baat.convert(save("a.txt", "la/DET ci/ADP\n"), corrections=save("sheet.csv", sheet))
