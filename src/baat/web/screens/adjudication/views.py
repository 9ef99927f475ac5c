"""Deciding between annotators, a sentence at a time."""

from typing import Any

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse
from django.views.decorators.http import require_GET, require_http_methods

from baat.web.core.changes import history
from baat.web.core.pages.access import Request, body, checked, malformed, number, requires
from baat.web.core.pages.words import described, strings
from baat.web.core.project import adjudication
from baat.web.core.project.editing import Editor, numbered, sentences_of
from baat.web.models import Batch, Role, Sentence


def _ready(request: Request, batch: int) -> Batch:
    found = get_object_or_404(request.project.batches, pk=batch, double=True)
    adjudication.check_ready(found)
    return found


@requires(Role.MANAGER)
@require_GET
def page(request: Request, batch: int) -> HttpResponse:
    project, tagset, found = request.project, request.project.tagset, _ready(request, batch)
    data = {
        "url": reverse("api-adjudication", args=[project.pk, batch]),
        "completions": reverse("api-tags", args=[project.pk]) if tagset.subtags else None,
        "tags": described(tagset),
        "direction": project.direction,
        "screen": adjudication.screen_of(found),
    }
    return render(request, "adjudication/adjudication.html", {"batch": found, "data": data})


@requires(Role.MANAGER)
@require_http_methods(["GET", "POST"])
def sentence(request: Request, batch: int) -> HttpResponse:
    """Answers with the first undecided sentence from ``at`` on, or else from the beginning."""
    found = _ready(request, batch)
    if request.method == "GET":
        unanimous = {"unanimous": adjudication.unanimous(found)}
        return JsonResponse(_next(found, number(request, "at") or 0) | unanimous)
    editor, posted = Editor.of(request), body(request)
    if posted.get("kind") == "unanimous":
        offered = [checked(pk, int) for pk in checked(posted.get("sentences"), list)]
        change = adjudication.accept_unanimous(editor, found, offered)
    elif posted.get("kind") == "decide":
        versions = [checked(version, int) for version in checked(posted.get("versions"), list)]
        pk, tags = checked(posted.get("sentence"), int), strings(posted.get("tags"))
        change = adjudication.decide(editor, found, pk, versions, tags)
    else:
        raise malformed()
    decided = sentences_of(history.rows_of(change))
    return JsonResponse(_next(found, min(sentence.position for sentence in decided)))


def _next(batch: Batch, at: int) -> dict[str, Any]:
    left = adjudication.undecided(batch)
    row = left.filter(position__gte=at).first() or left.first()
    return {
        "left": left.count(),
        "gold": batch.sentences.filter(reviewed=True, removed=False).count(),
        "sentence": row and _compared(batch, row),
    }


def _compared(batch: Batch, row: Sentence) -> dict[str, Any]:
    copies = list(adjudication.finished(batch).filter(sentence=row).select_related("annotator"))
    return {
        "id": row.pk,
        "position": row.position,
        "number": numbered(batch.project, [row])[row.pk],
        "translation": row.draft.translation,
        "versions": [it.version for it in (row, *copies)],
        "annotators": [it.annotator.username for it in copies],
        "words": [
            {"form": word["form"], "tags": [it.words[at]["tag"] for it in copies]}
            for at, word in enumerate(row.words)
        ],
    }


urlpatterns = [
    path("batches/<int:batch>/adjudicate/", page, name="adjudication"),
    path("api/batches/<int:batch>/adjudication", sentence, name="api-adjudication"),
]
