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
from baat.web.core.pages.access import Request, body, checked, malformed, number, requires
from baat.web.models import Job, Role

SUBJECTS = ("batch", "source", "alignment")
"""The page of one of these shows only the jobs that have it as an argument."""
RECENT = timedelta(minutes=10)


@requires(Role.VIEWER, write=Role.MANAGER)
@require_http_methods(["GET", "POST"])
def listing(request: Request) -> HttpResponse:
    """Post ``{job, retry}`` to run a finished job again, or without ``retry`` to dismiss it.

    A job that stopped to ask for an ``encoding`` takes the answer with ``retry``.
    """
    if request.method == "POST":
        posted, finished = body(request), request.project.jobs.exclude(state__in=jobs.ACTIVE)
        job = get_object_or_404(finished, pk=checked(posted.get("job"), int))
        if "encoding" in posted and (question := jobs.question_of(job)):
            if checked(posted["encoding"], str) not in dict(question["samples"]):
                raise malformed()
            code_pages.choose(question, posted["encoding"])
        if posted.get("retry"):
            job.state, job.attempts, job.due = Job.State.QUEUED, 0, timezone.now()
            job.error, job.notes = "", []
        else:
            job.dismissed = True
        job.save()
    fields = ("id", "task", "subject", "state", "done", "total")
    shown = [
        {name: getattr(job, name) for name in fields}
        | {"label": jobs.TASKS[job.task].label, "status": Job.State(job.state).label}
        | jobs.messages_of(job)
        | _question(job)
        for job in _for_screen(request)
    ]
    return JsonResponse({"jobs": shown, "manager": request.role >= Role.MANAGER})


def _question(job: Job) -> dict[str, Any]:
    if not (question := jobs.question_of(job)):
        return {}
    return {"status": _("Waiting"), "encodings": code_pages.options(question)}


def _for_screen(request: Request) -> QuerySet[Job]:
    """Without a ``screen`` in the query, all of the project's."""
    everything, screen = jobs.shown(request.project), request.GET.get("screen")
    if not screen:
        return everything
    wanted = Q(task__in=[name for name, task in jobs.TASKS.items() if screen in task.shown_on])
    if screen in SUBJECTS:
        wanted &= Q(**{f"arguments__{screen}": number(request, screen)})
    if screen == "home":  # An upload leads there, but its notes belong under Texts.
        wanted &= ~Q(
            task="read_document", state=Job.State.DONE, finished__lt=timezone.now() - RECENT
        )
    if "busy" in request.GET:  # Jobs run one at a time, so the page may be waiting for any of them.
        wanted |= Q(state__in=jobs.ACTIVE)
    return everything.filter(wanted)


urlpatterns = [path("api/jobs", listing, name="api-jobs")]
