"""Translation tasks and alignments."""

import io
import uuid

import openpyxl
import pytest
from django.core.files.base import ContentFile
from playwright.sync_api import expect

from baat.web.models import Project, Role, User
from baat.web.parallel import catalogue, hints, pivots
from baat.web.parallel.models import Task

FRENCH = ["L'enfant a 3 chèvres.", "L'enfant a 3 moutons.", "=1+1 <i>font deux.", "Il est parti."]
WOLOF = ["Xale bi am na 3 bëy.", "Xale bi am na 3 xar.", "=1+1 <i>ñaar la.", "Dem na."]


@pytest.fixture
def manager(person):
    return person("manager")


@pytest.fixture
def document(project, manager, run_jobs):
    def add(sentences, code):
        file = ContentFile("\n\n".join(sentences).encode(), f"{code}.txt")
        made = catalogue.add(
            project, manager.user, [file], language=catalogue.language(project, code)
        )
        assert run_jobs() == []
        return made

    return add


@pytest.fixture
def awa(person):
    return person("annotator", "awa")


@pytest.fixture
def french(document):
    return document(FRENCH, "fr")


@pytest.fixture
def assign(manager, awa, french):
    def new(count=4, target="wo", **fields):
        form = {"source": french.pk, "target": target, "count": count, "translator": awa.user.pk}
        response = manager.post("tasks/new/", form | fields)
        return Task.objects.last() if response.status_code == 302 else response.text

    return new


def send(who, task, number, op, text="", base="", status=200, change=None):
    item = task.items.get(position=number)
    body = {"change": change or uuid.uuid4().hex, "op": op, "text": text, "base": base}
    return who.api(f"api/tasks/{task.pk}/{item.pk}", body, status).get("item")


def pairs(source="fr", target="wo"):
    ours, theirs = (
        dict(pivots.live().filter(language__code=it).values_list("pivot", "text"))
        for it in (source, target)
    )
    return {text: theirs[pivot] for pivot, text in ours.items() if pivot in theirs}


def test_only_what_is_accepted_enters_the_corpus(assign, awa, manager):
    task = assign(1)
    assert send(awa, task, 1, "draft", "Xale")["status"] == "open"
    assert send(awa, task, 1, "finish", "Xale bi am na 4.", "Xale")["warnings"] == [
        "The numbers differ"
    ]
    assert Task.objects.get().completed
    send(manager, task, 1, "return", "", "Xale bi am na 4.", 400)
    send(manager, task, 1, "return", "Three", "Xale bi am na 4.")
    assert not Task.objects.get().completed
    assert send(awa, task, 1, "finish", WOLOF[0], "Xale bi am na 4.")["comment"] == "Three"
    send(manager, task, 1, "accept", base="Xale bi am na 4.", status=409)
    assert pairs() == {}
    send(manager, task, 1, "accept", base=WOLOF[0])
    assert send(awa, task, 1, "finish", "Late", WOLOF[0])["rivals"] == {"awa": "Late"}
    assert pairs() == {FRENCH[0]: WOLOF[0]}
    send(manager, task, 1, "return", "After all", WOLOF[0])
    assert pairs() == {}


def test_returning_a_translation_brings_back_the_one_it_replaced(
    assign, awa, manager, project, run_jobs
):
    task, file = assign(1), ContentFile(f"{FRENCH[0]}\t{WOLOF[0]}\n".encode(), "pairs.tsv")
    catalogue.add(project, manager.user, [file], language=task.language, target=task.target)
    assert run_jobs() == []
    send(awa, task, 1, "finish", "Wrong")
    send(manager, task, 1, "accept", base="Wrong")
    assert pairs() == {FRENCH[0]: "Wrong"}
    send(manager, task, 1, "return", "No", "Wrong")
    assert pairs() == {FRENCH[0]: WOLOF[0]}


def test_a_sentence_is_assigned_once_for_each_language(assign, manager, awa):
    first = assign(3)
    assert [assign().items.count(), assign(target="ff").items.count()] == [1, 4]
    assert "already translated or assigned" in assign()
    assert "in that language already" in assign(target="fr")
    send(awa, first, 1, "draft", "Xale")
    manager.post(f"tasks/{first.pk}/withdraw/")
    assert assign().items.count() == 2


def test_an_undo_reopens_a_task_and_assigns_no_sentence_twice(assign, awa, manager, project):
    task = assign(1)
    send(awa, task, 1, "finish", WOLOF[0])
    manager.post(f"history/{project.changes.last().pk}/undo/")
    assert not Task.objects.get().completed
    manager.post(f"tasks/{task.pk}/withdraw/")
    undo = f"history/{project.changes.last().pk}/undo/"
    assign(1)
    assert "Later work has taken its place" in manager.post(undo, follow=True).text
    assert task.items.get().removed


def test_a_stale_save_is_kept_aside_and_a_repeated_one_is_applied_once(assign, awa, manager):
    task = assign()
    for _ in range(2):
        assert send(manager, task, 1, "finish", "Newer", change="once")["version"] == 2
    item = send(awa, task, 1, "finish", "Offline")
    assert (item["text"], item["rivals"]) == ("Newer", {"awa": "Offline"})
    assert "more than one translation" in awa.get(f"tasks/{task.pk}/").text
    item = send(awa, task, 1, "finish", "Offline", "Newer")
    assert (item["text"], item["rivals"]) == ("Offline", {})


def test_a_translator_has_only_their_own_tasks(assign, awa, person):
    task, omar, outsider = assign(), person("annotator", "omar"), person("outsider")
    elsewhere = person("outsider")
    elsewhere.project = Project.objects.create(name="Other")
    elsewhere.project.memberships.create(user=outsider.user, role=Role.MANAGER)
    for who in omar, outsider, elsewhere:
        assert "fr.txt" not in who.get("tasks/").text
        for page in "", "sheet/":
            assert who.get(f"tasks/{task.pk}/{page}").status_code == 404
        assert who.post(f"tasks/{task.pk}/filled/").status_code == 404
        who.api(f"api/tasks/{task.pk}/{task.items.first().pk}", status=404)
        send(who, task, 1, "finish", "Mine", status=404)
    theirs = assign(target="ff", translator=omar.user.pk)
    body = {"change": "c", "op": "finish", "text": "Mine"}
    awa.api(f"api/tasks/{task.pk}/{theirs.items.first().pk}", body, 404)
    send(awa, task, 1, "accept", status=403)
    assert not task.items.exclude(text="").exists()


def test_history_shows_a_task_to_its_translator_and_managers(assign, awa, manager, person, project):
    task, others = assign(), [person("annotator", "omar"), person("viewer")]
    send(awa, task, 1, "finish", "First try")
    manager.post(f"history/{project.changes.last().pk}/undo/")
    send(awa, task, 1, "finish", "Second try")
    send(manager, task, 1, "return", "No", "Second try")
    for who in awa, manager, *others:
        page = who.get("history/").text
        assert ("First try" in page, "Second try" in page) == (who not in others,) * 2


def test_overdue_and_stranded_tasks_are_flagged_and_reassigned(assign, awa, manager, person):
    task, omar = assign(deadline="2020-01-01"), person("annotator", "omar")
    send(awa, task, 1, "finish", WOLOF[0])
    assert "Overdue since" in awa.get("tasks/").text
    User.objects.filter(username="awa").update(is_active=False)
    assert "reassign" in manager.get("tasks/").text
    assert manager.post(f"tasks/{task.pk}/change/", {"translator": omar.user.pk}).url
    assert "reassign" not in manager.get("tasks/").text
    assert manager.post("tasks/guidelines/", {"text": "<i>Be faithful", "version": 0}).url
    page = omar.get(f"tasks/{task.pk}/").text
    assert ("Xale bi am na 3" in page, "Be faithful" in page, "<i>" in page) == (True, True, False)


def test_what_was_typed_offline_follows_its_sentence(assign, awa, manager, person):
    task, omar = assign(2), person("annotator", "omar")
    manager.post(f"tasks/{task.pk}/withdraw/")
    other = assign(1, translator=omar.user.pk)
    for number in 1, 2:
        send(awa, task, number, "finish", WOLOF[number - 1], status=410)
    assert other.items.get().rivals == {"awa": WOLOF[0]}
    assert [it.rivals for it in task.items.filter(removed=False)] == [{"awa": WOLOF[1]}]
    assert not Task.objects.get(pk=task.pk).completed

    manager.post(f"tasks/{other.pk}/change/", {"translator": manager.user.pk})
    send(awa, other, 1, "finish", "Never hers", status=404)
    send(omar, other, 1, "dismiss", "awa", status=404)
    assert send(omar, other, 1, "draft", "Xale", status=410) is None
    item = other.items.get()
    assert (item.text, item.rivals) == ("", {"awa": WOLOF[0], "omar": "Xale"})


def typed_offline(visit, who, task, text):
    page = visit(who, f"tasks/{task.pk}/")
    page.route("**/api/tasks/**", lambda route: route.abort())
    page.locator("textarea").first.fill(text[:4])
    expect(page.locator("#connection")).to_contain_text("1 change is kept")
    page.locator("textarea").first.fill(text)
    return page


def test_a_refused_translation_is_shown_filed_and_passed_on(assign, awa, manager, visit):
    task = assign()
    page = typed_offline(visit, awa, task, WOLOF[0])
    page.reload()
    manager.post(f"tasks/{task.pk}/change/", {"translator": manager.user.pk})
    page.unroute("**/api/tasks/**")
    expect(page.get_by_role("heading", name="That did not work")).to_be_visible()
    expect(page.locator("#failed > div > p")).to_contain_text([FRENCH[0], WOLOF[0], "Conflicts"])
    assert task.items.get(position=1).rivals == {"awa": WOLOF[0]}
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the text as a file").click()
    assert download.value.path().read_text("utf-8-sig").splitlines() == [FRENCH[0], WOLOF[0]]


def test_a_deactivated_translator_is_told_of_their_work(assign, awa, visit):
    page = typed_offline(visit, awa, assign(), WOLOF[0])
    User.objects.filter(username="awa").update(is_active=False)
    page.unroute("**/api/tasks/**")
    expect(page.locator("#connection")).to_contain_text("signed out")
    expect(page.get_by_role("button", name="Save the text as a file")).to_be_visible()
    page.reload()
    expect(page.locator("#notices")).to_contain_text("holds work that is not saved yet")
    assert "Xale" not in page.content()


@pytest.mark.parametrize("screen", ["task", "proofreading"])
def test_a_page_that_is_older_than_a_save_is_loaded_again(assign, awa, french, visit, screen):
    page = visit(awa, f"tasks/{assign().pk}/" if screen == "task" else f"catalogue/{french.pk}/")
    field, held = page.locator("textarea").first, []
    page.route("**/api/**", lambda route: route.continue_() if held else route.abort())
    field.fill(WOLOF[0])
    # The screen's own script comes only once the outbox is empty.
    page.route(f"**/{screen}.js", lambda route: route.continue_() if held else held.append(route))
    page.reload(wait_until="commit")
    expect(page.locator("#saving")).to_have_text("Saved")
    held[0].continue_()
    expect(field).to_have_value(WOLOF[0])


def test_a_sorted_sheet_comes_back_without_overwriting_newer_work(assign, awa):
    task, other = assign(), assign(target="ff")
    book = openpyxl.load_workbook(io.BytesIO(awa.get(f"tasks/{task.pk}/sheet/").content))
    header, *rows = ([it or "" for it in row] for row in book.active.values)
    for row, text in zip(rows, WOLOF, strict=True):
        row[2] = text
    rows[3][1] = FRENCH[0]
    content = "\r\n".join(";".join(row[::-1]) for row in [*rows[::-1], header]).encode("utf-16")
    send(awa, task, 1, "finish", "Newer")

    def upload(to):
        form = {"sheet": ContentFile(content, "t.csv")}
        return awa.post(f"tasks/{to.pk}/filled/", form, follow=True).text

    assert "made for another task" in upload(other)
    assert "2 translations were saved" in upload(task)
    assert "0 translations were saved" in upload(task)
    assert list(task.items.order_by("position").values_list("text", "rivals")) == [
        ("Newer", {"t.csv": WOLOF[0]}),
        (WOLOF[1], {}),
        (WOLOF[2], {}),
        ("", {"t.csv": WOLOF[3]}),
    ]


def test_earlier_translations_are_offered_at_once(assign, awa, manager):
    task = assign()
    send(awa, task, 1, "finish", WOLOF[0])
    for accepted in False, True:
        (found,) = hints.about(task.items.get(position=2), patience=60)["similar"]
        assert (found["target"], found["accepted"]) == (WOLOF[0], accepted)
        assert ("chèvres", True) in found["source"]
        send(manager, task, 1, "accept", base=WOLOF[0])
