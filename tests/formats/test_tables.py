import io
import zipfile

import openpyxl
import pytest

from baat.errors import InputError
from baat.formats.tables.reading import Row, find_header, rows
from baat.storage import InputFile


def read(data):
    data = data.encode() if isinstance(data, str) else data
    return rows(InputFile("table", lambda: io.BytesIO(data)))


def cells(data):
    return [row.cells for row in read(data)]


def saved(workbook):
    workbook.save(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.parametrize("separator", "\t,;|")
@pytest.mark.parametrize("top", ["", "A title, with a comma\n\n", "sep={}\n"])
def test_separators(separator, top):
    text = (top + "word{}tag\r\nŋaam{}NOUN\r\n{}\r\nɓe{} PRON \r\n").replace("{}", separator)
    assert cells(text)[-3:] == [["word", "tag"], ["ŋaam", "NOUN"], ["ɓe", "PRON"]]


def test_rows_keep_their_line_numbers():
    assert read('a,"b\nc"\n\nd,"e ""f"""\n') == [Row(1, ["a", "b\nc"]), Row(4, ["d", 'e "f"'])]


def test_commas_in_text_do_not_outvote_semicolons():
    assert cells("1;a, b\n2;c, d\n") == [["1", "a, b"], ["2", "c, d"]]


@pytest.mark.parametrize(
    "text", ['"\tPUNCT\nx\tX\n"\tPUNCT\n', '1\t"Come\n2\there."\n', '1\t"Come."\n2\tHe went.\n']
)
def test_bare_quotation_marks_in_tsv_are_text(text):
    assert cells(text) == [line.split("\t") for line in text.splitlines()]


def test_tsv_as_excel_quotes_it():
    assert cells('""""\tPUNCT\n"a, b"\tX\n') == [['"', "PUNCT"], ["a, b", "X"]]


def test_an_unclosed_quotation_names_its_line():
    with pytest.raises(InputError, match=r"line 3: .*quotation marks"):
        read('a,b\nc,d\ne,"f\ng,h\n')


def test_workbook(caplog):
    workbook = openpyxl.Workbook()
    workbook.active["A3"], workbook.active["B3"], workbook.active["C3"] = "ẹ́", 3.0, 2.5
    workbook.create_sheet()["A1"] = "notes"
    assert read(saved(workbook)) == [Row(3, ["ẹ́", "3", "2.5"])]
    assert "the sheet 'Sheet1' was left out" in caplog.text


def test_a_far_off_cell_is_refused():
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = workbook.active["XFD1048576"] = "x"
    with pytest.raises(InputError, match="spans more than"):
        read(saved(workbook))


@pytest.mark.parametrize("copies", [2, 1_000_000])
def test_open_document_with_repeated_cells(copies):
    content = f"""<office:document-content xmlns:office="o" xmlns:table="t"><office:body>
        <office:spreadsheet><table:table table:name="a">
        <table:table-row table:number-rows-repeated="{copies}"><table:table-cell
        office:value-type="float" office:value="3" table:number-columns-repeated="30"
        /></table:table-row><table:table-row table:number-rows-repeated="40000"><table:table-cell
        table:number-columns-repeated="1024"/></table:table-row>
        </table:table></office:spreadsheet></office:body></office:document-content>"""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", content)
    if copies == 2:
        assert cells(buffer.getvalue()) == [["3"] * 30] * 2
    else:
        with pytest.raises(InputError, match="spans more than"):
            read(buffer.getvalue())


@pytest.mark.parametrize(("size", "cause"), [(10, "damaged"), (40 << 20, "would unpack")])
def test_false_workbooks(size, cause):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", b" " * size)
    with pytest.raises(InputError, match=cause):
        read(buffer.getvalue())


def test_header_by_synonyms_under_a_title():
    table = read("Mot\n\nnote\tÉTIQUETTE :\tMot\nx\tNOUN\tkër\n")
    names = {"word": ["mot"], "tag": ["étiquette"], "gloss": []}
    assert find_header(table, names, ["word", "tag"]) == (1, {"word": 2, "tag": 1})
    assert find_header(table, names) is None


def test_semicolons_in_a_cell_of_several_lines_are_not_separators():
    file = InputFile.of("a.csv", b'word,comment\n;,"a\n;a\n;b"\n')
    assert [row.cells for row in rows(file)] == [["word", "comment"], [";", "a\n;a\n;b"]]
