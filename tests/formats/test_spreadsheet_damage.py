"""What a spreadsheet does to a table: several sheets, converted cells and lost letters."""

from datetime import date, time
from pathlib import Path

import openpyxl
import pytest
import samples

import baat
from baat.errors import InputError
from baat.formats import tables
from baat.formats.bitexts import read_bitext
from baat.formats.lexicons.reading import read_lexicon
from baat.storage import InputFile

FIRST = [["Il est parti.", "Dem na."], ["Elle est venue.", "Ñëw na."]]
SECOND = [["Je mange du riz.", "Damay lekk ceeb."], ["Il fait chaud.", "Dafa tàng."]]
WORDS = [["word", "tag"], ["xale", "NOUN"], ["bi", "DET"], ["dem", "VERB"]]


@pytest.fixture
def workbook(tmp_path):
    def save(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append([1 if cell == "100%" else cell for cell in row])
                if "100%" in row:
                    sheet.cell(sheet.max_row, row.index("100%") + 1).number_format = "0%"
        book.save(tmp_path / "table.xlsx")
        return tmp_path / "table.xlsx"

    return save


def pairs(path):
    return [list(pair[:2]) for pair in read_bitext(path)]


def test_pairs_are_read_from_every_sheet(workbook, caplog):
    path = workbook(one=FIRST, notes=[["Typed in May"]], two=SECOND)
    assert pairs(path) == FIRST + SECOND
    assert "the sheet 'notes' was left out" in caplog.text


def test_each_sheet_of_pairs_has_its_own_header(workbook):
    reversed_rows = [row[::-1] for row in SECOND]
    path = workbook(one=[["fr", "wo"], *FIRST], two=[["wo", "fr"], *reversed_rows])
    assert pairs(path) == FIRST + SECOND


def test_the_languages_of_a_sheet_without_a_header_are_not_guessed(workbook):
    with pytest.raises(InputError, match="only one of the sheets 'one' and 'two'"):
        pairs(workbook(one=[["fr", "wo"], *FIRST], two=SECOND))


@pytest.mark.parametrize("read", [baat.read, read_lexicon])
@pytest.mark.parametrize("rows", [WORDS, WORDS[1:]], ids=["header", "no header"])
def test_words_on_several_sheets_are_not_cut_to_one(workbook, read, rows):
    with pytest.raises(InputError, match="several sheets could hold this table: one, two"):
        read(workbook(one=rows, two=rows))


CONVERTED = [date(2023, 3, 15), time(10, 30), 0.15, "100%", True, 1e20]


@pytest.mark.parametrize("value", CONVERTED, ids=str)
@pytest.mark.parametrize("read", [baat.read, read_lexicon])
@pytest.mark.parametrize("start", [0, 1], ids=["header", "no header"])
def test_a_converted_word_is_refused_with_its_cell(workbook, read, value, start):
    with pytest.raises(InputError, match=f"cell A{5 - start} into a date"):
        read(workbook(one=[*WORDS[start:], [value, "NUM"]]))


@pytest.mark.parametrize("value", CONVERTED, ids=str)
def test_a_converted_sentence_is_refused_with_its_sheet_and_cell(workbook, value):
    with pytest.raises(InputError, match=r"\[two\], line 3: .* cell B3 into a date"):
        pairs(workbook(one=FIRST, two=[*SECOND, ["C'est vrai.", value]]))


def first_column(path):
    """Each cell's text, or None if it was converted."""
    cells = [row.cells[0] for row in tables.rows(InputFile.at(path))]
    return [cell if type(cell) is str else None for cell in cells]


def test_number_formats_in_xlsx(workbook):
    shown = {"000": "007", '"$"#,##0': None, "0.00E+00": None, "[$-40C]#,##0": "7"}
    shown |= {'"₦"#,##0': None, '#,##0 "FCFA"': None}
    book = openpyxl.load_workbook(path := workbook(one=[[7]] * len(shown)))
    for (cell,), code in zip(book.active, shown, strict=True):
        cell.number_format = code
    book.save(path)
    assert first_column(path) == list(shown.values())


def test_number_formats_and_errors_in_ods(tmp_path):
    cell = '<table:table-cell office:value-type="{}" {}><text:p>{}</text:p></table:table-cell>'
    cells = [
        ("float", 'office:value="7"', "007"),
        ("percentage", 'office:value="1"', "100%"),
        ("float", 'office:value="5"', "$5"),
        ("float", 'office:value="1000"', "1,000"),
        ("string", 'office:string-value="" calcext:value-type="error"', "#NAME?"),
    ]
    row = '<table:table-row table:number-rows-repeated="2">{}</table:table-row>'
    table = "".join(row.format(cell.format(*parts)) for parts in cells)
    (tmp_path / "table.ods").write_bytes(samples.ods_of(table))
    expected = ["007", None, None, "1000", "#NAME?"]
    assert first_column(tmp_path / "table.ods") == [text for text in expected for _ in range(2)]


def test_an_error_in_xls_is_not_read_as_an_empty_cell():
    with pytest.raises(InputError, match=r"line 2: .* formula: #NAME\?"):
        read_lexicon(Path(__file__).with_name("converted.xls"))


def test_whole_numbers_and_other_columns_are_read(workbook):
    rows = [["word", "tag", "added"], ["xale", "NOUN", date(2023, 3, 15)], [12, "NUM", True]]
    assert baat.read(workbook(one=rows)).texts() == ["xale 12"]


@pytest.mark.parametrize(
    ("read", "text"),
    [
        (baat.read, "word,tag\ndaŋa,PRON\nkër,NOUN\n"),
        (read_lexicon, "word,tag\nŋaam,NOUN\ndem,VERB\n"),
        (read_bitext, "fr,wo\nTu es parti.,Daŋa dem.\nÀ demain.,Ba suba.\n"),
        (read_bitext, "en,am\nHe went home.,ወደ ቤት ሄደ\nIt is good.,ጥሩ ነው\n"),
        (baat.read, "reference,text\nMAT 1:1,Daŋa dem.\nMAT 1:2,Ñëw na.\n"),
    ],
    ids=["gold", "lexicon", "pairs", "Amharic", "Bible"],
)
def test_letters_lost_in_excels_csv_are_refused(tmp_path, read, text):
    path = tmp_path / "table.csv"
    path.write_text(text, "cp1252", errors="replace", newline="\r\n")
    with pytest.raises(InputError, match=r"line 2: .* question marks.* CSV UTF-8"):
        read(path)


@pytest.mark.parametrize(
    ("cell", "encoding"),
    [("Où es-tu ? Ici ??", "cp1252"), ("Voir a.sn/?page=2 là.", "cp1252"), ("a ?a", "utf-8-sig")],
)
def test_other_question_marks_are_read(tmp_path, cell, encoding):
    path = tmp_path / "table.csv"
    path.write_text(f"fr,wo\n{cell},Dem na.\n", encoding, newline="\r\n")
    assert pairs(path) == [[cell, "Dem na."]]


@pytest.mark.parametrize("header", [["fr", "wo"], ["Français", "srr"], ["source", "target"]])
@pytest.mark.parametrize("words", [[], [["chat", "muus"]]])
def test_a_header_that_names_languages_is_trusted(workbook, header, words):
    rows = [*words, ["douze", "12"], ["sept", "7"], ["cent", "100"]]
    assert pairs(workbook(one=[header, *FIRST], two=[header, *rows])) == FIRST + rows
    assert pairs(workbook(one=[header, *rows])) == rows


def test_a_sheet_of_converted_cells_is_refused(workbook):
    rows = [["fr", "wo"], *(["un mot", value] for value in CONVERTED)]
    with pytest.raises(InputError, match=r"\[two\], line 2: .* cell B2 into a date"):
        pairs(workbook(one=[["fr", "wo"], *FIRST], two=rows))


def test_a_title_that_is_also_a_language_code_adds_no_language(workbook):
    rows = [[number, *pair, "news"] for number, pair in enumerate(FIRST)]
    assert pairs(workbook(one=[["nr", "fr", "wo", "key"], *rows])) == FIRST


def test_sheets_without_headers_in_opposite_orders_are_refused(workbook):
    with pytest.raises(InputError, match="'two' may have its languages in another order"):
        pairs(workbook(one=FIRST, two=[row[::-1] for row in SECOND]))
