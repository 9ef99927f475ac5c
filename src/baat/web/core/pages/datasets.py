"""The page that downloads a data set. Tagged text and sentence pairs both use it."""

from collections.abc import Callable, Sequence
from tempfile import SpooledTemporaryFile
from typing import Any

from django import forms
from django.http import FileResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from baat.collection.licences import COMMON
from baat.errors import InputError
from baat.sharing.publishing import Dataset, Part, build_dataset
from baat.web.core.pages import uploads
from baat.web.core.pages.access import Request
from baat.web.core.pages.languages import translated

PREFIX = "dataset"
MAX_IN_MEMORY = 1 << 24


class DatasetForm(forms.Form):
    """What ``baat.publish`` asks for. Its fields are in the query string, after ``PREFIX``."""

    name = forms.CharField(
        label=_("Title"), max_length=100, widget=forms.TextInput({"dir": "auto"})
    )
    licence = forms.ChoiceField(
        label=_("Licence"),
        choices=[("", _("The strictest licence of the texts")), *zip(COMMON, COMMON, strict=True)],
        required=False,
        help_text=_(
            "By choosing one, you say that you have the right to share any chosen text whose "
            "licence is unknown."
        ),
    )
    credits = forms.CharField(
        label=_("Who made it"),
        max_length=2000,
        required=False,
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
        help_text=_("One person or group on each line."),
    )
    reviewed = forms.BooleanField(
        label=_("People have checked all of it, including the files that were imported"),
        required=False,
    )

    def __init__(self, request: Request) -> None:
        is_sent = f"{PREFIX}-name" in request.GET
        initial = {"name": request.project.name}
        super().__init__(request.GET if is_sent else None, initial=initial, prefix=PREFIX)

    def dataset(self, parts: Sequence[Part], **options: Any) -> Dataset:
        """Make the data set that the valid form describes. ``options`` override the form."""
        values = self.cleaned_data
        chosen = {
            "licence": values["licence"],
            "credits": list(filter(str.strip, values["credits"].splitlines())),
            "reviewed": values["reviewed"],
        }
        return build_dataset(parts, values["name"], **chosen | options)


def page(request: Request, form: DatasetForm, make: Callable[[], Dataset]) -> HttpResponseBase:
    """Send the data set as a zip if the form is filled in, and otherwise show the form."""
    if form.is_valid():
        try:
            dataset = make()
        except InputError as error:
            form.add_error(None, capfirst(translated(error)))
        else:
            file = SpooledTemporaryFile(MAX_IN_MEMORY)  # noqa: SIM115 (The response closes it.)
            dataset.write_zip(file)
            file.seek(0)
            name = uploads.safe_name(f"{dataset.name}.zip")
            return FileResponse(file, as_attachment=True, filename=name)
    # The rest of the query string says what to publish, so the form sends it again.
    kept = [
        (name, value)
        for name, values in request.GET.lists()
        for value in values
        if not name.startswith(PREFIX)
    ]
    return render(request, "core/dataset.html", {"form": form, "kept": kept})
