"""Reading PDF files with PDFium.

The lines of each page are extracted with their positions, and ``pages.reflow`` joins them into
paragraphs. A page that is only a picture is read by OCR.
"""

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
    MAX_BYTES,
    MAX_PAGES,
    PASSWORD_PROTECTED,
    Document,
    Ocr,
    from_utf16,
)
from baat.formats.documents.pages import Line, is_right_to_left, reflow
from baat.messages import Message, Technical
from baat.progress import track
from baat.storage import InputFile
from baat.storage.limits import MAX_RATIO, MB, max_unpacked

MIN_CHARACTERS = 60
"""A page with a picture and fewer characters than this is a scan, perhaps with a stamp on it."""
MAX_CHARACTERS = 200_000
"""A file is rejected if one page has more characters than this."""
MIN_SCAN_AREA = 0.1
"""Pictures that cover a smaller proportion of a page than this are treated as illustrations."""
MIN_OUTLINES = 10
"""A page with at least this many vector paths may have text that was converted to outlines."""

_PDFIUM_LOCK = threading.Lock()  # PDFium is not thread-safe.
# PDFium writes a hyphen at the end of a line as U+0002, with no line break after it.
_LINE = re.compile(r"[^\s\x02][^\r\n\x02]*\x02?")
_LIGATURE = re.compile("[\ufb00-\ufb06\ufb50-\ufdf1\ufe70-\ufefc]")
_UNMAPPED_CHARACTER = re.compile("[\0\1\3-\x08\x0e-\x1f\ue000-\uefff\ufffd]")
_STREAM = re.compile(rb"(?<!end)stream\r?\n")


def read(file: InputFile, ocr: Ocr) -> Document:
    data = file.read_bytes(MAX_BYTES)
    # PDFium would read a part of an incomplete download without reporting an error.
    if data.rfind(b"%%EOF") <= data.rfind(b"endobj"):
        raise file.error(DAMAGED)
    if _is_decompression_bomb(data):
        raise file.error(
            Message(
                "this unpacks to more than {limit} times its size, as no real PDF does.",
                limit=MAX_RATIO,
            )
        )
    try:
        with _PDFIUM_LOCK, closing(pdfium.PdfDocument(data)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise file.error(
                    Message("this has more than {limit:,} pages. Split it.", limit=MAX_PAGES)
                )
            pages, used_ocr = _read_pages(pdf, ocr, file)
            title = ""
            with suppress(UnicodeError):
                title = pdf.get_metadata_value("Title")
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise file.error(PASSWORD_PROTECTED if locked else DAMAGED) from None
    _warn_about_unmapped_characters(pages, file)
    if not used_ocr:
        _check_right_to_left(pages, file)
    paragraphs, footnotes = reflow(pages)
    return Document.of(paragraphs, footnotes, title, used_ocr)


def _warn_about_unmapped_characters(pages: list[list[Line]], file: InputFile) -> None:
    """Warn if the fonts do not say which Unicode character some of their glyphs stand for."""
    if lost := sum(len(_UNMAPPED_CHARACTER.findall(line.text)) for page in pages for line in page):
        advice: Message = Technical(
            "If words look wrong, try `baat.extract` with `ocr=True`.",
            elsewhere=Message("Check the words against the original."),
        )
        notes.warning(
            Message("{file}: its fonts give no letter for {lost} signs.", file=file.name, lost=lost)
            + advice
        )


def _check_right_to_left(pages: list[list[Line]], file: InputFile) -> None:
    """Warn about right-to-left text, and reject it if it has many vowel or tone marks."""
    if any(is_right_to_left(line.text) for page in pages for line in page):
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


def _read_pages(
    pdf: pdfium.PdfDocument, ocr: Ocr, file: InputFile
) -> tuple[list[list[Line]], bool]:
    """Return the lines of each page, and whether any of them came from OCR."""
    pages = []
    used_ocr = False
    scanned = []  # The numbers of the pages that have pictures and almost no text.
    full_page_scans = []  # Those of them whose pictures are large enough to be a page of text.
    for number in track(range(len(pdf)), "Reading pages"):
        with closing(pdf[number]) as page, closing(page.get_textpage()) as text_page:
            if text_page.count_chars() > MAX_CHARACTERS:
                raise file.error(
                    Message(
                        "page {number} has more than {limit:,} characters.",
                        number=number + 1,
                        limit=MAX_CHARACTERS,
                    )
                )
            pages.append([] if ocr.always else _read_lines(text_page))
            if ocr.always or _is_scanned(page, _count_characters(pages[-1])):
                scanned.append(number)
                if ocr.always or _has_large_pictures(page):
                    full_page_scans.append(number)
            else:
                used_ocr |= _is_invisible(text_page)
    if not scanned:
        return pages, used_ocr
    from baat.formats.documents import scans

    has_text = any(_count_characters(lines) >= MIN_CHARACTERS for lines in pages)
    if ocr.never or (has_text and not programs.find("tesseract")):
        if full_page_scans and not ocr.never:
            cause = Message(
                "there are scanned pages in here: {pages}.",
                pages=_format_page_numbers(full_page_scans),
            )
            advice = Technical("If they hold no text, use `baat.extract` with `ocr=False`.")
            raise file.error(cause + scans.TESSERACT_MISSING + advice)
        notes.warning(
            Message(
                "{file}: pictures were not read, on page {pages}.",
                file=file.name,
                pages=_format_page_numbers(scanned),
            )
        )
        return pages, used_ocr
    if len(scanned) > ocr.max_pages:
        raise file.error(
            Message("this has more than {limit:,} scanned pages.", limit=ocr.max_pages)
        )
    for number in track(scanned, "OCR"):
        with closing(pdf[number]) as page:
            # Some scanners make pages a metre high, so no page is rendered larger than A3.
            scale = scans.DPI / 72 * min(1, 1200 / max(*page.get_size(), 1))
            lines = scans.recognise(page.render(scale, grayscale=True).to_pil(), ocr, file)
        if _count_characters(lines) > 2 * _count_characters(pages[number]):
            pages[number] = lines
            used_ocr = True
    return pages, used_ocr


def _format_page_numbers(numbers: list[int]) -> str:
    listed = ", ".join(str(number + 1) for number in numbers[:10])
    return f"{listed}…" if len(numbers) > 10 else listed


def _has_large_pictures(page: pdfium.PdfPage) -> bool:
    """Return whether a page's pictures may be its text, and not just a logo or a ruled line."""
    area, outlines = 0.0, 0
    for part in page.get_objects():
        if part.type == raw.FPDF_PAGEOBJ_PATH:
            outlines += 1
        # The size of a picture inside a form is not in the page's units, so it is taken as large.
        if part.type == raw.FPDF_PAGEOBJ_IMAGE:
            left, bottom, right, top = part.get_bounds()
            area += math.inf if part.level else (right - left) * (top - bottom)
    return area >= MIN_SCAN_AREA * math.prod(page.get_size()) or outlines >= MIN_OUTLINES


def _count_characters(lines: list[Line]) -> int:
    return sum(len(line.text) for line in lines)


def _is_scanned(page: pdfium.PdfPage, characters: int) -> bool:
    """Return whether a page has almost no text, but has a picture that may show some."""
    if characters >= MIN_CHARACTERS:
        return False
    kinds = {part.type for part in page.get_objects()}
    # Letters may also have been turned into outlines, for the printer.
    return raw.FPDF_PAGEOBJ_IMAGE in kinds or (raw.FPDF_PAGEOBJ_PATH in kinds and not characters)


def _is_invisible(text_page: pdfium.PdfTextPage) -> bool:
    """Return whether the text is the invisible layer that a scanner's own OCR has added."""
    first = raw.FPDFText_GetTextObject(text_page, 0)
    return raw.FPDFTextObj_GetTextRenderMode(first) == raw.FPDF_TEXTRENDERMODE_INVISIBLE


def _read_lines(text_page: pdfium.PdfTextPage) -> list[Line]:
    """Return the lines of a page, with their positions and font sizes."""
    # The characters are read one by one. PDFium's text of a whole page leaves some out, so its
    # indices would not match the positions.
    handle, code_at = text_page.raw, raw.FPDFText_GetUnicode
    code_units = "".join(
        [chr(min(code_at(handle, index), 0x10FFFF)) for index in range(text_page.count_chars())]
    )
    if is_right_to_left(from_utf16(code_units)):
        return list(right_to_left.lines(list(_read_glyphs(text_page, code_units))))
    lines = []
    for match in _LINE.finditer(code_units):
        last = match.start() + len(match[0].rstrip()) - 1
        # Five characters are measured: the two ends and three between them. Their median height and
        # size are not affected by a superscript or a large initial.
        samples = {match.start() + (last - match.start()) * part // 4 for part in range(5)}
        positions = [
            _position(text_page, index)
            for index in sorted(samples)
            if not code_units[index].isspace()
        ]
        lefts, rights, heights, sizes = map(sorted, zip(*positions, strict=True))
        text = _decode(match[0]).strip()
        middle = len(positions) // 2
        lines.append(Line(text, lefts[0], rights[-1], heights[middle], sizes[middle]))
    return lines


def _decode(code_units: str) -> str:
    """Convert PDFium's characters to text, with ligatures expanded into their letters."""
    text = from_utf16(code_units).replace("\x02", "-")
    return _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)


def _read_glyphs(text_page: pdfium.PdfTextPage, code_units: str) -> Iterator[right_to_left.Glyph]:
    """Yield each character of a page with its position, for ordering right-to-left text."""
    for match in re.finditer("[\ud800-\udbff]?[^\r\n]", code_units):
        index = match.start()
        glyph = _decode(match[0])
        # A letter is measured by its advance width. A combining mark has none, so its visible shape
        # is measured.
        left, _, right, _ = text_page.get_charbox(index, loose=not unicodedata.combining(glyph[0]))
        if right > left or not glyph.isspace():  # The spaces that PDFium inserts have no width.
            _, _, y, size = _position(text_page, index)
            yield right_to_left.Glyph(glyph, left, right, y, size)


def _position(text_page: pdfium.PdfTextPage, index: int) -> tuple[float, float, float, float]:
    """Return a character's left, right, baseline and font size, as if its text were upright."""
    x, y = ctypes.c_double(), ctypes.c_double()
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetCharOrigin(text_page, index, x, y)
    raw.FPDFText_GetMatrix(text_page, index, matrix)
    size = abs(raw.FPDFText_GetFontSize(text_page, index)) * math.hypot(matrix.a, matrix.b)
    quarter_turns = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2))
    # Multiplying a complex number by 1j rotates it by a quarter turn.
    origin = complex(x.value, y.value) * 1j**-quarter_turns
    return origin.real, origin.real + size / 2, -origin.imag, size


def _is_decompression_bomb(data: bytes) -> bool:
    """Return whether the compressed streams unpack to far too much. PDFium sets no limit."""
    bytes_allowed = min(MAX_BYTES, max_unpacked(len(data)))
    end = 0
    while match := _STREAM.search(data, end):
        header = data[max(end, match.start() - 1024) : match.start()].rpartition(b" obj")[2]
        end = data.find(b"endstream", match.end())
        if end < 0:
            end = len(data)
        # Images are not checked, because a blank scan can be compressed a thousand times.
        stream = b"" if re.search(rb"/Subtype\s*/Image", header) else data[match.end() : end]
        with suppress(zlib.error):
            for _ in range(header.count(b"/Fl")):  # Once for each FlateDecode filter.
                stream = zlib.decompressobj().decompress(stream, min(bytes_allowed, 64 * MB) + 1)
                bytes_allowed -= len(stream)
                if bytes_allowed < 0 or len(stream) > 64 * MB:
                    return True
    return False
