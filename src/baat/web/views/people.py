"""Accounts: the administrator's list, one's own password, and ceasing to work alone."""

from django import forms
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.forms import PasswordChangeForm
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from baat.errors import InputError
from baat.web import accounts, teams
from baat.web.access import Request, administrator, malformed, refusal, signed_in
from baat.web.models import User
from baat.web.views.entry import AccountForm


class PersonForm(forms.ModelForm):  # type: ignore[type-arg]
    username = auth.forms.UsernameField(
        label=gettext_lazy("Name to sign in with"),
        help_text=gettext_lazy("Letters and digits, without spaces."),
        max_length=150,
    )

    class Meta:
        model = User
        fields = ("username",)

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        if name.casefold() in map(str.casefold, User.objects.values_list("username", flat=True)):
            raise forms.ValidationError(_("Someone already has that name."))
        return name


@administrator
def people(request: Request) -> HttpResponse:
    form = PersonForm(request.POST or None)
    if form.is_valid():
        return _hand_over(request, form.instance, teams.new_password(form.instance))
    everyone = User.objects.order_by("-is_active", "username")
    return render(request, "baat/people/list.html", {"form": form, "people": everyone})


@administrator
@require_POST
def change(request: Request, person: int) -> HttpResponse:
    action = request.POST.get("action")
    with teams.administering(request.user):
        user = get_object_or_404(User, pk=person)
        if user == request.user:
            raise InputError(_("Another administrator must do that to your account."))
        if action == "reset":
            User.objects.filter(pk=user.pk).update(is_active=True)
            return _hand_over(request, user, teams.new_password(user))
        if action == "deactivate":
            for project in teams.deactivate(user, request.user):
                messages.info(request, _("You now manage %s, in their place.") % project.name)
        elif action in ("promote", "demote"):
            User.objects.filter(pk=user.pk).update(is_superuser=action == "promote")
        else:
            raise malformed()
    messages.success(request, _("The account of %s was changed.") % user.username)
    return redirect("people")


def _hand_over(request: Request, user: User, password: str) -> HttpResponse:
    """No redirect: the password would have to be kept somewhere for the next page."""
    return render(request, "baat/people/hand-over.html", {"person": user, "password": password})


@signed_in
def password(request: Request) -> HttpResponse:
    form = PasswordChangeForm(request.user, request.POST or None)
    who = request.user.username, request.META.get("REMOTE_ADDR", "")
    if form.is_bound and not accounts.may_try(*who):
        message = _("There were too many attempts. Try again in a quarter of an hour.")
        return refusal(request, message, 429)
    if form.is_bound and "old_password" not in form.errors:
        accounts.forgive(*who)
    if not form.is_valid():
        return render(request, "baat/people/password.html", {"form": form})
    auth.update_session_auth_hash(request, form.save())
    messages.success(request, _("Your password was changed."))
    return redirect("projects")


class OwnerForm(AccountForm):
    def clean_username(self) -> str:
        """Django's check would find the owner's own name taken."""
        name: str = self.cleaned_data["username"]
        return name if name == self.instance.username else super().clean_username()


@administrator
def share(request: Request) -> HttpResponse:
    """The secret link stands in for the old password, so a forgotten one is replaced here too."""
    if not settings.WORKSPACE.alone:
        raise Http404
    form = OwnerForm(request.POST or None, instance=User.objects.get(pk=request.user.pk))
    if form.is_valid():
        auth.login(request, owner := form.save())
        auth.update_session_auth_hash(request, owner)
        accounts.unblock(owner.username)
        messages.success(request, _("Your name and password were saved."))
        return redirect("share")
    context = {"form": form, "folder": settings.WORKSPACE.path}
    return render(request, "baat/people/share.html", context)


urlpatterns = [
    path("accounts/", people, name="people"),
    path("accounts/<int:person>/", change, name="person"),
    path("password/", password, name="password"),
    path("share/", share, name="share"),
]
