import json
from dataclasses import replace

import numpy as np
import pytest
import toy
from sklearn.metrics import cohen_kappa_score, f1_score

import baat
from baat import Corpus, InputError
from baat.annotation.agreement import agree
from baat.corpus import Layer


def rated(*annotators):
    """One-word sentences. A dot is a missing tag."""
    words = [[f"w{n}"] for n in range(len(annotators[0]))]
    return [Corpus.from_sentences(words, [[t.strip(".")] for t in tags]) for tags in annotators]


def tagged(*sentences):
    pairs = [[word.split("/") for word in sentence.split()] for sentence in sentences]
    return Corpus.from_sentences(*([[w[n] for w in s] for s in pairs] for n in (0, 1)))


def test_two_annotators_match_scikit_learn_in_any_order():
    first, rng = toy.corpus(80), np.random.default_rng(0)
    ids = np.where(rng.random(first.size) < 0.2, rng.permutation(first.tags.ids), first.tags.ids)
    second = first.with_layers(upos=Layer(first.tags.values, ids))
    found = agree([first, second.select(rng.permutation(80))])
    one, other = first.tags.tolist(), second.tags.tolist()
    assert found.pairs[0].cohen == pytest.approx(cohen_kappa_score(one, other))
    shares = [it.agreement for it in found.tags.values()]
    assert shares == pytest.approx(f1_score(one, other, labels=list(found.tags), average=None))
    assert len(found.disagreements) == (ids != first.tags.ids).sum()


def test_fleiss_kappa_by_hand():
    # Pairs that agree: 1, 1/3, 1 and 1/3. Each tag has half of the votes.
    found = agree(rated("AABB", "AABB", "ABBA"))
    assert (found.observed, found.fleiss) == pytest.approx((2 / 3, 1 / 3))
    assert [it.majority for it in found.disagreements] == ["A", "B"]


def test_alpha_with_missing_tags_by_hand():
    # 26 tags can be paired, 20 with their like. The four tags are used 7, 4, 10 and 5 times.
    found = agree(rated(".....CDABAACC.C", "A.BACCDC.......", "..BACDD.BAACC.D"))
    assert found.alpha == pytest.approx(1 - 25 * 6 / (26**2 - 7**2 - 4**2 - 10**2 - 5**2))
    assert (found.words, found.untagged) == (12, 3)


def test_one_tag_leaves_coefficients_undefined():
    found = json.loads(agree(rated("AAA", "AAA")).to_json())
    assert (found["observed"], found["fleiss"], found["alpha"]) == (1, None, None)


def test_sentences_that_cannot_be_compared_are_named():
    first = tagged("a/N b/V", "ky'e/N c/V", "only/N", "a/N b/V")
    second = tagged("ky'/P e/N c/V", "A/N b/N", "a/N b/V")
    found = agree([first, second, tagged("ky’e/N c/N")], names=["x", "y", "z"])
    assert (found.sentences, found.words) == (3, 6)
    assert [[len(it.words) for it in group] for group in found.retokenised] == [[2, 3, 2]]
    assert [(it.annotator, it.place.sentence) for it in found.unshared] == [("x", 3)]
    assert [it.tags for it in found.disagreements] == [["V", "N", ""], ["V", "", "N"]]
    assert [(it.first, it.second) for it in found.pairs] == [("x", "y"), ("x", "z")]


def test_levels():
    first, second = tagged("a/AUX b/NOUN"), tagged("a/VERB b/PROPN")
    assert agree([first, second]).observed == 0
    assert agree([first, second], level="universal").observed == 1
    both = toy.corpus(9)
    own = Corpus(both.forms, both.offsets, {"xpos": both.layer("xpos")})
    with pytest.raises(InputError, match="not of the same kind"):
        agree([both, own])
    assert agree([both, own], level="xpos").alpha == pytest.approx(1)


@pytest.mark.parametrize(
    ("others", "message"),
    [
        ([], "two annotators or more"),
        ([tagged("c/N")], "no word was tagged by two"),
        ([Corpus.from_sentences([])], "no word was tagged by two"),
        ([tagged("ab/N")], "divided into different words: 1"),
    ],
)
def test_nothing_to_compare(others, message):
    with pytest.raises(InputError, match=message):
        agree([tagged("a/N b/V"), *others])


def test_command_gives_lines_and_a_sheet(baat_command, tmp_path):
    (tmp_path / "b").mkdir()
    baat.write(tagged("la/DET =SUM(A1)/NOUN", "ci/ADP ŋa/NOUN"), "a.tsv")
    baat.write(tagged("ci/ADP ŋa/NOUN"), "b/1.tsv")
    baat.write(tagged("new/ADJ", "la/DET =SUM(A1)/SYM"), "b/2.tsv")
    shown = baat_command("agree", "a.tsv", "b", "-o", "out.tsv").stdout
    assert all(it in shown for it in ("75.0% of 4 words", "a.tsv, line 2", "2.tsv, line 4"))
    assert "2.tsv, line 1: new" in shown
    row = (tmp_path / "out.tsv").read_text(encoding="utf-8").splitlines()[1]
    assert row.startswith("a.tsv\t1\t2\tla\t'=SUM(A1)\t\tNOUN\tNOUN\tSYM\t\t\t2\t4\t")
    assert json.loads(baat_command("agree", "a.tsv", "b", "--json").stdout)["words"] == 4
    refused = baat_command("agree", "a.tsv", "b", "--tagset", "universal", status=1)
    assert "line 4: 'SYM'" in refused.stderr


REPEATED = ("a/X b/X", "c/Z", "a/Y b/Y", "d/Z")


def with_ids(*numbers):
    corpus = tagged(*(REPEATED[number] for number in numbers))
    return replace(corpus, comments=[f"# sent_id = s{number}\n" for number in numbers])


@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize("part", [with_ids(2), tagged(*REPEATED[2:])], ids=["id", "neighbour"])
def test_a_repeated_sentence_that_one_annotator_has_once(part, place):
    works = [with_ids(0, 1, 2, 3), with_ids(0, 1, 2, 3)]
    works.insert(place, part)
    found = agree(works)
    assert (found.fleiss, found.words, found.disagreements) == (1, 6, [])


def test_different_ids_keep_sentences_apart_only_on_request():
    works = [with_ids(0, 1), with_ids(2, 1)]
    assert (agree(works).words, agree(works, by_id=True).words) == (3, 1)
