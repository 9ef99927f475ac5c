"""Forms that describe documents, and that select sentence pairs for export."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from baat.collection.licences import is_shareable
from baat.formats.bitexts.languages import code_of, is_code
from baat.formats.bitexts.units import language_tag
from baat.formats.registry import ContentType, writers
from baat.web.core.pages.forms import FilesField
from baat.web.core.pages.languages import translated
from baat.web.models import Project
from baat.web.parallel.core import catalogue
from baat.web.parallel.core.exporting import Selection
from baat.web.parallel.models import Source

NONE = "-"
"""Stands for an empty domain, genre or licence in a query string."""


def _text_field(label: Any, length: int, datalist: str = "") -> forms.CharField:
    """Return an optional text field. ``datalist`` is the id of an HTML list of suggestions."""
    attributes = {"dir": "auto"}
    if datalist:
        attributes["list"] = datalist
    widget = forms.TextInput(attributes)
    return forms.CharField(label=label, max_length=length, required=False, widget=widget)


class CodeField(forms.CharField):
    """A field for a language code. It also accepts the language's name in English or French."""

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
    """Adds or renames a language."""

    code = CodeField(_("Code"))
    name = _text_field(_("Name"), 100)


class DescriptionForm(forms.Form):
    """The metadata of a document."""

    title = _text_field(_("Title"), 255)
    domain = _text_field(_("Domain"), 100, "domain-values")
    genre = _text_field(_("Genre"), 100, "genre-values")
    origin = _text_field(_("Origin"), 500)
    licence = _text_field(_("Licence"), 100, "licence-values")
    translator = _text_field(_("Translator"), 200)
    status = forms.ChoiceField(label=_("Translation status"), choices=Source.Status.choices)


class CorrectionForm(DescriptionForm):
    """Edits a document of the catalogue. A language field that is left empty changes nothing."""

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
    """Uploads documents in one language."""

    uploads = FilesField(label=_("Files"))
    language = CodeField(_("Language"))

    field_order = ("uploads", "language")


class PairsForm(DocumentsForm):
    """Uploads sentence pairs, in one file or in one file for each language."""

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
    """Return the distinct values of a column, such as ``domain``, in the project's documents."""
    sources = catalogue.sources(project).order_by(column)
    return list(sources.values_list(column, flat=True).distinct())


def _checkboxes(label: Any, **options: Any) -> forms.MultipleChoiceField:
    widget = forms.CheckboxSelectMultiple
    return forms.MultipleChoiceField(label=label, required=False, widget=widget, **options)


class ExportForm(forms.Form):
    """Chooses the pairs to export, and the format of the file."""

    source = forms.ChoiceField(label=_("From"))
    target = forms.ChoiceField(label=_("To"))
    format = forms.ChoiceField(
        label=_("Format"),
        choices=lambda: [
            (format.name, translated(format.title)) for format in writers(ContentType.PAIRS)
        ],
    )
    split = forms.TypedChoiceField(
        label=_("Train, dev and test"),
        choices=[
            ("", _("One file, not split")),
            *((size, f"{100 - 2 * size} / {size} / {size} %") for size in (10, 5, 1)),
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
    domain = _checkboxes(_("Domain"))
    status = _checkboxes(_("Translation status"), choices=Source.Status.choices)
    licence = _checkboxes(_("Licence"))

    def __init__(self, project: Project, data: Any = None) -> None:
        self.project = project
        self.languages = {language.code: language for language in project.languages.order_by("pk")}
        domains = values_of(project, "domain")
        licences = values_of(project, "licence")
        initial: dict[str, Any] = {
            "domain": [domain or NONE for domain in domains],
            "status": Source.Status.values,
            "licence": list(filter(is_shareable, licences)),
        }
        # The project's first two languages are chosen at the start. It may have fewer than two.
        initial.update(zip(("source", "target"), self.languages, strict=False))
        super().__init__(data, initial=initial)
        language_choices = [(code, str(language)) for code, language in self.languages.items()]
        choices = {
            "source": language_choices,
            "target": language_choices,
            "domain": [(name or NONE, name or _("No domain")) for name in domains],
            "licence": [
                (name or NONE, name or _("Unknown: not to be shared")) for name in licences
            ],
        }
        for name, field_choices in choices.items():
            self.fields[name].choices = field_choices  # type: ignore[attr-defined]

    def clean(self) -> None:
        if self.cleaned_data.get("source", "") == self.cleaned_data.get("target"):
            raise ValidationError(_("Choose two different languages."))

    def selection(self) -> Selection:
        """Return the pairs that the valid form selects."""
        values = self.cleaned_data

        def checked_values(name: str) -> list[str]:
            return [*values[name], ""] if NONE in values[name] else values[name]

        return Selection(
            self.project,
            source=self.languages[values["source"]],
            target=self.languages[values["target"]],
            domains=checked_values("domain"),
            statuses=checked_values("status"),
            licences=checked_values("licence"),
            post_edited={"only": True, "without": False}.get(values["drafts"]),
        )


class SourceField(forms.ModelChoiceField):  # type: ignore[type-arg]
    """A list from which to choose one of the project's documents."""

    def __init__(self, project: Project, label: Any, **filters: Any) -> None:
        sources = catalogue.sources(project).filter(**filters)
        super().__init__(sources.select_related("language").order_by("title"), label=label)

    def label_from_instance(self, obj: Source) -> str:
        return f"{obj.title} ({obj.language})"
