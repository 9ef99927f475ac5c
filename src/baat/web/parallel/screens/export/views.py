"""Taking the pairs of two languages away."""

from itertools import chain

from django.http import HttpResponse, HttpResponseBase, JsonResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from baat.collection.licences import is_shareable
from baat.errors import InputError
from baat.web.core.pages.access import Request, requires
from baat.web.core.pages.forms import cleaned
from baat.web.core.pages.languages import translated
from baat.web.core.pages.uploads import attachment
from baat.web.models import Role
from baat.web.parallel.core import exporting
from baat.web.parallel.core.forms import ExportForm


@requires(Role.VIEWER)
@require_GET
def export(request: Request) -> HttpResponseBase:
    form = ExportForm(request.project, request.GET or None)
    if form.is_valid():
        try:
            return _download(form)
        except InputError as error:
            form.add_error(None, capfirst(translated(error)))
    return render(request, "export/export.html", {"form": form})


def _download(form: ExportForm) -> HttpResponseBase:
    selection = form.selection()
    format, percent = form.cleaned_data["format"], form.cleaned_data["split"]
    if not selection.exists():
        raise InputError(_("No pair matches. Check the languages and the licences."))
    if percent:
        pieces, suffix = exporting.in_parts(selection, format, percent), "zip"
    else:
        pieces, suffix = exporting.whole(selection, format), exporting.suffix(format)
    first = next(pieces, b"")  # While a refusal can still be shown.
    words = [selection.project.name, *selection.codes]
    if selection.post_edited:
        words.append(_("post-edited"))
    if not all(map(is_shareable, selection.licences or ())):
        words.append(_("not-to-share"))
    headers = attachment(f"{'-'.join(words)}.{suffix}")
    return StreamingHttpResponse(
        chain([first], pieces), "application/octet-stream", headers=headers
    )


@requires(Role.VIEWER)
@require_GET
def count(request: Request) -> HttpResponse:
    cleaned(form := ExportForm(request.project, request.GET))
    return JsonResponse({"pairs": form.selection().count()})


urlpatterns = [
    path("export/", export, name="export-pairs"),
    path("api/parallel/selected", count, name="api-selected"),
]
