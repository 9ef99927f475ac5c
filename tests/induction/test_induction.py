import json
from itertools import product

import numpy as np
import pytest
import toy
from scipy import sparse
from scipy.special import xlogy

import baat
from baat import induction
from baat.corpus import Lexicon
from baat.evaluation.assessment.utility import utility
from baat.induction import exchange

GOLD, TEST = toy.corpus(500), toy.corpus(150, seed=1, stems=3000)


@pytest.fixture(scope="module")
def classes():
    return baat.induce(GOLD, 10)


@pytest.fixture
def files(baat_command, classes, tmp_path):
    classes.save("c.baat")
    baat.write(GOLD, "text.tok", "tokens")
    baat.write(TEST, "test.conllu")
    return tmp_path


def true_names(classes):
    pairs = list(zip(classes.tag(GOLD).layer("xpos").tolist(), GOLD.tags.tolist(), strict=True))
    return dict(sorted(set(pairs), key=pairs.count))


def test_exchange_ends_where_no_single_move_raises_the_likelihood(monkeypatch):
    monkeypatch.setattr(exchange, "CONVERGED", 0)
    rng, size = np.random.default_rng(0), 4
    bigrams, traits = rng.poisson(rng.random((21, 21)) ** 4 * 9), rng.integers(3, size=(20, 1))

    def likelihood(found):
        member = np.eye(size + 1)[[*found, size]]
        pairs, spelled = member.T @ bigrams @ member, np.eye(3)[traits[:, 0]].T @ member[:-1]
        parts = pairs, pairs.sum(axis=0), pairs.sum(axis=1), spelled, spelled.sum(axis=0)
        return np.dot([xlogy(it, it).sum() for it in parts], [1, -1, -1, 2, -2])

    start = np.arange(20) % size
    found = exchange.exchange(start, size, sparse.csr_array(bigrams), traits, np.array([2.0]))
    assert likelihood(found) > likelihood(start)
    for word, other in product(range(20), range(size)):
        moved = np.where(np.arange(20) == word, other, found)
        assert len(set(moved)) < size or likelihood(moved) <= likelihood(found) + 1e-9


def test_classes_follow_the_tags_on_unseen_words_and_beat_brown(classes):
    unseen = ~classes.knows(TEST)
    ours, brown = (
        utility(it.tag(TEST).layer("xpos").take(unseen), TEST.tags.take(unseen)).many_to_one
        for it in (classes, baat.induce(GOLD, 10, method="brown"))
    )
    assert unseen.sum() > 100
    assert ours > 0.95 > brown


def test_the_same_words_give_the_same_file_whatever_their_tags(classes, tmp_path):
    classes.save(tmp_path / "a")
    baat.induce(baat.Corpus(GOLD.forms, GOLD.offsets), 10).save(tmp_path / "b")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    listed = induction.word_classes(baat.load(tmp_path / "a"))
    assert [it.name for it in listed] == [f"C{n:02}" for n in range(1, 11)]
    assert sum(it.count for it in listed) == GOLD.size
    assert ["."] in [it.words for it in listed]


@pytest.mark.parametrize("method", ["spelling", "brown"])
@pytest.mark.parametrize("count", [2, 50])
def test_the_command_makes_a_model_that_tags(baat_command, files, method, count):
    given = "text.tok", "--pretokenized"
    listing = baat_command("induce", *given, "--classes", count, "--method", method, "-o", "m")
    assert len(listing.stdout.splitlines()) == count
    row = next(it for it in baat_command("tag", "m", *given).stdout.splitlines() if it[0] == "1")
    assert row.split("\t")[3] == "_"
    assert row.split("\t")[4].startswith("C")


def test_a_small_text_is_told_how_much_is_needed(baat_command, files):
    baat.write(toy.corpus(30), "small.tok", "tokens")
    message = baat_command("induce", "small.tok", "-o", "m", status=1).stderr
    assert "at least 2,000 (150 different)" in message
    assert not (files / "m").exists()


def test_classes_start_an_interview_in_upos(classes):
    interview = baat.Interview(GOLD, classes)
    for _ in range(4):
        for question in interview.questions(10):
            interview.answer(question, GOLD.tags[question.index])
    assert baat.evaluate(interview.tagger(), TEST).accuracy > 0.9


@pytest.mark.parametrize("separator", ["\t", ";"])
def test_a_sheet_goes_out_and_comes_back(baat_command, files, classes, separator):
    given = "induce", "text.tok", "--pretokenized", "--from", "c.baat"
    baat_command(*given, "-o", "copy", "--sheet", "s.tsv")
    assert (
        "no class has a name"
        in baat_command(*given, "--names", "s.tsv", "-o", "m", status=1).stderr
    )
    header, *rows = (files / "s.tsv").read_text(encoding="utf-8").splitlines()
    names = true_names(classes)
    lines = ["Our classes", header, *(row + names[row[:3]].lower() for row in reversed(rows))]
    (files / "s.tsv").write_text("\r\n".join(lines).replace("\t", separator), encoding="utf-8")
    baat_command(*given, "--names", "s.tsv", "-o", "m")
    assert (
        json.loads(baat_command("evaluate", "m", "test.conllu", "--json").stdout)["accuracy"] > 0.9
    )
    assert "another name" in baat_command(*given, "-o", "copy", "--sheet", "s.tsv", status=1).stderr


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("C01,,NUON", "line 2.*NOUN"),
        ("C77,,NOUN", "no class 'C77'"),
        ("C01,words of another model,NOUN", "with these words"),
        ("C01,ሰው ቤት,NOUN", "with these words"),
        ("C01,,NOUN\nC01,,VERB", "line 3.*Keep one"),
    ],
)
def test_a_wrong_sheet_is_refused(classes, tmp_path, rows, message):
    (tmp_path / "s.csv").write_text(f"class,words,tag\n{rows}\n", encoding="utf-8")
    with pytest.raises(baat.InputError, match=message):
        induction.read_names(tmp_path / "s.csv", classes)


def test_examples_name_the_classes(classes):
    truth = true_names(classes)
    listed = [(it.words[0], truth[it.name]) for it in induction.word_classes(classes)]
    exemplars = Lexicon.of(it for it in listed if it[1] != "PUNCT")
    names = induction.names_from(exemplars, classes, GOLD)
    assert names == {name: tag for name, tag in truth.items() if tag != "PUNCT"}
    score = baat.evaluate(induction.name_classes(classes, GOLD, names, exemplars=exemplars), TEST)
    assert score.accuracy > 0.9
    assert score.tags["PUNCT"].recall == 1
    with pytest.raises(baat.InputError, match="none of the example words"):
        induction.names_from(Lexicon.of([("zzz", "NOUN")]), classes, GOLD)


def test_induce_names_classes_from_examples_and_lists_them(classes):
    truth, found = true_names(classes), []
    examples = Lexicon.of(
        (one.words[0], truth[one.name]) for one in induction.word_classes(classes)
    )
    tagger = baat.induce(GOLD, start=classes, exemplars=examples, on_classes=found.extend)
    assert {one.name: one.tag for one in found} == truth
    assert baat.evaluate(tagger, TEST).accuracy > 0.9


def test_options_that_do_not_go_together_are_named_in_each_interface(baat_command, files, classes):
    with pytest.raises(baat.InputError, match="`start=` gives the classes"):
        baat.induce(GOLD, 5, start=classes)
    refused = baat_command("induce", "text.tok", "--names", "s.tsv", "-o", "m", status=1)
    assert "--names needs --from" in refused.stderr
