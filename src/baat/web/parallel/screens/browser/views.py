"""Each pivot with all its sentences, in reading order. Pages go by place, so all are quick."""

from collections import defaultdict

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_GET

from baat.web.core.pages.access import Request, checked, number, requires
from baat.web.models import Role
from baat.web.parallel.core import catalogue, pivots
from baat.web.parallel.core.permissions import may_correct
from baat.web.parallel.core.searching import folded
from baat.web.parallel.models import Segment

PAGE = 25
ORDER = ("source", "place", "pk")


def _compared(lookup: str, source: object, place: object, pk: object) -> Q:
    """The segments that come before (``lt``) or after (``gt``) that one in ``ORDER``."""
    return (
        Q(**{f"source__{lookup}": source})
        | Q(source=source, **{f"place__{lookup}": place})
        | Q(source=source, place=place, **{f"pk__{lookup}": pk})
    )


def _first_segments(request: Request, wanted: dict[str, int | None]) -> QuerySet[Segment]:
    """One segment for each pivot that matches: the first, in the document if one is chosen."""
    sources = catalogue.sources(request.project)
    if wanted["source"]:
        sources = sources.filter(pk=wanted["source"])
    within = Segment.objects.filter(removed=False, source__in=sources)
    found, earlier = within, _compared("lt", *map(OuterRef, ORDER))
    if last := Segment.objects.filter(pk=wanted["after"] or 0).values_list(*ORDER).first():
        found = found.filter(_compared("gt", *last), source__gte=last[0])
    if text := folded(checked(request.GET.get("q", ""), str).strip()[:200]):
        matches = pivots.live().filter(project=request.project, folded__contains=text)
        found = found.filter(pivot__in=matches.values("pivot"))
    if wanted["lacking"]:
        found = found.filter(pivots.lacking(wanted["lacking"]))
    if wanted["having"]:
        having = pivots.live().filter(pivot=OuterRef("pivot"), language=wanted["having"])
        found = found.filter(Exists(having))
    return found.filter(~Exists(within.filter(earlier, pivot=OuterRef("pivot")))).order_by(*ORDER)


@requires(Role.VIEWER)
@require_GET
def browse(request: Request) -> HttpResponse:
    project = request.project
    wanted = {name: number(request, name) for name in ("having", "lacking", "source", "after")}
    firsts = list(_first_segments(request, wanted).values_list("pk", "pivot")[: PAGE + 1])
    ids, groups = [pivot for _pk, pivot in firsts[:PAGE]], defaultdict(list)
    rows = pivots.live().filter(pivot__in=ids).select_related("language", "source")
    for row in rows.order_by("language", "pk"):
        groups[row.pivot_id].append((row, may_correct(request, row)))
    context = {
        "pivots": [groups[pivot] for pivot in ids],
        "wanted": wanted,
        "next": firsts[PAGE - 1][0] if len(firsts) > PAGE else None,
        "languages": project.languages.all(),
        "sources": catalogue.sources(project).order_by("title").values("pk", "title"),
    }
    return render(request, "browser/browser.html", context)


urlpatterns = [path("sentences/", browse, name="pivots")]
