"""The Progress screen: how much is annotated, how fast, and how accurate the tagger is."""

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
from baat.web.core.project import corpora, lines, taggers
from baat.web.core.project.taggers import Stamp
from baat.web.models import Job, Project, Role

RECENT_CHANGES = 5000
"""The speed of annotation is measured on this many of the latest changes."""
BREAK_SECONDS = 180
"""A longer pause between two changes is a break, and does not count as work."""
ENOUGH_SECONDS = 60
"""No speed is shown for less work than this."""


@requires(Role.VIEWER)
@require_http_methods(["GET", "POST"])
def progress(request: Request) -> HttpResponse:
    """Show the figures. A POST starts the job that measures the learning curve."""
    project = request.project
    if request.method == "POST":
        jobs.enqueue(project, "measure_curve")
        return redirect("progress", project.pk)
    sample = corpora.sample_progress(project)
    current_stamp = Stamp.of(project)
    context = {
        "totals": corpora.totals(project.sentences, project.is_gold),
        "answers": corpora.count_answers(project),
        "speeds": _speeds(project),
        "sample": sample,
        "analyses": _analysis_scores(project, current_stamp),
        "tagger_status": taggers.status(project, hurry=True),
        "busy": jobs.is_busy(project, task="measure_curve"),
    }
    # Figures from other files or another tagset say nothing about the project as it is now.
    version = project.tagger
    if (
        sample["enough"]
        and version
        and version.interval
        and version.stamp[0] == current_stamp.setup
    ):
        low, high = (100 * end for end in version.interval)
        accuracy = 100 * version.sample_correct / version.sample_words
        context |= {"scored": version, "score": {"accuracy": accuracy, "low": low, "high": high}}
    if last_job := jobs.last_done(project, "measure_curve"):
        measured_stamp = Stamp(*(last_job.result or {}).get("stamp", ()))
        if sample["enough"] and measured_stamp.setup == current_stamp.setup:
            context |= _curve(last_job) | {"outdated": measured_stamp != current_stamp}
    return render(request, "progress/progress.html", context)


def _analysis_scores(project: Project, current_stamp: Stamp) -> list[tuple[Any, float, int]]:
    """The name, the accuracy in percent and the words of each line that has enough of a sample."""
    version = project.latest_model
    if not version or Stamp(*version.stamp).setup != current_stamp.setup:
        return []
    scores = ((line, *version.analysis_scores.get(line, (0, 0))) for line in project.lines)
    return [
        (lines.NAMES[line], 100 * accuracy, words)
        for line, accuracy, words in scores
        if words >= corpora.ENOUGH_WORDS
    ]


def _speeds(project: Project) -> dict[str, int]:
    """Words per hour of one person's work, for each screen on which enough work was done."""
    changes = project.changes.filter(screen__in=["interview", "review"]).order_by("-pk")
    words: dict[str, int] = defaultdict(int)
    seconds: dict[str, float] = defaultdict(float)
    last_change_time: dict[tuple[int, str], datetime] = {}
    rows = list(changes.values_list("user", "screen", "tagged", "created")[:RECENT_CHANGES])
    for user, screen, tagged, created in reversed(rows):
        previous = last_change_time.get((user, screen))
        gap = (created - previous).total_seconds() if previous else None
        if gap is not None and gap < BREAK_SECONDS:
            words[screen] += tagged
            seconds[screen] += gap
        last_change_time[user, screen] = created
    return {
        screen: round(3600 * max(0, words[screen]) / time)
        for screen, time in seconds.items()
        if time >= ENOUGH_SECONDS
    }


def _curve(job: Job) -> dict[str, Any]:
    """The learning curve that a job measured, in percent, as a table and as a plot."""
    result = job.result or {}
    points = [
        Point(words, *(100 * fraction for fraction in fractions))
        for words, *fractions in result["points"]
    ]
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
