import json
from pathlib import Path

import numpy as np
import pytest
import toy

import baat
from baat.corpus import Corpus, Layer
from baat.evaluation.assessment.comparative import analyse
from baat.evaluation.assessment.perplexity import perplexity
from baat.evaluation.assessment.utility import utility


@pytest.fixture(scope="module")
def classes():
    return baat.induce(toy.corpus(400), 10)


@pytest.fixture
def evaluate(baat_command, classes, toy_tagger):
    classes.save("c.baat")
    toy_tagger.save("t.baat")
    baat.write(toy.corpus(200, seed=1), "gold.conllu")
    baat.write(toy.corpus(200, seed=2), "raw.txt", "tokens")
    return lambda *given, **expected: baat_command("evaluate", "c.baat", *given, **expected)


def test_utility_has_the_known_values():
    found = utility(Layer.of("aabcc"), Layer.of([*"NNVV", ""]))
    assert (found.words, found.many_to_one, found.one_to_one) == (4, 1, 0.75)
    assert found.v_measure == pytest.approx(0.8)  # Homogeneity 1, completeness 2/3.
    assert found.same_name is None
    assert utility(Layer.of("abab"), Layer.of("NNVV")).v_measure == pytest.approx(0)
    assert utility(Layer.of("NVVV"), Layer.of("NNVV")).same_name == 0.75


def test_perplexity_nears_that_of_the_source():
    rng = np.random.default_rng(0)
    text, held_out = (
        Corpus.from_sentences([rng.choice([*"abcd"]), rng.choice([*"xy"])] for _ in range(size))
        for size in (3000, 300)
    )
    found = perplexity(text, Layer.of("NV" * 3000), held_out)
    assert found.perplexity == pytest.approx((4 * 2 * 1) ** (1 / 3), rel=0.01)
    assert found.without_classes > 1.5 * found.perplexity
    assert found.unknown == 0
    assert np.isfinite(perplexity(text, Layer.of("NV" * 3000), Corpus.from_text("z")).perplexity)


def test_analysis_lists_words_and_contexts():
    corpus = Corpus.from_sentences([["the", "dog", "runs"], ["the", "cat"]])
    found = analyse(corpus, Layer.of("12212"), Layer.of("DNVDN"))
    assert found.discovered == pytest.approx(2 / 3)
    assert (found.tags["N"].classes, found.tags["V"].classes) == (["2"], [])
    assert found.tags["N"].instances.found == ["dog", "runs", "cat"]
    assert found.tags["N"].bigrams.manual == ["the _"]
    assert found.tags["N"].bigrams.overlap == pytest.approx(2 / 3)
    assert found.tags["D"].trigrams.manual == ["¶ _ dog", "¶ _ cat"]


def test_classes_are_scored_by_many_to_one_at_every_level(evaluate):
    found = json.loads(evaluate("gold.conllu", "--json").stdout)
    levels = found["systems"]["c.baat"]["utility"]
    assert list(levels) == ["upos", "xpos", "universal"]
    assert found["accuracy"] == levels["upos"]["many_to_one"] > 0.8


def test_one_report_compares_both_and_their_combination(evaluate):
    outputs = [
        part for name in ("html", "json", "csv", "md", "tex") for part in ("-o", f"r.{name}")
    ]
    printed = evaluate("gold.conllu", "--with", "t.baat", "--text", "raw.txt", *outputs).stdout
    systems = json.loads(Path("r.json").read_text(encoding="utf-8"))["systems"]
    assert list(systems) == ["c.baat", "t.baat", "combination"]
    assert systems["combination"]["utility"]["upos"]["same_name"] > 0.9
    for text in printed, Path("r.html").read_text(encoding="utf-8"):
        assert all(it in text for it in ("V-measure", "Perplexity", "combination: trigrams"))


def test_perplexity_and_exemplars_need_no_gold(evaluate):
    Path("e.tsv").write_text("tag\texamples\nADP\tci\nDET\tbi la\n", encoding="utf-8")
    modes = "--mode", "perplexity", "--mode", "comparative"
    found = json.loads(evaluate("raw.txt", *modes, "--exemplars", "e.tsv", "--json").stdout)
    assert found["discovered"] == 1
    assert found["perplexity"] < found["systems"]["c.baat"]["perplexity"]["without_classes"]
    assert "no tags" in evaluate("raw.txt", status=1).stderr
    Path("short.txt").write_text("Benn baat.", encoding="utf-8")
    assert "at least 10 sentences" in evaluate("short.txt", *modes[:2], status=1).stderr
