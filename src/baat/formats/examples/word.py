"""Writing numbered examples for Word.

Each line of an example is a table without borders, with a cell for each word. The number is a
field, so Word can renumber the examples and refer to them.
"""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from baat.corpus import Corpus
from baat.formats.bitexts.control_characters import xml_text
from baat.formats.bitexts.office import PAGE_WIDTH, RIGHT_TO_LEFT, write_document
from baat.formats.examples.layout import Example, examples, runs
from baat.storage import PathLike, atomic_write

# All lengths are in twentieths of a point.
_NUMBER_WIDTH = 800
_GAP = 140
_FONT = '<w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman"/>'
_SIZE = '<w:sz w:val="22"/><w:szCs w:val="22"/>'
_NARROW = frozenset("fijlrtI.,:;'’-/()! ")
_WIDE = frozenset("mwMW%@жмшщыюфЖМШЩЫЮ")


class _Cell(NamedTuple):
    paragraphs: list[str]
    """The XML of the runs in each paragraph."""
    width: int


def write(batches: Iterable[Corpus], path: PathLike) -> None:
    body = (_example(example, number) for number, example in enumerate(examples(batches), 1))
    with atomic_write(path) as stream:
        write_document(stream, body)


def _example(example: Example, number: int) -> str:
    is_right_to_left = bool(RIGHT_TO_LEFT.match(" ".join(example.lines[0])))
    field = f'<w:fldSimple w:instr=" SEQ example \\* ARABIC ">{_run(str(number))}</w:fldSimple>'
    label = _run("(") + field + _run(")")
    tables = []
    for row in _wrapped(_cells(example)):
        tables.append(_table([_Cell([label], _NUMBER_WIDTH), *row], is_right_to_left))
        label = ""
    # Word joins two tables unless a paragraph stands between them.
    spacing = '<w:spacing w:after="0" w:line="80" w:lineRule="exact"/>'
    gap = f"<w:p><w:pPr><w:keepNext/>{spacing}</w:pPr></w:p>"
    layout = f'<w:spacing w:before="40" w:after="240"/><w:ind w:left="{_NUMBER_WIDTH}"/>'
    return f"{gap.join(tables)}<w:p><w:pPr>{layout}</w:pPr>{_run(example.translation)}</w:p>"


def _cells(example: Example) -> Iterator[_Cell]:
    for gloss, word, *morphemes in zip(example.glosses, *example.lines, strict=True):
        paragraphs = [_run(word, "<w:i/>"), *map(_run, morphemes)]
        if any(example.glosses):
            styled = (
                _run(text, "<w:smallCaps/>" if is_label else "") for text, is_label in runs(gloss)
            )
            paragraphs.append("".join(styled))
        width = max(map(_width, (word, *morphemes, gloss))) + _GAP
        yield _Cell(paragraphs, min(width, PAGE_WIDTH - _NUMBER_WIDTH))


def _width(text: str) -> int:
    """Estimate the width of a text, rather too wide than too narrow."""
    return sum(map(_letter_width, text))


def _letter_width(letter: str) -> int:
    if unicodedata.category(letter) == "Mn":
        return 0
    if letter in _NARROW:
        return 80
    if letter in _WIDE or letter >= "\u0900":
        return 220 if letter.isupper() else 190
    return (150 if letter.isupper() else 115) + (0 if letter.isascii() else 20)


def _wrapped(cells: Iterable[_Cell]) -> list[list[_Cell]]:
    rows: list[list[_Cell]] = [[]]
    for cell in cells:
        if _NUMBER_WIDTH + sum(other.width for other in rows[-1]) + cell.width > PAGE_WIDTH:
            rows.append([])
        rows[-1].append(cell)
    return rows


def _table(cells: Sequence[_Cell], is_right_to_left: bool) -> str:
    direction = "<w:bidiVisual/>" if is_right_to_left else ""
    alignment = '<w:jc w:val="right"/>' if is_right_to_left else ""
    start = f'<w:p><w:pPr><w:keepNext/><w:spacing w:after="0"/>{alignment}</w:pPr>'
    margins = '<w:left w:w="0" w:type="dxa"/><w:right w:w="0" w:type="dxa"/>'
    grid = "".join(f'<w:gridCol w:w="{cell.width}"/>' for cell in cells)
    row = "".join(
        f'<w:tc><w:tcPr><w:tcW w:w="{cell.width}" w:type="dxa"/></w:tcPr>'
        + "".join(f"{start}{paragraph}</w:p>" for paragraph in cell.paragraphs)
        + "</w:tc>"
        for cell in cells
    )
    return (
        f'<w:tbl><w:tblPr>{direction}<w:tblW w:w="0" w:type="auto"/>'
        f"<w:tblCellMar>{margins}</w:tblCellMar></w:tblPr><w:tblGrid>{grid}</w:tblGrid>"
        f"<w:tr><w:trPr><w:cantSplit/></w:trPr>{row}</w:tr></w:tbl>"
    )


def _run(text: str, style: str = "") -> str:
    direction = "<w:rtl/>" if RIGHT_TO_LEFT.match(text) else ""
    return (
        f"<w:r><w:rPr>{_FONT}{style}<w:noProof/>{_SIZE}{direction}</w:rPr>"
        f'<w:t xml:space="preserve">{xml_text(text)}</w:t></w:r>'
    )
