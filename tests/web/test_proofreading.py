"""Correcting, splitting and joining the sentences of a document."""

import pytest
from django.core.files.base import ContentFile
from playwright.sync_api import expect

from baat.web.core.changes import history
from baat.web.models import Job
from baat.web.parallel.core import pivots
from baat.web.parallel.core.exporting import Selection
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
    return who.save(
        f"api/segments/{segment.pk}", {"kind": kind, "base": segment.text} | body, status
    )


def join(who, first, second, status=200):
    return change(who, first, "merge", status, next=second.pk, next_text=second.text)


def exported(project):
    sides = (project.languages.get(code=code) for code in ("fr", "wo"))
    return [pair[:2] for pair in Selection(project, *sides).bitext()]


def texts(source):
    return [it.text for it in source.sentences]


def test_proofreading_is_checked_recorded_and_undone(upload, person, manager):
    source, who = upload("Dem na. Ñëw na. Toog na.", "wo"), person("annotator")
    first = source.sentences[0]
    for _ in range(2):
        assert change(who, first, text="Dem  na\nfoofu.", change="once")["text"] == "Dem  na foofu."
    refusal = change(manager, first, status=409, text="Mine.")
    assert ("annotator" in refusal["error"], refusal["current"]) == (True, "Dem  na foofu.")
    change(who, source.sentences[0], "split", text="Dem na ", rest="foofu.")
    join(who, *source.sentences[1:3])
    change(who, source.sentences[1], status=400, text=" ")
    change(who, source.sentences[2], "drop")
    assert texts(source) == ["Dem na", "foofu. Ñëw na."]
    assert "foofu. Ñëw na." in manager.get("history/").text
    for _ in range(4):
        who.reverse("undo", f"proofreading {source.pk}")
    assert texts(source) == ["Dem na.", "Ñëw na.", "Toog na."]
    assert not Job.objects.filter(task="retrain").exists()


def test_each_document_has_its_own_undo_and_redo(upload, manager):
    first, second = upload("Un. Deux."), upload("Trois.")
    change(manager, first.sentences[0], text="One.")
    change(manager, second.sentences[0], text="Three.")
    change(manager, first.sentences[1], text="Two.", screen="sentences")
    answer = manager.reverse("undo", f"proofreading {first.pk}")
    assert (answer["message"], answer["details"]["name"]) == (
        "Undone: Corrected a sentence.",
        "“Un.”",
    )
    assert manager.reverse("undo", f"proofreading {first.pk}") is None
    assert texts(first) + texts(second) == ["Un.", "Two.", "Three."]
    manager.reverse("undo", "proofreading sentences")
    manager.reverse("redo", f"proofreading {first.pk}")
    assert texts(first) + texts(second) == ["One.", "Deux.", "Three."]


def test_a_join_is_with_the_sentence_that_was_seen(upload, manager, person):
    source, other = upload("Un. Deux. Trois."), person("annotator")
    first, second, third = source.sentences
    change(other, second, "drop")
    assert join(manager, first, second, 409)["current"] == "Un. Trois."
    change(other, third, text="Quatre.")
    assert join(manager, first, third, 409)["current"] == "Un. Quatre."
    assert texts(source) == ["Un.", "Quatre."]


def test_a_changed_pair_of_a_file_waits_until_it_is_confirmed(upload, manager, person, project):
    source, awa = upload("Il est parti.\tDem na.\nEte\tNoor\n", target="wo"), person("annotator")
    assert not change(awa, source.sentences[1], text="Été")["to_check"]
    change(awa, source.sentences[0], text="Il est venu.")
    assert exported(project) == [("Été", "Noor")]
    assert "<mark>parti</mark>" in awa.get("sentences/changed/").text
    assert "a manager must confirm" in awa.get(f"catalogue/{source.pk}/").text
    url, wolof = (
        f"api/segments/{source.sentences[0].pk}/confirm",
        source.segments.get(text="Dem na."),
    )
    seen = {source.sentences[0].pk: "Il est venu.", wolof.pk: "Dem na."}
    awa.save(url, {"seen": seen}, 403)
    change(awa, wolof, text="Ñëw na.")
    manager.save(url, {"seen": seen}, 409)
    manager.save(url, {"seen": seen | {wolof.pk: "Ñëw na."}})
    assert exported(project) == [("Il est venu.", "Ñëw na."), ("Été", "Noor")]
    manager.reverse("undo", "proofreading sentences")
    assert exported(project) == [("Été", "Noor")]


def test_a_changed_part_of_an_aligned_pair_is_confirmed_in_a_browser(
    upload, manager, project, run_jobs, visit
):
    french, wolof = upload("Il part. Il revient."), upload("Dem na te ñëw na fii.", "wo")
    manager.post("alignments/", {"source": french.pk, "target": wolof.pk})
    assert run_jobs() == []
    url = f"api/alignments/{project.alignments.get().pk}"
    (bead,) = manager.api(f"{url}?at=0")["beads"]
    manager.save(url, {"op": "confirm", "bead": bead})
    page = visit(manager, f"catalogue/{french.pk}/")
    page.get_by_label("Sentence 2").fill("Il reste.")
    link = page.get_by_role("link", name="a manager must confirm")
    expect(link).to_be_visible()
    assert exported(project) == []
    with page.expect_navigation():  # The button works only once its script has loaded.
        link.click()
    page.get_by_label("wo", exact=True).fill("Dem na te toog na.")
    page.get_by_role("button", name="They still say the same").click()
    expect(page.get_by_role("button", name="Confirmed")).to_be_visible()
    assert exported(project) == [("Il part. Il reste.", "Dem na te toog na.")]


def test_keys_undo_and_redo_a_join_across_two_pages(upload, manager, visit):
    source = upload("\n\n".join(f"Phrase {number}." for number in range(1, 42)))
    page = visit(manager, f"catalogue/{source.pk}/")
    last = page.get_by_label("Sentence 40")
    last.click()
    page.get_by_role("button", name="Join with the next").dblclick()
    expect(last).to_have_value("Phrase 40. Phrase 41.")
    for key, message, text in [
        ("Control+z", "Undone: Joined sentences.", "Phrase 40."),
        ("Control+y", "Redone: Joined sentences.", "Phrase 40. Phrase 41."),
    ]:
        page.wait_for_load_state()
        page.get_by_role("heading", level=1).click()
        page.keyboard.press(key)
        expect(page.get_by_text(message)).to_be_in_viewport()
        expect(last).to_have_value(text)
    assert manager.refused() == []


def test_a_split_stays_once_a_half_is_translated(upload, manager, project):
    source, wolof = upload("Il part, il revient."), project.languages.create(code="wo")
    change(manager, source.sentences[0], "split", text="Il part,", rest="il revient.")

    def edit(recorder):
        pivots.translate(recorder, source.sentences[0], wolof, "Dem na,")

    history.apply(project, manager.user, edit, screen="", kind="")
    manager.reverse("undo", f"proofreading {source.pk}", 400)
    manager.post(f"history/{project.changes.get(kind='split_segment').pk}/undo/")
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
    stale.get_by_label("Sentence 2").fill("Ñëw na d")
    expect(stale.locator(".refused-edit")).to_contain_text("Ñëw na tey.")
    stale.get_by_label("Sentence 2").fill("Ñëw na démb.")
    expect(stale.locator(".refused-edit .language")).to_have_text(["Ñëw na démb.", "Ñëw na tey."])
    with stale.expect_navigation():
        stale.get_by_role("button", name="Apply my change").click()
    page.reload()
    page.get_by_label("Sentence 1").click()
    page.get_by_role("button", name="Join with the next").click()
    expect(page.get_by_label("Sentence 1")).to_have_value("𞤀 Dem na ci dëkk. Ñëw na démb.")
