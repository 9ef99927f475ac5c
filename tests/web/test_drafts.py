"""Machine drafts in translation tasks."""

import uuid
from zipfile import ZipFile

import pytest
import toy
from django.core.files.base import ContentFile
from playwright.sync_api import expect
from review_page import intercept

from baat.web.backups import write_backup
from baat.web.models import Revision
from baat.web.parallel.core import catalogue
from baat.web.parallel.models import Segment, Task, TranslationModel
from baat.web.parallel.screens.translating import hints

PAIRS = "".join(f"{source}\t{target}\n" for source, target in toy.pairs(250))
NEW = [it for it in toy.pairs(9, seed=1) if it[0].startswith("L'")][:2]
TEXT = "\n\n".join(source for source, _ in NEW)


@pytest.fixture
def manager(person):
    return person("manager")


@pytest.fixture
def awa(person):
    return person("annotator", "awa")


@pytest.fixture
def task(project, manager, awa, run_jobs):
    file, french = ContentFile(TEXT.encode(), "new.txt"), catalogue.language(project, "fr")
    source = catalogue.add(project, manager.user, [file], language=french, licence="CC0")
    run_jobs()
    form = {"source": source.pk, "target": "wo", "count": 2, "translator": awa.user.pk}
    manager.post("tasks/new/", form)
    return Task.objects.get()


@pytest.fixture
def train(task, manager, run_jobs):
    def post(**form):
        manager.post(f"tasks/model/{task.language_id}/{task.target_id}/", form)
        return run_jobs()

    return post


def send(who, item, op, text="", base="", status=200, **more):
    body = {"change": uuid.uuid4().hex, "op": op, "text": text, "base": base, **more}
    return who.api(f"api/tasks/{item.task_id}/{item.pk}", body, status).get("item")


def test_drafts_are_offered_while_there_is_a_model(project, task, manager, train, tmp_path):
    item = task.items.get(position=1)
    assert train() == ["It takes at least 100 sentence pairs, and there are 0."]
    assert hints.hints_for(item, 60)["draft"] == ""
    file = ContentFile(PAIRS.encode(), "pairs.tsv")
    catalogue.add(project, manager.user, [file], language=task.language, target=task.target)
    assert train() == []
    first = TranslationModel.objects.get()
    assert train() == []
    assert not first.path.exists()
    assert set(hints.hints_for(item, 60)["draft"].lower().split()) == set(NEW[0][1].lower().split())
    assert task.items.get(position=1).text == ""
    assert "Learned from 250 pairs" in manager.get("tasks/").text
    write_backup(tmp_path / "backup.zip")
    with ZipFile(tmp_path / "backup.zip") as backup:
        assert f"taggers/{TranslationModel.objects.get().file}" in backup.namelist()
    train(remove="")
    assert hints.hints_for(item, 60)["draft"] == ""


def test_post_edited_pairs_can_be_told_apart(project, task, awa, manager):
    edited, own = task.items.order_by("position")
    send(awa, edited, "machine", "Rough", status=400)
    used = send(awa, edited, "machine", "Rough", draft="Rough")
    assert (used["status"], used["marked"]) == ("open", True)
    assert "The machine draft was not changed" in used["warnings"]
    send(awa, edited, "finish", "Edited", "Rough")
    send(awa, own, "finish", "Own")
    for item, text in (edited, "Edited"), (own, "Own"):
        send(manager, item, "accept", base=text)

    def exported(drafts):
        choices = "source=fr&target=wo&format=tsv&domain=-&status=untranslated&licence=CC0"
        text = manager.get(f"export/?{choices}&drafts={drafts}").getvalue().decode()
        return [it for it in ("Edited", "Own") if f"\t{it}\n" in text]

    assert list(map(exported, ["", "without", "only"])) == [["Edited", "Own"], ["Own"], ["Edited"]]
    assert "Sentences from machine drafts" in manager.get("statistics/").text
    assert manager.get("sentences/").text.count("From a machine draft") == 1
    assert "Started from a machine draft" in manager.get("history/").text


def test_undo_takes_back_a_draft_and_changes_from_before_there_were_drafts(
    project, task, awa, manager
):
    item = task.items.get(position=1)
    send(awa, item, "draft", "Old")
    revision = Revision.objects.last()
    del revision.before["machine_draft"], revision.after["machine_draft"]
    revision.save()
    send(awa, item, "machine", "Old Rough", "Old", draft="Rough")
    for change in project.changes.last(), revision.change:
        manager.post(f"history/{change.pk}/undo/")
    item.refresh_from_db()
    assert (item.text, item.machine_draft) == ("", "")


def test_the_mark_comes_off_after_typing(task, awa, manager):
    item = task.items.get(position=1)

    def marked():
        item.refresh_from_db()
        return item.text, bool(item.machine_draft)

    send(awa, item, "machine", "Rough", draft="Rough")
    send(awa, item, "draft", "My own", "Rough")
    awa.reverse("undo", task.screen)
    assert marked() == ("My own", False)
    send(awa, item, "finish", "Rough again", "My own", draft="Rough")
    send(manager, item, "accept", base="Rough again")
    send(awa, item, "unmark", base="Rough again", status=403)
    assert not send(manager, item, "unmark", base="Rough again")["marked"]
    assert not Segment.objects.filter(post_edited=True).exists()
    manager.reverse("undo", task.screen)
    assert Segment.objects.get(post_edited=True).text == "Rough again"


@pytest.mark.parametrize("accepted", [False, True])
def test_the_mark_follows_a_text_from_similar_sentences(task, awa, manager, visit, accepted):
    first, second = task.items.order_by("position")
    Segment.objects.filter(pk=second.original_id).update(text=f"{first.original.text} Oui.")
    send(awa, first, "finish", "Rough", draft="Rough")
    if accepted:
        send(manager, first, "accept", base="Rough")
    page = visit(awa, f"tasks/{task.pk}/")
    page.get_by_role("button", name="Insert").click()
    page.keyboard.type(" waaw\n")
    expect(page.locator("#items > li").last).to_have_class("translated")
    send(manager, second, "accept", base="Rough waaw")
    assert Segment.objects.get(text="Rough waaw").post_edited


def test_a_model_is_offered_for_any_languages_that_have_pairs(project, manager, run_jobs):
    french, wolof, _fula = (catalogue.language(project, code) for code in ("fr", "wo", "ff"))
    assert "Train a model" not in manager.get("tasks/").text
    file = ContentFile(PAIRS.encode(), "pairs.tsv")
    catalogue.add(project, manager.user, [file], language=french, target=wolof)
    assert run_jobs() == []
    assert manager.get("tasks/").text.count("Train a model") == 2


def test_in_a_browser_and_without_a_connection(page, start_project):
    home = start_project()
    for kind, content in ("pairs", PAIRS), ("", TEXT):
        page.goto(f"{home}catalogue/add/{kind and '?pairs=1'}")
        upload = {"name": f"{kind or 'new'}.txt", "mimeType": "", "buffer": content.encode()}
        page.locator("[name=uploads]").set_input_files(upload)
        page.get_by_label("Language", exact=True).fill("fr")
        if kind:
            page.get_by_label("Second language", exact=True).fill("wo")
        page.get_by_role("button", name="Add to the catalogue").click()
        page.wait_for_url(lambda url: "/add/" not in url)
    while page.goto(f"{home}tasks/new/") and not page.get_by_role("option", name="new.txt").count():
        page.wait_for_timeout(300)  # The document is being read.
    page.get_by_label("Document").select_option(label="new.txt (fr)")
    page.get_by_label("Into").fill("wo")
    page.get_by_label("Translator").select_option(index=1)
    page.get_by_role("button", name="Assign the task").click()
    page.wait_for_url("**/tasks/1/")
    page.goto(f"{home}tasks/")
    page.get_by_role("button", name="Train a model").first.click()
    expect(page.get_by_text("Learned from 250 pairs")).to_be_visible()

    page.goto(f"{home}tasks/1/")
    use, field = page.get_by_role("button", name="Use this draft"), page.locator("textarea").first
    expect(use).to_be_visible()
    expect(field).to_have_value("")
    draft = page.locator(".machine p").inner_text()
    intercept(page, "**/api/tasks/**", lambda route: route.abort())
    use.click()
    use.click()
    page.keyboard.type(" Waaw.\n")
    page.reload()
    page.unroute("**/api/tasks/**")
    expect(field).to_have_value(f"{draft} Waaw.")
    expect(page.get_by_text("From a machine draft")).to_have_count(1)
    page.get_by_role("button", name="Take the mark off").click()
    expect(page.get_by_text("From a machine draft")).to_have_count(0)
