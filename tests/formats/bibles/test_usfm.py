import pytest

from baat.errors import InputError
from baat.formats.bibles import detect, read_bible
from baat.formats.registry import ContentType, writers

START = "\\id MAT\n\\c 1\n\\p\n"


@pytest.mark.parametrize(
    ("marked", "text"),
    [
        (r"a\f + \fr 1.1 \ft note \+it x\+it*\f* b", "a b"),
        (r"a\f + \ft note\f*b\x - \xt Jn 1\x*, c", "a b, c"),
        (r"“\x - \xt Jn 1\x*Ẹ́”", "“Ẹ́”"),
        (r'\w a|strong="G1" x-a="b"\w*, \nd \+w b|lemma\+w*\nd*’s', "a, b’s"),
        (r"un\add believ\add*able", "unbelievable"),
        ("a\n\\s1 Heading \\it x\\it* y\n\\r (Luke 1)\n\\q1 b\\q2 c\n\\b\n\\m d", "a b c d"),
        (r'\qt-s |who="x"\*a\qt-e\* \zaln-s |x-a="1"\*b\zaln-e\*\ts\*', "a b"),
        (r'a \fig Boat|src="b.png"\fig* b \rq Isa 1\rq*', "a b"),
        (r"\va 3\va* \vp 1b\vp* a~b//c", "a\xa0b c"),
        (r"\tr \tc1 a\tcr2 b", "a b"),
        ("a\n\\esb\n\\p aside\n\\esbe\n\\p b", "a b"),
        ("|gam \\wj a |b\\wj* ¶ c\ufeffd |", "|gam a |b cd |"),
        ("a\n\\rem check this\nb", "a b"),
        ("a\n\\s5\nb\n\\sd2\nc\n\\s5 d\n\\p e", "a b c d e"),
        ("a\n\\s\nA heading on the next line.\n\\p b", "a b"),
        ("a\n\\ip An introduction\non two lines.\n\\p b", "a b"),
        (r"\tl |Aa\tl* \k ||Bb\k* \w |cc\w* \nd \+w |dd\+w*\nd*", "|Aa ||Bb |cc |dd"),
        (r'\w |aa|lemma\w* \w b |bb|strong="G1"\w* \w c||c\w*', "|aa b |bb c||c"),
        (r"\tl a |gôab\tl* \tl b|fr-CA\tl* \k c|key\k*", "a |gôab b c"),
        (r"\qt-s |Pilate\*a\jmp |#top\jmp* \efm +\efm* b", "a b"),
    ],
)
def test_markup_is_dropped(read, marked, text, caplog):
    assert read(f"{START}\\v 1 {marked}\n") == {"MAT 1:1": text}
    assert not caplog.text


def test_verse_numbers(read):
    verses = "\\v 9 i \\v १ a \\v 3,৪ c \\v 5a e \\v 6\u200f-7 g \\v 5b f \\v 8 [—]\n"
    assert list(read("\ufeff" + START + verses).items()) == [
        *[("MAT 1:1", "a"), ("MAT 1:3-4", "c"), ("MAT 1:5", "e f")],
        *[("MAT 1:6-7", "g"), ("MAT 1:9", "i")],
    ]


@pytest.mark.parametrize(
    ("verses", "first", "note"),
    [
        (r"\v 1 a \fm * \v 2 z", "a", r"line 4, MAT 1:1: \fm is not closed"),
        (r"\v 1 a \f + x \q1 b \v 2 z", "a b", r"\f is not closed"),
        (r"\v 1 a \v b \v 2 z", "a b", "no number"),
        (r"\v 1 a \v 1 b \v 2 z", "a b", "joined"),
        (r"\v 1 a \v 2 z \v 1 b", "a", "first was kept"),
        ("\\v 1 a\n\\s Title\nb \\nd c\\nd*.\n\\p\n\\v 2 z", "a b c.", "read as verse text"),
        ("\\v 1 a\n\\s A long\ntitle\n\\p b\n\\v 2 z", "a b", "as a part of the heading"),
        (r"\v 1 a \fq b\fq* \fqa c \v 2 z", "a b c", r"\fqa belongs in a note"),
        (r"\v 1 a \ft b \fq c\f* d \v 2 z", "a d", r"does not begin with \f"),
        (r"\v 1 a \fq b\fq* \f + \ft c\f* \v 2 z", "a b", r"\fq belongs in a note"),
        (r"lost \v 1 a \v 2 z", "a", "in no verse"),
        (r"\v 1 a \odd b \v 2 z", "a b", "not a USFM marker"),
    ],
)
def test_slips_are_survived_and_reported(read, verses, first, note, caplog):
    assert read(f"{START}{verses}\n") == {"MAT 1:1": first, "MAT 1:2": "z"}
    assert note in caplog.text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\\c 1\n\\v 1 a\n", "line 2: no book"),
        ("\\id MAT\n\\v 1 a\n", "before any chapter"),
        ("\\id MAT\n\\c one\n\\v 1 a\n", "not a chapter number"),
        (START + "\\v 1\n\\v 2\n", "no verse with any text"),
        (START + "\\v 1 a\\f + \\ft no", "cut short"),
    ],
)
def test_refusals(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize("name", ["books", "books.zip"])
def test_books_are_found_by_id(read, name):
    files = {
        "a/1.txt": "\\id JUD\n\\v 1 c\n",
        "a/2.usfm": (START + "\\v 1 ŋa\n").encode("utf-16"),
        "a/2.usfm.bak": START + "\\v 1 old\n",
        "front.usfm": "\\id FRT\n\\p Preface\n",
        "logo": b"\x89PNG\0\0\1\2",
        "readme.txt": "A Bible.",
    }
    assert list(read(files, name).items()) == [("MAT 1:1", "ŋa"), ("JUD 1:1", "c")]


def test_usfm_is_preferred_to_a_table_beside_it(read, save, caplog):
    files = {"a.tsv": "MAT 1:1\tcheck this\n", "b.usfm": START + "\\v 1 a\n"}
    assert detect(save(files, "mixed")) == "usfm"
    assert read(files, "mixed") == {"MAT 1:1": "a"}
    assert "a.tsv: left out" in caplog.text


def test_a_zip_bomb_is_refused(read):
    with pytest.raises(InputError, match="would unpack"):
        read({"a.usfm": START + " " * (40 << 20)}, "bomb.zip")


def test_two_translations_are_refused(read):
    files = {word: START + "".join(f"\\v {n} {word}\n" for n in range(1, 9)) for word in "ab"}
    with pytest.raises(InputError, match="one translation at a time"):
        read(files, "both")


def test_paratext_project(read):
    settings = "<Encoding>1250</Encoding><Versification>1</Versification><Naming PostPart='X.SFM'/>"
    files = {
        "P/Settings.xml": f"<ScriptureText>{settings}</ScriptureText>",
        "P/custom.vrs": "# Ours\nREV 12:18 = REV 13:1\n",
        "P/482COX.SFM": "\\id 2CO\n\\c 13\n\\v 12 łe\n\\v 13 ő\n".encode("cp1250"),
        "P/67REVX.SFM": "\\id REV\n\\c 12\n\\v 18 a\n\\c 13\n\\v 1 b\n",
        "P/PrintDraft/41MATX.SFM": START + "\\v 1 draft\n",
    }
    assert read(files, "p.zip") == {"2CO 13:12-13": "łe", "2CO 13:14": "ő", "REV 13:1": "a b"}


def test_the_doxology_of_romans_moves(read):
    assert list(read("\\id ROM\n\\c 14\n\\v 24 a\n\\c 15\n\\v 1 b\n")) == ["ROM 15:1", "ROM 16:25"]


@pytest.mark.parametrize("writer", writers(ContentType.VERSES), ids=lambda format: format.name)
def test_round_trip(read, save, writer):
    verses = {"GEN 1:1": '"A~b" c//d \\v e|f', "MAT 1:1-2": "Ẹ́, <ɓe> & co.", "MAT 2:1": "سلام"}
    bible = read_bible(save("".join(f"{label}\t{text}\n" for label, text in verses.items())))
    assert read("".join(writer.write(bible)), "written") == verses
