"""What Windows, Excel, Word and haste do to particular kinds of file."""

import io
import json
import zipfile

import openpyxl
import pytest
import samples
from samples import PAIRS, SAMPLES, tsv, workbook, zipped

import baat
from baat.errors import InputError
from baat.formats import read_gold
from baat.formats.bibles import read_bible
from baat.storage import InputFile, inputs


def text(name):
    return SAMPLES[name].data.decode()


@pytest.fixture
def same(saved):
    """Whether this content is read as the sample of that name is."""

    def compare(name, content, saved_as=None):
        data, read = SAMPLES[name]
        assert read(saved(content, saved_as or name)) == read(saved(data, name))

    return compare


def test_a_folders_clutter_is_not_text(saved):
    for name in "Thumbs.db", "desktop.ini", "~$a.xlsx", "a.txt~", "a.txt.BAK", "LISEZMOI.txt":
        saved("Wrong.", f"texts/{name}")
    assert baat.read(saved("Dem na.", "texts/a.txt").parent).texts() == ["Dem na."]


def test_a_zip_from_powershell_has_folders(saved):
    names = "a\\", "a\\b.txt", "a\\.git\\c", "./d.txt"
    file = InputFile.at(saved(zipped(dict.fromkeys(names, "x")), "all.zip"))
    assert list(file.members) == ["a/b.txt", "d.txt"]


@pytest.mark.parametrize("end", ["\r\n", "\r\r\n", "\r"])
def test_a_line_end_may_lie_across_two_chunks(saved, monkeypatch, end):
    path = saved(f"dem na{end}{end}xale bi{end}")
    for size in range(5, 14):
        monkeypatch.setattr(inputs, "HEAD_BYTES", size)
        assert InputFile.at(path, "utf-8").read_text() == "dem na\n\nxale bi\n"
        assert (
            "".join(InputFile.at(path, "utf-8").blocks(verbatim=True)).encode() == path.read_bytes()
        )


def test_xml_saved_as_ansi_takes_the_named_encoding(saved):
    path = saved(text("usx.xml").encode("cp1252"), "usx.xml")
    with pytest.raises(InputError, match=r"line 2: .* not in the encoding that it declares"):
        baat.read(path)
    assert baat.read(path, encoding="cp1252").texts() == samples.WOLOF
    # The option is for all of a command's inputs, of which this one is plainly UTF-8.
    assert baat.read(saved(text("usx.xml")), encoding="cp1252").texts() == samples.WOLOF


@pytest.mark.parametrize(
    "name",
    [
        f"{it}.xlsx"
        for it in ("gold", "pairs", "lexicon", "tagset", "affixes", "related", "letters")
    ],
)
def test_a_sheet_of_notes_before_the_table(same, name, caplog):
    book = openpyxl.load_workbook(io.BytesIO(SAMPLES[name].data))
    book.create_sheet("Notes", 0).append(["Exported from Kër"])
    same(name, samples.saved(book))
    assert "the sheet 'Notes' was left out" in caplog.text


@pytest.mark.parametrize("name", ["gold", "lexicon", "answers", "verses"])
def test_csv_that_excel_opened_in_one_column(same, name):
    lines = text(f"{name}.csv").splitlines()
    same(f"{name}.xlsx", workbook([line] for line in lines))


@pytest.mark.parametrize("suffix", ["xlsx", "csv"])
@pytest.mark.parametrize(
    ("rows", "read"),
    [
        ([("word", "tag"), ("#NAME?", "PART")], samples.gold),
        ([("word", "tag"), ("#NAME?", "PART")], samples.lexicon),
        ([("book", "chapter", "verse", "text"), ("MAT", 1, 1, "#NAME?")], samples.bible),
        (
            [("id", "source", "translation"), ("s1x00000000", "- Oui.", "#NAME?")],
            SAMPLES["task.csv"].read,
        ),
    ],
)
def test_text_that_excel_took_for_a_formula(saved, suffix, rows, read):
    content = workbook(rows) if suffix == "xlsx" else tsv(rows, ";").replace("NAME", "NOM")
    with pytest.raises(InputError, match="line 2: the spreadsheet took this text for a formula"):
        read(saved(content, f"table.{suffix}"))


def test_a_formulas_error_among_pairs_is_pointed_out(saved, caplog):
    path = saved(workbook([("fr", "wo"), ("- Oui.", "#NAME?"), *PAIRS]), "pairs.xlsx")
    assert samples.pairs(path)[1:] == PAIRS
    assert "line 2: a spreadsheet took this text for a formula" in caplog.text


def test_a_word_that_only_looks_like_an_error_survives_csv(tmp_path):
    baat.write(baat.Corpus.from_sentences([["#NAME?"]], [["X"]]), tmp_path / "gold.csv")
    assert read_gold(tmp_path / "gold.csv")[0].words == ["#NAME?"]


def test_conllu_that_went_through_excel(saved):
    rest = "\t_\tPUNCT" + "\t_" * 6 + "\n"
    clean = f'# text = ,"\n1\t,{rest}2\t"{rest}\n' * 2
    padding = "\t" * 9
    excel = f'"# text = ,"""{padding}\n1\t","{rest}2\t""""{rest}{padding}\n' * 2
    assert samples.gold(saved(excel, "gold.txt")) == clean


def test_a_book_and_chapter_written_only_where_they_change(saved):
    rows = [("book", "chapter", "verse", "text"), ("MAT", 1, 1, "a"), ("", "", 2, "b")]
    rows += [("", 2, 1, "c"), ("MRK", 1, 1, "d"), ("", "", 2, "e")]
    verses = "MAT 1:1\ta\nMAT 1:2\tb\nMAT 2:1\tc\nMRK 1:1\td\nMRK 1:2\te\n"
    assert samples.bible(saved(workbook(rows), "bible.xlsx")) == verses


def test_usfm_typed_in_word(saved):
    lines = "".join(f"<p><t>{line}</t></p>" for line in text("bible.usfm").splitlines())
    path = saved(zipped({"word/document.xml": f"<d><body>{lines}</body></d>"}), "matthew.docx")
    assert baat.read(path).texts() == read_bible(InputFile.at(path)).texts() == samples.WOLOF


@pytest.mark.parametrize("name", ["slash.txt", "underscore.txt", "preannotated.txt"])
@pytest.mark.parametrize(("typed", "stored"), [(" !", "\u00a0!"), (" !", " \u202f!"), ("\n", "\v")])
def test_words_spaces_and_line_breaks_in_tagged_text(same, name, typed, stored):
    same(name, text(name).replace(typed, stored))


def test_toolbox_padded_with_no_break_spaces(same):
    same("toolbox.txt", text("toolbox.txt").replace("  ", "\u00a0 "))


def test_a_universal_tag_in_small_letters(same):
    same("columns.tsv", text("columns.tsv").replace("VERB", "verb", 1))


def test_a_slip_that_changes_the_tagset_is_pointed_out(saved, caplog):
    assert read_gold(saved(text("slash.txt").replace("ADV", "ADV."))).tag_layer == "xpos"
    assert "line 1: 'ADV.' is not a universal tag" in caplog.text


def test_a_tag_is_one_tag_however_its_accent_is_stored(saved):
    assert read_gold(saved("bi\tDÉT\ngi\tDE\u0301T\n"))[0].tags == ["DÉT", "DÉT"]


def test_examples_under_a_title_and_over_several_lines(saved):
    wrapped = "Mes exemples\nNOUN: kër, xale,\n  céeb, géej\nVERB: ñëw\nADV: tey\nDET: bi\n"
    clean = wrapped.replace("Mes exemples\n", "").replace(",\n", ",")
    assert samples.lexicon(saved(wrapped)) == samples.lexicon(saved(clean))


def test_pairs_as_one_json_array(same):
    same("pairs.jsonl", json.dumps([{"fr": a, "wo": b} for a, b in PAIRS], indent=2), "pairs.json")


def damaged_lzma():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_LZMA) as archive:
        archive.writestr("a.txt", text("story.txt") * 9)
    return buffer.getvalue()[:50] + b"\xff" * 4 + buffer.getvalue()[54:]


def damaged_xls():
    data = SAMPLES["lexicon.xls"].data
    return data[:1487] + bytes([127]) + data[1488:]


def damaged_array():
    manifest = '{"kind": "tagger", "format": 1, "state": {"$array": "0.npy"}}'
    return zipped({"baat.json": manifest, "0.npy": b"\x93NUMPY\1\0\4\0{(1\n"})


@pytest.mark.parametrize(
    ("name", "content", "read", "cause"),
    [
        ("NOUN.txt", SAMPLES["story.rtf"].data, samples.lexicon, "this is a document"),
        ("tags.rtf", SAMPLES["story.rtf"].data, samples.tagset, "this is a document"),
        ("rules.docx", SAMPLES["story.docx"].data, samples.rules, "Save it as plain text"),
        ("texts.rar", b"Rar!\x1a\x07\0" + bytes(range(256)), baat.read, "Unpack this one"),
        ("texts.zip", damaged_lzma(), baat.read, "damaged"),
        ("words.xls", damaged_xls(), samples.lexicon, "damaged"),
        ("words.ods", samples.ods([['<text:s text:c="999999999"/>']]), samples.lexicon, "spans"),
        ("my.baat", damaged_array(), baat.load, "damaged"),
        ("tags.toml", "name = “own”", samples.tagset, "straight quotation marks"),
        ("tags.toml", "name = " + "9" * 5000, samples.tagset, "too long"),
        ("a.txt", "Dem na.", lambda path: baat.read(path, encoding="idna"), "no encoding"),
        (
            "a.tsv",
            "a\tb\t1\tc\nbook\tchapter\tverse\ttext\n",
            lambda path: read_bible(InputFile.at(path)),
            "not a Bible",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_the_cause_is_named(saved, name, content, read, cause):
    with pytest.raises(InputError, match=cause):
        read(saved(content, name))
