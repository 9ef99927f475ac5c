"""The screens for proofreading a document, and for confirming pairs after a correction."""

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
from baat.web.core.pages.access import (
    Request,
    checked,
    integers,
    json_body,
    malformed,
    query_integer,
    requires,
)
from baat.web.models import Role
from baat.web.parallel.core import catalogue, proofreading, rechecking, spelling
from baat.web.parallel.core.permissions import may_correct, source_of
from baat.web.parallel.core.proofreading import SCREEN
from baat.web.parallel.models import Language, Segment, Source

PAGE_SIZE = 40
CHANGE_KINDS = {
    "correct": "correct_segment",
    "split": "split_segment",
    "merge": "merge_segments",
    "drop": "remove_segment",
}
"""The ``Change.kind`` for each kind of edit that the page can send."""


def _language(request: Request, source: Source) -> Language:
    """Return the language chosen in the query string, or else the document's first language."""
    language_id = query_integer(request, "language") or source.language_id
    return get_object_or_404(request.project.languages, pk=language_id)


@requires(Role.VIEWER)
@require_GET
def document(request: Request, source: int) -> HttpResponse:
    """Show one page of a document's sentences, or of their translations."""
    project = request.project
    current = source_of(request, source)
    language = _language(request, current)
    segments = catalogue.text_in(current, language)
    # Only the ids are paginated. They come from an index, so the last page is as fast as the first.
    is_own_language = language.pk in (current.language_id, current.target_id)
    ids = (segments.order_by("position") if is_own_language else segments).values_list(
        "pk", flat=True
    )
    page = Paginator(ids, PAGE_SIZE).get_page(request.GET.get("page"))
    page_ids = list(page)
    rows = Segment.objects.in_bulk(page_ids)
    has_text = Exists(current.segments.filter(language=OuterRef("pk"), removed=False))
    next_id = ids[page.end_index() : page.end_index() + 1]
    context = {
        "source": current,
        "screen": f"{SCREEN} {current.pk}",
        "following": Segment.objects.filter(pk__in=list(next_id)).first(),
        "changed": set(rechecking.changed(project).filter(pk__in=page_ids)),
        "shareable": is_shareable(current.licence),
        "current": language,
        "languages": project.languages.filter(has_text),
        "page": page,
        "sentences": [(rows[pk], may_correct(request, rows[pk])) for pk in page_ids],
        "reshapable": is_own_language
        and not current.target_id
        and not catalogue.is_aligned(current),
        "teachable": bool(catalogue.bootstrap_languages(language)),
        "restorer": proofreading.restorer_path(language).is_file(),
        "checks_spelling": bool(spelling.of_language(language)),
        "busy": jobs.is_busy(project),
    }
    return render(request, "proofreading/source.html", context)


@requires(Role.VIEWER)
@require_GET
def original(request: Request, source: int) -> HttpResponseBase:
    """Send the file that was uploaded."""
    return uploads.file_response(source_of(request, source).path)


@requires(Role.ANNOTATOR)
@require_GET
def offered(request: Request, source: int) -> HttpResponse:
    """Return the suggested changes for the sentences with these ``ids``, as JSON."""
    current = source_of(request, source)
    language = _language(request, current)
    ids = [integers(text, 1)[0] for text in request.GET.get("ids", "").split(",")[:PAGE_SIZE]]
    rows = [
        row
        for row in Segment.objects.filter(pk__in=ids)
        if (row.source_id, row.language_id) == (current.pk, language.pk)
    ]
    changes = proofreading.suggested_changes(current, language, [row.text for row in rows])
    sentences = [
        {"id": row.pk, "text": row.text, "changes": [change._asdict() for change in row_changes]}
        for row, row_changes in zip(rows, changes, strict=True)
    ]
    return JsonResponse({"sentences": sentences})


@requires(Role.MANAGER)
@require_POST
def learn(request: Request, source: int) -> HttpResponse:
    """Start the job that trains a diacritics model."""
    project = request.project
    current = source_of(request, source)
    language = _language(request, current)
    tagged = bool(request.POST.get("tagged"))
    arguments = {"source": current.pk, "language": language.pk, "tagged": tagged}
    jobs.enqueue(project, "learn_diacritics", str(language), 0, **arguments)
    return redirect(f"{reverse('source', args=[project.pk, current.pk])}?language={language.pk}")


def _segment(request: Request, segment: int) -> Segment:
    return get_object_or_404(Segment, pk=segment, project=request.project, source__removed=False)


@requires(Role.ANNOTATOR)
@require_POST
def change(request: Request, segment: int) -> HttpResponse:
    """Correct, split, join or remove a sentence. ``base`` is the text that the user saw."""
    payload = json_body(request)
    current = _segment(request, segment)
    kind, base, text, rest, next_text = (
        checked(payload.get(name, ""), str)
        for name in ("kind", "base", "text", "rest", "next_text")
    )
    if kind not in CHANGE_KINDS:
        raise malformed()

    def edit(recorder: history.Recorder) -> None:
        row = _segment(request, segment)
        if not may_correct(request, row):
            raise PermissionDenied
        # It is no conflict if somebody else has already made the same correction.
        is_already_done = kind == "correct" and text == row.text
        proofreading.expect(row, row.text if is_already_done else base)
        if kind == "correct":
            proofreading.correct(recorder, row, text)
        elif kind == "split":
            proofreading.split(recorder, row, text, rest)
        elif kind == "merge":
            proofreading.merge(recorder, row, checked(payload.get("next"), int), next_text)
        else:
            proofreading.drop(recorder, row)

    scope = "sentences" if payload.get("screen") == "sentences" else current.source_id
    details = {"name": current.label(), "anchor": f"segment-{segment}"}
    history.record(request, edit, screen=f"{SCREEN} {scope}", kind=CHANGE_KINDS[kind], **details)
    current.refresh_from_db()
    to_check = rechecking.changed(request.project).filter(pk=segment).exists()
    return JsonResponse({"text": current.text, "to_check": to_check})


@requires(Role.VIEWER)
@require_GET
def changed_pairs(request: Request) -> HttpResponse:
    """List the sentences that were corrected after they were paired, with their translations."""
    segments = rechecking.changed(request.project).select_related("paired_text", "source")
    page = Paginator(segments.order_by("source", "position"), PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    entries = [
        {
            "segment": segment,
            "earlier": differences(segment.text, segment.paired_text.text),
            "sentences": [
                (row, may_correct(request, row)) for row in rechecking.with_translations(segment)
            ],
        }
        for segment in page
    ]
    return render(request, "proofreading/changed-pairs.html", {"page": page, "entries": entries})


@requires(Role.MANAGER)
@require_POST
def confirm(request: Request, segment: int) -> HttpResponse:
    """Confirm a pair. ``seen`` maps the id of each sentence to the text that the manager saw."""
    seen_texts = checked(json_body(request).get("seen"), dict)
    texts = {key: checked(text, str) for key, text in seen_texts.items()}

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
