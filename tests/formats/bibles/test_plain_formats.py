import gzip
import io

import openpyxl
import pytest

from baat.corpus.verses import in_new_testament, label, parse
from baat.errors import InputError
from baat.formats.bibles import detect

VERSES = {"JHN 1:1": "a, b", "JHN 1:2": "c d", "JHN 1:3-4": "ɗe f"}
MATTHEW = 23_213  # Lines before it in an eBible file.


def ebible(*verses, start=MATTHEW, total=41_899):
    return "\n" * start + "\n".join(verses) + "\n" * (total - start - len(verses) + 1)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Matt.1.1", "MAT 1:1"),
        ("Jean 3,16", "JHN 3:16"),
        ("II Corinthiens 1:2–3", "2CO 1:2-3"),
        ("ésaïe ٣:٤", "ISA 3:4"),
        ("1JO 1:5a", "1JN 1:5"),
        ("Phil 1:1", "PHP 1:1"),
        ("Song of Solomon 1:1", "SNG 1:1"),
        ("PS2 1:1", "PS2 1:1"),
        ("JHN 7:53-8:1", "JHN 7:53-8:1"),
        ("40001002", "MAT 1:2"),
        *[(text, None) for text in ("Jo 1:1", "MAT 1", "MAT 1:1000", "99 1:1", "")],
    ],
)
def test_references(written, meant):
    span = parse(written)
    assert (span and label(*span)) == meant


def test_new_testament():
    verses = [parse(f"{book} 1:1")[0] for book in ("MAL", "MAT", "REV", "TOB")]
    assert in_new_testament(verses).tolist() == [False, True, True, False]


@pytest.mark.parametrize(
    "text",
    [
        "JHN 1:1\ta, b\nJHN 1:2\tc d\nJHN 1:3-4\tɗe f\n",
        "John 1:1 a, b\nJohn 1:2 c d\n\nJohn 1:3-4 ɗe f",
        'id,text\nJohn.1.1,"a, b"\nJohn.1.2,c d\nJohn.1.3-4,ɗe f\n',
        "Ma Bible\nTEXTE;Verset;Chapitre;Livre\na, b;1;1;Jean\nc d;2;1;Jean\nɗe f;3-4;1;Jean\n",
        "1|43|1|1|a, b\n2|43|1|2|c d\n3|43|1|3-4|ɗe f\n",
        "Ours\tJn\t1:1\ta, b\nOurs\tJn\t1:2\tc d\nOurs\tJn\t1:3-4\tɗe f\n",
        "verse\ttext\tnote\nJn 1:1\ta, b\tlong note\nJn 1:2\tc d\nJn 1:3-4\tɗe f\n",
    ],
)
def test_tables(read, save, text):
    assert detect(save(text)) == "verses"
    assert read(text) == read(gzip.compress(text.encode())) == VERSES


def test_a_workbook_with_a_sheet_for_each_book(read):
    workbook = openpyxl.Workbook()
    for book in ("Mark", "Luke"):
        sheet = workbook.create_sheet(book)
        sheet.append(["Book", "Chapter", "Verse", "Wolof"])
        sheet.append([book, 1, 2.0, "ŋa"])
    workbook.save(buffer := io.BytesIO())
    assert read(buffer.getvalue(), "bible.xlsx") == {"MRK 1:2": "ŋa", "LUK 1:2": "ŋa"}


@pytest.mark.parametrize("matthew", [1, 40, 41])
def test_book_numbers_are_told_by_their_chapters(read, matthew):
    text = f"book,chapter,verse,text\n{matthew},28,1,a\n{matthew + 1},16,1,b\n"
    assert list(read(text)) == ["MAT 28:1", "MRK 16:1"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("MAT 1:1\ta\nMAT 1:2\tb\nMacë 1:3\tc\n", "line 3: 'Macë 1:3' is not a reference"),
        ("MAT 1:1\tone\tun\nMAT 1:2\ttwo\tdeux\n", "columns 2 and 3 both hold text"),
        ("MAT 1:1,first verse\nMAT 1:2,second\nMAT 1:3,third, x\n", "line 3: .* more cells"),
        ("MAT 1:1\nMAT 1:2\nMAT 1:3\n", "no verse text"),
        (ebible(""), "no verse with any text"),
        (ebible("a", "b", total=MATTHEW + 2), "cut short"),
    ],
    ids=lambda text: text[:20].strip(),
)
def test_refusals(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    "content",
    [
        "John 3:16 is a verse, and well known.\nMark 1:1 is another.\n",
        "Mark 1:1 a b\nMark 1:2 c d\nMark 1:3 e f\n" + "Then the sermon goes on.\n" * 9,
        "# sent_id = MAT 1:1\n1\tMark\t_\tPROPN\t_\t_\t0\troot\t_\t_\n\n",
        "".join(f"1\t1\t{n}\tword\tNOUN\n" for n in range(1, 9)),
        "Mark PROPN\n1 NUM\n\n" * 9,
        '<text id="MAT 1:1">\n<s>\nMark\tNP\n</s>\n</text>\n',
        "\\id story\n\\ref 1\n\\tx ŋa\n",
        "A line of prose.\n" * 41_899,
        "",
        b"\x89PNG\0\0\1\2",
    ],
    ids=range(10),
)
def test_other_files_are_not_claimed(save, content):
    assert detect(save(content)) is None


def test_ebible_ranges_stop_at_the_end_of_a_book(read):
    text = ebible("a", *["<range>"] * 1071, "b", "<range>", "", "c")
    assert read(text) == {"MAT 1:1-28:20": "a", "MRK 1:2-3": "b", "MRK 1:5": "c"}


def test_ebible_without_its_final_blank_lines(read):
    assert read(ebible("Amen.", start=31_169).rstrip("\n")) == {"REV 22:21": "Amen."}


def test_ebible_with_its_own_references(read):
    files = {"vref.txt": "LUK 1:1\nLUK 1:2\nLUK 1:3\n", "wol.txt": "a\n<range>\nb\n"}
    expected = {"LUK 1:1-2": "a", "LUK 1:3": "b"}
    assert read(files, "pair.zip") == read(files, "pair") == expected
    assert read(files["wol.txt"], "pair/wol.txt") == expected
