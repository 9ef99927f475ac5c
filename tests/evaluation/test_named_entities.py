"""A layer other than parts of speech, from training to searching."""

import json
from pathlib import Path

import pytest
import toy
from samples import SAMPLES

import baat
from baat.corpus import Layer


def with_entities(sentences, seed):
    """A name is a person, and the noun phrase after ``ci`` is a place."""
    corpus = toy.corpus(sentences, seed)
    entities, previous = ["O"], ""
    for tag in corpus.tags.tolist():
        if previous == "ADP":
            entities.append("B-LOC")
        elif tag == "DET" and entities[-1] == "B-LOC":
            entities.append("I-LOC")
        else:
            entities.append("B-PER" if tag == "PROPN" else "O")
        previous = tag
    return corpus.with_layers(ner=Layer.of(entities[1:]))


TRAIN, TEST = with_entities(300, seed=0), with_entities(60, seed=1)
ENTITIES = TEST.layer("ner").tolist()
SPANS = sum(tag.startswith("B-") for tag in ENTITIES)


@pytest.fixture(scope="module")
def entity_tagger():
    return baat.train(TRAIN, level="ner")


@pytest.fixture
def run(baat_command, entity_tagger):
    entity_tagger.save("ner.baat")
    baat.write(TEST, "test.conllu")
    return lambda line, **expected: baat_command(*line.split(), **expected)


def test_the_whole_chain_from_the_command_line(run, toy_tagger):
    baat.write(TRAIN, "train.conllu")
    baat.write(TEST, "story.txt", "tokens")
    toy_tagger.save("pos.baat")
    run("train train.conllu --level ner -o new.baat")
    spans = json.loads(run("evaluate new.baat test.conllu --json").stdout)["spans"]
    assert (spans["total"]["gold"], set(spans["types"])) == (SPANS, {"PER", "LOC"})
    assert spans["total"]["f1"] > 0.9
    assert "span f1: " in run("info new.baat --gold test.conllu").stdout

    run("tag pos.baat story.txt --pretokenized -o first.conllu")
    run("tag new.baat first.conllu -o second.conllu")
    first, second = baat.read("first.conllu"), baat.read("second.conllu")
    for name in "upos", "xpos", "feats":
        assert second.layer(name).tolist() == first.layer(name).tolist()
    assert toy.accuracy(second, TEST, "ner") > 0.97

    people = second.layer("ner").tolist().count("B-PER")
    found = run('search [ner="B-PER"] second.conllu').stdout.splitlines()
    assert len(found) == people > 0
    assert f"{people}  B-PER\n" in run("search [] second.conllu --by ner").stdout


def test_the_same_gold_gets_the_same_score_in_any_layout(run):
    text = Path("test.conllu").read_text("utf-8")
    Path("capitals.conllu").write_text(text.replace("ner=", "NER="), "utf-8")
    Path("sparse.conllu").write_text(text.replace("ner=O", "_"), "utf-8")
    baat.write(TEST.with_main_layer("ner"), "columns.tsv", "columns")
    baat.write(TEST.untagged(), "alone.conllu")
    expected = run("evaluate ner.baat test.conllu").stdout
    for name in "capitals.conllu", "sparse.conllu", "columns.tsv", "alone.conllu":
        assert run(f"evaluate ner.baat {name}").stdout == expected
        assert len(baat.search(name, '[ner="B-PER"]')) == ENTITIES.count("B-PER")
        found = baat.compare(name, levels="ner", methods="baseline", folds=2, workers=1)
        assert found.levels[0].best.score.spans.total.gold == SPANS


def test_methods_are_compared_by_their_spans(run):
    design = "test.conllu --level upos --level ner --method baseline --method hmm --folds 2"
    printed = run(f"compare {design} --threads 1 -o r.csv").stdout
    assert "ner: spans" in printed
    assert "upos: spans" not in printed
    header, *rows = Path("r.csv").read_text("utf-8-sig").splitlines()
    assert header.endswith("span f1")
    assert [row.endswith(",") for row in rows] == [True, True, False, False]


def test_gold_without_the_layer_is_refused(run):
    baat.write(toy.corpus(5), "plain.conllu")
    assert "no level 'ner'" in run("evaluate ner.baat plain.conllu", status=1).stderr


def test_each_format_gets_the_taggers_own_layer(run):
    predicted = baat.tag("ner.baat", "test.conllu").tags.tolist()
    assert set(predicted) == set(ENTITIES)
    words = run("tag ner.baat test.conllu --to slash").stdout.split()
    assert [word.rpartition("/")[2] for word in words] == predicted
    run("tag ner.baat test.conllu -o both.csv")
    sheet = baat.read("both.csv")
    assert (sheet.tags.tolist(), sheet.layer("ner").tolist()) == (TEST.tags.tolist(), predicted)
    Path("story.eaf").write_bytes(SAMPLES["story.eaf"].data)
    assert "takes parts of speech" in run("tag ner.baat story.eaf -o a.eaf", status=1).stderr
