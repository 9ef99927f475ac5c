"""Writing sentence pairs in any format. Only XLSX holds them in memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice, starmap
from tempfile import TemporaryFile
from typing import Any

from baat.corpus.bitext import Bitext, Languages, Pair
from baat.errors import InputError, notes
from baat.formats import registry
from baat.formats.bitexts.units import UNNAMED, language_codes
from baat.formats.naming import format_for
from baat.formats.registry import ContentType
from baat.messages import Message, Technical
from baat.storage import PathLike, atomic_write

FORMATS = tuple(registry.names(registry.writers(ContentType.PAIRS)))
_FORMATS_WITH_LANGUAGE_CODES = ("tmx", "xliff", "xliff2")

Pairs = Bitext | Iterable[Sequence[Any]]
"""A bitext, or rows of a source and a target that a confidence and a reference may follow."""


def render_bitext(
    pairs: Pairs, format: str = "tsv", *, languages: Languages | None = None
) -> Iterator[bytes]:
    """Return the bytes of a file in that format, in pieces."""
    chosen = format_for(None, [ContentType.PAIRS], format)
    assert chosen
    assert chosen.write
    languages = languages or (pairs.languages if isinstance(pairs, Bitext) else ("", ""))
    if languages[0] and languages[0].lower() == languages[1].lower():
        raise InputError(
            Message(
                "both sides are called {language!r}. Give them different names.",
                language=languages[0],
            )
        )
    if format in _FORMATS_WITH_LANGUAGE_CODES:
        languages = language_codes(languages)
        if set(languages) & set(UNNAMED):
            notes.warning(
                Message("Translation tools need language codes.")
                + Technical("Give them: `languages=('fr', 'wo')`.")
            )
    rows = starmap(Pair, pairs)
    if chosen.binary:
        return _render_binary(chosen.write, rows, languages)
    pieces = chosen.write(rows, languages)
    # Lines are joined 200 at a time. The iterator stops when no more are left.
    return iter(lambda: "".join(islice(pieces, 200)).encode(), b"")


def write_bitext(
    pairs: Pairs, path: PathLike, format: str | None = None, *, languages: Languages | None = None
) -> None:
    """Write sentence pairs to a file, which is written whole or not at all.

    The format is ``format``, or else the one that the extension implies, or else TSV.
    """
    chosen = format_for(path, [ContentType.PAIRS], format)
    pieces = render_bitext(pairs, chosen.name if chosen else "tsv", languages=languages)
    with atomic_write(path) as stream:
        for piece in pieces:
            stream.write(piece)


def _render_binary(
    write: Callable[..., None], pairs: Iterable[Pair], languages: Languages
) -> Iterator[bytes]:
    """Write a binary format to a temporary file, and yield that file's bytes in pieces."""
    with TemporaryFile() as temporary:
        write(pairs, languages, temporary)
        temporary.seek(0)
        yield from iter(partial(temporary.read, 1 << 16), b"")
