"""Assigning batches, following them, and the agreement in double ones."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET, require_POST

from baat.errors import InputError
from baat.web.accounts import teams
from baat.web.core.background import jobs
from baat.web.core.changes import history
from baat.web.core.pages import actions
from baat.web.core.pages.access import Request, requires
from baat.web.core.pages.forms import CorrectionForm, DayField
from baat.web.core.pages.languages import translated
from baat.web.core.project import adjudication, batches
from baat.web.core.project.editing import Editor
from baat.web.models import Batch, Document, Role, User

PAGE = 20


class BatchForm(CorrectionForm):
    name = forms.CharField(label=_("Name"), max_length=100, widget=forms.TextInput({"dir": "auto"}))
    annotators = forms.ModelMultipleChoiceField(
        User.objects.none(), label=_("Annotators"), widget=forms.CheckboxSelectMultiple
    )
    due = DayField(label=_("Due date (optional)"), required=False)

    def offer(self, name: str, choices: Any) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ModelChoiceField)
        field.queryset = choices


class NewBatchForm(BatchForm):
    field_order = ("name", "annotators", "way", "document", "order", "words", "suggestions", "due")

    way = forms.ChoiceField(
        label=_("How they work"),
        initial="single",
        widget=forms.RadioSelect,
        choices=[
            ("single", _("Each sentence is tagged once, and is then gold")),
            ("double", _("Each tags every sentence, unseen by the others; a manager adjudicates")),
        ],
    )
    document = forms.ModelChoiceField(
        Document.objects.none(), label=_("From"), required=False, empty_label=_("All the texts")
    )
    order = forms.ChoiceField(
        label=_("Sentences"),
        initial="next",
        widget=forms.RadioSelect,
        choices=[
            ("next", _("The next ones, in order")),
            ("useful", _("Those that would teach the tagger most")),
        ],
    )
    words = forms.IntegerField(
        label=_("Words"),
        help_text=_("About how many. Leave it empty to assign all that is left."),
        initial=1000,
        required=False,
        min_value=1,
        max_value=batches.MAX_WORDS,
    )
    suggestions = forms.BooleanField(
        label=_("Show the tagger's suggestions"),
        help_text=_("They save time, but make people agree more than they would alone."),
        initial=True,
        required=False,
    )

    def clean(self) -> None:
        given = self.cleaned_data
        if given.get("way") == "double" and len(given.get("annotators", ())) == 1:
            self.add_error("annotators", _("Double annotation takes two people or more."))
        if given.get("order") == "useful" and given.get("words", 1) is None:
            self.add_error("words", _("Say how many words to choose."))


def _batches(request: Request) -> QuerySet[Batch]:
    return request.project.batches.filter(removed=False)


def _shown(request: Request, batch: Batch) -> dict[str, Any]:
    progress = batches.progress(batch)
    own = next((it for it in progress["people"] if it["user"] == request.user), None)
    late = batch.due and batch.due < timezone.localdate()
    return progress | {
        "batch": batch,
        "own": own,
        "to_do": own and not batch.closed and own["done"] < progress["total"],
        "overdue": late and not batch.closed and not progress["annotated"],
    }


@requires(Role.VIEWER)
@require_GET
def listing(request: Request) -> HttpResponse:
    project, closed = request.project, "closed" in request.GET
    found = _batches(request).filter(closed__isnull=not closed).order_by("-pk")
    page = Paginator(found, PAGE).get_page(request.GET.get("page"))
    own = project.open_batches.filter(annotators=request.user)
    soonest = sorted(own, key=lambda it: (it.due is None, it.due, it.pk))
    context = {
        "own": [it for batch in soonest if (it := _shown(request, batch))["to_do"]],
        "batches": [_shown(request, batch) for batch in page],
        "page": page,
        "closed": closed,
    }
    return render(request, "batches/list.html", context)


@requires(Role.MANAGER)
def new(request: Request) -> HttpResponse:
    project = request.project
    name = gettext("Batch %d") % (project.batches.count() + 1)
    form = NewBatchForm(request.POST or None, initial={"name": name})
    form.offer("annotators", teams.having(project, Role.ANNOTATOR))
    form.offer("document", project.documents.filter(ready=True, removed=False).order_by("pk"))
    if form.is_valid():
        try:
            return redirect("batch", project.pk, _assign(request, form.cleaned_data).pk)
        except InputError as error:
            form.add_error(None, translated(error))
    return render(request, "batches/new.html", {"form": form})


def _assign(request: Request, given: dict[str, Any]) -> Batch:
    project, document, words = request.project, given["document"], given["words"]
    values = {name: given[name] for name in ("name", "due", "suggestions")}
    batch = Batch(project=project, double=given["way"] == "double", **values)

    def edit(recorder: history.Recorder) -> None:
        recorder.save(batch)
        batch.annotators.set(given["annotators"])
        if given["order"] == "useful":
            where = {"batch": batch.pk, "document": document and document.pk}
            jobs.enqueue(project, "select_batch", batch.name, words=words, **where)
            return
        pool = batches.free(project).filter(**({"document": document} if document else {}))
        ids = batches.first(pool, words or batches.MAX_WORDS)
        if not words and pool[len(ids) :].exists():
            message = gettext("A batch has at most %d words, and more are left. Give a number.")
            raise InputError(message % batches.MAX_WORDS)
        batches.fill(batch, ids)

    history.apply(project, request.user, edit, screen="batches", kind="assign", name=batch.name)
    return batch


@requires(Role.VIEWER, write=Role.MANAGER)
def detail(request: Request, batch: int) -> HttpResponse:
    project, found = request.project, get_object_or_404(_batches(request), pk=batch)
    current = found.annotators.order_by("username")
    initial = {"name": found.name, "due": found.due, "annotators": current}
    form = BatchForm(request.POST or None, initial=initial)
    # Whoever joined a double batch late might have seen the others' tags.
    able = current if found.double else teams.having(project, Role.ANNOTATOR)
    form.offer("annotators", able)
    if found.closed:
        del form.fields["annotators"], form.fields["due"]
    if form.is_valid():
        changes = form.changes()

        def edit(recorder: history.Recorder) -> None:
            if "annotators" in changes:
                found.annotators.set(changes.pop("annotators"))
            project.batches.filter(pk=batch).update(**changes)

        name = form.cleaned_data["name"]
        history.record(request, edit, screen="batches", kind="edit_batch", name=name)
        messages.success(request, gettext("The batch was saved."))
        return redirect("batch", project.pk, batch)
    context = {
        "it": _shown(request, found),
        "form": form,
        "may_compare": found.double and batches.may_compare(Editor.of(request), found),
        "undecided": adjudication.undecided(found).count(),
        "busy": jobs.is_busy(project, arguments__batch=batch),
    }
    return render(request, "batches/batch.html", context)


@requires(Role.MANAGER)
@require_POST
def close(request: Request, batch: int) -> HttpResponse:
    def edit(recorder: history.Recorder) -> None:
        found = get_object_or_404(_batches(request), pk=batch)
        if found.closed:
            raise InputError(gettext("That batch is closed."))
        if adjudication.undecided(found).exists() and not request.POST.get("abandon"):
            raise InputError(gettext("Some tagged sentences have not been adjudicated yet."))
        recorder.change.details = {"name": found.name}
        recorder.save(found, closed=timezone.now())

    change = history.record(request, edit, screen="batches", kind="close_batch")
    messages.success(request, gettext("%s was closed.") % change.details["name"])
    return redirect("batches", request.project.pk)


@requires(Role.MANAGER)
@require_POST
def remove(request: Request, batch: int) -> HttpResponse:
    """Its sentences keep their tags. Its copies are hidden with it, and return after an undo."""
    message = gettext("%s was removed. You can undo that under History.")
    every = request.project.batches.all()
    actions.set_removed(
        request, every, batch, screen="batches", kind="remove_batch", message=message
    )
    return redirect("batches", request.project.pk)


@requires(Role.VIEWER)
@require_GET
def agreement(request: Request, batch: int) -> HttpResponse:
    found = get_object_or_404(_batches(request), pk=batch, double=True)
    if not batches.may_compare(Editor.of(request), found):
        raise PermissionDenied
    report = adjudication.agreement(found)
    context = {"batch": found, "report": report, "tags": report and list(report.tags.items())}
    return render(request, "batches/agreement.html", context)


urlpatterns = [
    path("batches/", listing, name="batches"),
    path("batches/new/", new, name="new-batch"),
    path("batches/<int:batch>/", detail, name="batch"),
    path("batches/<int:batch>/close/", close, name="close-batch"),
    path("batches/<int:batch>/remove/", remove, name="remove-batch"),
    path("batches/<int:batch>/agreement/", agreement, name="agreement"),
]
