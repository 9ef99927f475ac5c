"""The screen that exports the sentence pairs of two languages."""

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
from baat.web.parallel.screens.export.dataset import dataset


@requires(Role.VIEWER)
@require_GET
def export(request: Request) -> HttpResponseBase:
    """Show the export form, or send the file if the form was submitted."""
    form = ExportForm(request.project, request.GET or None)
    if form.is_valid():
        try:
            return _download(form)
        except InputError as error:
            form.add_error(None, capfirst(translated(error)))
    return render(request, "export/export.html", {"form": form})


def _download(form: ExportForm) -> HttpResponseBase:
    selection = form.selection()
    format = form.cleaned_data["format"]
    percent = form.cleaned_data["split"]
    if not selection.exists():
        raise InputError(_("No pair matches. Check the languages and the licences."))
    if percent:
        chunks = exporting.render_split(selection, format, percent)
        suffix = "zip"
    else:
        chunks = exporting.render_whole(selection, format)
        suffix = exporting.suffix(format)
    # Render the first chunk before the response starts, so that an error can still be shown.
    first_chunk = next(chunks, b"")
    name_parts = [selection.project.name, *selection.codes]
    if selection.post_edited:
        name_parts.append(_("post-edited"))
    if not all(map(is_shareable, selection.licences or ())):
        name_parts.append(_("not-to-share"))
    headers = attachment(f"{'-'.join(name_parts)}.{suffix}")
    return StreamingHttpResponse(
        chain([first_chunk], chunks), "application/octet-stream", headers=headers
    )


@requires(Role.VIEWER)
@require_GET
def count(request: Request) -> HttpResponse:
    """Return the number of pairs that the export form selects, as JSON."""
    form = ExportForm(request.project, request.GET)
    cleaned(form)  # This raises an error if the form is not valid.
    return JsonResponse({"pairs": form.selection().count()})


urlpatterns = [
    path("export/", export, name="export-pairs"),
    path("export/dataset/", dataset, name="export-dataset"),
    path("api/parallel/selected", count, name="api-selected"),
]
