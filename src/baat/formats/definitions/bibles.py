"""The formats of Bibles, and of other texts in numbered verses."""

from baat.formats.registry import ContentType, Format, LazyModule
from baat.messages import Message

ebible = LazyModule("bibles.ebible")
markup = LazyModule("bibles.markup")
table = LazyModule("bibles.table")
usfm = LazyModule("bibles.usfm")


def _xml_format(
    name: str, title: Message, root: str, *extensions: str, writes: bool = False
) -> Format:
    """Describe an XML format. The module ``bibles.NAME`` has ``visit``, which gets each element."""
    module = LazyModule(f"bibles.{name}")
    return Format(
        name,
        ContentType.VERSES,
        title,
        extensions,
        roots=(root,),
        read=lambda file: markup.read_xml(file, module.visit.load()),
        write=module.write if writes else None,
    )


FORMATS = [
    Format(
        "usfm",
        ContentType.VERSES,
        Message("Verses without tags: USFM"),
        (".usfm", ".sfm"),
        matches=usfm.detect,
        read=usfm.read,
        write=usfm.write,
    ),
    _xml_format("usx", Message("Verses without tags: USX"), "usx", ".usx"),
    _xml_format("usfx", Message("Verses without tags: USFX"), "usfx", ".xml", ".usfx", writes=True),
    _xml_format("osis", Message("Verses without tags: OSIS"), "osis", ".xml", ".osis", writes=True),
    _xml_format("zefania", Message("Verses without tags: Zefania"), "xmlbible", ".xml"),
    _xml_format("ces", Message("Verses without tags: bible-corpus"), "cesdoc", ".xml"),
    Format(
        "tsv",
        ContentType.VERSES,
        Message("Verses without tags: a table"),
        (".tsv",),
        matches=table.detect,
        read=table.read,
        write=table.write,
        other_names=("verses",),
    ),
    Format(
        "ebible",
        ContentType.VERSES,
        Message("Verses without tags: eBible, a verse a line"),
        (".txt",),
        matches=ebible.detect,
        read=ebible.read,
    ),
]
