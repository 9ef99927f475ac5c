"""Searching the parallel corpus."""

from itertools import permutations

from parallel_corpus import Corpus

import baat
from baat.web.parallel.screens.browser import concordance

WORDS = {"chien": "xaj", "chat": "muus", "eau": "ndox", "lait": "meew", "<i>": "buur"}
ROWS = [(" ".join(row), " ".join(map(WORDS.get, row))) for row in permutations(WORDS, 3)]


def test_pairs_are_searched_and_counted_as_in_the_library(person, run_jobs, monkeypatch, contexts):
    monkeypatch.setattr(concordance, "PATIENCE", None)
    corpus = Corpus(person("manager"), run_jobs)
    assert "no sentence pairs" in corpus.manager.get("sentences/search/?q=a").text
    corpus.pairs_file("fr", "wo", *ROWS[:12], domain="laws")
    corpus.pairs_file("fr", "wo", *ROWS[12:], domain="tales")
    wolof = corpus.project.languages.get(code="wo").pk

    def search(pattern="xaj", **options):
        return corpus.manager.get("sentences/search/", {"q": pattern, "language": wolof, **options})

    page = search()
    assert "<mark>chien</mark> chat &lt;i&gt;" in page.text
    matches = baat.search(baat.Bitext(*zip(*ROWS, strict=True)), "xaj", language="target")
    assert [line[1] for line in page.context["lines"]] == matches.translated(slice(25))
    counts = search(by="counterpart", per="domain").context["counts"]
    assert [count[:4] for count in counts] == [
        ("laws", "chien", 12, 36),
        ("tales", "chien", 24, 144),
    ]
    assert "logDice" in search(by="collocations", per="document").text
    assert "at character" in search("[word=").text
