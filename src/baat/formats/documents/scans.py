"""Pictures of text, through Tesseract."""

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
DPI = 300
MIN_CONFIDENCE = 30
"""Out of 100. A line below it is a drawing or a stain."""
MISSING = Message("Install Tesseract (tesseract-ocr) to read scans.")


def read(file: InputFile, ocr: Ocr) -> Document:
    pages = [recognise(picture, ocr, file) for picture in track(_pictures(file, ocr), "OCR")]
    return Document.of(*reflow(pages), ocr=True)


def recognise(picture: Image.Image, ocr: Ocr, file: InputFile) -> list[Line]:
    program = programs.find("tesseract")
    if not program:
        raise file.error(Message("this is a picture, with no text in it to copy.") + MISSING)
    # Given bytes that it cannot decode, Tesseract takes them for a list of files and addresses.
    pixels = io.BytesIO()
    picture.convert("L").save(pixels, "PPM")
    options = ["-l", _languages(program, ocr, file), "-c", "tessedit_create_tsv=1"]
    table = programs.run([program, "stdin", "stdout", *options], pixels.getvalue())
    if table is None:
        raise file.error("Tesseract could not read this.")
    return _lines(table.decode("utf-8", "replace"))


def _pictures(file: InputFile, ocr: Ocr) -> Iterator[Image.Image]:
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
            yield _on_paper(ImageOps.exif_transpose(frame))
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, TypeError, EOFError):
        raise file.error(DAMAGED) from None


def _on_paper(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):  # Sixteen bits, which `convert` would clip.
        return picture.convert("I").point(lambda value: value / 256)
    if picture.has_transparency_data:
        paper = Image.new("RGBA", picture.size, "white")
        return Image.alpha_composite(paper, picture.convert("RGBA"))
    return picture


@cache
def _installed(program: str) -> list[str]:
    listing = (programs.run([program, "--list-langs"]) or b"").decode("utf-8", "replace")
    return [name for name in listing.splitlines()[1:] if name not in ("osd", "equ", "snum")]


def _languages(program: str, ocr: Ocr, file: InputFile) -> str:
    installed = _installed(program)
    # Whoever installed a few models wants them; with many, each would slow the reading.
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


def _lines(table: str) -> list[Line]:
    """From rows of level, page, block, paragraph, line, word, box, confidence and text."""
    words = defaultdict(list)
    boxes = {}
    for row in (line.split("\t") for line in table.splitlines()):
        if row[0] == "4":
            boxes[tuple(row[2:5])] = [int(number) * 72 / DPI for number in row[6:10]]
        elif row[0] == "5" and row[11].strip():
            words[tuple(row[2:5])].append((row[11], float(row[10])))
    kept = [key for key in words if median(score for _, score in words[key]) >= MIN_CONFIDENCE]
    # A line's height depends on its letters, so it says little about the size of the type.
    size = median(boxes[key][3] for key in kept) if kept else 0
    return [
        Line(" ".join(word for word, _ in words[key]), left, left + width, top + height / 2, size)
        for key in kept
        for left, top, width, height in [boxes[key]]
    ]
