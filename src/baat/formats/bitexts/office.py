"""Sentence pairs as a table in an Excel or Word file, written a row at a time."""

import re
import zipfile
from collections.abc import Iterable
from typing import IO

from baat.corpus.bitext import Languages, Pair
from baat.errors import InputError
from baat.formats.bitexts.controls import IN_CELL, pictured, xml_text, xml_value
from baat.formats.bitexts.headers import with_header
from baat.formats.spreadsheets import Cell

MAX_ROWS, MAX_CELL = 1_048_576, 32_767  # Excel's own limits.

_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")  # Excel reads _x0041_ as A.
_RIGHT_TO_LEFT = re.compile(r"[\W\d]*[\u0590-\u08ff\ufb1d-\ufdff\U0001e900-\U0001e95f]")
_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_TYPE = "application/vnd.openxmlformats-"
_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    f'<Default Extension="rels" ContentType="{_TYPE}package.relationships+xml"/>'
    '<Override PartName="/word/document.xml" '
    f'ContentType="{_TYPE}officedocument.wordprocessingml.document.main+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">'
    f'<Relationship Id="rId1" Type="{_SCHEMAS}/officeDocument/2006/relationships/officeDocument" '
    'Target="word/document.xml"/></Relationships>',
}
_EDGES = ("top", "left", "bottom", "right", "insideH", "insideV")
_PAGE_WIDTH = 9000  # In twentieths of a point.


def write_xlsx(pairs: Iterable[Pair], languages: Languages, stream: IO[bytes]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Pairs")
    sheet.freeze_panes = "A2"
    sheet.column_dimensions["A"].width = sheet.column_dimensions["B"].width = 70

    def cell(value: Cell) -> object:
        if not isinstance(value, str) or not value:
            return None if value == "" else value
        text = _ESCAPE.sub("_x005F_", pictured(value, IN_CELL))
        if len(text) > MAX_CELL:
            raise InputError(f"a cell holds {MAX_CELL:,} characters, too few for {text[:30]!r}...")
        if not text.startswith(("=", "#")):
            return text
        typed = WriteOnlyCell(sheet, text)
        typed.data_type = "s"  # Neither a formula nor an error value.
        return typed

    try:
        for number, row in enumerate(with_header(iter(pairs), languages), 1):
            if number > MAX_ROWS:
                raise InputError(f"a spreadsheet holds {MAX_ROWS:,} rows. Write TSV or TMX.")
            sheet.append(list(map(cell, row)))
    finally:
        book.save(stream)  # Only saving removes the sheet's temporary file.


def write_docx(pairs: Iterable[Pair], languages: Languages, stream: IO[bytes]) -> None:
    """python-docx would hold the whole document in memory."""
    rows = with_header(iter(pairs), languages)
    header = next(rows)
    narrow = [_PAGE_WIDTH // 7] * (len(header) - 2)
    widths = [(_PAGE_WIDTH - sum(narrow)) // 2] * 2 + narrow
    borders = "".join(f'<w:{edge} w:val="single" w:sz="4" w:color="BBBBBB"/>' for edge in _EDGES)
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    titles = "".join(_cell(str(name), "<w:b/>") for name in header)
    styles = [name and f"<w:lang w:val={xml_value(name)}/>" for name in languages] + ["", ""]
    start = (
        f'{_XML}<w:document xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main"><w:body><w:tbl>'
        f'<w:tblPr><w:tblW w:w="{_PAGE_WIDTH}" w:type="dxa"/><w:tblBorders>{borders}</w:tblBorders>'
        f'<w:tblLayout w:type="fixed"/></w:tblPr><w:tblGrid>{grid}</w:tblGrid>'
        f"<w:tr><w:trPr><w:tblHeader/></w:trPr>{titles}</w:tr>"
    )
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in _PARTS.items():
            with package.open(name, "w") as part:
                part.write(f"{_XML}{content}".encode())
        with package.open("word/document.xml", "w") as part:
            part.write(start.encode())
            for row in rows:
                part.write(f"<w:tr>{''.join(map(_cell, map(str, row), styles))}</w:tr>".encode())
            part.write(b"</w:tbl><w:p/></w:body></w:document>")


def _cell(text: str, style: str) -> str:
    start = '<w:t xml:space="preserve">'
    content = xml_text(text).replace("\t", f"</w:t><w:tab/>{start}")
    content = content.replace("\n", f"</w:t><w:br/>{start}")
    layout = ""
    if _RIGHT_TO_LEFT.match(text):
        layout, style = "<w:pPr><w:bidi/></w:pPr>", "<w:rtl/>"
    return (
        f"<w:tc><w:p>{layout}<w:r><w:rPr>{style}</w:rPr>{start}{content}</w:t></w:r></w:p></w:tc>"
    )
