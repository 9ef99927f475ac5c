"""A user's files as running text, with each line where it stands."""

from collections.abc import Iterator

from baat.errors import InputError, notes
from baat.formats import detection, folders, read
from baat.formats.bitexts import sides
from baat.formats.documents import as_text
from baat.formats.reading import chosen_language
from baat.formats.registry import Holds
from baat.messages import Message
from baat.storage import InputFile, PathLike, extension


def text_of(given: InputFile) -> InputFile:
    """A text file as it is, a document with a paragraph on each line, or one side of pairs."""
    file = folders.one_file(given)
    language = chosen_language.get()
    if detection.holds(file) is Holds.PAIRS:
        units = detection.detect(file).reader(file, None, False)
        lines = (f"{line.text}\n" for line in sides.lines_of(units, file, language))
        return InputFile.of(file.name, "".join(lines).encode(), "utf-8")
    text = as_text(file, "\n")
    if text.is_collection:
        raise file.error("this is a spreadsheet or a model. Give a text or a document.")
    return text


def texts_in(path: PathLike, encoding: str | None = None) -> Iterator[InputFile]:
    """The same, for each text of a folder or zip."""
    files = folders.files_in(path, encoding)
    for file in files:
        try:
            yield text_of(file)
        except InputError as error:
            if len(files) == 1 or not folders.is_picture(file):
                raise
            notes.warning(Message("Left out {error}", error=error.located))


def prose_of(path: PathLike, encoding: str | None = None) -> str:
    """A sentence on each line, without the tags, markers or verse numbers of its format."""
    return "\n".join(read(path, encoding=encoding).texts())


def check_copy(path: str | None) -> None:
    """Refuse a name that promises a document for what will be plain text."""
    if path and extension(path) in (".pdf", ".docx", ".doc", ".odt", ".rtf", ".xlsx"):
        raise InputError("the copy is plain text. Choose a name that ends in .txt.", path)
