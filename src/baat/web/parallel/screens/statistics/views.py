"""The size of the parallel corpus, by domain and language."""

from collections import Counter, defaultdict
from itertools import combinations

from django.db.models import Count, Sum
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from baat.reporting.plots import bar_chart
from baat.web.core.pages.access import Request, number, requires
from baat.web.models import Role
from baat.web.parallel.core import catalogue
from baat.web.parallel.core.exporting import Selection
from baat.web.parallel.models import Segment, Source

CHARTED, LABEL = 12, 24
"""The most domains in the chart, and the most characters of their names."""


@requires(Role.VIEWER)
@require_GET
def statistics(request: Request) -> HttpResponse:
    sources = catalogue.sources(request.project)
    domains = dict(sources.values_list("pk", "domain"))
    counted = Segment.objects.filter(source__in=sources, removed=False, joined=False)
    sizes = counted.values_list("source", "language").annotate(Count("pk"), Sum("words"))
    sentences, words = (
        defaultdict[str, Counter[int]](Counter),
        defaultdict[str, Counter[int]](Counter),
    )
    for source, language, count, total in sizes:
        sentences[domains.get(source, "")][language] += count
        words[domains.get(source, "")][language] += total
    all_sentences, all_words = (sum(it.values(), Counter[int]()) for it in (sentences, words))
    languages = [it for it in request.project.languages.order_by("pk") if all_sentences[it.pk]]
    names = {it: it or _("No domain") for it in sorted(words, key=lambda it: -words[it].total())}
    bars = {
        name if len(name) <= LABEL else f"{rank}. {name[:LABEL]}…": {
            str(it): words[domain][it.pk] for it in languages if words[domain][it.pk]
        }
        for rank, (domain, name) in enumerate(list(names.items())[:CHARTED], 1)
    }
    statuses = Counter(sources.values_list("status", flat=True))
    post_edited = dict(
        counted.filter(post_edited=True).values_list("language").annotate(Count("pk"))
    )
    context = {
        "post_edited": [(it, post_edited[it.pk]) for it in languages if it.pk in post_edited],
        "languages": languages,
        "rows": [
            (name, [(sentences[domain][it.pk], words[domain][it.pk]) for it in languages])
            for domain, name in names.items()
        ],
        "totals": [(all_sentences[it.pk], all_words[it.pk]) for it in languages],
        "statuses": [(it.label, statuses[it]) for it in Source.Status],
        "pairs": list(combinations(languages, 2)),
        # The chart escapes its own text.
        "chart": mark_safe(bar_chart(bars, title=_("Words by domain and language"))),
    }
    return render(request, "statistics/statistics.html", context)


@requires(Role.VIEWER)
@require_GET
def pairs(request: Request) -> HttpResponse:
    """Apart from the page, as it takes as long again for each two languages."""
    source, target = (
        get_object_or_404(request.project.languages, pk=number(request, side))
        for side in ("source", "target")
    )
    return JsonResponse({"pairs": Selection(request.project, source, target).count()})


urlpatterns = [
    path("statistics/", statistics, name="parallel-statistics"),
    path("api/parallel/pairs", pairs, name="api-pairs"),
]
