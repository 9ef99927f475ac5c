"""Messages keep their parts, and every one that a page can show can be translated."""

import errno
import pickle
import re

import numpy as np
import pytest

from baat.corpus import Corpus, Tagset
from baat.corpus.search import search
from baat.errors import InputError, system_cause
from baat.formats import read
from baat.messages import MAX_PART, Message, Technical, either
from baat.storage import InputFile
from tools import library_messages

ONLY_FOR_COMMANDS = re.compile(r"--[a-z]|\bpip\b|`baat|: baat [a-z]+ [-A-Z]")
SOURCES = {
    name: path.read_text(encoding="utf-8") for name, path in library_messages.modules().items()
}


def test_an_error_keeps_its_parts_and_its_place():
    error = InputError(Message("{word!r} has no tag.", word="kër"), "gold.tsv", 12)
    assert str(error) == "gold.tsv, line 12: 'kër' has no tag."
    assert (error.message.parts, error.file, error.line) == ({"word": "kër"}, "gold.tsv", 12)


@pytest.mark.parametrize("text", ["{word}", "{", "100 %s }", "{0.__class__}", "two\nlines"])
def test_finished_text_stays_as_it_is(text):
    assert str(InputError(text)) == text
    assert str(InputError(text, "a{b}.txt", 3)) == f"a{{b}}.txt, line 3: {text}"


def test_a_part_is_never_read_as_a_template():
    inner = Message("{word} and {other}", word="{other}", other="%s")
    assert str(Message("See {inner}.", inner=inner) + Message("{a}")) == "See {other} and %s. {a}"


def test_lists_numbers_and_choices():
    message = Message("{tags}: {count:,}", tags={"N": 1, "V": 2}, count=np.int32(1234))
    assert str(message) == "N, V: 1,234"
    assert type(message.parts["count"]) is int
    assert str(either(["a", "b", "c"])) == "a or b or c"


def test_a_part_is_one_line_of_bounded_length():
    for part in "a\n" * 100_000, map(str, range(100_000)):
        shown = str(Message("{part}", part=part))
        assert "\n" not in shown
        assert "…" in shown
        assert len(shown) < MAX_PART + 10


def test_the_command_line_prints_its_own_advice():
    advice = Technical("Use --encoding.", elsewhere=Message("Save it as UTF-8."))
    assert str(Message("Bad.") + advice) == "Bad. Use --encoding."
    assert str(system_cause(OSError(errno.ENOSPC, "No space left"))) == "No space left"


@pytest.mark.parametrize(
    "fail",
    [
        lambda: search(Corpus.from_lines(["Dem na"]), "[tag"),
        lambda: Tagset.from_state({"tags": {"N": {"upos": "NUON"}}}),
        lambda: read(InputFile.of("gold.conllu", b"1\tDem\n"), format="conllu"),
    ],
)
def test_errors_come_back_whole_from_a_worker(fail):
    with pytest.raises(InputError) as caught:
        fail()
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), str(copy), vars(copy)) == (
        caught.type,
        str(caught.value),
        vars(caught.value),
    )


def test_no_message_hides_its_english_from_the_catalogue():
    found = {name: library_messages.untranslatable(code) for name, code in SOURCES.items()}
    assert len(found) > 200
    assert {name: lines for name, lines in found.items() if lines} == {}


@pytest.mark.parametrize(
    "code",
    [
        'raise InputError(f"{word} is wrong.")',
        'raise file.error("this is wrong." + advice, line)',
        'cause = "this is wrong."; raise file.error(cause)',
        'raise InputError("this is wrong." if word else "this is empty.")',
        "raise InputError(str(error), name)",
        'notes.warning("%s is wrong.", word)',
        'notes.info("{} is wrong.".format(word))',
        'kind = "a tagger"; Message("this is {kind}.", kind=kind)',
        'Message("{file} is wrong.", file=name or "the text")',
        'track(steps, f"Reading {name}")',
    ],
)
def test_hidden_english_is_found(code):
    assert library_messages.untranslatable(f"def work():\n    {code}") == [2]


def test_no_page_advises_an_option_a_command_or_pip():
    templates = [found for code in SOURCES.values() for found in library_messages.templates(code)]
    assert len(templates) > 400
    assert list(filter(ONLY_FOR_COMMANDS.search, templates)) == []
