"""Likely errors in the reviewed sentences, each to fix or to dismiss."""

import json
from collections.abc import Iterator
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_POST

from baat.web.core.background import jobs
from baat.web.core.pages.access import Request, body, checked, requires
from baat.web.core.pages.words import SeenWord, TokenRef, described, in_context
from baat.web.core.project import tagsets
from baat.web.core.project.editing import Editor
from baat.web.models import Role
from baat.web.screens.audit.tasks import kept_tags

PAGE = 30


@requires(Role.VIEWER)
@require_http_methods(["GET", "POST"])
def audit(request: Request) -> HttpResponse:
    project = request.project
    if request.method == "POST":
        jobs.enqueue(project, "audit_gold")
        return redirect("audit", project.pk)
    last = jobs.last_done(project, "audit_gold")
    found, present = [], tagsets.renamer(project)
    if last and last.result and last.finished:
        for suspect in last.result["suspects"]:
            tag, other = (present(suspect[key], last.finished) for key in ("tag", "suggestion"))
            if tag != other:  # Otherwise the two tags have been merged since.
                found.append(suspect | {"tag": tag, "suggestion": other})
    suspects = list(_open(Editor.of(request, "audit"), found))
    context = {
        "last": last,
        "page": Paginator(suspects, PAGE).get_page(request.GET.get("page")),
        "tags": described(project.tagset),
        "busy": jobs.is_busy(project, task="audit_gold"),
    }
    return render(request, "audit/audit.html", context)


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
        spot, tag = TokenRef.of(suspect), suspect["tag"]
        word = spot.within(words := seen.get(spot.sentence, []))
        if word and word.get("tag") == tag and (spot, tag) not in kept:
            shown = SeenWord.at(spot.sentence, words, spot.word)
            facts = {"seen": json.dumps(shown._asdict()), "percent": 100 * suspect["probability"]}
            yield suspect | in_context(words, spot.word) | facts


@requires(Role.ANNOTATOR)
@require_POST
def decide(request: Request) -> HttpResponse:
    """Give a suspect another tag, or the one that it has, to dismiss it."""
    posted, editor = body(request), Editor.of(request, "audit")
    word, tag = SeenWord.only(posted.get("words")), editor.valid(checked(posted.get("tag"), str))
    kind = "keep_tag" if tag == word.tag else "fix_tag"
    change = editor.tag([word], tag, kind, **word.spot._asdict())
    return JsonResponse({"id": change.pk, "tag": tag})


urlpatterns = [
    path("audit/", audit, name="audit"),
    path("api/audit", decide, name="api-audit"),
]
