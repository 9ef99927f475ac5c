"""Tables of tagged words: further columns are kept, and words are not taken for tags."""

import pytest

import baat
from baat.errors import InputError
from baat.formats.reading import read_tagged

TABLE = "word\tupos\tNER\nAwa\tPROPN\tB-PER\ndem\tVERB\t_\n"
PLUS = "# global.columns = ID FORM UPOS NER\n1\tAwa\tPROPN\tB-PER\n2\tdem\tVERB\t_\n\n"
UNNUMBERED = "# global.columns = FORM NER UPOS\nAwa\tB-PER\tPROPN\ndem\t_\tVERB\n"
WORDS = ["fas", "wi", "daw", "nag", "yi", "lekk", "ganaar", "gi", "naan"]
TAGS = ["n", "det", "v"] * 3


@pytest.fixture
def save(tmp_path):
    def save(text, name="gold.tsv"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return save


@pytest.mark.parametrize("text", [TABLE, TABLE.replace("\t", ","), PLUS, UNNUMBERED])
@pytest.mark.parametrize("name", ["out.conllu", "out.csv", "out.xlsx"])
def test_a_further_column_is_a_layer_that_is_written_back(save, tmp_path, text, name):
    baat.write(baat.read(save(text, "gold.txt")), tmp_path / name)
    corpus = baat.read(tmp_path / name)
    assert corpus.forms.tolist() == ["Awa", "dem"]
    assert corpus.tags.tolist() == ["PROPN", "VERB"]
    assert corpus.layer("ner").tolist() == ["B-PER", ""]
    assert "global.columns" not in "".join(corpus.comments or [])


def test_a_short_row_of_conllu_plus_is_refused_with_its_line(save):
    with pytest.raises(InputError, match="line 3: expected 4 columns but found 3"):
        baat.read(save(PLUS.replace("\t_", "")))


def test_a_further_column_replaces_neither_tags_nor_spacing(save):
    corpus = baat.read(save("word,tag,upos,space\nAwa,PROPN,NOUN,in\ndem,VERB,AUX,out\n", "a.csv"))
    assert (corpus.texts(), corpus.tags.tolist()) == (["Awa dem"], ["PROPN", "VERB"])
    assert corpus.layer("upos").tolist() == ["NOUN", "AUX"]
    assert corpus.layer("space_2").tolist() == ["in", "out"]


def test_a_layer_that_only_a_later_batch_has_is_written(save, tmp_path):
    batches = [baat.read(save("word\ttag\nfas\tNOUN\n")), baat.read(save(TABLE))]
    baat.write(iter(batches), tmp_path / "out.csv")
    assert baat.read(tmp_path / "out.csv").layer("ner").tolist() == ["", "B-PER", ""]


@pytest.mark.parametrize("comment", ["", "# text_en = Awa\n"])
def test_tagged_text_keeps_its_tags_in_a_workbook(save, comment):
    path = save(f"{comment}1\tAwa\t_\tPROPN\t_\t_\t_\t_\t_\t_\n\n", "gold.conllu")
    baat.convert(path, output=path.with_name("out.xlsx"))
    assert baat.read(path.with_name("out.xlsx")).tags.tolist() == ["PROPN"]


def test_translated_text_without_tags_becomes_pairs_in_a_workbook(save):
    path = save("# text_en = Go\n1\tDemal\t_\t_\t_\t_\t_\t_\t_\t_\n\n", "text.conllu")
    baat.convert(path, output=path.with_name("out.xlsx"))
    assert list(baat.read_bitext(path.with_name("out.xlsx")).target) == ["Go"]


@pytest.mark.parametrize("columns", [(TAGS, WORDS), (WORDS, TAGS)])
def test_a_few_tags_in_small_letters_are_found_in_either_column(save, columns):
    corpus = baat.read(save("".join(f"{a}\t{b}\n" for a, b in zip(*columns, strict=True))))
    assert (corpus.forms.tolist(), corpus.tags.tolist()) == (WORDS, TAGS)


@pytest.mark.parametrize("size", [3, 6])
def test_columns_that_cannot_be_told_apart_are_refused(save, size):
    path = save("".join(f"{tag}\t{word}\n" for tag, word in zip(TAGS, WORDS[:size], strict=False)))
    with pytest.raises(InputError, match=r"which column holds the words.*Add a first row"):
        list(read_tagged(path))


@pytest.mark.parametrize("name", ["out.xlsx", "out.tsv"])
def test_the_command_keeps_the_tags_of_translated_text(baat_command, save, tmp_path, name):
    save("# text_en = Awa\n1\tAwa\t_\tPROPN\t_\t_\t_\t_\t_\t_\n\n", "gold.conllu")
    baat_command("convert", "gold.conllu", "-o", name)
    assert baat.read(tmp_path / name).tags.tolist() == ["PROPN"]
