"""What all the tabs of the Lexicon screen show."""

from typing import Any

from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import render

from baat.web.core.background import jobs
from baat.web.core.pages import actions
from baat.web.core.pages.access import Request
from baat.web.core.project import lexicons
from baat.web.core.project.lexicons import DECLINED, SCREEN, Status


def render_tab(request: Request, tab: str, **context: Any) -> HttpResponse:
    project = request.project
    counts = dict(lexicons.own(project).values_list("status").annotate(Count("pk")))
    context |= {
        "tab": tab,
        "counts": {
            "accepted": lexicons.size(project),
            "proposed": counts.get(Status.PROPOSED, 0),
            "declined": sum(counts.get(status, 0) for status in DECLINED),
        },
        **actions.reversible(request, SCREEN),
        "busy": jobs.is_busy(project),
    }
    return render(request, f"lexicon/{tab}.html", context)
