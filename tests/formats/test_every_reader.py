"""Every reader, on files as they are really saved and on damaged ones.

BAAT_FUZZ=2000 tries that many damaged copies of each sample, in place of a few.
"""

import gzip
import os
import random

import pytest
from mutations import mutated
from samples import SAMPLES

from baat.errors import InputError

ROUNDS = int(os.environ.get("BAAT_FUZZ", "20"))
BINARY = ".zip", ".xlsx", ".xls", ".ods", ".docx", ".odt", ".pdf", ".rtf", ".baat"
TEXTS = [name for name in SAMPLES if not name.endswith(BINARY)]
SAVINGS = {
    "CR LF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "CR CR LF": lambda text: text.replace("\n", "\r\r\n").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "two marks": lambda text: f"\ufeff{text}".encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "Windows-1252": lambda text: text.replace("UTF-8", "windows-1252").encode("cp1252"),
    "stale label": lambda text: text.replace("UTF-8", "UTF-16").replace("utf-8", "cp1250").encode(),
    "stale code page": lambda text: text.replace("UTF-8", "ISO-8859-1").encode(),
    "Ctrl-Z": lambda text: f"{text}\x1a".encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("name", TEXTS)
def test_however_it_is_saved(saved, name):
    data, read = SAMPLES[name]
    expected = read(saved(data, name))
    assert expected
    for how, save in SAVINGS.items():
        if how != "Ctrl-Z" or not data.startswith(b"<?xml"):  # XML forbids it, and is refused.
            assert read(saved(save(data.decode()), name)) == expected, how


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_is_read_or_refused_in_one_line(saved, name):
    data, read = SAMPLES[name]
    for seed in range(ROUNDS):
        refusal = name
        try:
            read(saved(mutated(data, random.Random(f"{name} {seed}")), name))
        except InputError as error:
            refusal = str(error)
        assert name in refusal
        assert "\n" not in refusal
        assert len(refusal) < 1200


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("tagset.tsv", "\n" * 250_000 + "N\tnom\n"),
        ("toolbox.txt", "\\tx " + "ŋa " * 30_000 + "\n\\ps  " + "n " * 30_001 + "\n"),
    ],
    ids=["blank lines", "long line"],
)
def test_what_would_take_hours_if_read_over_and_over(saved, name, content):
    assert SAMPLES[name].read(saved(content, name))
