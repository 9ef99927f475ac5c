"""The screen for translating and reviewing a task, and its spreadsheet download and upload.

A translator can open only their own tasks. A manager can open all of them.
"""

from collections import Counter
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
from baat.web.core.pages.access import Request, checked, json_body, malformed, requires
from baat.web.core.pages.encoding_choice import asks_for_encoding
from baat.web.core.pages.uploads import attachment, written
from baat.web.models import Role
from baat.web.parallel.core import assignments, pivots, rechecking
from baat.web.parallel.core.assignments import AUTOSAVE, Status
from baat.web.parallel.core.permissions import task_of
from baat.web.parallel.models import Guidelines, Task, TaskItem
from baat.web.parallel.screens.translating import hints, sheets

PAGE_SIZE = 50
MAX_SHEET_BYTES = 20 * 1024 * 1024
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
CHANGE_KINDS = {
    "draft": AUTOSAVE,
    "machine": "use_machine_draft",
    "finish": "translate",
    "resubmit": "translate",
    "unmark": "unmark_machine_draft",
    "dismiss": "discard_rival",
    "accept": "accept_translation",
    "return": assignments.RETURN,
}
"""The ``Change.kind`` for each operation (``op``) that the page can send."""


def _item_of(request: Request, task: int, item: int) -> TaskItem:
    """Return an item that the user may see, or raise ``Http404``.

    This uses a single query, because every autosave calls it twice.
    """
    is_visible = Q() if request.role >= Role.MANAGER else Q(task__translator=request.user)
    items = TaskItem.objects.select_related("task", "original")
    lookup = {"pk": item, "task": task, "task__project": request.project}
    return get_object_or_404(items, assignments.LIVE, is_visible, **lookup)


def _describe_items(task: Task, items: list[TaskItem]) -> list[dict[str, Any]]:
    """Return the data that task.js needs to show each item."""
    ratio = hints.usual_ratio(task)
    originals = [item.original for item in items]
    paired_texts = {}
    if accepted := [item.original_id for item in items if item.status == Status.ACCEPTED]:
        changed = rechecking.changed(task.project).filter(pk__in=accepted)
        paired_texts = dict(changed.values_list("pk", "paired_text__text"))
    others = pivots.live_segments().filter(pivot__in=[row.pivot_id for row in originals])
    existing = dict(others.filter(language=task.target_id).values_list("pivot", "text"))

    def describe(item: TaskItem) -> dict[str, Any]:
        segment = assignments.in_corpus(item)
        text = (segment or item).text
        # The text that the original had when it was translated.
        if segment:
            earlier = paired_texts.get(item.original_id)
        else:
            earlier = item.original_text if text else ""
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
    """Show one page of the sentences of a task."""
    project = request.project
    current = task_of(request, task)
    filters = {
        "": (_("All"), Q()),
        "left": (_("To translate"), Q(status__in=assignments.TO_DO)),
        "translated": (_("To review"), Q(status=Status.TRANSLATED)),
        "rivals": (_("Conflicts"), ~Q(rivals={})),
        "changed": (_("Changed originals"), assignments.original_changed(project)),
        "notes": (_("Comments"), ~Q(note="")),
    }
    all_items = assignments.items_of(current)
    filter_name = request.GET.get("show", "")
    items = all_items.filter(filters.get(filter_name, filters[""])[1])
    # These filters are offered only if some item matches them.
    optional_filters = ("rivals", "changed", "notes")
    counts = {name: all_items.filter(filters[name][1]).count() for name in optional_filters}
    is_translator = current.translator == request.user
    # By default, open the page that has the first item to translate or to review.
    first_to_do = items.filter(filters["left" if is_translator else "translated"][1]).first()
    start_page = (
        items.filter(position__lt=first_to_do.position).count() // PAGE_SIZE + 1
        if first_to_do
        else 1
    )
    page = Paginator(items, PAGE_SIZE).get_page(request.GET.get("page", start_page))
    data = {
        "url": reverse("api-task", args=[project.pk, task, 0]).removesuffix("0"),
        "changedPairs": reverse("changed-pairs", args=[project.pk]),
        "items": _describe_items(current, list(page)),
        "page": page.number,
        "start": first_to_do and first_to_do.pk,
        "languages": [current.language.code, current.target.code],
        "letters": project.letters,
        "translator": is_translator,
        "reviewer": request.role >= Role.MANAGER,
    }
    project_guidelines = Guidelines.objects.filter(project=project, removed=False).first()
    context = {
        "progress": assignments.progress(project, [current])[0],
        "data": data,
        "page": page,
        "shown": filter_name,
        "filters": [
            (name, label) for name, (label, _condition) in filters.items() if counts.get(name, 1)
        ],
        "counts": counts,
        "guidelines": [
            text
            for text in (project_guidelines and project_guidelines.text, current.guidelines)
            if text
        ],
    }
    return render(request, "translating/task.html", context)


@requires(Role.ANNOTATOR)
@require_http_methods(["GET", "POST"])
def item(request: Request, task: int, item: int) -> HttpResponse:
    """GET gives the hints for a sentence, and POST changes its translation."""
    row = _item_of(request, task, item)
    if request.method == "GET":
        return JsonResponse(hints.hints_for(row))
    payload = json_body(request)
    if not (kind := CHANGE_KINDS.get(checked(payload.get("op"), str))):
        raise malformed()

    def edit(recorder: history.Recorder) -> None:
        _change(request, recorder, _item_of(request, task, item), payload)

    # Autosaves are recorded under another screen name, so that Undo skips them.
    screen = "typing" if kind == AUTOSAVE else row.task.screen
    details = {"name": f"{row.task.name} · {row.position}", "anchor": f"item-{item}"}
    history.record(request, edit, screen=screen, kind=kind, **details)
    row.refresh_from_db(fields=list(TaskItem.TRACKED))
    counts = assignments.items_of(row.task).aggregate(
        total=Count("pk"),
        done=Count("pk", filter=~Q(status__in=assignments.TO_DO)),
        accepted=Count("pk", filter=Q(status=Status.ACCEPTED)),
    )
    return JsonResponse(counts | {"item": _describe_items(row.task, [row])[0]})


def _change(
    request: Request, recorder: history.Recorder, row: TaskItem, payload: dict[str, Any]
) -> None:
    """Apply one operation to an item.

    ``base``, ``original`` and ``comment`` in the payload are the texts that the user saw.
    """
    op, text, base, comment, draft = (
        checked(payload.get(name, ""), str) for name in ("op", "text", "base", "comment", "draft")
    )
    original = checked(payload.get("original", row.original.text), str)[
        : assignments.MAX_CHARACTERS
    ]
    accepted = row.status == Status.ACCEPTED
    needs_manager = op in ("accept", "return") or (op == "unmark" and accepted)
    if needs_manager and request.role < Role.MANAGER:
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
    """Send the task as a spreadsheet."""
    current = task_of(request, task)
    lines = sheets.lines_of(current)
    content = written("task.xlsx", lambda path: task_sheets.write_sheet(path, lines))
    name = f"{current.name[:80]}-{current.target.code}-{current.pk}.xlsx"
    return HttpResponse(content, XLSX, headers=attachment(name))


@requires(Role.ANNOTATOR)
@require_POST
@asks_for_encoding("sheet")
def filled_sheet(request: Request, task: int) -> HttpResponse:
    """Import a filled-in spreadsheet, and tell the user what was saved."""
    current = task_of(request, task)
    upload = request.FILES.get("sheet")
    counts = Counter[str]()
    if not upload or (upload.size or 0) > MAX_SHEET_BYTES:
        raise InputError(_("Choose the filled sheet, of at most 20 MB."))
    name = upload.name or ""
    lines = task_sheets.read_sheet(InputFile.of(name, upload.read()))

    def edit(recorder: history.Recorder) -> None:
        counts.update(sheets.fill(recorder, task_of(request, task), lines, name))

    history.record(request, edit, screen=current.screen, kind="send_sheet", name=current.name)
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
    for count_name, remark in remarks.items():
        if counts[count_name]:
            show = messages.success if count_name == "comments" else messages.warning
            show(request, remark % counts[count_name])
    return redirect("task", request.project.pk, task)


urlpatterns = [
    path("tasks/<int:task>/", work, name="task"),
    path("tasks/<int:task>/sheet/", sheet, name="task-sheet"),
    path("tasks/<int:task>/filled/", filled_sheet, name="filled-sheet"),
    path("api/tasks/<int:task>/<int:item>", item, name="api-task"),
]
