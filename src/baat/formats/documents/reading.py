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

_DEFAULT_OCR = Ocr()


def extract(file: InputFile, ocr: Ocr = _DEFAULT_OCR) -> Document:
    """Return the text of a document, or the paragraphs of a plain text file.

    ``ocr`` says how scanned pages are read. For example,
    ``extract(InputFile.at("story.pdf")).paragraphs`` is a list of strings.
    """
    if not file.head:
        raise file.error("this file is empty.")
    format = format_of(file) or "text"
    if format == "text" and file.suffix in SUFFIXES:
        raise file.error("this is not what its name says, and may be damaged. Copy it again.")
    # A reader is imported only when it is needed, because each loads a large library.
    reader = import_module(f"{__package__}.{format}")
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
    """Convert a document to plain text with the same name. Return any other file unchanged."""
    if file.folder is not None or not (format_of(file) or file.suffix in SUFFIXES):
        return file
    return InputFile.of(file.name, extract(file).text(separator).encode(), "utf-8")


def extract_each(
    files: Iterable[InputFile], failed: Callable[[InputError], None], ocr: Ocr = _DEFAULT_OCR
) -> Iterator[tuple[str, InputFile, Document]]:
    """Yield each document in these files, folders and zips: its inner path, its file and its text.

    The inner path is empty for a file that is not in a folder or zip. If a file cannot be read,
    ``failed`` is called with the error, and the other files are still read.
    """
    for source in files:
        try:
            members = {"": source}
            if folders.is_folder(source):
                members = folders.contents(source).texts
                folders.note_others(source)
                source.members.clear()  # Only the files that are still to be read are kept.
            if not members:
                raise source.error("there are no files in here.")
        except InputError as error:
            failed(error)
            continue
        for name in track(list(members), "Extracting"):
            # The file is removed, or else the first megabytes of every file would stay in memory.
            file = members.pop(name)
            try:
                yield name, file, extract(file, ocr)
            except InputError as error:
                failed(error)
