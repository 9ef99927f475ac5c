"""Translation tasks and alignments."""

import io
import json
import re
import uuid
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import openpyxl
import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.db import connection
from playwright.sync_api import expect
from review_page import intercept

from baat.web import parallel
from baat.web.models import Project, Role, User
from baat.web.parallel.core import catalogue, pivots
from baat.web.parallel.core.exporting import Selection
from baat.web.parallel.models import PairedText, Task
from baat.web.parallel.screens.translating import hints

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


def send(who, task, number, op, text="", base="", status=200, **more):
    item = task.items.get(position=number)
    body = {"op": op, "text": text, "base": base, **more}
    return who.save(f"api/tasks/{task.pk}/{item.pk}", body, status).get("item")


def shown(who, task, query=""):
    """The items of the task's page."""
    page = who.get(f"tasks/{task.pk}/{query}").text
    return json.loads(re.search(r'id="data"[^>]*>(.*?)</script>', page)[1])["items"]


def states(who, task):
    return [(item["text"], item["status"]) for item in shown(who, task) if item["text"]]


def is_completed(who):
    return "Completed" in who.get("tasks/").text


def correct(who, old, new, status=200):
    body = {"kind": "correct", "base": old, "text": new, "screen": "sentences"}
    return who.save(f"api/segments/{pivots.live_segments().get(text=old).pk}", body, status)


def apply_refused(who):
    (edit,) = who.refused()
    who.save(edit["url"], edit["body"] | {"change": uuid.uuid4().hex})
    assert who.refused() == []


def change_form(task, **fields):
    task.refresh_from_db()
    return {"name": task.name, "version": task.version, "translator": task.translator_id} | fields


@pytest.fixture
def accepted(assign, awa, manager):
    """A task of two sentences, of which the first is accepted."""
    task = assign(2)
    send(awa, task, 1, "finish", WOLOF[0])
    send(manager, task, 1, "accept", base=WOLOF[0])
    return task


def pairs(source="fr", target="wo"):
    """As they are exported."""
    project = Project.objects.first()
    sides = (project.languages.get(code=code) for code in (source, target))
    return dict(pair[:2] for pair in Selection(project, *sides).bitext())


def test_only_what_is_accepted_enters_the_corpus(assign, awa, manager):
    task = assign(1)
    assert send(awa, task, 1, "draft", "Xale")["status"] == "open"
    assert send(awa, task, 1, "finish", "Xale bi am na 4.", "Xale")["warnings"] == [
        "The numbers differ"
    ]
    assert is_completed(awa)
    send(manager, task, 1, "return", "", "Xale bi am na 4.", 400)
    send(manager, task, 1, "return", "Three", "Xale bi am na 4.")
    assert not is_completed(awa)
    assert send(awa, task, 1, "finish", WOLOF[0], "Xale bi am na 4.")["comment"] == "Three"
    send(manager, task, 1, "accept", base="Xale bi am na 4.", status=409)
    assert pairs() == {}
    send(manager, task, 1, "accept", base=WOLOF[0])
    send(awa, task, 1, "finish", "Late", WOLOF[0], 400)
    assert awa.refused()[-1]["body"]["text"] == "Late"
    assert pairs() == {FRENCH[0]: WOLOF[0]}
    send(manager, task, 1, "return", "After all", WOLOF[0])
    assert pairs() == {}


def test_a_task_shows_and_returns_its_own_translation_beside_another(
    assign, awa, manager, project, run_jobs
):
    task, file = assign(1), ContentFile(f"{FRENCH[0]}\t{WOLOF[0]}\n".encode(), "pairs.tsv")
    catalogue.add(project, manager.user, [file], language=task.language, target=task.target)
    assert run_jobs() == []
    assert send(awa, task, 1, "finish", "Wrong")["existing"] == WOLOF[0]
    assert send(manager, task, 1, "accept", base="Wrong")["text"] == "Wrong"
    assert Selection(project, task.language, task.target).count() == 2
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
    assert not is_completed(awa)
    manager.post(f"tasks/{task.pk}/withdraw/")
    undo = f"history/{project.changes.last().pk}/undo/"
    assign(1)
    assert "are now in the task" in manager.post(undo, follow=True).text
    assert task.items.get().removed


def test_a_stale_save_is_kept_and_a_repeated_one_is_applied_once(assign, awa, manager):
    task = assign()
    for _ in range(2):
        send(manager, task, 1, "finish", "Newer", change="once")
    assert task.items.get(position=1).version == 2
    send(awa, task, 1, "draft", "Off", status=409, change="first")
    send(awa, task, 1, "finish", "Offline", "Off", 409, replaces="first")
    assert [edit["current"] for edit in awa.refused()] == ["Newer"]
    assert states(awa, task) == [("Newer", "translated")]
    apply_refused(awa)
    assert states(awa, task) == [("Offline", "translated")]


def test_an_accepted_translation_reads_as_it_was_corrected(accepted, awa, manager):
    correct(awa, WOLOF[0], "Hers", 403)
    correct(manager, WOLOF[0], "Corrected")
    assert states(awa, accepted) == [("Corrected", "accepted")]
    for op in "accept", "return":
        send(manager, accepted, 1, op, "Why", WOLOF[0], 409)
    send(manager, accepted, 1, "accept", base="Corrected")
    assert pairs() == {FRENCH[0]: "Corrected"}
    assert (
        hints.hints_for(accepted.items.get(position=2), 60)["similar"][0]["target"] == "Corrected"
    )
    send(manager, accepted, 1, "return", "Again", "Corrected")
    assert (states(awa, accepted), pairs()) == ([("Corrected", "returned")], {})
    assert download(awa, accepted)[1][2] == "Corrected"
    manager.reverse("undo", accepted.screen)
    assert pairs() == {FRENCH[0]: "Corrected"}


def test_a_return_stands_until_it_is_answered(assign, awa, manager):
    task = assign(1)
    send(awa, task, 1, "finish", "Wrong")
    send(manager, task, 1, "return", "No", "Wrong")
    for who in manager, awa:
        assert send(who, task, 1, "finish", "Wrong", "Wrong")["status"] == "returned"
    send(manager, task, 1, "accept", base="Wrong", status=409)  # From a page without the Return.
    assert not is_completed(manager)
    assert send(awa, task, 1, "resubmit", "Wrong", "Wrong")["status"] == "translated"
    assert is_completed(manager)


def test_undo_and_redo_stay_in_their_task_and_pass_over_autosaves(assign, awa, manager):
    task, other = assign(2), assign(1)
    for op, text, base in [
        ("draft", "Xa", ""),
        ("finish", "Xale", "Xa"),
        ("draft", "Xale b", "Xale"),
        ("draft", "Xale bi", "Xale b"),
        ("finish", "Xale bi", "Xale bi"),
    ]:
        send(awa, task, 1, op, text, base)
    send(awa, task, 2, "draft", "Typing")
    send(awa, other, 1, "finish", "Other")
    steps = [[], [("Xale", "translated")], [("Xale bi", "translated")]]
    for action, step in ("undo", 1), ("undo", 0), ("redo", 1), ("redo", 2):
        awa.reverse(action, task.screen)
        assert states(awa, task) == [*steps[step], ("Typing", "open")]
    assert states(awa, other) == [("Other", "translated")]
    send(manager, task, 1, "accept", base="Xale bi")
    assert "manager changed this" in awa.reverse("undo", task.screen, 400)["error"]
    for action, expected in ("undo", {}), ("redo", {FRENCH[0]: "Xale bi"}):
        manager.reverse(action, task.screen)
        assert pairs() == expected


def test_a_translation_that_one_has_accepted_is_not_undone_under_the_verdict(assign, manager):
    task = assign(1)
    send(manager, task, 1, "finish", "Xale")
    send(manager, task, 1, "finish", "Xale bi", "Xale")
    second = manager.project.changes.last()
    send(manager, task, 1, "accept", base="Xale bi")
    assert "changed this afterwards" in manager.save(f"history/{second.pk}/undo/", {}, 400)["error"]
    assert pairs() == {FRENCH[0]: "Xale bi"}


@pytest.mark.parametrize("changed", ["translation", "original"])
def test_no_undo_accepts_what_has_changed_since(accepted, awa, manager, changed):
    send(manager, accepted, 1, "return", "No", WOLOF[0])
    if changed == "original":
        correct(awa, FRENCH[0], "Autre chose.")
    else:
        send(awa, accepted, 1, "draft", "Better", WOLOF[0])
    manager.reverse("undo", accepted.screen, 409)
    assert pairs() == {}


def test_a_pair_whose_original_changed_waits_for_a_manager(accepted, awa, manager):
    assert correct(awa, FRENCH[0], "L'enfant a 4 vaches.")["to_check"]
    assert pairs() == {}
    assert [item["earlier_source"] for item in shown(awa, accepted, "?show=changed")] == FRENCH[:1]
    assert "Changed originals: 1" in awa.get("tasks/").text
    for page in "export/", "sentences/", "tasks/":
        assert "1 sentence was changed after" in manager.get(page).text
    awa.reverse("undo", "proofreading sentences")
    assert pairs() == {FRENCH[0]: WOLOF[0]}
    awa.reverse("redo", "proofreading sentences")
    send(manager, accepted, 1, "accept", base=WOLOF[0], original=FRENCH[0], status=409)
    assert pairs() == {}
    apply_refused(manager)
    assert pairs() == {"L'enfant a 4 vaches.": WOLOF[0]}


def test_accepting_one_language_does_not_confirm_another(accepted, assign, awa, manager):
    correct(awa, FRENCH[0], "Autre chose.")
    fula = assign(1, "ff")
    send(awa, fula, 1, "finish", "Goɗɗum.")
    send(manager, fula, 1, "accept", base="Goɗɗum.")
    assert pairs() == pairs("wo", "ff") == {}


def test_a_translation_of_an_outdated_original_is_saved_and_flagged(assign, awa, manager):
    task = assign(1)
    correct(manager, FRENCH[0], "Autre chose.")
    item = send(awa, task, 1, "draft", "Xale", original=FRENCH[0])
    assert (item["source"], item["earlier_source"]) == ("Autre chose.", FRENCH[0])
    item = send(awa, task, 1, "draft", "Xale bi", "Xale", original="Autre chose.")
    assert item["earlier_source"] == FRENCH[0]
    item = send(awa, task, 1, "finish", "Leneen", "Xale bi", original="Autre chose.")
    assert item["earlier_source"] == ""


def test_the_upgrade_finds_originals_that_were_rewritten(accepted, awa):
    correct(awa, FRENCH[0], "Autre chose.")
    PairedText.objects.all().delete()
    accepted.items.update(original_text="")
    (name,) = Path(parallel.__file__).parent.glob("migrations/*_tasks_and_changed_pairs.py")
    migration = import_module(f"baat.web.parallel.migrations.{name.stem}")
    migration.find_translated_originals(apps, SimpleNamespace(connection=connection))
    assert (pairs(), shown(awa, accepted)[0]["earlier_source"]) == ({}, FRENCH[0])


def test_a_removed_task_frees_its_sentences_and_comes_back(accepted, assign, awa, manager, french):
    send(awa, accepted, 2, "draft", "Begun")
    assert "stay in the corpus" in manager.post(f"tasks/{accepted.pk}/remove/", follow=True).text
    removal = f"history/{manager.project.changes.last().pk}/undo/"
    assert (pairs(), "fr.txt" in awa.get("tasks/").text) == ({FRENCH[0]: WOLOF[0]}, False)
    send(awa, accepted, 2, "finish", "Late", "Begun", 404)
    assert [edit["body"]["text"] for edit in awa.refused()] == ["Late"]
    body = {"kind": "split", "base": FRENCH[1], "text": "L'enfant", "rest": "a 3 moutons."}
    awa.save(f"api/segments/{french.sentences[1].pk}", body)
    awa.reverse("undo", f"proofreading {french.pk}")
    assert assign().items.count() == 3
    assert "are now in the task" in manager.save(removal, {"summary": None}, 400)["error"]
    manager.reverse("undo", "tasks")
    manager.reverse("undo", "tasks")
    assert states(awa, accepted) == [(WOLOF[0], "accepted"), ("Begun", "open")]


def test_a_removed_task_does_not_hold_on_to_its_language(assign, manager, project):
    task = assign()
    manager.post(f"tasks/{task.pk}/remove/")
    manager.post(f"catalogue/languages/{task.target_id}/remove/")
    assert [language.code for language in project.languages.all()] == ["fr"]
    assert "language wo was removed" in manager.reverse("undo", "tasks", 400)["error"]


def test_undo_does_not_take_a_begun_task_from_its_translator(assign, awa, manager):
    send(awa, task := assign(), 1, "draft", "Xale")
    assert "awa changed this afterwards" in manager.reverse("undo", "tasks", 400)["error"]
    assert states(awa, task) == [("Xale", "open")]


def test_a_task_is_out_of_sight_while_its_document_is_removed(accepted, manager, french):
    manager.post(f"catalogue/{french.pk}/remove/")
    assert accepted.name not in manager.get("tasks/").text
    assert manager.get(f"tasks/{accepted.pk}/").status_code == 404
    manager.reverse("undo", "catalogue")
    assert states(manager, accepted) == [(WOLOF[0], "accepted")]


def test_a_double_click_makes_one_task(assign):
    assert assign(1, csrfmiddlewaretoken="page") == assign(1, csrfmiddlewaretoken="page")


@pytest.mark.parametrize("field", ["text", "guidelines", "name"])
def test_a_stale_form_is_kept_and_overwrites_nothing(assign, manager, person, field):
    task, other = assign(deadline="2030-01-01"), person("manager", "other")
    url = "tasks/guidelines/" if field == "text" else f"tasks/{task.pk}/change/"
    form = {"version": 0} if field == "text" else change_form(task)

    def save(who, text, status):
        fields = {name: [str(value)] for name, value in (form | {field: text}).items()}
        who.save(url, {"form": fields}, status)

    save(manager, "First words", 200)
    save(other, "Second words", 409)
    assert "First words" in other.refused()[0]["current"]
    apply_refused(other)
    assert "Second words" in manager.get(f"tasks/{task.pk}/").text
    other.reverse("undo", "tasks")
    assert "First words" in manager.get(f"tasks/{task.pk}/").text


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
    assert manager.post(f"tasks/{task.pk}/change/", change_form(task, translator=omar.user.pk)).url
    assert "reassign" not in manager.get("tasks/").text
    assert manager.post("tasks/guidelines/", {"text": "<i>Be faithful", "version": 0}).url
    page = omar.get(f"tasks/{task.pk}/").text
    assert ("Xale bi am na 3" in page, "Be faithful" in page, "<i>" in page) == (True, True, False)


def typed_offline(visit, who, task, text):
    page = visit(who, f"tasks/{task.pk}/")
    intercept(page, "**/api/tasks/**", lambda route: route.abort())
    page.locator("textarea").first.fill(text[:4])
    expect(page.locator("#connection")).to_contain_text("1 change is kept")
    page.locator("textarea").first.fill(text)
    return page


def test_what_was_typed_for_a_reassigned_task_is_kept(assign, awa, manager, visit):
    task = assign()
    page = typed_offline(visit, awa, task, WOLOF[0])
    page.reload()
    manager.post(f"tasks/{task.pk}/change/", change_form(task, translator=manager.user.pk))
    page.unroute("**/api/tasks/**")
    expect(page.get_by_role("heading", name="That did not work")).to_be_visible()
    expect(page.locator(".refused-edit")).to_contain_text(FRENCH[0])
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as a file").click()
    assert download.value.path().read_text("utf-8-sig").splitlines() == [FRENCH[0], WOLOF[0]]


def test_typing_after_a_conflict_is_kept_in_one_card(assign, awa, manager, visit):
    task = assign()
    page = visit(awa, f"tasks/{task.pk}/")
    send(manager, task, 1, "finish", "Theirs")
    page.locator("textarea").first.fill("Mine")
    expect(page.locator(".refused-edit")).to_contain_text("Theirs")
    page.keyboard.type(" and more\n")
    expect(page.locator(".refused-edit .language")).to_have_text(["Mine and more", "Theirs"])
    assert states(awa, task) == [("Theirs", "translated")]
    with page.expect_navigation():
        page.get_by_role("button", name="Apply my change").click()
    assert states(awa, task) == [("Mine and more", "translated")]


def test_a_manager_moves_with_enter_and_undoes_her_verdicts(assign, awa, manager, visit):
    task = assign(3)
    send(awa, task, 1, "finish", WOLOF[0])
    send(awa, task, 2, "draft", "Half")
    page = visit(manager, f"tasks/{task.pk}/")
    page.get_by_label("What should change?").fill("No")
    page.keyboard.press("Enter")
    expect(page.locator("#items > .returned")).to_have_count(1)
    page.locator("textarea").first.focus()
    page.keyboard.type("\n\nHers\n")
    expect(page.locator("#items > .translated")).to_have_count(1)
    after = [(WOLOF[0], "returned"), ("Half", "open"), ("Hers", "translated")]
    assert states(awa, task) == after
    for button, message in [
        ("Undo", "Undone: Translated."),
        ("Undo", "Undone: Returned a translation."),
        ("Redo", "Redone: Returned a translation."),
    ]:
        page.get_by_role("button", name=button).click()
        expect(page.get_by_text(message)).to_be_in_viewport()
    assert states(awa, task) == after[:2]


def test_a_deactivated_translator_is_told_of_their_work(assign, awa, visit):
    page = typed_offline(visit, awa, assign(), WOLOF[0])
    User.objects.filter(username="awa").update(is_active=False)
    page.unroute("**/api/tasks/**")
    expect(page.locator("#connection")).to_contain_text("signed out")
    expect(page.get_by_role("button", name="Save as a file")).to_be_visible()
    page.reload()
    expect(page.locator("#notices")).to_contain_text("holds work that is not saved yet")
    assert "Xale" not in page.content()


@pytest.mark.parametrize("screen", ["task", "proofreading"])
def test_a_page_that_is_older_than_a_save_is_loaded_again(assign, awa, french, visit, screen):
    page = visit(awa, f"tasks/{assign().pk}/" if screen == "task" else f"catalogue/{french.pk}/")
    field, held = page.locator("textarea").first, []
    intercept(page, "**/api/**", lambda route: route.continue_() if held else route.abort())
    field.fill(WOLOF[0])
    # The screen's own script comes only once the outbox is empty.
    page.route(f"**/{screen}.js", lambda route: route.continue_() if held else held.append(route))
    page.reload(wait_until="commit")
    expect(page.locator("#saving")).to_have_text("Saved")
    held[0].continue_()
    expect(field).to_have_value(WOLOF[0])


def download(who, task):
    book = openpyxl.load_workbook(io.BytesIO(who.get(f"tasks/{task.pk}/sheet/").content))
    return [[cell or "" for cell in row] for row in book.active.values]


def upload(who, task, rows):
    content = "\r\n".join(";".join(row) for row in rows).encode("utf-16")
    form = {"sheet": ContentFile(content, "t.csv")}
    return who.post(f"tasks/{task.pk}/filled/", form, follow=True).text


def filled(who, task):
    sheet = download(who, task)
    for row, text in zip(sheet[1:], WOLOF, strict=True):
        row[2] = text
    return sheet


def test_a_sheet_that_is_not_unicode_waits_for_its_encoding(assign, awa):
    task, other = assign(), assign(target="ff")
    content = "\r\n".join(";".join(row) for row in filled(awa, task)).encode("mac-roman")
    url, form = f"tasks/{task.pk}/filled/", {"sheet": ContentFile(content, "t.csv")}
    assert "Mac Roman" in awa.post(url, form, follow=True).text
    choice = {"encoding": "mac-roman"}
    assert awa.post(url, {"encoding": "idna"}).status_code == 400
    assert awa.post(f"tasks/{other.pk}/filled/", choice).status_code == 400
    assert not any(item["text"] for item in shown(awa, task))
    assert awa.post(url, choice).status_code == 302
    assert [item["text"] for item in shown(awa, task)] == WOLOF
    assert awa.post(url, choice).status_code == 400


def test_a_sorted_sheet_comes_back_without_overwriting_newer_work(assign, awa):
    task, other = assign(), assign(target="ff")
    sheet = [row[::-1] for row in filled(awa, task)[::-1]]
    send(awa, task, 1, "finish", "Newer")
    assert "made for another task" in upload(awa, other, sheet)
    assert "3 translations were saved" in upload(awa, task, sheet)
    assert "0 translations were saved" in upload(awa, task, sheet)
    sheet[3][1] = "Another"
    assert "more than one translation" in upload(awa, task, sheet)
    assert [item["text"] for item in shown(awa, task)] == ["Newer", *WOLOF[1:]]
    assert shown(awa, task)[0]["rivals"] == {"t.csv": WOLOF[0], "t.csv (2)": "Another"}
    assert send(awa, task, 1, "dismiss", "Another")["rivals"] == {"t.csv": WOLOF[0]}
    assert send(awa, task, 1, "resubmit", WOLOF[0], "Newer")["rivals"] == {}


def test_a_sheet_sent_again_saves_its_fixes(assign, awa, manager):
    sheet = filled(awa, task := assign())
    upload(awa, task, sheet)
    send(manager, task, 2, "return", "No", WOLOF[1])
    for number in 3, 4:
        send(manager, task, number, "finish", "Hers", WOLOF[number - 1])
    for row in sheet[1:4]:
        row[2] = "Fixed"
    assert "2 translations were saved" in upload(awa, task, sheet)
    assert [(item["text"], item["status"], item["rivals"]) for item in shown(awa, task)] == [
        ("Fixed", "translated", {}),
        ("Fixed", "translated", {}),
        ("Hers", "translated", {"t.csv": "Fixed"}),
        ("Hers", "translated", {}),
    ]
    sheet[1][2] = "Another copy of the sheet"
    assert "0 translations were saved" in upload(manager, task, sheet)


def test_rows_sorted_without_their_ids_go_to_their_sources(assign, awa, manager):
    header, *rows = filled(awa, task := assign())
    moved = [[row[0], *other[1:]] for row, other in zip(rows, rows[::-1], strict=True)]
    clash = [header, rows[0], [rows[1][0], *rows[2][1:]], [rows[2][0], "Unknown", "Text", ""]]
    assert "belong to different sentences" in upload(awa, task, clash)
    assert "sorted without their ids: 4" in upload(awa, task, [header, *moved])
    assert [item["text"] for item in shown(awa, task)] == WOLOF


def test_a_sheet_brings_its_comments_and_the_original_that_it_showed(assign, awa, manager):
    task = assign()
    send(awa, task, 1, "finish", "Wrong")
    send(manager, task, 1, "return", "First comment", "Wrong")
    sheet = filled(awa, task)
    send(manager, task, 1, "return", "Second comment", "Wrong")
    correct(manager, FRENCH[2], "Autre chose.")
    sheet[2][2:] = "", "What is a sheep?"
    assert "Comments saved: 1" in upload(awa, task, sheet)
    assert [(item["note"], item["earlier_source"]) for item in shown(manager, task)] == [
        ("", ""),
        ("What is a sheep?", ""),
        ("", FRENCH[2]),
        ("", ""),
    ]


def test_earlier_translations_are_offered_at_once(assign, awa, manager):
    task = assign()
    send(awa, task, 1, "finish", WOLOF[0])
    for accepted in False, True:
        (found,) = hints.hints_for(task.items.get(position=2), patience=60)["similar"]
        assert (found["target"], found["accepted"]) == (WOLOF[0], accepted)
        assert ("chèvres", True) in found["source"]
        send(manager, task, 1, "accept", base=WOLOF[0])
