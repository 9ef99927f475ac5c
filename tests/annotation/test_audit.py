import json

import numpy as np
import pytest
import toy

import baat
from baat import Corpus, InputError
from baat.annotation.audit import audit
from baat.corpus import Layer


def changed(corpus, tags, layer="upos"):
    column = corpus.layer(layer).tolist()
    return corpus.with_layers(**{layer: Layer.of(tags.get(n, t) for n, t in enumerate(column))})


def test_planted_errors_come_first_on_any_number_of_threads():
    gold = toy.corpus(300)
    nouns = np.flatnonzero(gold.tags.where("NOUN".__eq__))[::40].tolist()
    noisy = changed(gold, dict.fromkeys(nouns, "VERB"))
    found = audit(noisy, top=len(nouns), threads=1)
    assert sorted(it.index for it in found.suspects) == nouns
    assert {(it.tag, it.suggestion) for it in found.suspects} == {("VERB", "NOUN")}
    assert found == audit(noisy, top=len(nouns), threads=2)


def test_identical_contexts_name_their_rival():
    tags = [["A", "B", "C"]] * 3 + [["A", "C", "C"]]
    first, *_ = audit(Corpus.from_sentences([["x", "y", "z"]] * 4, tags)).suspects
    assert (first.index, first.suggestion, first.rivals, first.allies) == (10, "B", 3, 0)
    assert (first.place.context, first.rival.sentence) == ("x [y] z", 1)
    assert "same neighbours elsewhere: 3 B, 0 C" in first.reason


def test_untagged_words_are_context_only():
    gold = toy.corpus(100)
    found = audit(changed(gold, {**dict.fromkeys(range(30), ""), gold.size - 1: "NOUN"}))
    assert (found.words, found.suspects[0].index) == (gold.size - 30, gold.size - 1)
    assert min(it.index for it in found.suspects) >= 30


def test_levels_choose_the_column():
    gold = toy.corpus(100)
    last = gold.size - 1
    assert audit(changed(gold, {last: "V"}, "xpos"), level="xpos").suspects[0].suggestion == "$"
    first = audit(changed(gold, {last: "Tense=Past"}, "feats"), level="feats").suspects[0]
    assert (first.tag, first.suggestion) == ("PUNCT|Tense=Past", "PUNCT")


def test_too_little_to_audit():
    with pytest.raises(InputError, match="two tagged sentences"):
        audit(toy.corpus(1))
    with pytest.raises(InputError, match="no tagged words"):
        audit(Corpus.from_sentences([["a"], ["b"]]))
    assert audit(Corpus.from_sentences([["a"], ["b"]], [["N"], ["N"]])).suspects == []


def test_command_names_the_file_and_line(baat_command, tmp_path):
    second = toy.corpus(50, seed=1)
    stop = len(second[0])
    baat.write(toy.corpus(100), "a.conllu")
    baat.write(changed(second, {stop - 1: "VERB"}), "b.tsv")
    shown = baat_command("audit", "a.conllu", "b.tsv").stdout
    assert shown.startswith(f"b.tsv, line {stop}: VERB -> PUNCT")
    found = baat_command("audit", "a.conllu", "b.tsv", "-n", 1, "--json", "-o", "out.tsv").stdout
    assert [it["place"]["line"] for it in json.loads(found)["suspects"]] == [stop]
    rows = (tmp_path / "out.tsv").read_text(encoding="utf-8").splitlines()
    assert rows[1].startswith(f"b.tsv\t1\t{stop}\t")
