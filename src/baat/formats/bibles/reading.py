"""Detecting the format of a Bible, and reading it from a file, a folder or a zip."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from baat.corpus import Corpus
from baat.corpus.books import CODES, book_number
from baat.corpus.verses import BOOK, CHAPTER
from baat.errors import InputError, capture_warnings
from baat.formats import folders, recognition, registry, xml
from baat.formats.bibles import ebible, paratext, table
from baat.formats.bibles.verses import Verse, collect, warn_once
from baat.formats.bibles.versification import to_english
from baat.formats.documents import as_text, format_of
from baat.formats.registry import ContentType, Format
from baat.messages import Message
from baat.storage import InputFile
from baat.text import Tokeniser

_FORMAT_ADVICE = Message(
    "Give USFM (a file, folder, zip or Paratext project), USX, USFX, OSIS, Zefania or bible-corpus "
    "XML, an eBible verse-per-line file, or a table with references such as MAT 1:1."
)
_WORD_PROCESSOR_FORMATS = ("docx", "doc", "odt", "rtf")
"""The documents that may hold USFM. Translators type markers in Word, but not in PDF or HTML."""


def detect(file: InputFile) -> str | None:
    """Return the name of the Bible format of a file or folder, judged by its content, or None."""
    if not folders.is_folder(file):
        format = recognition.matching_format(file, ContentType.VERSES)
        return _format_name(format) if format else None
    if paratext.find_settings(file.members):
        return "usfm"
    return next(
        map(
            _format_name,
            _books_by_format(file, folders.contents(file).texts, allow_bilingual=False),
        ),
        None,
    )


def read_bible(
    file: InputFile, format: str | None = None, tokeniser: Tokeniser | None = None
) -> Corpus:
    """Read a Bible as a corpus with one sentence for each verse or bridge, in canonical order.

    ``file`` is a file, a folder or a zip. ``format`` is a name such as ``usfm``; by default it is
    detected. ``tokeniser`` splits the verses into words. For example,
    ``read_bible(InputFile.at("bible.zip"))``.
    """
    requested = registry.find(format, ContentType.VERSES) if format else None
    if format and not requested:
        raise InputError(
            Message(
                "{format!r} is not a Bible format. Use one of: {choices}.",
                format=format,
                choices=registry.names(registry.formats(ContentType.VERSES)),
            )
        )
    name = file.name
    file = folders.open_input(file)
    # Some translators type USFM markers in a word processor.
    if format_of(file):
        file = as_text(file, "\n")
    verses = (
        _read_folder(file, requested) if folders.is_folder(file) else _read_file(file, requested)
    )
    tokeniser = paratext.add_project_letters(file, tokeniser)
    return from_verses(to_english(verses), name, tokeniser)


def from_verses(
    raw_verses: Iterable[Verse], name: str, tokeniser: Tokeniser | None = None
) -> Corpus:
    """Clean, sort and tokenise verses, and return them as a corpus called ``name``."""
    verses = collect(raw_verses)
    if not verses:
        raise InputError("this holds no verse with any text.", name)
    corpus = Corpus.from_lines([verse.text for verse in verses], tokeniser)
    references = np.array([(verse.first, verse.last) for verse in verses], np.int32)
    return replace(corpus, verses=references, name=name, lines=None)


def _format_name(format: Format) -> str:
    """Return the name to report. A table is ``verses``, as other formats are also ``tsv``."""
    return next(iter(format.other_names), format.name)


def _read_file(file: InputFile, requested: Format | None) -> list[Verse]:
    if format := requested or recognition.matching_format(file, ContentType.VERSES):
        return format.reader(file)
    if not file.is_collection and not xml.root_name(file):
        # If the real problem is the encoding, this raises a more useful error.
        file.read_text()
    raise file.error(Message("this is not a Bible in a known format.") + _FORMAT_ADVICE)


def _find_vref(folder: InputFile) -> InputFile | None:
    lists = (file for name, file in folder.members.items() if name.endswith(ebible.VREF_FILE_NAME))
    return next(lists, None)


def _books_by_format(
    folder: InputFile, files: dict[str, InputFile], *, allow_bilingual: bool = True
) -> dict[Format, list[InputFile]]:
    """Group the Bible files of a folder by format, with the preferred format first.

    Unless ``allow_bilingual`` is true, tables with verses in two languages are left out.
    """
    formats: dict[InputFile, Format | None] = {}
    for name, file in files.items():
        # A file that cannot be read is reported later, by ``_check_unread_files``.
        with suppress(InputError):
            if format_of(file) in _WORD_PROCESSOR_FORMATS:
                file = _document_as_text(file)
            if not name.endswith(ebible.VREF_FILE_NAME) and not folders.is_folder(file):
                formats[file] = recognition.matching_format(file, ContentType.VERSES)
    ebible_format, tsv = (registry.get(name, ContentType.VERSES) for name in ("ebible", "tsv"))
    unrecognised = [
        file for file, format in formats.items() if file.suffix == ".txt" and not format
    ]
    # If the folder has a vref.txt, its largest text file is taken as a verse-per-line Bible.
    if unrecognised and _find_vref(folder) and ebible_format not in formats.values():
        formats[max(unrecognised, key=lambda file: len(file.head))] = ebible_format
    # A table comes last: it may be an index, or an export of the other files.
    preferred = sorted(registry.formats(ContentType.VERSES), key=lambda format: format is tsv)
    books = {format: [file for file in formats if formats[file] is format] for format in preferred}
    if not allow_bilingual:
        books[tsv] = [file for file in books[tsv] if not table.has_translation(file)]
    return {format: book_files for format, book_files in books.items() if book_files}


def _document_as_text(document: InputFile) -> InputFile:
    # The warnings are hidden here. They are shown if the document is later read as plain text.
    with capture_warnings():
        return as_text(document, "\n")


def _read_folder(folder: InputFile, requested: Format | None) -> list[Verse]:
    """Read a Paratext project, or else all the Bible files in a folder or zip."""
    if projects := paratext.find_settings(folder.members):
        settings_name = min(projects, key=lambda name: name.count("/"))
        if sum(name.count("/") == settings_name.count("/") for name in projects) > 1:
            raise folder.error("this holds several Paratext projects. Give the folder of one.")
        return paratext.read(folder.members, settings_name)
    files = folders.contents(folder).texts
    by_format = _books_by_format(folder, files)
    if not by_format or (requested and requested not in by_format):
        missing = Message("there is no Bible file in here.")
        if requested:
            missing = Message("there is no {format} file in here.", format=_format_name(requested))
        raise folder.error(missing + _FORMAT_ADVICE)
    main_format, *other_formats = sorted(by_format, key=lambda format: format is not requested)
    verses = [
        verse for book in by_format[main_format] for verse in _read_book(book, main_format, folder)
    ]
    duplicate_files = []
    for format in other_formats:
        # A download often holds the same Bible in several formats. Only new chapters are added.
        chapters = {verse.first // CHAPTER for verse in verses}
        for book in by_format[format]:
            book_verses = _read_book(book, format, folder)
            new_verses = [verse for verse in book_verses if verse.first // CHAPTER not in chapters]
            verses += new_verses
            if len(new_verses) < len(book_verses):
                duplicate_files.append(book.name)
    warn_once(
        duplicate_files,
        Message("left out, as the {format} files were read.", format=_format_name(main_format)),
    )
    books = {book.name for book_files in by_format.values() for book in book_files}
    unread = {name: file for name, file in files.items() if file.name not in books}
    _check_unread_files(unread, verses, {PurePosixPath(name).suffix.lower() for name in books})
    folders.note_others(folder)
    return verses


def _read_book(book: InputFile, format: Format, folder: InputFile) -> list[Verse]:
    return ebible.read(book, _find_vref(folder)) if format.name == "ebible" else format.reader(book)


def _check_unread_files(
    files: dict[str, InputFile], verses: list[Verse], suffixes: set[str]
) -> None:
    """Raise an error if a file without verses seems to be a book, and warn about the others.

    A file seems to be a book if its extension is among ``suffixes``, those of the books that were
    read, or if it is named after a book that is missing from ``verses``.
    """
    books_read = {verse.first // BOOK for verse in verses}
    others = [
        (name, file) for name, file in files.items() if not name.endswith(ebible.VREF_FILE_NAME)
    ]
    for name, file in others:
        if not file.is_collection and not format_of(file) and not xml.root_name(file):
            file.read_text()  # A text that cannot be decoded is an error.
        # A preface or a glossary has an \id, and no verses.
        has_book_suffix = (
            file.suffix in suffixes - {".txt", ".xml"} and b"\\id " not in file.head[:99]
        )
        if has_book_suffix or _book_from_file_name(name) not in (None, *books_read):
            cause = Message(
                "this seems to be a book of the Bible, but no verses were found in it. "
                "Correct it, or move it out of the folder."
            )
            raise file.error(cause + _FORMAT_ADVICE)
    warn_once([file.name for _, file in others], Message("left out, as it holds no verses."))


def _book_from_file_name(name: str) -> int | None:
    """Return the book number for a name such as ``Luc.docx``, ``42-LUK.txt`` or ``42LUKwo.txt``."""
    stem = PurePosixPath(name).name.partition(".")[0]
    code = ""
    if re.match(r"\d|[A-Z]{3}(?![A-Z])", stem):
        candidates = re.findall(r"(?=([1-4A-Z][A-Z]{2}))", stem)
        code = next((candidate for candidate in candidates if candidate in CODES.values()), "")
    without_number = re.sub(r"^\d+[-_ ]+", "", stem)
    return book_number(stem) or book_number(without_number) or book_number(code)
