"""Likely errors in the reviewed sentences, each to fix or to dismiss."""

from collections.abc import Iterator
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_POST

from baat.annotation.editing import CHOSEN, Word
from baat.web import jobs
from baat.web.access import Request, body, checked, requires
from baat.web.editing import Editor
from baat.web.models import Role
from baat.web.tasks.checking import kept_tags
from baat.web.words import Spot, change_word, described, in_context

PAGE = 30


@requires(Role.VIEWER)
@require_http_methods(["GET", "POST"])
def audit(request: Request) -> HttpResponse:
    project = request.project
    if request.method == "POST":
        jobs.enqueue(project, "audit_gold")
        return redirect("audit", project.pk)
    last = jobs.last_done(project, "audit_gold")
    found = last.result["suspects"] if last and last.result else []
    suspects = list(_open(Editor.of(request, "audit"), found))
    context = {
        "last": last,
        "page": Paginator(suspects, PAGE).get_page(request.GET.get("page")),
        "tags": described(project.tagset),
        "busy": jobs.is_busy(project, task="audit_gold"),
    }
    return render(request, "baat/audit/audit.html", context)


def _open(editor: Editor, suspects: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Those that nobody has changed or dismissed since the audit."""
    project, kept = editor.project, kept_tags(editor.project)
    rows = project.sentences.in_bulk({it["sentence"] for it in suspects})
    seen = {
        it.sentence.pk: it.sentence.words
        for it in editor.sheets(rows.values())
        if not it.blind and not any(batch.double for batch in it.batches)
    }
    for suspect in suspects:
        spot, tag = Spot.of(suspect), suspect["tag"]
        word = spot.within(words := seen.get(spot.sentence, []))
        if word and word.get("tag") == tag and (spot, tag) not in kept:
            yield suspect | in_context(words, spot.word) | {"percent": 100 * suspect["probability"]}


@requires(Role.ANNOTATOR)
@require_POST
def decide(request: Request) -> HttpResponse:
    """Give a suspect that ``was`` one tag another, or the same to dismiss it."""
    posted, editor = body(request), Editor.of(request, "audit")
    key, was, typed = (checked(posted.get(name), str) for name in ("change", "was", "tag"))
    tag = editor.valid(typed)

    def chosen(word: Word) -> Word | None:
        new = word | {"tag": editor.valid(tag), "source": CHOSEN}
        return new if word.get("tag") == was else None

    kind = "keep_tag" if tag == was else "fix_tag"
    change = change_word(editor, key, kind, Spot.of(posted), chosen, tag=tag)
    return JsonResponse({"id": change.pk, "tag": tag})


@requires(Role.ANNOTATOR)
@require_POST
def undo(request: Request) -> HttpResponse:
    posted = body(request)
    own = request.project.changes.filter(user=request.user, screen="audit")
    change = get_object_or_404(own, pk=checked(posted.get("id"), int))
    Editor.of(request, "audit").undo(checked(posted.get("change"), str), change)
    return JsonResponse({})


urlpatterns = [
    path("audit/", audit, name="audit"),
    path("api/audit", decide, name="api-audit"),
    path("api/audit/undo", undo, name="api-audit-undo"),
]
