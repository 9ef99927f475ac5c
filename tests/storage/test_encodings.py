import codecs
import sys

import pytest

import baat
from baat.errors import InputError
from baat.formats import xml
from baat.formats.bitexts import read_bitext
from baat.formats.documents import extract
from baat.storage import InputFile, inputs

WOLOF = "Xale yi ñëw nañu ci kër gi.\nBéréb bi rafet na, te àll bi sore.\n"
FRENCH = "Il a dit : «\xa0un\ncafé\xa0»\nCAFÉ\xa0!\nL’élève est déjà là, près de la fenêtre.\n"
RUSSIAN = "Дети играют в саду.\nВечером мы пойдём домой и будем пить чай.\n"
ARABIC = "ذهب الولد إلى المدرسة صباحا، ثم عاد إلى البيت.\nهل جاء أحمد؟ نعم، جاء مع أخيه.\n"
TURKISH = "Çocuklar bahçede oynuyor.\nIşık söndüğünde dışarı çıktık ve yağmur başladı.\n"
TEXTS = {
    "Wolof": WOLOF,
    "Yoruba": "Ọmọ náà lọ sí ọjà.\nẸ káàárọ̀ o.\n",
    "Russian": RUSSIAN,
    "Arabic": ARABIC,
    "Amharic": "ልጁ ወደ ቤት ሄደ።\nሰላም ነው።\n",
    "one letter": "ŋ\na\n",
}


def read(data, encoding=None):
    return InputFile.of("in.txt", data, encoding).read_text()


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (WOLOF, "cp1252"),
        (FRENCH, "cp1252"),
        (RUSSIAN, "cp1251"),
        (ARABIC, "cp1256"),
        (TURKISH, "cp1254"),
    ],
    ids=["Wolof", "French", "Russian", "Arabic", "Turkish"],
)
def test_windows_code_pages(text, encoding):
    pytest.importorskip("chardetng_py")
    assert read(text.encode(encoding)) == text


def test_a_python_without_the_detector_guesses_nothing(monkeypatch):
    monkeypatch.setitem(sys.modules, "chardetng_py", None)
    with pytest.raises(InputError, match=r"in\.txt: this file is not Unicode.*`encoding="):
        read(WOLOF.encode("cp1252"))
    assert read(WOLOF.encode("cp1252"), "cp1252") == read(WOLOF.encode()) == WOLOF


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
@pytest.mark.parametrize("mark", [b"", codecs.BOM_UTF8])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("before", [0, 1, 40])
def test_one_bad_byte_is_refused_with_its_line(text, mark, newline, before, monkeypatch):
    monkeypatch.setattr(inputs, "HEAD_BYTES", 200)
    part = text.replace("\n", newline).encode()
    with pytest.raises(InputError, match=f"line {2 * before + 1}: this file mixes UTF-8"):
        read(mark + part * before + b"caf\xe9 " + part)


@pytest.mark.parametrize("added", [WOLOF, RUSSIAN], ids=["Wolof", "Russian"])
@pytest.mark.parametrize(("head", "line"), [(10_000, 1), (200, 101)])
def test_a_little_utf8_after_a_code_page_is_refused(added, head, line, monkeypatch):
    monkeypatch.setattr(inputs, "HEAD_BYTES", head)
    with pytest.raises(InputError, match=f"line {line}: this file mixes UTF-8"):
        read(WOLOF.encode("cp1252") * 50 + added.encode())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("stated", [None, "cp1252"])
def test_a_byte_order_mark_is_believed(encoding, stated):
    assert read(WOLOF.encode(encoding), stated) == WOLOF


def test_a_byte_order_mark_before_a_code_page_is_refused():
    with pytest.raises(InputError, match="line 1: "):
        read(codecs.BOM_UTF8 + WOLOF.encode("cp1252"))


@pytest.mark.parametrize(
    ("reader", "start", "end"),
    [
        (xml.parse, '<?xml version="1.0" encoding="ISO-8859-1"?><a>', b"</a>"),
        (extract, '<html><meta charset="windows-1256"><p>', b"</p></html>"),
    ],
)
def test_a_label_does_not_hide_damaged_utf8(reader, start, end):
    with pytest.raises(InputError, match="line 3: this file mixes UTF-8"):
        reader(InputFile.of("in", (start + WOLOF).encode() + b"\xe9" + end))


def test_damaged_toolbox_is_refused(tmp_path):
    path = tmp_path / "story.txt"
    path.write_bytes("\\ref\n\\tx ŋaay\n".encode() * 30 + b"\\tx f\xfcr\n")
    with pytest.raises(InputError, match="line 61: this file mixes UTF-8"):
        baat.read(path)


def test_check_writes_no_garbled_copy(tmp_path, baat_command):
    text, copy = tmp_path / "text.txt", tmp_path / "copy.txt"
    text.write_bytes(WOLOF.encode() + b"caf\xe9\n")
    result = baat_command("check", text, "--fix", "-o", copy, status=1)
    assert "line 3: this file mixes UTF-8" in result.output
    assert not copy.exists()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_lone_carriage_return_shifts_no_pair(tmp_path, newline):
    sides = {"a.en": "The rain\rstopped.\nThank you.\n", "a.sw": "Mvua imekatika.\nAsante\rsana.\n"}
    for name, text in sides.items():
        (tmp_path / name).write_bytes(text.replace("\n", newline).encode())
    assert [pair[:2] for pair in read_bitext(tmp_path / "a.en", tmp_path / "a.sw")] == [
        ("The rain stopped.", "Mvua imekatika."),
        ("Thank you.", "Asante sana."),
    ]


def test_carriage_returns_end_lines_where_most_lines_end_so():
    assert read(b"a\rb\rc\n") == "a\nb\nc\n"
