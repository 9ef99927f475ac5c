"""Reading one document or a folder of them."""

from collections.abc import Callable, Iterable, Iterator
from importlib import import_module

from baat.errors import InputError, notes
from baat.formats import folders
from baat.formats.documents.document import Document, Ocr
from baat.formats.signatures import SUFFIXES, format_of
from baat.messages import Message
from baat.progress import track
from baat.storage import InputFile

_BY_DEFAULT = Ocr()


def extract(file: InputFile, ocr: Ocr = _BY_DEFAULT) -> Document:
    """The text of a document, or the paragraphs of a plain text."""
    if not file.head:
        raise file.error("this file is empty.")
    format = format_of(file) or "text"
    if format == "text" and file.suffix in SUFFIXES:
        raise file.error("this is not what its name says, and may be damaged. Copy it again.")
    reader = import_module(f"{__package__}.{format}")  # Each loads a library of its own.
    document = reader.read(file, ocr) if format in ("pdf", "scans") else reader.read(file)
    if not document.paragraphs and not document.footnotes:
        raise file.error("there is no text in here.")
    if document.ocr:
        notes.warning(
            Message(
                "{file} was read by OCR. Proofread it: rare letters are often lost.", file=file.name
            )
        )
    return document


def as_text(file: InputFile, separator: str) -> InputFile:
    """A document as a plain text under the same name. Any other file is returned as it is."""
    if file.folder is not None or not (format_of(file) or file.suffix in SUFFIXES):
        return file
    return InputFile.of(file.name, extract(file).text(separator).encode(), "utf-8")


def extract_each(
    files: Iterable[InputFile], failed: Callable[[InputError], None], ocr: Ocr = _BY_DEFAULT
) -> Iterator[tuple[str, InputFile, Document]]:
    """Each document of these files, folders and zips, with its path inside what was given."""
    for given in files:
        try:
            members = {"": given}
            if folders.is_folder(given):
                members = folders.contents(given).texts
                folders.note_others(given)
                given.members.clear()  # Only the files that are still to be read are kept.
            if not members:
                raise given.error("there are no files in here.")
        except InputError as error:
            failed(error)
            continue
        for name in track(list(members), "Extracting"):
            file = members.pop(name)  # Or the first megabytes of every file would stay in memory.
            try:
                yield name, file, extract(file, ocr)
            except InputError as error:
                failed(error)
