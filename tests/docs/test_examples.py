"""Every command line in the manual and in ``--help`` is run, in a folder of its own.

A line that names a new file fails until example_files.py can make that file.
"""

import importlib.util
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir
from itertools import pairwise
from pathlib import Path

import click
import pytest
from collection.test_crawl import page
from collection.test_fetch import CATALOGUE, EBIBLE, ROWS, catalogue, ok, site  # noqa: F401
from docs.example_files import copy_to_here, made
from docs.test_manual import fault
from manual import PAGES, ROOT, arguments, commands, mentions

from baat.cli import main
from tools.commands import PAGE, contexts

# test_tutorials.py follows these from their first line to their last.
FOLLOWED = "start/demarrage.md", "start/wolof.md", "start/gikuyu.md", "start/french-wolof.md"
LEFT_OUT = {PAGE, ROOT / "CHANGELOG.md", *(ROOT / "docs" / name for name in FOLLOWED)}

# In a line with the first words, a name stands for another file than it usually does.
MEANINGS = [
    ("--tagset wolof", "gold.txt", "wolof-tags.txt"),
    ("--tagset mongolian", "gold.txt", "mongolian-tags.txt"),
    ("align tags gold.conllu", "french.txt", "gold.fra.txt"),
    ("train texts/", "texts/", "field-texts"),
    ("batch", "news", "batch-news"),
    ("induce", "news.txt", "long.txt"),
    ("vectors train", "news.txt", "longer.txt"),
    ("topics", "news/", "long"),
    ("topics", "stories/", "long"),
]
# These would take long at full size, or need what not every computer has.
SMALLER = {"--minutes": "0.01", "--ocr-language": "eng"}
NEEDS = {"torch": {"neural", "transformer", "bilstm-attention"}, "tomotopy": {"topics"}}
WRITTEN = "-o", "--sheet", "--dictionary", "--tagged", "--rejected", "--held-out"


def is_whole(words):
    """A mention such as ``baat train --method hmm`` or ``baat evaluate MODEL GOLD`` is no line."""
    has_placeholder = any(word in ("MODEL", "GOLD", "FILE") for word in words)
    return (
        len(words) > 1
        and not has_placeholder
        and not fault(words, whole=True)
        and (not words[1].startswith("--") or "." in " ".join(words))
    )


def all_lines():
    texts = [path.read_text("utf-8") for path in PAGES if path not in LEFT_OUT]
    found = [words for text in texts for words in commands(text)]
    found += [words for text in texts for words in mentions(text) if is_whole(words)]
    helps = [line for context in contexts() for line in context.command.help.splitlines()]
    found += filter(None, map(arguments, helps))
    return sorted(set(map(shlex.join, found)))


def lay_out(line, store):
    """Put in the current folder the files that the line reads."""
    words = shlex.split(line)
    meanings = {name: other for start, name, other in MEANINGS if start in line}
    for before, word in pairwise(words):
        if before in WRITTEN:
            Path(word).parent.mkdir(parents=True, exist_ok=True)
        else:
            copy_to_here(word, store, meanings.get(word))


def parse(words):
    main.get_command(click.Context(main), words[0]).make_context(words[0], words[1:])


def in_a_process(words):
    """Django can be set up only once in a process. A server is stopped when it prints its link."""
    line = [sys.executable, "-m", "baat", *words]
    if words[0] != "serve":
        subprocess.run(line, check=True)
        return
    with subprocess.Popen([*line, "--no-browser", "--port", "0"], stdout=subprocess.PIPE) as server:
        link = server.stdout.readline()
        server.kill()
    assert link.startswith(b"http")


def shorten_training(words, monkeypatch):
    """The lines are run to see that they work, so a few steps of learning are enough."""
    monkeypatch.setattr("baat.induction.classes.STEPS", 5000)
    if "topics" in words:
        monkeypatch.setattr("baat.distribution.topics.SWEEPS", 20)
    if "neural" in words:
        from baat.tagging.neural.tagger import DEFAULT_PLAN

        monkeypatch.setitem(vars(DEFAULT_PLAN), "steps", (2, 2))
        monkeypatch.setitem(vars(DEFAULT_PLAN), "raw_steps", 2)


@pytest.fixture
def follow(baat_command, example_store, request, monkeypatch):
    store = example_store

    def run(line):
        words = shlex.split(line)
        words[1:] = map(SMALLER.get, words[:-1], words[1:])
        for library, signs in NEEDS.items():
            if signs & set(words) and not importlib.util.find_spec(library):
                pytest.skip(f"needs {library}")
        if "--ocr-language" in words and not shutil.which("tesseract"):
            pytest.skip("needs Tesseract")
        if {"--scheduler", "--host", "--serve"} & set(words):
            parse(words)  # They reach beyond this computer, or load a whole New Testament.
            return
        shorten_training(words, monkeypatch)
        lay_out(line, store)
        if words[0] in ("serve", "backup", "restore"):
            in_a_process(words)
            return
        if words[0] in ("fetch", "crawl") or words[:2] == ["bootstrap", "--language"]:
            words = on_the_local_site(words, request.getfixturevalue("site"), store)
        baat_command(*words, input="NOUN\n")
        for before, word in pairwise(words):
            assert before not in WRITTEN or Path(word).exists()

    return run


def on_the_local_site(words, server, store):
    with chdir(store):
        bible = Path(made("my-bible.zip")).read_bytes()
        verses = Path(made("bible.usfm")).read_text("utf-8").splitlines()[-5:]
    server.pages[f"{EBIBLE}/wolNT_usfm.zip"] = ok(bible)
    server.pages[CATALOGUE] = catalogue(
        [(*row[:4], True, True, *row[6:]) for row in ROWS[1:2] + ROWS[3:]]
    )
    server.pages["/"] = page(*(verse.split(maxsplit=2)[2] for verse in verses))
    local = [server.url if "://" in word else word for word in words]
    return local if words[0] == "bootstrap" else [*local, "--delay", "0.001"]


@pytest.mark.parametrize("line", all_lines())
def test_the_line_runs(follow, line):
    follow(line)


@pytest.mark.parametrize(
    "line", ["tag my.baat unheard-of.txt", "tag my.baat story.txt -o a.pdf", "batch --host 1"]
)
def test_a_line_that_cannot_run_is_noticed(follow, line):
    with pytest.raises((AssertionError, click.UsageError)):
        follow(line)


def test_the_followed_pages_are_those_of_the_tutorials_test():
    source = Path(__file__).with_name("test_tutorials.py").read_text("utf-8")
    assert [name for name in FOLLOWED if f'follow("{name}"' not in source] == []
