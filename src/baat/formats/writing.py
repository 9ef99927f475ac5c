"""Writing a corpus, or batches of one, in any format."""

from collections.abc import Callable, Iterable, Iterator

from baat.corpus import Corpus
from baat.errors import InputError
from baat.formats import bibles, columns, conllu, plain, preannotated, sheet, vertical
from baat.formats.inline import SLASH, UNDERSCORE
from baat.messages import Message
from baat.storage import PathLike, atomic_write, extension

_WRITERS: dict[str, Callable[[Iterable[Corpus]], Iterator[str]]] = {
    "conllu": conllu.write,
    "columns": columns.write,
    "csv": sheet.write,
    "vertical": vertical.write,
    "slash": SLASH.write,
    "underscore": UNDERSCORE.write,
    "preannotated": preannotated.write,
    "tokens": plain.write_tokens,
    "text": plain.write_text,
}
FORMATS = (*_WRITERS, *bibles.WRITERS)

# Nothing is listed that would drop a corpus's tags for the sake of a file name.
_EXTENSIONS = {".csv": "csv", ".pos": "slash", ".tsv": "columns", ".vrt": "vertical"}
_BIBLE_EXTENSIONS = {".tsv": "tsv", ".usfm": "usfm", ".sfm": "usfm"}


def render(corpus: Corpus | Iterable[Corpus], format: str = "conllu") -> Iterator[str]:
    """The text of a file in that format, in pieces."""
    batches = [corpus] if isinstance(corpus, Corpus) else corpus
    if format in bibles.WRITERS:
        bible = Corpus.concatenate(list(batches))
        return bibles.WRITERS[format](conllu.with_verses(bible) if bible.verses is None else bible)
    if format not in _WRITERS:
        raise InputError(
            Message(
                "cannot write {format!r}. Choose from: {choices}.", format=format, choices=FORMATS
            )
        )
    return _WRITERS[format](batches if format == "text" else map(_in_words, batches))


def format_of(path: PathLike | None, format: str | None = None) -> str:
    """The format in which tagged text goes to ``path``, or to standard output."""
    suffix = extension(path or "")
    if suffix == ".xlsx" and format in (None, "xlsx"):
        return "xlsx"
    if suffix in (".xls", ".ods"):
        raise InputError("for a spreadsheet, write a .xlsx or .csv file.", str(path))
    if suffix == ".xlsx":
        raise InputError(
            Message("{format} is not a workbook. Choose another name.", format=format), str(path)
        )
    return format or _EXTENSIONS.get(suffix, "conllu")


def write(corpus: Corpus | Iterable[Corpus], path: PathLike, format: str | None = None) -> None:
    """Write a file whole or not at all, in the format of its extension unless one is given."""
    if (
        isinstance(corpus, Corpus)
        and corpus.verses is not None
        and not corpus.has(corpus.tag_layer)
    ):
        format = format or _BIBLE_EXTENSIONS.get(extension(path))
    if (format := format_of(path, format)) == "xlsx" and extension(path) == ".xlsx":
        batches = [corpus] if isinstance(corpus, Corpus) else corpus
        sheet.write_workbook(map(_in_words, batches), path)
        return
    pieces = render(corpus, format)
    with atomic_write(path) as stream:
        for piece in pieces:
            stream.write(piece.encode())


def _in_words(corpus: Corpus) -> Corpus:
    """A Bible can be read without word separators, but not written word by word."""
    if corpus.verses is not None:
        corpus.check_word_separators()
    return corpus
