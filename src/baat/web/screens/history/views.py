"""Who changed what. Pages go by id, so the oldest is as quick as the newest."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, Q
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from baat.web.core.changes import history, undo
from baat.web.core.changes.change_labels import label_of
from baat.web.core.pages import actions
from baat.web.core.pages.access import Request, checked, is_api, number, requires
from baat.web.core.project.editing import Editor, numbered, sentences_of
from baat.web.core.project.visibility import Visibility
from baat.web.models import (
    Annotation,
    Change,
    LexiconEntry,
    Revision,
    Role,
    Sentence,
    Tracked,
    User,
)
from baat.web.screens.history import differences

PAGE, REVISIONS = 25, 3


@requires(Role.VIEWER)
@require_GET
def listing(request: Request) -> HttpResponse:
    project, about = request.project, Q()
    changes = project.changes.exclude(kind="draft_translation").order_by("-pk")  # Autosaves.
    if (person := number(request, "person")) is not None:
        changes = changes.filter(user=person)
    if (wanted := number(request, "sentence")) is not None:
        ids = list(project.sentences.values_list("pk", flat=True)[max(wanted - 1, 0) : wanted])
        copies = list(Annotation.objects.filter(sentence__in=ids).values_list("pk", flat=True))
        about = Q(model="sentence", row__in=ids) | Q(model="annotation", row__in=copies)
        changes = changes.filter(pk__in=Revision.objects.filter(about).values("change"))
    if (before := number(request, "before")) is not None:
        changes = changes.filter(pk__lt=before)
    ids = list(changes.values_list("pk", flat=True)[: PAGE + 1])
    page = Change.objects.filter(pk__in=ids[:PAGE]).select_related("user", "undoes")
    active = Exists(project.changes.filter(user=OuterRef("pk")))
    context = {
        "entries": _entries(Editor.of(request, "history"), list(page.order_by("-pk")), about),
        "people": User.objects.filter(active).order_by("username"),
        "person": person,
        "sentence": wanted,
        "before": before,
        "older": ids[PAGE - 1] if len(ids) > PAGE else None,
    }
    return render(request, "history/history.html", context)


def _entries(editor: Editor, changes: Sequence[Change], about: Q) -> list[dict[str, Any]]:
    shown = {it.pk: list(it.revisions.filter(about).order_by("pk")[:REVISIONS]) for it in changes}

    def rows(model: str) -> list[int]:
        return [it.row for some in shown.values() for it in some if it.model == model]

    copies = Annotation.objects.filter(pk__in=rows("annotation"))
    copied = dict(copies.values_list("pk", "sentence"))
    veil = Visibility(editor)
    sentences = Sentence.objects.filter(pk__in=[*rows("sentence"), *copied.values()], removed=False)
    numbers = numbered(editor.project, sentences.only("position"))

    def describe(revision: Revision) -> dict[str, Any]:
        if revision.model == "lexiconentry":
            sides = revision.before, revision.after
            return {"lexicon": [None if it["removed"] else _lexicon_entry(it) for it in sides]}
        if revision.model not in ("sentence", "annotation"):
            old, new = map(_text, (revision.before, revision.after))
            return {"texts": (old, new) if old != new else ("", new)}
        copy = revision.model == "annotation"
        pk = copied[revision.row] if copy else revision.row
        words = differences.words(revision)
        return {"sentence": pk, "number": numbers.get(pk), "copy": copy, "words": words}

    def entry(change: Change) -> dict[str, Any]:
        revisions = shown[change.pk]
        total = change.revisions.count() if about or len(revisions) == REVISIONS else len(revisions)
        hidden = veil.over(change)
        role = change.details.get("role")
        return {
            "change": change,
            "label": label_of(change),
            "subject": change.undoes and label_of(change.undoes),
            "last_reversal": change.reversals.select_related("user").order_by("pk").last(),
            "reversible": bool(total) and not change.undoes and _may_reverse(editor, change),
            "role": role and Role(role).label,
            "hidden": hidden,
            "revisions": [] if hidden else [describe(it) for it in revisions],
            "more": total - len(revisions),
        }

    return [entry(change) for change in changes]


def _lexicon_entry(state: dict[str, Any]) -> dict[str, Any]:
    status, kind = LexiconEntry.Status(state["status"]), LexiconEntry.KINDS[state["kind"]]
    return state | {"status": kind if status == LexiconEntry.Status.ACCEPTED else status.label}


def _text(state: dict[str, Any]) -> str:
    return "" if state["removed"] else state.get("text") or state.get("name", "")


def _may_reverse(editor: Editor, change: Change) -> bool:
    """Annotators undo their own changes, and managers all that they may see."""
    if change.user == editor.user:
        return editor.role >= Role.ANNOTATOR
    return editor.role >= Role.MANAGER and not Visibility(editor).over(change)


@requires(Role.ANNOTATOR)
@require_GET
def last_changes(request: Request) -> HttpResponse:
    """The ids of the changes that Undo and Redo would act on, on one ``screen``."""
    found = actions.reversible(request, checked(request.GET.get("screen", ""), str))
    return JsonResponse({action: change and change.pk for action, change in found.items()})


@requires(Role.ANNOTATOR)
@require_POST
def reverse_change(request: Request, change: int, redo: bool) -> HttpResponse:
    """Undo or redo. A form goes back to its ``next`` page, and a script is told what changed."""
    found = get_object_or_404(request.project.changes, pk=change)
    if not _may_reverse(Editor.of(request), found):
        raise PermissionDenied
    made = undo.reverse(found, request.user, request.role, redo=redo, key=request.key)
    rows = history.rows_of(made)
    message = _outcome(found, made, rows)
    if is_api(request) and not request.POST:
        places = [{"id": row.pk, "position": row.position} for row in sentences_of(rows)]
        answer = {"id": found.pk, "details": found.details, "changed": bool(rows)}
        return JsonResponse(answer | {"message": message, "sentences": places})
    messages.success(request, message)
    page = request.POST.get("next", "")
    if page.startswith("/") and url_has_allowed_host_and_scheme(page, None):
        return redirect(page)
    return redirect("history", request.project.pk)


def _outcome(change: Change, reversal: Change, rows: Sequence[Tracked]) -> str:
    message = _("Redone: %s.") if reversal.kind == "redo" else _("Undone: %s.")
    sentences = [message % label_of(change)] if rows else []
    if kept := reversal.details.get("kept"):
        sentences.append(_("%s stays as it is, because of later work on it.") % kept)
    return " ".join(sentences)


urlpatterns = [
    path("history/", listing, name="history"),
    path("history/<int:change>/undo/", reverse_change, {"redo": False}, name="undo-change"),
    path("history/<int:change>/redo/", reverse_change, {"redo": True}, name="redo-change"),
    path("api/history", last_changes, name="api-history"),
]
