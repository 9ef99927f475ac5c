"""Every file format that baat knows: what it holds, how it is recognised, read and written.

Detection, ``--help``, the manual's table and the workbench's downloads all come from this list.
A format's module is imported only when it is used, so that ``--help`` stays quick.
"""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from enum import Enum
from importlib import import_module
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from baat.errors import InputError
from baat.messages import Message

if TYPE_CHECKING:
    from baat.storage import InputFile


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
    """Anything else is recognised by this test of its content."""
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


def _load(place: str) -> Any:
    """What is at ``module:name`` in this package."""
    module, name = place.split(":")
    return attrgetter(name)(import_module(f"{__package__}.{module}"))


def _lazy(place: str, *, arguments: int | None = None, **settings: Any) -> Callable[..., Any]:
    """The function at ``place``, loaded when it is called, and given its first ``arguments``."""
    return lambda *given, **named: _load(place)(*given[:arguments], **settings, **named)


def _in_preview(place: str) -> "Callable[..., bool]":
    """A test that looks at the start of a file's text."""
    return lambda file, **named: bool(_lazy(place)(file.preview(), **named))


def _tagged(name: str, title: Message, extension: str, place: str) -> Format:
    return Format(
        name,
        Holds.TAGGED,
        title,
        (extension,),
        matches=_in_preview(f"{place}matches"),
        read=_lazy(f"{place}read"),
        write=_lazy(f"{place}write"),
    )


def _interlinear(name: str, title: Message, *extensions: str, **recognition: Any) -> Format:
    read = _lazy("interlinear.reading:read_phrases", format=name)
    return Format(name, Holds.INTERLINEAR, title, extensions, read=read, **recognition)


def _xml_bible(
    name: str, title: Message, root: str, *extensions: str, writes: bool = False
) -> Format:
    return Format(
        name,
        Holds.VERSES,
        title,
        extensions,
        roots=(root,),
        read=lambda file: _load("bibles.markup:read_xml")(file, _load(f"bibles.{name}:visit")),
        write=_lazy(f"bibles.{name}:write") if writes else None,
    )


def _pairs(
    name: str, title: Message, extensions: tuple[str, ...], write: str, **fields: Any
) -> Format:
    return Format(name, Holds.PAIRS, title, extensions, write=_lazy(f"bitexts.{write}"), **fields)


def _document(name: str, title: Message, *extensions: str) -> Format:
    return Format(
        name,
        Holds.TEXT,
        title,
        extensions,
        matches=lambda file: _lazy("documents:format_of")(file) == name,
        read=_lazy("corpora.plain:read"),  # Once its text has been extracted.
        binary=True,
    )


def _read_table(file: "InputFile", languages: Any, blanks: bool) -> Any:
    return _lazy("bitexts.table:read")(file, languages, blanks=blanks)


# In the order in which they are tried: those with a sure sign come before those that are guessed.
_FORMATS = [
    _interlinear("flextext", Message("FLEx"), ".flextext", matches=_lazy("detection:is_flextext")),
    _interlinear("eaf", Message("ELAN"), ".eaf", roots=("annotation_document",)),
    _interlinear("gate", Message("GATE"), ".xml", roots=("gatedocument",)),
    _interlinear(
        "toolbox",
        Message("Toolbox or Shoebox"),
        ".txt",
        matches=_lazy("interlinear.toolbox:matches"),
    ),
    _tagged("conllu", Message("CoNLL-U (keeps it all)"), ".conllu", "corpora.conllu:"),
    _tagged("preannotated", Message("Pre-annotated text"), ".txt", "corpora.preannotated:"),
    Format(
        "usfm",
        Holds.VERSES,
        Message("Verses without tags: USFM"),
        (".usfm", ".sfm"),
        matches=_lazy("bibles.usfm:detect"),
        read=_lazy("bibles.usfm:read"),
        write=_lazy("bibles.usfm:write"),
    ),
    _xml_bible("usx", Message("Verses without tags: USX"), "usx", ".usx"),
    _xml_bible("usfx", Message("Verses without tags: USFX"), "usfx", ".xml", ".usfx", writes=True),
    _xml_bible("osis", Message("Verses without tags: OSIS"), "osis", ".xml", ".osis", writes=True),
    _xml_bible("zefania", Message("Verses without tags: Zefania"), "xmlbible", ".xml"),
    _xml_bible("ces", Message("Verses without tags: bible-corpus"), "cesdoc", ".xml"),
    Format(
        "tsv",
        Holds.VERSES,
        Message("Verses without tags: a table"),
        (".tsv",),
        matches=_lazy("bibles.table:detect"),
        read=_lazy("bibles.table:read"),
        write=_lazy("bibles.table:write"),
        other_names=("verses",),
    ),
    Format(
        "ebible",
        Holds.VERSES,
        Message("Verses without tags: eBible, a verse a line"),
        (".txt",),
        matches=_lazy("bibles.ebible:detect"),
        read=_lazy("bibles.ebible:read"),
    ),
    _pairs(
        "tmx",
        Message("Translation memory (TMX)"),
        (".tmx",),
        "tmx:write",
        roots=("tmx",),
        read=_lazy("bitexts.tmx:read", arguments=1),
    ),
    _pairs(
        "xliff",
        Message("XLIFF 1.2"),
        (".xliff", ".xlf"),
        "xliff:write",
        roots=("xliff",),
        read=_lazy("bitexts.xliff:read", arguments=1),
    ),
    _pairs(
        "xliff2",
        Message("XLIFF 2"),
        (".xliff", ".xlf", ".xliff2"),
        "xliff:write_version_2",
        read=_lazy("bitexts.xliff:read", arguments=1),
    ),
    _pairs(
        "jsonl",
        Message("JSON Lines"),
        (".jsonl",),
        "jsonl:write",
        matches=_in_preview("bitexts.jsonl:matches"),
        read=_lazy("bitexts.jsonl:read", arguments=1),
    ),
    Format(
        "lift",
        Holds.LEXICON,
        Message("LIFT dictionary"),
        (".lift",),
        roots=("lift",),
        read=_lazy("lexicons.dictionaries:lift_entries"),
        write=_lazy("lexicons.dictionaries:to_lift"),
    ),
    Format(
        "mdf",
        Holds.LEXICON,
        Message("Toolbox dictionary"),
        (".db", ".txt"),
        matches=_in_preview("detection:has_headwords"),
        read=_lazy("lexicons.dictionaries:toolbox_entries"),
    ),
    _tagged("vertical", Message("Vertical, for corpus query tools"), ".vrt", "corpora.vertical:"),
    Format(
        "csv",
        Holds.TAGGED,
        Message("Spreadsheet (CSV)"),
        (".csv",),
        matches=_lazy("corpora.sheet:matches"),
        read=_lazy("corpora.sheet:read"),
        write=_lazy("corpora.sheet:write"),
        other_names=("table",),
    ),
    Format(
        "xlsx",
        Holds.TAGGED,
        Message("Excel (XLSX)"),
        (".xlsx",),
        read=_lazy("corpora.sheet:read"),
        write=_lazy("corpora.sheet:write_workbook"),
        binary=True,
    ),
    _tagged("columns", Message("A word and its tag on each line"), ".tsv", "corpora.columns:"),
    _tagged("slash", Message("word/TAG"), ".pos", "corpora.inline:SLASH."),
    _tagged("underscore", Message("word_TAG"), ".txt", "corpora.inline:UNDERSCORE."),
    _pairs(
        "tsv",
        Message("Tab-separated text (TSV)"),
        (".tsv",),
        "table:write_tsv",
        matches=_lazy("bitexts.table:matches"),
        read=_read_table,
    ),
    _pairs("csv", Message("Spreadsheet (CSV)"), (".csv",), "table:write_csv", read=_read_table),
    _pairs(
        "xlsx",
        Message("Excel (XLSX)"),
        (".xlsx",),
        "office:write_xlsx",
        read=_read_table,
        binary=True,
    ),
    _pairs(
        "docx",
        Message("Word (DOCX)"),
        (".docx",),
        "office:write_docx",
        matches=_lazy("bitexts.bilingual:is_table"),
        read=_lazy("bitexts.bilingual:read_table", arguments=2),
        binary=True,
    ),
    _document("docx", Message("Word (DOCX)"), ".docx"),
    _document("doc", Message("Word 97 (DOC)"), ".doc"),
    _document("odt", Message("OpenDocument (ODT)"), ".odt"),
    _document("rtf", Message("Rich text (RTF)"), ".rtf"),
    _document("pdf", Message("PDF"), ".pdf"),
    _document("html", Message("Web page"), ".html", ".htm", ".xhtml"),
    _document("scans", Message("Scanned page"), ".png", ".jpg", ".jpeg", ".tif", ".tiff"),
    Format(
        "tokens",
        Holds.TEXT,
        Message("Words without tags"),
        (".txt",),
        read=_lazy("corpora.plain:read"),
        write=_lazy("corpora.plain:write_tokens"),
    ),
    Format(
        "text",
        Holds.TEXT,
        Message("Plain text"),
        (".txt",),
        read=_lazy("corpora.plain:read"),
        write=_lazy("corpora.plain:write_text"),
    ),
]

CORPORA = (Holds.TAGGED, Holds.TEXT, Holds.VERSES)
"""The kinds of format in which a corpus can be written."""


def register(format: Format) -> None:
    """Add a format. It is tried before the others when a file is recognised."""
    if find(format.name, format.holds):
        raise ValueError(f"there is already a format {format.name!r} for {format.holds.value}")
    _FORMATS.insert(0, format)


def formats(*holds: Holds) -> list[Format]:
    """Those that hold one of these, kind by kind. Without any, all in the order of detection."""
    if not holds:
        return list(_FORMATS)
    return [format for kind in holds for format in _FORMATS if format.holds is kind]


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
