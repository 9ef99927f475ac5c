import tracemalloc

import pytest

from baat.corpus import Bitext
from baat.errors import InputError
from baat.formats.bitexts import read_bitext, render_bitext, write_bitext

AWKWARD = [
    ('"Viens", dit-il.', '"Kaay'),
    ("a\tb", 'c\nd."'),
    ("=SUM(A1)", "'=x"),
    ("- Oui ; non", "#N/A"),
    ("<b>&amp; ]]>", "_x0041_ \\t"),
    ("bell\x07 \x1c\r", " ŋ ẹ́  ɓ "),
    ("007", "1.50"),
    ("Pas traduit", ""),
    ("", "مرحبا\u2028𝐀"),
]


def sides(bitext):
    return list(zip(bitext.source, bitext.target, strict=True))


@pytest.mark.parametrize("format", ["tsv", "csv", "xlsx", "tmx", "xliff", "xliff2", "jsonl"])
@pytest.mark.parametrize("languages", [("fr", "wo"), ("", "")])
def test_awkward_text_comes_back(tmp_path, format, languages):
    path = tmp_path / f"pairs.{format}"
    write_bitext(iter(AWKWARD), path, languages=languages)
    bitext = read_bitext(path)
    assert sides(bitext) == AWKWARD
    assert bitext.languages == (("", "") if format == "tsv" else languages)


@pytest.mark.parametrize("format", ["csv", "xlsx", "jsonl"])
def test_confidence_and_references_come_back(tmp_path, format):
    bitext = Bitext(["a", "b"], ["c", "d"], confidence=[0.5, 1], references=["1:1", "1:2"])
    write_bitext(bitext, tmp_path / f"pairs.{format}")
    assert list(read_bitext(tmp_path / f"pairs.{format}")) == list(bitext)


@pytest.mark.parametrize("format", ["csv", "tmx", "docx"])
def test_pairs_are_streamed(format):
    pairs = ((f"{number} " * 100, "x" * 500) for number in range(10_000))
    tracemalloc.start()
    assert sum(map(len, render_bitext(pairs, format))) > 10_000
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8e6


def saved(tmp_path, name, text):
    (path := tmp_path / name).write_bytes(text.encode())
    return path


PAIRS = [("Il part, enfin.", "Dafay dem."), ("Elle dort ici.", "Mu ngi nelaw fii.")]


@pytest.mark.parametrize(
    ("name", "layout", "row"),
    [
        ("a.tsv", "{}", "{}\t{}\r\n\r\n"),
        ("a.tsv", "fr\twol\n{}", "{}\t{}\n"),
        ("a.tsv", "Mon corpus 2024\n\nFrançais\tWolof\n{}", "{}\t{}\n"),
        ("a.tsv", "Mon corpus 2024\n{}", "{}\t{}\n"),
        ("a.tsv", "{}", "12\tnews\t{}\t{}\t0.9\n"),
        ("a.tsv", "{}", "MAT 1:1\t{}\t{}\n"),
        ("a.tsv", "Traduction\tid\tPhrase\n{}", "{1}\t1\t{0}\n"),
        ("a.txt", "{}", "{} ||| {}\n"),
        ("a.txt", "SOURCE;CIBLE\n{}", "{};{}\n"),
        ("a.csv", "{}", '"{}",{}\n'),
        ("a.jsonl", "{}", '{{"id": "a", "fr": "{}", "wo": "{}", "n": 2}}\n'),
    ],
)
def test_tables_as_people_save_them(tmp_path, name, layout, row):
    text = layout.format("".join(row.format(*pair) for pair in PAIRS))
    assert sides(read_bitext(saved(tmp_path, name, text))) == PAIRS


def test_a_first_pair_of_single_words_is_no_header(tmp_path):
    assert len(read_bitext(saved(tmp_path, "a.tsv", "oui\twaaw\nIl part.\tDafay dem.\n"))) == 2


TMX = """<?xml version="1.0"?><tmx version="1.4"><header srclang="FR-ca"/><body>
<tu><tuv xml:lang="wo"><seg>benn</seg></tuv><tuv xml:lang="en"><seg>one</seg></tuv>
<tuv lang="fr-CA"><seg><bpt i="1">&lt;b></bpt>un<ept i="1">&lt;/b></ept> <ph>&lt;img
<sub>non</sub></ph> <hi>seul</hi><ph>&lt;br/></ph>mot</seg></tuv></tu>
<tu><tuv xml:lang="en"><seg>two</seg></tuv><tuv xml:lang="wo"><seg>ñaar</seg></tuv></tu>
</body></tmx>"""


def test_choosing_among_languages(tmp_path, caplog):
    path = saved(tmp_path, "a.tmx", TMX)
    with pytest.raises(InputError, match="3 languages: fr-CA, wo, en"):
        read_bitext(path)
    with pytest.raises(InputError, match="'de' is not in here"):
        read_bitext(path, languages=("de", "wo"))
    bitext = read_bitext(path, languages=("WO", "fr"))
    assert (sides(bitext), bitext.languages) == ([("benn", "un seul mot")], ("wo", "fr-CA"))
    assert "line 5: left out" in caplog.text


def test_xliff_segments_and_codes(tmp_path):
    old = """<xliff version="1.2"><file source-language="fr" target-language="wo"><body>
    <trans-unit><source>A. B.</source><seg-source><mrk mtype="seg" mid="1">A.</mrk>
    <mrk mtype="seg" mid="2">B.</mrk></seg-source><target><mrk mtype="seg" mid="2">D.</mrk>
    <mrk mtype="seg" mid="1"><g>C</g><x/>.</mrk></target>
    <alt-trans><target>no</target></alt-trans></trans-unit>
    <group translate="no"><trans-unit><source>no</source></trans-unit></group>
    </body></file></xliff>"""
    assert sides(read_bitext(saved(tmp_path, "a.xlf", old))) == [("A.", "C."), ("B.", "D.")]
    new = """<xliff version="2.0" srcLang="fr" trgLang="wo"><file><unit><segment><source>un
      <pc>mot</pc></source><target><ph/>a<cp hex="0007"/></target>
      </segment></unit></file></xliff>"""
    assert sides(read_bitext(saved(tmp_path, "b.xlf", new))) == [("un mot", "a\x07")]


def test_bibles_pair_by_reference(tmp_path):
    first = saved(tmp_path, "a.usfm", "\\id MRK\n\\c 1\n\\v 1-2 Un deux.\n\\v 3 Trois.\n\\v 4 X.")
    second = saved(tmp_path, "b.tsv", "MRK 1:1\tBenn.\nMRK 1:2\tÑaar.\nMRK 1:3\tÑett.\n")
    bitext = read_bitext(first, second)
    assert sides(bitext) == [("Un deux.", "Benn. Ñaar."), ("Trois.", "Ñett.")]
    assert bitext.references == ["MRK 1:1-2", "MRK 1:3"]


@pytest.mark.parametrize(
    "text",
    [
        "114|6|c d\n1|1|a b\n",
        "Sourate;Verset;Texte\n1;1;a b\n114;6;c d\n",
        '<quran><sura index="1"><aya index="1" text="a b"/></sura>'
        '<sura index="114"><aya index="6" text="c d"/></sura></quran>',
    ],
)
def test_the_quran_pairs_by_sura_and_verse(tmp_path, text):
    tanzil = saved(tmp_path, "a.txt", "1|1|Un.\n1|2|Deux.\n114|6|Fin.\n\n# Licence\n")
    bitext = read_bitext(tanzil, saved(tmp_path, "b", text))
    assert list(bitext) == [("Un.", "a b", None, "1:1"), ("Fin.", "c d", None, "114:6")]


def test_word_opens_the_table(tmp_path):
    from docx import Document

    write_bitext([("a <b>\nc", "مرحبا\td")], tmp_path / "a.docx", languages=("fr", "ar"))
    rows = [
        [cell.text for cell in row.cells] for row in Document(tmp_path / "a.docx").tables[0].rows
    ]
    assert rows == [["source (fr)", "target (ar)"], ["a <b>\nc", "مرحبا\td"]]


def test_convert_through_every_format(baat_command, tmp_path):
    text = '<b>Oui</b>, "dit-il".\t=Waaw \n- Non\t"Déedéet\n'
    saved(tmp_path, last := "a.tsv", text)
    for format in "tmx", "csv", "xliff", "xlsx", "jsonl":
        baat_command("convert", last, "--to", format, "-o", last := f"a.{format}")
        assert baat_command("convert", last, "--to", "tsv").stdout == text
    assert baat_command("convert", "-", "--to", "tsv", input=text).stdout == text
    saved(tmp_path, "a.fr", "Il part.\n")
    saved(tmp_path, "a.wo", "Dafay dem.\n\n")
    baat_command("convert", "a.fr", "a.wo", "--to", "conllu", "-o", "a.conllu")
    back = baat_command("convert", "a.conllu", "--to", "jsonl").stdout
    assert back == '{"translation": {"source": "Il part.", "wo": "Dafay dem."}}\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"fr": "a", "wo": "b"}\n{"fr": ', "line 2: each line must be one whole object"),
        ('{"fr": "\\ud800", "wo": "b"}', "line 1: a .u escape"),
        ("a b\tc d\ne f\tg h\ni\tj\tk\n", "line 3: expected 2 columns but found 3"),
        ("source\ttarget\n", "no sentences"),
        ("MAT 1:1\tUn mot.\nMAT 1:2\tDeux mots.\n", "in one language"),
        ('<!DOCTYPE tmx [<!ENTITY a "b">]><tmx/>', "entities"),
        ('<?xml version="1.0"?><lift/>', "no sentence pairs"),
    ],
)
def test_bad_input_names_its_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_bitext(saved(tmp_path, "bad", text))


@pytest.mark.parametrize(
    ("first", "last", "kept"),
    [("Contes du Saloum\t", "", 2), ("Il pleut.\t", "", 3), ("Au village\t", "Le soir\t\n", 4)],
)
def test_a_padded_title_is_told_from_an_untranslated_sentence(tmp_path, first, last, kept):
    path = tmp_path / "pairs.tsv"
    path.write_text(f"{first}\nIl part.\tMu dem.\nElle mange.\tMu lekk.\n{last}", "utf-8")
    assert len(read_bitext(path)) == kept


@pytest.mark.parametrize("name", ["pairs.xlsx", "pairs.docx", "pairs.pdf"])
def test_pairs_are_not_written_under_a_false_name(baat_command, tmp_path, name):
    write_bitext([("Il part.", "Mu dem."), ("Elle mange.", "Mu lekk.")], "pairs.tsv")
    baat_command("convert", "pairs.tsv", "--to", "tmx", "-o", name, status=1)
    assert not (tmp_path / name).exists()


@pytest.mark.parametrize("top", ["Al Xuraan ci wolof\n\n", "sura|aya|text\n", "||\n"])
def test_quran_lines_may_have_a_heading_and_spaces(baat_command, top):
    lines = top + "".join(f"1 | {number} | Aaya bi\n" for number in range(1, 8))
    verses = baat_command("convert", "-", "--to", "tsv", input=lines).stdout
    assert verses == "".join(f"1:{number}\tAaya bi\n" for number in range(1, 8))
