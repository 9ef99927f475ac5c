"""A user's files as running text, with each line where it stands."""

from collections.abc import Iterator

from baat.errors import InputError, notes
from baat.formats import read
from baat.formats.documents import as_text, format_of
from baat.formats.reading import is_aside
from baat.messages import Message
from baat.storage import InputFile, PathLike, extension


def text_of(file: InputFile) -> InputFile:
    """A text file as it is, or a document with a paragraph on each line."""
    if file.folder is None and not file.head:
        raise file.error("this file is empty.")
    text = as_text(file, "\n")
    if text.is_collection:
        raise file.error("this is a folder, a zip or a spreadsheet. Give one text or document.")
    return text


def texts_in(path: PathLike, encoding: str | None = None) -> Iterator[InputFile]:
    """The same, for each file of a folder or zip. One that cannot be read is noted and left."""
    given = InputFile.at(path, encoding)
    if not given.is_collection or format_of(given) or given.suffix in (".xlsx", ".ods", ".baat"):
        yield text_of(given)
        return
    found = False
    for name, member in given.members.items():
        try:
            if not is_aside(name) and (text := text_of(member)).encoding:
                found = True
                yield text
        except InputError as error:
            notes.warning(Message("Left out {error}", error=error.located))
    if not found:
        raise given.error("there are no texts in here.")


def prose_of(path: PathLike, encoding: str | None = None) -> str:
    """A sentence on each line, without the tags, markers or verse numbers of its format."""
    return "\n".join(read(path, encoding=encoding).texts())


def check_copy(path: str | None) -> None:
    """Refuse a name that promises a document for what will be plain text."""
    if path and extension(path) in (".pdf", ".docx", ".doc", ".odt", ".rtf", ".xlsx"):
        raise InputError("the copy is plain text. Choose a name that ends in .txt.", path)
