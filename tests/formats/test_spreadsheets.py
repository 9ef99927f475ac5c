import openpyxl
import pytest

from baat.formats import tables
from baat.formats.spreadsheets import unguarded, write_table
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
        assert list(map(unguarded, cells)) == WORDS
