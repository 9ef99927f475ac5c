"""Batches, blind double annotation, agreement, adjudication and the history of them."""

import re
import uuid

import pytest
from django.urls import URLResolver, get_resolver
from review_page import edit

from baat.web.models import Revision, Sentence
from baat.web.screens.history import differences

pytestmark = pytest.mark.usefixtures("contexts")
TEXT = "Xale dem\n\nGóor ñëw\n\nJigéen toog"


@pytest.fixture
def rows(add):
    return add(TEXT)


@pytest.fixture
def team(person):
    return person("manager"), person("annotator", "awa"), person("annotator", "bob")


def assign(manager, *people, **values):
    form = {"name": "<i>One", "way": "single", "order": "next", "words": 100} | values
    response = manager.post("batches/new/", form | {"annotators": [it.user.pk for it in people]})
    if response.status_code == 200:
        return response.context["form"].errors.as_text()
    return manager.project.batches.last()


def accept(who, rows, *tags):
    for row, given in zip(rows, tags, strict=False):
        edit(who, row, kind="accept", tags=given.split())


def gold(project):
    found = project.sentences.filter(reviewed=True)
    return [" ".join(word["tag"] for word in it.words) for it in found]


def test_batches_take_free_sentences_in_order_or_by_document(rows, team, add):
    manager, awa, bob = team
    other = add("Mu nekk fi", name="other.txt")
    first = assign(manager, awa, words=3, due="2020-01-01")
    assert set(first.sentences.all()) == set(rows[:2])
    second = assign(manager, bob, words="", document=other[0].document_id)
    assert list(second.sentences.all()) == other
    assert list(assign(manager, bob).sentences.all()) == rows[2:]
    assert "No sentence is left" in assign(manager, bob)
    assert "two people" in assign(manager, bob, way="double")
    assert manager.project.batches.count() == 3

    edit(bob, rows[0], 400, kind="tag", word=0, tag="X")
    accept(awa, rows, "NOUN VERB")
    page = awa.get("batches/")
    (own,) = page.context["own"]
    assert (own["batch"], own["own"]["done"], own["total"], own["overdue"]) == (first, 1, 2, True)
    assert '<progress max="2" value="1"' in page.text
    assert "<i>" not in page.text + manager.get(f"batches/{first.pk}/").text
    manager.post(f"batches/{first.pk}/", {"name": "Passed on", "annotators": [bob.user.pk]})
    accept(bob, rows[1:], "NOUN VERB")
    assert awa.get("batches/").context["own"] == []


def test_the_most_useful_sentences_skip_the_known_and_the_sample(add, team, run_jobs):
    manager, awa, _ = team
    rows = add("dem na\n\ndem na\n\nxale toog\n\ngóor ñëw")
    accept(manager, rows, "VERB AUX")
    Sentence.objects.filter(pk=rows[2].pk).update(held_out=True)
    batch = assign(manager, awa, order="useful", words=4)
    assert run_jobs() == []
    assert list(batch.sentences.all()) == [rows[3]]


def routes(patterns, prefix="/"):
    for it in patterns:
        if isinstance(it, URLResolver):
            yield from routes(it.url_patterns, prefix + str(it.pattern))
        else:
            yield prefix + str(it.pattern)


@pytest.mark.parametrize("role", ["viewer", "annotator", "manager", "administrator"])
def test_no_url_depends_on_anothers_tags_before_one_has_finished(role, rows, team, person, project):
    manager, awa, bob = team
    who = person(role, "third")
    project.memberships.get_or_create(user=who.user, defaults={"role": 30})
    batch = assign(manager, awa, bob, *[who] * (role != "viewer"), way="double")
    for other in awa, bob:
        edit(other, rows[0], kind="tag", word=0, tag="INTJ")
        accept(other, rows, *["INTJ INTJ"] * 3)
    ids = {"project": project.pk, "batch": batch.pk, "sentence": rows[0].pk}
    queries = ["", f"?sentence={rows[0].pk}&word=0&batch={batch.pk}&scope=all&q=Xale"]
    queries += ["?sentence=1", f"?person={awa.user.pk}"]

    def mentions():
        found = {}
        for route in routes(get_resolver().url_patterns):
            url = re.sub(r"<\w+:(\w+)>", lambda it: str(ids.get(it[1], 1)), route)
            for query in queries:
                found[url + query] = who.get(url + query).getvalue().count(b"INTJ")
        return found

    before = mentions()
    assert who.post(f"history/{project.changes.last().pk}/undo/").status_code == 403
    for copy in batch.annotations.filter(reviewed=True):
        copy.words = [word | {"tag": "SYM"} for word in copy.words]
        copy.save()
    Revision.objects.filter(model="annotation").delete()
    project.changes.update(details={})
    assert mentions() == before


def test_earlier_tags_are_hidden_from_those_who_tag_blind(add, team, project):
    manager, awa, bob = team
    first, second, free = add("Xale dem\n\nGóor ñëw\n\nJigéen toog")
    for row, tag in (first, "INTJ"), (second, "SYM"), (free, "PROPN"):
        edit(manager, row, kind="tag", word=0, tag=tag)
    edit(manager, first, kind="merge_sentences")
    batch = assign(manager, awa, bob, way="double", words=4)

    def seen(who):
        pages = ("history/", "download/corpus/?scope=all")
        texts = [who.get(page).getvalue().decode() for page in pages]
        return [[tag for tag in ("INTJ", "SYM", "PROPN") if tag in text] for text in texts]

    assert seen(awa) == [["PROPN"]] * 2
    assert "leaves out 1 sentence" in awa.get("download/").text
    assert seen(manager) == [["INTJ", "SYM", "PROPN"]] * 2
    manager.post(f"batches/{batch.pk}/close/")
    assert seen(awa) == seen(manager)


@pytest.mark.parametrize("suggestions", [False, True])
def test_no_guess_is_downloaded_where_a_batch_shows_none(rows, team, suggestions):
    manager, awa, _ = team
    assign(manager, awa, words=2, suggestions=suggestions)
    assert (b"Xale" in awa.get("download/corpus/?scope=all").getvalue()) == suggestions


def test_adjudication_makes_gold(rows, team, project):
    manager, awa, bob = team
    edit(manager, rows[0], kind="tag", word=0, tag="X")
    batch = assign(manager, awa, bob, way="double")
    url, page = f"api/batches/{batch.pk}/adjudication", f"batches/{batch.pk}/"
    assert [it.tagged for it in batch.annotations.all()] == [0] * 6
    assert awa.api("api/sentences")["sentences"][0]["words"][0]["tag"] == ""
    accept(awa, rows, "NOUN VERB", "NOUN VERB", "NOUN VERB")
    accept(bob, rows, "NOUN NOUN", "NOUN VERB")
    manager.api(url, status=400)
    edit(manager, rows[0], 400, kind="tag", word=0, tag="NOUN")
    accept(bob, rows[2:], "NOUN VERB")

    report = manager.get(f"{page}agreement/").context["report"]
    assert (report.words, report.observed) == (6, pytest.approx(5 / 6))
    assert (report.pairs[0].cohen, report.alpha) == pytest.approx((2 / 3, 24 / 35))
    assert report.tags["VERB"].confused_with == "NOUN"

    def decision():
        shown = manager.api(url)["sentence"]
        body = {"kind": "decide", "sentence": shown["id"], "versions": shown["versions"]}
        return body | {"change": uuid.uuid4().hex, "tags": ["PROPN", "VERB"]}

    stale = decision()
    edit(bob, rows[0], kind="tag", word=1, tag="ADJ")
    assert "bob" in manager.api(url, stale, 409)["error"]
    for tags in ["PROPN", ""], ["PROPN"], ["PROPN", "NONSENSE"]:
        manager.api(url, decision() | {"tags": tags}, 400)
    assert manager.api(url, decision())["left"] == 2
    edit(bob, rows[0], 400, kind="tag", word=1, tag="VERB")
    bob.reverse("undo", status=400)
    assert manager.post(f"{page}close/").status_code == 400

    agreed = {"kind": "unanimous", "sentences": manager.api(url)["unanimous"]}
    assert manager.save(url, agreed)["sentence"] is None
    manager.reverse("undo", f"adjudication {batch.pk}")
    assert manager.api(url)["unanimous"] == [row.pk for row in rows[1:]]
    assert gold(project) == ["PROPN VERB"]
    manager.save(url, agreed | {"sentences": [rows[2].pk]})
    assert gold(project) == ["PROPN VERB", "NOUN VERB"]
    manager.save(url, agreed)
    assert gold(project) == ["PROPN VERB", "NOUN VERB", "NOUN VERB"]
    assert awa.get(f"{page}agreement/").status_code == 403
    manager.post(f"{page}close/")
    assert awa.get(f"{page}agreement/").status_code == 200
    assert "ADJ" in awa.get("history/").text


def test_someone_who_stops_is_taken_off_and_their_work_counts(rows, team):
    manager, awa, bob = team
    batch = assign(manager, awa, bob, way="double")
    accept(awa, rows, *["NOUN VERB"] * 3)
    accept(bob, rows, "NOUN NOUN")
    for people, status in ([awa], 302), ([awa, bob], 200):
        form = {"name": "One", "annotators": [it.user.pk for it in people]}
        assert manager.post(f"batches/{batch.pk}/", form).status_code == status
    edit(bob, rows[0], 400, kind="tag", word=0, tag="X")
    bob.reverse("undo", status=400)
    answer = manager.api(f"api/batches/{batch.pk}/adjudication")
    assert (answer["left"], answer["sentence"]["annotators"]) == (3, ["awa", "bob"])


def test_history_is_filtered_paged_and_undone(rows, team, project):
    manager, awa, bob = team
    for _ in range(15):
        edit(awa, rows[0], kind="tag", word=0, tag="NOUN")
        edit(awa, rows[0], kind="tag", word=0, tag="PROPN")
    edit(bob, rows[1], kind="merge_words", word=0)

    def entries(query):
        return awa.get(f"history/?{query}").context["entries"]

    older = awa.get("history/").context["older"]
    assert (len(entries("")), len(entries(f"before={older}"))) == (25, 6)
    (merged,) = entries("sentence=2")
    assert entries(f"person={bob.user.pk}") == [merged]
    assert entries("sentence=9") == entries("sentence=0") == []
    assert [it[:2] for it in merged["revisions"][0]["words"]] == [
        ("Góor", "removed"),
        ("ñëw", "removed"),
        ("Góor ñëw", "added"),
    ]
    last, earlier = entries("sentence=1")[:2]
    assert last["revisions"][0]["words"][0] == ("Xale", "retagged", "NOUN", "PROPN")

    refusal = manager.post(f"history/{earlier['change'].pk}/undo/")
    assert "Sentence 1: awa changed this afterwards" in refusal.text
    manager.post(f"history/{last['change'].pk}/undo/")
    assert project.sentences[0].words[0]["tag"] == "NOUN"
    assert "Undone by manager" in awa.get("history/").text


def test_a_long_sentence_is_cut_to_what_changed():
    words = [{"form": str(number)} for number in range(100)]
    after = [*words[:50], words[50] | {"tag": "NUM"}, *words[51:]]
    states = ({"removed": False, "words": it} for it in (words, after))
    shown = differences.words(Revision(before=next(states), after=next(states)))
    assert " ".join(it.form for it in shown) == "… 46 47 48 49 50 51 52 53 54 …"
