"""Optical character recognition (OCR) of scans and photographs, with Tesseract."""

import io
import warnings
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from statistics import median

from PIL import Image, ImageOps, ImageSequence

from baat.formats.documents import programs
from baat.formats.documents.document import DAMAGED, MAX_BYTES, Document, Ocr
from baat.formats.documents.pages import Line, reflow
from baat.messages import Message
from baat.progress import track
from baat.storage import InputFile

MAX_PIXELS = 80_000_000
"""A larger picture is rejected, because it would need too much memory."""
DPI = 300
"""The resolution, in dots per inch, at which the pages of a PDF are rendered for OCR."""
MIN_CONFIDENCE = 30
"""A line whose median confidence (out of 100) is lower is dropped as a drawing or a stain."""
TESSERACT_MISSING = Message("Install Tesseract (tesseract-ocr) to read scans.")


def read(file: InputFile, ocr: Ocr) -> Document:
    pages = [recognise(picture, ocr, file) for picture in track(_pictures(file, ocr), "OCR")]
    paragraphs, footnotes = reflow(pages)
    return Document.of(paragraphs, footnotes, ocr=True)


def recognise(picture: Image.Image, ocr: Ocr, file: InputFile) -> list[Line]:
    """Run Tesseract on one picture, and return its lines. ``file`` is named in errors."""
    program = programs.find("tesseract")
    if not program:
        raise file.error(
            Message("this is a picture, with no text in it to copy.") + TESSERACT_MISSING
        )
    # The picture is always converted to PPM. If Tesseract cannot decode its input, it reads it as a
    # list of files and web addresses to open.
    pixels = io.BytesIO()
    picture.convert("L").save(pixels, "PPM")
    options = ["-l", _choose_languages(program, ocr, file), "-c", "tessedit_create_tsv=1"]
    table = programs.run([program, "stdin", "stdout", *options], pixels.getvalue())
    if table is None:
        raise file.error("Tesseract could not read this.")
    return _parse_tsv(table.decode("utf-8", "replace"))


def _pictures(file: InputFile, ocr: Ocr) -> Iterator[Image.Image]:
    """Yield the pages of an image file, upright. Only a TIFF file can have several."""
    data = io.BytesIO(file.read_bytes(MAX_BYTES))
    too_large = file.error(
        Message("a picture may have {limit} million pixels. Shrink it.", limit=MAX_PIXELS // 10**6)
    )
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(data, formats=["PNG", "JPEG", "TIFF", "BMP", "WEBP"])
            # The further frames of a photograph are previews.
            is_paged = image.format == "TIFF"
            if is_paged and getattr(image, "n_frames", 1) > ocr.max_pages:
                raise file.error(
                    Message("this has more than {limit:,} pages. Split it.", limit=ocr.max_pages)
                )
        for frame in ImageSequence.Iterator(image) if is_paged else [image]:
            if frame.width * frame.height > MAX_PIXELS:
                raise too_large
            yield _flatten(ImageOps.exif_transpose(frame))
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, TypeError, EOFError):
        raise file.error(DAMAGED) from None


def _flatten(picture: Image.Image) -> Image.Image:
    """Scale a 16-bit picture to 8 bits, and put a transparent picture on a white background."""
    if picture.mode.startswith("I"):  # Sixteen bits, which `convert` would clip.
        return picture.convert("I").point(lambda value: value / 256)
    if picture.has_transparency_data:
        paper = Image.new("RGBA", picture.size, "white")
        return Image.alpha_composite(paper, picture.convert("RGBA"))
    return picture


@cache
def _installed_languages(program: str) -> list[str]:
    listing = (programs.run([program, "--list-langs"]) or b"").decode("utf-8", "replace")
    return [name for name in listing.splitlines()[1:] if name not in ("osd", "equ", "snum")]


def _choose_languages(program: str, ocr: Ocr, file: InputFile) -> str:
    """Return Tesseract's ``-l`` argument: the models that were asked for, or else a default."""
    installed = _installed_languages(program)
    # If only a few models are installed, the user chose them, so all are used. Using many would be
    # slow.
    if ocr.languages or 0 < len(installed) <= 3:
        wanted = ocr.languages.split("+") if ocr.languages else installed
    else:
        wanted = [name for name in installed if name.endswith("Latin")] or ["eng"]
    if missing := [name for name in wanted if name not in installed]:
        raise file.error(
            Message(
                "Tesseract has no model called {name!r}. It has: {choices}.",
                name=missing[0],
                choices=installed or Message("none"),
            )
        )
    return "+".join(wanted)


def _parse_tsv(table: str) -> list[Line]:
    """Parse Tesseract's TSV output into lines, with positions in points.

    The columns are level, page, block, paragraph, line, word, left, top, width, height, confidence
    and text. A row of level 4 describes a line, and a row of level 5 a word.
    """
    words = defaultdict(list)  # Keyed by block, paragraph and line, as ``boxes`` is.
    boxes = {}
    for row in (line.split("\t") for line in table.splitlines()):
        key = tuple(row[2:5])
        if row[0] == "4":
            boxes[key] = [int(number) * 72 / DPI for number in row[6:10]]
        elif row[0] == "5" and row[11].strip():
            words[key].append((row[11], float(row[10])))
    confident = [key for key in words if median(score for _, score in words[key]) >= MIN_CONFIDENCE]
    # The height of a line depends on its letters, so all lines get the median as their font size.
    size = median(boxes[key][3] for key in confident) if confident else 0
    lines = []
    for key in confident:
        left, top, width, height = boxes[key]
        text = " ".join(word for word, _ in words[key])
        lines.append(Line(text, left, left + width, top + height / 2, size))
    return lines
