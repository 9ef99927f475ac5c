"""Choosing, uploading and editing a project's tagset, and mapping the tags in use to it."""

import re
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_http_methods

from baat.annotation.retagging import Retagging
from baat.corpus import UPOS, Tagset
from baat.corpus.tagsets import mapping
from baat.corpus.tagsets.schema import Tag
from baat.corpus.tagsets.tagset import BUILT_IN
from baat.errors import InputError
from baat.formats.tagsets import read_tagset, to_toml
from baat.web.core.changes import history
from baat.web.core.pages import actions, uploads
from baat.web.core.pages.access import Request, checked, malformed, requires
from baat.web.core.pages.encoding_choice import asks_for_encoding
from baat.web.core.pages.languages import BETWEEN_EXAMPLES, translated_wording
from baat.web.core.pages.words import describe_tags
from baat.web.core.project import corpora, lexicons, tagsets
from baat.web.core.project.tagsets import KIND, SCREEN
from baat.web.models import Document, Project, Role, TagsetDraft, json_of

MAX_FILE = 2 << 20
"""The largest tagset file, in bytes."""
MAX_TAGS = 1500
MAX_NAME = 100
EMPTY_ROWS = 8
"""How many rows the table has when a person starts a new tagset."""
COLUMNS = ("was", "tag", "description", "examples", "upos")
"""The fields of each row of the table. ``was`` is the tag's code before the edit."""


@requires(Role.VIEWER, write=Role.MANAGER)
@require_http_methods(["GET", "POST"])
@asks_for_encoding("file")
def tagset(request: Request) -> HttpResponse:
    """Show the tagset as a table, which has no tags if the query has ``empty``. A POST saves."""
    project = request.project
    if request.method == "POST":
        return _submit(request)
    is_empty = "empty" in request.GET and request.role >= Role.MANAGER
    rows = [
        dict(zip(COLUMNS, (code, code, *_description_and_examples(tag), tag.upos), strict=True))
        for code, tag in project.tagset.tags.items()
    ]
    context: dict[str, Any] = {
        "tagset": project.tagset.state(),  # A template would look its fields up as tags.
        "subtags": [(name, group.items()) for name, group in project.tagset.subtags.items()],
        "empty": is_empty,
        "rows": [{}] * EMPTY_ROWS if is_empty else rows,
        "stamp": tagsets.stamp(project),
        "built_in": [
            {"name": name, "description": translated_wording(Tagset.built_in(name).description)}
            for name in BUILT_IN
        ],
        "upos": UPOS,
        "other_column": _other_column(project),
        "draft": project.tagset_drafts.filter(user=request.user).first(),
        **actions.reversible(request, SCREEN),
    }
    return render(request, "tagset/tagset.html", context)


@requires(Role.VIEWER)
@require_GET
def download(request: Request) -> HttpResponse:
    headers = uploads.attachment("tagset.toml")
    return HttpResponse(to_toml(request.project.tagset), "application/toml", headers=headers)


def _description_and_examples(tag: Tag) -> tuple[str, str]:
    """The description and the examples of a tag, in the reader's language."""
    examples = BETWEEN_EXAMPLES.join(tag.examples)
    return translated_wording(tag.description), translated_wording(examples)


def _other_column(project: Project) -> str:
    """``upos`` or ``xpos``, if a tagged text has that column beside the project's."""
    other = "xpos" if project.tagset.layer == "upos" else "upos"
    for document in project.documents.filter(kind=Document.Kind.GOLD, removed=False):
        first = document.sentences.order_by("pk").values_list("words", flat=True)[:5]
        if any(other in word for words in first for word in words):
            return other
    return ""


def _submit(request: Request) -> HttpResponse:
    """Make the change at once if it leaves nothing to decide, and otherwise keep it as a draft."""
    project = request.project
    is_table = "tag" in request.POST
    stamp = checked(request.POST.get("stamp"), str)
    _expect_stamp(project, stamp)
    old = project.tagset
    new, codes = _tagset_from_table(request) if is_table else (_chosen_tagset(request), {})
    if len(new.tags) > MAX_TAGS:
        raise InputError(_("A project's tagset may list at most %d tags.") % MAX_TAGS)
    retagging = Retagging(old, new, use_column=not is_table)
    unchanged = all(codes.get(code) == code for code in old.tags)
    if unchanged and tagsets.only_adds(old, new):
        return _apply_tagset(request, stamp, retagging, {})
    used = tagsets.usage(project, retagging)
    if 0 < used.from_column < used.set_aside:
        # The column is in another tagset, and only a few of its codes happen to be the same.
        retagging = Retagging(old, new)
        used = tagsets.usage(project, retagging)
    implied = _implied_mapping(request, retagging, codes, used.tags)
    has_merge = bool(used.tags) and len(set(codes.values())) < len(codes)
    if implied.keys() >= set(used.tags) and not (has_merge or used.set_aside or used.from_column):
        return _apply_tagset(request, stamp, retagging, implied)
    draft = TagsetDraft(project=project, user=request.user, stamp=stamp, tags=implied)
    draft.tagset_json = json_of(new)
    draft.use_column = retagging.use_column
    with history.locked(project):
        project.tagset_drafts.filter(user=request.user).delete()
        draft.save()
    return redirect("tagset-move", project.pk, draft.pk)


def _implied_mapping(
    request: Request, retagging: Retagging, codes: dict[str, str], used: list[str]
) -> dict[str, str]:
    """The mapping of old tags to new tags that follows from the ``codes`` renamed in the table.

    It includes compound tags, whose main tag was renamed.
    """
    old = retagging.old
    implied = {}
    declined = lexicons.own(request.project).values_list("tag", flat=True).distinct()
    for tag in [*old, *used, *declined]:
        main, _subtags = old.parse(tag) or (tag, ())
        if tag in codes or main in codes:
            new = mapping.renamed(old, tag, codes)
            if new in retagging.new:
                implied[tag] = new
    return implied


def _tagset_from_table(request: Request) -> tuple[Tagset, dict[str, str]]:
    """The tagset in the posted table, and the new code of each old tag that is still there."""
    old = request.project.tagset
    rows = []
    for cells in zip(*(request.POST.getlist(name) for name in COLUMNS), strict=False):
        was, code, description, examples, upos = (checked(cell, str).strip() for cell in cells)
        changes: dict[str, Any] = {"upos": Tagset.built_in("upos").resolve(upos[:20]) or upos}
        # Unchanged text keeps its English original, so that it is still translated for each reader.
        shown_description, shown_examples = _description_and_examples(old.tags.get(was, Tag()))
        if description != shown_description:
            changes["description"] = description
        if examples != shown_examples:
            changes["examples"] = [word.strip() for word in examples.split(";") if word.strip()]
        if code:
            rows.append(mapping.Row(was, code, changes))
    is_new = not any(row.was for row in rows)
    new, codes = mapping.apply_edits(Tagset("", {}) if is_new else old, rows)
    name = " ".join(checked(request.POST.get("name", old.name), str).split())[:MAX_NAME]
    if not name or (name in BUILT_IN and new.tags.keys() != Tagset.built_in(name).tags.keys()):
        return replace(new, name=request.project.name, description=""), codes
    return replace(new, name=name), codes


def _chosen_tagset(request: Request) -> Tagset:
    """The tagset that the form names: built in, from the XPOS column, pasted, or uploaded."""
    project = request.project
    posted = request.POST
    name = posted.get("built_in", "")
    if name in BUILT_IN:
        return Tagset.built_in(name)
    if posted.get("column") == "xpos":
        corpus = corpora.corpus_of(project.sentences.filter(tagged__gt=0), "upos")
        return replace(Tagset.infer(corpus, "xpos"), name=project.name)
    if "list" in posted:
        table = _as_table(checked(posted.get("list"), str))
        return replace(_read_tagset("list.tsv", table.encode()), name=project.name)
    file = request.FILES.get("file")
    if not file:
        raise malformed()
    if (file.size or 0) > MAX_FILE:
        raise InputError(_("Upload at most %s MB at a time.") % (MAX_FILE >> 20))
    return _read_tagset(file.name or "", file.read())


def _as_table(pasted: str) -> str:
    """Convert pasted text to a table with tabs.

    Rows from a spreadsheet already have tabs. Any other line is a tag and then its description. A
    single line is a list of tags with commas or semicolons between them.
    """
    if "\t" in pasted:
        return pasted
    lines = pasted.strip().splitlines()
    if len(lines) == 1:
        lines = re.split("[,;]", lines[0])
    rows = (re.sub(r"[,;:]?\s+(?:[-–=:]\s+)?|$", "\t", line.strip(), count=1) for line in lines)
    return "\n".join(["tag\tdescription", *rows])


def _read_tagset(name: str, content: bytes) -> Tagset:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, uploads.safe_name(name))
        copy.write_bytes(content)
        return read_tagset(copy)


@requires(Role.MANAGER)
@require_http_methods(["GET", "POST"])
def move(request: Request, draft: int) -> HttpResponse:
    """Let the author of a draft map each tag in use to a new one. A POST applies the mapping."""
    project = request.project
    draft_row = get_object_or_404(project.tagset_drafts, pk=draft, user=request.user)
    if "cancel" in request.POST or draft_row.stamp != tagsets.stamp(project):
        draft_row.delete()
        if "cancel" not in request.POST:
            messages.error(
                request, _("The tagset was changed in the meantime. Please begin again.")
            )
        return redirect("tagset", project.pk)
    old, new = project.tagset, draft_row.tagset
    retagging = Retagging(old, new, draft_row.use_column)
    if request.method == "POST":
        typed = zip(request.POST.getlist("old"), request.POST.getlist("new"), strict=False)
        chosen = {checked(tag, str): checked(target, str).strip()[:200] for tag, target in typed}
        draft_row.tags |= {tag: new.resolve(target) or target for tag, target in chosen.items()}
        draft_row.save()  # The page shows these choices again if the move is refused.
        for tag in draft_row.tags:
            if not draft_row.tags[tag]:
                raise InputError(_("Choose a new tag for %s.") % tag)
            if draft_row.tags[tag] not in new:
                raise InputError(new.unknown_tag_message(draft_row.tags[tag]))
        return _apply_tagset(request, draft_row.stamp, retagging, draft_row.tags)
    used = tagsets.usage(project, retagging)
    targets = {
        tag: draft_row.tags.get(tag) or mapping.propose_tag(old, tag, new) for tag in used.tags
    }
    tags_per_target = Counter(targets.values())
    context = {
        "name": new.name,
        "column": new.layer.upper(),
        "used": used,
        "tags": describe_tags(new),
        "rows": [
            {
                "old": tag,
                "description": translated_wording(old[tag].description) if tag in old else "",
                "words": used.words[tag],
                "entries": used.entries[tag],
                "new": target,
                "merged": bool(target) and tags_per_target[target] > 1,
            }
            for tag, target in targets.items()
        ],
    }
    return render(request, "tagset/move.html", context)


def _apply_tagset(
    request: Request, stamp: str, retagging: Retagging, tags: dict[str, str]
) -> HttpResponse:
    """Save the new tagset and map the tags, if the project's tagset still has that stamp."""
    project = request.project

    def edit(recorder: history.Recorder) -> None:
        _expect_stamp(project, stamp)
        tagsets.move(project, recorder, retagging, tags)
        project.tagset_drafts.filter(user=request.user).delete()

    renamed = [f"{old} → {new}" for old, new in tags.items() if old != new]
    name = ", ".join(renamed) if 0 < len(renamed) <= 3 else retagging.new.name
    history.record(request, edit, screen=SCREEN, kind=KIND, name=name)
    messages.success(request, _("The tagset was saved."))
    return redirect("tagset", project.pk)


def _expect_stamp(project: Project, stamp: str) -> None:
    """Raise a ``Conflict`` if the tagset has changed since the page showed it."""
    current_stamp = tagsets.stamp(project)
    if stamp != current_stamp:
        current = " ".join(project.tagset.tags)[:1000]
        raise history.Conflict(project, current=current, override={"stamp": current_stamp})


urlpatterns = [
    path("tagset/", tagset, name="tagset"),
    path("tagset/file/", download, name="tagset-file"),
    path("tagset/moves/<int:draft>/", move, name="tagset-move"),
]
