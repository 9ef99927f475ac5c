"""Correcting, splitting and joining the sentences of a document."""

import pytest
from django.core.files.base import ContentFile
from playwright.sync_api import expect

from baat.web import history
from baat.web.models import Job
from baat.web.parallel import pivots
from baat.web.parallel.models import Source


@pytest.fixture
def manager(person):
    return person("manager")


@pytest.fixture
def upload(manager, run_jobs):
    def send(content, language="fr", name="file.txt", errors=(), **fields):
        file = ContentFile(content.encode() if isinstance(content, str) else content, name)
        form = {"language": language, "status": "done", "licence": "CC0", "tie": "on"}
        query = "?pairs=1" * ("target" in fields)
        assert manager.post(f"catalogue/add/{query}", form | fields | {"uploads": file}).url
        assert run_jobs() == list(errors)
        return Source.objects.last()

    return send


def change(who, segment, kind="correct", status=200, **body):
    sent = {"change": f"{segment.pk} {segment.version} {kind}", "version": segment.version}
    return who.api(f"api/segments/{segment.pk}", sent | {"kind": kind} | body, status)


def texts(source):
    return [it.text for it in source.sentences]


def test_proofreading_is_versioned_recorded_and_undone(upload, person, manager):
    source, who = upload("Dem na. Ñëw na. Toog na.", "wo"), person("annotator")
    first = source.sentences[0]
    for _ in range(2):
        assert change(who, first, text="Dem  na\nfoofu.") == {
            "text": "Dem  na foofu.",
            "version": 2,
        }
    assert "annotator" in change(manager, first, status=409, text="Mine.")["error"].lower()
    change(who, source.sentences[0], "split", text="Dem na ", rest="foofu.")
    change(who, source.sentences[1], "merge")
    change(who, source.sentences[1], status=400, text=" ")
    change(who, source.sentences[2], "drop")
    assert texts(source) == ["Dem na", "foofu. Ñëw na."]
    assert "foofu. Ñëw na." in manager.get("history/").text
    for _ in range(4):
        who.reverse("undo", "proofreading")
    assert texts(source) == ["Dem na.", "Ñëw na.", "Toog na."]
    assert not Job.objects.filter(task="retrain").exists()


def test_a_split_stays_once_a_half_is_translated(upload, manager, project):
    source, wolof = upload("Il part, il revient."), project.languages.create(code="wo")
    change(manager, source.sentences[0], "split", text="Il part,", rest="il revient.")

    def edit(recorder):
        pivots.translate(recorder, source.sentences[0], wolof, "Dem na,")

    history.apply(project, manager.user, edit, screen="", kind="")
    manager.reverse("undo", "proofreading", 400)
    manager.post(f"history/{project.changes.get(kind='split').pk}/undo/")
    assert texts(source) == ["Il part,", "il revient."]


def test_repairs_and_diacritics_are_offered_not_made(upload, manager, run_jobs):
    source = upload("Xale bi new na cі ker gi.", "wo")  # With a Cyrillic letter.
    url = f"api/sources/{source.pk}/changes?ids={source.sentences[0].pk}"

    def offered():
        return [it["new"] for it in manager.api(url)["sentences"][0]["changes"]]

    assert offered() == ["ci"]
    upload("Xale bi ñëw na ci kër gi. Góor gi ñëw na.\n" * 40, "wo")
    manager.post(f"catalogue/{source.pk}/diacritics/")
    assert run_jobs() == []
    assert offered() == ["ñëw", "ci", "kër"]
    assert texts(source) == ["Xale bi new na cі ker gi."]


def test_in_a_browser_from_an_upload_to_accepted_changes(page, start_project):
    home = start_project()
    page.goto(f"{home}catalogue/add/")
    text = "𞤀 Dem nа cі dëkk. Ñëw nа."  # With Cyrillic letters, after one of two UTF-16 units.
    page.get_by_label("Files").set_input_files(
        {"name": "léeb.txt", "mimeType": "text/plain", "buffer": text.encode()}
    )
    page.get_by_label("Language").fill("wo")
    page.get_by_role("button", name="Add to the catalogue").click()
    expect(page.get_by_role("cell", name="2", exact=True)).to_be_visible()
    page.get_by_role("link", name="léeb.txt").click()
    page.locator(".offers button").first.click()
    page.get_by_role("button", name="Accept all").click()
    expect(page.locator("#saving")).to_have_text("Saved")

    stale = page.context.new_page()
    stale.goto(page.url)
    expect(stale.get_by_label("Sentence 1")).to_have_value("𞤀 Dem na ci dëkk.")
    page.get_by_label("Sentence 2").fill("Ñëw na tey.")
    with page.expect_response("**/api/segments/*"):
        page.get_by_label("Sentence 2").blur()
    stale.get_by_label("Sentence 2").fill("Ñëw na démb.")
    with stale.expect_response(lambda it: "api/segments" in it.url and it.ok):
        stale.get_by_role("button", name="Keep mine").click()
    page.reload()
    page.get_by_label("Sentence 1").click()
    page.get_by_role("button", name="Join with the next").click()
    expect(page.get_by_label("Sentence 1")).to_have_value("𞤀 Dem na ci dëkk. Ñëw na démb.")
