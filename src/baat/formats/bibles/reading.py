"""Telling Bible formats apart, and reading a file, folder or zip in any of them."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from baat.corpus import Corpus
from baat.errors import InputError
from baat.formats import tables, xml
from baat.formats.bibles import ces, ebible, osis, paratext, table, usfm, usfx, usx, zefania
from baat.formats.bibles.collect import Verse, collect, warn
from baat.formats.bibles.markup import read_xml
from baat.formats.bibles.versification import to_english
from baat.formats.documents import as_text, format_of
from baat.messages import Message
from baat.storage import InputFile
from baat.text import Tokeniser

# By the name of the outermost element.
_XML = {"usx": "usx", "usfx": "usfx", "osis": "osis", "xmlbible": "zefania", "cesdoc": "ces"}
_VISITORS = {"usx": usx, "usfx": usfx, "osis": osis, "zefania": zefania, "ces": ces}

FORMATS = ("usfm", *_VISITORS, "ebible", "verses")
"""In order of preference, for a folder that holds a Bible in more than one."""

_ACCEPTED = Message(
    "Give USFM (a file, folder, zip or Paratext project), USX, USFX, OSIS, Zefania or bible-corpus "
    "XML, an eBible verse-per-line file, or a table with references such as MAT 1:1."
)
_NOT_BOOKS = (".vrs", ".sty", ".css", ".htm", ".html", ".pdf", ".zip", ".jpg", ".png")
_DOCUMENTS = (".doc", ".docx", ".odt", ".rtf", ".jpeg", ".tif", ".tiff")


def detect(file: InputFile) -> str | None:
    """The name of the Bible format that this is in, going by its content, or None."""
    if not _is_folder(file):
        return _format_of(file)
    if paratext.find_settings(file.members):
        return "usfm"
    return next(iter(_books(file)), None)


def read_bible(
    file: InputFile, format: str | None = None, tokeniser: Tokeniser | None = None
) -> Corpus:
    """A corpus with one sentence for each verse or bridge, in canonical order."""
    if format is not None and format not in FORMATS:
        raise InputError(
            Message(
                "{format!r} is not a Bible format. Use one of: {choices}.",
                format=format,
                choices=FORMATS,
            )
        )
    if not file.folder and not file.head:
        raise file.error("this file is empty.")
    if format_of(file):  # Translators do type their markers in Word.
        file = as_text(file, "\n")
    found = _read_folder(file, format) if _is_folder(file) else _read_file(file, format)
    tokeniser = paratext.with_its_letters(file, tokeniser)
    return from_verses(to_english(found), file.name, tokeniser)


def from_verses(found: Iterable[Verse], name: str, tokeniser: Tokeniser | None = None) -> Corpus:
    verses = collect(found)
    if not verses:
        raise InputError("this holds no verse with any text.", name)
    corpus = Corpus.from_lines([verse.text for verse in verses], tokeniser)
    references = np.array([(verse.first, verse.last) for verse in verses], np.int32)
    return replace(corpus, verses=references, name=name, lines=None)


def _is_folder(file: InputFile) -> bool:
    return file.is_collection and not tables.is_workbook(file)


def _format_of(file: InputFile) -> str | None:
    if root := xml.root_name(file):
        return _XML.get(root.lower())
    tests = {"usfm": usfm.detect, "verses": table.detect, "ebible": ebible.detect}
    return next((name for name, test in tests.items() if test(file)), None)


def _read_file(file: InputFile, format: str | None) -> list[Verse]:
    match format or _format_of(file):
        case None:
            raise file.error(Message("this is not a Bible in a known format.") + _ACCEPTED)
        case "usfm":
            return usfm.read(file)
        case "ebible":
            return ebible.read(file)
        case "verses":
            return table.read(file)
        case name:
            return read_xml(file, _VISITORS[name].visit)


def _listing(folder: InputFile) -> InputFile | None:
    lists = (file for name, file in folder.members.items() if name.endswith(ebible.REFERENCES))
    return next(lists, None)


def _books(folder: InputFile) -> dict[str, list[InputFile]]:
    """A folder's Bible files by format, the preferred one first."""
    kinds = {
        file: _format_of(file)
        for name, file in folder.members.items()
        if not name.lower().endswith((*_NOT_BOOKS, *_DOCUMENTS, ebible.REFERENCES))
    }
    texts = [file for file, kind in kinds.items() if file.suffix == ".txt" and not kind]
    if texts and _listing(folder) and "ebible" not in kinds.values():
        kinds[max(texts, key=lambda file: len(file.head))] = "ebible"
    books = {format: [file for file in kinds if kinds[file] == format] for format in FORMATS}
    return {format: files for format, files in books.items() if files}


def _read_folder(folder: InputFile, format: str | None) -> list[Verse]:
    if projects := paratext.find_settings(folder.members):
        top = min(projects, key=lambda name: name.count("/"))
        if sum(name.count("/") == top.count("/") for name in projects) > 1:
            raise folder.error("this holds several Paratext projects. Give the folder of one.")
        return paratext.read(folder.members, top)
    by_format = _books(folder)
    format = format or next(iter(by_format), "")
    if format not in by_format:
        missing = Message("there is no {format} file in here.", format=format)
        raise folder.error(
            (missing if format else Message("there is no Bible file in here.")) + _ACCEPTED
        )
    books = by_format.pop(format)
    others = [file.name for files in by_format.values() for file in files]
    warn(others, Message("left out, as the {format} files were read.", format=format))
    if format == "ebible":
        return [verse for book in books for verse in ebible.read(book, _listing(folder))]
    return [verse for book in books for verse in _read_file(book, format)]
