"""The words whose tags are known, the language's affixes, and what those propose."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from baat.annotation import morphology
from baat.annotation.editing import MAX_FORM
from baat.annotation.morphology.files import to_toml
from baat.corpus.lexicon import Entry
from baat.errors import InputError
from baat.formats.lexicons.dictionaries import to_lift
from baat.formats.lexicons.reading import lexicon_rows
from baat.formats.tables.writing import MARK, delimited
from baat.text import fold
from baat.web.core.background import jobs
from baat.web.core.changes import history
from baat.web.core.pages import actions, uploads
from baat.web.core.pages.access import Request, checked, integers, malformed, number, requires
from baat.web.core.pages.forms import FilesField, cleaned
from baat.web.core.pages.words import described
from baat.web.core.project import lexicons
from baat.web.core.project.editing import Editor
from baat.web.core.project.lexicons import DECLINED, SCREEN, Status
from baat.web.models import LexiconEntry, LexiconFile, Project, Role

PAGE = 50
Kind, KINDS = LexiconFile.Kind, LexiconEntry.KINDS
DECISIONS: dict[str, dict[str, str]] = {
    "accept": {Status.PROPOSED: Status.ACCEPTED},
    "reject": {Status.PROPOSED: Status.REJECTED},
    "remove": {Status.ACCEPTED: Status.WITHDRAWN},
    "bring_back": {Status.REJECTED: Status.PROPOSED, Status.WITHDRAWN: Status.ACCEPTED},
}
"""For each action on ticked entries, the statuses that it applies to and what they become."""
UPLOADS = {Kind.LEXICON: "import_lexicon", Kind.AFFIXES: "read_affixes"}
TABS = {
    "proposals": "lexicon-proposals",
    "affixes": "lexicon-affixes",
    "removed": "lexicon-removed",
}


class UploadForm(forms.Form):
    kind = forms.ChoiceField(choices=Kind.choices, widget=forms.HiddenInput)
    uploads = FilesField()


def _page(request: Request, tab: str, **context: Any) -> HttpResponse:
    project = request.project
    counts = dict(lexicons.own(project).values_list("status").annotate(Count("pk")))
    context |= {
        "tab": tab,
        "counts": {
            "accepted": lexicons.size(project),
            "proposed": counts.get(Status.PROPOSED, 0),
            "declined": sum(counts.get(status, 0) for status in DECLINED),
        },
        **actions.reversible(request, SCREEN),
        "busy": jobs.is_busy(project),
    }
    return render(request, f"lexicon/{tab}.html", context)


@requires(Role.VIEWER)
@require_GET
def entries(request: Request) -> HttpResponse:
    """With ``correct``, the form at the top corrects that entry instead of adding one."""
    project, typed = request.project, checked(request.GET.get("q", ""), str).strip()
    rows = lexicons.accepted(project)
    found = rows.filter(word__contains=fold([typed])[0]) if typed else rows
    pages = Paginator(found.order_by("word", "tag"), PAGE)
    if not typed:
        pages.count = lexicons.size(project)
    page = pages.get_page(request.GET.get("page"))
    return _page(
        request,
        "entries",
        typed=typed,
        page=page,
        rows=[(row, KINDS[row.kind]) for row in page],
        corrected=rows.filter(pk=number(request, "correct") or 0).first(),
        kinds=KINDS.items(),
        tags=described(project.tagset),
        upload=UploadForm(initial={"kind": Kind.LEXICON}),
        files=lexicons.files(project, Kind.LEXICON),
    )


@requires(Role.VIEWER)
@require_GET
def proposals(request: Request) -> HttpResponse:
    rows = lexicons.own(request.project).filter(status=Status.PROPOSED).order_by("pk")
    page = Paginator(rows, PAGE).get_page(request.GET.get("page"))
    return _page(request, "proposals", page=page, declared=lexicons.declaration(request.project))


@requires(Role.VIEWER)
@require_GET
def declined(request: Request) -> HttpResponse:
    rows = lexicons.own(request.project).filter(status__in=DECLINED).order_by("word", "tag")
    return _page(request, "removed", page=Paginator(rows, PAGE).get_page(request.GET.get("page")))


@requires(Role.VIEWER)
@require_GET
def affixes(request: Request) -> HttpResponse:
    return _page(
        request,
        "affixes",
        affixes=lexicons.affixes(request.project).affixes,
        suggested=_suggested(request.project),
        upload=UploadForm(initial={"kind": Kind.AFFIXES}),
        files=lexicons.files(request.project, Kind.AFFIXES),
    )


def _suggested(project: Project) -> list[list[Any]] | None:
    return last.result if (last := jobs.last_done(project, "propose_entries")) else None


@requires(Role.ANNOTATOR)
@require_POST
def edit(request: Request) -> HttpResponse:
    project, posted = request.project, request.POST
    action = posted.get("action", "")

    def add(recorder: history.Recorder) -> None:
        lexicons.decide(project, recorder, entry := _typed(request), Status.ACCEPTED)
        messages.success(request, _("%s was added.") % entry.word)

    def correct(recorder: history.Recorder) -> None:
        old = _seen(project, posted.get("entry", ""), correcting=True).entry
        new = _typed(request)._replace(weight=old.weight)
        if (old.word, old.tag) != (new.word, new.tag):
            lexicons.decide(project, recorder, old, Status.WITHDRAWN)
        lexicons.decide(project, recorder, new, Status.ACCEPTED)
        messages.success(request, _("%s was corrected.") % new.word)

    def decide(recorder: history.Recorder) -> None:
        if not 0 < len(ticked := dict.fromkeys(posted.getlist("entry"))) <= PAGE:
            raise InputError(_("Tick some entries first."))
        for row in [_seen(project, text) for text in ticked]:
            if not (status := DECISIONS[action].get(row.status)):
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


def _typed(request: Request) -> Entry:
    word, kind = checked(request.POST.get("word", ""), str).strip(), request.POST.get("kind")
    if not 0 < len(word) <= MAX_FORM or len(word.split()) > 1 or kind not in KINDS:
        raise InputError(_("An entry is one word."))
    tag = Editor.of(request).valid(request.POST.get("tag", ""))
    return Entry._make([fold([word])[0], tag, 1.0, kind])


def _seen(project: Project, id_and_version: str, *, correcting: bool = False) -> LexiconEntry:
    """The row that a page showed, if nobody has changed it or put another above it since."""
    pk, version = integers(id_and_version, 2)
    row = get_object_or_404(project.lexicon, pk=pk)
    now = lexicons.entry_for(project, row.word, row.tag)
    if row.version == version and not row.removed and (not row.file_id or row == now):
        return row
    if row.version == version and not row.removed:
        row = lexicons.own_row_for(project, row.word, row.tag) or row
    current = f"{now.word}/{now.tag}: {KINDS[now.kind]}" if now else ""
    # If the entry is gone, what remains of a correction is to add the new one.
    override = {"entry": f"{now.pk} {now.version}"} if now else {"action": "add"}
    raise history.Conflict(row, current=current, override=override if correcting else None)


@requires(Role.MANAGER)
@require_POST
def upload(request: Request) -> HttpResponse:
    values = cleaned(UploadForm(request.POST, request.FILES))
    kind, files = values["kind"], values["uploads"]
    if kind == Kind.AFFIXES and len(files) > 1:
        raise InputError(_("Put all the affixes in one file."))
    for given in files:
        kept, _digest = uploads.keep([given])
        jobs.enqueue(request.project, UPLOADS[kind], given.name, user=request.user.pk, file=kept)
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
    project, what = request.project, request.GET.get("what", "csv")
    text: str | bytes
    if what == "affixes":
        if not (file := lexicons.declaration(project)):
            raise Http404
        if all(listed == tag for listed, tag in file.tags.items()):
            return uploads.served(file.path)
        name, text = "affixes.toml", to_toml(lexicons.affixes(project))
    elif what == "example":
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
    path("lexicon/removed/", declined, name="lexicon-removed"),
    path("lexicon/files/<int:file>/rename/", rename, name="rename-lexicon"),
    path("lexicon/files/<int:file>/remove/", set_removed, {"removed": True}, "remove-lexicon"),
    path("lexicon/files/<int:file>/put-back/", set_removed, {"removed": False}, "put-back-lexicon"),
    path("lexicon/edit/", edit, name="lexicon-edit"),
    path("lexicon/upload/", upload, name="lexicon-upload"),
    path("lexicon/download/", download, name="lexicon-download"),
]
