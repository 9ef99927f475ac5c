"""Folders account for their files, and pairs serve as text only one side at a time."""

import csv
import zipfile
from pathlib import Path

import pytest

import baat
from baat.corpus import Bitext
from baat.formats.bitexts import read_bitext, write_bitext

FRENCH = [
    "Les enfants sont partis au marché avec leur mère.",
    "Le marché est très loin de la maison des enfants.",
    "Leur mère achète du poisson et des légumes.",
    "Les enfants portent les légumes dans la maison.",
    "Le père est dans la maison avec les voisins.",
    "Les voisins mangent le poisson avec les enfants.",
]
WOLOF = [
    "Xale yi dem nañu ja ba ak seen yaay.",
    "Ja ba sore na lool këru xale yi.",
    "Seen yaay jënd na jën ak lujum.",
    "Xale yi yóbbu nañu lujum yi ci kër gi.",
    "Baay baa ngi ci kër gi ak dëkkandoo yi.",
    "Dëkkandoo yi lekk nañu jën wi ak xale yi.",
]
MATTHEW, LUKE = "\\id MAT\n\\c 1\n\\v 1 Dem na.\n", "\\id LUK\n\\c 1\n\\v 1 Ñëw na.\n"
BOTH_BOOKS = "MAT 1:1\tDem na.\nLUK 1:1\tÑëw na.\n"


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def word(name, paragraphs=(), rows=()):
    def paragraph(text):
        return f"<p><r><t>{text}</t></r></p>"

    cells = ("".join(f"<tc>{paragraph(cell)}</tc>" for cell in row) for row in rows)
    table = f"<tbl>{''.join(f'<tr>{row}</tr>' for row in cells)}</tbl>" if rows else ""
    Path(name).parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(name, "w") as package:
        body = "".join(map(paragraph, paragraphs)) + table
        package.writestr("word/document.xml", f"<document><body>{body}</body></document>")


def alternating():
    return [text for pair in zip(FRENCH, WOLOF, strict=True) for text in pair]


@pytest.mark.parametrize("name", ["a.tmx", "a.xliff", "a.jsonl", "a.csv", "a.xlsx", "a.docx"])
def test_pairs_serve_as_text_one_side_at_a_time(name):
    write_bitext(Bitext(FRENCH, WOLOF, ("fr", "wo")), name)
    for language, side in ("fr", FRENCH), ("Wolof", WOLOF), ("target", WOLOF):
        assert baat.read(name, language=language).texts() == side
    with pytest.raises(baat.InputError, match="pairs, in fr, wo"):
        baat.read(name)
    with pytest.raises(baat.InputError, match="'de' is not in here"):
        baat.read(name, language="de")
    assert (read_bitext(name).source, read_bitext(name).target) == (FRENCH, WOLOF)


def test_unnamed_sides_are_never_mixed(baat_command):
    write_bitext(Bitext(FRENCH, WOLOF), "fr-wo.tsv")
    save({"words.txt": "xale\tenfant\nkër\tmaison\n"})
    for more in ["fr-wo.tsv"], ["fr-wo.tsv", "--pretokenized"], ["words.txt"]:
        assert "source, target" in baat_command("convert", *more, "--to", "text", status=1).stderr
    assert baat.read("fr-wo.tsv", language="wo").texts() == WOLOF
    assert baat.read("words.txt", format="text").size == 4


def test_a_side_keeps_its_verses(baat_command):
    write_bitext(
        Bitext(FRENCH[:2], WOLOF[:2], ("fr", "wo"), references=["MAT 1:1", "MAT 1:2"]), "a.tmx"
    )
    result = baat_command("convert", "a.tmx", "--language", "wo", "--to", "tsv")
    assert result.stdout == f"MAT 1:1\t{WOLOF[0]}\nMAT 1:2\t{WOLOF[1]}\n"


def test_a_table_in_word_is_pairs_and_its_title_is_counted(caplog):
    word("a.docx", ["Leçon 1"], zip(FRENCH, WOLOF, strict=True))
    assert read_bitext("a.docx").target == WOLOF
    assert "outside the table: 1, the first 'Leçon 1'" in caplog.text


def test_a_small_table_leaves_a_document_a_text():
    word("a.docx", WOLOF, [WOLOF[:2]])
    assert baat.read("a.docx").texts() == WOLOF + WOLOF[:2]


def test_alternating_paragraphs_are_pairs():
    word("a.docx", alternating())
    assert (read_bitext("a.docx").source, read_bitext("a.docx").target) == (FRENCH, WOLOF)
    assert baat.read("a.docx", language="target").texts() == WOLOF
    with pytest.raises(baat.InputError, match="pairs, in source, target"):
        baat.read("a.docx")


@pytest.mark.parametrize("heading", ["Article {number}", "Leçon {number} : {word}"])
def test_headings_are_not_another_language(heading):
    headings = [heading.format(number=n, word=text.split()[-1]) for n, text in enumerate(FRENCH)]
    word("a.docx", [text for pair in zip(headings, WOLOF, strict=True) for text in pair])
    assert set(WOLOF) <= set(baat.read("a.docx").texts())


def test_paragraphs_in_one_language_are_not_pairs():
    word("a.docx", FRENCH + [text.replace("enfants", "amis") + " Voilà." for text in FRENCH])
    with pytest.raises(baat.InputError, match="no sentence pairs"):
        read_bitext("a.docx")


def test_a_missing_translation_is_refused_and_can_be_aligned(baat_command):
    word("a.docx", [text for text in alternating() if text != WOLOF[2]])
    with pytest.raises(baat.InputError, match="stop alternating near 'Leur mère"):
        read_bitext("a.docx")
    aligned = baat_command("align", "sentences", "a.docx", "--unpaired").stdout
    french, wolof, *_ = zip(*(row.split("\t") for row in aligned.splitlines()), strict=False)
    assert " ".join(french).split() == " ".join(FRENCH).split()
    assert " ".join(wolof).split() == " ".join(WOLOF[:2] + WOLOF[3:]).split()


def test_a_folder_of_pairs_is_joined_in_one_order():
    Path("in").mkdir()
    write_bitext(Bitext(FRENCH[:3], WOLOF[:3], ("fr", "wo")), "in/a.tmx")
    write_bitext(Bitext(WOLOF[3:], FRENCH[3:], ("Wolof", "French")), "in/b.csv")
    assert (read_bitext("in").source, read_bitext("in").target) == (FRENCH, WOLOF)
    write_bitext(Bitext(FRENCH, WOLOF, ("en", "wo")), "in/c.tmx")
    with pytest.raises(baat.InputError, match=r"c\.tmx: these pairs are in en, wo"):
        read_bitext("in")


@pytest.mark.parametrize("header", ["", "fr\two\n"])
@pytest.mark.parametrize("languages", [None, ("fr", "wo")])
def test_a_file_without_a_header_in_the_opposite_order_is_refused(header, languages):
    def table(*sides):
        return "".join(f"{one}\t{other}\n" for one, other in zip(*sides, strict=True)) * 3

    save({"in/a.tsv": header + table(FRENCH, WOLOF) * 2, "in/b.tsv": table(FRENCH, WOLOF)})
    assert set(read_bitext("in", languages=languages).source) == set(FRENCH)
    save({"in/b.tsv": table(WOLOF, FRENCH)})
    with pytest.raises(baat.InputError, match=r"b\.tsv: .* another order than in.a\.tsv"):
        read_bitext("in", languages=languages)


def test_a_folder_of_two_sides_is_one_bitext():
    save({"in/train.fr": "\n".join(FRENCH), "in/train.wo": "\n".join(WOLOF), "in/README": "OPUS"})
    assert read_bitext("in").source == FRENCH
    assert read_bitext("in", languages=("wo", "fr")).source == WOLOF


def test_books_in_other_formats_are_read(baat_command):
    save({"a/MAT.usfm": MATTHEW, "b/MAT.usfm": MATTHEW, "b/all.tsv": BOTH_BOOKS})
    word("a/LUK.docx", LUKE.splitlines())
    for folder in "a", "b":
        assert baat_command("convert", folder, "--to", "tsv").stdout == BOTH_BOOKS


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("b.tsv", "LUK 1:1\tÑëw na.\nLUK 1:2\t".encode() + b"\xe9 na.\n", "line 2: .*UTF-8"),
        ("Luc.txt", "1 Ñëw na. 2 Dem na.", "seems to be a book"),
        ("42LUKwol.txt", "1 Ñëw na. 2 Dem na.", "seems to be a book"),
        ("b.usfm", "1 Ñëw na. 2 Dem na.", "seems to be a book"),
    ],
)
def test_a_book_never_vanishes(name, content, cause):
    save({"in/MAT.usfm": MATTHEW, f"in/{name}": content})
    with pytest.raises(baat.InputError, match=f"{name}.*{cause}"):
        baat.read("in")


def test_other_files_beside_a_bible_are_counted(baat_command):
    save({"in/a.usfm": MATTHEW, "in/b.usfm": LUKE, "in/notes.txt": "Call Awa.", "in/a.css": "p {}"})
    result = baat_command("convert", "in", "--to", "tsv")
    assert result.stdout == BOTH_BOOKS
    assert "notes.txt: left out, as it holds no verses" in result.stderr
    assert "not texts: 1 (a.css)" in result.stderr


@pytest.mark.parametrize("line", ["convert in --to text", "check in", "stats in"])
def test_a_text_that_cannot_be_read_is_an_error(baat_command, line):
    save(
        {"in/a.txt": "Dem na.", "in/b.wav": b"RIFF\0\0", "in/c.dat": b"\0\1\0\2", "in/a.bak": "Dem"}
    )
    assert "not texts: 3 (b.wav, c.dat, a.bak)" in baat_command(*line.split()).stderr
    save({"in/d.docx": b"PK\3\4 cut short"})
    assert "d.docx" in baat_command(*line.split(), status=1).stderr


def test_a_short_bible_table_below_a_title(baat_command):
    save({"a.csv": "Our report,,,\n,,,\nbook,chapter,verse,text\nMAT,1,1,Dem na.\nLUK,1,1,Ñëw na."})
    assert baat_command("convert", "a.csv", "--to", "tsv").stdout == BOTH_BOOKS


def test_own_tags_may_come_before_the_words():
    save({"a.txt": "NC\tXale\nDT\tbi\nVB\tdem\nPN\t.\n\nNC\tKër\nDT\tgi\nPN\t.\n"})
    gold = baat.read("a.txt")
    assert (gold[0].words, gold[0].tags) == (["Xale", "bi", "dem", "."], ["NC", "DT", "VB", "PN"])


def test_interlinear_lines_need_no_reference():
    save({"a.txt": "\\t Dem na\n\\m dem na\n\\g go PFV\n\\l He went.\n\n\\t Ñëw\n\\g come\n"})
    assert baat.read("a.txt").texts() == ["Dem na", "Ñëw"]


def sizes(baat_command, path):
    report = baat_command("stats", path, "--to", "csv").stdout
    return [(row["language"], int(row["sentences"])) for row in csv.DictReader(report.splitlines())]


@pytest.mark.parametrize("path", ["in", "in/Project"])
def test_stats_counts_only_the_books_of_a_paratext_project(baat_command, path):
    save(
        {
            "in/Project/Settings.xml": "<ScriptureText><Name>Our Bible</Name></ScriptureText>",
            "in/Project/41MAT.SFM": MATTHEW,
            "in/Project/Changes.txt": "Change this to that.",
            "in/Project/drafts/43LUK.SFM": LUKE,
        }
    )
    assert [count for _language, count in sizes(baat_command, path)] == [1]


def test_stats_finds_two_languages_in_all_formats_of_pairs(baat_command):
    Path("in").mkdir()
    for name in "a.tsv", "b.tmx", "c.docx", "d.xliff":
        write_bitext(Bitext(FRENCH, WOLOF, ("fr", "wo")), f"in/{name}")
    write_bitext(Bitext(FRENCH, WOLOF, ("Français", "Wolof")), "in/e.xlsx")
    assert sizes(baat_command, "in") == [("fr", 30), ("wo", 30)]
