"""Listing, assigning, changing and removing translation tasks."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.db.models import Exists, F, OuterRef, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET, require_POST

from baat.errors import InputError
from baat.web.accounts import teams
from baat.web.core.background import jobs
from baat.web.core.changes import history
from baat.web.core.pages import actions
from baat.web.core.pages.access import Request, requires
from baat.web.core.pages.forms import DayField, cleaned
from baat.web.core.pages.languages import translated
from baat.web.models import Role, User
from baat.web.parallel.core import assignments, catalogue, drafts
from baat.web.parallel.core.forms import CodeField, SourceField
from baat.web.parallel.core.permissions import task_of, visible_tasks
from baat.web.parallel.models import Guidelines, Task

PAGE_SIZE = 20
SCREEN = "tasks"


def _long_text(label: Any, **options: Any) -> forms.CharField:
    widget = forms.Textarea({"dir": "auto", "rows": 4})
    limit = assignments.MAX_CHARACTERS
    return forms.CharField(label=label, required=False, max_length=limit, widget=widget, **options)


class TaskForm(forms.Form):
    """The fields that are needed both to create a task and to change one."""

    translator = forms.ModelChoiceField(User.objects.none(), label=_("Translator"))
    deadline = DayField(label=_("Deadline (optional)"), required=False)
    guidelines = _long_text(_("Guidelines for this task (optional)"))

    def __init__(self, request: Request, initial: dict[str, Any]) -> None:
        super().__init__(request.POST or None, initial=initial)
        annotators = teams.members_with_role(request.project, Role.ANNOTATOR)
        can_translate = Q(pk__in=annotators) | Q(pk=request.user.pk)
        field = self.fields["translator"]
        assert isinstance(field, forms.ModelChoiceField)
        field.queryset = User.objects.filter(can_translate).order_by("username")


class NewTaskForm(TaskForm):
    """Assigns the next sentences of a document to a translator."""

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


class ChangeTaskForm(TaskForm):
    """Changes a task. ``version`` detects that somebody else has changed it meanwhile."""

    name = forms.CharField(label=_("Name"), max_length=255, widget=forms.TextInput({"dir": "auto"}))
    version = forms.IntegerField(widget=forms.HiddenInput)

    field_order = ("name",)


class GuidelinesForm(forms.Form):
    """Changes the project's guidelines. ``version`` works as in ``ChangeTaskForm``."""

    text = _long_text(_("Guidelines for all translators"))
    version = forms.IntegerField(widget=forms.HiddenInput)


@requires(Role.ANNOTATOR)
@require_GET
def listing(request: Request) -> HttpResponse:
    """List the tasks. Unfinished tasks come first, in the order of their deadlines."""
    project = request.project
    items_to_do = assignments.live_items().filter(task=OuterRef("pk"), status__in=assignments.TO_DO)
    order = Exists(items_to_do).desc(), F("deadline").asc(nulls_last=True), "-pk"
    page = Paginator(visible_tasks(request).order_by(*order), PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    context: dict[str, Any] = {"page": page, "tasks": assignments.progress(project, list(page))}
    if request.role >= Role.MANAGER:
        context |= {
            "directions": drafts.directions(project),
            "busy": jobs.is_busy(project),
            **actions.reversible(request, SCREEN),
        }
    return render(request, "tasks/tasks.html", context)


@requires(Role.MANAGER)
def new(request: Request) -> HttpResponse:
    """Create a task."""
    project = request.project
    form = NewTaskForm(request)
    if form.is_valid():
        values = dict(form.cleaned_data)
        source, count, code = (values.pop(name) for name in ("source", "count", "target"))
        task = Task(project=project, language=source.language, **values)

        def edit(recorder: history.Recorder) -> None:
            task.target = catalogue.language(project, code)
            if task.target == task.language:
                raise InputError(gettext("The document is in that language already."))
            assignments.assign(recorder, task, source, count)

        try:
            history.record(request, edit, screen=SCREEN, kind="assign_task", name=source.title)
            return redirect("task", project.pk, task.pk)
        except InputError as error:  # The form is shown again, with the guidelines as typed.
            form.add_error(None, translated(error))
    context = {"form": form, "title": _("Assign a task"), "action": _("Assign the task")}
    return render(request, "tasks/task-form.html", context)


@requires(Role.MANAGER)
def change(request: Request, task: int) -> HttpResponse:
    """Change the name, translator, deadline or guidelines of a task."""
    stored = task_of(request, task)
    form = ChangeTaskForm(
        request, {name: getattr(stored, name) for name in ChangeTaskForm.base_fields}
    )
    if request.method != "POST":
        context = {
            "form": form,
            "title": stored.name,
            "action": _("Save the task"),
            "task": stored,
        }
        return render(request, "tasks/task-form.html", context | {"holds_work": True})
    values = cleaned(form)

    def edit(recorder: history.Recorder) -> None:
        row = task_of(request, task)
        facts = row.name, row.translator.username, row.deadline, row.guidelines
        current = " · ".join(str(fact) for fact in facts if fact)
        history.expect_version(
            row, values.pop("version"), current=current, override={"version": row.version}
        )
        recorder.save(row, **values)

    history.record(request, edit, screen=SCREEN, kind="edit_task", name=stored.name)
    return redirect("task", request.project.pk, task)


@requires(Role.MANAGER)
@require_POST
def remove(request: Request, task: int) -> HttpResponse:
    message = gettext(
        "The task %s was removed. Its accepted translations stay in the corpus, and its other "
        "sentences can be assigned again."
    )
    tasks = request.project.translation_tasks.all()
    actions.set_removed(request, tasks, task, screen=SCREEN, kind="remove_task", message=message)
    return redirect("tasks", request.project.pk)


@requires(Role.MANAGER)
def guidelines(request: Request) -> HttpResponse:
    """Edit the guidelines for all the translators of the project."""
    project = request.project

    def current_row() -> Guidelines:
        return Guidelines.objects.filter(project=project).first() or Guidelines(project=project)

    def form_values(row: Guidelines) -> dict[str, Any]:
        return {"text": "" if row.removed else row.text, "version": row.version if row.pk else 0}

    if request.method != "POST":
        form = GuidelinesForm(initial=form_values(current_row()))
        context = {"form": form, "title": _("Guidelines"), "action": _("Save the guidelines")}
        return render(request, "tasks/task-form.html", context | {"holds_work": True})
    values = cleaned(GuidelinesForm(request.POST))

    def edit(recorder: history.Recorder) -> None:
        row = current_row()
        now = form_values(row)
        if now["version"] != values["version"]:
            raise history.Conflict(row, current=now["text"], override={"version": now["version"]})
        recorder.save(row, text=values["text"], removed=False)

    history.record(request, edit, screen=SCREEN, kind="edit_guidelines")
    return redirect("tasks", project.pk)


@requires(Role.MANAGER)
@require_POST
def withdraw(request: Request, task: int) -> HttpResponse:
    """Take the sentences that nobody has begun out of a task, so they can be assigned again."""

    def edit(recorder: history.Recorder) -> None:
        for row in assignments.items_of(task_of(request, task)).filter(text="", note="", rivals={}):
            recorder.save(row, removed=True)

    current = task_of(request, task)
    history.record(
        request, edit, screen=current.screen, kind="withdraw_sentences", name=current.name
    )
    return redirect("task", request.project.pk, task)


@requires(Role.MANAGER)
@require_POST
def translation_model(request: Request, language: int, target: int) -> HttpResponse:
    """Train the model for one direction, or remove it so that no more drafts are offered."""
    project = request.project
    sides = [get_object_or_404(project.languages, pk=pk) for pk in (language, target)]
    if "remove" in request.POST:
        drafts.remove(*sides)
    else:
        subject = " → ".join(side.code for side in sides)
        jobs.enqueue(project, "train_translator", subject, language=language, target=target)
    return redirect("tasks", project.pk)


urlpatterns = [
    path("tasks/", listing, name="tasks"),
    path("tasks/new/", new, name="new-task"),
    path("tasks/guidelines/", guidelines, name="guidelines"),
    path("tasks/model/<int:language>/<int:target>/", translation_model, name="translation-model"),
    path("tasks/<int:task>/change/", change, name="change-task"),
    path("tasks/<int:task>/remove/", remove, name="remove-task"),
    path("tasks/<int:task>/withdraw/", withdraw, name="withdraw-task"),
]
