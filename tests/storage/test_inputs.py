import gzip
import io
import zipfile

import pytest

from baat.errors import InputError
from baat.storage import InputFile, atomic_write, inputs, limits

TEXT = "Ñu ngi ci kër gi, di wàññi njëg ji.\nBéréb bi rafet na.\n"


def file(tmp_path, data, encoding=None):
    (tmp_path / "in").write_bytes(data)
    return InputFile.at(tmp_path / "in", encoding)


def zipped(data):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", data)
        archive.writestr("__MACOSX/._a.txt", "junk")
    return buffer.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_text_as_it_is_saved(tmp_path, encoding, newline, pack):
    data = pack(TEXT.replace("\n", newline).encode(encoding))
    assert file(tmp_path, data).read_text() == TEXT


def test_byte_order_marks_go_wherever_they_are(tmp_path):
    assert file(tmp_path, f"{TEXT}\ufeff{TEXT}".encode()).read_text() == TEXT * 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_head_may_end_inside_a_character(tmp_path, monkeypatch, encoding):
    text = "ሰላም ነው። ŋ ɓ 𞤀𞤣\n" * 30
    for size in range(200, 240, 2):
        monkeypatch.setattr(inputs, "HEAD_BYTES", size)
        assert file(tmp_path, text.encode(encoding)).read_text() == text


@pytest.mark.parametrize(
    ("data", "encoding", "message"),
    [
        (gzip.compress(TEXT.encode())[:-12], None, "damaged or cut short"),
        (bytes(range(256)), None, "not a text file"),
        (b"a\nb\xff\n", "utf-8", "line 2: this is not valid utf-8"),
        (b"a\nb\0\n", "utf-8", "line 2: this is not text"),
        (b"a", "klingon", "no encoding called"),
    ],
    ids=["cut", "binary", "encoding", "nul", "name"],
)
def test_bad_input(tmp_path, data, encoding, message):
    with pytest.raises(InputError, match=message):
        file(tmp_path, data, encoding).read_text()


def test_bombs(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "HARMLESS_BYTES", 1000)
    data = b"a b c\n" * 1_000_000
    with pytest.raises(InputError, match="times its size"):
        list(file(tmp_path, gzip.compress(data)).blocks())
    with pytest.raises(InputError, match="too much"):
        _ = file(tmp_path, zipped(data)).members


def test_zip_members(tmp_path):
    members = file(tmp_path, zipped(TEXT)).members
    assert {name: member.read_text() for name, member in members.items()} == {"a.txt": TEXT}


def test_a_failed_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "out"
    path.write_bytes(b"old")

    def fail():
        with atomic_write(path) as stream:
            stream.write(b"new")
            raise InputError("stop")

    with pytest.raises(InputError):
        fail()
    assert [item.read_bytes() for item in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize("text", ["ខ្ញុំ\u200bទៅ\u200bផ្សារ។\n", "«a»", "€5", "ma˥˩", "می\u200cروم"])
def test_short_utf8_is_not_taken_for_another_encoding(tmp_path, text):
    assert file(tmp_path, text.encode()).read_text() == text


def test_the_end_of_typed_input_is_awaited_only_once():
    class Keyboard(io.RawIOBase):
        typed = iter([b"xale bi\n", b"", b"after Ctrl-D"])

        def readable(self):
            return True

        def readinto(self, buffer):
            data = next(self.typed, b"")
            buffer[: len(data)] = data
            return len(data)

    assert InputFile("typed", Keyboard).read_text() == "xale bi\n"
