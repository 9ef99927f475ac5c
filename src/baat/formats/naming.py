"""An output's name decides its format, or is refused.

A name that ends in ``.txt``, or in something that baat does not know, such as ``.wo``, promises
no format. Anything may be written under it.
"""

from collections.abc import Collection

from baat.errors import InputError
from baat.formats import registry
from baat.formats.registry import Format, Holds
from baat.messages import Message, Technical
from baat.storage import PathLike, extension

TABLE = (".xlsx", ".csv", ".tsv")
TEXT = (".txt", ".md")
REPORT = (".html", ".tex", ".json", ".md", ".txt", *TABLE)
MODEL = (".baat", ".zip")
VECTORS = (".vec",)
TAGSET = (".toml",)
PICTURE = (".svg",)

_OTHERS = (".xls", ".ods", ".bz2", ".xz", ".tar", *REPORT, *MODEL, *VECTORS, *TAGSET, *PICTURE)
# These name a family of formats, so they suit a format that was asked for, but never choose it.
_FAMILIES = {
    ".xml": {"tmx", "xliff", "xliff2", "vertical", "eaf", "flextext"},
    ".tsv": {"conllu", "vertical"},
    ".json": {"jsonl"},
    ".pos": {"underscore", "columns"},
    ".md": {"text"},
}


def extensions(*holds: Holds) -> tuple[str, ...]:
    """Those of the formats in which such content can be written."""
    return tuple(
        dict.fromkeys(end for found in registry.writers(*holds) for end in found.extensions)
    )


def promise(path: PathLike | None) -> str:
    """The extension, if it promises some format, or else ""."""
    suffix = extension(path or "")
    known = suffix in _OTHERS or any(suffix in found.extensions for found in registry.formats())
    return suffix if known and suffix != ".txt" else ""


def check_name(path: PathLike | None, allowed: Collection[str]) -> None:
    """Refuse a name that promises a format other than those with the ``allowed`` extensions."""
    if (suffix := promise(path)) and suffix not in allowed:
        message = Message(
            "this cannot be written as a {extension} file. Choose a name that ends in: {choices}.",
            extension=suffix,
            choices=" ".join(allowed),
        )
        raise InputError(message, str(path))


def check_format(path: PathLike | None, format: Format) -> None:
    """Refuse a name that promises another format than this one."""
    if format.name not in _FAMILIES.get(promise(path), ()):
        check_name(path, format.extensions)


def format_for(
    path: PathLike | None, holds: Collection[Holds], stated: str | None = None
) -> Format | None:
    """The format that is ``stated``, if the name suits it, or else the one that the name says.

    >>> format_for("pairs.xlf", [Holds.PAIRS]).name, format_for("pairs.txt", [Holds.PAIRS])
    ('xliff', None)
    """
    writers = registry.writers(*holds)
    if stated:
        if not (found := next((format for format in writers if format.name == stated), None)):
            choices = registry.names(writers)
            raise InputError(
                Message(
                    "cannot write {format!r}. Choose from: {choices}.",
                    format=stated,
                    choices=choices,
                )
            )
        check_format(path, found)
        return found
    if not (suffix := promise(path)):
        return None
    if suffix == ".xml":
        problem = Message("several formats end in .xml. Choose a name that says which.")
        raise InputError(problem + Technical("Or name the format."), str(path))
    check_name(path, [end for end in extensions(*holds) if end != ".xml"])
    return next(format for format in writers if suffix in format.extensions)
