"""Which screens show a job's card."""

import html
import re
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone
from numba.core import event

from baat import jit
from baat.errors import notes
from baat.web.core.background import jobs

PAGES = ["", "texts/", "lexicon/", "audit/", "progress/", "catalogue/", "explore/"]
PAGES += ["explore/?tab=classes", "lexicon/removed/"]


@pytest.fixture
def cards(person):
    """The states of the cards on each page that has any."""
    manager = person("manager")

    def by_page(pages=PAGES):
        found = {}
        for page in pages:
            url = re.search(r'id="jobs".*?data-url="(.*?)"', manager.get(page).text)[1]
            found[page] = [job["state"] for job in manager.api(html.unescape(url))["jobs"]]
        return {page: states for page, states in found.items() if states}

    return by_page


@pytest.mark.parametrize(
    ("task", "page"),
    [
        ("import_lexicon", "lexicon/"),
        ("read_source", "catalogue/"),
        ("audit_gold", "audit/"),
        ("find_classes", "explore/?tab=classes"),
    ],
)
def test_a_finished_job_stays_on_its_own_screen(project, cards, task, page):
    project.jobs.create(task=task, state="done", notes=["A note"], finished=timezone.now())
    project.jobs.create(task=task, state="failed", error="An error", finished=timezone.now())
    assert cards() == {page: ["done", "failed"]}


def test_the_overview_shows_the_notes_on_an_upload_only_at_first(project, cards):
    job = project.jobs.create(
        task="read_document", state="done", notes=["A note"], finished=timezone.now()
    )
    assert cards() == {"": ["done"], "texts/": ["done"]}
    job.finished -= timedelta(hours=1)
    job.save()
    assert cards() == {"texts/": ["done"]}


def test_a_screen_that_waits_shows_what_it_waits_for(project, cards):
    project.jobs.create(task="find_classes", state="running")
    assert cards(["", "audit/", "progress/"]) == {"": ["running"]}
    jobs.enqueue(project, "audit_gold")
    assert cards(["audit/", "progress/"]) == {"audit/": ["running", "queued"]}


def test_a_batch_shows_only_its_own_job(project, cards):
    first, second = (project.batches.create(name=name) for name in ("One", "Two"))
    project.jobs.create(task="select_batch", arguments={"batch": second.pk}, state="failed")
    pages = [f"batches/{batch.pk}/" for batch in (first, second)]
    assert cards(pages) == {pages[1]: ["failed"]}


def test_a_document_shows_only_its_own_jobs(person, cards, run_jobs):
    for name in "good.txt", "damaged.pdf":
        form = {"language": "wo", "status": "done", "uploads": ContentFile(b"Dem na.", name)}
        (manager := person("manager")).post("catalogue/add/", form)
    run_jobs()
    source = manager.project.sources.get(title="good.txt")
    assert cards(["catalogue/", f"catalogue/{source.pk}/"]) == {"catalogue/": ["failed"]}


def test_a_failed_upload_fails_again_when_it_is_tried_again(person, cards, run_jobs):
    manager = person("manager")
    manager.post("texts/", {"kind": "text", "uploads": ContentFile(b"Dem na.", "a.pdf")})
    run_jobs()
    manager.api("api/jobs", {"job": manager.project.jobs.get().pk, "retry": True})
    run_jobs()
    assert cards() == {"": ["failed"], "texts/": ["failed"]}


def test_every_task_has_a_screen():
    assert [name for name, task in jobs.TASKS.items() if not task.shown_on] == []


def test_a_job_keeps_no_note_that_it_had_to_compile(project, run_jobs, monkeypatch):
    def compile_and_note(project):
        jit._announce_compilation()  # A new listener, which has not yet announced anything.
        event.start_event("numba:compile", {"dispatcher": kernel})
        notes.info("Kept.")

    kernel = SimpleNamespace(__module__="baat.example", stats=SimpleNamespace(cache_path=""))
    monkeypatch.setitem(event._registered, "numba:compile", [])
    monkeypatch.setitem(jobs.TASKS, "example", jobs.Task(compile_and_note, "", ["home"], False))
    jobs.enqueue(project, "example")
    assert run_jobs() == []
    assert event._registered["numba:compile"][0].has_announced
    assert jobs.messages_of(project.jobs.get())["notes"] == ["Kept."]
