"""Texts keyed by sura and verse: Tanzil's ``1|1|text`` lines and XML, and tables."""

import re
from collections.abc import Iterator
from itertools import islice

from baat.corpus.verses import CHAPTER, VERSE_NUMBERS, verse_range
from baat.errors import InputError, notes
from baat.formats import tables, xml
from baat.formats.bibles.collect import Verse
from baat.messages import Message
from baat.storage import InputFile

SURAS = 114

_LINE = re.compile(rf"\s*(\d{{1,3}})(?: ?\| ?|[:\t])({VERSE_NUMBERS})(?:(?: ?\||[\t ])(.*))?")
_NAMES = {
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
        return any(_header(sheet) for sheet in tables.sheets(file))
    lines = list(islice(_lines(file.preview()), tables.SAMPLE_ROWS))
    if _is_lines([line for _, line in lines]):
        return True
    rows = [tables.Row(number, re.split("[\t,;|]", line)) for number, line in lines[:10]]
    return _header(rows) is not None


def read(file: InputFile) -> list[Verse]:
    """In order. References are a Bible's, in book 0."""
    verses: dict[int, Verse] = {}
    for line, sura, numbers, text in _entries(file):
        if not re.fullmatch(rf"\d{{1,3}}:{VERSE_NUMBERS}", f"{sura}:{numbers}"):
            raise file.error("this has no sura and verse number, as in 1|1|text.", line)
        if not 1 <= int(sura) <= SURAS:
            raise file.error(Message("there is no sura {sura}.", sura=sura), line)
        first, last = (int(sura) * CHAPTER + number for number in verse_range(numbers))
        verse = Verse(first, last, text.strip(), file.name, line)
        if verse.text and (earlier := verses.setdefault(first, verse)).text != verse.text:
            raise file.error(
                Message(
                    "{sura}:{numbers} is on line {line} too.",
                    sura=sura,
                    numbers=numbers,
                    line=earlier.line,
                ),
                line,
            )
    if not verses:
        raise InputError("this holds no verse with any text.", file.name)
    return sorted(verses.values())


def label(first: int, last: int) -> str:
    sura, verse = divmod(first, CHAPTER)
    return f"{sura}:{verse}" + (f"-{last % CHAPTER}" if last > first else "")


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Tanzil's files end with their licence, as comments."""
    numbered = enumerate(text.split("\n"), 1)
    return ((number, it) for number, it in numbered if it.strip(" \t\r|") and it[0] != "#")


def _is_lines(lines: list[str]) -> bool:
    keyed = [match for line in lines if (match := _LINE.fullmatch(line))]
    # More columns after the numbers make it a Bible's table, or pairs.
    single = sum(not re.search(r"\t|^\d+\|", (match[3] or "").strip()) for match in keyed)
    return single > 0.8 * len(lines)


def _header(rows: list[tables.Row]) -> tables.Header | None:
    return tables.find_header(rows, _NAMES)


def _entries(file: InputFile) -> Iterator[tuple[int, str, str, str]]:
    if xml.root_name(file):
        for sura in xml.parse(file).iter("sura"):
            for aya in sura.iter("aya"):
                yield (
                    xml.line(aya),
                    sura.get("index", ""),
                    aya.get("index", ""),
                    aya.get("text", ""),
                )
    elif not tables.is_workbook(file) and _is_lines([it for _, it in _lines(file.preview())]):
        for place, (number, line) in enumerate(_lines(file.read_text())):
            match = _LINE.fullmatch(line)
            if place == 0 and not match and not re.search(r"\d[|:\t]|[|\t]\d", line):
                notes.warning(
                    Message(
                        "{file}, line {number} was skipped as a heading.",
                        file=file.name,
                        number=number,
                    )
                )
                continue
            yield (number, match[1], match[2], match[3] or "") if match else (number, "", "", "")
    elif header := _header(rows := tables.rows(file, _header)):
        for row in rows[header.place + 1 :]:
            chapter, verse, text = (row.cell(header.columns[name]) for name in _NAMES)
            if not row.cells[0].startswith("#"):
                yield row.line, chapter, verse, text
