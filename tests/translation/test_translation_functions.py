import subprocess
import sys
from pathlib import Path

import pytest
import toy

import baat
from baat import translation

PAIRS = baat.Bitext(*map(list, zip(*toy.pairs(120), strict=True)))


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("translator") / "model.baat"
    baat.train_translator(PAIRS).save(path)
    return path


def test_a_file_and_a_list_of_lines_are_translated_as_the_command_does(baat_command, model):
    lines = [PAIRS.source[0], "", PAIRS.source[1]]
    Path("text.txt").write_text("\n".join(lines), "utf-8")
    printed = baat_command("mt", "translate", model, "text.txt").stdout
    assert printed.count("\n") == 3
    assert baat.translate(model, Path("text.txt")) == printed
    assert baat.translate(translation.load(model), lines) == printed


def test_a_score_has_a_row_for_the_model_and_one_for_copying(model):
    score = baat.score_translator(model, PAIRS)
    assert score.report().rows == [
        ("system", "bleu", "chrf"),
        ("phrase", *score.model),
        ("copying the source", *score.copy),
    ]
    assert score.model.chrf > score.copy.chrf
    assert score.text() == str(score)


def test_the_dictionary_is_written_as_the_command_writes_it(baat_command, model):
    baat_command("mt", "dictionary", model, "-o", "command.tsv")
    baat.write(dictionary := baat.translator_dictionary(model), "python.tsv")
    assert dictionary.entries
    assert Path("python.tsv").read_bytes() == Path("command.tsv").read_bytes()


def test_the_phrase_method_refuses_neural_settings():
    with pytest.raises(baat.InputError, match="only for neural methods: epochs, layers"):
        baat.train_translator(PAIRS, epochs=2, layers=1)


def test_help_lists_the_methods_without_loading_numpy():
    code = (
        "import sys; from baat.cli import main;"
        "main(['mt', 'train', '--help'], standalone_mode=False);"
        "assert not {'numpy', 'torch'} & sys.modules.keys()"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    assert b"bilstm-attention" in done.stdout
