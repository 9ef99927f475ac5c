"""Reading Rich Text Format (RTF) with the striprtf library, after some preprocessing."""

import re

from striprtf.striprtf import remove_pict_groups, rtf_to_text

from baat.formats.documents.document import DAMAGED, MAX_MARKUP, Document, from_utf16
from baat.storage import InputFile

_REWRITES = {
    "cell": r"\par",
    "nestcell": r"\par",
    "deleted": r"\*",  # This hides the rest of its group.
    "fldinst": r"\fldinst ",  # The space stops striprtf from adding a link's address to its text.
}
"""The control words that are replaced before striprtf reads the file. Cells become paragraphs."""
_REWRITTEN = re.compile(rf"\\\\|\\({'|'.join(_REWRITES)})(?![a-z0-9])|([\x80-\xff])")
_GROUPS = re.compile(r"\\[\\{}]|\{(\s*(?:\\\*\s*)?\\footnote(?![a-z]))?|\}")
_PICTURE_DATA = re.compile(r"[0-9a-fA-F\r\n]{1000,}")
_FOOTNOTE_SEPARATOR = "\uffff"


def read(file: InputFile) -> Document:
    try:
        # Latin-1 maps each byte to one character. striprtf then decodes them by the file's fonts.
        source = file.read_bytes(MAX_MARKUP).decode("latin-1")
        source = remove_pict_groups(source)  # type: ignore[no-untyped-call]
        source = _PICTURE_DATA.sub("", source[source.index("{") :])
        source = _move_footnotes_to_end(_REWRITTEN.sub(_rewrite, source))
        text = from_utf16(rtf_to_text(source, errors="replace"))  # type: ignore[no-untyped-call]
    except (ValueError, LookupError, TypeError, OverflowError):
        raise file.error(DAMAGED) from None
    body, _, footnotes = text.partition(_FOOTNOTE_SEPARATOR)
    return Document.of(body.split("\n"), footnotes.split("\n"))


def _rewrite(match: re.Match[str]) -> str:
    """Replace a control word of ``_REWRITES``, or write a non-ASCII byte as an RTF escape."""
    return rf"\'{ord(match[2]):02x}" if match[2] else _REWRITES.get(match[1], match[0])


def _move_footnotes_to_end(source: str) -> str:
    """Move the footnotes, which striprtf would drop, to the end as ordinary paragraphs."""
    body, footnotes = [], []
    depth = note_depth = start = 0
    for match in _GROUPS.finditer(source):
        if match[0][0] == "{":
            depth += 1
            if match[1] and not note_depth:
                body.append(source[start : match.start()])
                note_depth = depth
                start = match.end()
        elif match[0] == "}":
            if depth == note_depth:
                footnotes.append(rf"{{{source[start : match.start()]}\par}}")
                note_depth = 0
                start = match.end()
            depth -= 1
            if not depth:
                rest = source[start : match.start()]
                return "".join([*body, rest, "{}", _FOOTNOTE_SEPARATOR, *footnotes, "}"])
    raise ValueError("a group is never closed")
