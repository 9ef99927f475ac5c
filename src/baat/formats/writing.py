"""Writing a corpus, or batches of one, in any format."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from baat.corpus import Corpus
from baat.errors import InputError
from baat.formats import columns, conllu, plain, vertical
from baat.formats.inline import SLASH, UNDERSCORE
from baat.storage import PathLike, atomic_write

_WRITERS: dict[str, Callable[[Iterable[Corpus]], Iterator[str]]] = {
    "conllu": conllu.write,
    "columns": columns.write,
    "vertical": vertical.write,
    "slash": SLASH.write,
    "underscore": UNDERSCORE.write,
    "tokens": plain.write_tokens,
    "text": plain.write_text,
}
_EXTENSIONS = {".vrt": "vertical", ".vert": "vertical", ".pos": "slash", ".tok": "tokens"}


def render(corpus: Corpus | Iterable[Corpus], format: str = "conllu") -> Iterator[str]:
    """The text of a file in that format, in pieces."""
    batches = [corpus] if isinstance(corpus, Corpus) else corpus
    if format not in _WRITERS:
        raise InputError(f"cannot write {format!r}. Choose from: {', '.join(_WRITERS)}.")
    return _WRITERS[format](batches)


def write(corpus: Corpus | Iterable[Corpus], path: PathLike, format: str | None = None) -> None:
    """Write a file whole or not at all, in the format of its extension unless one is given."""
    suffix = Path(str(path).lower().removesuffix(".gz")).suffix
    pieces = render(corpus, format or _EXTENSIONS.get(suffix, "conllu"))
    with atomic_write(path) as stream:
        for piece in pieces:
            stream.write(piece.encode())
