"""How much is done, how fast it goes, and how good the tagger has become."""

from collections import defaultdict
from datetime import datetime
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from baat.annotation.curve import Point
from baat.evaluation.plots import Line, line_plot
from baat.web.core.background import jobs
from baat.web.core.pages.access import Request, requires
from baat.web.core.project import corpora, taggers
from baat.web.core.project.taggers import Stamp
from baat.web.models import Job, Project, Role

RECENT, BREAK, ENOUGH_SECONDS = 5000, 180, 60
"""Speed is from that many changes. A longer pause, in seconds, is a break and not work."""


@requires(Role.VIEWER)
@require_http_methods(["GET", "POST"])
def progress(request: Request) -> HttpResponse:
    project = request.project
    if request.method == "POST":
        jobs.enqueue(project, "measure_curve")
        return redirect("progress", project.pk)
    sample, now = corpora.sample_progress(project), Stamp.of(project)
    context = {
        "totals": corpora.totals(project.sentences),
        "answers": corpora.count_answers(project),
        "speeds": _speeds(project),
        "sample": sample,
        "tagger_status": taggers.status(project, hurry=True),
        "busy": jobs.is_busy(project, task="measure_curve"),
    }
    # Figures from other files or another tagset say nothing about the project as it is now.
    version = project.tagger
    if sample["enough"] and version and version.interval and version.stamp[0] == now.setup:
        low, high = (100 * end for end in version.interval)
        accuracy = 100 * version.sample_correct / version.sample_words
        context |= {"scored": version, "score": {"accuracy": accuracy, "low": low, "high": high}}
    if last := jobs.last_done(project, "measure_curve"):
        then = Stamp(*(last.result or {}).get("stamp", ()))
        if sample["enough"] and then.setup == now.setup:
            context |= _curve(last) | {"outdated": then != now}
    return render(request, "progress/progress.html", context)


def _speeds(project: Project) -> dict[str, int]:
    """Words in an hour of one person's work, on each screen where enough was done to tell."""
    changes = project.changes.filter(screen__in=["interview", "review"]).order_by("-pk")
    words: dict[str, int] = defaultdict(int)
    seconds: dict[str, float] = defaultdict(float)
    last: dict[tuple[int, str], datetime] = {}
    rows = list(changes.values_list("user", "screen", "tagged", "created")[:RECENT])
    for user, screen, tagged, created in reversed(rows):
        if (before := last.get((user, screen))) and (
            gap := (created - before).total_seconds()
        ) < BREAK:
            words[screen] += tagged
            seconds[screen] += gap
        last[user, screen] = created
    return {
        screen: round(3600 * max(0, words[screen]) / time)
        for screen, time in seconds.items()
        if time >= ENOUGH_SECONDS
    }


def _curve(job: Job) -> dict[str, Any]:
    result = job.result or {}
    points = [Point(words, *(100 * it for it in rest)) for words, *rest in result["points"]]
    words, accuracy, low, high = zip(*points, strict=True)
    line = Line(_("Tagger"), words, accuracy, list(zip(low, high, strict=True)))
    plot = line_plot(
        [line],
        title=_("Accuracy on the held-out sample, with its 95% interval"),
        x_label=_("Words tagged by people"),
        y_label=_("Accuracy (%)"),
    )
    # The plot escapes its own text.
    return {"measured": job.finished, "points": points, "plot": mark_safe(plot)}


urlpatterns = [path("progress/", progress, name="progress")]
