"""PDF, through PDFium: each page's lines with their places, or its picture if it has none."""

import ctypes
import math
import re
import threading
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress

import pypdfium2 as pdfium
from pypdfium2 import raw

from baat.errors import notes
from baat.formats.documents import programs, right_to_left
from baat.formats.documents.document import (
    DAMAGED,
    LOCKED,
    MAX_BYTES,
    MAX_PAGES,
    Document,
    Ocr,
    from_utf16,
)
from baat.formats.documents.pages import Line, is_right_to_left, reflow
from baat.messages import Message, Technical
from baat.progress import track
from baat.storage import InputFile
from baat.storage.inputs import HARMLESS_BYTES, MAX_RATIO, MB

MIN_CHARACTERS = 60
"""A page with a picture and less text is a scan with a stamp or a number on it."""
MAX_CHARACTERS = 200_000
MIN_SCAN_AREA = 0.1
"""Pictures that cover less of a page than this share are taken for illustrations."""
MIN_OUTLINES = 10
"""A page with fewer drawn shapes has no text that was turned into outlines."""

_PDFIUM = threading.Lock()  # It may not be called from two threads at once.
# PDFium writes a hyphen at the end of a line as U+0002, with no line break after it.
_LINE = re.compile(r"[^\s\x02][^\r\n\x02]*\x02?")
_LIGATURE = re.compile("[\ufb00-\ufb06\ufb50-\ufdf1\ufe70-\ufefc]")
_NO_LETTER = re.compile("[\0\1\3-\x08\x0e-\x1f\ue000-\uefff\ufffd]")
_STREAM = re.compile(rb"(?<!end)stream\r?\n")


def read(file: InputFile, ocr: Ocr) -> Document:
    data = file.read_bytes(MAX_BYTES)
    # PDFium would read what is there of an unfinished download, and say nothing.
    if data.rfind(b"%%EOF") <= data.rfind(b"endobj"):
        raise file.error(DAMAGED)
    if _is_bomb(data):
        raise file.error(
            Message(
                "this unpacks to more than {limit} times its size, as no real PDF does.",
                limit=MAX_RATIO,
            )
        )
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(data)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise file.error(
                    Message("this has more than {limit:,} pages. Split it.", limit=MAX_PAGES)
                )
            pages, recognised = _pages(pdf, ocr, file)
            title = ""
            with suppress(UnicodeError):
                title = pdf.get_metadata_value("Title")
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise file.error(LOCKED if locked else DAMAGED) from None
    if lost := sum(len(_NO_LETTER.findall(line.text)) for page in pages for line in page):
        advice: Message = Technical(
            "If words look wrong, try `baat.extract` with `ocr=True`.",
            elsewhere=Message("Check the words against the original."),
        )
        notes.warning(
            Message("{file}: its fonts give no letter for {lost} signs.", file=file.name, lost=lost)
            + advice
        )
    if not recognised and any(is_right_to_left(line.text) for page in pages for line in page):
        if right_to_left.is_vowelled("".join(line.text for page in pages for line in page)):
            cause = Message(
                "this is right-to-left text with vowel or tone marks, which cannot be read from a "
                "PDF without breaking many words."
            )
            raise file.error(
                cause
                + Technical(
                    "Use the file that it was made from, or try `baat.extract` with `ocr=True`.",
                    elsewhere=Message("Use the file that it was made from."),
                )
            )
        advice = Message("Check its vowel marks and brackets, or use the file it was made from.")
        notes.warning(
            Message("{file}: a PDF does not keep right-to-left text in order.", file=file.name)
            + advice
        )
    return Document.of(*reflow(pages), title, recognised)


def _pages(pdf: pdfium.PdfDocument, ocr: Ocr, file: InputFile) -> tuple[list[list[Line]], bool]:
    pages, scanned, recognised = [], [], False
    whole_pages = []  # The pictures that are large enough to be a page of text.
    for number in track(range(len(pdf)), "Reading pages"):
        with closing(pdf[number]) as page, closing(page.get_textpage()) as text:
            if text.count_chars() > MAX_CHARACTERS:
                raise file.error(
                    Message(
                        "page {number} has more than {limit:,} characters.",
                        number=number + 1,
                        limit=MAX_CHARACTERS,
                    )
                )
            pages.append([] if ocr.always else _lines(text))
            if ocr.always or _is_picture(page, _length(pages[-1])):
                scanned.append(number)
                if ocr.always or _is_filled(page):
                    whole_pages.append(number)
            else:
                recognised |= _is_invisible(text)
    if not scanned:
        return pages, recognised
    from baat.formats.documents import scans

    has_text = any(_length(lines) >= MIN_CHARACTERS for lines in pages)
    if ocr.never or (has_text and not programs.find("tesseract")):
        if whole_pages and not ocr.never:
            cause = Message("there are scanned pages in here: {pages}.", pages=_listed(whole_pages))
            advice = Technical("If they hold no text, use `baat.extract` with `ocr=False`.")
            raise file.error(cause + scans.MISSING + advice)
        notes.warning(
            Message(
                "{file}: pictures were not read, on page {pages}.",
                file=file.name,
                pages=_listed(scanned),
            )
        )
        return pages, recognised
    if len(scanned) > ocr.max_pages:
        raise file.error(
            Message("this has more than {limit:,} scanned pages.", limit=ocr.max_pages)
        )
    for number in track(scanned, "OCR"):
        with closing(pdf[number]) as page:
            # Some scanners make pages a metre high. None is drawn larger than A3.
            scale = scans.DPI / 72 * min(1, 1200 / max(*page.get_size(), 1))
            lines = scans.recognise(page.render(scale, grayscale=True).to_pil(), ocr, file)
        if _length(lines) > 2 * _length(pages[number]):
            pages[number], recognised = lines, True
    return pages, recognised


def _listed(numbers: list[int]) -> str:
    listed = ", ".join(str(number + 1) for number in numbers[:10])
    return f"{listed}…" if len(numbers) > 10 else listed


def _is_filled(page: pdfium.PdfPage) -> bool:
    """Whether a page's pictures may be its text. A logo or a ruled line is not."""
    area, outlines = 0.0, 0
    for part in page.get_objects():
        outlines += part.type == raw.FPDF_PAGEOBJ_PATH
        # The size of a picture inside a form is not in the page's units, so it is taken as large.
        if part.type == raw.FPDF_PAGEOBJ_IMAGE:
            left, bottom, right, top = part.get_bounds()
            area += math.inf if part.level else (right - left) * (top - bottom)
    return area >= MIN_SCAN_AREA * math.prod(page.get_size()) or outlines >= MIN_OUTLINES


def _length(lines: list[Line]) -> int:
    return sum(len(line.text) for line in lines)


def _is_picture(page: pdfium.PdfPage, characters: int) -> bool:
    if characters >= MIN_CHARACTERS:
        return False
    kinds = {part.type for part in page.get_objects()}
    # Letters may also have been turned into outlines, for the printer.
    return raw.FPDF_PAGEOBJ_IMAGE in kinds or (raw.FPDF_PAGEOBJ_PATH in kinds and not characters)


def _is_invisible(text: pdfium.PdfTextPage) -> bool:
    """Whether this is what a scanner's own OCR has hidden behind the picture."""
    first = raw.FPDFText_GetTextObject(text, 0)
    return raw.FPDFTextObj_GetTextRenderMode(first) == raw.FPDF_TEXTRENDERMODE_INVISIBLE


def _lines(text: pdfium.PdfTextPage) -> list[Line]:
    # One by one, as the text of a whole page leaves some out, and the places would slip.
    handle, code_at = text.raw, raw.FPDFText_GetUnicode
    units = "".join([chr(min(code_at(handle, at), 0x10FFFF)) for at in range(text.count_chars())])
    if is_right_to_left(from_utf16(units)):
        return list(right_to_left.lines(list(_signs(text, units))))
    lines = []
    for match in _LINE.finditer(units):
        last = match.start() + len(match[0].rstrip()) - 1
        # The ends, and enough between them to outvote a raised number or a large initial.
        places = {match.start() + (last - match.start()) * part // 4 for part in range(5)}
        signs = [_place(text, at) for at in sorted(places) if not units[at].isspace()]
        lefts, rights, heights, sizes = map(sorted, zip(*signs, strict=True))
        words = _letters(match[0]).strip()
        middle = len(signs) // 2
        lines.append(Line(words, lefts[0], rights[-1], heights[middle], sizes[middle]))
    return lines


def _letters(units: str) -> str:
    text = from_utf16(units).replace("\x02", "-")
    return _LIGATURE.sub(lambda it: unicodedata.normalize("NFKC", it[0]), text)


def _signs(text: pdfium.PdfTextPage, units: str) -> Iterator[right_to_left.Sign]:
    for match in re.finditer("[\ud800-\udbff]?[^\r\n]", units):
        at, sign = match.start(), _letters(match[0])
        # A letter is as wide as its step along the line; a mark has only its ink.
        left, _, right, _ = text.get_charbox(at, loose=not unicodedata.combining(sign[0]))
        if right > left or not sign.isspace():  # The spaces that PDFium makes up have no width.
            yield right_to_left.Sign(sign, left, right, *_place(text, at)[2:])


def _place(text: pdfium.PdfTextPage, at: int) -> tuple[float, float, float, float]:
    """A character's left, right, baseline and size, with the page turned so that it is upright."""
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    raw.FPDFText_GetCharOrigin(text, at, x, y)
    raw.FPDFText_GetMatrix(text, at, matrix)
    size = abs(raw.FPDFText_GetFontSize(text, at)) * math.hypot(matrix.a, matrix.b)
    turn = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2))
    origin = complex(x.value, y.value) * 1j**-turn
    return origin.real, origin.real + size / 2, -origin.imag, size


def _is_bomb(data: bytes) -> bool:
    """Whether the compressed streams are far too large, for PDFium unpacks them without limit."""
    room = min(MAX_BYTES, max(HARMLESS_BYTES, MAX_RATIO * len(data)))
    end = 0
    while match := _STREAM.search(data, end):
        header = data[max(end, match.start() - 1024) : match.start()].rpartition(b" obj")[2]
        end = data.find(b"endstream", match.end()) % (len(data) + 1)
        # A blank scan really does shrink a thousandfold.
        packed = b"" if re.search(rb"/Subtype\s*/Image", header) else data[match.end() : end]
        with suppress(zlib.error):
            for _ in range(header.count(b"/Fl")):
                packed = zlib.decompressobj().decompress(packed, min(room, 64 * MB) + 1)
                room -= len(packed)
                if room < 0 or len(packed) > 64 * MB:
                    return True
    return False
