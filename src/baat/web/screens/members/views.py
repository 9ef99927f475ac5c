"""Who is in a project, and in what role."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _

from baat.web.accounts import teams
from baat.web.core.pages.access import Request, malformed, requires
from baat.web.models import Role, User


class MemberForm(forms.Form):
    person = forms.ModelChoiceField(User.objects.all())
    role = forms.TypedChoiceField(choices=Role.choices, coerce=lambda value: Role(int(value)))
    remove = forms.BooleanField(required=False)


@requires(Role.VIEWER, write=Role.MANAGER)
def members(request: Request) -> HttpResponse:
    """List the members. A POST adds one, changes their role, or removes them."""
    project = request.project
    if request.method == "POST":
        form = MemberForm(request.POST)
        if not form.is_valid():
            raise malformed()
        role = None if form.cleaned_data["remove"] else form.cleaned_data["role"]
        teams.set_role(project, request.user, form.cleaned_data["person"], role)
        messages.success(request, _("The members were saved."))
        return redirect("members", project.pk) if project.role_of(request.user) else redirect("/")
    others = User.objects.filter(is_active=True).exclude(memberships__project=project)
    context = {
        "members": project.memberships.select_related("user").order_by("-role", "user__username"),
        "others": others.order_by("username"),
        "roles": Role.choices,
        "usual": Role.ANNOTATOR.value,
    }
    return render(request, "members/members.html", context)


urlpatterns = [path("members/", members, name="members")]
