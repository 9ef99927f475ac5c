"""Writing sentence pairs in any format. Only XLSX holds them in memory."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice, starmap
from tempfile import TemporaryFile
from typing import Any

from baat.corpus.bitext import Bitext, Languages, Pair
from baat.errors import InputError, notes
from baat.formats.bitexts import jsonl, office, table, tmx, xliff
from baat.formats.bitexts.units import UNNAMED, language_codes
from baat.messages import ForCommands, Message
from baat.storage import PathLike, atomic_write, extension

_XML = {"tmx": tmx.write, "xliff": xliff.write, "xliff2": xliff.write_version_2}
_TEXT = {"tsv": table.write_tsv, "csv": table.write_csv, "jsonl": jsonl.write, **_XML}
PACKAGES = {"xlsx": office.write_xlsx, "docx": office.write_docx}
FORMATS = (*_TEXT, *PACKAGES)

_EXTENSIONS = {f".{name}": name for name in FORMATS} | {".xlf": "xliff"}

Pairs = Bitext | Iterable[Sequence[Any]]
"""Each is a source and a target, which a confidence and a reference may follow."""


def render_bitext(
    pairs: Pairs, format: str = "tsv", *, languages: Languages | None = None
) -> Iterator[bytes]:
    """The bytes of a file in that format, in pieces."""
    if format not in FORMATS:
        raise InputError(
            Message(
                "cannot write pairs as {format!r}. Choose from: {choices}.",
                format=format,
                choices=FORMATS,
            )
        )
    languages = languages or (pairs.languages if isinstance(pairs, Bitext) else ("", ""))
    if languages[0] and languages[0].lower() == languages[1].lower():
        raise InputError(
            Message(
                "both sides are called {language!r}. Give them different names.",
                language=languages[0],
            )
        )
    if format in _XML:
        languages = language_codes(languages)
        if set(languages) & set(UNNAMED):
            notes.warning(
                Message("Translation tools need language codes.")
                + ForCommands("Give them: --languages fr wo.")
            )
    rows = starmap(Pair, pairs)
    if format in PACKAGES:
        return _package(rows, format, languages)
    pieces = _TEXT[format](rows, languages)
    return iter(lambda: "".join(islice(pieces, 200)).encode(), b"")


def write_bitext(
    pairs: Pairs, path: PathLike, format: str | None = None, *, languages: Languages | None = None
) -> None:
    """Write a file whole or not at all: in the format given, or of its extension, or as TSV."""
    suffix = extension(path)
    if suffix in (".xls", ".ods", ".doc", ".odt", ".rtf", ".pdf"):
        raise InputError("write a .xlsx or .docx file: every office suite opens it.", str(path))
    format = format or _EXTENSIONS.get(suffix, "tsv")
    if suffix[1:] in PACKAGES and suffix[1:] != format:
        problem = Message(
            "no program would open {format} under this name. Change the name or the format.",
            format=format,
        )
        raise InputError(problem, str(path))
    pieces = render_bitext(pairs, format, languages=languages)
    with atomic_write(path) as stream:
        for piece in pieces:
            stream.write(piece)


def _package(pairs: Iterable[Pair], format: str, languages: Languages) -> Iterator[bytes]:
    with TemporaryFile() as draft:
        PACKAGES[format](pairs, languages, draft)
        draft.seek(0)
        yield from iter(partial(draft.read, 1 << 16), b"")
