"""Bibles, and other texts in numbered verses."""

from baat.formats.registry import Deferred, Format, Holds
from baat.messages import Message

ebible = Deferred("bibles.ebible")
markup = Deferred("bibles.markup")
table = Deferred("bibles.table")
usfm = Deferred("bibles.usfm")


def _xml(name: str, title: Message, root: str, *extensions: str, writes: bool = False) -> Format:
    """The module of that name has ``visit``, which is called for each element."""
    module = Deferred(f"bibles.{name}")
    return Format(
        name,
        Holds.VERSES,
        title,
        extensions,
        roots=(root,),
        read=lambda file: markup.read_xml(file, module.visit.load()),
        write=module.write if writes else None,
    )


FORMATS = [
    Format(
        "usfm",
        Holds.VERSES,
        Message("Verses without tags: USFM"),
        (".usfm", ".sfm"),
        matches=usfm.detect,
        read=usfm.read,
        write=usfm.write,
    ),
    _xml("usx", Message("Verses without tags: USX"), "usx", ".usx"),
    _xml("usfx", Message("Verses without tags: USFX"), "usfx", ".xml", ".usfx", writes=True),
    _xml("osis", Message("Verses without tags: OSIS"), "osis", ".xml", ".osis", writes=True),
    _xml("zefania", Message("Verses without tags: Zefania"), "xmlbible", ".xml"),
    _xml("ces", Message("Verses without tags: bible-corpus"), "cesdoc", ".xml"),
    Format(
        "tsv",
        Holds.VERSES,
        Message("Verses without tags: a table"),
        (".tsv",),
        matches=table.detect,
        read=table.read,
        write=table.write,
        other_names=("verses",),
    ),
    Format(
        "ebible",
        Holds.VERSES,
        Message("Verses without tags: eBible, a verse a line"),
        (".txt",),
        matches=ebible.detect,
        read=ebible.read,
    ),
]
