"""A project's Bible, texts and tagged texts."""

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from baat.errors import InputError
from baat.web import documents, history, jobs, undo
from baat.web.access import Request, checked, requires
from baat.web.documents import SCREEN
from baat.web.forms import FilesField, first_error
from baat.web.models import Document, Role

MAX_NAME = 255
Kind = Document.Kind
ADVICE = {
    Kind.BIBLE: _("USFM, USX, OSIS, a table of verses and more. Choose all its files, or one zip."),
    Kind.TEXT: _("Plain text that you want tagged. It is reviewed before the Bible's verses."),
    Kind.GOLD: _("Tags that people have checked: CoNLL-U, word/TAG, columns or a spreadsheet."),
}


class UploadForm(forms.Form):
    kind = forms.ChoiceField(choices=Kind.choices, widget=forms.HiddenInput)
    uploads = FilesField()
    column = forms.ChoiceField(
        label=_("If it has two columns of tags, use"),
        required=False,
        choices=[
            ("xpos", _("XPOS: the language's own tags")),
            ("upos", _("UPOS: the universal parts of speech")),
        ],
    )


@requires(Role.VIEWER, write=Role.MANAGER)
def listing(request: Request) -> HttpResponse:
    project = request.project
    if request.method == "POST":
        form = UploadForm(request.POST, request.FILES)
        if not form.is_valid():
            raise InputError(first_error(form))
        kind, files, column = (form.cleaned_data[name] for name in ("kind", "uploads", "column"))
        for group in [files] if kind == Kind.BIBLE else [[file] for file in files]:
            documents.add(project, kind, group, request.user, column)
        return redirect("home", project.pk)
    uploads = [
        (kind, advice, UploadForm(initial={"kind": kind}, auto_id=f"{kind}-%s"))
        for kind, advice in ADVICE.items()
    ]
    # An earlier version of baat left the sentences of a file that it had read only in part.
    every = project.documents.filter(Q(ready=True) | Q(removed=False, sentence_count__gt=0))
    # What was said on reading a file, such as that it is a scan, outlasts the job's own card.
    read = project.jobs.filter(task="read_document", dismissed=True).order_by("pk")
    notes = {job.arguments["document"]: jobs.messages_of(job)["notes"] for job in read}
    present = every.filter(removed=False).order_by("pk")
    context = {
        "documents": [(document, notes.get(document.pk, ())) for document in present],
        "removed": every.filter(removed=True).order_by("pk"),
        "uploads": uploads,
        "choose_column": documents.takes_tagset_from_gold(project),
        "busy": jobs.is_busy(project, task="read_document"),
        "undo": undo.next_undo(project, request.user, SCREEN),
        "redo": undo.next_redo(project, request.user, SCREEN),
    }
    return render(request, "baat/documents/list.html", context)


@requires(Role.MANAGER)
@require_POST
def rename(request: Request, document: int) -> HttpResponse:
    """``was`` is the name that the page showed."""
    name = " ".join(checked(request.POST.get("name", ""), str).split())
    if not 0 < len(name) <= MAX_NAME:
        raise InputError(gettext("A name has from 1 to %d characters.") % MAX_NAME)

    def edit(recorder: history.Recorder) -> None:
        row = get_object_or_404(request.project.documents, pk=document, ready=True)
        if row.name not in (request.POST.get("was"), name):
            raise history.Conflict(row, current=row.name, override={"was": row.name})
        recorder.save(row, name=name)

    history.record(request, edit, screen=SCREEN, kind="rename_document", name=name)
    return redirect("documents", request.project.pk)


@requires(Role.MANAGER)
@require_POST
def set_removed(request: Request, document: int, removed: bool) -> HttpResponse:
    """Remove a document, or put it back. The work that was done on it goes and comes with it."""
    project = request.project
    with history.locked(project):
        row = get_object_or_404(project.documents, pk=document)
        if not row.ready and (row.removed or jobs.is_busy(project, arguments__document=row.pk)):
            raise InputError(gettext("This file has not been read to its end."))
        if row.removed != removed:
            history.record(
                request,
                lambda recorder: recorder.save(row, removed=removed),
                screen=SCREEN,
                kind="remove_document" if removed else "restore_document",
                name=row.name,
            )
    message = _("%s was removed.") if removed else _("%s was put back.")
    messages.success(request, message % row.name)
    return redirect("documents", project.pk)


urlpatterns = [
    path("texts/", listing, name="documents"),
    path("texts/<int:document>/rename/", rename, name="rename-document"),
    path("texts/<int:document>/remove/", set_removed, {"removed": True}, name="remove-document"),
    path(
        "texts/<int:document>/put-back/", set_removed, {"removed": False}, name="put-back-document"
    ),
]
