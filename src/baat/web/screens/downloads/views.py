"""The Download screen: exporting the corpus and the tagger."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import IO

from django.contrib import messages
from django.db.models import Q
from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET

from baat import formats
from baat.corpus import Corpus
from baat.corpus.tagsets.levels import with_only_level
from baat.errors import InputError
from baat.formats.registry import CORPORA, ContentType, Format, names, writers
from baat.web.core.pages import uploads
from baat.web.core.pages.access import Request, malformed, requires
from baat.web.core.pages.languages import translated
from baat.web.core.project import corpora, taggers
from baat.web.core.project.editing import Editor
from baat.web.core.project.visibility import Visibility
from baat.web.models import TAG_LINE, Document, Role
from baat.web.screens.downloads import speller
from baat.web.screens.downloads.dataset import dataset

VERSE_FORMATS = names(writers(ContentType.VERSES))
ONE_TAG_FORMATS = ("columns", "slash", "underscore", "preannotated")
UNTAGGED_FORMATS = ("tokens", "text", *VERSE_FORMATS)
SCOPES = {
    "gold": "gold",
    "training": "training",
    "sample": "held-out",
    "mixed": "gold",
    "all": "unreviewed",
}
"""Which sentences can be asked for, and the word for them in the file's name."""


def _formats() -> dict[str, Format]:
    """Every format in which the library writes a corpus, the most used ones first."""
    offered = writers(*CORPORA)
    offered.sort(key=lambda format: format.name not in ("conllu", "csv", "columns"))
    return {format.name: format for format in offered}


@requires(Role.VIEWER)
@require_GET
def downloads(request: Request) -> HttpResponse:
    project = request.project
    verses = project.sentences.filter(reviewed=True, document__kind=Document.Kind.BIBLE)
    unavailable = [] if verses.exists() else [*VERSE_FORMATS]
    if TAG_LINE not in project.lines and not project.sentences.filter(reviewed=True).exists():
        unavailable += ONE_TAG_FORMATS
    context = {
        "formats": [
            (name, translated(format.title))
            for name, format in _formats().items()
            if name not in unavailable
        ],
        "totals": corpora.totals(project.sentences, corpora.is_gold(project)),
        "sample": corpora.totals(project.sentences.filter(held_out=True), corpora.is_gold(project)),
        "tagger": project.latest_model,
        "tagger_status": taggers.status(project, hurry=True),
        "blind": Visibility(Editor.of(request)).blind_sentences().count(),
    }
    return render(request, "downloads/downloads.html", context)


@requires(Role.VIEWER)
@require_GET
def corpus(request: Request) -> HttpResponseBase:
    """Download the sentences of a ``scope`` in a ``format``. Both are in the query string."""
    project = request.project
    format = request.GET.get("format", "conllu")
    scope = request.GET.get("scope", "gold")
    has_only_tags = format in ONE_TAG_FORMATS
    gold = project.sentences.filter(Q(reviewed=True) if has_only_tags else corpora.is_gold(project))
    if format not in _formats() or scope not in SCOPES:
        raise malformed()
    cannot_mark_sample = format not in ("conllu", *UNTAGGED_FORMATS)
    if scope == "gold" and cannot_mark_sample and gold.filter(held_out=True).exists():
        scope = "training"  # Otherwise someone might train on the held-out sample by mistake.
    guesses = scope == "all"
    if guesses:
        sentences = project.sentences.exclude(
            pk__in=Visibility(Editor.of(request)).blind_sentences()
        )
    elif scope in ("training", "sample"):
        sentences = gold.filter(held_out=scope == "sample")
    else:
        sentences = gold
    if format in VERSE_FORMATS:
        sentences = sentences.filter(document__kind=Document.Kind.BIBLE)
    try:
        if not sentences.exists():
            if gold.exists():
                raise InputError(str(_("None of these sentences has been reviewed yet.")))
            raise InputError(str(_("No sentence has been reviewed yet.")))
        if guesses and format != "conllu":
            raise InputError(str(_("Only CoNLL-U can mark which tags are unreviewed.")))
        batches = corpora.export(project, sentences, guesses=guesses)
        if has_only_tags:  # Write the project's tag, and not another column.
            batches = (with_only_level(batch, project.tagset.layer) for batch in batches)
        file = _temporary_file(_encoded(batches, _formats()[format]))
    except InputError as error:
        messages.error(request, translated(error))
        return redirect("downloads", project.pk)
    name = f"{project.name}-{SCOPES[scope]}{_formats()[format].extensions[0]}"
    is_binary = _formats()[format].binary
    content_type = "application/octet-stream" if is_binary else "text/plain; charset=utf-8"
    name = uploads.safe_name(name)
    return FileResponse(file, as_attachment=True, filename=name, content_type=content_type)


def _encoded(batches: Iterable[Corpus], format: Format) -> Iterator[bytes]:
    if not format.binary:
        yield from map(str.encode, formats.render(batches, format.name))
        return
    name = f"corpus{format.extensions[0]}"
    yield uploads.written(name, lambda path: formats.write(batches, path, format.name))


def _temporary_file(pieces: Iterable[bytes]) -> IO[bytes]:
    """Write the whole export before any of it is sent, since the last sentence may still fail."""
    with ExitStack() as on_failure:
        file = on_failure.enter_context(tempfile.TemporaryFile())
        file.writelines(pieces)
        file.seek(0)
        on_failure.pop_all()
    return file


@requires(Role.VIEWER)
@require_GET
def tagger(request: Request) -> HttpResponseBase:
    """Download the tagger. If it is out of date, the query string must have ``older``."""
    project = request.project
    status = taggers.status(project, hurry=True)
    version = project.latest_model
    # A tagger that an earlier release trained has no stamp, and may be up to date.
    has_no_stamp = version and not version.bootstrapped and not version.stamp
    stale = status.behind and not has_no_stamp and "older" not in request.GET
    if stale or Visibility(Editor.of(request)).blind_sentences().exists():
        return redirect("downloads", project.pk)  # That page gives the reason.
    if not version or not status.version:
        raise Http404
    return uploads.file_response(version.path, f"{project.name}.baat")


urlpatterns = [
    path("download/", downloads, name="downloads"),
    path("download/corpus/", corpus, name="download-corpus"),
    path("download/dataset/", dataset, name="download-dataset"),
    path("download/speller/", speller.page, name="speller"),
    path("download/speller/<slug:extension>/", speller.download, name="download-speller"),
    path("download/tagger/", tagger, name="download-tagger"),
]
