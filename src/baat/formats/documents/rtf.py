"""Rich Text Format, through striprtf."""

import re

from striprtf.striprtf import remove_pict_groups, rtf_to_text

from baat.formats.documents.document import DAMAGED, MAX_MARKUP, Document, from_utf16
from baat.storage import InputFile

_REWRITES = {
    "cell": r"\par",
    "nestcell": r"\par",
    "deleted": r"\*",  # Hides the rest of its group.
    "fldinst": r"\fldinst ",  # Or striprtf adds a link's address to its text.
}
_REWRITTEN = re.compile(rf"\\\\|\\({'|'.join(_REWRITES)})(?![a-z0-9])|([\x80-\xff])")
_GROUPS = re.compile(r"\\[\\{}]|\{(\s*(?:\\\*\s*)?\\footnote(?![a-z]))?|\}")
_PICTURE_DATA = re.compile(r"[0-9a-fA-F\r\n]{1000,}")
_NOTES_FOLLOW = "\uffff"


def read(file: InputFile) -> Document:
    try:
        # Latin-1 only carries the bytes over; the file's fonts say what they stand for.
        source = file.read_bytes(MAX_MARKUP).decode("latin-1")
        source = remove_pict_groups(source)  # type: ignore[no-untyped-call]
        source = _PICTURE_DATA.sub("", source[source.index("{") :])
        source = _notes_last(_REWRITTEN.sub(_rewrite, source))
        text = from_utf16(rtf_to_text(source, errors="replace"))  # type: ignore[no-untyped-call]
    except (ValueError, LookupError, TypeError, OverflowError):
        raise file.error(DAMAGED) from None
    body, _, footnotes = text.partition(_NOTES_FOLLOW)
    return Document.of(body.split("\n"), footnotes.split("\n"))


def _rewrite(match: re.Match[str]) -> str:
    return rf"\'{ord(match[2]):02x}" if match[2] else _REWRITES.get(match[1], match[0])


def _notes_last(source: str) -> str:
    """Move the footnotes, which striprtf would drop, to the end as ordinary paragraphs."""
    body, footnotes = [], []
    depth = note_depth = start = 0
    for match in _GROUPS.finditer(source):
        if match[0][0] == "{":
            depth += 1
            if match[1] and not note_depth:
                body.append(source[start : match.start()])
                note_depth, start = depth, match.end()
        elif match[0] == "}":
            if depth == note_depth:
                footnotes.append(rf"{{{source[start : match.start()]}\par}}")
                note_depth, start = 0, match.end()
            depth -= 1
            if not depth:
                end = source[start : match.start()]
                return "".join([*body, end, "{}", _NOTES_FOLLOW, *footnotes, "}"])
    raise ValueError("a group is never closed")
