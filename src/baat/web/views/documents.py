"""A project's Bible, texts and tagged texts."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from baat.errors import InputError
from baat.web import documents, history, jobs
from baat.web.access import Request, requires
from baat.web.forms import FilesField
from baat.web.models import Document, Revision, Role

Kind = Document.Kind
ADVICE = {
    Kind.BIBLE: _("USFM, USX, OSIS, a table of verses and more. Choose all its files, or one zip."),
    Kind.TEXT: _("Plain text that you want tagged. It is reviewed before the Bible's verses."),
    Kind.GOLD: _("Tags that people have checked: CoNLL-U, word/TAG, columns or a spreadsheet."),
}


class UploadForm(forms.Form):
    kind = forms.ChoiceField(choices=Kind.choices, widget=forms.HiddenInput)
    uploads = FilesField()


@requires(Role.VIEWER, write=Role.MANAGER)
def listing(request: Request) -> HttpResponse:
    project = request.project
    if request.method == "POST":
        form = UploadForm(request.POST, request.FILES)
        if form.is_valid():
            kind, files = form.cleaned_data["kind"], form.cleaned_data["uploads"]
            for group in [files] if kind == Kind.BIBLE else [[file] for file in files]:
                documents.add(project, kind, group)
            return redirect("home", project.pk)
        for errors in form.errors.values():
            messages.error(request, str(errors[0]))
    uploads = [
        (kind.label, advice, UploadForm(initial={"kind": kind}, auto_id=f"{kind}-%s"))
        for kind, advice in ADVICE.items()
    ]
    every = project.documents.order_by("pk")
    # What was said on reading a file, such as that it is a scan, outlasts the job's own card.
    read = project.jobs.filter(task="read_document", dismissed=True).order_by("pk")
    notes = {job.arguments["document"]: jobs.messages_of(job)["notes"] for job in read}
    shown = [(it, notes.get(it.pk, ())) for it in every.filter(removed=False)]
    context = {"documents": shown, "removed": every.filter(removed=True)}
    return render(request, "baat/documents/list.html", context | {"uploads": uploads})


@requires(Role.MANAGER)
@require_POST
def remove(request: Request, document: int) -> HttpResponse:
    """For a wrong upload. One that anybody has worked on stays."""
    project = request.project
    found = get_object_or_404(project.documents, pk=document, removed=False)

    def edit(recorder: history.Recorder) -> None:
        sentences = found.sentences.all()
        if jobs.is_busy(project, arguments__document=found.pk):
            raise InputError(str(_("This is still being read. Remove it afterwards.")))
        revised = Revision.objects.filter(model="sentence", row__in=sentences.values("pk"))
        if revised.exists() or sentences.exclude(batches=None).exists():
            raise InputError(str(_("People have worked on this, so it cannot be removed.")))
        sentences.update(removed=True)
        project.jobs.filter(arguments__document=found.pk).update(dismissed=True)
        project.documents.filter(pk=found.pk).update(removed=True)
        jobs.retrain_soon(project)

    history.apply(
        project, request.user, edit, screen="documents", kind="remove_document", name=found.name
    )
    messages.success(request, _("%s was removed.") % found.name)
    return redirect("documents", project.pk)


@requires(Role.MANAGER)
@require_POST
def put_back(request: Request, document: int) -> HttpResponse:
    project = request.project
    found = get_object_or_404(project.documents, pk=document, removed=True)

    def edit(recorder: history.Recorder) -> None:
        documents.refuse_twin(found)
        sentences = found.sentences.filter(removed=True)
        words = sentences.values_list("words", flat=True).iterator()
        documents.check_fit(project.tagset, words)
        if project.documents.filter(pk=found.pk, removed=True).update(removed=False):
            sentences.update(removed=False)
            jobs.retrain_soon(project)

    history.apply(
        project, request.user, edit, screen="documents", kind="restore_document", name=found.name
    )
    messages.success(request, _("%s was put back.") % found.name)
    return redirect("documents", project.pk)


urlpatterns = [
    path("texts/", listing, name="documents"),
    path("texts/<int:document>/remove/", remove, name="remove-document"),
    path("texts/<int:document>/put-back/", put_back, name="put-back-document"),
]
