"""Translation tasks. Managers assign and review them; a translator has only their own."""

import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import F, Q, QuerySet
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from baat.errors import InputError
from baat.formats import task_sheets
from baat.storage import InputFile
from baat.web import history, jobs, teams
from baat.web.access import Request, body, checked, malformed, requires
from baat.web.documents import safe_name
from baat.web.models import Role, User
from baat.web.parallel import assignments, catalogue, drafts, hints
from baat.web.parallel.assignments import Status
from baat.web.parallel.forms import CodeField
from baat.web.parallel.models import Guidelines, Task, TaskItem
from baat.web.parallel.views.alignments import SourceField
from baat.web.parallel.views.catalogue import is_busy

TASKS, ITEMS, MAX_SHEET = 20, 50, 20 << 20
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
FILTERS = {
    "": (_("All"), Q()),
    "left": (_("To translate"), Q(status__in=assignments.TO_DO)),
    "translated": (_("To review"), Q(status=Status.TRANSLATED)),
    "rivals": (_("Conflicts"), ~Q(rivals={})),
}


def _long_text(label: Any, **options: Any) -> forms.CharField:
    widget = forms.Textarea({"dir": "auto", "rows": 4})
    limit = assignments.MAX_CHARACTERS
    return forms.CharField(label=label, required=False, max_length=limit, widget=widget, **options)


class TaskForm(forms.Form):
    translator = forms.ModelChoiceField(User.objects.none(), label=_("Translator"))
    deadline = forms.DateField(
        label=_("Deadline (optional)"),
        required=False,
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
    )
    guidelines = _long_text(_("Guidelines for this task (optional)"))

    def __init__(self, request: Request, initial: dict[str, Any]) -> None:
        super().__init__(request.POST or None, initial=initial)
        able = Q(pk__in=teams.having(request.project, Role.ANNOTATOR)) | Q(pk=request.user.pk)
        field = self.fields["translator"]
        assert isinstance(field, forms.ModelChoiceField)
        field.queryset = User.objects.filter(able).order_by("username")


class NewTaskForm(TaskForm):
    target = CodeField(_("Into"))
    count = forms.IntegerField(
        label=_("Sentences"),
        help_text=_("The next ones that are neither translated nor assigned."),
        initial=100,
        min_value=1,
        max_value=assignments.MAX_SENTENCES,
    )

    def __init__(self, request: Request) -> None:
        super().__init__(request, request.GET.dict())
        self.fields["source"] = SourceField(request.project, _("Document"))
        self.order_fields(["source", "target", "count"])


class GuidelinesForm(forms.Form):
    text = _long_text(_("Guidelines for all translators"))
    version = forms.IntegerField(widget=forms.HiddenInput)


def _visible(request: Request) -> QuerySet[Task]:
    tasks = request.project.translation_tasks.select_related("translator", "language", "target")
    return tasks if request.role >= Role.MANAGER else tasks.filter(translator=request.user)


def _change(
    request: Request,
    task: int,
    kind: str,
    work: Callable[[history.Recorder, Task], Any],
    key: str = "",
) -> None:
    def edit(recorder: history.Recorder) -> None:
        found = get_object_or_404(_visible(request), pk=task)  # It may just have been reassigned.
        recorder.change.details = {"name": found.name}
        work(recorder, found)
        assignments.settle(found)

    history.apply(request.project, request.user, edit, screen="translating", kind=kind, key=key)


@requires(Role.ANNOTATOR)
@require_GET
def listing(request: Request) -> HttpResponse:
    order = F("completed").desc(nulls_first=True), F("deadline").asc(nulls_last=True), "pk"
    page = Paginator(_visible(request).order_by(*order), TASKS).get_page(request.GET.get("page"))
    context: dict[str, Any] = {
        "page": page,
        "tasks": assignments.progress(request.project, list(page)),
    }
    if request.role >= Role.MANAGER:
        directions = {(it.language, it.target): None for it in _visible(request).order_by("pk")}
        context["directions"] = [(*it, drafts.models(*it).first()) for it in directions]
        context["busy"] = is_busy(request.project)
    return render(request, "parallel/tasks.html", context)


@requires(Role.MANAGER)
def new(request: Request) -> HttpResponse:
    project, form = request.project, NewTaskForm(request)
    if form.is_valid():
        given = dict(form.cleaned_data)
        source, count, code = (given.pop(name) for name in ("source", "count", "target"))
        task = Task(project=project, language=source.language, **given)

        def edit(recorder: history.Recorder) -> None:
            task.target = catalogue.language(project, code)
            if task.target == task.language:
                raise InputError(gettext("The document is in that language already."))
            assignments.assign(task, source, count)

        try:
            how = {"screen": "tasks", "kind": "assign_task", "name": source.title}
            history.apply(project, request.user, edit, **how)
            return redirect("task", project.pk, task.pk)
        except InputError as error:
            form.add_error(None, str(error))
    context = {"form": form, "title": _("Assign a task"), "action": _("Assign the task")}
    return render(request, "parallel/task-form.html", context)


@requires(Role.MANAGER)
def change(request: Request, task: int) -> HttpResponse:
    found = get_object_or_404(_visible(request), pk=task)
    form = TaskForm(request, {name: getattr(found, name) for name in TaskForm.base_fields})
    if form.is_valid():
        row = Task.objects.filter(pk=task)
        _change(request, task, "edit_task", lambda *_given: row.update(**form.cleaned_data))
        return redirect("task", request.project.pk, task)
    context = {"form": form, "title": found.name, "action": _("Save the task")}
    return render(request, "parallel/task-form.html", context)


@requires(Role.MANAGER)
def guidelines(request: Request) -> HttpResponse:
    project = request.project
    row = Guidelines.objects.filter(project=project).first() or Guidelines(
        project=project, version=0
    )
    form = GuidelinesForm(request.POST or None, initial={"text": row.text, "version": row.version})
    if form.is_valid():

        def edit(recorder: history.Recorder) -> None:
            if current := Guidelines.objects.filter(project=project).first():
                history.expect(current, form.cleaned_data["version"])
            recorder.save(current or Guidelines(project=project), text=form.cleaned_data["text"])

        history.apply(project, request.user, edit, screen="translating", kind="edit_guidelines")
        return redirect("tasks", project.pk)
    context = {"form": form, "title": _("Guidelines"), "action": _("Save the guidelines")}
    return render(request, "parallel/task-form.html", context)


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
    project, found = request.project, get_object_or_404(_visible(request), pk=task)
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
    found = get_object_or_404(_visible(request), pk=task)
    items = assignments.items_of(found)
    if request.method == "GET":
        return JsonResponse(hints.about(get_object_or_404(items, pk=item)))
    given = body(request)
    op = checked(given.get("op"), str)
    if op in ("accept", "return") and request.role < Role.MANAGER:
        raise PermissionDenied

    def edit(recorder: history.Recorder, _task: Task) -> None:
        row, text = get_object_or_404(items, pk=item), checked(given.get("text", ""), str)
        base = task_sheets.stamp(checked(given.get("base", ""), str))
        if op == "machine":
            assignments.use_draft(recorder, row, checked(given.get("draft"), str))
        if op in ("machine", "draft", "finish"):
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

    kind = f"{op}_translation" if op in ("accept", "return", "draft") else "translate"
    kind = "use_machine_draft" if op == "machine" else kind
    _change(request, task, kind, edit, checked(given.get("change"), str))
    progress = assignments.progress(request.project, [found])[0]
    counts = {name: progress[name] for name in ("done", "accepted", "total")}
    return JsonResponse(
        counts | {"item": _described(found, [get_object_or_404(items, pk=item)])[0]}
    )


@requires(Role.ANNOTATOR)
@require_GET
def sheet(request: Request, task: int) -> HttpResponse:
    found = get_object_or_404(_visible(request), pk=task)
    lines = (
        task_sheets.Line(it.pk, task_sheets.stamp(it.text), it.original.text, it.text, it.comment)
        for it in assignments.items_of(found).exclude(status=Status.ACCEPTED)
    )
    with tempfile.TemporaryDirectory() as folder:
        task_sheets.write_sheet(file := Path(folder, "task.xlsx"), lines)
        content = file.read_bytes()
    name = safe_name(f"{found.name[:80]}-{found.target.code}-{found.pk}.xlsx")
    disposition = content_disposition_header(True, name)
    return HttpResponse(content, XLSX, headers={"Content-Disposition": disposition})


@requires(Role.ANNOTATOR)
@require_POST
def filled_sheet(request: Request, task: int) -> HttpResponse:
    get_object_or_404(_visible(request), pk=task)
    upload, counts = request.FILES.get("sheet"), Counter[str]()
    try:
        if not upload or (upload.size or 0) > MAX_SHEET:
            raise InputError(gettext("Choose the filled sheet, of at most 20 MB."))
        name = upload.name or ""
        lines = task_sheets.read_sheet(InputFile.of(name, upload.read()))

        def edit(recorder: history.Recorder, found: Task) -> None:
            counts.update(assignments.fill(recorder, found, lines, name))

        _change(request, task, "translate", edit)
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


@requires(Role.MANAGER)
@require_POST
def withdraw(request: Request, task: int) -> HttpResponse:
    """Free the sentences that nobody has begun, so that they can be assigned again."""

    def edit(recorder: history.Recorder, found: Task) -> None:
        for row in assignments.items_of(found).filter(text="", rivals={}):
            recorder.save(row, removed=True)

    _change(request, task, "edit_task", edit)
    return redirect("task", request.project.pk, task)


@requires(Role.MANAGER)
@require_POST
def translation_model(request: Request, language: int, target: int) -> HttpResponse:
    """Train it, or remove it so that no more drafts are offered."""
    project = request.project
    sides = [get_object_or_404(project.languages, pk=it) for it in (language, target)]
    if "remove" in request.POST:
        drafts.remove(*sides)
    else:
        subject = " → ".join(it.code for it in sides)
        jobs.enqueue(project, "train_translator", subject, language=language, target=target)
    return redirect("tasks", project.pk)


urlpatterns = [
    path("tasks/", listing, name="tasks"),
    path("tasks/new/", new, name="new-task"),
    path("tasks/guidelines/", guidelines, name="guidelines"),
    path("tasks/model/<int:language>/<int:target>/", translation_model, name="translation-model"),
    path("tasks/<int:task>/", work, name="task"),
    path("tasks/<int:task>/change/", change, name="change-task"),
    path("tasks/<int:task>/withdraw/", withdraw, name="withdraw-task"),
    path("tasks/<int:task>/sheet/", sheet, name="task-sheet"),
    path("tasks/<int:task>/filled/", filled_sheet, name="filled-sheet"),
    path("api/tasks/<int:task>/<int:item>", item, name="api-task"),
]
