from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
import toy
from django.db import connection
from review_page import column, do, downloaded, shown

from baat.web.core.project import corpora
from baat.web.models import Annotation, Change, Sentence
from benchmarks.visitor import request_for, seen, seen_word

TEXT = "Xale bi dem na. Xale yi lekk nañu ceeb. Dem na."


@pytest.fixture
def sentences(add):
    return add(TEXT)


@pytest.fixture
def ada(person):
    return person("annotator", "ada")


def test_provenance_and_only_reviewed_sentences_are_gold(sentences, ada):
    first, second, third = shown(ada)
    do(ada, second, kind="tag", word=0, tag="NOUN")
    (third,) = do(ada, third, kind="tag", word=0, tag="verb")["tagged"]
    do(ada, third, 400, kind="accept", tags=["VERB", "", "PUNCT"])
    (third,) = do(ada, third, kind="accept", tags=["VERB", "AUX", "PUNCT"])["tagged"]
    assert column(third, "source") == ["chosen", "accepted", "accepted"]
    assert [it["id"] for it in shown(ada, "filter=todo")] == [first["id"], second["id"]]
    assert ada.api("api/sentences")["done"] == 1
    assert downloaded(ada, "format=slash") == "Dem/VERB na/AUX ./PUNCT\n"


def test_paging(sentences, ada):
    middle = sentences[1].pk
    numbers = {
        query: [it["number"] for it in shown(ada, f"{query}={middle}")]
        for query in ("after", "before", "at")
    }
    assert numbers == {"after": [3], "before": [1], "at": [2, 3]}


def test_a_save_sent_twice_is_applied_once(sentences, ada):
    first = shown(ada)[0]
    answers = [do(ada, first, change="one", kind="split_sentence", word=2) for _ in range(2)]
    assert answers[0] == answers[1]
    assert len(shown(ada)) == 4


def test_nobody_is_overwritten(sentences, ada, person):
    first, bob = shown(ada)[0], person("annotator", "bob")
    do(ada, first, kind="tag", word=0, tag="NOUN")
    do(bob, first, kind="tag", word=1, tag="DET")
    refusal = do(bob, first, 409, kind="tag", word=0, tag="VERB")
    assert refusal["error"] == "Sentence 1: ada changed this in the meantime."
    assert refusal["current"] == "Xale/NOUN"
    assert column(shown(bob)[0], "tag")[:2] == ["NOUN", "DET"]


def test_of_simultaneous_saves_exactly_one_wins(sentences, project, person):
    people = {tag: person("annotator", tag) for tag in list(project.tagset)[:8]}
    first = shown(person("viewer"))[0]

    def attempt(tag):
        body = request_for(first, change="c", kind="tag", word=0, tag=tag)
        response = people[tag].post("api/edit", body, "application/json")
        connection.close()
        return response.status_code

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(attempt, people)) == [200] + [409] * 7


def test_every_operation_is_undone_and_redone_in_turn(sentences, ada):
    def state():
        return [(it["id"], it["words"]) for it in shown(ada)]

    states = []
    for op in [
        {"kind": "tag", "word": 0, "tag": "NOUN"},
        {"kind": "split_word", "word": 0, "parts": ["Xa", "l", "e"], "multiword": True},
        {"kind": "merge_words", "word": 1},
        {"kind": "merge_sentences"},
        {"kind": "split_sentence", "word": 3},
    ]:
        states.append(state())
        do(ada, shown(ada)[0], next=seen(shown(ada)[1]), **op)
        assert column(shown(ada)[0], "tag")[0] == "NOUN"
    states.append(state())
    for _round in range(2):
        for earlier in reversed(states[:-1]):
            ada.reverse("undo")
            assert state() == earlier
        assert ada.reverse("undo") is None
        assert sum(Change.objects.values_list("tagged", flat=True)) == 0
        for later in states[1:]:
            ada.reverse("redo")
            assert state() == later
        assert ada.reverse("redo") is None


def test_order_survives_when_positions_run_out(add, ada, project):
    rows = add("A b c d e f. Then more.")
    Sentence.objects.filter(pk=rows[1].pk).update(position=rows[0].position + 1)
    for word in 5, 4, 3, 2, 1:
        do(ada, shown(ada)[0], kind="split_sentence", word=word)
    texts = [row.draft.text for row in project.sentences]
    assert texts == ["A", "b", "c", "d", "e", "f.", "Then more."]
    assert len({row.comments for row in project.sentences}) == 7


def test_like_occurrences_are_tagged_all_or_none_and_undone_together(sentences, ada):
    query = f"api/like?sentence={sentences[0].pk}&word=2"
    found = ada.api(query)
    assert [(it["before"], it["form"]) for it in found["occurrences"]] == [
        ("Xale bi", "dem"),
        ("", "Dem"),
    ]
    edit = {"kind": "tag_like", "tag": "VERB", "words": [it["seen"] for it in found["occurrences"]]}
    do(ada, shown(ada)[2], kind="tag", word=0, tag="AUX")
    assert ada.save("api/edit", edit, 409)["error"].startswith("Sentence 3: you changed this")
    assert column(shown(ada)[0], "tag")[2] == ""
    ada.reverse("undo")
    ada.save("api/edit", edit)
    assert [it["tag"] for it in ada.api(query)["occurrences"]] == ["VERB", "VERB"]
    assert len(ada.reverse("undo")["sentences"]) == 2
    assert [it["tag"] for it in ada.api(query)["occurrences"]] == ["", ""]


@pytest.mark.parametrize(
    "op",
    [
        {},
        {"kind": []},
        {"kind": "tag", "words": [], "tag": "X"},
        {"kind": "tag", "words": [{"word": -1}], "tag": "X"},
        {"kind": "tag", "words": None, "tag": "X"},
        {"kind": "tag", "tag": "NUON"},
        {"kind": "tag", "tag": ""},
        {"kind": "merge_words", "word": True},
        {"kind": "merge_words", "word": 0, "seen": {"sentence": 1, "forms": ["a"], "tags": []}},
        {"kind": "accept", "tags": ["X"]},
        {"kind": "split_word", "word": 0, "parts": ["\ud800", "a"], "multiword": True},
        {"kind": "merge_words", "word": 4},
        {"kind": "split_sentence", "word": 0},
    ],
)
def test_bad_saves_change_nothing(sentences, ada, op):
    first = shown(ada)[0]
    body = {"seen": seen(first), "words": [seen_word(first, 0)]} | op
    assert ada.save("api/edit", body, 400)["error"]
    assert not Change.objects.exists()


def test_double_annotation_is_blind_and_is_not_gold(sentences, project, ada, person):
    bob, eve, row = person("annotator", "bob"), person("annotator", "eve"), sentences[2]
    batch = project.batches.create(name="both", double=True, suggestions=False)
    batch.annotators.set([ada.user, bob.user])
    batch.sentences.set([row])
    for who in ada, bob:
        Annotation.objects.create(batch=batch, sentence=row, annotator=who.user, words=row.words)
    do(ada, shown(ada)[2], kind="accept", tags=["VERB", "AUX", "PUNCT"])
    assert [shown(who)[2]["reviewed"] for who in (ada, bob, eve)] == [True, False, False]
    assert [len(shown(who, "filter=todo")) for who in (ada, bob, eve)] == [2, 3, 2]
    assert ada.api(f"api/sentences?batch={batch.pk}")["done"] == 1
    do(bob, shown(bob)[2], 400, kind="merge_words", word=0)
    do(bob, shown(bob)[1], 400, kind="merge_sentences", next=seen(shown(bob)[2]))
    do(eve, shown(eve)[2], 400, kind="tag", word=0, tag="X")
    assert not project.sentences.filter(tagged__gt=0).exists()


def test_the_sample_has_no_suggestions_and_is_never_trained_on(project, add, ada, run_jobs):
    project.held_out_percent = 30
    project.save()
    add(toy.corpus(150), "gold")
    tagger, sample = project.taggers.last(), project.sentences.filter(held_out=True)
    assert tagger.gold_words == corpora.totals(project.sentences.filter(held_out=False))["words"]
    assert 0.9 * tagger.sample_words < tagger.sample_correct
    assert tagger.sample_words == corpora.totals(sample)["words"] > 0
    add(replace(toy.corpus(30, seed=9), layers={}))
    todo = shown(ada, "filter=todo&limit=30")
    assert {it["blind"] for it in todo} == {True, False}
    assert all(all(column(it, "tag")) != it["blind"] for it in todo)
    assert not any(any(column(it, "likely")) for it in todo if it["blind"])
    assert "Reviewed=No" not in downloaded(ada)


def test_guesses_are_marked_and_do_not_come_back_as_gold(project, add, ada):
    add(toy.corpus(40), "gold")
    add("Ŋaka ɓaoon la.")
    everything = downloaded(ada, "scope=all")
    assert everything.count("Reviewed=No") == 4
    assert "# text = Ŋaka ɓaoon la.\n" in everything
    assert [row.reviewed for row in add(everything, "gold")] == [True] * 40 + [False]


def test_changes_retrain_the_tagger_once_with_the_answers(project, add, ada, run_jobs):
    rows = add(replace(toy.corpus(60), layers={}))
    for sentence, right in zip(shown(ada, "limit=5"), toy.corpus(5), strict=True):
        do(ada, sentence, kind="accept", tags=right.tags)
    first, *rest = rows[-1].words
    rows[-1].words, rows[-1].asked = [first | {"asked": True, "tag": "NOUN"}, *rest], True
    rows[-1].save()
    assert project.jobs.filter(state="queued").count() == 1
    assert run_jobs() == []
    assert project.taggers.values_list("gold_words", "answers").get() == (toy.corpus(5).size, 1)
    assert column(shown(ada, "filter=todo")[0], "tag")[-1] == "PUNCT"
