"""The Settings screen: a project's name and orthography, and deleting or restoring it."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from baat.text.letters import normalise_letter_entries
from baat.web.core.changes import history
from baat.web.core.pages.access import Request, requires
from baat.web.core.pages.forms import CorrectionForm
from baat.web.core.project import lines
from baat.web.models import Project, Role


class SettingsForm(CorrectionForm):
    name = forms.CharField(label=_("Name"), max_length=100, widget=forms.TextInput({"dir": "auto"}))
    lines = forms.MultipleChoiceField(
        label=_("Lines under each word in Review"),
        help_text=_(
            "A sentence is reviewed when all these lines are filled. "
            "A line that you turn off keeps its content."
        ),
        choices=list(lines.NAMES.items()),
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    direction = forms.ChoiceField(
        label=_("Direction of writing"),
        choices=[("ltr", _("Left to right")), ("rtl", _("Right to left"))],
    )
    letters = forms.CharField(
        label=_("Special letters"),
        help_text=_("Offered wherever you type the language. Put spaces between them."),
        max_length=500,
        required=False,
        widget=forms.TextInput({"class": "language"}),
    )
    marks = forms.CharField(
        label=_("Marks that are letters or tone"),
        help_text=_(
            "Punctuation that belongs to words in your spelling, such as = : ! with spaces "
            "between. Type a: if a mark only follows a letter, and !a if it only comes before one. "
            "Texts that were added before keep their words as they are. To divide one again, "
            "remove it and add its file again; its tags are not carried over."
        ),
        max_length=200,
        required=False,
        widget=forms.TextInput({"class": "language", "dir": "ltr"}),
    )
    alphabet = forms.CharField(
        label=_("Alphabet"),
        help_text=_("The letters in the order of the dictionary, such as: a b ɓ c d e ɛ n ny ŋ"),
        max_length=2000,
        required=False,
        widget=forms.TextInput({"class": "language", "dir": "auto"}),
    )
    held_out_percent = forms.IntegerField(
        label=_("Sample for measuring accuracy (%)"),
        help_text=_(
            "This share of the sentences that you add from now on is shown without suggestions, "
            "and never trained on."
        ),
        min_value=0,
        max_value=50,
    )

    def clean_lines(self) -> list[str]:
        if not self.cleaned_data["lines"] and "lines" in self.changed_data:
            raise forms.ValidationError(_("Choose at least one line."))
        return lines.in_order(self.cleaned_data["lines"])


@requires(Role.MANAGER)
def settings(request: Request) -> HttpResponse:
    project = request.project
    initial = {name: getattr(project, name) for name in SettingsForm.base_fields}
    lists = {"letters": " ".join(project.letters), "marks": " ".join(project.marks)}
    form = SettingsForm(request.POST or None, initial=initial | lists)
    if not form.is_valid():
        return render(request, "settings/settings.html", {"form": form})
    values = form.cleaned_data | {"letters": form.cleaned_data["letters"].split()}
    values["marks"] = list(normalise_letter_entries(values["marks"]))
    values = {name: values[name] for name in form.changes()}
    history.record(
        request,
        lambda recorder: recorder.save(project, **values),
        screen="settings",
        kind="settings",
    )
    messages.success(request, _("The settings were saved."))
    return redirect("settings", project.pk)


@requires(Role.MANAGER)
@require_POST
def delete(request: Request) -> HttpResponse:
    Project.objects.filter(pk=request.project.pk).update(deleted=timezone.now())
    messages.success(request, _("%s was deleted. You can restore it below.") % request.project.name)
    return redirect("projects")


@requires(Role.MANAGER, deleted=True)
@require_POST
def restore(request: Request) -> HttpResponse:
    Project.objects.filter(pk=request.project.pk).update(deleted=None)
    return redirect("home", request.project.pk)


urlpatterns = [
    path("settings/", settings, name="settings"),
    path("delete/", delete, name="delete-project"),
    path("restore/", restore, name="restore-project"),
]
