"""Writing sentence pairs as a table in an Excel or Word file."""

import re
import zipfile
from collections.abc import Iterable
from itertools import chain
from typing import IO

from baat.corpus.bitext import Languages, Pair
from baat.formats.bitexts.control_characters import (
    IN_CELL,
    to_control_pictures,
    xml_text,
    xml_value,
)
from baat.formats.bitexts.headers import with_header
from baat.formats.tables import xlsx

RIGHT_TO_LEFT = re.compile(r"[\W\d]*[\u0590-\u08ff\ufb1d-\ufdff\U0001e900-\U0001e95f]")
_SCHEMAS = "http://schemas.openxmlformats.org"
_MEDIA_TYPE_PREFIX = "application/vnd.openxmlformats-"
_CONTENT_TYPES = (
    f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    f'<Default Extension="rels" ContentType="{_MEDIA_TYPE_PREFIX}package.relationships+xml"/>'
    '<Override PartName="/word/document.xml" '
    f'ContentType="{_MEDIA_TYPE_PREFIX}officedocument.wordprocessingml.document.main+xml"/></Types>'
)
_RELATIONSHIPS = (
    f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">'
    f'<Relationship Id="rId1" Type="{_SCHEMAS}/officeDocument/2006/relationships/officeDocument" '
    'Target="word/document.xml"/></Relationships>'
)
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_EDGES = ("top", "left", "bottom", "right", "insideH", "insideV")
PAGE_WIDTH = 9000  # In twentieths of a point.


def write_xlsx(pairs: Iterable[Pair], languages: Languages, stream: IO[bytes]) -> None:
    rows = (
        [to_control_pictures(cell, IN_CELL) if isinstance(cell, str) else cell for cell in row]
        for row in with_header(iter(pairs), languages)
    )
    xlsx.write_xlsx(stream, [xlsx.Sheet("Pairs", rows, [70, 70])])


def write_docx(pairs: Iterable[Pair], languages: Languages, stream: IO[bytes]) -> None:
    """Write a Word file that holds one table.

    The XML is written directly, because python-docx would hold the whole document in memory.
    """
    rows = with_header(iter(pairs), languages)
    header = next(rows)
    narrow_widths = [PAGE_WIDTH // 7] * (len(header) - 2)
    widths = [(PAGE_WIDTH - sum(narrow_widths)) // 2] * 2 + narrow_widths
    borders = "".join(f'<w:{edge} w:val="single" w:sz="4" w:color="BBBBBB"/>' for edge in _EDGES)
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    titles = "".join(_cell(str(name), "<w:b/>") for name in header)
    # The two text columns are marked with their languages. Confidence and reference have no style.
    styles = [f"<w:lang w:val={xml_value(name)}/>" if name else "" for name in languages]
    styles += ["", ""]
    start = (
        "<w:tbl>"
        f'<w:tblPr><w:tblW w:w="{PAGE_WIDTH}" w:type="dxa"/><w:tblBorders>{borders}</w:tblBorders>'
        f'<w:tblLayout w:type="fixed"/></w:tblPr><w:tblGrid>{grid}</w:tblGrid>'
        f"<w:tr><w:trPr><w:tblHeader/></w:trPr>{titles}</w:tr>"
    )
    body = (f"<w:tr>{''.join(map(_cell, map(str, row), styles))}</w:tr>" for row in rows)
    write_document(stream, chain([start], body, ["</w:tbl><w:p/>"]))


def write_document(stream: IO[bytes], body: Iterable[str]) -> None:
    """Write a Word file, given the XML of its paragraphs and tables."""
    start = f'<w:document xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main"><w:body>'
    parts: dict[str, Iterable[str]] = {
        "[Content_Types].xml": [_CONTENT_TYPES],
        "_rels/.rels": [_RELATIONSHIPS],
        "word/document.xml": chain([start], body, ["</w:body></w:document>"]),
    }
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as package:
        for name, pieces in parts.items():
            with package.open(name, "w") as part:
                part.writelines(map(str.encode, chain([_DECLARATION], pieces)))


def _cell(text: str, style: str) -> str:
    """Return the XML of one table cell. ``style`` is the XML of the text's properties."""
    start = '<w:t xml:space="preserve">'
    content = xml_text(text).replace("\t", f"</w:t><w:tab/>{start}")
    content = content.replace("\n", f"</w:t><w:br/>{start}")
    layout = ""
    if RIGHT_TO_LEFT.match(text):
        layout = "<w:pPr><w:bidi/></w:pPr>"
        style = "<w:rtl/>"
    return (
        f"<w:tc><w:p>{layout}<w:r><w:rPr>{style}</w:rPr>{start}{content}</w:t></w:r></w:p></w:tc>"
    )
