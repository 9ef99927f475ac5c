import openpyxl
import pytest

from baat.errors import InputError
from baat.formats.task_sheets import TaskRow, checksum, read_sheet, same_source, write_sheet
from baat.storage import InputFile

LINES = [
    TaskRow(1, checksum(""), "=1+1", "=Ñaar"),
    TaskRow(2, checksum("a"), "Été, là", '-Ŋaam; "x"'),
]
ID = f"s1x{checksum('')}"


def read(text, encoding="utf-8"):
    return [it.translation for it in read_sheet(InputFile.of("t.csv", text.encode(encoding)))]


@pytest.mark.parametrize("suffix", ["xlsx", "csv", "tsv"])
def test_a_sheet_reads_back_and_formulas_stay_text(tmp_path, suffix):
    write_sheet(file := tmp_path / f"task.{suffix}", LINES)
    assert [it._replace(line=0) for it in read_sheet(InputFile.at(file))] == LINES
    if suffix == "xlsx":
        assert openpyxl.load_workbook(file).active["B2"].data_type == "s"
    else:
        assert "'=1+1" in file.read_text(encoding="utf-8")


def test_comments_are_read_with_or_without_a_translation(tmp_path):
    lines = [LINES[0]._replace(comment="=Sure?"), TaskRow(2, checksum(""), "Va", "", "Who goes?")]
    write_sheet(file := tmp_path / "task.xlsx", lines)
    assert [line._replace(line=0) for line in read_sheet(InputFile.at(file))] == lines


def test_an_empty_translation_column_is_wide(tmp_path):
    write_sheet(file := tmp_path / "task.xlsx", [TaskRow(1, checksum(""), "Va", "")])
    assert openpyxl.load_workbook(file).active.column_dimensions["C"].width >= 50


def test_the_header_may_be_sorted_far_down():
    rows = "".join(f"Dem {n};s{n}x00000000;Va\r\n" for n in range(150))
    assert len(read(f"{rows}Traduction;ID;Source\r\n;;\r\n")) == 150


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (",Va,Dem", "line 2: this translation has lost its id"),
        (f"{ID},Va,Dem\n{ID},Va,Ñëw", "line 3: .* another translation on line 2"),
        (f"{ID},Va,#NAME?", "took this text for a formula"),
        (f"{ID},Va,?aam", "question marks"),
    ],
)
def test_damage_is_named(rows, cause):
    with pytest.raises(InputError, match=cause):
        read(f"id,source,translation\n{rows}\n")


def test_a_source_is_known_after_a_spreadsheet_has_had_it():
    assert same_source("?aam na", "Ŋaam na.")
    assert same_source("2020-01-02", "1/2")
    assert not same_source("Il est parti.", "Elle est partie.")
