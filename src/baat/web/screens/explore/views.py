"""The Explore screen: neighbours, word classes and topics, from the last job of each kind."""

from difflib import get_close_matches
from importlib.util import find_spec
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods

from baat.text.normalisation import fold
from baat.web.core.background import jobs
from baat.web.core.pages.access import Request, requires
from baat.web.models import Role

TABS = {
    "neighbours": (_("Neighbours"), "find_neighbours"),
    "classes": (_("Word classes"), "find_classes"),
    "topics": (_("Topics"), "find_project_topics"),
}
"""The label and the task of each tab."""
LIBRARIES = {"topics": "tomotopy"}
"""The optional library that a tab needs."""
SUGGESTED = slice(100, 130)
"""The frequency ranks of the words to suggest. More frequent words are mostly function words."""


@requires(Role.VIEWER, Role.ANNOTATOR)
@require_http_methods(["GET", "POST"])
def explore(request: Request) -> HttpResponse:
    """Show one tab. A POST starts the job that fills it."""
    project = request.project
    requested_tab = request.GET.get("tab", "")
    tab = requested_tab if requested_tab in TABS else "neighbours"
    task = TABS[tab][1]
    library = LIBRARIES.get(tab)
    missing_library = library if library and not find_spec(library) else None
    if request.method == "POST":
        if not missing_library:
            jobs.enqueue(project, task)
        return redirect(f"{request.path}?tab={tab}")
    last_job = jobs.last_done(project, task)
    items = last_job.result["items"] if last_job and last_job.result else []
    context: dict[str, Any] = {
        "tabs": {name: label for name, (label, _task) in TABS.items()},
        "tab": tab,
        "lacking": missing_library,
        "last": last_job,
        "busy": jobs.is_busy(project, task=task),
    }
    if tab == "neighbours":
        context |= _neighbours(items, request.GET.get("q", "").replace("\0", "").strip()[:100])
    else:
        context["cards"] = [item | {"percent": 100 * item["share"]} for item in items]
    return render(request, "explore/explore.html", context)


def _neighbours(items: list[Any], typed: str) -> dict[str, Any]:
    """The neighbours of the typed word or, if it is unknown or empty, some words to try."""
    words = [word for word, _near in items]
    rows = {folded: row for row, folded in enumerate(fold(words))}
    if not typed:
        return {"suggested": words[SUGGESTED] or words[: SUGGESTED.stop - SUGGESTED.start]}
    folded = fold([typed])[0]
    if folded in rows:
        return {"typed": typed, "neighbours": items[rows[folded]][1]}
    return {
        "typed": typed,
        "suggested": [words[rows[match]] for match in get_close_matches(folded, rows)],
    }


urlpatterns = [path("explore/", explore, name="explore")]
