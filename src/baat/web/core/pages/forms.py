"""What the screens' forms share."""

from typing import Any

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.forms.renderers import DjangoTemplates
from django.template.loader import get_template
from django.utils.translation import gettext as _

from baat.errors import InputError


class Renderer(DjangoTemplates):
    """``{{ form }}`` gives each field its label, help and errors, as the style sheet expects."""

    form_template_name = "core/form.html"

    def get_template(self, template_name: str) -> Any:
        if template_name == self.form_template_name:
            return get_template(template_name)
        return super().get_template(template_name)


class CorrectionForm(forms.Form):
    """A form that also posts the values that it first showed.

    So only the fields that the person changed are saved, and an old page does not overwrite what
    someone else has changed in the other fields.
    """

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        for field in self.fields.values():
            field.show_hidden_initial = True

    def changes(self) -> dict[str, Any]:
        """Only what the person changed on the page."""
        return {name: self.cleaned_data[name] for name in self.changed_data}


class _MultipleFileInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    """A field for several files. Their total size must be within the limit on uploads."""

    widget = _MultipleFileInput

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {"data-limit": settings.MAX_UPLOAD}

    def clean(self, data: Any, initial: Any = None) -> Any:
        if sum(file.size for file in data or ()) > settings.MAX_UPLOAD:
            raise ValidationError(
                _("Upload at most %s MB at a time.") % (settings.MAX_UPLOAD >> 20)
            )
        return [super(FilesField, self).clean(file) for file in data or [None]]


class DayField(forms.DateField):
    """A date field that uses the browser's calendar, which posts ISO dates in every language."""

    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")


def cleaned(form: forms.Form) -> dict[str, Any]:
    """A form's values. If it is not valid, its first error is raised."""
    if not form.is_valid():
        raise InputError(str(next(iter(form.errors.values()))[0]))
    return dict(form.cleaned_data)
