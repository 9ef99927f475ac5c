"""Reading a plain text file as a document.

Each line is a paragraph, unless the lines are wrapped. Then blank lines separate paragraphs.
"""

import re

from baat.formats import xml
from baat.formats.documents.document import MAX_MARKUP, Document
from baat.storage import InputFile
from baat.text.layout import Layout


def read(file: InputFile) -> Document:
    is_text = not file.is_collection and not xml.root_name(file)
    if not is_text or b"\0\0\0\0" in file.head[:4096]:
        raise file.error(
            "this is not a document. Give PDF, DOCX, DOC, ODT, RTF, HTML, plain text or a scan."
        )
    text = "".join(file.blocks(MAX_MARKUP))
    if Layout.of(text).width:
        return Document.of(part.replace("\n", " ") for part in re.split(r"\n[ \t]*\n", text))
    return Document.of(text.split("\n"))
