import gzip
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from baat.cli import main

FRENCH = ["Marie voit Pierre.", "", "Pierre dort.", "Marie"]
WOLOF = ["Mari gis Piyeer.", "", "Piyeer nelaw.", ""]
LINKS = "0-0 1-1 2-2 3-3\n\n0-0 1-1 2-2\n\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("fr.txt", FRENCH)
    write("wo.txt", WOLOF)


def write(name, lines):
    Path(name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def run(*arguments):
    return CliRunner().invoke(main, ["align", "words", *arguments], catch_exceptions=False)


def test_a_line_of_links_for_each_line():
    result = run("fr.txt", "wo.txt")
    assert result.stdout == LINKS
    assert "one side empty get no links: 1, the first on line 4" in result.stderr


@pytest.mark.parametrize("form", ["{}\t{}\n", "{} ||| {}\r\n", "{}|||{}\n", "{}\t{}\tMAT 1:1\n"])
def test_both_languages_in_one_file(form):
    Path("both.gz").write_bytes(gzip.compress("".join(map(form.format, FRENCH, WOLOF)).encode()))
    assert run("both.gz").stdout == LINKS


def test_tokens_and_confidence():
    lines = run("fr.txt", "wo.txt", "--tokens", "--confidence").stdout.split("\n")
    assert re.fullmatch(r"Pierre dort \.\tPiyeer nelaw \.\t(\d-\d:[01]\.\d\d ?){3}", lines[2])
    assert lines[3] == "Marie\t\t"


def test_pretokenized_text_is_cut_at_spaces_only():
    assert run("fr.txt", "wo.txt", "--pretokenized").stdout == "0-0 1-1 2-2\n\n0-0 1-1\n\n"


def test_a_higher_threshold_drops_links():
    assert len(run("fr.txt", "wo.txt", "--threshold", "0.99").stdout) < len(LINKS)


def test_a_long_line_is_reported_and_keeps_its_place():
    write("long.txt", ["a", " ".join(map(str, range(1030))), "b"])
    result = run("long.txt", "long.txt", "--pretokenized", "--effort", "quick")
    first, long, last = result.stdout.splitlines()
    assert first == last == "0-0"
    assert "1029-1029" in long.split()
    assert "aligned in pieces: 1, the first on line 2" in result.stderr


@pytest.mark.parametrize(
    ("lines", "other", "message"),
    [
        (["a", "b"], ["fr.txt"], "bad.txt has 2 lines but fr.txt has 4"),
        ([], ["fr.txt"], "bad.txt: this file is empty"),
        (["", " "], [], "bad.txt: this file is empty"),
        (["a\tb", "c d"], [], "bad.txt, line 2: expected 2 columns but found 1"),
        (["a ||| b", "c ||| d ||| e"], [], "bad.txt, line 2: expected 2 columns but found 3"),
        (["one language"], [], "bad.txt, line 1: expected 2 columns"),
        (["a\t", "\tb"], [], "bad.txt: no line has words in both languages"),
        (["a"], ["missing.txt"], "missing.txt: cannot be read"),
    ],
)
def test_bad_input_gets_one_line(lines, other, message):
    write("bad.txt", lines)
    result = run("bad.txt", *other)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr
    assert result.stderr.count("\n") == 1
