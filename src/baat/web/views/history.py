"""Who changed what. Pages go by id, so the oldest is as quick as the newest."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET, require_POST

from baat.errors import InputError
from baat.web import differences
from baat.web.access import Request, number, requires
from baat.web.editing import Editor, numbered
from baat.web.history import Conflict
from baat.web.models import Annotation, Change, LexiconEntry, Revision, Role, Sentence, User
from baat.web.veils import Veil

PAGE, REVISIONS = 25, 3
KINDS = {
    "tag": _("Chose a tag"),
    "tag_like": _("Tagged like words"),
    "accept": _("Accepted a sentence"),
    "split_word": _("Split a word"),
    "merge_words": _("Merged words"),
    "split_sentence": _("Split a sentence"),
    "merge_sentences": _("Merged sentences"),
    "undo": _("Undid a change"),
    "bulk_edit": _("Tagged words from a search"),
    "answer": _("Answered in the interview"),
    "skip": _("Skipped a word in the interview"),
    "affixes": _("Declared the affixes"),
    "remove_document": _("Removed a file"),
    "restore_document": _("Put a file back"),
    "add_source": _("Added to the catalogue"),
    "describe_source": _("Described a document"),
    "remove_source": _("Removed from the catalogue"),
    "assign_task": _("Assigned a translation task"),
    "edit_task": _("Changed a translation task"),
    "edit_guidelines": _("Changed the guidelines"),
    "translate": _("Translated"),
    "use_machine_draft": _("Started from a machine draft"),
    "accept_translation": _("Accepted a translation"),
    "return_translation": _("Returned a translation"),
    "confirm_beads": _("Confirmed aligned sentences"),
    "edit_beads": _("Corrected an alignment"),
    "set_role": _("Gave a role to"),
    "remove_member": _("Removed a member"),
    "assign": _("Assigned a batch"),
    "edit_batch": _("Changed a batch"),
    "close_batch": _("Closed a batch"),
    "adjudicate": _("Adjudicated a sentence"),
    "accept_unanimous": _("Accepted what everyone agreed on"),
}
SCREENS = {
    "proofreading": _("Proofread a sentence"),
    "lexicon": _("Changed the lexicon"),
    "lexicon_files": _("Changed the lexicon"),
    "tagset": _("Changed the tagset"),
    "audit": _("Settled a word in the audit"),
}
"""For the kinds that are not named above."""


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
    page = Change.objects.filter(pk__in=ids[:PAGE]).select_related("user", "undone_by__user")
    active = Exists(project.changes.filter(user=OuterRef("pk")))
    context = {
        "entries": _entries(Editor.of(request, "history"), list(page.order_by("-pk")), about),
        "people": User.objects.filter(active).order_by("username"),
        "person": person,
        "sentence": wanted,
        "before": before,
        "older": ids[PAGE - 1] if len(ids) > PAGE else None,
    }
    return render(request, "baat/history/history.html", context)


def _entries(editor: Editor, changes: Sequence[Change], about: Q) -> list[dict[str, Any]]:
    shown = {it.pk: list(it.revisions.filter(about).order_by("pk")[:REVISIONS]) for it in changes}

    def rows(model: str) -> list[int]:
        return [it.row for some in shown.values() for it in some if it.model == model]

    copies = Annotation.objects.filter(pk__in=rows("annotation"))
    copied = dict(copies.values_list("pk", "sentence"))
    veil = Veil(editor)
    sentences = Sentence.objects.filter(pk__in=[*rows("sentence"), *copied.values()], removed=False)
    numbers = numbered(editor.project, sentences.only("position"))

    def describe(revision: Revision) -> dict[str, Any]:
        if revision.model.startswith("parallel."):
            states = revision.before, revision.after
            old, new = ("" if it["removed"] else it.get("text", "") for it in states)
            return {"texts": (old, new) if old != new else ("", new)}
        if revision.model == "lexiconentry":
            sides = revision.before, revision.after
            return {"lexicon": [None if it["removed"] else _lexicon_entry(it) for it in sides]}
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
            "label": KINDS.get(change.kind) or SCREENS.get(change.screen) or _("Made a change"),
            "role": role and Role(role).label,
            "hidden": hidden,
            "revisions": [] if hidden else [describe(it) for it in revisions],
            "more": total - len(revisions),
        }

    return [entry(change) for change in changes]


def _lexicon_entry(state: dict[str, Any]) -> dict[str, Any]:
    return state | {"status": LexiconEntry.Status(state["status"]).label}


@requires(Role.MANAGER)
@require_POST
def undo(request: Request, change: int) -> HttpResponse:
    editor = Editor.of(request, "history")
    found = get_object_or_404(request.project.changes, pk=change)
    if Veil(editor).over(found):
        raise PermissionDenied
    try:
        editor.undo("", found)
        messages.success(request, _("The change was undone."))
    except Conflict as conflict:
        message = _("%s changed this afterwards. Undo the later changes first.")
        messages.error(request, message % conflict.by)
    except InputError as error:
        messages.error(request, str(error))
    return redirect(f"{reverse('history', args=[request.project.pk])}?{request.GET.urlencode()}")


urlpatterns = [
    path("history/", listing, name="history"),
    path("history/<int:change>/undo/", undo, name="undo-change"),
]
