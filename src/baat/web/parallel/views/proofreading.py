"""Reading and correcting one document."""

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef
from django.http import HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_GET, require_POST

from baat.collection.licences import is_shareable
from baat.web import history, jobs, uploads
from baat.web.access import Request, body, checked, integers, malformed, number, requires
from baat.web.models import Role
from baat.web.parallel import catalogue, proofreading
from baat.web.parallel.models import Language, Segment, Source
from baat.web.parallel.proofreading import SCREEN
from baat.web.parallel.views.catalogue import source_of

PAGE = 40


def may_correct(request: Request, segment: Segment) -> bool:
    """A translator's sentence was accepted by a reviewer, so only a manager changes it."""
    least = Role.MANAGER if segment.position is None else Role.ANNOTATOR
    return request.role >= least and not segment.joined


def _language(request: Request, source: Source) -> Language:
    wanted = number(request, "language") or source.language_id
    return get_object_or_404(request.project.languages, pk=wanted)


@requires(Role.VIEWER)
@require_GET
def document(request: Request, source: int) -> HttpResponse:
    project, found = request.project, source_of(request, source)
    language = _language(request, found)
    text = catalogue.text_in(found, language)
    # Ids come from the index alone, so that the last page is as quick as the first.
    own = language.pk in (found.language_id, found.target_id)
    ids = (text.order_by("position") if own else text).values_list("pk", flat=True)
    page = Paginator(ids, PAGE).get_page(request.GET.get("page"))
    rows = Segment.objects.in_bulk(shown := list(page))
    written = Exists(found.segments.filter(language=OuterRef("pk"), removed=False))
    context = {
        "source": found,
        "shareable": is_shareable(found.licence),
        "current": language,
        "languages": project.languages.filter(written),
        "page": page,
        "sentences": [(rows[pk], may_correct(request, rows[pk])) for pk in shown],
        "reshapable": own and not found.target_id and not catalogue.is_aligned(found),
        "teachable": bool(catalogue.teachers(language)),
        "restorer": proofreading.restorer_path(language).is_file(),
        "busy": jobs.is_busy(project),
    }
    return render(request, "parallel/source.html", context)


@requires(Role.VIEWER)
@require_GET
def original(request: Request, source: int) -> HttpResponseBase:
    return uploads.served(source_of(request, source).path)


@requires(Role.ANNOTATOR)
@require_GET
def offered(request: Request, source: int) -> HttpResponse:
    found = source_of(request, source)
    language = _language(request, found)
    ids = [integers(it, 1)[0] for it in request.GET.get("ids", "").split(",")[:PAGE]]
    rows = [
        row
        for row in Segment.objects.filter(pk__in=ids)
        if (row.source_id, row.language_id) == (found.pk, language.pk)
    ]
    changes = proofreading.offered(found, language, [row.text for row in rows])
    sentences = [
        {"id": row.pk, "text": row.text, "changes": [it._asdict() for it in own]}
        for row, own in zip(rows, changes, strict=True)
    ]
    return JsonResponse({"sentences": sentences})


@requires(Role.MANAGER)
@require_POST
def learn(request: Request, source: int) -> HttpResponse:
    project, found = request.project, source_of(request, source)
    language, tagged = _language(request, found), bool(request.POST.get("tagged"))
    arguments = {"source": found.pk, "language": language.pk, "tagged": tagged}
    jobs.enqueue(project, "learn_diacritics", str(language), 0, **arguments)
    return redirect(f"{reverse('source', args=[project.pk, found.pk])}?language={language.pk}")


@requires(Role.ANNOTATOR)
@require_POST
def change(request: Request, segment: int) -> HttpResponse:
    sent, own = body(request), Segment.objects.filter(project=request.project)
    kind, version = checked(sent.get("kind"), str), checked(sent.get("version"), int)

    def edit(recorder: history.Recorder) -> None:
        row = get_object_or_404(own, pk=segment, source__removed=False)
        if not may_correct(request, row):
            raise PermissionDenied
        history.expect(row, version)
        if kind == "correct":
            proofreading.correct(recorder, row, checked(sent.get("text"), str))
        elif kind == "split":
            halves = (checked(sent.get(it), str) for it in ("text", "rest"))
            proofreading.split(recorder, row, *halves)
        elif kind in ("merge", "drop"):
            (proofreading.merge if kind == "merge" else proofreading.drop)(recorder, row)
        else:
            raise malformed()

    key, refusal = checked(sent.get("change"), str), {}
    try:
        history.apply(request.project, request.user, edit, screen=SCREEN, kind=kind, key=key)
    except history.Conflict as conflict:
        refusal = {"error": str(conflict)}
    now = get_object_or_404(own, pk=segment)
    state = {"text": now.text, "version": now.version}
    return JsonResponse(state | refusal, status=409 if refusal else 200)


urlpatterns = [
    path("catalogue/<int:source>/", document, name="source"),
    path("catalogue/<int:source>/original/", original, name="source-original"),
    path("catalogue/<int:source>/diacritics/", learn, name="learn-diacritics"),
    path("api/sources/<int:source>/changes", offered, name="api-offered"),
    path("api/segments/<int:segment>", change, name="api-segment"),
]
