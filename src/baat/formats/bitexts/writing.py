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
from baat.formats.registry import Holds
from baat.messages import Message, Technical
from baat.storage import PathLike, atomic_write

FORMATS = tuple(registry.names(registry.writers(Holds.PAIRS)))
_NEED_CODES = ("tmx", "xliff", "xliff2")

Pairs = Bitext | Iterable[Sequence[Any]]
"""Each is a source and a target, which a confidence and a reference may follow."""


def render_bitext(
    pairs: Pairs, format: str = "tsv", *, languages: Languages | None = None
) -> Iterator[bytes]:
    """The bytes of a file in that format, in pieces."""
    chosen = format_for(None, [Holds.PAIRS], format)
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
    if format in _NEED_CODES:
        languages = language_codes(languages)
        if set(languages) & set(UNNAMED):
            notes.warning(
                Message("Translation tools need language codes.")
                + Technical("Give them: `languages=('fr', 'wo')`.")
            )
    rows = starmap(Pair, pairs)
    if chosen.binary:
        return _package(chosen.write, rows, languages)
    pieces = chosen.write(rows, languages)
    return iter(lambda: "".join(islice(pieces, 200)).encode(), b"")


def write_bitext(
    pairs: Pairs, path: PathLike, format: str | None = None, *, languages: Languages | None = None
) -> None:
    """Write a file whole or not at all: in the format given, or of its extension, or as TSV."""
    chosen = format_for(path, [Holds.PAIRS], format)
    pieces = render_bitext(pairs, chosen.name if chosen else "tsv", languages=languages)
    with atomic_write(path) as stream:
        for piece in pieces:
            stream.write(piece)


def _package(
    write: Callable[..., None], pairs: Iterable[Pair], languages: Languages
) -> Iterator[bytes]:
    with TemporaryFile() as draft:
        write(pairs, languages, draft)
        draft.seek(0)
        yield from iter(partial(draft.read, 1 << 16), b"")
