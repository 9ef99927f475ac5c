"""Reading a user's files as running text, with their line numbers unchanged."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from baat.corpus import Corpus
from baat.errors import InputError, notes
from baat.formats import detection, folders, read
from baat.formats.bitexts import sides
from baat.formats.documents import as_text
from baat.formats.reading import chosen_language
from baat.formats.registry import ContentType
from baat.messages import Message, Technical
from baat.storage import InputFile, PathLike, extension


def text_of(given: InputFile) -> InputFile:
    """A text file as it is, a document with a paragraph on each line, or one side of pairs."""
    file = folders.one_file(given)
    if detection.holds(file) is ContentType.PAIRS:
        units = detection.detect(file).reader(file, None, False)
        lines = (f"{line.text}\n" for line in sides.lines_of(units, file, chosen_language.get()))
        return InputFile.of(file.name, "".join(lines).encode(), "utf-8")
    text = as_text(file, "\n")
    if text.is_collection:
        raise file.error("this is a spreadsheet or a model. Give a text or a document.")
    return text


def texts_in(
    path: PathLike,
    encoding: str | None = None,
    convert: Callable[[InputFile], InputFile] = text_of,
) -> Iterator[InputFile]:
    """Each text of a folder or zip, as ``convert`` returns it."""
    files = folders.files_in(path, encoding)
    for file in files:
        try:
            yield convert(file)
        except InputError as error:
            if len(files) == 1 or not folders.is_picture(file):
                raise
            notes.warning(Message("Left out {error}", error=error.located))


def read_prose(text: Corpus | PathLike, encoding: str | None = None) -> str:
    """A sentence on each line, without the tags, markers or verse numbers of its format."""
    corpus = text if isinstance(text, Corpus) else read(text, encoding=encoding)
    return "\n".join(corpus.texts())


def check_not_input(output: PathLike, inputs: Iterable[PathLike]) -> None:
    """Refuse an output that would replace one of the inputs, or a file in one of their folders."""
    target = Path(output).resolve()
    if target.is_file() and any(target.is_relative_to(Path(path).resolve()) for path in inputs):
        raise InputError(Technical("this file is also an input. Choose another name."), str(output))


def check_copy(path: PathLike | None) -> None:
    """Refuse a document's extension, such as .docx, for a copy that is plain text."""
    if path and extension(path) in (".pdf", ".docx", ".doc", ".odt", ".rtf", ".xlsx"):
        raise InputError("the copy is plain text. Choose a name that ends in .txt.", str(path))
