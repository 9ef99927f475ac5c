"""The page that makes the project's spelling checker in a background job, and downloads it."""

import io
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET, require_http_methods

from baat.sharing.speller.saving import bcp47
from baat.web.core.background import jobs
from baat.web.core.pages import uploads
from baat.web.core.pages.access import Request, requires
from baat.web.models import Project, Role
from baat.web.parallel.core import catalogue, spelling

TASK = "make_speller"
MAX_SHOWN = 500
"""How many of the words that were left out are listed on the page."""
MAX_LIST_LENGTH = 200_000
REASONS = {
    "typo": _("Likely typo"),
    "diacritics": _("Other diacritics"),
    "foreign": _("Foreign word"),
    "rejected": _("Never accepted"),
}


class _WordsField(forms.CharField):
    """Words with spaces or line breaks between them."""

    widget = forms.Textarea({"rows": 3, "dir": "auto", "class": "language", "spellcheck": "false"})

    def __init__(self, label: Any) -> None:
        super().__init__(label=label, required=False, max_length=MAX_LIST_LENGTH)

    def prepare_value(self, value: Any) -> Any:
        return " ".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return str(super().clean(value)).split()


class _RowsField(forms.TypedMultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def __init__(self, label: Any, help_text: Any = "") -> None:
        super().__init__(label=label, help_text=help_text, coerce=int, required=False)


class SpellerForm(forms.Form):
    """The arguments of ``spelling.make``. It starts with those that were used last."""

    language = forms.CharField(
        label=_("Language"),
        max_length=100,
        widget=forms.TextInput({"placeholder": _("Such as wo or Wolof")}),
    )
    documents = _RowsField(_("Texts that are well spelled"))
    sources = _RowsField(
        _("Documents of the catalogue that are well spelled"),
        _("Only their sentences in this language are used. Leave out those still to proofread."),
    )
    accept = _WordsField(_("Words always to accept"))
    reject = _WordsField(_("Words never to accept"))

    def __init__(self, request: Request) -> None:
        project = request.project
        rows = {
            "documents": project.documents.filter(ready=True, removed=False),
            "sources": catalogue.sources(project),
        }
        last = project.jobs.filter(task=TASK).last()
        initial = last.arguments if last else {"documents": [row.pk for row in rows["documents"]]}
        super().__init__(request.POST if request.method == "POST" else None, initial=initial)
        for name, choices in rows.items():
            field: Any = self.fields[name]
            field.choices = [(row.pk, str(row)) for row in choices.order_by("pk")]
            if not field.choices:
                field.widget = forms.MultipleHiddenInput()
                self.initial = {**self.initial, name: []}

    def clean_language(self) -> str:
        if code := bcp47(self.cleaned_data["language"]):
            return code
        raise ValidationError(_("baat does not know this name. Give the language's code."))

    def clean(self) -> None:
        if not self.errors and not self.cleaned_data["documents"] + self.cleaned_data["sources"]:
            raise ValidationError(_("Choose at least one text."))


@jobs.task(_("Making the spelling checker"), shown_on=["speller"])
def make_speller(project: Project, **arguments: Any) -> None:
    spelling.make(project, **arguments)


@requires(Role.VIEWER, Role.MANAGER)
@require_http_methods(["GET", "POST"])
def page(request: Request) -> HttpResponse:
    project, form = request.project, SpellerForm(request)
    if form.is_valid():
        jobs.enqueue(project, TASK, form.cleaned_data["language"], 0, **form.cleaned_data)
        return redirect("speller", project.pk)
    checker = spelling.of_project(project)
    left_out = checker.left_out[:MAX_SHOWN] if checker else []
    context = {
        "form": form,
        "checker": checker,
        "last": jobs.last_done(project, TASK),
        "left_out": [(outlier, REASONS[outlier.reason]) for outlier in left_out],
        "busy": jobs.is_busy(project, task=TASK),
    }
    return render(request, "downloads/speller.html", context)


@requires(Role.VIEWER)
@require_GET
def download(request: Request, extension: str) -> HttpResponseBase:
    checker = spelling.of_project(request.project)
    if not checker or extension not in ("oxt", "zip"):
        raise Http404
    name = f"{checker.language}.{extension}"
    content = uploads.written(name, checker.save)
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=name)
