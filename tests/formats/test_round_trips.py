"""What baat writes, it reads back, finding the format by itself where a file can show it."""

from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from baat.corpus import Corpus, Lexicon
from baat.corpus.beads import Bead
from baat.corpus.lexicon import KINDS, Entry
from baat.corpus.verses import parse
from baat.formats import read, tables, write
from baat.formats.beads import read_beads, render_beads
from baat.formats.bitexts import read_bitext, write_bitext
from baat.formats.lexicons.reading import read_lexicon, write_lexicon
from baat.formats.tables.writing import unescape_formula, write_table
from baat.formats.task_sheets import TaskRow, read_sheet, write_sheet
from baat.formats.vectors import read_vectors, write_vectors
from baat.storage import InputFile

PIECES = [*"aŋ𞤀ש1\"',;:|/\\_<>&#=+-@~*[](){}.?!", "ẹ́", "a\u00a0b", "_x0041_", "&lt;", "\\v", "NOUN"]
WORDS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map("".join)
TEXTS = st.lists(WORDS, min_size=1, max_size=3).map(" ".join)
TAGS = st.sampled_from(["NOUN", "VERB", "PUNCT"])
SHEETS = ["tsv", "csv", "xlsx"]
quick = settings(max_examples=25)


def some(*strategies):
    return st.lists(st.tuples(*strategies), min_size=1, max_size=4)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("round-trips")


@pytest.mark.parametrize(
    "format", ["conllu", "columns", "csv", "vertical", "slash", "underscore", "preannotated"]
)
@quick
@given(st.lists(some(WORDS, TAGS), min_size=1, max_size=3))
def test_tagged_text(folder, format, sentences):
    words, tags = ([[pair[n] for pair in sentence] for sentence in sentences] for n in (0, 1))
    write(Corpus.from_sentences(words, tags), folder / "gold", format)
    found = read(folder / "gold", format=format)
    assert [(it.words, it.tags) for it in found] == list(zip(words, tags, strict=True))


@quick
@given(
    st.lists(st.tuples(WORDS, st.sampled_from(["", " ", "  ", "\t", "\n", "\u202f"])), min_size=1)
)
def test_running_text_keeps_its_spacing_through_conllu(folder, pieces):
    text = Corpus.from_text("".join(map("".join, pieces)))
    write(text, folder / "text.conllu")
    found = read(folder / "text.conllu")
    assert found.forms.tolist() == text.forms.tolist()
    assert found.layer("space").tolist() == text.layer("space").tolist()


@pytest.mark.parametrize("format", ["tsv", "usfm", "usfx", "osis"])
@quick
@given(st.tuples(TEXTS, TEXTS, TEXTS))
def test_bibles(folder, format, texts):
    texts = [f"{it} {word}" for it, word in zip(texts, ["na", "bi", "ci"], strict=True)]
    verses = np.array([*map(parse, ["MAT 1:1", "MAT 1:2-3", "JUD 1:4"])], np.int32)
    write(replace(Corpus.from_lines(texts), verses=verses), folder / "bible", format)
    found = read(folder / "bible")
    assert (found.texts(), found.verses.tolist()) == (texts, verses.tolist())


@pytest.mark.parametrize("format", [*SHEETS, "tmx", "xliff", "xliff2", "jsonl"])
@quick
@given(some(TEXTS, TEXTS))
def test_sentence_pairs(folder, format, pairs):
    pairs = [("Il est parti.", "Dem na."), *pairs]
    write_bitext(pairs, path := folder / f"pairs.{format}", format, languages=("fr", "wo"))
    assert [pair[:2] for pair in read_bitext(path)] == pairs


@pytest.mark.parametrize("suffix", SHEETS)
@quick
@given(some(TEXTS, TEXTS | st.just("") | TEXTS.map("a\n".__add__)))
def test_tables(folder, suffix, rows):
    write_table(path := folder / f"table.{suffix}", rows := [("word", "comment"), *rows])
    found = [row.cells for row in tables.rows(InputFile.at(path))]
    if suffix == "xlsx":
        assert [(a, b or "") for a, b in found] == rows
    else:
        assert [tuple(map(unescape_formula, cells)) for cells in found] == rows


def test_another_library_reads_our_workbook(folder):
    rows = [("word", "count", "tag"), ("=1+1", 3, ""), (" <é> ", np.float32(0.5), "#N/A")]
    write_table(folder / "own.xlsx", [*rows, ("a", float("nan"), "b")], {"tag": {"N": "noun"}})
    book = openpyxl.load_workbook(folder / "own.xlsx")
    sheet = book.active
    assert list(sheet.values) == [rows[0], ("=1+1", 3, None), rows[2], ("a", None, "b")]
    assert (sheet["A2"].data_type, sheet["A2"].font.b, sheet["C2"].number_format) == (
        "s",
        True,
        "@",
    )
    (rule,) = sheet.data_validations.dataValidation
    assert (str(rule.sqref), rule.formula1) == ("C2:C4", "'tag list'!$A$2:$A$2")
    assert list(book["tag list"].values) == [("tag", "description"), ("N", "noun")]


@pytest.mark.parametrize("suffix", [*SHEETS, "lift"])
@quick
@given(some(WORDS, TAGS, st.sampled_from(KINDS)))
def test_lexicons(folder, suffix, entries):
    lexicon = Lexicon.of(Entry(word, tag, 1.0, kind) for word, tag, kind in entries)
    write_lexicon(lexicon, path := folder / f"words.{suffix}")
    found = read_lexicon(path)
    assert {(it.word, it.tag, it.kind) for it in found} == {
        (it.word, it.tag, it.kind) for it in lexicon
    }


@pytest.mark.parametrize("suffix", SHEETS)
@quick
@given(some(TEXTS, TEXTS))
def test_translators_sheets(folder, suffix, pairs):
    lines = [TaskRow(number, "0000abcd", *pair) for number, pair in enumerate(pairs)]
    write_sheet(path := folder / f"task.{suffix}", lines)
    assert [it._replace(line=0) for it in read_sheet(InputFile.at(path))] == lines


@quick
@given(some(WORDS, st.floats(-9, 9), st.floats(-1e6, 1e6)))
def test_vectors(folder, rows):
    words, matrix = [row[0] for row in rows], np.array([row[1:] for row in rows], np.float32)
    write_vectors(folder / "words.vec", words, matrix)
    found = read_vectors(folder / "words.vec")
    assert found == (words, pytest.approx(matrix, rel=1e-4))


SIDES = st.lists(st.integers(0, 9999), max_size=3).map(tuple)


@quick
@given(some(SIDES, SIDES))
def test_beads(folder, sides):
    beads = [Bead(*pair) for pair in [((0,), (0,)), *filter(any, sides)]]
    (folder / "beads.tsv").write_text("".join(render_beads(beads)), encoding="utf-8")
    assert read_beads(folder / "beads.tsv") == beads
