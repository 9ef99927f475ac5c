"""The Lexicon screen: words with known tags, the dictionary, affixes and proposed entries."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from baat.annotation import morphology
from baat.annotation.editing import MAX_FORM
from baat.annotation.morphology.files import to_toml
from baat.corpus.lexicon import Entry, lexicon_rows
from baat.errors import InputError
from baat.formats.lexicons.dictionaries import to_lift
from baat.formats.tables.writing import BYTE_ORDER_MARK, delimited
from baat.text import fold
from baat.web.core.background import jobs
from baat.web.core.changes import history
from baat.web.core.pages import actions, uploads
from baat.web.core.pages.access import (
    Request,
    checked,
    integers,
    malformed,
    query_integer,
    requires,
)
from baat.web.core.pages.forms import FilesField, cleaned
from baat.web.core.pages.words import describe_tags
from baat.web.core.project import lexicons
from baat.web.core.project.editing import Editor
from baat.web.core.project.lexicons import DECLINED, SCREEN, Status
from baat.web.models import LexiconEntry, LexiconFile, Project, Role
from baat.web.screens.lexicon import dictionary
from baat.web.screens.lexicon.tabs import render_tab

PAGE_SIZE = 50
Kind = LexiconFile.Kind
KINDS = LexiconEntry.KINDS
DECISIONS: dict[str, dict[str, str]] = {
    "accept": {Status.PROPOSED: Status.ACCEPTED},
    "reject": {Status.PROPOSED: Status.REJECTED},
    "remove": {Status.ACCEPTED: Status.WITHDRAWN},
    "bring_back": {Status.REJECTED: Status.PROPOSED, Status.WITHDRAWN: Status.ACCEPTED},
}
"""For each action on ticked entries, the statuses that it applies to and what they become."""
UPLOAD_TASKS = {Kind.LEXICON: "import_lexicon", Kind.AFFIXES: "read_affixes"}
TABS = {
    "proposals": "lexicon-proposals",
    "affixes": "lexicon-affixes",
    "removed": "lexicon-removed",
}


class UploadForm(forms.Form):
    kind = forms.ChoiceField(choices=Kind.choices, widget=forms.HiddenInput)
    uploads = FilesField()


@requires(Role.VIEWER)
@require_GET
def entries(request: Request) -> HttpResponse:
    """List the entries. With ``correct`` in the query, the form corrects that entry."""
    project = request.project
    typed = checked(request.GET.get("q", ""), str).strip()
    rows = lexicons.accepted(project)
    matching = rows.filter(word__contains=fold([typed])[0]) if typed else rows
    pages = Paginator(matching.order_by("word", "tag"), PAGE_SIZE)
    if not typed:
        pages.count = lexicons.size(project)
    page = pages.get_page(request.GET.get("page"))
    return render_tab(
        request,
        "entries",
        typed=typed,
        page=page,
        rows=[(row, KINDS[row.kind]) for row in page],
        corrected=rows.filter(pk=query_integer(request, "correct") or 0).first(),
        kinds=KINDS.items(),
        tags=describe_tags(project.tagset),
        upload=UploadForm(initial={"kind": Kind.LEXICON}),
        files=lexicons.files(project, Kind.LEXICON),
    )


@requires(Role.VIEWER)
@require_GET
def proposals(request: Request) -> HttpResponse:
    rows = lexicons.own(request.project).filter(status=Status.PROPOSED).order_by("pk")
    page = Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
    return render_tab(
        request, "proposals", page=page, declared=lexicons.declaration(request.project)
    )


@requires(Role.VIEWER)
@require_GET
def declined(request: Request) -> HttpResponse:
    rows = lexicons.own(request.project).filter(status__in=DECLINED).order_by("word", "tag")
    return render_tab(
        request, "removed", page=Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
    )


@requires(Role.VIEWER)
@require_GET
def affixes(request: Request) -> HttpResponse:
    return render_tab(
        request,
        "affixes",
        affixes=lexicons.affixes(request.project).affixes,
        suggested=_suggested_affixes(request.project),
        upload=UploadForm(initial={"kind": Kind.AFFIXES}),
        files=lexicons.files(request.project, Kind.AFFIXES),
    )


def _suggested_affixes(project: Project) -> list[list[Any]] | None:
    last_job = jobs.last_done(project, "propose_entries")
    return last_job.result if last_job else None


@requires(Role.ANNOTATOR)
@require_POST
def edit(request: Request) -> HttpResponse:
    """Carry out the form's ``action``: add or correct an entry, or decide on the ticked ones."""
    project = request.project
    posted = request.POST
    action = posted.get("action", "")

    def add(recorder: history.Recorder) -> None:
        entry = _typed_entry(request)
        lexicons.decide(project, recorder, entry, Status.ACCEPTED)
        messages.success(request, _("%s was added.") % entry.word)

    def correct(recorder: history.Recorder) -> None:
        old = _unchanged_row(project, posted.get("entry", ""), correcting=True).entry
        new = _typed_entry(request)._replace(weight=old.weight)
        if (old.word, old.tag) != (new.word, new.tag):
            lexicons.decide(project, recorder, old, Status.WITHDRAWN)
        lexicons.decide(project, recorder, new, Status.ACCEPTED)
        messages.success(request, _("%s was corrected.") % new.word)

    def decide(recorder: history.Recorder) -> None:
        ticked = dict.fromkeys(posted.getlist("entry"))
        if not 0 < len(ticked) <= PAGE_SIZE:
            raise InputError(_("Tick some entries first."))
        for row in [_unchanged_row(project, text) for text in ticked]:
            status = DECISIONS[action].get(row.status)
            if not status:
                raise malformed()
            lexicons.decide(project, recorder, row.entry, status)
        messages.success(request, _("Entries changed: %d.") % len(ticked))

    edits = {"add": add, "correct": correct} | dict.fromkeys(DECISIONS, decide)
    if action == "propose":
        jobs.enqueue(project, "propose_entries")
    elif action in edits:
        history.record(request, edits[action], screen=SCREEN, kind=f"{action}_entries")
    else:
        raise malformed()
    page = reverse(TABS.get(posted.get("tab", ""), "lexicon"), args=[project.pk])
    return redirect(f"{page}?{request.GET.urlencode()}")


def _typed_entry(request: Request) -> Entry:
    word = checked(request.POST.get("word", ""), str).strip()
    kind = request.POST.get("kind")
    if not 0 < len(word) <= MAX_FORM or len(word.split()) > 1 or kind not in KINDS:
        raise InputError(_("An entry is one word."))
    tag = Editor.of(request).resolve_tag(request.POST.get("tag", ""))
    return Entry._make([fold([word])[0], tag, 1.0, kind])


def _unchanged_row(
    project: Project, id_and_version: str, *, correcting: bool = False
) -> LexiconEntry:
    """The row that a page showed. Raise a ``Conflict`` if it was changed or overridden since."""
    pk, version = integers(id_and_version, 2)
    row = get_object_or_404(project.lexicon, pk=pk)
    accepted = lexicons.entry_for(project, row.word, row.tag)
    if row.version == version and not row.removed and (not row.file_id or row == accepted):
        return row
    if row.version == version and not row.removed:
        row = lexicons.own_row_for(project, row.word, row.tag) or row
    current = f"{accepted.word}/{accepted.tag}: {KINDS[accepted.kind]}" if accepted else ""
    # If the entry is gone, what remains of a correction is to add the new one.
    override = {"entry": f"{accepted.pk} {accepted.version}"} if accepted else {"action": "add"}
    raise history.Conflict(row, current=current, override=override if correcting else None)


@requires(Role.MANAGER)
@require_POST
def upload(request: Request) -> HttpResponse:
    values = cleaned(UploadForm(request.POST, request.FILES))
    kind = values["kind"]
    files = values["uploads"]
    if kind == Kind.AFFIXES and len(files) > 1:
        raise InputError(_("Put all the affixes in one file."))
    # FLEx's ranges are not a lexicon. They are stored beside the LIFT file.
    ranges = [file for file in files if file.name.lower().endswith(".lift-ranges")]
    if len(ranges) == len(files):
        raise InputError(_("Choose the LIFT file together with its .lift-ranges file."))
    for file in (file for file in files if file not in ranges):
        stored_path, _digest = uploads.store_uploads([file, *ranges])
        if ranges:
            stored_path = f"{stored_path}/{uploads.safe_name(file.name)}"
        jobs.enqueue(
            request.project, UPLOAD_TASKS[kind], file.name, user=request.user.pk, file=stored_path
        )
    return redirect(TABS.get(kind, "lexicon"), request.project.pk)


@requires(Role.MANAGER)
@require_POST
def set_removed(request: Request, file: int, removed: bool) -> HttpResponse:
    """Remove a file, or put it back."""
    ready = request.project.lexicon_files.filter(ready=True)
    kind = "remove_lexicon_file" if removed else "restore_lexicon_file"
    row = actions.set_removed(request, ready, file, removed=removed, screen=SCREEN, kind=kind)
    return redirect(TABS.get(row.kind, "lexicon"), request.project.pk)


@requires(Role.MANAGER)
@require_POST
def rename(request: Request, file: int) -> HttpResponse:
    ready = request.project.lexicon_files.filter(ready=True)
    row = actions.rename(request, ready, file, screen=SCREEN, kind="rename_document")
    return redirect(TABS.get(row.kind, "lexicon"), request.project.pk)


@requires(Role.VIEWER)
@require_GET
def download(request: Request) -> HttpResponseBase:
    """Download the lexicon or the affixes. ``what`` in the query string chooses the file."""
    project = request.project
    what = request.GET.get("what", "csv")
    text: str | bytes
    if what == "affixes":
        file = lexicons.declaration(project)
        if not file:
            raise Http404
        if all(listed == tag for listed, tag in file.tags.items()):
            return uploads.file_response(file.path)
        name = "affixes.toml"
        text = to_toml(lexicons.affixes(project))
    elif what == "example":
        name = "affixes-example.toml"
        text = morphology.example_affixes()
    elif what == "suggested":
        rows = [(affix, "", "", "", *rest) for affix, *rest in _suggested_affixes(project) or ()]
        header = ("affix", "tag", "stem", "harmony", "words", "examples")
        name = "affixes.csv"
        text = BYTE_ORDER_MARK + delimited([header, *rows])
    elif what == "lift":
        name = "lexicon.lift"
        text = to_lift(lexicons.lexicon(project), "und")
    elif what == "csv":
        name = "lexicon.csv"
        text = BYTE_ORDER_MARK + delimited(lexicon_rows(lexicons.lexicon(project)))
    else:
        raise malformed()
    headers = uploads.attachment(f"{project.name}-{name}")
    return HttpResponse(text, "text/plain; charset=utf-8", headers=headers)


urlpatterns = [
    path("lexicon/", entries, name="lexicon"),
    path("lexicon/dictionary/", dictionary.words, name="dictionary"),
    path("lexicon/dictionary/review/", dictionary.review, name="dictionary-review"),
    path("lexicon/dictionary/draft/", dictionary.draft_again, name="dictionary-draft"),
    path("lexicon/dictionary/download/", dictionary.download, name="dictionary-download"),
    path("lexicon/proposals/", proposals, name="lexicon-proposals"),
    path("lexicon/affixes/", affixes, name="lexicon-affixes"),
    path("lexicon/removed/", declined, name="lexicon-removed"),
    path("lexicon/files/<int:file>/rename/", rename, name="rename-lexicon"),
    path("lexicon/files/<int:file>/remove/", set_removed, {"removed": True}, "remove-lexicon"),
    path("lexicon/files/<int:file>/put-back/", set_removed, {"removed": False}, "put-back-lexicon"),
    path("lexicon/edit/", edit, name="lexicon-edit"),
    path("lexicon/upload/", upload, name="lexicon-upload"),
    path("lexicon/download/", download, name="lexicon-download"),
]
