"""The description of a file format, and the list of all formats in the package ``definitions``.

Detection, ``--help``, the manual's table and the workbench's downloads all come from this list.
"""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from enum import Enum
from functools import cache, reduce
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from baat.errors import InputError
from baat.messages import Message


class ContentType(Enum):
    """The kind of content in a format. It decides how the format's functions are called."""

    TEXT = "text"
    """``read(file, tokeniser)`` gives batches of sentences, and ``write(batches)`` gives text."""
    TAGGED = "tagged text"
    """``read(file)`` gives batches of sentences, and ``write(batches)`` gives text."""
    INTERLINEAR = "interlinear text"
    """``read(file)`` gives phrases. Tags are written into a copy of the file: ``TaggedCopy``."""
    VERSES = "verses"
    """``read(file)`` gives verses, and ``write(bible)`` gives text."""
    PAIRS = "sentence pairs"
    """``read(file, languages, blanks)`` gives units, and ``write(pairs, languages)`` gives text."""
    LEXICON = "a lexicon"
    """``read(file)`` gives entries, and ``write(lexicon, language)`` gives bytes."""


@dataclass(frozen=True)
class Format:
    """One file format: its names, how it is recognised, and the functions that read and write it.

    Formats for different content may have the same name: ``tsv`` holds verses or sentence pairs.
    """

    name: str
    holds: ContentType
    title: Message
    """The name that the workbench and the manual show."""
    extensions: tuple[str, ...]
    """The usual extension comes first. Several formats may have the same extension."""
    _: KW_ONLY
    roots: tuple[str, ...] = ()
    """An XML format is recognised by the name of its root element, given here in lower case."""
    matches: Callable[..., bool] | None = None
    """Any other format is recognised by this test of the content: ``matches(file)``."""
    guessed: bool = False
    """Whether the test is only a heuristic. Such formats are tried after the others."""
    read: Callable[..., Any] | None = None
    write: Callable[..., Any] | None = None
    binary: bool = False
    """Whether the file is not text. The last argument of ``write`` is then the stream or path."""
    other_names: tuple[str, ...] = ()

    @property
    def reader(self) -> Callable[..., Any]:
        """Return ``read``, or raise an error for the user if this format can only be written."""
        if self.read is None:
            raise InputError(Message("baat writes {format}, but cannot read it.", format=self.name))
        return self.read


CORPORA = (ContentType.TAGGED, ContentType.TEXT, ContentType.VERSES)
"""The kinds of format in which a corpus can be written."""


_DETECTION_ORDER = (
    ContentType.INTERLINEAR,
    ContentType.TAGGED,
    ContentType.VERSES,
    ContentType.PAIRS,
    ContentType.LEXICON,
    ContentType.TEXT,
)


class LazyModule:
    """A lazy import: a module of ``baat.formats`` that is imported when a function is called.

    >>> conllu = LazyModule("corpora.conllu")
    >>> conllu.matches("Plain text.")
    False
    """

    def __init__(self, module: str, *attributes: str) -> None:
        self._module = module
        self._attributes = attributes

    def __getattr__(self, name: str) -> "LazyModule":
        if name.startswith("_"):  # Python and debuggers look for special names.
            raise AttributeError(name)
        return LazyModule(self._module, *self._attributes, name)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.load()(*arguments, **keywords)

    def load(self) -> Any:
        """Import and return the real module or function."""
        return reduce(getattr, self._attributes, import_module(f"baat.formats.{self._module}"))


@cache
def _all_formats() -> list[Format]:
    """Collect the ``FORMATS`` of every module in ``definitions``, in the order of detection."""
    package = import_module("baat.formats.definitions")
    by_key: dict[tuple[str, ContentType], Format] = {}
    for module in iter_modules(package.__path__):
        for format in import_module(f"{package.__name__}.{module.name}").FORMATS:
            key = (format.name, format.holds)
            if key in by_key:
                raise ValueError(f"there are two formats {format.name!r} for {format.holds.value}")
            by_key[key] = format
    return sorted(
        by_key.values(), key=lambda format: (format.guessed, _DETECTION_ORDER.index(format.holds))
    )


def formats(*holds: ContentType) -> list[Format]:
    """List the formats for these kinds of content, one kind after another.

    Without arguments, list all formats in the order of detection.
    """
    if not holds:
        return list(_all_formats())
    return [format for kind in holds for format in _all_formats() if format.holds is kind]


def writers(*holds: ContentType) -> list[Format]:
    """List the formats in which these kinds of content can be written."""
    return [format for format in formats(*holds) if format.write]


def find(name: str, *holds: ContentType) -> Format | None:
    """Return the first format of this name that holds one of these kinds of content, or None."""
    named = (format for format in formats(*holds) if name in (format.name, *format.other_names))
    return next(named, None)


def get(name: str, *holds: ContentType) -> Format:
    """Return a format as ``find`` does, but raise ``KeyError`` if there is none."""
    if format := find(name, *holds):
        return format
    raise KeyError(name)


def names(format_list: list[Format]) -> list[str]:
    """List the names of these formats, each name once."""
    return list(dict.fromkeys(format.name for format in format_list))
