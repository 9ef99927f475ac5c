"""The formats of parallel text: sentences with their translations."""

from typing import Any

from baat.formats.registry import ContentType, Format, LazyModule
from baat.messages import Message

bilingual = LazyModule("bitexts.bilingual")
jsonl = LazyModule("bitexts.jsonl")
office = LazyModule("bitexts.office")
table = LazyModule("bitexts.table")
tmx = LazyModule("bitexts.tmx")
xliff = LazyModule("bitexts.xliff")


def _pairs(name: str, title: Message, *extensions: str, **fields: Any) -> Format:
    return Format(name, ContentType.PAIRS, title, extensions, **fields)


def _table(name: str, title: Message, **fields: Any) -> Format:
    return _pairs(
        name,
        title,
        f".{name}",
        guessed=True,
        read=lambda file, languages, blanks: table.read(file, languages, blanks=blanks),
        **fields,
    )


FORMATS = [
    _pairs(
        "tmx",
        Message("Translation memory (TMX)"),
        ".tmx",
        roots=("tmx",),
        read=lambda file, languages, blanks: tmx.read(file),
        write=tmx.write,
    ),
    _pairs(
        "xliff",
        Message("XLIFF 1.2"),
        ".xliff",
        ".xlf",
        roots=("xliff",),
        read=lambda file, languages, blanks: xliff.read(file),
        write=xliff.write,
    ),
    _pairs(
        "xliff2",
        Message("XLIFF 2"),
        ".xliff",
        ".xlf",
        ".xliff2",
        read=lambda file, languages, blanks: xliff.read(file),
        write=xliff.write_version_2,
    ),
    _pairs(
        "jsonl",
        Message("JSON Lines"),
        ".jsonl",
        matches=lambda file: jsonl.matches(file.preview()),
        read=lambda file, languages, blanks: jsonl.read(file),
        write=jsonl.write,
    ),
    _table(
        "tsv", Message("Tab-separated text (TSV)"), matches=table.matches, write=table.write_tsv
    ),
    _table("csv", Message("Spreadsheet (CSV)"), write=table.write_csv),
    _table("xlsx", Message("Excel (XLSX)"), write=office.write_xlsx, binary=True),
    _pairs(
        "docx",
        Message("Word (DOCX)"),
        ".docx",
        matches=bilingual.is_table,
        guessed=True,
        read=lambda file, languages, blanks: bilingual.read_table(file, languages),
        write=office.write_docx,
        binary=True,
    ),
]
