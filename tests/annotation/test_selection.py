import json
from dataclasses import replace

import pytest
import toy

import baat
from baat import Corpus, InputError
from baat.annotation.selection import METHODS, report_round, select


def text(*sentences):
    return Corpus.from_sentences(map(str.split, sentences))


@pytest.mark.parametrize("method", METHODS)
def test_batches_fill_the_budget_and_are_pretagged(method, toy_tagger):
    gold = toy.corpus(200, seed=5)
    batch = select(Corpus(gold.forms, gold.offsets), 100, model=toy_tagger, method=method)
    assert 96 < batch.words == sum(it.words for it in batch.choices) <= 100
    assert batch.corpus.texts() == gold.select(batch.indices).texts()
    assert toy.accuracy(batch.corpus, gold.select(batch.indices)) > 0.9
    scores = [it.score for it in batch.choices]
    assert scores == sorted(scores, reverse=True)


def test_gold_and_repeats_are_left_out():
    pool = text("Ky'e ba", "ci la", "", "ci la", "ŋa ko")
    batch = select(pool, 99, gold=text("ky’ e ba"))
    assert (sorted(batch.indices), batch.left_out) == ([1, 4], 2)
    with pytest.raises(InputError, match="gold already"):
        select(pool, 99, gold=pool)


def test_gain_wants_new_and_varied_words():
    pool = text("a b c", "c b a", "b a c", "d e f", "g h i", "i h g", "h g i", "g i h")
    chosen = select(pool, 6, gold=text("g", "h", "i")).corpus
    assert sorted(chosen.forms.tolist()) == list("abcdef")


def test_gain_wants_what_the_model_gets_wrong():
    model, pool = baat.train(toy.corpus(6)), toy.corpus(400, seed=3)
    gain, chance = (
        baat.evaluate(model, pool.select(select(pool, 200, model=model, method=by).indices))
        for by in ("gain", "random")
    )
    assert gain.accuracy < chance.accuracy


def test_ratio_ranks_whole_texts():
    dull, rich = text("a a", "a b"), text("a b", "C c d")
    batch = select([dull, rich, rich], 99, method="ratio")
    found = [(it.text, it.types, it.words, it.score) for it in batch.choices]
    assert found == [("text 2", 4, 5, 0.8), ("text 1", 2, 4, 0.5)]
    assert select([dull, rich], 4, method="ratio").indices == [0, 1]
    with pytest.raises(InputError, match="shortest text has 4 words"):
        select([dull, rich], 3, method="ratio")


def test_documents_and_chapters_are_texts(gospel):
    comments = ["# newdoc id = one\n", "", "# newdoc id = two\n"]
    pool = replace(text("a a", "a b", "c d"), comments=comments, name="f")
    assert [it.text for it in select(pool, 9, method="ratio").choices] == ["f, two", "f, one"]
    assert select(gospel, 1500, unit="text").choices[0].text.startswith("toy, MRK ")


def test_a_round_divides_words_as_the_paper_does():
    model = baat.train(
        Corpus.from_sentences([["a", "a", "b"]], [["N", "N", "V"]]), method="baseline"
    )
    found = report_round(model, Corpus.from_sentences([list("abbcc")], [list("NVNNQ")]))
    assert (found.words, found.types, found.tags, found.texts) == (5, 3, 3, 1)
    assert (found.correct, found.mistagged, found.unknown, found.unknown_types) == (2, 1, 2, 1)
    assert found.accuracy == (found.correct + found.guessed) / 5


def test_the_cycle_from_the_command_line(baat_command, toy_tagger):
    toy_tagger.save("m.baat")
    baat.write(toy.corpus(100, seed=7), "pool.txt", "tokens")
    start = "select", "pool.txt", "--pretokenized", "-n", 60
    assert "Chose" in baat_command(*start, "--model", "m.baat", "-o", "one.csv").stdout
    first = baat.read("one.csv")
    second = baat_command(*start, "--gold", "one.csv", "--to", "tokens")
    assert not set(second.stdout.splitlines()) & set(first.texts())
    assert f"gold or repeated: {len(first)} sentences" in second.stderr
    assert json.loads(baat_command(*start, "--json").stdout)["words"] <= 60
    report = "select", "--model", "m.baat", "--corrected", "one.csv"
    assert json.loads(baat_command(*report, "--json").stdout)["accuracy"] == 1
    assert "mistagged" in baat_command(*report).stdout
    refused = baat_command("select", "--corrected", "one.csv", status=1)
    assert "--corrected needs --model" in refused.stderr
    assert "give text to choose from" in baat_command("select", status=1).stderr
    baat_command(*report, "-o", "two.csv", status=2)
