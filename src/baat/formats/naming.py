"""Choosing the format of an output file from its extension, and refusing a wrong extension.

A name that ends in ``.txt``, or in an extension that baat does not know, such as ``.wo``, implies
no format. Anything may be written under such a name.
"""

from collections.abc import Collection

from baat.errors import InputError
from baat.formats import registry
from baat.formats.registry import ContentType, Format
from baat.messages import Message, Technical
from baat.storage import PathLike, extension

# The extensions that are allowed for each kind of output.
TABLE = (".xlsx", ".csv", ".tsv")
TEXT = (".txt", ".md")
REPORT = (".html", ".tex", ".json", ".md", ".txt", *TABLE)
MODEL = (".baat", ".zip")
VECTORS = (".vec",)
TAGSET = (".toml",)
PICTURE = (".svg",)

_OTHER_EXTENSIONS = (
    ".xls",
    ".ods",
    ".bz2",
    ".xz",
    ".tar",
    *REPORT,
    *MODEL,
    *VECTORS,
    *TAGSET,
    *PICTURE,
)
"""Extensions that baat knows, although no format in the registry may have them."""
# Each of these extensions is accepted for the listed formats if the user names the format. The
# extension alone never chooses them.
_GENERIC_EXTENSIONS = {
    ".xml": {"tmx", "xliff", "xliff2", "vertical", "eaf", "flextext"},
    ".tsv": {"conllu", "vertical"},
    ".json": {"jsonl"},
    ".pos": {"underscore", "columns"},
    ".md": {"text"},
    ".sfm": {"toolbox", "interlinear"},
}


def extensions(*holds: ContentType) -> tuple[str, ...]:
    """Return the extensions of the formats in which these kinds of content can be written."""
    return tuple(
        dict.fromkeys(suffix for format in registry.writers(*holds) for suffix in format.extensions)
    )


def format_extension(path: PathLike | None) -> str:
    """Return the path's extension if it implies a format, and "" otherwise."""
    suffix = extension(path or "")
    known = suffix in _OTHER_EXTENSIONS or any(
        suffix in format.extensions for format in registry.formats()
    )
    return suffix if known and suffix != ".txt" else ""


def check_name(path: PathLike | None, allowed: Collection[str]) -> None:
    """Refuse a name whose extension implies a format and is not among the ``allowed`` ones."""
    if (suffix := format_extension(path)) and suffix not in allowed:
        message = Message(
            "this cannot be written as a {extension} file. Choose a name that ends in: {choices}.",
            extension=suffix,
            choices=" ".join(allowed),
        )
        raise InputError(message, str(path))


def check_format(path: PathLike | None, format: Format) -> None:
    """Refuse a name whose extension implies another format than this one."""
    if format.name not in _GENERIC_EXTENSIONS.get(format_extension(path), ()):
        check_name(path, format.extensions)


def format_for(
    path: PathLike | None, holds: Collection[ContentType], stated: str | None = None
) -> Format | None:
    """Return the format named by ``stated``, or else the one that the extension implies, if any.

    It is an error if the extension does not suit the format.

    >>> format_for("pairs.xlf", [ContentType.PAIRS]).name
    'xliff'
    >>> print(format_for("pairs.txt", [ContentType.PAIRS]))
    None
    """
    writers = registry.writers(*holds)
    if stated:
        chosen = next((format for format in writers if format.name == stated), None)
        if not chosen:
            choices = registry.names(writers)
            raise InputError(
                Message(
                    "cannot write {format!r}. Choose from: {choices}.",
                    format=stated,
                    choices=choices,
                )
            )
        check_format(path, chosen)
        return chosen
    if not (suffix := format_extension(path)):
        return None
    if suffix == ".xml":
        problem = Message("several formats end in .xml. Choose a name that says which.")
        raise InputError(problem + Technical("Or name the format."), str(path))
    check_name(path, [known for known in extensions(*holds) if known != ".xml"])
    return next(format for format in writers if suffix in format.extensions)
