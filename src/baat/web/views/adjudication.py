"""Deciding between annotators, a sentence at a time."""

from typing import Any

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_http_methods

from baat.errors import InputError
from baat.web import adjudication, history
from baat.web.access import Request, body, checked, malformed, number, requires
from baat.web.editing import Editor, numbered, sentences_of
from baat.web.models import Batch, Role, Sentence
from baat.web.words import described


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
        "unanimous": len(adjudication.unanimous(found)),
    }
    return render(request, "baat/batches/adjudication.html", {"batch": found, "data": data})


@requires(Role.MANAGER)
@require_http_methods(["GET", "POST"])
def sentence(request: Request, batch: int) -> HttpResponse:
    """Answers with the first undecided sentence from ``at`` on, or else from the beginning."""
    found = _ready(request, batch)
    if request.method == "GET":
        return JsonResponse(_next(found, number(request, "at") or 0))
    editor = Editor.of(request, adjudication.SCREEN)
    posted = body(request)
    key, kind = checked(posted.get("change"), str), posted.get("kind")
    if kind == "unanimous":
        adjudication.accept_unanimous(editor, key, found)
        return JsonResponse(_next(found, 0) | {"unanimous": 0})
    if kind == "undo":
        own = history.undoable(editor.project, editor.user, editor.screen)
        if not (last := own.filter(details__batch=batch).last()):
            raise InputError(_("There is nothing to undo."))
        change, more = editor.undo(key, last), {"unanimous": len(adjudication.unanimous(found))}
    elif kind == "decide":
        versions = [checked(it, int) for it in checked(posted.get("versions"), list)]
        tags = [checked(it, str) for it in checked(posted.get("tags"), list)]
        pk = checked(posted.get("sentence"), int)
        change, more = adjudication.decide(editor, key, found, pk, versions, tags), {}
    else:
        raise malformed()
    at = min((it.position for it in sentences_of(history.rows_of(change))), default=0)
    return JsonResponse(_next(found, at) | more)


def _next(batch: Batch, at: int) -> dict[str, Any]:
    left = adjudication.undecided(batch)
    row = left.filter(position__gte=at).first() or left.first()
    return {
        "left": left.count(),
        "gold": batch.sentences.filter(reviewed=True).count(),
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
