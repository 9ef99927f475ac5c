"""The words whose tags are known, the language's affixes, and what those propose."""

from pathlib import PurePosixPath
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET, require_POST

from baat.annotation import morphology
from baat.annotation.editing import MAX_FORM
from baat.corpus.lexicon import Entry
from baat.errors import InputError
from baat.formats.dictionaries import to_lift
from baat.formats.lexicons import lexicon_rows
from baat.formats.spreadsheets import MARK, delimited
from baat.text import fold
from baat.web import history, jobs, lexicons, undo, uploads
from baat.web.access import Request, checked, integers, malformed, requires
from baat.web.editing import Editor
from baat.web.forms import FilesField, first_error
from baat.web.lexicons import Status
from baat.web.models import Project, Role
from baat.web.words import described
from baat.web.workspace import Workspace

PAGE = 50
KINDS = {
    "example": _("May have other tags too"),
    "complete": _("Has only the tags listed"),
    "name": _("Only with a capital"),
}
DECISIONS: dict[str, dict[str, Any]] = {
    "accept": {"status": Status.ACCEPTED},
    "reject": {"status": Status.REJECTED},
    "remove": {"removed": True},
}
UPLOADS = {"lexicon": "import_lexicon", "affixes": "read_affixes"}


class UploadForm(forms.Form):
    kind = forms.ChoiceField(choices=[(kind, kind) for kind in UPLOADS], widget=forms.HiddenInput)
    uploads = FilesField()


def _page(request: Request, tab: str, **context: Any) -> HttpResponse:
    project = request.project
    rows = project.lexicon.filter(removed=False)
    context |= {
        "tab": tab,
        "counts": dict(rows.values_list("status").annotate(Count("pk"))),
        "undo": undo.next_undo(project, request.user, "lexicon"),
        "redo": undo.next_redo(project, request.user, "lexicon"),
        "busy": jobs.is_busy(project),
    }
    return render(request, f"baat/lexicon/{tab}.html", context)


@requires(Role.VIEWER)
@require_GET
def entries(request: Request) -> HttpResponse:
    project, typed = request.project, checked(request.GET.get("q", ""), str).strip()
    rows = lexicons.accepted(project).filter(word__contains=fold([typed])[0])
    page = Paginator(rows.order_by("word", "tag"), PAGE).get_page(request.GET.get("page"))
    imported = lexicons.accepted(project).filter(details__has_key="file")
    sources = imported.values_list("details__file").annotate(Count("pk")).order_by("details__file")
    return _page(
        request,
        "entries",
        typed=typed,
        page=page,
        rows=[(row, KINDS[row.kind]) for row in page],
        kinds=KINDS.items(),
        tags=described(project.tagset),
        upload=UploadForm(initial={"kind": "lexicon"}),
        sources=[(file, PurePosixPath(file).name, count) for file, count in sources],
    )


@requires(Role.VIEWER)
@require_GET
def proposals(request: Request) -> HttpResponse:
    rows = request.project.lexicon.filter(status=Status.PROPOSED, removed=False).order_by("pk")
    page = Paginator(rows, PAGE).get_page(request.GET.get("page"))
    return _page(
        request, "proposals", page=page, declared=bool(lexicons.declaration(request.project))
    )


@requires(Role.VIEWER)
@require_GET
def affixes(request: Request) -> HttpResponse:
    return _page(
        request,
        "affixes",
        affixes=lexicons.affixes(request.project).affixes,
        suggested=_suggested(request.project),
        upload=UploadForm(initial={"kind": "affixes"}),
    )


def _suggested(project: Project) -> list[list[Any]] | None:
    return last.result if (last := jobs.last_done(project, "propose_entries")) else None


@requires(Role.ANNOTATOR)
@require_POST
def edit(request: Request) -> HttpResponse:
    project, posted = request.project, request.POST
    action = posted.get("action", "")

    def add(recorder: history.Recorder) -> None:
        word, kind = checked(posted.get("word", ""), str).strip(), posted.get("kind")
        if not 0 < len(word) <= MAX_FORM or len(word.split()) > 1 or kind not in KINDS:
            raise InputError(gettext("An entry is one word."))
        tag = Editor.of(request).valid(posted.get("tag", ""))
        lexicons.add(project, recorder, [Entry._make([fold([word])[0], tag, 1.0, kind])])
        messages.success(request, gettext("%s was added.") % word)

    def decide(recorder: history.Recorder) -> None:
        ticked = [integers(text, 2) for text in posted.getlist("entry")]
        rows = project.lexicon.in_bulk(pk for pk, _version in ticked[:PAGE])
        if not rows:
            raise InputError(gettext("Tick some entries first."))
        for pk, version in dict.fromkeys(map(tuple, ticked)):
            if pk not in rows:
                raise malformed()
            history.expect(rows[pk], version)
            if action == "accept":
                lexicons.check(project, rows[pk].tag)
            recorder.save(rows[pk], **DECISIONS[action])
        messages.success(request, gettext("Entries changed: %d.") % len(rows))

    if action == "propose":
        jobs.enqueue(project, "propose_entries")
    elif action == "add" or action in DECISIONS:
        work = add if action == "add" else decide
        history.record(request, work, screen="lexicon", kind=f"{action}_entries")
    else:
        raise malformed()
    tab = {"proposals": "lexicon-proposals", "affixes": "lexicon-affixes"}.get(
        posted.get("tab", "")
    )
    return redirect(f"{reverse(tab or 'lexicon', args=[project.pk])}?{request.GET.urlencode()}")


@requires(Role.MANAGER)
@require_POST
def upload(request: Request) -> HttpResponse:
    """Add files, or with ``forget`` remove the entries that one of them brought."""
    project, user = request.project, request.user.pk
    form = UploadForm(request.POST, request.FILES)
    if file := request.POST.get("forget"):
        jobs.enqueue(project, "forget_lexicon", user=user, file=checked(file, str))
    elif not form.is_valid():
        messages.error(request, first_error(form))
    elif (kind := form.cleaned_data["kind"]) == "affixes" and len(form.cleaned_data["uploads"]) > 1:
        messages.error(request, gettext("Put all the affixes in one file."))
    else:
        for given in form.cleaned_data["uploads"]:
            kept, _digest = uploads.keep([given])
            jobs.enqueue(project, UPLOADS[kind], given.name, user=user, file=kept)
    affix = request.POST.get("kind") == "affixes"
    return redirect("lexicon-affixes" if affix else "lexicon", project.pk)


@requires(Role.VIEWER)
@require_GET
def download(request: Request) -> HttpResponseBase:
    project, what = request.project, request.GET.get("what", "csv")
    text: str | bytes
    if what == "affixes":
        if not (file := lexicons.declaration(project).get("file")):
            raise Http404
        return uploads.served(Workspace.current().uploads / file)
    if what == "example":
        name, text = "affixes-example.toml", morphology.example()
    elif what == "suggested":
        rows = [(affix, "", "", "", *rest) for affix, *rest in _suggested(project) or ()]
        header = ("affix", "tag", "stem", "harmony", "words", "examples")
        name, text = "affixes.csv", MARK + delimited([header, *rows])
    elif what == "lift":
        name, text = "lexicon.lift", to_lift(lexicons.lexicon(project), "und")
    elif what == "csv":
        name, text = "lexicon.csv", MARK + delimited(lexicon_rows(lexicons.lexicon(project)))
    else:
        raise malformed()
    headers = uploads.attachment(f"{project.name}-{name}")
    return HttpResponse(text, "text/plain; charset=utf-8", headers=headers)


urlpatterns = [
    path("lexicon/", entries, name="lexicon"),
    path("lexicon/proposals/", proposals, name="lexicon-proposals"),
    path("lexicon/affixes/", affixes, name="lexicon-affixes"),
    path("lexicon/edit/", edit, name="lexicon-edit"),
    path("lexicon/upload/", upload, name="lexicon-upload"),
    path("lexicon/download/", download, name="lexicon-download"),
]
