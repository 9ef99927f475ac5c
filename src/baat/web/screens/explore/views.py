"""Neighbours, word classes and topics, as the last job of each kind found them."""

from difflib import get_close_matches
from importlib.util import find_spec
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods

from baat.text.normalise import fold
from baat.web.core.background import jobs
from baat.web.core.pages.access import Request, requires
from baat.web.models import Role

TABS = {
    "neighbours": (_("Neighbours"), "find_neighbours"),
    "classes": (_("Word classes"), "find_classes"),
    "topics": (_("Topics"), "find_project_topics"),
}
LIBRARIES = {"topics": "tomotopy"}
"""The optional library that a tab needs."""
SUGGESTED = slice(100, 130)  # Commoner words are mostly function words.


@requires(Role.VIEWER, Role.ANNOTATOR)
@require_http_methods(["GET", "POST"])
def explore(request: Request) -> HttpResponse:
    project, asked = request.project, request.GET.get("tab", "")
    tab = asked if asked in TABS else "neighbours"
    task = TABS[tab][1]
    lacking = library if (library := LIBRARIES.get(tab)) and not find_spec(library) else None
    if request.method == "POST":
        if not lacking:
            jobs.enqueue(project, task)
        return redirect(f"{request.path}?tab={tab}")
    last = jobs.last_done(project, task)
    items = last.result["items"] if last and last.result else []
    context: dict[str, Any] = {
        "tabs": {name: label for name, (label, _task) in TABS.items()},
        "tab": tab,
        "lacking": lacking,
        "last": last,
        "busy": jobs.is_busy(project, task=task),
    }
    if tab == "neighbours":
        context |= _neighbours(items, request.GET.get("q", "").replace("\0", "").strip()[:100])
    else:
        context["cards"] = [it | {"percent": 100 * it["share"]} for it in items]
    return render(request, "explore/explore.html", context)


def _neighbours(items: list[Any], typed: str) -> dict[str, Any]:
    words = [word for word, _near in items]
    rows = {folded: row for row, folded in enumerate(fold(words))}
    if not typed:
        return {"suggested": words[SUGGESTED] or words[: SUGGESTED.stop - SUGGESTED.start]}
    if (folded := fold([typed])[0]) in rows:
        return {"typed": typed, "neighbours": items[rows[folded]][1]}
    return {
        "typed": typed,
        "suggested": [words[rows[it]] for it in get_close_matches(folded, rows)],
    }


urlpatterns = [path("explore/", explore, name="explore")]
