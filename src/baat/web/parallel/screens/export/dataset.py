"""Downloading the selected sentence pairs as a data set."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace

from django.http import HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from baat.corpus import Bitext
from baat.errors import InputError, without_notes
from baat.sharing.publishing import Credit, Dataset, Part
from baat.web.core.pages import datasets
from baat.web.core.pages.access import Request, requires
from baat.web.models import Role
from baat.web.parallel.core import catalogue, exporting
from baat.web.parallel.core.forms import ExportForm
from baat.web.parallel.models import Source

DEFAULT_PERCENT = 10


@requires(Role.VIEWER)
@require_GET
def dataset(request: Request) -> HttpResponseBase:
    """The query string has the fields of the export form, which choose the pairs."""
    export_form = ExportForm(request.project, request.GET or None)
    if not export_form.is_valid():
        return render(request, "export/export.html", {"form": export_form})
    form = datasets.DatasetForm(request)

    def make() -> Dataset:
        selection = export_form.selection()
        percent = export_form.cleaned_data["split"] or DEFAULT_PERCENT
        parts = _parts(selection, percent, form.cleaned_data["reviewed"])
        if not parts:
            raise InputError(_("No pair matches. Check the languages and the licences."))
        return form.dataset(parts, remarks=_remarks(selection))

    return datasets.page(request, form, make)


def _parts(selection: exporting.Selection, percent: int, reviewed: bool) -> list[Part]:
    """The pairs by document and split. A pair is in the same split as in any other export."""
    splits = exporting.splits(selection.project, percent)
    groups = defaultdict(list)
    for pivot, first, second, documents in selection.rows_with_documents():
        if pivot in splits:  # Otherwise it was added just now.
            groups[documents, splits[pivot]].append((first, second))
    sources = selection.project.sources.in_bulk()
    used = {document for documents, _split in groups for document in documents}
    aligned = {pk for pk in used if not reviewed and _is_aligner_output(sources[pk], selection)}
    parts = []
    for (documents, split), pairs in groups.items():
        firsts, seconds = zip(*pairs, strict=True)
        # The library takes a pair that has any confidence for a guess.
        confidence = [0.0] * len(pairs) if aligned.issuperset(documents) else None
        credits = [_credit(sources[document]) for document in dict.fromkeys(documents)]
        parts.append(Part(Bitext(firsts, seconds, selection.codes, confidence), credits, split))
    return parts


def _is_aligner_output(source: Source, selection: exporting.Selection) -> bool:
    """Whether it is a file of these pairs with confidences. The database does not keep those."""
    if {source.language, source.target} != {selection.source, selection.target}:
        return False
    with suppress(InputError), without_notes():  # A restored workspace may lack the file.
        return catalogue.read_pairs(source).confidence is not None
    return False


def _credit(source: Source) -> Credit:
    translator = f"Translator: {source.translator}" if source.translator else ""
    return Credit(
        source.title, source.licence, ". ".join(filter(None, [source.origin, translator]))
    )


def _remarks(selection: exporting.Selection) -> list[str]:
    """Lines for the data card, which is in English."""
    if selection.post_edited is False or not (
        count := replace(selection, post_edited=True).count()
    ):
        return []
    return [f"Pairs that began as a machine draft, and were accepted by a person: {count:,}."]
