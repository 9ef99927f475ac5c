import openpyxl
import pytest

from baat.errors import InputError
from baat.formats import tables
from baat.formats.tables.writing import unescape_formula, write_table
from baat.storage import InputFile

WORDS = ["=SUM(A1)", "-1", "+x", "@y", "'=z", "'yan", '"', "a,b", "007", "ŋ"]


@pytest.mark.parametrize("name", ["t.tsv", "t.csv", "t.xlsx"])
def test_words_stay_text_and_read_back(tmp_path, name):
    write_table(tmp_path / name, [("n", "word"), *enumerate(WORDS)])
    cells = [row.cells[1] for row in tables.rows(InputFile.at(tmp_path / name))[1:]]
    if name.endswith("xlsx"):
        sheet = openpyxl.load_workbook(tmp_path / name).active
        assert {cell.data_type for cell in sheet["B"]} == {"s"}
        assert cells == WORDS
    else:
        assert not any(cell[0] in "=+-@" for cell in cells)
        assert list(map(unescape_formula, cells)) == WORDS


def test_a_workbook_takes_no_text_for_markup_and_is_the_same_each_time(tmp_path):
    words = ["<r><t>a</t></r>", "<r>&</r>", "{=A1}", "https://site.example/", "a\rb", "_x0041_"]
    for name in "first.xlsx", "second.xlsx":
        write_table(tmp_path / name, [("word", "n"), *((word, 1) for word in words)])
    assert [row.cells[0] for row in tables.rows(InputFile.at(tmp_path / name))[1:]] == words
    book = openpyxl.load_workbook(tmp_path / name)
    assert not any(cell.hyperlink or cell.data_type != "s" for cell in book.active["A"])
    assert (tmp_path / "first.xlsx").read_bytes() == (tmp_path / name).read_bytes()


def test_text_too_long_for_a_cell_is_refused_not_cut(tmp_path):
    with pytest.raises(InputError, match="32,767 characters"):
        write_table(tmp_path / "t.xlsx", [("word",), ("a" * 32_768,)])
    assert not list(tmp_path.iterdir())
