"""The alignment editor."""

import random
import uuid

import pytest
from django.core.files.base import ContentFile
from playwright.sync_api import expect

from baat.web.parallel.core import catalogue, linking, pivots
from baat.web.parallel.models import Alignment, Task
from baat.web.parallel.screens.alignments import aligning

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
        dict(pivots.live_segments().filter(language__code=it).values_list("pivot", "text"))
        for it in (source, target)
    )
    return {text: theirs[pivot] for pivot, text in ours.items() if pivot in theirs}


@pytest.fixture
def alignment(manager, french, document, run_jobs):
    assert manager.post(
        "alignments/", {"source": french.pk, "target": document(WOLOF, "wo").pk}
    ).url
    assert run_jobs() == []
    return Alignment.objects.get()


def edit(who, alignment, op, index=0, side=1):
    beads = [{"id": it.pk, "version": it.version} for it in linking.beads_of(alignment)]
    other = dict(enumerate(beads)).get(index + (-1 if op == "up" else 1))
    body = {
        "change": uuid.uuid4().hex,
        "op": op,
        "side": side,
        "bead": beads[index],
        "other": other,
    }
    return who.post(f"api/alignments/{alignment.pk}", body, "application/json").status_code


def shapes(alignment):
    return [(len(it.source), len(it.target)) for it in linking.beads_of(alignment)]


def test_confirmed_beads_join_the_pivots_that_sentences_have(alignment, assign, awa, manager):
    task = assign(1, "ff")
    send(awa, task, 1, "finish", "Cukalel")
    send(manager, task, 1, "accept", base="Cukalel")
    assert edit(awa, alignment, "confirm") == 200
    assert pairs("wo", "ff") == {WOLOF[0]: "Cukalel"}
    assert assign().items.count() == 3
    edit(awa, alignment, "merge")
    assert (pairs(), pairs("fr", "ff")) == ({}, {FRENCH[0]: "Cukalel"})
    awa.reverse("undo", aligning.screen_of(alignment))
    assert pairs("wo", "ff") == {WOLOF[0]: "Cukalel"}


def test_realigning_keeps_what_is_confirmed(alignment, awa, manager, run_jobs):
    edit(awa, alignment, "merge")
    edit(awa, alignment, "confirm")
    edit(awa, alignment, "down", 1)
    assert shapes(alignment) == [(2, 2), (1, 0), (1, 2)]
    awa.post(f"alignments/{alignment.pk}/", {"discard": ""})
    assert edit(awa, alignment, "split") == 400
    assert run_jobs() == []
    assert shapes(alignment) == [(2, 2), (1, 1), (1, 1)]
    assert pairs() == {" ".join(FRENCH[:2]): " ".join(WOLOF[:2])}
    assert awa.post(f"alignments/{alignment.pk}/", {"sure": ""}).status_code == 403
    alignment.beads.update(confidence=0.99)
    manager.post(f"alignments/{alignment.pk}/", {"sure": ""})
    assert (run_jobs(), len(pairs())) == ([], 3)


def test_any_edits_keep_every_sentence_in_order_and_can_all_be_undone(alignment, awa):
    def sentences():
        beads = list(linking.beads_of(alignment))
        return [pk for it in beads for pk in it.source], [pk for it in beads for pk in it.target]

    rng, before, start = random.Random(1), sentences(), shapes(alignment)
    for op in rng.choices(["merge", "split", "up", "down", "confirm", "reopen"], k=50):
        index = rng.randrange(len(shapes(alignment)))
        assert edit(awa, alignment, op, index, rng.randrange(2)) in (200, 400)
        assert sentences() == before
        paired = [it for it in linking.beads_of(alignment) if it.source and it.target]
        assert len(pairs()) == sum(it.confirmed for it in paired)
    while awa.reverse("undo", aligning.screen_of(alignment)):
        pass
    assert (shapes(alignment), pairs()) == (start, {})


def test_a_bead_that_someone_changed_is_a_conflict(alignment, awa, manager):
    (seen, *_) = awa.api(f"api/alignments/{alignment.pk}?at=0")["beads"]
    edit(manager, alignment, "split")
    awa.api(f"api/alignments/{alignment.pk}", {"change": "c", "op": "confirm", "bead": seen}, 409)


def test_a_stale_edit_is_not_offered_again_but_can_be_made_again(alignment, awa, manager, visit):
    page = visit(awa, f"alignments/{alignment.pk}/?at=0")
    page.wait_for_selector("#beads > :focus")
    edit(manager, alignment, "merge")
    page.keyboard.press("Enter")
    buttons = page.locator(".refused-edit button")
    expect(buttons).to_have_text(["Discard my change", "Save as a file"])
    expect(page.locator("#counts")).to_contain_text("0 of 3")
    page.keyboard.press("Enter")
    expect(page.locator("#counts")).to_contain_text("1 of 3")


def test_realigning_keeps_mends_unless_asked_and_can_be_undone(alignment, awa, run_jobs):
    screen, mended = aligning.screen_of(alignment), [(2, 2), (1, 1), (1, 1)]
    edit(awa, alignment, "merge")
    for form, expected in ({}, mended), ({"discard": ""}, [(1, 1)] * 4):
        awa.post(f"alignments/{alignment.pk}/", form)
        assert (run_jobs(), shapes(alignment)) == ([], expected)
    assert awa.reverse("undo", screen)["message"] == "Undone: Realigned two documents."
    assert shapes(alignment) == mended
    while awa.reverse("undo", screen):
        pass
    assert shapes(alignment) == [(1, 1)] * 4


def test_confirming_the_sure_pairs_is_one_entry(alignment, manager, run_jobs, monkeypatch):
    monkeypatch.setattr(aligning, "BEADS_PER_TRANSACTION", 1)
    alignment.beads.update(confidence=0.99)
    manager.post(f"alignments/{alignment.pk}/", {"sure": ""})
    assert (run_jobs(), len(pairs())) == ([], 4)
    for action, count in ("undo", 0), ("redo", 4):
        manager.reverse(action, aligning.screen_of(alignment))
        assert len(pairs()) == count


def test_an_edit_that_changes_nothing_is_not_kept_as_refused(alignment, awa):
    assert edit(awa, alignment, "merge", 3) == 200
    assert (awa.refused(), awa.reverse("undo", aligning.screen_of(alignment))) == ([], None)


def test_in_a_browser_the_reader_keeps_their_place(manager, document, run_jobs, visit):
    french = document([f"Il a {number} chèvres." for number in range(40)], "fr")
    wolof = document([f"Am na {number} bëy." for number in range(40)], "wo")
    url = manager.post("alignments/", {"source": french.pk, "target": wolof.pk}).url
    assert run_jobs() == []
    page = visit(manager, f"{url}?at=0")
    current = page.locator("#beads > [aria-current]")
    page.get_by_role("button", name="27 more pairs").click()
    expect(current).to_contain_text("Il a 12 ")
    page.keyboard.press("m")
    expect(page.locator("#counts")).to_contain_text("of 39")
    for key in "End", "u":
        page.keyboard.press(key)
    expect(page.locator("#counts")).to_contain_text("of 40")
    expect(current).to_contain_text("Il a 12 ")
    page.keyboard.press("Control+y")
    expect(current).to_contain_text("Il a 13 ")
    with page.expect_navigation():
        page.keyboard.press("r")
    expect(page.locator("#jobs")).to_contain_text("Aligning")
    assert run_jobs() == []
    expect(current.locator("p")).to_contain_text(["Il a 12 ", "Il a 13 "])

    edit(manager, Alignment.objects.get(), "split", 12)
    page.keyboard.press("Enter")
    expect(page.locator("#refused")).to_contain_text("Confirm: Il a 12 chèvres. Il a 13 chèvres.")
