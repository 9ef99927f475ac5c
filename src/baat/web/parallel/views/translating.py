"""Working on a task, in the browser or a spreadsheet. A translator has only their own."""

import tempfile
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from baat.errors import InputError
from baat.formats import task_sheets
from baat.storage import InputFile
from baat.web import history
from baat.web.access import Request, body, checked, malformed, refusal, requires
from baat.web.models import Role
from baat.web.parallel import assignments, hints
from baat.web.parallel.assignments import Status
from baat.web.parallel.models import Guidelines, Task, TaskItem
from baat.web.uploads import attachment

ITEMS, MAX_SHEET = 50, 20 << 20
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
WRITING = ("machine", "draft", "finish")
KINDS = {
    "machine": "use_machine_draft",
    "draft": "draft_translation",
    "accept": "accept_translation",
    "return": "return_translation",
}
FILTERS = {
    "": (_("All"), Q()),
    "left": (_("To translate"), Q(status__in=assignments.TO_DO)),
    "translated": (_("To review"), Q(status=Status.TRANSLATED)),
    "rivals": (_("Conflicts"), ~Q(rivals={})),
}


def visible(request: Request) -> QuerySet[Task]:
    tasks = request.project.translation_tasks.select_related("translator", "language", "target")
    return tasks if request.role >= Role.MANAGER else tasks.filter(translator=request.user)


def change_task(
    request: Request,
    task: int,
    kind: str,
    work: Callable[[history.Recorder, Task], Any],
    key: str = "",
) -> None:
    def edit(recorder: history.Recorder) -> None:
        found = get_object_or_404(visible(request), pk=task)  # It may just have been reassigned.
        recorder.change.details = {"name": found.name}
        work(recorder, found)
        assignments.settle(found)

    history.apply(request.project, request.user, edit, screen="translating", kind=kind, key=key)


def _described(task: Task, items: list[TaskItem]) -> list[dict[str, Any]]:
    ratio, existing = hints.usual_ratio(task), assignments.in_corpus(task, items)
    return [
        {name: getattr(it, name) for name in ("id", "version", "position", *TaskItem.TRACKED)}
        | {
            "source": it.original.text,
            "label": it.get_status_display(),
            "warnings": hints.warnings(it, ratio),
            "existing": "" if it.status == Status.ACCEPTED else existing.get(it.original.pivot_id),
        }
        for it in items
    ]


@requires(Role.ANNOTATOR)
@require_GET
def work(request: Request, task: int) -> HttpResponse:
    project, found = request.project, get_object_or_404(visible(request), pk=task)
    everything, shown = assignments.items_of(found), request.GET.get("show", "")
    items = everything.filter(FILTERS.get(shown, FILTERS[""])[1])
    own = found.translator == request.user
    # The page opens where there is something to do.
    due = items.filter(FILTERS["left" if own else "translated"][1]).first()
    start = items.filter(position__lt=due.position).count() // ITEMS + 1 if due else 1
    page = Paginator(items, ITEMS).get_page(request.GET.get("page", start))
    data = {
        "url": reverse("api-task", args=[project.pk, task, 0]).removesuffix("0"),
        "items": _described(found, list(page)),
        "start": due and due.pk,
        "languages": [found.language.code, found.target.code],
        "letters": project.letters,
        "reviewer": request.role >= Role.MANAGER,
    }
    general = Guidelines.objects.filter(project=project, removed=False).first()
    context = {
        "it": assignments.progress(project, [found])[0],
        "data": data,
        "page": page,
        "shown": shown,
        "filters": [(name, label) for name, (label, _kind) in FILTERS.items()],
        "rivals": everything.filter(FILTERS["rivals"][1]).count(),
        "guidelines": [text for text in (general and general.text, found.guidelines) if text],
    }
    return render(request, "parallel/task.html", context)


@requires(Role.ANNOTATOR)
@require_http_methods(["GET", "POST"])
def item(request: Request, task: int, item: int) -> HttpResponse:
    """GET gives the hints for a sentence, and POST changes its translation."""
    if request.method == "GET":
        items = assignments.items_of(get_object_or_404(visible(request), pk=task))
        return JsonResponse(hints.about(get_object_or_404(items, pk=item)))
    given = body(request)
    op, key, text = (checked(given.get(name, ""), str) for name in ("op", "change", "text"))
    try:
        return _save(request, task, item, op, key, text, given)
    except Http404:
        if op not in WRITING or not text.strip():
            raise
        return _save_late(request, task, item, key, text)


def _save(
    request: Request, task: int, item: int, op: str, key: str, text: str, given: dict[str, Any]
) -> HttpResponse:
    found = get_object_or_404(visible(request), pk=task)
    items = assignments.items_of(found)
    if op in ("accept", "return") and request.role < Role.MANAGER:
        raise PermissionDenied

    def edit(recorder: history.Recorder, _task: Task) -> None:
        row = get_object_or_404(items, pk=item)
        base = task_sheets.stamp(checked(given.get("base", ""), str))
        if op == "machine":
            assignments.use_draft(recorder, row, checked(given.get("draft"), str))
        if op in WRITING:
            by = request.user.username
            assignments.write(recorder, row, text, base=base, by=by, done=op == "finish")
        elif op == "dismiss":
            assignments.dismiss(recorder, row, text)
        elif op not in ("accept", "return"):
            raise malformed()
        elif base != task_sheets.stamp(row.text):  # A verdict is on the text that was read.
            raise history.Conflict(row)
        elif op == "accept":
            assignments.accept(recorder, row)
        else:
            assignments.send_back(recorder, row, text)

    change_task(request, task, KINDS.get(op, "translate"), edit, key)
    progress = assignments.progress(request.project, [found])[0]
    counts = {name: progress[name] for name in ("done", "accepted", "total")}
    return JsonResponse(
        counts | {"item": _described(found, [get_object_or_404(items, pk=item)])[0]}
    )


def _save_late(request: Request, task: int, item: int, key: str, text: str) -> HttpResponse:
    """Of a sentence that was withdrawn or handed on, as when its translator was offline."""
    project, user = request.project, request.user
    former = TaskItem.objects.filter(task=task, task__project=project, original__removed=False)
    row = get_object_or_404(former, pk=item)
    if request.role < Role.MANAGER and not assignments.has_had(user, row.task):
        raise Http404
    edit = partial(assignments.write_late, item=row, text=text, by=user.username)
    history.apply(project, user, edit, screen="translating", kind=KINDS["draft"], key=key)
    message = gettext(
        "This sentence was withdrawn or handed on. Your text was put beside it, under Conflicts."
    )
    return refusal(request, message, 410)


@requires(Role.ANNOTATOR)
@require_GET
def sheet(request: Request, task: int) -> HttpResponse:
    found = get_object_or_404(visible(request), pk=task)
    lines = (
        task_sheets.Line(it.pk, task_sheets.stamp(it.text), it.original.text, it.text, it.comment)
        for it in assignments.items_of(found).exclude(status=Status.ACCEPTED)
    )
    with tempfile.TemporaryDirectory() as folder:
        task_sheets.write_sheet(file := Path(folder, "task.xlsx"), lines)
        content = file.read_bytes()
    name = f"{found.name[:80]}-{found.target.code}-{found.pk}.xlsx"
    return HttpResponse(content, XLSX, headers=attachment(name))


@requires(Role.ANNOTATOR)
@require_POST
def filled_sheet(request: Request, task: int) -> HttpResponse:
    get_object_or_404(visible(request), pk=task)
    upload, counts = request.FILES.get("sheet"), Counter[str]()
    try:
        if not upload or (upload.size or 0) > MAX_SHEET:
            raise InputError(gettext("Choose the filled sheet, of at most 20 MB."))
        name = upload.name or ""
        lines = task_sheets.read_sheet(InputFile.of(name, upload.read()))

        def edit(recorder: history.Recorder, found: Task) -> None:
            counts.update(assignments.fill(recorder, found, lines, name))

        change_task(request, task, "translate", edit)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("task", request.project.pk, task)
    saved, withdrawn = counts["saved"], counts["withdrawn"]
    message = ngettext("%d translation was saved.", "%d translations were saved.", saved)
    messages.success(request, message % saved)
    if withdrawn:
        message = gettext("Rows left out because their sentences are no longer in the task: %d.")
        messages.warning(request, message % withdrawn)
    return redirect("task", request.project.pk, task)


urlpatterns = [
    path("tasks/<int:task>/", work, name="task"),
    path("tasks/<int:task>/sheet/", sheet, name="task-sheet"),
    path("tasks/<int:task>/filled/", filled_sheet, name="filled-sheet"),
    path("api/tasks/<int:task>/<int:item>", item, name="api-task"),
]
