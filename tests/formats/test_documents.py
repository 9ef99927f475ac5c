import io
import json
import shutil
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path

import docx
import pypdfium2
import pytest
import toy
from fpdf import FPDF
from PIL import Image

import baat
from baat.errors import InputError
from baat.formats.documents import Ocr, extract, programs
from baat.formats.documents.hyphens import Dehyphenator
from baat.storage import InputFile

LETTERS = "Ŋ ɓ ɗ ƴ ɛ ɔ e\u0323\u0301 ᠠ\u180eᠠ 𞤀𞤣 na\u00a0!"
FONT = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
needs_font = pytest.mark.skipif(not FONT.exists(), reason="DejaVu Sans is not installed")


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def read(data, name="file", **options):
    return extract(InputFile.of(name, data.encode() if isinstance(data, str) else data), **options)


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def word(body, **parts):
    parts["document"] = f"<body>{body}</body>"
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    members = {f"word/{name}.xml": f'<d xmlns="{space}">{it}</d>' for name, it in parts.items()}
    return zipped({"[Content_Types].xml": "<Types/>", **members})


def odt(body, manifest="<manifest/>"):
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "META-INF/manifest.xml": manifest,
            "content.xml": f'<d xmlns="urn:text"><body><text>{body}</text></body></d>',
        }
    )


def pdf(*pages, font=None, password=None):
    """Each page is a picture, or lines as (x, y, text) or (x, y, text, size)."""
    made = FPDF(unit="pt")
    if font:
        made.add_font("own", fname=font)
    if password:
        made.set_encryption("owner", password)
    for page in pages:
        made.add_page()
        if isinstance(page, Image.Image):
            made.image(page, 0, 0, made.w)
            continue
        for x, y, text, *size in page:
            made.set_font("own" if font else "helvetica", size=size[0] if size else 12)
            made.text(x, y, text)
    return bytes(made.output())


def picture(text):
    return pypdfium2.PdfDocument(pdf([(60, 100, text, 16)]))[0].render(2).to_pil()


def saved(image, format="PNG", **options):
    image.save(buffer := io.BytesIO(), format, **options)
    return buffer.getvalue()


@needs_font
@pytest.mark.parametrize("columns", [1, 2])
def test_a_book_comes_back_without_its_heads_and_line_breaks(columns):
    class Book(FPDF):
        def header(self):
            self.text(20, 10, f"{self.page + 10}   Chapter {'ABCDEFGHIJKL'[self.page]}")

        def footer(self):
            self.text(100, 290, f"- {self.page} -")

    sentences = list(toy.corpus(600).texts())
    paragraphs = [" ".join(sentences[at : at + 12]) for at in range(0, 600, 12)]
    book = Book()
    book.set_title("Téere bi")
    book.add_font("own", fname=FONT)
    book.set_font("own", size=11)
    book.set_top_margin(25)
    book.add_page()
    with book.text_columns(ncols=columns, line_height=1.2, text_align="J") as flow:
        for text in paragraphs:
            with flow.paragraph(bottom_margin=4) as paragraph:
                paragraph.write(text)
    found = read(bytes(book.output()))
    assert book.page > 3
    assert " ".join(found.paragraphs) == " ".join(paragraphs)
    assert len(set(found.paragraphs) & set(paragraphs)) >= 46
    assert (found.title, found.ocr) == ("Téere bi", False)


def test_a_sentence_runs_over_a_footnote_to_the_next_page():
    first = [
        (60, 100, "The children went down to the river and"),
        (60, 114, "there they saw an old and very weary ele-"),
        (60, 700, "1 As the story goes.", 9),
        (300, 800, "1"),
    ]
    found = read(pdf(first, [(60, 100, "phant asleep."), (300, 800, "2")]))
    assert found.paragraphs[0].endswith(
        "river and there they saw an old and very weary elephant asleep."
    )
    assert (len(found.paragraphs), found.footnotes) == (1, ["1 As the story goes."])


def test_headings_and_word_lists_are_not_heads():
    words = [["xale", "kër"], ["ndox", "suuf"], ["jant", "weer"]]
    pages = [
        [(60, 60, f"Lesson {n}", 14), (60, 120, f"{a} {b} " * 4), (60, 134, a), (60, 148, b)]
        for n, (a, b) in enumerate(words, 1)
    ]
    found = read(pdf(*pages)).paragraphs
    assert {"Lesson 1", "Lesson 3", "weer"} <= set(found)


@needs_font
def test_right_to_left_lines_are_read_from_the_right():
    line = "שלום לכם 125 ילדים"
    assert read(pdf([(60, 100, line[::-1].replace("521", "125"))], font=FONT)).paragraphs == [line]


@needs_font
def test_right_to_left_words_are_parted_where_only_some_spaces_are_drawn():
    lines = [(60, 100, "שלום"[::-1]), (90, 100, "לכם ילדים"[::-1])]
    assert read(pdf(lines, font=FONT)).paragraphs == ["לכם ילדים שלום"]


@needs_font
def test_vowelled_right_to_left_text_is_refused():
    with pytest.raises(InputError, match="vowel or tone marks"):
        read(pdf([(60, 100, "ذَهَبَ الْوَلَدُ إِلَى الْبَيْتِ"[::-1])], font=FONT))


@pytest.mark.parametrize(
    ("lines", "elsewhere", "joined"),
    [
        (["mu réy-", "a-réy"], "réy-a-réy", "mu réy-a-réy"),
        (["ci taali-", "be bi"], "taalibe", "ci taalibe bi"),
        (["ci taali-", "be bi"], "dara", "ci taalibe bi"),
        (["ak ndànk-", "ndànk"], "dara", "ak ndànk-ndànk"),
        (["ca Saint-", "Louis"], "dara", "ca Saint-Louis"),
        (["venez-", "vous"], "allez-vous", "venez-vous"),
        (["ci 1990-", "1995"], "dara", "ci 1990-1995"),
        (["waaw -", "dem"], "dara", "waaw - dem"),
    ],
)
def test_hyphens_in_typeset_text(lines, elsewhere, joined):
    typeset = ["xa xa xa xa xa lig-", "géey xa xa xa xa xa"] * 5
    assert Dehyphenator([*typeset, *lines, elsewhere]).join(lines) == joined


def test_text_that_was_never_hyphenated_keeps_its_hyphens():
    lines = ["mu nekk ci gox-", "goxaat yi"]
    others = ["ñu am mbég mu réy-a-réy ci kër ga"] * 8
    assert Dehyphenator(others + lines).join(lines) == "mu nekk ci gox-goxaat yi"


def test_docx_with_a_table():
    made = docx.Document()
    made.core_properties.title = "Léeb"
    made.add_paragraph(LETTERS)
    for cell, text in zip(made.add_table(1, 2).rows[0].cells, ["xale", "enfant"], strict=True):
        cell.text = text
    made.add_paragraph("Dem na\nci kër.\nWaaw")
    made.save(buffer := io.BytesIO())
    found = read(buffer.getvalue())
    assert found.paragraphs == [LETTERS, "xale", "enfant", "Dem na ci kër.", "Waaw"]
    assert found.title == "Léeb"


def test_docx_changes_boxes_and_footnotes():
    box = "<txbxContent><p><r><t>Box</t></r></p></txbxContent>"
    body = f"""<p><pPr><rPr><del/></rPr></pPr><r><t>De</t></r><del><r><delText>x</delText></r></del>
    <moveFrom><r><t>moved</t></r></moveFrom><ins><r><t>m </t></r></ins></p>
    <p><r><instrText>PAGE</instrText><sym char="014B"/><noBreakHyphen/><t>a</t></r>
    <r><rPr><vanish/></rPr><t>hidden</t></r><r><Choice>{box}</Choice><Fallback>{box}</Fallback></r></p>"""
    found = read(word(body, footnotes="<footnote><p><r><t>Note.</t></r></p></footnote>"))
    assert (found.paragraphs, found.footnotes) == (["Dem ŋ-a", "Box"], ["Note."])


def test_odt():
    found = read(
        odt(
            "<tracked-changes><deletion><p>Gone</p></deletion></tracked-changes>"
            f"<h>{LETTERS}</h><p>De<span>m</span><s/>na<note><note-citation>1</note-citation>"
            "<note-body><p>Note.</p></note-body></note><annotation><p>Hm</p></annotation>.</p>"
            "<table><table-row><table-cell><p>xale</p></table-cell></table-row></table>"
        )
    )
    assert (found.paragraphs, found.footnotes) == ([LETTERS, "Dem na.", "xale"], ["Note."])


def test_rtf():
    found = read(
        rb"{\rtf1\ansi\ansicpg1252 K\'ebr \u331?a{\deleted gone}{\*\footnote No{\b te}.} \{x\}\par "
        rb'{\field{\*\fldinst{HYPERLINK "page"}}{\fldrslt{\ul link}}} \u-10182?\u-8960?\par '
        b"xal\xe9\\cell enfant\\cell\\row}"
    )
    assert found.paragraphs == ["Kër ŋa {x}", "link 𞤀", "xalé", "enfant"]
    assert found.footnotes == ["Note."]


def test_a_page_loses_its_furniture_and_none_of_its_letters():
    found = read(
        "<!DOCTYPE html><title>Xibaar</title><script>x()</script><header>Site</header>"
        f"<ul><li><a href=a>Home</a><li><a href=b>News</a></ul><p>{LETTERS}"
        "<div>De<b>m</b>\n<a href=c>na</a><sup><a href=#n>1</a></sup> &amp; ñëw<br>Waaw</div>"
        "<p hidden>No</p><footer>©</footer>"
    )
    assert (found.paragraphs, found.title) == ([LETTERS, "Dem na & ñëw", "Waaw"], "Xibaar")


@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [("windows-1256", "cp1256", "سلام"), ("iso-8859-1", "utf-8", "kër"), ("hex", "utf-16", "ŋa")],
)
def test_a_pages_encoding(label, encoding, text):
    page = f'<html><meta charset="{label}"><p>{text}</p>'
    assert read(page.encode(encoding)).paragraphs == [text]


@pytest.fixture(scope="module")
def old_word(tmp_path_factory):
    folder = tmp_path_factory.mktemp("doc")
    source = r"{\rtf1 \u331?a \u-10182?\u-8960?{\footnote Note.}\par " + "Dem na. " * 200 + r"\par}"
    (folder / "old.rtf").write_text(source, encoding="ascii")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "doc", "old.rtf"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return (folder / "old.doc").read_bytes()


@needs("soffice")
@pytest.mark.parametrize("only", [pytest.param("antiword", marks=needs("antiword")), "soffice"])
def test_old_word_files(old_word, only, monkeypatch):
    monkeypatch.setattr(programs, "find", lambda name: name == only and shutil.which(name))
    found = read(old_word)
    assert found.paragraphs == ["ŋa 𞤀", " ".join(["Dem na."] * 200)]
    assert only == "antiword" or found.footnotes == ["Note."]
    with pytest.raises(InputError, match="could not be converted"):
        read(old_word[:600], "cut.doc")


def test_missing_programs_are_named(monkeypatch):
    monkeypatch.setattr(programs, "find", lambda name: None)
    scan = picture("Words")
    with pytest.raises(InputError, match="Save it as DOCX, or install"):
        read(b"\xd0\xcf\x11\xe0" + bytes(600), "old.doc")
    for data in saved(scan), pdf(scan):
        with pytest.raises(InputError, match="Install Tesseract"):
            read(data)


def test_scanned_pages_are_dropped_only_on_request(monkeypatch, baat_command):
    monkeypatch.setattr(programs, "find", lambda name: None)
    text = [(60, 100, "Dem na. " * 10)]
    Path("book.pdf").write_bytes(pdf(text, Image.new("L", (600, 800), "grey")))
    assert "scanned pages in here: 2." in baat_command("extract", "book.pdf", status=1).stderr
    result = baat_command("extract", "book.pdf", "--no-ocr")
    assert result.stdout.split() == ["Dem", "na."] * 10
    assert "not read, on page 2" in result.stderr
    ornament = Image.new("L", (600, 20), "grey")
    assert len(read(pdf(text, ornament)).paragraphs) == 1


@needs("tesseract")
def test_scans_are_read_and_marked(baat_command):
    text = "The children went down to the river."
    scan, turned = picture(text), Image.Exif()
    turned[0x0112] = 6  # As a phone held upright saves it.
    Path("photo.jpg").write_bytes(saved(scan.rotate(90, expand=True), "JPEG", exif=turned))
    assert "OCR" in baat_command("extract", "photo.jpg", "-o", "out").stderr
    assert Path("out/photo.jpg.ocr.txt").read_text("utf-8") == text + "\n"
    mixed = read(pdf([(60, 100, "Typed.")], scan))
    assert (mixed.paragraphs, mixed.ocr) == (["Typed.", text], True)
    with pytest.raises(InputError, match="no model called 'xyz'"):
        read(saved(scan), ocr=Ocr("xyz"))


def flate_bomb():
    data = zlib.compress(zlib.compress(bytes(40 << 20), 1))
    return (
        b"%PDF-1.4\n1 0 obj<</Filter[/FlateDecode/FlateDecode]>>stream\n"
        + data
        + b"\nendstream endobj\n%%EOF"
    )


BAD = {
    "locked.pdf": (lambda: pdf([(60, 100, "Secret")], password="x"), "has a password"),
    "cut.pdf": (lambda: pdf([(60, 100, "Words")])[:-200], "cut short"),
    "broken.pdf": (lambda: b"%PDF-1.4\n%%EOF", "damaged"),
    "blank.pdf": (lambda: pdf([]), "no text"),
    "bomb.pdf": (flate_bomb, "unpacks"),
    "fake.pdf": (lambda: b"Not found", "not what its name says"),
    "locked.docx": (
        lambda: b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"),
        "password",
    ),
    "cut.docx": (lambda: word("<p/>")[:-40], "cut short"),
    "bomb.docx": (lambda: word(" " * (40 << 20)), "unpack"),
    "deep.docx": (lambda: word("<p>" * 999 + "</p>" * 999), "depth"),
    "locked.odt": (lambda: odt("", "<encryption-data/>"), "password"),
    "cut.rtf": (lambda: rb"{\rtf1 Dem {\b na", "cut short"),
    "deep.html": (lambda: b"<html>" + b"<div>a" * 9999, "nested"),
    "huge.html": (lambda: b"<html>" + b"<p>a\n" * (7 << 20), "larger than 32 MB"),
    "cut.png": (lambda: saved(picture("Words"))[:900], "cut short"),
    "bomb.png": (lambda: saved(Image.new("1", (10_000, 10_000))), "million pixels"),
    "song.wav": (lambda: b"RIFF\0\0\0\0WAVE", "not a document"),
    "empty.docx": (bytes, "empty"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_gets_one_line_and_no_output(name, baat_command):
    make, cause = BAD[name]
    Path(name).write_bytes(make())
    [line] = baat_command("extract", name, "-o", "out.txt", status=1).stderr.splitlines()
    assert line.startswith(name)
    assert cause in line
    assert not Path("out.txt").exists()


@pytest.fixture
def folder(baat_command):
    Path("in/law").mkdir(parents=True)
    Path("in/a.docx").write_bytes(word("<p><r><t>Tur bi</t></r></p><p><r><t>dem na.</t></r></p>"))
    Path("in/b.docx").write_bytes(word("<p/>")[:-40])
    Path("in/law/c.pdf").write_bytes(pdf([(60, 100, "Waaw. Baax na.")]))
    return baat_command


def test_a_bad_file_does_not_stop_a_folder(folder):
    assert "b.docx" in folder("extract", "in", "-o", "out", status=1).stderr
    assert Path("out/a.docx.txt").read_text("utf-8") == "Tur bi\n\ndem na.\n"
    assert Path("out/law/c.pdf.txt").exists()
    lines = folder("extract", "in", "--json", status=1).stdout.splitlines()
    assert [json.loads(line)["paragraphs"][0] for line in lines] == ["Tur bi", "Waaw. Baax na."]


def test_every_command_reads_documents(folder):
    assert "b.docx" in folder("convert", "in", "--to", "text", status=1).stderr
    Path("in/b.docx").unlink()
    result = folder("convert", "in", "--to", "text")
    assert result.stdout == "Tur bi\ndem na.\nWaaw.\nBaax na.\n"
    assert list(baat.read("in/law/c.pdf").texts()) == ["Waaw.", "Baax na."]
    piped = folder("convert", "-", "--to", "text", input=Path("in/a.docx").read_bytes())
    assert piped.stdout == "Tur bi\ndem na.\n"


def test_nothing_is_written_over_or_outside(folder):
    assert "also uses" in folder("extract", "in/a.docx", "-o", "in/a.docx", status=1).stderr
    for _ in range(2):
        folder("extract", "in/a.docx", "-o", "out")
    Path("out/a.docx.txt").write_text("Proofread", "utf-8")
    assert "was kept" in folder("extract", "in/a.docx", "-o", "out", status=1).stderr
    assert Path("out/a.docx.txt").read_text("utf-8") == "Proofread"
    Path("z.zip").write_bytes(zipped({f"{Path.cwd().as_posix()}/x.html": "<html><p>Waaw"}))
    assert "outside" in folder("extract", "z.zip", "-o", "out", status=1).stderr
    assert not Path("x.html.txt").exists()


def test_plain_text_loads_no_document_library():
    code = "import sys, baat.formats; print({'pypdfium2', 'PIL', 'striprtf'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
