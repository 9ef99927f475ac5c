"""Each pivot with all its sentences. Pages go by id, so the last is as quick as the first."""

import unicodedata
from itertools import groupby

from django.db.models import Exists, OuterRef, Q
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_GET

from baat.web.access import Request, checked, number, requires
from baat.web.models import Role
from baat.web.parallel import catalogue, pivots
from baat.web.parallel.models import Segment
from baat.web.parallel.views.proofreading import may_correct

PAGE = 25


def _containing(text: str) -> Q:
    """SQLite ignores the case of ASCII letters only, so the others' usual cases are tried."""
    cases = text, text.lower(), text.capitalize()
    forms = (unicodedata.normalize(form, it) for it in cases for form in ("NFC", "NFD"))
    distinct = {it.encode().lower(): it for it in (text, *forms)}
    return Q(*(Q(text__icontains=it) for it in distinct.values()), _connector=Q.OR)


@requires(Role.VIEWER)
@require_GET
def browse(request: Request) -> HttpResponse:
    project = request.project
    wanted = {name: number(request, name) for name in ("having", "lacking", "source", "after")}
    segments = Segment.objects.filter(removed=False)
    own = segments.filter(pivot=OuterRef("pk"))
    found = project.pivots.filter(pk__gt=wanted["after"] or 0)
    if text := checked(request.GET.get("q", ""), str).strip()[:200]:
        found = found.filter(pk__in=segments.filter(_containing(text)).values("pivot"))
    if wanted["source"]:
        found = found.filter(pk__in=segments.filter(source=wanted["source"]).values("pivot"))
    if wanted["lacking"]:
        found = found.filter(~Exists(own.filter(language=wanted["lacking"])))
    if wanted["having"]:
        found = found.filter(Exists(own.filter(language=wanted["having"])))
    found = found.filter(Exists(own.filter(source__removed=False)))
    ids = list(found.order_by("pk").values_list("pk", flat=True)[: PAGE + 1])
    rows = pivots.live().filter(pivot__in=ids[:PAGE]).select_related("language", "source")
    groups = groupby(rows.order_by("pivot", "language"), lambda row: row.pivot_id)
    context = {
        "pivots": [[(it, may_correct(request, it)) for it in group] for _, group in groups],
        "wanted": wanted,
        "next": ids[PAGE - 1] if len(ids) > PAGE else None,
        "languages": project.languages.all(),
        "sources": catalogue.sources(project).order_by("title").values("pk", "title"),
    }
    return render(request, "parallel/browser.html", context)


urlpatterns = [path("sentences/", browse, name="pivots")]
