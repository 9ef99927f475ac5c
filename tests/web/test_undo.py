"""Undo and redo across screens and people."""

import pytest
from review_page import TEXT, column, downloaded, edit, shown

from baat.web.core.changes import history
from baat.web.core.project import corpora
from baat.web.models import Sentence
from benchmarks.visitor import seen_word


@pytest.fixture
def rows(add):
    return add(TEXT)


@pytest.fixture
def awa(person):
    return person("annotator", "awa")


@pytest.fixture
def bob(person):
    return person("annotator", "bob")


@pytest.fixture
def manager(person):
    return person("manager")


def answer(who, word, tag):
    body = {"seat": "a", "tag": tag, "words": [seen_word(shown(who)[0], word)]}
    who.save("api/interview/answer", body)


def tags(who, sentence=0):
    return " ".join(tag or "_" for tag in column(shown(who)[sentence], "tag"))


def tag_every_na(who, tag):
    words = [seen_word(sentence, 3) for sentence in shown(who)]
    who.save("api/edit", {"kind": "tag_like", "tag": tag, "words": words})


def assign(manager, *people, way="double"):
    form = {"name": "One", "way": way, "order": "next", "words": 1}
    manager.post("batches/new/", form | {"annotators": [who.user.pk for who in people]})
    return manager.project.batches.last()


def last_in_history(who, action, **filters):
    change = who.project.changes.filter(**filters).last()
    return who.post(f"history/{change.pk}/{action}/", follow=True).text


def test_an_answer_that_was_corrected_in_review_is_passed_over(rows, awa, project):
    answer(awa, 0, "NOUN")
    answer(awa, 1, "PRON")
    edit(awa, rows[0], kind="tag", word=1, tag="DET")
    passed = awa.reverse("undo", "interview")
    assert passed["message"] == "Sentence 1 stays as it is, because of later work on it."
    assert (tags(awa), corpora.count_answers(project)) == ("NOUN DET _ _ _", 2)
    awa.reverse("undo", "interview")
    assert (tags(awa), corpora.count_answers(project)) == ("_ DET _ _ _", 1)
    awa.reverse("undo", "review")
    assert tags(awa) == "_ PRON _ _ _"


def test_review_undoes_its_own_change_under_a_later_answer(rows, awa):
    edit(awa, rows[0], kind="tag", word=0, tag="NOUN")
    answer(awa, 1, "DET")
    awa.reverse("undo", "review")
    assert tags(awa) == "_ DET _ _ _"
    awa.reverse("redo", "review")
    assert tags(awa) == "NOUN DET _ _ _"


def test_undoing_an_answer_takes_no_accepted_sentence_out_of_the_gold(rows, awa):
    answer(awa, 0, "NOUN")
    edit(awa, rows[0], kind="accept", tags=["NOUN", "DET", "VERB", "AUX", "PUNCT"])
    assert not awa.reverse("undo", "interview")["changed"]
    assert downloaded(awa, "format=slash") == "Xale/NOUN bi/DET dem/VERB na/AUX ./PUNCT\n"


def test_a_bulk_undo_names_what_blocks_it_and_spares_ones_own_corrections(rows, awa, bob):
    tag_every_na(awa, "AUX")
    edit(bob, rows[2], kind="tag", word=0, tag="NOUN")
    edit(bob, rows[1], kind="tag", word=3, tag="PART")
    refusal = awa.reverse("undo", status=400)["error"]
    assert refusal == "Sentence 2: bob changed this afterwards. Undo that first."
    assert awa.refused() == []
    bob.reverse("undo")
    answer(awa, 3, "ADP")
    assert "Sentence 1 stays" in awa.reverse("undo")["message"]
    assert [tags(awa, number) for number in range(3)] == [
        "_ _ _ ADP _",
        "_ _ _ _ _",
        "NOUN _ _ _ _",
    ]
    awa.reverse("redo")
    assert [tags(awa, number)[-5:-2] for number in range(3)] == ["ADP", "AUX", "AUX"]


def test_an_undo_never_takes_away_anothers_choice_of_the_same_tag(rows, awa, bob):
    for who in awa, bob:
        edit(who, rows[0], kind="tag", word=0, tag="NOUN")
    assert awa.reverse("undo", status=400)["error"].startswith("Sentence 1: bob")


def test_a_split_is_not_half_undone(rows, awa, bob):
    edit(awa, rows[0], kind="split_sentence", word=2)
    second_half = Sentence.objects.latest("pk")
    edit(bob, second_half, kind="tag", word=0, tag="VERB")
    assert awa.reverse("undo", status=400)["error"].startswith("Sentence 2: bob")
    assert (tags(awa), tags(awa, 1)) == ("_ _", "VERB _ _")


def test_a_new_edit_ends_redo(rows, awa):
    edit(awa, rows[0], kind="tag", word=0, tag="NOUN")
    awa.reverse("undo")
    edit(awa, rows[1], kind="tag", word=0, tag="VERB")
    assert awa.reverse("redo") is None


def test_an_undo_that_arrives_twice_or_late_takes_back_nothing_else(rows, awa, project):
    edit(awa, rows[0], kind="tag", word=0, tag="NOUN")
    edit(awa, rows[0], kind="tag", word=1, tag="DET")
    url = f"history/{project.changes.last().pk}/undo/"
    awa.save(url, {"change": "u"})
    awa.save(url, {"change": "other tab"}, 400)
    assert tags(awa) == "NOUN _ _ _ _"
    awa.reverse("redo")
    awa.save(url, {"change": "u"})
    assert tags(awa) == "NOUN DET _ _ _"


def test_adjudicated_tags_of_a_closed_batch_come_back_with_redo(rows, manager, awa, bob):
    batch = assign(manager, awa, bob)
    for who in awa, bob:
        edit(who, rows[0], kind="accept", tags=["X"] * 5)
    agreed = {"kind": "unanimous", "sentences": [rows[0].pk]}
    manager.save(f"api/batches/{batch.pk}/adjudication", agreed)
    manager.post(f"batches/{batch.pk}/close/")
    assert "Redo" in last_in_history(manager, "undo", kind="accept_unanimous")
    assert tags(awa) == "_ _ _ _ _"
    last_in_history(manager, "redo", kind="accept_unanimous")
    assert tags(awa) == "X X X X X"


def test_a_batch_is_removed_and_comes_back_with_its_copies(rows, manager, awa, bob, project):
    batch = assign(manager, awa, bob)
    edit(awa, rows[0], kind="tag", word=0, tag="NOUN")
    manager.post(f"batches/{batch.pk}/remove/")
    assert (tags(awa), manager.get(f"batches/{batch.pk}/").status_code) == ("_ _ _ _ _", 404)
    other = assign(manager, bob, way="single")
    assert list(other.sentences.all()) == rows[:1]
    assert "now in the batch" in last_in_history(manager, "undo", kind="remove_batch")
    last_in_history(manager, "undo", kind="assign")
    last_in_history(manager, "undo", kind="remove_batch")
    assert (tags(awa), list(project.open_batches)) == ("NOUN _ _ _ _", [batch])


def test_a_closed_batch_is_renamed_and_reopens_only_while_its_copies_fit(rows, manager, awa, bob):
    batch = assign(manager, awa, bob)
    manager.post(f"batches/{batch.pk}/close/")
    manager.post(f"batches/{batch.pk}/", {"name": "Renamed"})
    edit(awa, rows[0], kind="merge_words", word=0)
    assert "Sentence 1 has changed" in last_in_history(manager, "undo", kind="close_batch")
    awa.reverse("undo")
    last_in_history(manager, "undo", kind="close_batch")
    assert manager.project.open_batches.get(annotators=awa.user).name == "Renamed"


def test_annotators_undo_only_their_own_work_and_only_what_their_role_allows(rows, manager, awa):
    edit(manager, rows[2], kind="tag", word=0, tag="NOUN")
    assign(manager, awa, way="single")
    tagged, assigned = manager.project.changes.filter(kind__in=["tag", "assign"]).order_by("pk")
    assert awa.post(f"history/{tagged.pk}/undo/").status_code == 403
    manager.project.memberships.update(role=20)
    assert manager.post(f"history/{assigned.pk}/undo/").status_code == 403
    assert manager.post(f"history/{tagged.pk}/undo/").status_code == 302


def test_work_done_in_steps_is_one_entry(rows, awa, project):
    def hold_out(row):
        return lambda recorder: recorder.save(row, held_out=True)

    change = history.apply(project, awa.user, hold_out(rows[0]), screen="review", kind="tag")
    history.extend(change, hold_out(rows[1]))
    awa.reverse("undo")
    assert not project.sentences.filter(held_out=True).exists()
    with pytest.raises(history.InputError, match="was undone"):
        history.extend(change, hold_out(rows[2]))
