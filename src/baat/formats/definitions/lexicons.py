"""The formats of dictionaries. A lexicon may also be any table, which needs no entry here."""

import re

from baat.formats.registry import ContentType, Format, LazyModule
from baat.messages import Message

dictionaries = LazyModule("lexicons.dictionaries")

FORMATS = [
    Format(
        "lift",
        ContentType.LEXICON,
        Message("LIFT dictionary"),
        (".lift",),
        roots=("lift",),
        read=dictionaries.lift_entries,
        write=dictionaries.to_lift,
    ),
    Format(
        "mdf",
        ContentType.LEXICON,
        Message("Toolbox dictionary"),
        (".db", ".txt"),
        matches=lambda file: bool(re.search(r"(?m)^\\lx\s", file.preview())),
        read=dictionaries.toolbox_entries,
    ),
]
