"""The progress of long work, for any page that includes ``core/parts/jobs.html``."""

from datetime import timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from baat.web.core.background import code_pages, jobs
from baat.web.core.pages.access import (
    Request,
    checked,
    json_body,
    malformed,
    query_integer,
    requires,
)
from baat.web.models import Job, Role

SINGLE_ITEM_SCREENS = ("batch", "source", "alignment")
"""Each of these shows one item, and only the jobs that have its id as an argument."""
RECENT = timedelta(minutes=10)
"""How long the home page shows the notes from reading a document."""


@requires(Role.VIEWER, write=Role.MANAGER)
@require_http_methods(["GET", "POST"])
def listing(request: Request) -> HttpResponse:
    """List the jobs of a screen. A POST of ``{job, retry}`` first runs a finished job again.

    Without ``retry``, the job is dismissed. If the job stopped to ask for an encoding, the POST
    also has the chosen ``encoding``.
    """
    if request.method == "POST":
        posted = json_body(request)
        finished = request.project.jobs.exclude(state__in=jobs.ACTIVE)
        job = get_object_or_404(finished, pk=checked(posted.get("job"), int))
        if "encoding" in posted and (question := jobs.question_of(job)):
            if checked(posted["encoding"], str) not in dict(question["samples"]):
                raise malformed()
            code_pages.choose(question, posted["encoding"])
        if posted.get("retry"):
            job.state = Job.State.QUEUED
            job.attempts = 0
            job.due = timezone.now()
            job.error = ""
            job.notes = []
        else:
            job.dismissed = True
        job.save()
    fields = ("id", "task", "subject", "state", "done", "total")
    cards = [
        {name: getattr(job, name) for name in fields}
        | {"label": jobs.TASKS[job.task].label, "status": Job.State(job.state).label}
        | jobs.messages_of(job)
        | _encoding_question(job)
        for job in _jobs_for_screen(request)
    ]
    return JsonResponse({"jobs": cards, "manager": request.role >= Role.MANAGER})


def _encoding_question(job: Job) -> dict[str, Any]:
    question = jobs.question_of(job)
    if not question:
        return {}
    return {"status": _("Waiting"), "encodings": code_pages.options(question["samples"])}


def _jobs_for_screen(request: Request) -> QuerySet[Job]:
    """The jobs to show on the ``screen`` in the query string, or all if it names no screen."""
    visible = jobs.visible_jobs(request.project)
    screen = request.GET.get("screen")
    if not screen:
        return visible
    condition = Q(task__in=[name for name, task in jobs.TASKS.items() if screen in task.shown_on])
    if screen in SINGLE_ITEM_SCREENS:
        condition &= Q(**{f"arguments__{screen}": query_integer(request, screen)})
    if screen == "home":  # An upload leads there, but its notes belong under Texts.
        condition &= ~Q(
            task="read_document", state=Job.State.DONE, finished__lt=timezone.now() - RECENT
        )
    if "busy" in request.GET:  # Jobs run one at a time, so the page may be waiting for any of them.
        condition |= Q(state__in=jobs.ACTIVE)
    return visible.filter(condition)


urlpatterns = [path("api/jobs", listing, name="api-jobs")]
