"""Reading and correcting one document."""

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef
from django.http import HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_GET, require_POST

from baat.collection.licences import is_shareable
from baat.translation.memory import differences
from baat.web.core.background import jobs
from baat.web.core.changes import history
from baat.web.core.pages import uploads
from baat.web.core.pages.access import Request, body, checked, integers, malformed, number, requires
from baat.web.models import Role
from baat.web.parallel.core import catalogue, proofreading, rechecking
from baat.web.parallel.core.permissions import may_correct, source_of
from baat.web.parallel.core.proofreading import SCREEN
from baat.web.parallel.models import Language, Segment, Source

PAGE = 40
KINDS = {
    "correct": "correct_segment",
    "split": "split_segment",
    "merge": "merge_segments",
    "drop": "remove_segment",
}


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
    following = ids[page.end_index() : page.end_index() + 1]
    context = {
        "source": found,
        "screen": f"{SCREEN} {found.pk}",
        "following": Segment.objects.filter(pk__in=list(following)).first(),
        "changed": set(rechecking.changed(project).filter(pk__in=shown)),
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
    return render(request, "proofreading/source.html", context)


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


def _segment(request: Request, segment: int) -> Segment:
    return get_object_or_404(Segment, pk=segment, project=request.project, source__removed=False)


@requires(Role.ANNOTATOR)
@require_POST
def change(request: Request, segment: int) -> HttpResponse:
    """``base`` is the sentence as the person saw it."""
    sent, found = body(request), _segment(request, segment)
    kind, base, text, rest, next_text = (
        checked(sent.get(name, ""), str) for name in ("kind", "base", "text", "rest", "next_text")
    )
    if kind not in KINDS:
        raise malformed()

    def edit(recorder: history.Recorder) -> None:
        row = _segment(request, segment)
        if not may_correct(request, row):
            raise PermissionDenied
        proofreading.expect(row, row.text if kind == "correct" and text == row.text else base)
        if kind == "correct":
            proofreading.correct(recorder, row, text)
        elif kind == "split":
            proofreading.split(recorder, row, text, rest)
        elif kind == "merge":
            proofreading.merge(recorder, row, checked(sent.get("next"), int), next_text)
        else:
            proofreading.drop(recorder, row)

    place = "sentences" if sent.get("screen") == "sentences" else found.source_id
    details = {"name": found.label(), "anchor": f"segment-{segment}"}
    history.record(request, edit, screen=f"{SCREEN} {place}", kind=KINDS[kind], **details)
    found.refresh_from_db()
    to_check = rechecking.changed(request.project).filter(pk=segment).exists()
    return JsonResponse({"text": found.text, "to_check": to_check})


@requires(Role.VIEWER)
@require_GET
def changed_pairs(request: Request) -> HttpResponse:
    """The sentences that were corrected after they were paired, each with its translations."""
    found = rechecking.changed(request.project).select_related("paired_text", "source")
    page = Paginator(found.order_by("source", "position"), PAGE).get_page(request.GET.get("page"))
    entries = [
        {
            "segment": segment,
            "earlier": differences(segment.text, segment.paired_text.text),
            "sentences": [(row, may_correct(request, row)) for row in rechecking.around(segment)],
        }
        for segment in page
    ]
    return render(request, "proofreading/changed-pairs.html", {"page": page, "entries": entries})


@requires(Role.MANAGER)
@require_POST
def confirm(request: Request, segment: int) -> HttpResponse:
    """``seen`` has the texts of the sentence and its translations, by their ids."""
    seen = checked(body(request).get("seen"), dict)
    texts = {key: checked(text, str) for key, text in seen.items()}

    def edit(recorder: history.Recorder) -> None:
        rechecking.confirm(recorder, _segment(request, segment), texts)

    name = _segment(request, segment).label()
    history.record(request, edit, screen=f"{SCREEN} sentences", kind="confirm_pair", name=name)
    return JsonResponse({})


urlpatterns = [
    path("catalogue/<int:source>/", document, name="source"),
    path("catalogue/<int:source>/original/", original, name="source-original"),
    path("catalogue/<int:source>/diacritics/", learn, name="learn-diacritics"),
    path("api/sources/<int:source>/changes", offered, name="api-offered"),
    path("api/segments/<int:segment>", change, name="api-segment"),
    path("api/segments/<int:segment>/confirm", confirm, name="api-confirm-pair"),
    path("sentences/changed/", changed_pairs, name="changed-pairs"),
]
