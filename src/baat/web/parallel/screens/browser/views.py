"""The screen that lists each sentence with its translations, in reading order, and searches them.

The list uses keyset pagination: a page starts after a given segment, so late pages are fast too.
"""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_GET

from baat.corpus.search import search
from baat.errors import InputError
from baat.web.core.pages import counts
from baat.web.core.pages.access import Request, checked, query_integer, requires
from baat.web.core.pages.languages import translated
from baat.web.models import Role
from baat.web.parallel.core import catalogue, pivots
from baat.web.parallel.core.exporting import Selection
from baat.web.parallel.core.permissions import may_correct
from baat.web.parallel.core.searching import folded
from baat.web.parallel.models import Segment
from baat.web.parallel.screens.browser import concordance

PAGE_SIZE = 25
CONTEXT = 40
"""How many words are shown on each side of a match: the whole sentence, unless it is very long."""
ORDER = ("source", "place", "pk")


def _compared(lookup: str, source: object, place: object, pk: object) -> Q:
    """Return a filter for the segments before (``lt``) or after (``gt``) this one in ``ORDER``."""
    return (
        Q(**{f"source__{lookup}": source})
        | Q(source=source, **{f"place__{lookup}": place})
        | Q(source=source, place=place, **{f"pk__{lookup}": pk})
    )


def _first_segments(request: Request, filters: dict[str, int | None]) -> QuerySet[Segment]:
    """Return the first segment of each pivot that matches the filters and the search text.

    If a document is chosen, only the segments of that document are considered.
    """
    sources = catalogue.sources(request.project)
    if filters["source"]:
        sources = sources.filter(pk=filters["source"])
    candidates = Segment.objects.filter(removed=False, source__in=sources)
    segments = candidates
    earlier = _compared("lt", *map(OuterRef, ORDER))
    if last := Segment.objects.filter(pk=filters["after"] or 0).values_list(*ORDER).first():
        segments = segments.filter(_compared("gt", *last), source__gte=last[0])
    if text := folded(checked(request.GET.get("q", ""), str).strip()[:200]):
        matches = pivots.live_segments().filter(project=request.project, folded__contains=text)
        segments = segments.filter(pivot__in=matches.values("pivot"))
    if filters["lacking"]:
        segments = segments.filter(pivots.without_translation(filters["lacking"]))
    if filters["having"]:
        having = pivots.live_segments().filter(pivot=OuterRef("pivot"), language=filters["having"])
        segments = segments.filter(Exists(having))
    return segments.filter(~Exists(candidates.filter(earlier, pivot=OuterRef("pivot")))).order_by(
        *ORDER
    )


@requires(Role.VIEWER)
@require_GET
def browse(request: Request) -> HttpResponse:
    """Show one page of pivots, each with all its sentences."""
    project = request.project
    filters = {
        name: query_integer(request, name) for name in ("having", "lacking", "source", "after")
    }
    first_segments = list(
        _first_segments(request, filters).values_list("pk", "pivot")[: PAGE_SIZE + 1]
    )
    ids = [pivot for _pk, pivot in first_segments[:PAGE_SIZE]]
    groups = defaultdict(list)
    rows = pivots.live_segments().filter(pivot__in=ids).select_related("language", "source")
    for row in rows.order_by("language", "pk"):
        groups[row.pivot_id].append((row, may_correct(request, row)))
    context = {
        "pivots": [groups[pivot] for pivot in ids],
        "wanted": filters,
        "next": first_segments[PAGE_SIZE - 1][0] if len(first_segments) > PAGE_SIZE else None,
        "languages": project.languages.all(),
        "sources": catalogue.sources(project).order_by("title").values("pk", "title"),
    }
    return render(request, "browser/browser.html", context)


@requires(Role.VIEWER)
@require_GET
def search_pairs(request: Request) -> HttpResponse:
    """Find a pattern in one language, and show or count its counterparts in another."""
    pattern, by, per = (
        checked(request.GET.get(name, ""), str).strip() for name in ("q", "by", "per")
    )
    selection = _chosen_languages(request)
    context: dict[str, Any] = {
        "pattern": pattern,
        "by": by,
        "per": per,
        "selection": selection,
        "languages": request.project.languages.all(),
    }
    if selection and pattern:
        try:
            context |= _results(request, selection, pattern, by, per)
        except InputError as error:
            context["error"] = translated(error)
    response = render(request, "browser/concordance.html", context)
    if "preparing" in context:
        response["Refresh"] = "1"
    return response


def _chosen_languages(request: Request) -> Selection | None:
    """The language to search, and a different one for the translations."""
    languages = {language.pk: language for language in request.project.languages.all()}
    if len(languages) < 2:
        return None
    chosen = []
    for name in "language", "translation":
        pk = query_integer(request, name)
        chosen.append(languages.pop(pk if pk and pk in languages else next(iter(languages))))
    return Selection(request.project, chosen[0], chosen[1])


def _results(
    request: Request, selection: Selection, pattern: str, by: str, per: str
) -> dict[str, Any]:
    pairs = concordance.aligned_pairs(selection)
    if not pairs:
        return {"preparing": True}
    matches = replace(search(pairs.corpus, pattern), translations=pairs.translations)
    context = {
        "count": len(matches),
        "hints": [translated(hint) for hint in matches.hints],
        "outdated": pairs.version != concordance.version_of(selection),
    }
    if by or per:
        parts = concordance.parts(selection, pairs, per) if per else None
        return context | counts.counts_page(request, matches, parts)
    page = Paginator(range(len(matches)), PAGE_SIZE).get_page(request.GET.get("page"))
    shown = slice((page.number - 1) * PAGE_SIZE, page.number * PAGE_SIZE)
    lines = zip(matches.concordance(CONTEXT, shown), matches.translated(shown), strict=True)
    rows = [(line, translation, pairs.sources[line.sentence - 1]) for line, translation in lines]
    return context | {"page": page, "lines": rows}


urlpatterns = [
    path("sentences/", browse, name="pivots"),
    path("sentences/search/", search_pairs, name="pair-search"),
]
