"""Choosing, uploading and editing a project's tagset."""

import hashlib
import tempfile
from itertools import chain
from pathlib import Path
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from baat.corpus import UPOS, Tagset
from baat.corpus.schema import Flaw
from baat.corpus.tagset import BUILT_IN, Tag
from baat.errors import InputError
from baat.formats.tagsets import read_tagset, to_toml
from baat.web import documents, history, jobs, lexicons, uploads
from baat.web.access import Request, checked, malformed, requires
from baat.web.languages import BETWEEN_EXAMPLES, translated_wording
from baat.web.models import Annotation, Project, Role

MAX_FILE, MAX_TAGS = 2 << 20, 1500
COLUMNS = ("was", "tag", "description", "examples", "upos")


@requires(Role.VIEWER, write=Role.MANAGER)
def tagset(request: Request) -> HttpResponse:
    project, status = request.project, 200
    rows = [
        dict(zip(COLUMNS, (code, code, *_shown(it), it.upos), strict=True))
        for code, it in project.tagset.tags.items()
    ]
    if request.method == "POST":
        typed = zip(*(request.POST.getlist(name) for name in COLUMNS), strict=False)
        edited = [dict(zip(COLUMNS, row, strict=True)) for row in typed]
        try:
            _adopt(request, _edited(project.tagset, edited) if edited else _chosen(request))
        except InputError as error:
            messages.error(request, str(error))
            rows, status = edited or rows, 400
        else:
            messages.success(request, _("The tagset was saved."))
            return redirect("tagset", project.pk)
    context = {
        "tagset": project.tagset.state(),  # A template would look its fields up as tags.
        "subtags": [(name, group.items()) for name, group in project.tagset.subtags.items()],
        "rows": rows,
        "stamp": _stamp(project),
        "built_in": [
            {"name": name, "description": translated_wording(Tagset.built_in(name).description)}
            for name in BUILT_IN
        ],
        "upos": UPOS,
        "previous": bool(_previous(project)),
    }
    return render(request, "baat/tagset/tagset.html", context, status=status)


@requires(Role.VIEWER)
@require_GET
def download(request: Request) -> HttpResponse:
    headers = uploads.attachment("tagset.toml")
    return HttpResponse(to_toml(request.project.tagset), "application/toml", headers=headers)


def _shown(tag: Tag) -> tuple[str, str]:
    examples = BETWEEN_EXAMPLES.join(tag.examples)
    return translated_wording(tag.description), translated_wording(examples)


def _previous(project: Project) -> str:
    change = project.changes.filter(kind="tagset").last()
    return change.details["before"] if change else ""


def _chosen(request: Request) -> Tagset:
    if "previous" in request.POST and (before := _previous(request.project)):
        return Project(tagset_json=before).tagset
    if (name := request.POST.get("built_in", "")) in BUILT_IN:
        return Tagset.built_in(name)
    if not (file := request.FILES.get("file")):
        raise malformed()
    if (file.size or 0) > MAX_FILE:
        raise InputError(_("Upload at most %s MB at a time.") % (MAX_FILE >> 20))
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, uploads.safe_name(file.name or ""))
        copy.write_bytes(file.read())
        try:
            return read_tagset(copy)
        except InputError as error:
            raise InputError(str(error).replace(str(copy), copy.name)) from None


def _edited(old: Tagset, rows: list[dict[str, Any]]) -> Tagset:
    """What the table does not show, such as sub-tags and levels, is kept."""
    state, tags = old.state(), {}
    for row in rows:
        was, code, description, examples, upos = (checked(row[it], str).strip() for it in COLUMNS)
        if code in tags or len(code.split()) > 1:
            raise InputError(_("“%s” is there twice, or has a space in it.") % code)
        if code:
            entry = state["tags"].get(was, {}) | {"upos": upos}
            # What is left as it was shown stays built in, so that each reads it in their language.
            shown_description, shown_examples = _shown(old.tags.get(was, Tag()))
            if description != shown_description:
                entry["description"] = description
            if examples != shown_examples:
                entry["examples"] = [it.strip() for it in examples.split(";") if it.strip()]
            tags[code] = {key: value for key, value in entry.items() if value != ""}
    if old.layer == "upos" and not tags.keys() <= set(UPOS):  # So that suggestions carry over.
        tags = {code: {"upos": code} | it if code in UPOS else it for code, it in tags.items()}
    try:
        return Tagset.from_state(state | {"tags": tags})
    except Flaw as flaw:
        raise InputError(str(flaw)) from None


def _adopt(request: Request, new: Tagset) -> None:
    project = request.project
    if len(new.tags) > MAX_TAGS:
        raise InputError(_("A project's tagset may list at most %d tags.") % MAX_TAGS)

    def edit(recorder: history.Recorder) -> None:
        if request.POST.get("stamp") != _stamp(project):
            raise InputError(_("Someone else changed the tagset. Save again to replace theirs."))
        _check_fit(project, new)
        recorder.change.details = {"before": project.tagset_json, "name": new.name}
        project.tagset = new
        project.save(update_fields=["tagset_json"])
        jobs.retrain_soon(project)

    history.apply(project, request.user, edit, screen="tagset", kind="tagset")


def _check_fit(project: Project, new: Tagset) -> None:
    """No work may be left with a tag that the project no longer has."""
    old = project.tagset
    grammar = [(it.separator, it.subtags, it.layer) for it in (old, new)]
    if grammar[0] == grammar[1] and all(
        code in new.tags and new.tags[code].takes == it.takes for code, it in old.tags.items()
    ):
        return
    if jobs.is_busy(project, task="read_document"):
        raise InputError(_("A file is still being read. Change the tagset afterwards."))
    entries = lexicons.accepted(project)
    copies = Annotation.objects.filter(batch__in=project.open_batches)
    # A sentence with no tag of the project's may have come with others, in the new one's column.
    sentences = project.sentences.filter(tagged__gte=int(new.layer == old.layer))
    words = chain(*(it.values_list("words", flat=True).iterator() for it in (sentences, copies)))
    documents.check_fit(new, words, entries.values_list("tag", flat=True))


def _stamp(project: Project) -> str:
    return hashlib.sha256(project.tagset_json.encode()).hexdigest()[:16]


urlpatterns = [
    path("tagset/", tagset, name="tagset"),
    path("tagset/file/", download, name="tagset-file"),
]
