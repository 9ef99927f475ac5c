import pytest

from baat.errors import InputError
from baat.formats.bibles import detect

OSIS = '<osis xmlns="urn:x"><osisText><header><p>no</p></header>{}</osisText></osis>'
FILES = [
    (
        "usx",
        """<usx><book code="TIT">no</book><chapter number="1"/><para style="d"><verse number="1"/>
        Ŋa<char style="add">am</char><note>no</note>bi</para><para style="s1">no <char
        style="it">no</char> no</para><para style="q1">dem.<verse eid="TIT 1:1"/>no<verse
        number="2-3"/>Waaw<optbreak/>kay<char style="rq">no</char></para></usx>""",
    ),
    (
        "usfx",
        """<usfx><book id="TIT"><h>no</h><c id="1"/><p><v id="1"/>Ŋa<add>am</add><f>no</f>bi</p>
        <s>no</s><p sfm="r">no</p><q>dem.</q><ve/>no<v id="2-3"/>Waaw<optionalLineBreak/>kay
        </book></usfx>""",
    ),
    (
        "osis",
        OSIS.format("""<verse osisID="Titus.1.1"><title>no</title>Ŋa<hi>am</hi><note>no</note>bi<lb
        />dem.</verse>no<verse osisID="X:Titus.1.2 X:Titus.1.3">Waaw <!-- no -->kay</verse>"""),
    ),
    (
        "osis",
        OSIS.format("""<p><verse sID="a" osisID="Titus.1.1"/>Ŋaam bi</p><title>no</title><l>dem.</l>
        <verse eID="a"/>no<verse sID="b" osisID="Titus.1.2-Titus.1.3"/>Waaw kay<verse eID="b"/>"""),
    ),
    (
        "zefania",
        """<XMLBIBLE><BIBLEBOOK bnumber="56"><CHAPTER cnumber="1"><CAPTION>no</CAPTION><VERS
        vnumber="1">Ŋa<STYLE>am</STYLE><DIV><NOTE>no</NOTE></DIV>bi<BR/>dem.</VERS><VERS
        vnumber="2-3">Waaw kay</VERS></CHAPTER></BIBLEBOOK></XMLBIBLE>""",
    ),
    (
        "ces",
        """<cesDoc><cesHeader>no</cesHeader><seg id="b.TIT.1.1">
        Ŋaam bi dem. </seg><seg id="b.TIT.1.2-3">Waaw kay</seg><seg id="b.TIT.1.4"/></cesDoc>""",
    ),
]
VERSES = {"TIT 1:1": "Ŋaam bi dem.", "TIT 1:2-3": "Waaw kay"}


@pytest.mark.parametrize(("format", "text"), FILES, ids=[format for format, _ in FILES])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-4"])
def test_formats(read, save, format, text, encoding):
    data = f'<?xml version="1.0" encoding="{encoding}"?>\n<!-- <x> -->{text}'.encode(encoding)
    assert detect(save(data)) == format
    assert read(data) == VERSES


def test_digital_bible_library_bundle(read):
    files = {"metadata.xml": "<DBLMetadata/>", "release/USX_1/TIT.usx": FILES[0][1]}
    assert read(files, "bundle.zip") == VERSES


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (FILES[0][1][:150], "line 2: this XML is damaged or cut short"),
        ('<!DOCTYPE usx [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><usx>&b;</usx>', "entities"),
        ('<!DOCTYPE usx [<!ENTITY a SYSTEM "other.txt">]><usx>&a;</usx>', "entities"),
        ('<!DOCTYPE usx SYSTEM "other.dtd"><usx>&a;</usx>', "entities"),
        ("<usx>" + "<a>" * 5000 + "</a>" * 5000 + "</usx>", "depth"),
        ("<usx/>", "no verse"),
        ("<tmx/>", "not a Bible"),
    ],
    ids=lambda text: text[:20],
)
def test_refusals(read, text, cause):
    with pytest.raises(InputError, match=cause) as error:
        read(text)
    assert "\n" not in str(error.value)


@pytest.mark.parametrize(
    "text",
    [
        """<usx><book code="TIT"/><chapter number="1"/><para style="p"><verse number="1"/>a</para>
        <para style="s5">b</para><para style="sd1"><char style="w">|c</char></para></usx>""",
        """<usfx><book id="TIT"><c id="1"/><p><v id="1"/>a</p><s level="5">b</s><s level="2">no</s>
        <p sfm="sd"><w>|c</w></p></book></usfx>""",
        OSIS.format("""<verse sID="a" osisID="Titus.1.1"/>a<title/>b<title>no</title><w>|c</w>"""),
    ],
    ids=["usx", "usfx", "osis"],
)
def test_verse_text_goes_on_after_a_chunk_mark(read, text, caplog):
    assert read(text) == {"TIT 1:1": "a b |c"}
    assert not caplog.text


@pytest.mark.parametrize("text", [text for _format, text in FILES[:4]], ids=range(4))
def test_text_between_verses_is_reported(read, text, caplog):
    read(text)
    assert caplog.text.count("text that is in no verse was left out") == 1
