"""The Texts screen: adding, renaming and removing Bibles, texts and tagged texts."""

from django import forms
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from baat.errors import InputError
from baat.web.core.background import jobs
from baat.web.core.pages import actions
from baat.web.core.pages.access import Request, requires
from baat.web.core.pages.forms import FilesField, cleaned
from baat.web.core.project import documents
from baat.web.core.project.documents import SCREEN
from baat.web.models import Document, Role

Kind = Document.Kind
ADVICE = {
    Kind.BIBLE: _("USFM, USX, OSIS, a table of verses and more. Choose all its files, or one zip."),
    Kind.TEXT: _("Plain text that you want tagged. It is reviewed before the Bible's verses."),
    Kind.GOLD: _(
        "Tags or glosses that people have checked: CoNLL-U, word/TAG, columns, a spreadsheet, "
        "FLEx, ELAN, Toolbox or plain interlinear text."
    ),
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
    """List the documents. A POST uploads new ones."""
    project = request.project
    if request.method == "POST":
        values = cleaned(UploadForm(request.POST, request.FILES))
        kind = values["kind"]
        files = values["uploads"]
        column = values["column"]
        # All the files of a Bible are one document. Any other file is a document by itself.
        groups = [files] if kind == Kind.BIBLE else [[file] for file in files]
        for group in groups:
            documents.add(project, kind, group, request.user, column)
        return redirect("home", project.pk)
    uploads = [
        (kind, advice, UploadForm(initial={"kind": kind}, auto_id=f"{kind}-%s"))
        for kind, advice in ADVICE.items()
    ]
    # An earlier version of baat left the sentences of a file that it had read only in part.
    listed = project.documents.filter(Q(ready=True) | Q(removed=False, sentence_count__gt=0))
    # The notes from reading a file are shown beside it after the job's card has been dismissed.
    reading_jobs = project.jobs.filter(task="read_document", dismissed=True).order_by("pk")
    notes = {job.arguments["document"]: jobs.messages_of(job)["notes"] for job in reading_jobs}
    present = listed.filter(removed=False).order_by("pk")
    context = {
        "documents": [(document, notes.get(document.pk, ())) for document in present],
        "removed": listed.filter(removed=True).order_by("pk"),
        "uploads": uploads,
        "choose_column": documents.takes_tagset_from_gold(project),
        "busy": jobs.is_busy(project, task="read_document"),
        **actions.reversible(request, SCREEN),
    }
    return render(request, "documents/list.html", context)


@requires(Role.MANAGER)
@require_POST
def rename(request: Request, document: int) -> HttpResponse:
    ready = request.project.documents.filter(ready=True)
    actions.rename(request, ready, document, screen=SCREEN, kind="rename_document")
    return redirect("documents", request.project.pk)


@requires(Role.MANAGER)
@require_POST
def set_removed(request: Request, document: int, removed: bool) -> HttpResponse:
    """Remove a document or put it back, together with the work that was done on it."""
    project = request.project
    all_documents = project.documents.all()
    row = get_object_or_404(all_documents, pk=document)
    if not row.ready and (row.removed or jobs.is_busy(project, arguments__document=row.pk)):
        raise InputError(gettext("This file has not been read to its end."))
    kind = "remove_document" if removed else "restore_document"
    actions.set_removed(request, all_documents, document, removed=removed, screen=SCREEN, kind=kind)
    return redirect("documents", project.pk)


urlpatterns = [
    path("texts/", listing, name="documents"),
    path("texts/<int:document>/rename/", rename, name="rename-document"),
    path("texts/<int:document>/remove/", set_removed, {"removed": True}, name="remove-document"),
    path(
        "texts/<int:document>/put-back/", set_removed, {"removed": False}, name="put-back-document"
    ),
]
