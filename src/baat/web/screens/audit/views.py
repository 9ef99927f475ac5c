"""The Audit screen: likely errors in the gold, which a person corrects or dismisses."""

import json
from collections.abc import Iterator
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_POST

from baat.web.core.background import jobs
from baat.web.core.pages.access import Request, checked, json_body, requires
from baat.web.core.pages.words import SeenWord, TokenRef, describe_tags, in_context
from baat.web.core.project import tagsets
from baat.web.core.project.editing import Editor
from baat.web.models import Role
from baat.web.screens.audit.tasks import kept_tags

PAGE_SIZE = 30


@requires(Role.VIEWER)
@require_http_methods(["GET", "POST"])
def audit(request: Request) -> HttpResponse:
    """Show the result of the last audit. A POST starts a new one."""
    project = request.project
    if request.method == "POST":
        jobs.enqueue(project, "audit_gold")
        return redirect("audit", project.pk)
    last_job = jobs.last_done(project, "audit_gold")
    renamed = []
    current_name = tagsets.tag_renamer(project)
    if last_job and last_job.result and last_job.finished:
        for suspect in last_job.result["suspects"]:
            tag, suggestion = (
                current_name(suspect[key], last_job.finished) for key in ("tag", "suggestion")
            )
            if tag != suggestion:  # Otherwise the two tags have been merged since.
                renamed.append(suspect | {"tag": tag, "suggestion": suggestion})
    suspects = list(_undecided(Editor.of(request, "audit"), renamed))
    context = {
        "last": last_job,
        "page": Paginator(suspects, PAGE_SIZE).get_page(request.GET.get("page")),
        "tags": describe_tags(project.tagset),
        "busy": jobs.is_busy(project, task="audit_gold"),
    }
    return render(request, "audit/audit.html", context)


def _undecided(editor: Editor, suspects: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """The suspects that nobody has changed or dismissed since the audit, with their context."""
    project = editor.project
    dismissed = kept_tags(editor.project)
    rows = project.sentences.in_bulk({suspect["sentence"] for suspect in suspects})
    words_by_sentence = {
        view.sentence.pk: view.sentence.words
        for view in editor.views_of(rows.values())
        if not view.blind and not any(batch.double for batch in view.batches)
    }
    for suspect in suspects:
        reference = TokenRef.of(suspect)
        tag = suspect["tag"]
        words = words_by_sentence.get(reference.sentence, [])
        word = reference.within(words)
        if word and word.get("tag") == tag and (reference, tag) not in dismissed:
            shown = SeenWord.at(reference.sentence, words, reference.word)
            details = {"seen": json.dumps(shown._asdict()), "percent": 100 * suspect["probability"]}
            yield suspect | in_context(words, reference.word) | details


@requires(Role.ANNOTATOR)
@require_POST
def decide(request: Request) -> HttpResponse:
    """Give a suspect another tag, or the one that it has, to dismiss it."""
    posted = json_body(request)
    editor = Editor.of(request, "audit")
    word = SeenWord.only(posted.get("words"))
    tag = editor.resolve_tag(checked(posted.get("tag"), str))
    kind = "keep_tag" if tag == word.tag else "fix_tag"
    change = editor.tag([word], tag, kind, **word.token_ref._asdict())
    return JsonResponse({"id": change.pk, "tag": tag})


urlpatterns = [
    path("audit/", audit, name="audit"),
    path("api/audit", decide, name="api-audit"),
]
