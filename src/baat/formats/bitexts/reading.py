"""Telling the formats of sentence pairs apart, and reading them."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from baat.corpus.bitext import Bitext, Languages
from baat.errors import InputError
from baat.formats import columns, conllu, interlinear, reading, tables, xml
from baat.formats.bitexts import jsonl, quran, table, tmx, translated, verses, xliff
from baat.formats.bitexts.units import Unit, to_bitext
from baat.formats.bitexts.writing import FORMATS
from baat.formats.documents import format_of
from baat.messages import ForCommands, Message
from baat.storage import InputFile, PathLike

_READERS: dict[str, Callable[[InputFile], Iterable[Unit]]] = {
    "tmx": tmx.read,
    "xliff": xliff.read,
    "jsonl": jsonl.read,
}
_ACCEPTED = Message(
    "Give two files of a sentence a line, TSV, CSV, XLSX, TMX, XLIFF or JSON Lines."
)
_CODE = re.compile(r"\.(?!txt|tsv|csv|src|tgt|trg|tok|raw|out|ref|md)([a-z]{2,3})")


def read_bitext(
    path: PathLike | InputFile,
    other: PathLike | InputFile | None = None,
    *,
    languages: Languages | None = None,
    encoding: str | None = None,
    blanks: bool = False,
) -> Bitext:
    """The pairs in one file, or in two that match line by line or verse by verse.

    ``languages`` chooses two of a file's languages, or names them if the file does not. With
    ``blanks``, a blank line gives an empty pair, so that pair ``i`` is on line ``i + 1``.
    """
    file = _opened(path, encoding)
    if other is not None:
        if path == other == "-":
            raise InputError("only one of the two texts can come from standard input.")
        bitext = _two_files(file, _opened(other, encoding), languages, blanks=blanks)
    elif format := _translated_text(file):
        bitext = to_bitext(translated.read(file, format), file, languages)
    elif format := _format(file):
        bitext = to_bitext(_READERS[format](file), file, languages)
    elif _is_text(file) or tables.is_workbook(file):
        bitext = to_bitext(table.read(file, languages, blanks=blanks), file, languages)
    else:
        raise file.error(Message("there are no sentence pairs in here.") + _ACCEPTED)
    if blanks:
        return bitext
    return bitext.select(at for at, it in enumerate(bitext) if (it.source + it.target).strip())


def holds_pairs(file: InputFile) -> bool:
    """Whether this is sentence pairs, rather than text, tagged text or a Bible."""
    if file.folder or not file.head or interlinear.detect(file):
        return False
    if _format(file):
        return True
    if not (tables.is_workbook(file) or _is_text(file)):
        return False
    kind = reading.detect(file)
    if kind == "verses":
        return table.matches(file, phrases=True)
    if tables.is_workbook(file):
        found = tables.sheets(file) or [[]]
        rows = next(filter(columns.header, found), found[0])[: tables.SAMPLE_ROWS]
        kind = "table" if columns.header(rows) or columns.guess(rows, marked=False) else "text"
    return kind == "text" and table.matches(file)


def wants_pairs(file: InputFile, format: str) -> bool:
    """Whether converting to ``format`` means pairs. TSV also holds verses, and CSV tagged words."""
    if format == "tsv" and _translated_text(file):
        return interlinear.detect(file) is not None or translated.has_translations(file.preview())
    if format == "tsv" and file.head and _is_text(file) and not _format(file):
        return reading.detect(file) == "text" or holds_pairs(file)
    if format in ("tsv", "csv"):
        return holds_pairs(file)
    return format in FORMATS or (not interlinear.detect(file) and _format(file) is not None)


def quran_verses(file: InputFile) -> list[tuple[str, str]]:
    """Each reference and its text, if this is keyed by sura and verse."""
    if interlinear.detect(file) or (not file.folder and format_of(file)) or not quran.matches(file):
        return []
    return [(quran.label(it.first, it.last), it.text) for it in quran.read(file)]


def _translated_text(file: InputFile) -> str | None:
    found = interlinear.detect(file)
    return found or ("conllu" if _is_text(file) and conllu.matches(file.preview()) else None)


def _format(file: InputFile) -> str | None:
    """The format, if this is not a mere table."""
    if file.folder:
        return None
    if root := xml.root_name(file):
        return root if root in ("tmx", "xliff") else None
    return "jsonl" if _is_text(file) and jsonl.matches(file.preview()) else None


def _opened(path: PathLike | InputFile, encoding: str | None) -> InputFile:
    file = InputFile.at(path, encoding)
    if not file.folder and not file.head:
        raise file.error("this file is empty.")
    return file


def _is_text(file: InputFile) -> bool:
    """A sentence may begin with a tag, so only a declaration marks XML."""
    if file.is_collection or tables.is_workbook(file) or format_of(file):
        return False
    return not re.match(rb"\W*<(?:\?xml|!DOCTYPE)", file.head[:200].replace(b"\0", b""))


def _two_files(
    source: InputFile, target: InputFile, languages: Languages | None, *, blanks: bool
) -> Bitext:
    files = source, target
    kinds = [kind for file in files if (kind := verses.kind_of(file))]
    if len(kinds) == 2 and not (blanks and kinds == ["ebible", "ebible"]):
        bitext = verses.read(source, target, kinds)
    else:
        first, second = map(_lines, files)
        if len(first) != len(second):  # Editors leave blank lines at the end.
            first, second = ("\n".join(side).rstrip("\n").split("\n") for side in (first, second))
        if len(first) != len(second):
            counts = Message(
                "{source} has {first:,} lines but {target} has {second:,}.",
                source=source.name,
                first=len(first),
                target=target.name,
                second=len(second),
            )
            advice = ForCommands(
                "Each line must be the translation of the same line in the other file; `baat "
                "align sentences` pairs whole documents.",
                elsewhere=Message(
                    "Each line must be the translation of the same line in the other file. "
                    "If they are whole documents, add them as documents and align them."
                ),
            )
            raise InputError(counts + advice)
        bitext = Bitext(first, second, lines=range(1, len(first) + 1))
    # As in train.fr and train.wo.
    ours, theirs = (it[1] if (it := _CODE.fullmatch(file.suffix)) else "" for file in files)
    named = (ours, theirs) if ours and theirs and ours != theirs and not kinds else ("", "")
    return replace(bitext, languages=languages or named, name=f"{source.name}, {target.name}")


def _lines(file: InputFile) -> list[str]:
    if not _is_text(file):
        raise file.error("of two files, both must be in verses, or plain text, a sentence a line.")
    text = file.read_text()
    if not text.strip():
        raise file.error("this file is empty.")
    return text.removesuffix("\n").split("\n")
