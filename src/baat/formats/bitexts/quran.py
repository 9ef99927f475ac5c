"""Reading texts that are numbered by sura and verse, such as translations of the Quran.

The formats are Tanzil's ``1|1|text`` lines, Tanzil's XML, and tables with a header.
"""

import re
from collections.abc import Iterator
from itertools import islice

from baat.corpus.verses import CHAPTER, VERSE_NUMBERS, verse_range
from baat.errors import InputError, notes
from baat.formats import tables, xml
from baat.formats.bibles.verses import Verse
from baat.messages import Message
from baat.storage import InputFile

SURAS = 114

_LINE = re.compile(rf"\s*(\d{{1,3}})(?: ?\| ?|[:\t])({VERSE_NUMBERS})(?:(?: ?\||[\t ])(.*))?")
_COLUMNS = {
    "sura": ["surah", "sourate", "surat", "sura no", "surah no", "sura number", "surah number"],
    "verse": ["aya", "ayah", "ayat", "verset", "aya no", "ayah no", "ayah number", "verse number"],
    "text": ["texte", "translation", "traduction", "aya text", "ayah text"],
}


def matches(file: InputFile) -> bool:
    if file.folder:
        return False
    if root := xml.root_name(file):
        return root == "quran"
    if tables.is_workbook(file):
        return any(_find_header(sheet) for sheet in tables.sheets(file))
    lines = list(islice(_lines(file.preview()), tables.SAMPLE_ROWS))
    if _are_verse_lines([line for _, line in lines]):
        return True
    rows = [tables.Row(number, re.split("[\t,;|]", line)) for number, line in lines[:10]]
    return _find_header(rows) is not None


def read(file: InputFile) -> list[Verse]:
    """Return the verses in order. A reference is encoded like a Bible's, with the book number 0."""
    verses: dict[int, Verse] = {}
    for line, sura, numbers, text in _entries(file):
        if not re.fullmatch(rf"\d{{1,3}}:{VERSE_NUMBERS}", f"{sura}:{numbers}"):
            raise file.error("this has no sura and verse number, as in 1|1|text.", line)
        if not 1 <= int(sura) <= SURAS:
            raise file.error(Message("there is no sura {sura}.", sura=sura), line)
        first, last = (int(sura) * CHAPTER + number for number in verse_range(numbers))
        verse = Verse(first, last, text.strip(), file.name, line)
        if not verse.text:
            continue
        earlier_verse = verses.setdefault(first, verse)
        if earlier_verse.text != verse.text:
            raise file.error(
                Message(
                    "{sura}:{numbers} is on line {line} too.",
                    sura=sura,
                    numbers=numbers,
                    line=earlier_verse.line,
                ),
                line,
            )
    if not verses:
        raise InputError("this holds no verse with any text.", file.name)
    return sorted(verses.values())


def label(first: int, last: int) -> str:
    """Return the reference of a verse or a range of verses, such as ``2:3`` or ``2:3-5``."""
    sura, verse = divmod(first, CHAPTER)
    return f"{sura}:{verse}" + (f"-{last % CHAPTER}" if last > first else "")


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield the numbered lines, without blank lines and the comments that hold Tanzil's licence."""
    numbered = enumerate(text.split("\n"), 1)
    return ((number, line) for number, line in numbered if line.strip(" \t\r|") and line[0] != "#")


def _are_verse_lines(lines: list[str]) -> bool:
    """Return whether most lines are a sura number, a verse number and one text."""
    line_matches = [match for line in lines if (match := _LINE.fullmatch(line))]
    # A line with more columns after the numbers belongs to a Bible's table, or to sentence pairs.
    n_verse_lines = sum(
        not re.search(r"\t|^\d+\|", (match[3] or "").strip()) for match in line_matches
    )
    return n_verse_lines > 0.8 * len(lines)


def _find_header(rows: list[tables.Row]) -> tables.Header | None:
    return tables.find_header(rows, _COLUMNS)


def _entries(file: InputFile) -> Iterator[tuple[int, str, str, str]]:
    """Yield the line number, the sura, the verse numbers and the text of each verse."""
    if xml.root_name(file):
        for sura in xml.parse(file).iter("sura"):
            for aya in sura.iter("aya"):
                yield (
                    xml.line(aya),
                    sura.get("index", ""),
                    aya.get("index", ""),
                    aya.get("text", ""),
                )
    elif not tables.is_workbook(file) and _are_verse_lines(
        [line for _, line in _lines(file.preview())]
    ):
        for index, (number, line) in enumerate(_lines(file.read_text())):
            match = _LINE.fullmatch(line)
            if index == 0 and not match and not re.search(r"\d[|:\t]|[|\t]\d", line):
                notes.warning(
                    Message(
                        "{file}, line {number} was skipped as a heading.",
                        file=file.name,
                        number=number,
                    )
                )
                continue
            if match:
                yield number, match[1], match[2], match[3] or ""
            else:
                yield number, "", "", ""  # The caller reports the missing numbers.
    else:
        rows = tables.rows(file, _find_header)
        header = _find_header(rows)
        if not header:
            return
        for row in rows[header.row_index + 1 :]:
            chapter, verse, text = (row.cell(header.columns[name]) for name in _COLUMNS)
            if not row.cells[0].startswith("#"):
                yield row.line, chapter, verse, text
