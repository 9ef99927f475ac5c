"""``baat.extract``: the text of many documents, kept in memory or written as it is read."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from json import dumps
from pathlib import Path, PurePosixPath
from typing import NamedTuple, TextIO

from baat.collection.texts import check_not_input
from baat.errors import InputError, notes
from baat.formats import naming, replacing
from baat.formats.arguments import items_of
from baat.formats.documents import Document, Ocr, extract_each
from baat.messages import Message, Technical
from baat.reporting import Report, Result, Table, Text
from baat.storage import InputFile, PathLike, atomic_write, save_bytes

EXTENSIONS = (*naming.TEXT, ".usfm", ".sfm")  # Translators type USFM markers in any document.


class DocumentSummary(NamedTuple):
    file: str
    paragraphs: int
    footnotes: int
    ocr: bool


@dataclass(repr=False)
class Extraction(Result):
    """What ``baat.extract`` read.

    Attributes:
        summaries: The name and size of each document that was read.
        documents: The documents in the same order, unless they were written to an output.
        failures: An error for each file that could not be read or saved.
    """

    summaries: list[DocumentSummary] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    failures: list[InputError] = field(default_factory=list)

    @property
    def text(self) -> str:
        """The text of ``documents``, with an empty line between paragraphs."""
        return "\n".join(document.text() for document in self.documents)

    def add_failure(self, error: InputError) -> None:
        self.failures.append(error)
        notes.warning(error.located)

    def report(self) -> Report:
        header = DocumentSummary._fields
        shown = [
            [file, f"{paragraphs:,}", f"{footnotes:,}", "yes" if ocr else "no"]
            for file, paragraphs, footnotes, ocr in self.summaries
        ]
        failures = list(map(str, self.failures))
        blocks = Table("Documents", header, shown), Text("\n".join(failures))
        data = {"documents": [summary._asdict() for summary in self.summaries], "failed": failures}
        return Report("Extracted text", blocks, data, [header, *self.summaries])

    def __repr__(self) -> str:
        return f"<Extraction: {len(self.summaries):,} documents, {len(self.failures):,} failed>"


class NothingExtracted(InputError):
    """No document could be read. Each reason has already been given as a warning."""


class _NamedDocument(NamedTuple):
    file: str
    relative_path: str
    """Its path inside the folder or zip that was given, or else the last part of its name."""
    document: Document

    def content(self, json: bool) -> str:
        if not json:
            return self.document.text()
        return dumps({"file": self.file, **asdict(self.document)}, ensure_ascii=False) + "\n"


def extract(
    files: PathLike | Sequence[PathLike],
    *,
    output: PathLike | TextIO | None = None,
    footnotes: bool = True,
    ocr: bool | None = None,
    ocr_language: str | None = None,
    json: bool = False,
    encoding: str | None = None,
) -> Extraction:
    """Get the text out of PDFs, Word files, web pages and scans.

    A file that cannot be read gives a warning, and the others are still read. If no file can be
    read, ``InputError`` is raised and nothing is written.

    Args:
        files: One or more paths of documents, folders or zips.
        output: A file or an open text stream for all the text, or a folder (a name with no
            extension) that gets a file for each document. The text is then not kept in memory.
        footnotes: Whether to keep the footnotes. They come after the paragraphs.
        ocr: ``True`` reads every page of a PDF as a picture. ``False`` leaves out the pages that
            are pictures. By default, only those pages are read with OCR.
        ocr_language: Tesseract's models, such as ``"fra+yor"``.
        json: Write each document to ``output`` as a line of JSON.
        encoding: As for ``baat.read``.

    Returns:
        A result with ``text``, ``documents`` and ``failures``.

    Example:
        >>> baat.extract("story.pdf")
        <Extraction: 1 documents, 0 failed>
        >>> text = baat.extract(["story.pdf", "story.docx"], footnotes=False).text
    """
    paths, result = items_of(files), Extraction()
    settings = Ocr(ocr_language, always=ocr is True, never=ocr is False)
    documents = _read((InputFile.at(path, encoding) for path in paths), settings, footnotes, result)
    if output is None:
        result.documents.extend(named.document for named in documents)
    elif not isinstance(output, str | os.PathLike):
        output.writelines(_joined(documents, json))
    elif _is_folder(output):
        for named in documents:
            try:
                _save_in_folder(Path(output), named, json)
            except InputError as error:
                result.add_failure(error)
    else:
        check_not_input(output, paths)
        naming.check_name(Path(output), EXTENSIONS)
        replacing.check_replaceable(Path(output), None)
        with atomic_write(output) as stream:
            stream.writelines(map(str.encode, _joined(documents, json)))
    return result


def _read(
    files: Iterable[InputFile], ocr: Ocr, footnotes: bool, result: Extraction
) -> Iterator[_NamedDocument]:
    """Read the documents one by one, and record each in ``result``."""
    for relative_path, file, document in extract_each(files, result.add_failure, ocr):
        if not footnotes:
            document = replace(document, footnotes=[])
        name = file.name.encode(errors="replace").decode()  # It may not be valid Unicode.
        sizes = len(document.paragraphs), len(document.footnotes)
        result.summaries.append(DocumentSummary(name, *sizes, document.ocr))
        yield _NamedDocument(name, relative_path or Path(file.name).name, document)
    count = len(result.summaries)
    if not count:  # Raised here, so that an empty file does not replace the output.
        reasons = [error.located for error in result.failures]
        raise NothingExtracted(Technical("no document was read. {reasons}", reasons=reasons))
    if (total := count + len(result.failures)) > 1:
        notes.info(Message("Read {count} of {total} files.", count=count, total=total))


def _joined(documents: Iterable[_NamedDocument], json: bool) -> Iterator[str]:
    for number, named in enumerate(documents):
        separator = "\n" if number and not json else ""
        yield separator + named.content(json)


def _is_folder(path: PathLike) -> bool:
    return Path(path).is_dir() or not Path(path).suffix or os.fspath(path).endswith(("/", "\\"))


def _save_in_folder(folder: Path, named: _NamedDocument, json: bool) -> None:
    name = f"{named.relative_path}.ocr" if named.document.ocr else named.relative_path
    name += ".json" if json else ".txt"
    path, data = folder.joinpath(*PurePosixPath(name).parts), named.content(json).encode()
    if folder.resolve() not in path.resolve().parents:  # A zip may give its files any names.
        raise InputError(Message("{name!r} would lie outside this folder.", name=name), str(folder))
    if not path.exists():
        save_bytes(path, data)
    elif path.read_bytes() != data:  # Somebody may have proofread it.
        raise InputError("this already holds another text, and was kept. Move it first.", str(path))
