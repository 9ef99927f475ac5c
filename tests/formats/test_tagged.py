import io
import zipfile

import openpyxl
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from baat.cli import main
from baat.corpus import Corpus, Layer
from baat.errors import InputError
from baat.formats import read, read_gold, write
from baat.text import Tokeniser

EXPECTED = ["Awa/PROPN dem/VERB ./PUNCT", "Waaw/INTJ"]
COLUMNS = "Awa PROPN\ndem VERB\n. PUNCT\n\nWaaw INTJ\n"
TAGGED = ["conllu", "columns", "csv", "vertical", "slash", "underscore"]


def shown(corpus):
    return list(map(repr, corpus))


@pytest.mark.parametrize(
    "text",
    [
        COLUMNS,
        COLUMNS.replace(" ", "\t"),
        COLUMNS.replace(" ", "   ").replace("\n", " \r\n"),
        COLUMNS.replace("\n\n", "\n"),
        "# sent_id = 1\n" + COLUMNS,
        "Mot\tÉtiquette\n" + COLUMNS.replace(" ", "\t"),
        "word tag\n" + COLUMNS,
        "# Exported:\ttoday\nPROPN\tAwa\nVERB\tdem\nPUNCT\t.\n\nINTJ\tWaaw\n",
        '"Awa"\t"PROPN"\n"dem"\t"VERB"\n"."\t"PUNCT"\n\n"Waaw"\t"INTJ"\n',
        COLUMNS.replace(" ", ","),
        'Gold\n\nPOS;Word\nPROPN;"Awa"\nVERB;dem\nPUNCT;.\n;\nINTJ;Waaw\n',
        "sentence,word,tag\n1,Awa,PROPN\n,dem,VERB\n\n1,.,PUNCT\n2,Waaw,INTJ\n",
        "1 Awa PROPN\n2 dem VERB\n3 . PUNCT\n\n1 Waaw INTJ\n",
        "Awa\tawa\tPROPN\ndem\tdem\tVERB\n.\t.\tPUNCT\n\nWaaw\twaaw\tINTJ\n",
        "Awa/PROPN dem/VERB ./PUNCT\nWaaw/INTJ",
        "[s1] Awa_PROPN dem_VERB ._PUNCT \n[s2] Waaw_INTJ \n",
        "=====\n\n[ Awa/PROPN ]\ndem/VERB ./PUNCT\n[ Waaw/INTJ ]\n",
        '<text id="a b">\n<s>\nAwa\tPROPN\n<b>\ndem\tVERB\n</b>\n.\tPUNCT\n</s>\n<s>\nWaaw\tINTJ\n'
        "</s>\n</text>",
    ],
)
def test_formats_are_found_from_content(saved, text):
    corpus = read_gold(saved(text))
    assert shown(corpus) == EXPECTED
    assert corpus.tag_layer == "upos"


@pytest.mark.parametrize(
    "text",
    [
        "and/or",
        "he/she and/or his/her",
        "12/05/2024 13/05/2024\n",
        "https://a.org/A https://b.org/B",
        "TCP/IP UN/AU",
        "snake_case file_name",
        "Dem na\nÑëw na\n",
        "Amadou DIOP\nFatou FALL\nAwa SOW\n",
        "GOOD MORNING\nTHANK YOU\n",
        "Plan A\nPlan B\n",
        "1\tDem na ca kër ga.\n2\tÑëw na.\n",
        "# Title\n\n1 a b c d e f g h i\n",
        "one\ntwo\nthree\n",
        "".join(f"Chapter {n}\n" for n in range(99)),
    ],
)
def test_prose_is_not_taken_for_tagged_text(saved, text):
    assert shown(read(saved(text))) == shown(Corpus.from_text(text))


def test_pretokenized_input_is_plain_lines(saved):
    corpus = read(saved("a/DET b/NOUN\n\nc. D\n"), tokeniser=Tokeniser(pretokenized=True))
    assert [sentence.words for sentence in corpus] == [["a/DET", "b/NOUN"], ["c.", "D"]]


def test_spreadsheet(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Word", "Tag"], [12, "NUM"], [], ["ŋ", "X"]]:
        book.active.append(row)
    book.save(tmp_path / "gold.xlsx")
    assert shown(read_gold(tmp_path / "gold.xlsx")) == ["12/NUM", "ŋ/X"]


def test_a_bible_keeps_its_references_through_conllu():
    verses = "MAT 1:1\tWaaw, baax na. Dem.\nMAT 1:2-3\tÑëw na.\n"
    there = CliRunner().invoke(main, ["convert", "-", "--to", "conllu"], input=verses).stdout
    assert "# sent_id = MAT_1:2-3\n# text = Ñëw na.\n" in there
    assert CliRunner().invoke(main, ["convert", "-", "--to", "tsv"], input=there).stdout == verses


def test_own_tagsets(saved):
    assert read(saved("xale/NC bi/ATDs.b.P")).layers["xpos"].tolist() == ["NC", "ATDs.b.P"]
    assert read_gold(saved("xale/n bi/det"))[0].tags == ["n", "det"]
    assert shown(read(saved("a\\/b/NN \\/SYM x_y/VB_JJ"))) == ["a/b/NN \\/SYM x_y/VB_JJ"]


def test_vertical_lemmas_entities_and_glue(saved):
    corpus = read(saved("<s>\nA&amp;B\tNP\ta&amp;b\nran\tVBD\trun\n<g/>\n.\t$.\t.\n</s>\n"))
    assert corpus.texts() == ["A&B ran."]
    assert corpus.layer("lemma").tolist() == ["a&b", "run", "."]
    assert shown(read(saved("Dem\nna\n.\nWaaw\n"))) == ["Dem na .", "Waaw"]


AWKWARD = ["a/b", "/", "_", "a_B", "1 000", "<", "<s>", "#", "# a = b", "\\", "\\s", "&lt;", "["]
AWKWARD += ["]", "[s1]", "====", ".", "word", "1", "ŋ", "a\u00a0b"]


@pytest.mark.parametrize("format", TAGGED)
@given(
    st.lists(
        st.lists(
            st.tuples(st.sampled_from(AWKWARD), st.sampled_from(["NOUN", "VB_JJ", "A/B", "$."])),
            min_size=1,
        ),
        min_size=1,
    )
)
def test_awkward_words_round_trip(tmp_path_factory, format, sentences):
    words, tags = ([[pair[n] for pair in sentence] for sentence in sentences] for n in (0, 1))
    path = tmp_path_factory.getbasetemp() / "round-trip"
    write(Corpus.from_sentences(words, tags), path, format)
    found = read(path, format=format, encoding="utf-8")
    assert [(s.words, s.tags) for s in found] == list(zip(words, tags, strict=True))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (" \n\n", "no words"),
        ("Dem na ca kër ga.", "no tags were found"),
        (COLUMNS.replace("dem ", "dem"), "line 2: 'demVERB' has no tag. Is it joined to .* VERB"),
        (COLUMNS.replace(" VERB", ""), "line 2: 'dem' has no tag. Give it a tag, or _"),
        (COLUMNS.replace("dem", ""), "line 2: the tag VERB has no word"),
        (COLUMNS.replace("VERB\n", "VERB "), "line 2: .* two words"),
        ("a/DET b/NOUN\nc/VERB d e/X", "line 2: 'd' has no tag"),
        ("<s>\na\tDET\nb\tNO", "line 3: this file stops"),
        (b"%PDF-1.7\n\xff\0", "cut short"),
        ("<?xml version='1.0'?><p>Hello there</p>", "is XML"),
        ("我们今天去北京，明天回到上海看朋友。", "no spaces between its words"),
    ],
)
def test_gold_is_refused_with_its_cause(saved, content, message):
    with pytest.raises(InputError, match=f"input.txt.*{message}"):
        read_gold(saved(content))


def test_a_slip_among_universal_tags_is_pointed_out(saved, caplog):
    read_gold(saved("a NOUN\n" * 99 + "b NUON\n"))
    assert "line 100: 'NUON' is not a universal tag. Did you mean NOUN?" in caplog.text


def test_folders_and_zips_are_concatenated(saved, tmp_path):
    files = {"b.txt": "Waaw/INTJ", "a.txt": COLUMNS[:-11], "README.md": "About", "c.txt": ""}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in files.items():
            saved(text, f"gold/{name}")
            archive.writestr(name, text)
    for path in tmp_path / "gold", saved(buffer.getvalue(), "gold.zip"):
        corpus = read_gold(path)
        assert (shown(corpus), corpus.name) == (EXPECTED, str(path))


@pytest.mark.parametrize("format", TAGGED)
def test_convert_there_and_back(format):
    there = CliRunner().invoke(main, ["convert", "-", "--to", format], input=COLUMNS)
    back = CliRunner().invoke(main, ["convert", "-", "--to", "columns"], input=there.stdout)
    assert back.stdout == COLUMNS.replace(" ", "\t") + "\n"


def test_convert_text_with_abbreviations(saved):
    arguments = ["convert", "-", "--to", "tokens", "--abbreviations", str(saved("prof\n"))]
    result = CliRunner().invoke(main, arguments, input="Prof. Sy dem na. Waaw!")
    assert result.stdout == "Prof. Sy dem na .\nWaaw !\n"


def test_convert_leaves_no_partial_output(saved, tmp_path):
    path = saved(COLUMNS + "demVERB\n")
    result = CliRunner().invoke(main, ["convert", str(path), "--to", "slash", "-o", f"{path}.out"])
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert list(tmp_path.iterdir()) == [path]


def test_a_workbook_keeps_words_as_text_and_offers_the_tags(tmp_path):
    words, tags = ["=1", "1/2", "007", "ŋ"], ["SYM", "NUM", "NUM", "X"]
    corpus = Corpus.from_sentences([words[:3], words[3:]]).with_layers(upos=Layer.of(tags))
    write(corpus, tmp_path / "batch.xlsx")
    assert shown(read_gold(tmp_path / "batch.xlsx")) == ["=1/SYM 1/2/NUM 007/NUM", "ŋ/X"]
    assert openpyxl.load_workbook(tmp_path / "batch.xlsx").sheetnames == ["Sheet", "tag list"]
    with pytest.raises(InputError, match="cannot be written as a"):
        write(corpus, tmp_path / "batch.xlsx", "conllu")
