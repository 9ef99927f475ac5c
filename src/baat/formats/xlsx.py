"""Writing XLSX a row at a time, straight into its zip.

openpyxl passes each sheet through a temporary file, and does not always notice a full disk there.
"""

import math
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from html import escape
from typing import IO

from baat.errors import InputError

Cell = str | int | float

MAX_ROWS, MAX_CELL = 1_048_576, 32_767  # Excel's own limits.

_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")  # Excel reads _x0041_ as A.
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_LINK = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-"


class Look(IntEnum):
    """All but the first are formatted as text, so that what is typed in them stays as typed."""

    GENERAL = 0
    TEXT = 1
    BOLD = 2
    WRAPPED = 3
    RIGHT = 4


_AS_TEXT = '<xf numFmtId="49" applyNumberFormat="1" fillId="0" borderId="0" xfId="0"'
_STYLES = f"""<styleSheet {_MAIN}>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="5"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
{_AS_TEXT} fontId="0"/>
{_AS_TEXT} fontId="1" applyFont="1"/>
{_AS_TEXT} fontId="0" applyAlignment="1"><alignment vertical="top" wrapText="1"/></xf>
{_AS_TEXT} fontId="0" applyAlignment="1"><alignment horizontal="right"/></xf></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>"""


@dataclass(frozen=True)
class Sheet:
    """Its first row is a header, which stays in view."""

    name: str
    rows: Iterable[Iterable[Cell]]
    widths: Sequence[int]
    looks: Mapping[int, Look] = field(default_factory=dict)
    """For the text in each column."""
    lists: Mapping[int, str] = field(default_factory=dict)
    """For a column with a drop-down, the range of cells that holds its choices."""


def write_xlsx(stream: IO[bytes], sheets: Sequence[Sheet]) -> None:
    names = [f"worksheets/sheet{number}.xml" for number in range(1, len(sheets) + 1)]
    kinds = dict.fromkeys(names, "worksheet") | {"styles.xml": "styles"}
    types = "".join(
        f'<Override PartName="/xl/{name}" '
        f'ContentType="{_TYPE}officedocument.spreadsheetml.{kind}+xml"/>'
        for name, kind in (kinds | {"workbook.xml": "sheet.main"}).items()
    )
    listed = "".join(
        f'<sheet name="{escape(sheet.name)}" sheetId="{number}" r:id="rId{number}"/>'
        for number, sheet in enumerate(sheets, 1)
    )
    parts: dict[str, Iterable[str]] = {
        "[Content_Types].xml": [
            f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">',
            f'<Default Extension="rels" ContentType="{_TYPE}package.relationships+xml"/>',
            f'<Default Extension="xml" ContentType="application/xml"/>{types}</Types>',
        ],
        "_rels/.rels": links({"xl/workbook.xml": "officeDocument"}),
        "xl/_rels/workbook.xml.rels": links(kinds),
        "xl/workbook.xml": [
            f'<workbook {_MAIN} xmlns:r="{_LINK}"><bookViews><workbookView/></bookViews>',
            f"<sheets>{listed}</sheets></workbook>",
        ],
        "xl/styles.xml": [_STYLES],
    }
    write_package(
        stream, parts | {f"xl/{a}": _sheet(b) for a, b in zip(names, sheets, strict=True)}
    )


def write_package(stream: IO[bytes], parts: Mapping[str, Iterable[str]]) -> None:
    """An Office file: a zip of XML parts, each given in pieces."""
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as package:
        for name, pieces in parts.items():
            with package.open(name, "w") as part:
                part.write(_XML.encode())
                for piece in pieces:
                    part.write(piece.encode())


def links(kinds: Mapping[str, str]) -> Iterator[str]:
    """The part that says what kind each of these other parts is."""
    yield f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">'
    for number, (target, kind) in enumerate(kinds.items(), 1):
        yield f'<Relationship Id="rId{number}" Type="{_LINK}/{kind}" Target="{target}"/>'
    yield "</Relationships>"


def _sheet(sheet: Sheet) -> Iterator[str]:
    yield f'<worksheet {_MAIN}><sheetViews><sheetView workbookViewId="0">'
    yield '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    yield "</sheetView></sheetViews><cols>"
    for at, width in enumerate(sheet.widths or [10], 1):
        yield f'<col min="{at}" max="{at}" width="{width}" customWidth="1"/>'
    yield "</cols><sheetData>"
    line = 0
    for line, row in enumerate(sheet.rows, 1):
        if line > MAX_ROWS:
            raise InputError(f"a spreadsheet holds {MAX_ROWS:,} rows. Write TSV.")
        looks, usual = ({}, Look.BOLD) if line == 1 else (sheet.looks, Look.GENERAL)
        cells = (
            _cell(f"{_letters(at)}{line}", value, looks.get(at, usual))
            for at, value in enumerate(row)
        )
        yield f'<row r="{line}">{"".join(cells)}</row>'
    yield "</sheetData>"
    rules = "".join(
        f'<dataValidation type="list" allowBlank="1" sqref="{_letters(at)}2:{_letters(at)}'
        f'{max(line, 2)}"><formula1>{escape(choices, quote=False)}</formula1></dataValidation>'
        for at, choices in sheet.lists.items()
    )
    yield rules and f'<dataValidations count="{len(sheet.lists)}">{rules}</dataValidations>'
    yield "</worksheet>"


def _cell(place: str, value: Cell | None, look: Look) -> str:
    if not isinstance(value, str):
        finite = value is not None and math.isfinite(value)
        return f'<c r="{place}"><v>{value:.16g}</v></c>' if finite else ""
    if len(value) > MAX_CELL:
        raise InputError(f"a cell holds {MAX_CELL:,} characters, too few for {value[:30]!r}...")
    if not (text := _ESCAPE.sub("_x005F_", _CONTROL.sub("", value))):
        return f'<c r="{place}" s="{look:d}"/>'
    text = escape(text, quote=False).replace("\r", "&#13;")
    return (
        f'<c r="{place}" s="{look:d}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
    )


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
