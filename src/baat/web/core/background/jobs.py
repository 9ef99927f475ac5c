"""The job queue. Long work is queued in the database, and the worker process runs it.

A task is a registered function. A job is one call of a task, with its arguments and its state. Jobs
run one at a time.
"""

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

MAX_ATTEMPTS = 3
"""A job fails after it has been interrupted this many times."""
MAX_NOTES = 50
"""How many notes a job stores. Later ones are dropped."""
RETRAIN_DELAY = 15
"""Seconds between a change and retraining. One training covers all changes in that time."""
REPORT_INTERVAL = 0.4
"""The least number of seconds between two saves of a job's progress."""
ACTIVE = (Job.State.QUEUED, Job.State.RUNNING)

Work = Callable[..., Any]


class Task(NamedTuple):
    """A registered function, with the arguments that ``task`` describes."""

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
    """Queue a job for the task ``name``, unless one with the same arguments is already waiting.

    The job starts after ``delay`` seconds at the earliest. Its card shows the ``subject``, such as
    the name of a file.
    """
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


def visible_jobs(project: Project) -> QuerySet[Job]:
    """The jobs that have a card: those that are active, have failed, or have notes.

    Dismissed jobs are left out. Jobs of quiet tasks are included only if they have failed.
    """
    quiet = [name for name, task in TASKS.items() if task.quiet]
    active_or_with_notes = (Q(state__in=ACTIVE) | ~Q(notes=[])) & ~Q(task__in=quiet)
    visible = project.jobs.filter(active_or_with_notes | Q(state=Job.State.FAILED), dismissed=False)
    return visible.order_by("pk")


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
    """Whether a job that matches the filters is active. Without filters, any visible job counts."""
    matching = project.jobs.filter(**filters) if filters else visible_jobs(project)
    return matching.filter(state__in=ACTIVE).exists()


def last_done(project: Project, task: str) -> Job | None:
    """The latest job of that task that succeeded."""
    return project.jobs.filter(task=task, state=Job.State.DONE).last()


def recover() -> None:
    """Queue again the jobs that were running when the worker died, up to ``MAX_ATTEMPTS`` times."""
    running = Job.objects.filter(state=Job.State.RUNNING)
    for job in running.filter(attempts__gte=MAX_ATTEMPTS):
        message = Message(
            "This was interrupted each time it ran. The computer may lack memory for it."
        )
        with translation.override(job.language):
            _finish(job, **_failure(message))
    running.update(state=Job.State.QUEUED)


def run_next() -> bool:
    """Run the job that has been due for the longest time. Return ``False`` if no job is due."""
    due = Job.objects.filter(state=Job.State.QUEUED, due__lte=timezone.now(), project__deleted=None)
    job = due.order_by("due", "pk").first()
    if not job:
        return False
    _update(job, state=Job.State.RUNNING, attempts=F("attempts") + 1, notes=[], error="")
    monitor = _JobMonitor(job)
    notes.addHandler(monitor)
    notes.setLevel(logging.INFO)
    reporter_token = reporter.set(monitor.report)
    chooser_token = code_page_chooser.set(code_pages.chosen_for)
    try:
        with translation.override(job.language):
            _finish(job, **_run_task(job), notes=monitor.notes)
    finally:
        code_page_chooser.reset(chooser_token)
        reporter.reset(reporter_token)
        notes.removeHandler(monitor)
    return True


def _run_task(job: Job) -> dict[str, Any]:
    """Call the job's task. Return the values of the job's columns that record the outcome."""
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
    """The values of the columns of a failed job.

    ``error`` is text in one language. The untranslated message is stored in ``result``, so that
    each reader can see it in their own language.
    """
    parts = stored(error)
    return {"state": Job.State.FAILED, "error": translated(parts), "result": {"error": parts}}


def _finish(job: Job, **values: Any) -> None:
    """Record the outcome of a job, and delete the earlier finished jobs that did the same work."""
    _update(job, finished=timezone.now(), step="", **values)
    earlier = job.project.jobs.filter(task=job.task, arguments=job.arguments, pk__lt=job.pk)
    earlier.exclude(state__in=ACTIVE).delete()


def _update(job: Job, **values: Any) -> None:
    Job.objects.filter(pk=job.pk).update(**values)


class _JobMonitor(logging.Handler):
    """Collects the notes of a running job, and saves its progress in the database."""

    def __init__(self, job: Job) -> None:
        super().__init__()
        self.job = job
        self.last_report_time = 0.0
        self.notes: list[Stored] = []

    def emit(self, record: logging.LogRecord) -> None:
        if record.module == "jit":  # A note about compiling is useless after the job has ended.
            return
        note = stored(record.msg if isinstance(record.msg, Message) else record.getMessage())
        if note not in self.notes and len(self.notes) < MAX_NOTES:
            self.notes.append(note)

    def report(self, label: str, done: int, total: int | None) -> None:
        if time.monotonic() - self.last_report_time > REPORT_INTERVAL:
            _update(self.job, step=label[:200], done=done, total=total, notes=self.notes)
            self.last_report_time = time.monotonic()
