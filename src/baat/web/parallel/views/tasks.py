"""Listing, assigning and changing translation tasks."""

from functools import partial
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.db.models import F, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET, require_POST

from baat.errors import InputError
from baat.web import history, jobs, teams
from baat.web.access import Request, requires
from baat.web.forms import DayField
from baat.web.models import Role, User
from baat.web.parallel import assignments, catalogue, drafts
from baat.web.parallel.forms import CodeField
from baat.web.parallel.models import Guidelines, Task
from baat.web.parallel.views.alignments import SourceField
from baat.web.parallel.views.translating import change_task, visible

TASKS = 20


def _long_text(label: Any, **options: Any) -> forms.CharField:
    widget = forms.Textarea({"dir": "auto", "rows": 4})
    limit = assignments.MAX_CHARACTERS
    return forms.CharField(label=label, required=False, max_length=limit, widget=widget, **options)


class TaskForm(forms.Form):
    translator = forms.ModelChoiceField(User.objects.none(), label=_("Translator"))
    deadline = DayField(label=_("Deadline (optional)"), required=False)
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


@requires(Role.ANNOTATOR)
@require_GET
def listing(request: Request) -> HttpResponse:
    order = F("completed").desc(nulls_first=True), F("deadline").asc(nulls_last=True), "pk"
    page = Paginator(visible(request).order_by(*order), TASKS).get_page(request.GET.get("page"))
    context: dict[str, Any] = {
        "page": page,
        "tasks": assignments.progress(request.project, list(page)),
    }
    if request.role >= Role.MANAGER:
        directions = {(it.language, it.target): None for it in visible(request).order_by("pk")}
        context["directions"] = [(*it, drafts.models(*it).first()) for it in directions]
        context["busy"] = jobs.is_busy(request.project)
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
    found = get_object_or_404(visible(request), pk=task)
    form = TaskForm(request, {name: getattr(found, name) for name in TaskForm.base_fields})
    if form.is_valid():
        change_task(request, task, "edit_task", partial(assignments.amend, **form.cleaned_data))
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


@requires(Role.MANAGER)
@require_POST
def withdraw(request: Request, task: int) -> HttpResponse:
    """Free the sentences that nobody has begun, so that they can be assigned again."""

    def edit(recorder: history.Recorder, found: Task) -> None:
        for row in assignments.items_of(found).filter(text="", rivals={}):
            recorder.save(row, removed=True)

    change_task(request, task, "edit_task", edit)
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
    path("tasks/<int:task>/change/", change, name="change-task"),
    path("tasks/<int:task>/withdraw/", withdraw, name="withdraw-task"),
]
