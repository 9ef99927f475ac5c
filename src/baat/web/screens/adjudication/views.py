"""The Adjudication screen: choosing between the annotators' tags, one sentence at a time."""

from typing import Any

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse
from django.views.decorators.http import require_GET, require_http_methods

from baat.web.core.changes import history
from baat.web.core.pages.access import (
    Request,
    checked,
    json_body,
    malformed,
    query_integer,
    requires,
)
from baat.web.core.pages.words import describe_tags, strings
from baat.web.core.project import adjudication
from baat.web.core.project.editing import Editor, sentence_numbers, sentences_of
from baat.web.models import Batch, Role, Sentence


def _ready_batch(request: Request, pk: int) -> Batch:
    batch = get_object_or_404(request.project.batches, pk=pk, double=True)
    adjudication.check_ready(batch)
    return batch


@requires(Role.MANAGER)
@require_GET
def page(request: Request, batch: int) -> HttpResponse:
    project = request.project
    tagset = request.project.tagset
    batch_row = _ready_batch(request, batch)
    data = {
        "url": reverse("api-adjudication", args=[project.pk, batch]),
        "completions": reverse("api-tags", args=[project.pk]) if tagset.subtags else None,
        "tags": describe_tags(tagset),
        "direction": project.direction,
        "screen": adjudication.screen_of(batch_row),
    }
    return render(request, "adjudication/adjudication.html", {"batch": batch_row, "data": data})


@requires(Role.MANAGER)
@require_http_methods(["GET", "POST"])
def sentence(request: Request, batch: int) -> HttpResponse:
    """Return the next undecided sentence. A POST first saves a decision."""
    batch_row = _ready_batch(request, batch)
    if request.method == "GET":
        unanimous = {"unanimous": adjudication.unanimous(batch_row)}
        return JsonResponse(
            _next_undecided(batch_row, query_integer(request, "at") or 0) | unanimous
        )
    editor = Editor.of(request)
    posted = json_body(request)
    if posted.get("kind") == "unanimous":
        offered = [checked(pk, int) for pk in checked(posted.get("sentences"), list)]
        change = adjudication.accept_unanimous(editor, batch_row, offered)
    elif posted.get("kind") == "decide":
        versions = [checked(version, int) for version in checked(posted.get("versions"), list)]
        pk = checked(posted.get("sentence"), int)
        tags = strings(posted.get("tags"))
        change = adjudication.decide(editor, batch_row, pk, versions, tags)
    else:
        raise malformed()
    decided = sentences_of(history.rows_of(change))
    return JsonResponse(_next_undecided(batch_row, min(sentence.position for sentence in decided)))


def _next_undecided(batch: Batch, position: int) -> dict[str, Any]:
    """The first undecided sentence from that position on, or else from the beginning."""
    undecided = adjudication.undecided(batch)
    row = undecided.filter(position__gte=position).first() or undecided.first()
    return {
        "left": undecided.count(),
        "gold": batch.sentences.filter(reviewed=True, removed=False).count(),
        "sentence": row and _comparison(batch, row),
    }


def _comparison(batch: Batch, row: Sentence) -> dict[str, Any]:
    """A sentence as JSON, with the tag that each annotator gave to each word."""
    copies = list(adjudication.finished(batch).filter(sentence=row).select_related("annotator"))
    return {
        "id": row.pk,
        "position": row.position,
        "number": sentence_numbers(batch.project, [row])[row.pk],
        "translation": row.draft.translation,
        "versions": [source.version for source in (row, *copies)],
        "annotators": [copy.annotator.username for copy in copies],
        "words": [
            {"form": word["form"], "tags": [copy.words[index]["tag"] for copy in copies]}
            for index, word in enumerate(row.words)
        ],
    }


urlpatterns = [
    path("batches/<int:batch>/adjudicate/", page, name="adjudication"),
    path("api/batches/<int:batch>/adjudication", sentence, name="api-adjudication"),
]
