"""One function writes everything, and whatever it writes can be seen as a table."""

import pytest

import baat

PAIRS = baat.Bitext(["Il <b>part.", "Viens"], ["Mu dem.", "Ñëwal"], ("fr", "wo"), [0.5, None])
LEXICON = baat.Lexicon.of([("ŋaam", "NOUN"), ("<b>", "SYM")])
TAGSET = baat.Tagset.from_state({"name": "mine", "tags": {"N": "<b>", "V": {"upos": "VERB"}}})


def test_each_kind_comes_back(tmp_path):
    baat.write(PAIRS, tmp_path / "pairs.tmx")
    baat.write(LEXICON, tmp_path / "words.xlsx")
    baat.write(TAGSET, tmp_path / "tags.toml")
    assert list(baat.read_bitext(tmp_path / "pairs.tmx").target) == PAIRS.target
    assert baat.read_lexicon(tmp_path / "words.xlsx") == baat.read_lexicon([LEXICON]) == LEXICON
    assert baat.read_tagset(tmp_path / "tags.toml") == TAGSET


@pytest.mark.parametrize("content", [PAIRS, LEXICON, TAGSET])
@pytest.mark.parametrize(("name", "format"), [("a.conllu", None), ("a.txt", "conllu")])
def test_an_unsuitable_format_is_refused(tmp_path, content, name, format):
    with pytest.raises(baat.InputError):
        baat.write(content, tmp_path / name, format)
    assert not (tmp_path / name).exists()


@pytest.mark.parametrize(
    ("content", "first"),
    [
        (PAIRS, {"source": "Il <b>part.", "target": "Mu dem.", "confidence": 0.5}),
        (LEXICON, {"word": "<b>", "tag": "SYM", "weight": 1.0, "kind": "complete"}),
        (TAGSET, {"tag": "N", "description": "<b>", "examples": "", "class": "", "upos": ""}),
    ],
)
def test_tables_for_pandas_and_notebooks(content, first):
    assert content.to_pandas().iloc[0].to_dict() == first
    assert "&lt;b&gt;" in content._repr_html_()
    assert "<b>" not in content._repr_html_()


def test_a_notebook_shows_only_the_first_rows():
    page = baat.Bitext(["a"] * 500, ["b"] * 500)._repr_html_()
    assert (page.count("<td>a<"), "500 pairs" in page, "first 10" in page) == (10, True, True)


def test_convert_needs_a_format_and_a_file_for_a_workbook(tmp_path):
    baat.write(PAIRS, path := tmp_path / "pairs.tmx")
    with pytest.raises(baat.InputError, match="give `to=`"):
        baat.convert(path)
    with pytest.raises(baat.InputError, match="name the file to write"):
        baat.convert(path, to="xlsx")
    with pytest.raises(baat.InputError, match="need each other"):
        baat.convert(path, to="eaf")
    assert baat.convert(path, to="text", language="wo") == "Mu dem.\nÑëwal\n"


def test_results_about_a_corpus_in_memory(tmp_path):
    gold = baat.Corpus.from_sentences([["Dem", "na", "."]], [["V", "<i>", "V"]])
    sizes, conformity = baat.stats(gold, language="wo"), baat.check_tagset(TAGSET, gold)
    assert sizes.to_pandas().iloc[0].tolist() == ["-", "wo", 1, 3, 2, 2, 2.0]
    assert conformity.to_pandas()[["tag", "word"]].to_numpy().tolist() == [["<i>", "na"]]
    description = baat.show_tagset(baat.infer_tagset(gold), "<i>")
    assert description.to_pandas()["examples"].tolist() == ["na"]
    for result in conformity, description:
        baat.write(result, tmp_path / "report.html")
        page = (tmp_path / "report.html").read_text("utf-8")
        assert ("&lt;i&gt;" in page, "<i>" in page) == (True, False)
