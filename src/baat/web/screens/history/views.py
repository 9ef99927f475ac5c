"""The History screen: who changed what, with Undo and Redo.

It uses keyset pagination, by the ids of changes, so the oldest page is as fast as the newest.
"""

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

from baat.formats.lexicons.drafts import Correction
from baat.web.core.changes import history, undo
from baat.web.core.changes.change_labels import label_of
from baat.web.core.pages import actions
from baat.web.core.pages.access import Request, checked, is_api, query_integer, requires
from baat.web.core.project.editing import Editor, sentence_numbers, sentences_of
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

PAGE_SIZE = 25
REVISIONS_SHOWN = 3
"""How many revisions are shown for each change."""


@requires(Role.VIEWER)
@require_GET
def listing(request: Request) -> HttpResponse:
    """List changes. The query string may filter them by ``person`` and by ``sentence`` number."""
    project = request.project
    revision_filter = Q()
    changes = project.changes.exclude(kind="draft_translation").order_by("-pk")  # Autosaves.
    person = query_integer(request, "person")
    if person is not None:
        changes = changes.filter(user=person)
    sentence_number = query_integer(request, "sentence")
    if sentence_number is not None:
        ids = list(
            project.sentences.values_list("pk", flat=True)[
                max(sentence_number - 1, 0) : sentence_number
            ]
        )
        copies = list(Annotation.objects.filter(sentence__in=ids).values_list("pk", flat=True))
        revision_filter = Q(model="sentence", row__in=ids) | Q(model="annotation", row__in=copies)
        changes = changes.filter(pk__in=Revision.objects.filter(revision_filter).values("change"))
    before = query_integer(request, "before")
    if before is not None:
        changes = changes.filter(pk__lt=before)
    ids = list(changes.values_list("pk", flat=True)[: PAGE_SIZE + 1])
    page = Change.objects.filter(pk__in=ids[:PAGE_SIZE]).select_related("user", "undoes")
    has_changes = Exists(project.changes.filter(user=OuterRef("pk")))
    context = {
        "entries": _entries(
            Editor.of(request, "history"), list(page.order_by("-pk")), revision_filter
        ),
        "people": User.objects.filter(has_changes).order_by("username"),
        "person": person,
        "sentence": sentence_number,
        "before": before,
        "older": ids[PAGE_SIZE - 1] if len(ids) > PAGE_SIZE else None,
    }
    return render(request, "history/history.html", context)


def _entries(editor: Editor, changes: Sequence[Change], revision_filter: Q) -> list[dict[str, Any]]:
    """What the page shows for each change, with its first revisions that match the filter."""
    shown = {
        change.pk: list(change.revisions.filter(revision_filter).order_by("pk")[:REVISIONS_SHOWN])
        for change in changes
    }

    def row_ids(model: str) -> list[int]:
        return [
            revision.row
            for revisions in shown.values()
            for revision in revisions
            if revision.model == model
        ]

    copies = Annotation.objects.filter(pk__in=row_ids("annotation"))
    sentence_of_copy = dict(copies.values_list("pk", "sentence"))
    visibility = Visibility(editor)
    sentences = Sentence.objects.filter(
        pk__in=[*row_ids("sentence"), *sentence_of_copy.values()], removed=False
    )
    numbers = sentence_numbers(editor.project, sentences.only("position"))

    def describe(revision: Revision) -> dict[str, Any]:
        if revision.model == "lexiconentry":
            sides = revision.before, revision.after
            return {
                "lexicon": [None if state["removed"] else _lexicon_entry(state) for state in sides]
            }
        if revision.model not in ("sentence", "annotation"):
            text_of = _word_review if revision.model == "wordreview" else _text
            old, new = map(text_of, (revision.before, revision.after))
            return {"texts": (old, new) if old != new else ("", new)}
        is_copy = revision.model == "annotation"
        pk = sentence_of_copy[revision.row] if is_copy else revision.row
        words = differences.words(revision)
        return {"sentence": pk, "number": numbers.get(pk), "copy": is_copy, "words": words}

    def entry(change: Change) -> dict[str, Any]:
        revisions = shown[change.pk]
        total = (
            change.revisions.count()
            if revision_filter or len(revisions) == REVISIONS_SHOWN
            else len(revisions)
        )
        hidden = visibility.reason_to_hide(change)
        role = change.details.get("role")
        return {
            "change": change,
            "label": label_of(change),
            "subject": change.undoes and label_of(change.undoes),
            "last_reversal": change.reversals.select_related("user").order_by("pk").last(),
            "reversible": bool(total)
            and not change.undoes
            and _may_reverse(editor, change, hidden),
            "role": role and Role(role).label,
            "hidden": hidden,
            "revisions": [] if hidden else [describe(revision) for revision in revisions],
            "more": total - len(revisions),
        }

    return [entry(change) for change in changes]


def _lexicon_entry(state: dict[str, Any]) -> dict[str, Any]:
    status = LexiconEntry.Status(state["status"])
    kind = LexiconEntry.KINDS[state["kind"]]
    return state | {"status": kind if status == LexiconEntry.Status.ACCEPTED else status.label}


def _word_review(state: dict[str, Any]) -> str:
    parts = []
    for sense in map(Correction.from_state, state["senses"]):
        parts += [sense.lemma, *(", ".join(texts) for texts in sense.glosses.values())]
    if state["omitted"]:
        parts = [_("Leave out")]
    return "" if state["removed"] else " · ".join(filter(None, [state["word"], *parts]))


def _text(state: dict[str, Any]) -> str:
    return "" if state["removed"] else state.get("text") or state.get("name", "")


def _may_reverse(editor: Editor, change: Change, reason_to_hide: str) -> bool:
    """Annotators undo their own changes, and managers all that they may see."""
    if change.user == editor.user:
        return editor.role >= Role.ANNOTATOR
    return editor.role >= Role.MANAGER and not reason_to_hide


@requires(Role.ANNOTATOR)
@require_GET
def last_changes(request: Request) -> HttpResponse:
    """The ids of the changes that Undo and Redo would act on, on one ``screen``."""
    changes = actions.reversible(request, checked(request.GET.get("screen", ""), str))
    return JsonResponse({action: change and change.pk for action, change in changes.items()})


@requires(Role.ANNOTATOR)
@require_POST
def reverse_change(request: Request, change: int, redo: bool) -> HttpResponse:
    """Undo or redo. A form goes back to its ``next`` page, and a script is told what changed."""
    original = get_object_or_404(request.project.changes, pk=change)
    editor = Editor.of(request)
    if not _may_reverse(editor, original, Visibility(editor).reason_to_hide(original)):
        raise PermissionDenied
    reversal = undo.reverse(original, request.user, request.role, redo=redo, key=request.key)
    rows = history.rows_of(reversal)
    message = _outcome(original, reversal, rows)
    if is_api(request) and not request.POST:
        places = [{"id": row.pk, "position": row.position} for row in sentences_of(rows)]
        answer = {"id": original.pk, "details": original.details, "changed": bool(rows)}
        return JsonResponse(answer | {"message": message, "sentences": places})
    messages.success(request, message)
    page = request.POST.get("next", "")
    if page.startswith("/") and url_has_allowed_host_and_scheme(page, None):
        return redirect(page)
    return redirect("history", request.project.pk)


def _outcome(change: Change, reversal: Change, rows: Sequence[Tracked]) -> str:
    """The message that tells the user what an undo or a redo did."""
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
