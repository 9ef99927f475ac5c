"""The Batches screen: assigning sentences, and seeing progress and inter-annotator agreement."""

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

PAGE_SIZE = 20


class BatchForm(CorrectionForm):
    """The fields of a batch that can be changed later."""

    name = forms.CharField(label=_("Name"), max_length=100, widget=forms.TextInput({"dir": "auto"}))
    annotators = forms.ModelMultipleChoiceField(
        User.objects.none(), label=_("Annotators"), widget=forms.CheckboxSelectMultiple
    )
    due = DayField(label=_("Due date (optional)"), required=False)

    def offer(self, name: str, choices: Any) -> None:
        """Set the choices of a field to the rows of a queryset."""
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
        values = self.cleaned_data
        if values.get("way") == "double" and len(values.get("annotators", ())) == 1:
            self.add_error("annotators", _("Double annotation takes two people or more."))
        if values.get("order") == "useful" and values.get("words", 1) is None:
            self.add_error("words", _("Say how many words to choose."))


def _batches(request: Request) -> QuerySet[Batch]:
    return request.project.batches.filter(removed=False)


def _summary(request: Request, batch: Batch) -> dict[str, Any]:
    """A batch with its progress, and with the progress of the user if they are on it."""
    progress = batches.progress(batch)
    own = next((person for person in progress["people"] if person["user"] == request.user), None)
    is_past_due = batch.due and batch.due < timezone.localdate()
    return progress | {
        "batch": batch,
        "own": own,
        "to_do": own and not batch.closed and own["done"] < progress["total"],
        "overdue": is_past_due and not batch.closed and not progress["annotated"],
    }


@requires(Role.VIEWER)
@require_GET
def listing(request: Request) -> HttpResponse:
    project = request.project
    closed = "closed" in request.GET
    selected = _batches(request).filter(closed__isnull=not closed).order_by("-pk")
    page = Paginator(selected, PAGE_SIZE).get_page(request.GET.get("page"))
    own = project.open_batches.filter(annotators=request.user)
    by_due_date = sorted(own, key=lambda batch: (batch.due is None, batch.due, batch.pk))
    own_summaries = [_summary(request, batch) for batch in by_due_date]
    context = {
        "own": [summary for summary in own_summaries if summary["to_do"]],
        "batches": [_summary(request, batch) for batch in page],
        "page": page,
        "closed": closed,
    }
    return render(request, "batches/list.html", context)


@requires(Role.MANAGER)
def new(request: Request) -> HttpResponse:
    project = request.project
    name = gettext("Batch %d") % (project.batches.count() + 1)
    form = NewBatchForm(request.POST or None, initial={"name": name})
    form.offer("annotators", teams.members_with_role(project, Role.ANNOTATOR))
    form.offer("document", project.documents.filter(ready=True, removed=False).order_by("pk"))
    if form.is_valid():
        try:
            return redirect("batch", project.pk, _create_batch(request, form.cleaned_data).pk)
        except InputError as error:
            form.add_error(None, translated(error))
    return render(request, "batches/new.html", {"form": form})


def _create_batch(request: Request, values: dict[str, Any]) -> Batch:
    """Create a batch from a ``NewBatchForm``'s values. Fill it, or queue a job to fill it."""
    project = request.project
    document = values["document"]
    words = values["words"]
    columns = {name: values[name] for name in ("name", "due", "suggestions")}
    batch = Batch(project=project, double=values["way"] == "double", **columns)

    def edit(recorder: history.Recorder) -> None:
        recorder.save(batch)
        batch.annotators.set(values["annotators"])
        if values["order"] == "useful":
            arguments = {"batch": batch.pk, "document": document and document.pk}
            jobs.enqueue(project, "select_batch", batch.name, words=words, **arguments)
            return
        pool = batches.unassigned_sentences(project)
        if document:
            pool = pool.filter(document=document)
        ids = batches.first_ids(pool, words or batches.MAX_WORDS)
        if not words and pool[len(ids) :].exists():
            message = gettext("A batch has at most %d words, and more are left. Give a number.")
            raise InputError(message % batches.MAX_WORDS)
        batches.add_sentences(batch, ids)

    history.apply(project, request.user, edit, screen="batches", kind="assign", name=batch.name)
    return batch


@requires(Role.VIEWER, write=Role.MANAGER)
def detail(request: Request, batch: int) -> HttpResponse:
    """Show a batch. A POST changes its name, its annotators or its due date."""
    project = request.project
    batch_row = get_object_or_404(_batches(request), pk=batch)
    current = batch_row.annotators.order_by("username")
    initial = {"name": batch_row.name, "due": batch_row.due, "annotators": current}
    form = BatchForm(request.POST or None, initial=initial)
    # Nobody may join a double batch later, since they might have seen the others' tags.
    eligible = current if batch_row.double else teams.members_with_role(project, Role.ANNOTATOR)
    form.offer("annotators", eligible)
    if batch_row.closed:
        del form.fields["annotators"], form.fields["due"]
    if form.is_valid():
        changes = form.changes()

        def edit(recorder: history.Recorder) -> None:
            if "annotators" in changes:
                batch_row.annotators.set(changes.pop("annotators"))
            project.batches.filter(pk=batch).update(**changes)

        name = form.cleaned_data["name"]
        history.record(request, edit, screen="batches", kind="edit_batch", name=name)
        messages.success(request, gettext("The batch was saved."))
        return redirect("batch", project.pk, batch)
    context = {
        "summary": _summary(request, batch_row),
        "form": form,
        "may_compare": batch_row.double and batches.may_compare(Editor.of(request), batch_row),
        "undecided": adjudication.undecided(batch_row).count(),
        "busy": jobs.is_busy(project, arguments__batch=batch),
    }
    return render(request, "batches/batch.html", context)


@requires(Role.MANAGER)
@require_POST
def close(request: Request, batch: int) -> HttpResponse:
    def edit(recorder: history.Recorder) -> None:
        batch_row = get_object_or_404(_batches(request), pk=batch)
        if batch_row.closed:
            raise InputError(gettext("That batch is closed."))
        if adjudication.undecided(batch_row).exists() and not request.POST.get("abandon"):
            raise InputError(gettext("Some tagged sentences have not been adjudicated yet."))
        recorder.change.details = {"name": batch_row.name}
        recorder.save(batch_row, closed=timezone.now())

    change = history.record(request, edit, screen="batches", kind="close_batch")
    messages.success(request, gettext("%s was closed.") % change.details["name"])
    return redirect("batches", request.project.pk)


@requires(Role.MANAGER)
@require_POST
def remove(request: Request, batch: int) -> HttpResponse:
    """Remove a batch. Its sentences keep their tags, and its copies are hidden until an undo."""
    message = gettext("%s was removed. You can undo that under History.")
    all_batches = request.project.batches.all()
    actions.set_removed(
        request, all_batches, batch, screen="batches", kind="remove_batch", message=message
    )
    return redirect("batches", request.project.pk)


@requires(Role.VIEWER)
@require_GET
def agreement(request: Request, batch: int) -> HttpResponse:
    batch_row = get_object_or_404(_batches(request), pk=batch, double=True)
    if not batches.may_compare(Editor.of(request), batch_row):
        raise PermissionDenied
    report = adjudication.agreement(batch_row)
    context = {"batch": batch_row, "report": report, "tags": report and list(report.tags.items())}
    return render(request, "batches/agreement.html", context)


urlpatterns = [
    path("batches/", listing, name="batches"),
    path("batches/new/", new, name="new-batch"),
    path("batches/<int:batch>/", detail, name="batch"),
    path("batches/<int:batch>/close/", close, name="close-batch"),
    path("batches/<int:batch>/remove/", remove, name="remove-batch"),
    path("batches/<int:batch>/agreement/", agreement, name="agreement"),
]
