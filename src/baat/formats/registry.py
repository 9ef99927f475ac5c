"""What a file format is, and the list of all that the package ``definitions`` describes.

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


class Holds(Enum):
    """What a format holds. This decides which jobs it serves, and how its functions are called."""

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
    """A name may serve for several kinds of content: ``tsv`` holds verses, or sentence pairs."""

    name: str
    holds: Holds
    title: Message
    """What the workbench and the manual call it."""
    extensions: tuple[str, ...]
    """The usual one first. Several formats may share one."""
    _: KW_ONLY
    roots: tuple[str, ...] = ()
    """XML is recognised by the name of its outermost element, here in lower case."""
    matches: Callable[..., bool] | None = None
    """Anything else is recognised by this test of its content: ``matches(file)``."""
    guessed: bool = False
    """Whether it has no sure sign, and so is tried only after the formats that have one."""
    read: Callable[..., Any] | None = None
    write: Callable[..., Any] | None = None
    binary: bool = False
    """Whether the file is not text. ``write`` then takes, last, the stream or path to write to."""
    other_names: tuple[str, ...] = ()

    @property
    def reader(self) -> Callable[..., Any]:
        """``read``, or an error for the user if this format is only written."""
        if self.read is None:
            raise InputError(Message("baat writes {format}, but cannot read it.", format=self.name))
        return self.read


CORPORA = (Holds.TAGGED, Holds.TEXT, Holds.VERSES)
"""The kinds of format in which a corpus can be written."""


_DETECTION_ORDER = (
    Holds.INTERLINEAR,
    Holds.TAGGED,
    Holds.VERSES,
    Holds.PAIRS,
    Holds.LEXICON,
    Holds.TEXT,
)


class Deferred:
    """Stands for a module of ``baat.formats``, and imports it only when a function is called.

    >>> conllu = Deferred("corpora.conllu")
    >>> conllu.matches("Plain text.")
    False
    """

    def __init__(self, module: str, *attributes: str) -> None:
        self._module, self._attributes = module, attributes

    def __getattr__(self, name: str) -> "Deferred":
        if name.startswith("_"):  # Python and debuggers look for special names.
            raise AttributeError(name)
        return Deferred(self._module, *self._attributes, name)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.load()(*arguments, **keywords)

    def load(self) -> Any:
        """The real module or function."""
        return reduce(getattr, self._attributes, import_module(f"baat.formats.{self._module}"))


@cache
def _all_formats() -> list[Format]:
    """The ``FORMATS`` of every module in ``definitions``, in the order in which they are tried."""
    package = import_module("baat.formats.definitions")
    found: dict[tuple[str, Holds], Format] = {}
    for module in iter_modules(package.__path__):
        for format in import_module(f"{package.__name__}.{module.name}").FORMATS:
            if found.setdefault((format.name, format.holds), format) is not format:
                raise ValueError(f"there are two formats {format.name!r} for {format.holds.value}")
    return sorted(
        found.values(), key=lambda format: (format.guessed, _DETECTION_ORDER.index(format.holds))
    )


def formats(*holds: Holds) -> list[Format]:
    """Those that hold one of these, kind by kind. Without any, all in the order of detection."""
    if not holds:
        return list(_all_formats())
    return [format for kind in holds for format in _all_formats() if format.holds is kind]


def writers(*holds: Holds) -> list[Format]:
    return [format for format in formats(*holds) if format.write]


def find(name: str, *holds: Holds) -> Format | None:
    """The first format of this name that holds one of these."""
    named = (format for format in formats(*holds) if name in (format.name, *format.other_names))
    return next(named, None)


def get(name: str, *holds: Holds) -> Format:
    """As ``find``, for a format that must exist."""
    if format := find(name, *holds):
        return format
    raise KeyError(name)


def names(found: list[Format]) -> list[str]:
    return list(dict.fromkeys(format.name for format in found))
