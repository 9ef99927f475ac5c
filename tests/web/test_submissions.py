"""Requests that are sent twice, late, or by the wrong person, and edits that are refused."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from review_page import TEXT, column, do, downloaded, edit, shown

from baat.web.models import Change, Project
from benchmarks.visitor import request_for, seen, seen_word


@pytest.fixture
def rows(add):
    return add(TEXT)


@pytest.fixture
def manager(person):
    return person("manager")


@pytest.fixture
def awa(person):
    return person("annotator", "awa")


@pytest.fixture
def bob(person):
    return person("annotator", "bob")


def token(who, page):
    return re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', who.get(page).text)[1]


def double_click(who, page, form):
    """Send a page's form twice at once. Gives the pages that it leads to."""
    form = form | {"csrfmiddlewaretoken": token(who, page)}

    def send(_click):
        response = who.post(page, form)
        connection.close()
        return response.url

    with ThreadPoolExecutor(2) as pool:
        return set(pool.map(send, range(2)))


def batch_form(*people, **values):
    form = {"name": "One", "way": "double", "order": "next", "words": 1}
    return form | {"annotators": [who.user.pk for who in people]} | values


def test_a_double_click_makes_one_project_and_a_new_form_makes_another(person):
    who, form = person("administrator"), {"name": "Wolof", "tagset": "upos"}
    for count in 1, 2:
        assert len(double_click(who, "/new/", form)) == 1
        assert Project.objects.filter(name="Wolof").count() == count


def test_a_double_click_makes_one_batch(rows, manager, awa, bob, project):
    assert len(double_click(manager, "batches/new/", batch_form(awa, bob))) == 1
    assert project.batches.count() == 1


def test_an_upload_that_is_sent_again_is_added_once(manager, project):
    form = {"kind": "text", "csrfmiddlewaretoken": token(manager, "texts/")}
    for _ in range(2):
        manager.post("texts/", form | {"uploads": SimpleUploadedFile("a.txt", b"Dem na.")})
    assert project.documents.count() == 1


def test_a_refused_form_leads_back_to_its_page_with_the_reason(rows, manager, awa, project):
    manager.post("batches/new/", batch_form(awa, way="single"))
    page = manager.url(f"batches/{project.batches.get().pk}/")
    manager.post(f"{page}close/")
    referer = {"Referer": f"http://localhost{page}"}
    assert manager.post(f"{page}close/", headers=referer).url == referer["Referer"]
    assert "That batch is closed." in manager.get(page).text
    assert manager.post(f"{page}close/", headers={"Referer": "http://other/"}).status_code == 400


def test_an_edit_is_saved_only_as_its_authors(rows, awa, bob):
    body = request_for(shown(awa)[0], change="c", kind="tag", word=0, tag="NOUN")
    for who, status in (bob, 401), (awa, 200):
        headers = {"X-Author": awa.user.author_id}
        assert who.post("api/edit", body, "application/json", headers=headers).status_code == status
    assert Change.objects.get().user == awa.user


@pytest.mark.parametrize("adjudicated", [False, True])
def test_an_edit_to_a_copy_never_reaches_the_sentence(rows, manager, awa, bob, adjudicated):
    manager.post("batches/new/", batch_form(awa, bob))
    batch = manager.project.batches.get()
    for who in awa, bob:
        edit(who, rows[0], kind="accept", tags=["X"] * 5)
    left_open = shown(awa)[0]
    if adjudicated:
        agreed = {"kind": "unanimous", "sentences": [rows[0].pk]}
        manager.save(f"api/batches/{batch.pk}/adjudication", agreed)
    manager.post(f"batches/{batch.pk}/close/", {"abandon": "on"})
    do(awa, left_open, 400, kind="tag", word=0, tag="NOUN")
    do(awa, left_open, 400, kind="accept", tags=["X"] * 5)
    assert column(shown(manager)[0], "tag") == ["X" if adjudicated else ""] * 5
    assert [edit["body"]["kind"] for edit in awa.refused()] == ["tag", "accept"]


def test_an_edit_from_before_a_double_batch_reaches_no_copy(rows, manager, awa, bob):
    before = shown(awa)[0]
    manager.post("batches/new/", batch_form(awa, bob))
    assert "put in a batch" in do(awa, before, 400, kind="tag", word=0, tag="NOUN")["error"]


def test_a_tag_never_moves_to_a_like_word_after_a_merge(add, awa, bob):
    (row,) = add("Xale bi na na dem")
    before = shown(awa)[0]
    edit(bob, row, kind="merge_words", word=0)
    do(awa, before, 409, kind="tag", word=2, tag="AUX")


def test_only_the_sentence_that_was_seen_is_joined(rows, awa, bob):
    first, second, third = shown(awa)
    do(awa, first, 400, kind="merge_sentences", next=seen(third))
    do(bob, second, kind="accept", tags=["X"] * 5)
    do(awa, first, 409, kind="merge_sentences", next=seen(second))
    assert downloaded(awa, "format=slash") == "Jigéen/X ji/X dem/X na/X ./X\n"


def test_accepting_overrules_nobody(rows, awa, bob):
    before = shown(awa)[0]
    do(bob, before, kind="tag", word=1, tag="DET")
    assert do(awa, before, 409, kind="accept", tags=["X"] * 5)["current"] == "bi/DET"
    (refused,) = awa.refused()
    awa.api(refused["url"], refused["body"] | {"change": "again"})
    assert downloaded(awa, "format=slash") == "Xale/X bi/DET dem/X na/X ./X\n"
    assert awa.refused() == []


def test_a_refused_edit_stays_refused_and_is_its_authors_alone(rows, awa, bob):
    before = shown(awa)[0]
    do(bob, before, kind="tag", word=0, tag="VERB")
    do(awa, before, 409, change="mine", kind="tag", word=0, tag="NOUN")
    bob.reverse("undo")
    do(awa, before, 409, change="mine", kind="tag", word=0, tag="NOUN")
    assert bob.api("/api/refused", {"discard": ["mine"]})["edits"] == []
    assert [edit["body"]["tag"] for edit in awa.refused()] == ["NOUN"]
    assert "data-any" in awa.get("/").text
    assert awa.api("/api/refused", {"discard": ["mine"]})["edits"] == []


def test_someone_who_was_removed_keeps_their_edit_and_learns_what_was_saved(rows, awa, project):
    before = shown(awa)[0]
    do(awa, before, change="saved", kind="tag", word=0, tag="NOUN")
    project.memberships.filter(user=awa.user).delete()
    assert do(awa, before, change="saved", kind="tag", word=0, tag="NOUN") == {"outdated": True}
    do(awa, before, 404, kind="tag", word=1, tag="DET")
    assert [edit["body"]["tag"] for edit in awa.refused()] == ["DET"]


def test_a_refused_form_can_be_applied_after_all(rows, awa, bob):
    places = [seen_word(sentence, 3) for sentence in shown(awa)]
    edit(bob, rows[1], kind="tag", word=3, tag="PART")
    form = {"tag": ["AUX"], "words": [str(place).replace("'", '"') for place in places]}
    assert awa.save("search/edit/", {"form": form}, 409)["error"].startswith("Sentence 2: bob")
    (refused,) = awa.refused()
    awa.api(refused["url"], refused["body"] | {"change": "again"})
    assert [column(sentence, "tag")[3] for sentence in shown(awa)] == ["AUX"] * 3


@pytest.mark.parametrize("body", [{"form": 1}, {"form": {"a": 1}}, {"summary": "\0\ud800"}, {}])
def test_a_malformed_edit_is_kept_too(rows, awa, body):
    awa.save("api/edit", body, 400)
    (refused,) = awa.refused()
    assert refused["body"].items() >= body.items()


def test_an_old_settings_page_changes_only_what_was_changed_on_it(manager, project):
    old = {"name": "Toy", "direction": "ltr", "letters": "", "held_out_percent": 0}
    old |= {f"initial-{name}": value for name, value in old.items()}
    manager.post("settings/", old | {"name": "Wolof"})
    manager.post("settings/", old | {"letters": "ŋ ë"})
    project.refresh_from_db()
    assert (project.name, project.letters) == ("Wolof", ["ŋ", "ë"])


def test_an_old_batch_page_takes_nobody_off_the_batch(rows, manager, awa, bob, project):
    manager.post("batches/new/", batch_form(awa, way="single"))
    page = f"batches/{project.batches.get().pk}/"
    assert 'name="initial-annotators"' in manager.get(page).text
    old = {"name": "One", "annotators": [awa.user.pk]}
    old |= {f"initial-{name}": value for name, value in old.items()}
    manager.post(page, old | {"annotators": [bob.user.pk]})
    manager.post(page, old | {"name": "Two"})
    assert list(project.batches.values_list("name", "annotators")) == [("Two", bob.user.pk)]
