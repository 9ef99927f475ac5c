"""An output's name decides its format, and no command replaces a model or a filled sheet."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import toy
from cli.test_outputs import STORED, WRITERS, arguments, kinds, outputs

import baat
from baat.cli.options import OUTPUT
from baat.cli.output_types import output_type_of
from baat.corpus import Lexicon, Tagset
from baat.errors import InputError
from baat.formats.bitexts import write_bitext
from baat.formats.lexicons.reading import write_lexicon
from baat.formats.tables.writing import write_table
from baat.formats.tagsets import write_tagset
from baat.storage import container

EVERY_OUTPUT = [
    pytest.param(name, param, id=f"{name} {param.opts[-1]}")
    for name, command in WRITERS.items()
    for param in outputs(command)
    if OUTPUT in kinds(param) or name == "extract"
]
QUESTIONS = ["sentence", "position", "before", "word", "after", "guess", "tag"]
FILLED = {
    "questions": [QUESTIONS, [1, 1, "", "la", "", "DET", ""], [2, 1, "", "bi", "", "X", "DET"]],
    "in French": [
        ["Mes réponses", "", "", ""],
        ["phrase", "position", "mot", "réponse"],
        [1, 1, "la", "DET"],
    ],
    "classes": [["class", "count", "words", "tag"], ["C1", 3, "la bi", "DET"]],
    "proposals": [["word", "tag", "accept"], ["la", "DET", "yes"]],
    "affixes": [["affix", "tag"], ["-oon", "VERB"]],
    "task": [["id", "source", "translation", "comment"], ["s1x00000000", "Oui.", "Waaw.", ""]],
    "batch": [["sentence", "word", "tag"], [1, "la", "DET"]],
}


def refusal(baat_command, name, param, output):
    """The inputs do not exist, so the refusal must come before the work."""
    line = arguments(WRITERS[name], {param: output})
    return baat_command(*name.split(), *line, status=1).stderr


@pytest.mark.parametrize(("name", "param"), EVERY_OUTPUT)
def test_a_name_that_promises_another_format_is_refused(baat_command, name, param):
    for output in "out.pdf", "out.ODS", "out.usx.gz":
        assert "cannot be written as a" in refusal(baat_command, name, param, output)


@pytest.mark.parametrize(("name", "param"), EVERY_OUTPUT)
def test_no_model_or_filled_sheet_is_replaced(baat_command, name, param):
    kind = "" if name == "extract" else output_type_of(name, param).kind
    container.save("model.old", "tagger" if kind == "translator" else "translator", {})
    write_table("sheet.old", FILLED["classes"])
    assert "would be lost" in refusal(baat_command, name, param, "model.old")
    assert "already has answers" in refusal(baat_command, name, param, "sheet.old")


@pytest.mark.parametrize(
    "line",
    [
        "mt dictionary mt.baat -o out.lift",
        "preannotate a.txt --model my.baat -o out.conllu",
        "tag my.baat a.txt -o other.baat",
        "tag my.baat a.txt --to slash -o out.conllu",
        "tag my.baat a.eaf --to eaf -o out.flextext",
        "align tags a.txt b.txt -o out.xlsx",
        "align sentences a.txt b.txt --to tsv -o out.xlsx",
        "check a.txt --fix -o out.conllu",
        "info my.baat --to json -o out.md",
        "train a.txt -o out.conllu",
    ],
)
def test_a_format_that_the_command_does_not_write_is_refused(baat_command, line):
    assert "cannot be written as a" in baat_command(*line.split(), status=1).stderr


@pytest.mark.parametrize(
    ("write", "name"),
    [
        *(
            (lambda path: baat.write(toy.corpus(2), path), f"x.{end}")
            for end in ("eaf", "flextext")
        ),
        (lambda path: baat.write(toy.corpus(2), path), "x.usfm"),
        (lambda path: baat.write(toy.corpus(2), path), "x.xml"),
        (lambda path: baat.write(toy.corpus(2), path, "xlsx"), "x.txt"),
        (lambda path: baat.write(toy.corpus(2), path, "slash"), "x.csv"),
        (lambda path: write_bitext([("a", "b")], path), "x.conllu"),
        (lambda path: write_bitext([("a", "b")], path, "tmx"), "x.xliff"),
        (lambda path: write_table(path, [["a"]]), "x.lift"),
        (lambda path: write_lexicon(Lexicon(), path), "x.tmx"),
        (lambda path: write_tagset(Tagset.built_in("upos"), path), "x.xlsx"),
    ],
)
def test_the_library_refuses_a_wrong_name(tmp_path, write, name):
    with pytest.raises(InputError, match=name):
        write(tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "start"), [("a.usfm", "\\id MRK"), ("a.tsv", "MRK 1:1\t"), ("a.osis", "<osis")]
)
def test_batches_of_a_bible_are_written_as_verses(tmp_path, gospel, name, start):
    baat.write(iter([replace(gospel.select(range(3)), layers={})]), tmp_path / name)
    assert (tmp_path / name).read_text("utf-8").startswith(start)


@pytest.fixture
def gold(baat_command, toy_tagger):
    toy_tagger.save("my.baat")
    baat.write(toy.corpus(30), "gold.conllu")


@pytest.mark.parametrize("suffix", ["xlsx", "csv", "tsv"])
@pytest.mark.parametrize("sheet", FILLED)
def test_every_kind_of_filled_sheet_is_kept(baat_command, sheet, suffix):
    write_table(name := f"mine.{suffix}", FILLED[sheet])
    result = baat_command("search", "la", "gold.conllu", "-o", name, status=1)
    assert "already has answers" in result.stderr


@pytest.mark.parametrize("line", ["tag my.baat gold.conllu", "audit gold.conllu"])
def test_answers_are_kept_but_an_unfilled_sheet_is_replaced(baat_command, gold, line):
    write_table("filled.xlsx", FILLED["questions"])
    write_table("unfilled.xlsx", FILLED["questions"][:2])
    assert "has answers" in baat_command(*line.split(), "-o", "filled.xlsx", status=1).stderr
    for _ in range(2):  # It also replaces its own last output.
        baat_command(*line.split(), "-o", "unfilled.xlsx")


@pytest.mark.parametrize("stored", ["format1-vectors.vec", "format1-backup.zip"])
def test_vectors_and_backups_are_kept(baat_command, gold, stored):
    shutil.copy(STORED / stored, "mine")
    assert "would be lost" in baat_command("train", "gold.conllu", "-o", "mine", status=1).stderr


def test_a_tagger_replaces_a_tagger(baat_command, gold):
    before = Path("my.baat").read_bytes()
    baat_command("train", "gold.conllu", "--method", "baseline", "-o", "my.baat")
    assert Path("my.baat").read_bytes() != before


@pytest.mark.parametrize(
    ("given", "output", "format"),
    [
        ("gold.conllu", "out.vrt", "vertical"),
        ("gold.conllu", "out.tsv", "columns"),
        ("gold.conllu", "out.csv.gz", "csv"),
        ("gold.conllu", "out.xlsx", "xlsx"),
        ("bible.usfm", "out.tsv", "tsv"),
        ("bible.usfm", "out.usfx", "usfx"),
        ("bible.usfm", "out.conllu", "conllu"),
        ("pairs.tmx", "out.tsv", "tsv"),
        ("pairs.tmx", "out.xlf", "xliff"),
    ],
)
def test_convert_takes_the_format_from_the_name(baat_command, gospel, given, output, format):
    baat.write(toy.corpus(5), "gold.conllu")
    baat.write(replace(gospel.select(range(3)), layers={}), "bible.usfm")
    write_bitext(toy.pairs(3), "pairs.tmx", languages=("fr", "wo"))
    baat_command("convert", given, "-o", output)
    baat_command("convert", given, "--to", format, "-o", f"stated-{output}")
    if format == "xlsx":
        assert baat.read(output).tags.tolist() == toy.corpus(5).tags.tolist()
    else:
        assert Path(output).read_bytes() == Path(f"stated-{output}").read_bytes()


@pytest.mark.parametrize("output", [[], ["-o", "out.txt"]])
def test_convert_asks_for_a_format_that_no_name_says(baat_command, output):
    assert "give --to" in baat_command("convert", "a.txt", *output, status=2).stderr


def test_pairs_do_not_replace_tagged_words(baat_command):
    write_table("batch.csv", FILLED["batch"])
    write_bitext(toy.pairs(3), "pairs.tsv")
    result = baat_command("convert", "pairs.tsv", "-o", "batch.csv", status=1)
    assert "already has answers" in result.stderr
