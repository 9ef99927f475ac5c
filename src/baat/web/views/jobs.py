"""The progress of long work, for any page that includes ``baat/jobs.html``."""

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from baat.web import jobs
from baat.web.access import Request, body, checked, requires
from baat.web.models import Job, Role


@requires(Role.VIEWER, write=Role.MANAGER)
@require_http_methods(["GET", "POST"])
def listing(request: Request) -> HttpResponse:
    """Post ``{job, retry}`` to run a finished job again, or without ``retry`` to dismiss it."""
    if request.method == "POST":
        posted, finished = body(request), request.project.jobs.exclude(state__in=jobs.ACTIVE)
        job = get_object_or_404(finished, pk=checked(posted.get("job"), int))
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
        for job in jobs.shown(request.project)
    ]
    return JsonResponse({"jobs": shown, "manager": request.role >= Role.MANAGER})


urlpatterns = [path("api/jobs", listing, name="api-jobs")]
