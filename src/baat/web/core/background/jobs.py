"""Long work, which is queued in the database and done by the worker process, one job at a time."""

import logging
import time
from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import Any, NamedTuple

from django.db.models import F, Q, QuerySet
from django.utils import timezone, translation

from baat.errors import InputError, notes
from baat.messages import Message
from baat.progress import reporter
from baat.storage.inputs import code_page_chooser
from baat.web.core.background import code_pages
from baat.web.core.pages.languages import Stored, stored, translated
from baat.web.models import Job, Project

MAX_ATTEMPTS, MAX_NOTES = 3, 50
RETRAIN_DELAY = 15
"""Seconds from a change to the training that takes it in, with all that follow meanwhile."""
REPORT_INTERVAL = 0.4
ACTIVE = (Job.State.QUEUED, Job.State.RUNNING)

Work = Callable[..., Any]


class Task(NamedTuple):
    work: Work
    label: Any
    shown_on: Sequence[str]
    quiet: bool


TASKS: dict[str, Task] = {}


def task(label: Any, *, shown_on: Sequence[str], quiet: bool = False) -> Callable[[Work], Work]:
    """Register a function of a project and JSON arguments, under its name.

    It is run again if it was interrupted, so it must be safe to repeat. What it returns becomes
    the job's ``result``.

    ``shown_on`` lists the pages that show its progress. A page is named by its URL's name, or by
    the ``jobs_screen`` that its view gives the template. A ``quiet`` task is shown only on failure.
    """

    def register(work: Work) -> Work:
        TASKS[work.__name__] = Task(work, label, shown_on, quiet)
        return work

    return register


def enqueue(
    project: Project, name: str, subject: str = "", delay: int = 0, **arguments: Any
) -> Job:
    """Queue a task, unless the same is already waiting."""
    due = timezone.now() + timedelta(seconds=delay)
    for job in project.jobs.filter(state=Job.State.QUEUED, task=name):
        if job.arguments == arguments:
            if job.due > due:
                Job.objects.filter(pk=job.pk).update(due=due)
            return job
    language = translation.get_language()
    return project.jobs.create(
        task=name, arguments=arguments, subject=subject, due=due, language=language
    )


def retrain_soon(project: Project) -> None:
    enqueue(project, "retrain", delay=RETRAIN_DELAY)


def shown(project: Project) -> QuerySet[Job]:
    """Those that are under way, that failed, or that left notes which nobody has dismissed."""
    quiet = [name for name, task in TASKS.items() if task.quiet]
    busy_or_noted = (Q(state__in=ACTIVE) | ~Q(notes=[])) & ~Q(task__in=quiet)
    found = project.jobs.filter(busy_or_noted | Q(state=Job.State.FAILED), dismissed=False)
    return found.order_by("pk")


def messages_of(job: Job) -> dict[str, Any]:
    """A job's ``step``, ``notes`` and ``error`` in the language of whoever reads them.

    Jobs from earlier releases hold finished text, which is shown as it is.
    """
    parts = job.result.get("error") if job.error and isinstance(job.result, dict) else None
    return {
        "step": translated(job.step),
        "notes": [translated(note) for note in job.notes],
        "error": translated(parts or job.error),
    }


def question_of(job: Job) -> code_pages.Question | None:
    """The encodings to choose from, if the job stopped at a file that is not Unicode."""
    has_stopped = job.state == Job.State.FAILED and isinstance(job.result, dict)
    return job.result.get("question") if has_stopped else None


def is_busy(project: Project, **filters: Any) -> bool:
    """Whether such a job is under way, or without filters any that is shown."""
    found = project.jobs.filter(**filters) if filters else shown(project)
    return found.filter(state__in=ACTIVE).exists()


def last_done(project: Project, task: str) -> Job | None:
    return project.jobs.filter(task=task, state=Job.State.DONE).last()


def recover() -> None:
    """Queue again what a worker was doing when it died, unless that keeps happening."""
    running = Job.objects.filter(state=Job.State.RUNNING)
    for job in running.filter(attempts__gte=MAX_ATTEMPTS):
        message = Message(
            "This was interrupted each time it ran. The computer may lack memory for it."
        )
        with translation.override(job.language):
            _finish(job, **_failure(message))
    running.update(state=Job.State.QUEUED)


def run_next() -> bool:
    """Do the job that has been due longest. False if none is due."""
    due = Job.objects.filter(state=Job.State.QUEUED, due__lte=timezone.now(), project__deleted=None)
    if not (job := due.order_by("due", "pk").first()):
        return False
    _update(job, state=Job.State.RUNNING, attempts=F("attempts") + 1, notes=[], error="")
    watcher = _Watcher(job)
    notes.addHandler(watcher)
    notes.setLevel(logging.INFO)
    token = reporter.set(watcher.report)
    chooser = code_page_chooser.set(code_pages.chosen_for)
    try:
        with translation.override(job.language):
            _finish(job, **_attempt(job), notes=watcher.notes)
    finally:
        code_page_chooser.reset(chooser)
        reporter.reset(token)
        notes.removeHandler(watcher)
    return True


def _attempt(job: Job) -> dict[str, Any]:
    try:
        result = TASKS[job.task].work(job.project, **job.arguments)
    except InputError as error:
        return _failure(error)
    except code_pages.NotChosenError as stop:
        cause = Message("this file is not Unicode. A manager must choose its encoding.")
        failure = _failure(InputError(cause, stop.file))
        failure["result"]["question"] = stop.question
        return failure
    except MemoryError:
        return _failure(Message("The computer ran out of memory. Try a smaller input."))
    except Exception as error:
        logging.getLogger("django").exception("The job %s failed", job.task)
        name = type(error).__name__
        return _failure(Message("Something went wrong in baat ({name}).", name=name))
    return {"state": Job.State.DONE, "result": result}


def _failure(error: InputError | Message) -> dict[str, Any]:
    """The job's ``error`` is text in one language, so the parts are kept as its ``result``."""
    parts = stored(error)
    return {"state": Job.State.FAILED, "error": translated(parts), "result": {"error": parts}}


def _finish(job: Job, **values: Any) -> None:
    _update(job, finished=timezone.now(), step="", **values)
    earlier = job.project.jobs.filter(task=job.task, arguments=job.arguments, pk__lt=job.pk)
    earlier.exclude(state__in=ACTIVE).delete()


def _update(job: Job, **values: Any) -> None:
    Job.objects.filter(pk=job.pk).update(**values)


class _Watcher(logging.Handler):
    def __init__(self, job: Job) -> None:
        super().__init__()
        self.job, self.reported = job, 0.0
        self.notes: list[Stored] = []

    def emit(self, record: logging.LogRecord) -> None:
        if record.module == "jit":  # That it had to compile is no news once a job is done.
            return
        note = stored(record.msg if isinstance(record.msg, Message) else record.getMessage())
        if note not in self.notes and len(self.notes) < MAX_NOTES:
            self.notes.append(note)

    def report(self, label: str, done: int, total: int | None) -> None:
        if time.monotonic() - self.reported > REPORT_INTERVAL:
            _update(self.job, step=label[:200], done=done, total=total, notes=self.notes)
            self.reported = time.monotonic()
