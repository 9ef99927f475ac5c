"""The list of projects, and making a new one."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET

from baat.corpus import Tagset
from baat.web.core.pages.access import Request, administrator, signed_in
from baat.web.models import Project, Role

FROM_GOLD = "gold"
"""The choice to take the tagset from the first tagged text."""
OWN = "own"
"""The choice to define the tagset on the Tagset screen."""


class ProjectForm(forms.Form):
    name = forms.CharField(
        label=_("Language"),
        max_length=100,
        help_text=_("Its name, as you would like the project to be called."),
        widget=forms.TextInput({"dir": "auto", "autofocus": True}),
    )
    tagset = forms.ChoiceField(
        label=_("Tags"),
        help_text=_("You can change them later."),
        initial="upos",
        widget=forms.RadioSelect,
        choices=[
            ("upos", _("The 17 universal parts of speech (recommended)")),
            (FROM_GOLD, _("Those in a tagged text that I will add")),
            (OWN, _("Another tagset, which I will choose, upload or write")),
        ],
    )


@signed_in
@require_GET
def projects(request: Request) -> HttpResponse:
    visible = managed = Project.objects.order_by("name")
    if not request.user.is_superuser:
        visible = visible.filter(memberships__user=request.user)
        managed = managed.filter(memberships__user=request.user, memberships__role=Role.MANAGER)
    context = {
        "projects": visible.filter(deleted=None),
        "deleted": managed.exclude(deleted=None),
        "form": ProjectForm(),
    }
    return render(request, "projects/list.html", context)


@administrator
def new(request: Request) -> HttpResponse:
    form = ProjectForm(request.POST or None)
    if not form.is_valid():
        return render(request, "projects/new.html", {"form": form})
    project = Project(name=form.cleaned_data["name"])
    choice = form.cleaned_data["tagset"]
    if choice != FROM_GOLD:
        project.tagset = Tagset.built_in("upos")
    project.save()
    project.memberships.create(user=request.user, role=Role.MANAGER)
    return redirect("tagset" if choice == OWN else "home", project.pk)


urlpatterns = [path("", projects, name="projects"), path("new/", new, name="new-project")]
