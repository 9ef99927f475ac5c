"""Working on a task, in the browser or a spreadsheet. A translator has only their own."""

import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from baat.errors import InputError
from baat.formats import task_sheets
from baat.storage import InputFile
from baat.web.core.changes import history
from baat.web.core.pages.access import Request, body, checked, malformed, requires
from baat.web.core.pages.uploads import attachment
from baat.web.models import Role
from baat.web.parallel.core import assignments, pivots, rechecking
from baat.web.parallel.core.assignments import AUTOSAVE, Status
from baat.web.parallel.core.permissions import task_of
from baat.web.parallel.models import Guidelines, Task, TaskItem
from baat.web.parallel.screens.translating import hints, sheets

ITEMS, MAX_SHEET = 50, 20 << 20
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
KINDS = {
    "draft": AUTOSAVE,
    "machine": "use_machine_draft",
    "finish": "translate",
    "resubmit": "translate",
    "unmark": "unmark_machine_draft",
    "dismiss": "discard_rival",
    "accept": "accept_translation",
    "return": assignments.RETURN,
}
"""The kind of change that each ``op`` of a request makes."""


def _item_of(request: Request, task: int, item: int) -> TaskItem:
    """In one query, since every autosave asks twice."""
    own = Q() if request.role >= Role.MANAGER else Q(task__translator=request.user)
    items = TaskItem.objects.select_related("task", "original")
    wanted = {"pk": item, "task": task, "task__project": request.project}
    return get_object_or_404(items, assignments.LIVE, own, **wanted)


def _described(task: Task, items: list[TaskItem]) -> list[dict[str, Any]]:
    ratio, originals = hints.usual_ratio(task), [item.original for item in items]
    paired_as = {}
    if accepted := [item.original_id for item in items if item.status == Status.ACCEPTED]:
        changed = rechecking.changed(task.project).filter(pk__in=accepted)
        paired_as = dict(changed.values_list("pk", "paired_text__text"))
    others = pivots.live().filter(pivot__in=[row.pivot_id for row in originals])
    existing = dict(others.filter(language=task.target_id).values_list("pivot", "text"))

    def describe(item: TaskItem) -> dict[str, Any]:
        segment = assignments.in_corpus(item)
        text = (segment or item).text
        earlier = paired_as.get(item.original_id) if segment else text and item.original_text
        names = "id", "position", "status", "comment", "note", "rivals"
        return {name: getattr(item, name) for name in names} | {
            "text": text,
            "source": item.original.text,
            "earlier_source": earlier if earlier and earlier != item.original.text else "",
            "as_returned": assignments.is_as_returned(item, text),
            "marked": segment.post_edited if segment else bool(item.machine_draft),
            "label": item.get_status_display(),
            "warnings": hints.warnings(item, text, ratio),
            "existing": "" if segment else existing.get(item.original.pivot_id, ""),
        }

    return [describe(item) for item in items]


@requires(Role.ANNOTATOR)
@require_GET
def work(request: Request, task: int) -> HttpResponse:
    project, found = request.project, task_of(request, task)
    filters = {
        "": (_("All"), Q()),
        "left": (_("To translate"), Q(status__in=assignments.TO_DO)),
        "translated": (_("To review"), Q(status=Status.TRANSLATED)),
        "rivals": (_("Conflicts"), ~Q(rivals={})),
        "changed": (_("Changed originals"), assignments.original_changed(project)),
        "notes": (_("Comments"), ~Q(note="")),
    }
    everything, shown = assignments.items_of(found), request.GET.get("show", "")
    items = everything.filter(filters.get(shown, filters[""])[1])
    rare = ("rivals", "changed", "notes")
    counts = {name: everything.filter(filters[name][1]).count() for name in rare}
    own = found.translator == request.user
    # The page opens where there is something to do.
    due = items.filter(filters["left" if own else "translated"][1]).first()
    start = items.filter(position__lt=due.position).count() // ITEMS + 1 if due else 1
    page = Paginator(items, ITEMS).get_page(request.GET.get("page", start))
    data = {
        "url": reverse("api-task", args=[project.pk, task, 0]).removesuffix("0"),
        "changedPairs": reverse("changed-pairs", args=[project.pk]),
        "items": _described(found, list(page)),
        "page": page.number,
        "start": due and due.pk,
        "languages": [found.language.code, found.target.code],
        "letters": project.letters,
        "translator": own,
        "reviewer": request.role >= Role.MANAGER,
    }
    general = Guidelines.objects.filter(project=project, removed=False).first()
    context = {
        "it": assignments.progress(project, [found])[0],
        "data": data,
        "page": page,
        "shown": shown,
        "filters": [(name, label) for name, (label, _q) in filters.items() if counts.get(name, 1)],
        "counts": counts,
        "guidelines": [text for text in (general and general.text, found.guidelines) if text],
    }
    return render(request, "translating/task.html", context)


@requires(Role.ANNOTATOR)
@require_http_methods(["GET", "POST"])
def item(request: Request, task: int, item: int) -> HttpResponse:
    """GET gives the hints for a sentence, and POST changes its translation."""
    row = _item_of(request, task, item)
    if request.method == "GET":
        return JsonResponse(hints.about(row))
    sent = body(request)
    if not (kind := KINDS.get(checked(sent.get("op"), str))):
        raise malformed()

    def edit(recorder: history.Recorder) -> None:
        _change(request, recorder, _item_of(request, task, item), sent)

    # Undo passes over autosaves, because they are not on the task's screen.
    screen = "typing" if kind == AUTOSAVE else row.task.screen
    details = {"name": f"{row.task.name} · {row.position}", "anchor": f"item-{item}"}
    history.record(request, edit, screen=screen, kind=kind, **details)
    row.refresh_from_db(fields=list(TaskItem.TRACKED))
    counts = assignments.items_of(row.task).aggregate(
        total=Count("pk"),
        done=Count("pk", filter=~Q(status__in=assignments.TO_DO)),
        accepted=Count("pk", filter=Q(status=Status.ACCEPTED)),
    )
    return JsonResponse(counts | {"item": _described(row.task, [row])[0]})


def _change(
    request: Request, recorder: history.Recorder, row: TaskItem, sent: dict[str, Any]
) -> None:
    """``base``, ``original`` and ``comment`` are what the person saw."""
    op, text, base, comment, draft = (
        checked(sent.get(name, ""), str) for name in ("op", "text", "base", "comment", "draft")
    )
    original = checked(sent.get("original", row.original.text), str)[: assignments.MAX_CHARACTERS]
    accepted = row.status == Status.ACCEPTED
    if (
        op in ("accept", "return") or (op == "unmark" and accepted)
    ) and request.role < Role.MANAGER:
        raise PermissionDenied
    if op == "accept":
        assignments.accept(recorder, row, base=base, original=original, comment=comment)
    elif op == "return":
        assignments.expect(row, base)
        assignments.send_back(recorder, row, text)
    elif op == "unmark":
        assignments.expect(row, base)
        assignments.unmark(recorder, row)
    elif op == "dismiss":
        assignments.discard_rival(recorder, row, text)
    elif op == "machine" and not draft:
        raise malformed()
    else:
        if not accepted and text.split() != row.text.split():
            assignments.expect(row, base)
        done = op == "resubmit" or (op == "finish" and not assignments.is_as_returned(row, text))
        mark = {"machine_draft": assignments.one_line(draft)} if draft else {}
        assignments.write(recorder, row, text, original=original, done=done, **mark)
        if done:
            assignments.include_autosaves(recorder, row)


@requires(Role.ANNOTATOR)
@require_GET
def sheet(request: Request, task: int) -> HttpResponse:
    found = task_of(request, task)
    with tempfile.TemporaryDirectory() as folder:
        task_sheets.write_sheet(file := Path(folder, "task.xlsx"), sheets.lines_of(found))
        content = file.read_bytes()
    name = f"{found.name[:80]}-{found.target.code}-{found.pk}.xlsx"
    return HttpResponse(content, XLSX, headers=attachment(name))


@requires(Role.ANNOTATOR)
@require_POST
def filled_sheet(request: Request, task: int) -> HttpResponse:
    found, upload, counts = task_of(request, task), request.FILES.get("sheet"), Counter[str]()
    if not upload or (upload.size or 0) > MAX_SHEET:
        raise InputError(_("Choose the filled sheet, of at most 20 MB."))
    name = upload.name or ""
    lines = task_sheets.read_sheet(InputFile.of(name, upload.read()))

    def edit(recorder: history.Recorder) -> None:
        counts.update(sheets.fill(recorder, task_of(request, task), lines, name))

    history.record(request, edit, screen=found.screen, kind="send_sheet", name=found.name)
    message = ngettext("%d translation was saved.", "%d translations were saved.", counts["saved"])
    messages.success(request, message % counts["saved"])
    remarks = {
        "comments": _("Comments saved: %d."),
        "withdrawn": _("Rows left out because their sentences are no longer in the task: %d."),
        "moved": _(
            "Rows that were sorted without their ids: %d. Each translation was given to the "
            "source beside it. Check them."
        ),
    }
    for what, remark in remarks.items():
        if counts[what]:
            show = messages.success if what == "comments" else messages.warning
            show(request, remark % counts[what])
    return redirect("task", request.project.pk, task)


urlpatterns = [
    path("tasks/<int:task>/", work, name="task"),
    path("tasks/<int:task>/sheet/", sheet, name="task-sheet"),
    path("tasks/<int:task>/filled/", filled_sheet, name="filled-sheet"),
    path("api/tasks/<int:task>/<int:item>", item, name="api-task"),
]
