"""Telling Bible formats apart, and reading a file, folder or zip in any of them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from baat.corpus import Corpus
from baat.corpus.books import CODES, book_number
from baat.corpus.verses import BOOK, CHAPTER
from baat.errors import InputError, warnings_noted
from baat.formats import folders, recognition, registry, xml
from baat.formats.bibles import ebible, paratext, table
from baat.formats.bibles.collect import Verse, collect, warn
from baat.formats.bibles.versification import to_english
from baat.formats.documents import as_text, format_of
from baat.formats.registry import Format, Holds
from baat.messages import Message
from baat.storage import InputFile
from baat.text import Tokeniser

_ACCEPTED = Message(
    "Give USFM (a file, folder, zip or Paratext project), USX, USFX, OSIS, Zefania or bible-corpus "
    "XML, an eBible verse-per-line file, or a table with references such as MAT 1:1."
)
_TYPED = ("docx", "doc", "odt", "rtf")
"""Translators do type their markers in Word, but not in a PDF or a web page."""


def detect(file: InputFile) -> str | None:
    """The name of the Bible format that this is in, going by its content, or None."""
    if not folders.is_folder(file):
        format = recognition.recognised(file, Holds.VERSES)
        return _name(format) if format else None
    if paratext.find_settings(file.members):
        return "usfm"
    return next(map(_name, _books(file, folders.contents(file).texts, pairs=False)), None)


def read_bible(
    file: InputFile, format: str | None = None, tokeniser: Tokeniser | None = None
) -> Corpus:
    """A corpus with one sentence for each verse or bridge, in canonical order."""
    stated = registry.find(format, Holds.VERSES) if format else None
    if format and not stated:
        raise InputError(
            Message(
                "{format!r} is not a Bible format. Use one of: {choices}.",
                format=format,
                choices=registry.names(registry.formats(Holds.VERSES)),
            )
        )
    given, file = file, folders.opened(file)
    if format_of(file):  # Translators do type their markers in Word.
        file = as_text(file, "\n")
    found = _read_folder(file, stated) if folders.is_folder(file) else _read_file(file, stated)
    tokeniser = paratext.with_its_letters(file, tokeniser)
    return from_verses(to_english(found), given.name, tokeniser)


def from_verses(found: Iterable[Verse], name: str, tokeniser: Tokeniser | None = None) -> Corpus:
    verses = collect(found)
    if not verses:
        raise InputError("this holds no verse with any text.", name)
    corpus = Corpus.from_lines([verse.text for verse in verses], tokeniser)
    references = np.array([(verse.first, verse.last) for verse in verses], np.int32)
    return replace(corpus, verses=references, name=name, lines=None)


def _name(format: Format) -> str:
    """A table is ``verses``, since ``tsv`` is also the name of other formats."""
    return next(iter(format.other_names), format.name)


def _read_file(file: InputFile, stated: Format | None) -> list[Verse]:
    if format := stated or recognition.recognised(file, Holds.VERSES):
        return format.reader(file)
    if not file.is_collection and not xml.root_name(file):
        file.read_text()  # If its bytes are the cause, this says so.
    raise file.error(Message("this is not a Bible in a known format.") + _ACCEPTED)


def _listing(folder: InputFile) -> InputFile | None:
    lists = (file for name, file in folder.members.items() if name.endswith(ebible.REFERENCES))
    return next(lists, None)


def _books(
    folder: InputFile, files: dict[str, InputFile], *, pairs: bool = True
) -> dict[Format, list[InputFile]]:
    """A folder's Bible files by format, the preferred one first.

    Without ``pairs``, a table of verses in two languages does not count.
    """
    kinds: dict[InputFile, Format | None] = {}
    for name, file in files.items():
        with suppress(InputError):  # It is reported with the files that are no books.
            if format_of(file) in _TYPED:
                file = _typed(file)
            if not name.endswith(ebible.REFERENCES) and not folders.is_folder(file):
                kinds[file] = recognition.recognised(file, Holds.VERSES)
    lines, tsv = (registry.get(name, Holds.VERSES) for name in ("ebible", "tsv"))
    texts = [file for file, kind in kinds.items() if file.suffix == ".txt" and not kind]
    if texts and _listing(folder) and lines not in kinds.values():
        kinds[max(texts, key=lambda file: len(file.head))] = lines
    # A table comes last: it may be an index, or an export of the other files.
    preferred = sorted(registry.formats(Holds.VERSES), key=lambda format: format is tsv)
    books = {format: [file for file in kinds if kinds[file] is format] for format in preferred}
    if not pairs:
        books[tsv] = [file for file in books[tsv] if not table.has_translation(file)]
    return {format: found for format, found in books.items() if found}


def _typed(document: InputFile) -> InputFile:
    with warnings_noted():  # They are given if the document is read as a text.
        return as_text(document, "\n")


def _read_folder(folder: InputFile, stated: Format | None) -> list[Verse]:
    if projects := paratext.find_settings(folder.members):
        top = min(projects, key=lambda name: name.count("/"))
        if sum(name.count("/") == top.count("/") for name in projects) > 1:
            raise folder.error("this holds several Paratext projects. Give the folder of one.")
        return paratext.read(folder.members, top)
    files = folders.contents(folder).texts
    by_format = _books(folder, files)
    if not by_format or (stated and stated not in by_format):
        missing = Message("there is no Bible file in here.")
        if stated:
            missing = Message("there is no {format} file in here.", format=_name(stated))
        raise folder.error(missing + _ACCEPTED)
    first, *others = sorted(by_format, key=lambda format: format is not stated)
    verses = [verse for book in by_format[first] for verse in _verses(book, first, folder)]
    repeats = []
    for format in others:
        # A download often holds the same Bible in several formats. Only new chapters are added.
        chapters = {verse.first // CHAPTER for verse in verses}
        for book in by_format[format]:
            found = _verses(book, format, folder)
            new = [verse for verse in found if verse.first // CHAPTER not in chapters]
            verses += new
            if len(new) < len(found):
                repeats.append(book.name)
    warn(repeats, Message("left out, as the {format} files were read.", format=_name(first)))
    books = {book.name for found in by_format.values() for book in found}
    rest = {name: file for name, file in files.items() if file.name not in books}
    _account_for(rest, verses, {PurePosixPath(name).suffix.lower() for name in books})
    folders.note_others(folder)
    return verses


def _verses(book: InputFile, format: Format, folder: InputFile) -> list[Verse]:
    return ebible.read(book, _listing(folder)) if format.name == "ebible" else format.reader(book)


def _account_for(files: dict[str, InputFile], verses: list[Verse], suffixes: set[str]) -> None:
    """A file that may be a book is an error. A note counts the others."""
    present = {verse.first // BOOK for verse in verses}
    others = [(name, file) for name, file in files.items() if not name.endswith(ebible.REFERENCES)]
    for name, file in others:
        if not file.is_collection and not format_of(file) and not xml.root_name(file):
            file.read_text()  # A text that cannot be decoded is an error.
        # A preface or a glossary has an \id, and no verses.
        like_books = file.suffix in suffixes - {".txt", ".xml"} and b"\\id " not in file.head[:99]
        if like_books or _book_named(name) not in (None, *present):
            cause = Message(
                "this seems to be a book of the Bible, but no verses were found in it. "
                "Correct it, or move it out of the folder."
            )
            raise file.error(cause + _ACCEPTED)
    warn([file.name for _name, file in others], Message("left out, as it holds no verses."))


def _book_named(name: str) -> int | None:
    """The book in a file's name, such as ``Luc.docx``, ``42-LUK.txt`` or ``42LUKwol.txt``."""
    stem = PurePosixPath(name).name.partition(".")[0]
    codes = (code for code in re.findall(r"(?=([1-4A-Z][A-Z]{2}))", stem) if code in CODES.values())
    code = next(codes, "") if re.match(r"\d|[A-Z]{3}(?![A-Z])", stem) else ""
    return book_number(stem) or book_number(re.sub(r"^\d+[-_ ]+", "", stem)) or book_number(code)
