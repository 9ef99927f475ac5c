import json
from pathlib import Path

import pytest
import toy

import baat

PAIRS = baat.Bitext(*map(list, zip(*toy.pairs(60), strict=True)))


@pytest.fixture
def files(baat_command):
    for name, lines in ("source.txt", PAIRS.source), ("target.txt", PAIRS.target):
        Path(name).write_text("\n".join(lines) + "\n", "utf-8")
    return "source.txt", "target.txt"


def test_word_links_are_saved_as_the_command_prints_them(baat_command, files):
    printed = baat_command("align", "words", *files, "--tokens", "--confidence").stdout
    baat.align_words(PAIRS).save("links.tsv", tokens=True, confidence=True)
    assert Path("links.tsv").read_text("utf-8") == printed


def test_the_table_of_links_agrees_with_the_pharaoh_lines():
    alignment = baat.align_words(PAIRS)
    expected = []
    for pair, line in enumerate(alignment.lines(tokens=True)):
        source, target, links = (cell.split() for cell in line.split("\t"))
        for link in links:
            ours, theirs = map(int, link.split("-"))
            expected.append((pair, ours, theirs, source[ours], target[theirs]))
    assert expected
    assert [row[:5] for row in alignment.report().rows[1:]] == expected


@pytest.mark.parametrize(("name", "format"), [("a.tsv", None), ("a.tmx", None), ("a.txt", "beads")])
def test_sentence_pairs_are_saved_as_the_command_writes_them(baat_command, files, name, format):
    options = ["--to", format] if format else []
    baat_command(
        "align", "sentences", *files, "--presplit", "--languages", "fr", "wo", *options, "-o", name
    )
    alignment = baat.align_sentences(*files, presplit=True, languages=("fr", "wo"))
    alignment.save(f"python-{name}", format)
    assert Path(f"python-{name}").read_bytes() == Path(name).read_bytes()


def test_gold_beads_give_a_score_and_known_pairs_may_be_in_memory(files):
    Path("gold.tsv").write_text("".join(f"{n}\t{n}\n" for n in range(60)), "utf-8")
    alignment = baat.align_sentences(*files, presplit=True, gold="gold.tsv", bitext=PAIRS)
    assert alignment.pairs.target == PAIRS.target
    assert json.loads(alignment.to_json())["score"]["f1"] == 1
    assert "Strict F1 1.000" in str(alignment)
