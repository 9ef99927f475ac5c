"""The screen that shows the size of the parallel corpus, by domain and language."""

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
from baat.web.core.pages.access import Request, query_integer, requires
from baat.web.models import Role
from baat.web.parallel.core import catalogue
from baat.web.parallel.core.exporting import Selection
from baat.web.parallel.models import Language, Segment, Source

MAX_CHART_DOMAINS = 12
MAX_LABEL_LENGTH = 24  # In the chart, a longer name of a domain is shortened.


@requires(Role.VIEWER)
@require_GET
def statistics(request: Request) -> HttpResponse:
    """Show the numbers of sentences and words, as a table and a bar chart."""
    sources = catalogue.sources(request.project)
    domain_of = dict(sources.values_list("pk", "domain"))
    segments = Segment.objects.filter(source__in=sources, removed=False, joined=False)
    sizes = segments.values_list("source", "language").annotate(Count("pk"), Sum("words"))
    # Both are indexed by domain, and then by language id.
    sentences = defaultdict[str, Counter[int]](Counter)
    words = defaultdict[str, Counter[int]](Counter)
    for source, language_id, n_sentences, n_words in sizes:
        sentences[domain_of.get(source, "")][language_id] += n_sentences
        words[domain_of.get(source, "")][language_id] += n_words
    all_sentences = sum(sentences.values(), Counter[int]())
    all_words = sum(words.values(), Counter[int]())
    languages = [
        language
        for language in request.project.languages.order_by("pk")
        if all_sentences[language.pk]
    ]
    largest_first = sorted(words, key=lambda domain: -words[domain].total())
    names = {domain: domain or _("No domain") for domain in largest_first}
    statuses = Counter(sources.values_list("status", flat=True))
    post_edited = dict(
        segments.filter(post_edited=True).values_list("language").annotate(Count("pk"))
    )

    def cells(n_sentences: Counter[int], n_words: Counter[int]) -> list[tuple[int, int]]:
        return [(n_sentences[language.pk], n_words[language.pk]) for language in languages]

    context = {
        "post_edited": [
            (language, post_edited[language.pk])
            for language in languages
            if language.pk in post_edited
        ],
        "languages": languages,
        "rows": [(name, cells(sentences[domain], words[domain])) for domain, name in names.items()],
        "totals": cells(all_sentences, all_words),
        "statuses": [(status.label, statuses[status]) for status in Source.Status],
        "pairs": list(combinations(languages, 2)),
        "chart": _chart(names, words, languages),
    }
    return render(request, "statistics/statistics.html", context)


def _chart(names: dict[str, str], words: dict[str, Counter[int]], languages: list[Language]) -> str:
    """Draw the word counts of the first domains in ``names``, which maps them to their labels."""
    bars = {}
    for rank, (domain, name) in enumerate(list(names.items())[:MAX_CHART_DOMAINS], 1):
        # The rank keeps two shortened names distinct.
        label = name if len(name) <= MAX_LABEL_LENGTH else f"{rank}. {name[:MAX_LABEL_LENGTH]}…"
        counts = words[domain]
        bars[label] = {
            str(language): counts[language.pk] for language in languages if counts[language.pk]
        }
    # This is safe because the chart escapes its own text.
    return mark_safe(bar_chart(bars, title=_("Words by domain and language")))


@requires(Role.VIEWER)
@require_GET
def pairs(request: Request) -> HttpResponse:
    """Return the number of pairs of two languages, as JSON.

    Counting is slow, so the page asks for each count after it has loaded.
    """
    source, target = (
        get_object_or_404(request.project.languages, pk=query_integer(request, side))
        for side in ("source", "target")
    )
    return JsonResponse({"pairs": Selection(request.project, source, target).count()})


urlpatterns = [
    path("statistics/", statistics, name="parallel-statistics"),
    path("api/parallel/pairs", pairs, name="api-pairs"),
]
