"""Describing documents, and choosing among them."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from baat.collection.licences import is_shareable
from baat.formats.bitexts.languages import code_of, is_code
from baat.formats.bitexts.units import language_tag
from baat.formats.registry import Holds, writers
from baat.web.core.pages.forms import FilesField
from baat.web.core.pages.languages import translated
from baat.web.models import Project
from baat.web.parallel.core import catalogue
from baat.web.parallel.core.exporting import Selection
from baat.web.parallel.models import Source

NONE = "-"
"""In a query string, a value that was left empty."""


def _text(label: Any, length: int, choices: str = "", **options: Any) -> forms.CharField:
    widget = forms.TextInput({"dir": "auto"} | ({"list": choices} if choices else {}))
    return forms.CharField(label=label, max_length=length, required=False, widget=widget, **options)


class CodeField(forms.CharField):
    """Takes a language's code, or its name in English or French. Gives the code."""

    def __init__(self, label: Any, *, required: bool = True) -> None:
        widget = forms.TextInput({"list": "codes", "placeholder": _("Such as wo or Wolof")})
        super().__init__(label=label, required=required, max_length=100, widget=widget)

    def clean(self, value: Any) -> str:
        text: str = super().clean(value)
        if not text or is_code(text):
            return language_tag(text)
        if code := code_of(text):
            return code
        message = _("baat does not know the language %s. Give a code, such as fr, wo or ff-Adlm.")
        raise ValidationError(message % text)


class LanguageForm(forms.Form):
    code = CodeField(_("Code"))
    name = _text(_("Name"), 100)


class DescriptionForm(forms.Form):
    title = _text(_("Title"), 255)
    domain = _text(_("Domain"), 100, "domain-values")
    genre = _text(_("Genre"), 100, "genre-values")
    origin = _text(_("Origin"), 500)
    licence = _text(_("Licence"), 100, "licence-values")
    translator = _text(_("Translator"), 200)
    status = forms.ChoiceField(label=_("Translation status"), choices=Source.Status.choices)


class CorrectionForm(DescriptionForm):
    """For a document that is in the catalogue. A language that is left empty stays as it is."""

    language = CodeField(_("Language"), required=False)
    target = CodeField(_("Second language"), required=False)

    field_order = ("title", "language", "target")

    def __init__(self, source: Source, data: Any = None) -> None:
        super().__init__(data, initial=source.state() | {"language": source.language.code})
        if source.target:
            self.initial["target"] = source.target.code
        else:
            del self.fields["target"]


class DocumentsForm(DescriptionForm):
    uploads = FilesField(label=_("Files"))
    language = CodeField(_("Language"))

    field_order = ("uploads", "language")


class PairsForm(DocumentsForm):
    target = CodeField(_("Second language"))
    second = FilesField(label=_("Second language's file, if it has one"), required=False)
    tie = forms.BooleanField(
        label=_("Add translations to identical sentences in the corpus"),
        initial=True,
        required=False,
    )

    field_order = ("uploads", "second", "language", "target")  # type: ignore[assignment]

    def clean(self) -> None:
        values = self.cleaned_data
        values["second"] = list(filter(None, values.get("second", ())))
        if values.get("target", "") == values.get("language"):
            raise ValidationError(_("Choose two different languages."))
        if values["second"] and len(values["second"] + values.get("uploads", [])) != 2:
            raise ValidationError(_("Give one file for each language."))


def values_of(project: Project, column: str) -> list[str]:
    found = catalogue.sources(project).order_by(column)
    return list(found.values_list(column, flat=True).distinct())


def _ticks(label: Any, **options: Any) -> forms.MultipleChoiceField:
    widget = forms.CheckboxSelectMultiple
    return forms.MultipleChoiceField(label=label, required=False, widget=widget, **options)


class ExportForm(forms.Form):
    source = forms.ChoiceField(label=_("From"))
    target = forms.ChoiceField(label=_("To"))
    format = forms.ChoiceField(
        label=_("Format"),
        choices=lambda: [
            (format.name, translated(format.title)) for format in writers(Holds.PAIRS)
        ],
    )
    split = forms.TypedChoiceField(
        label=_("Train, dev and test"),
        choices=[
            ("", _("One file, not split")),
            *((it, f"{100 - 2 * it} / {it} / {it} %") for it in (10, 5, 1)),
        ],
        coerce=int,
        required=False,
    )
    drafts = forms.ChoiceField(
        label=_("Pairs from machine drafts"),
        choices=[
            ("", _("Include them")),
            ("without", _("Leave them out")),
            ("only", _("Only those")),
        ],
        required=False,
    )
    domain = _ticks(_("Domain"))
    status = _ticks(_("Translation status"), choices=Source.Status.choices)
    licence = _ticks(_("Licence"))

    def __init__(self, project: Project, data: Any = None) -> None:
        self.project = project
        self.languages = {it.code: it for it in project.languages.order_by("pk")}
        domains, licences = values_of(project, "domain"), values_of(project, "licence")
        initial: dict[str, Any] = {
            "domain": [it or NONE for it in domains],
            "status": Source.Status.values,
            "licence": list(filter(is_shareable, licences)),
        }
        super().__init__(data, initial=initial | dict(zip(("source", "target"), self.languages)))  # noqa: B905
        named = [(code, str(it)) for code, it in self.languages.items()]
        choices = {
            "source": named,
            "target": named,
            "domain": [(it or NONE, it or _("No domain")) for it in domains],
            "licence": [(it or NONE, it or _("Unknown: not to be shared")) for it in licences],
        }
        for name, listed in choices.items():
            self.fields[name].choices = listed  # type: ignore[attr-defined]

    def clean(self) -> None:
        if self.cleaned_data.get("source", "") == self.cleaned_data.get("target"):
            raise ValidationError(_("Choose two different languages."))

    def selection(self) -> Selection:
        values = self.cleaned_data
        domains, statuses, licences = (
            [*values[name], *[""] * (NONE in values[name])]
            for name in ("domain", "status", "licence")
        )
        sides = self.languages[values["source"]], self.languages[values["target"]]
        post_edited = {"only": True, "without": False}.get(values["drafts"])
        return Selection(self.project, *sides, domains, statuses, licences, post_edited)


class SourceField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def __init__(self, project: Project, label: Any, **filters: Any) -> None:
        found = catalogue.sources(project).filter(**filters)
        super().__init__(found.select_related("language").order_by("title"), label=label)

    def label_from_instance(self, obj: Source) -> str:
        return f"{obj.title} ({obj.language})"
