"""The formats of interlinear text that tools for field linguists write."""

from functools import partial
from typing import TYPE_CHECKING, Any

from baat.formats.registry import ContentType, Format, LazyModule
from baat.messages import Message

if TYPE_CHECKING:
    from baat.storage import InputFile

plain = LazyModule("interlinear.plain")
reading = LazyModule("interlinear.reading")
toolbox = LazyModule("interlinear.toolbox")
xml = LazyModule("xml")


def _interlinear(name: str, title: Message, extension: str, **recognition: Any) -> Format:
    """Describe an interlinear format. ``recognition`` is either ``matches`` or ``roots``."""
    read = partial(reading.read_phrases, format=name)
    return Format(name, ContentType.INTERLINEAR, title, (extension,), read=read, **recognition)


def _is_flextext(file: "InputFile") -> bool:
    start = file.head[:65536].replace(b"\0", b"")
    return bool(xml.root_name(file)) and b"<interlinear-text" in start


FORMATS = [
    _interlinear("flextext", Message("FLEx"), ".flextext", matches=_is_flextext),
    _interlinear("eaf", Message("ELAN"), ".eaf", roots=("annotation_document",)),
    _interlinear("gate", Message("GATE"), ".xml", roots=("gatedocument",)),
    _interlinear("toolbox", Message("Toolbox or Shoebox"), ".txt", matches=toolbox.matches),
    # Such a file is recognised as Toolbox, whose reader knows this simpler form.
    Format(
        "interlinear",
        ContentType.TAGGED,
        Message("Plain interlinear text"),
        (".txt", ".igt"),
        guessed=True,
        read=plain.read,
        write=plain.write,
    ),
]
