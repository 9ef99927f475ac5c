"""Signing in and out."""

from django import forms
from django.conf import settings
from django.contrib import auth
from django.contrib.auth.forms import AuthenticationForm, BaseUserCreationForm, UsernameField
from django.contrib.auth.views import LogoutView
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.crypto import constant_time_compare
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_GET

from baat.web import accounts
from baat.web.access import public
from baat.web.models import User


class NameForm(forms.ModelForm):  # type: ignore[type-arg]
    """The name of a new account, or with an ``instance`` a new name for that account."""

    username = UsernameField(
        label=gettext_lazy("Name to sign in with"),
        help_text=gettext_lazy("Letters and digits, without spaces."),
        max_length=150,
    )

    class Meta:
        model = User
        fields = ("username",)

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        others = User.objects.exclude(pk=self.instance.pk).values_list("username", flat=True)
        if name.casefold() in map(str.casefold, others):
            raise forms.ValidationError(_("Someone already has that name."))
        return name


class AccountForm(NameForm, BaseUserCreationForm):  # type: ignore[type-arg]
    """The owner's name, and a password that they choose."""


@public
@require_GET
def enter(request: HttpRequest) -> HttpResponse:
    if not settings.WORKSPACE.alone or not _has_key(request, "enter"):
        return redirect("login")
    return _admit(request, accounts.owner())


@public
def setup(request: HttpRequest) -> HttpResponse:
    """The owner takes a name and a password, and keeps the work that they did alone."""
    if not _has_key(request, "setup"):
        raise Http404
    if not accounts.needs_first_account():  # The form was sent twice, or the link is used again.
        return redirect("projects")
    form = AccountForm(request.POST or None, instance=accounts.owner())
    if form.is_valid():
        return _admit(request, form.save())
    return render(request, "baat/entry/setup.html", {"form": form})


@public
def login(request: HttpRequest) -> HttpResponse:
    if settings.WORKSPACE.alone or accounts.needs_first_account():
        return render(request, "baat/entry/link.html", status=403)
    form, refusal = AuthenticationForm(request), ""
    if request.method == "POST":
        who = request.POST.get("username", ""), request.META.get("REMOTE_ADDR", "")
        if not accounts.may_try(*who):
            refusal = _("There were too many attempts. Try again in a quarter of an hour.")
        elif (form := AuthenticationForm(request, request.POST)).is_valid():
            accounts.forgive(*who)
            return _admit(request, form.get_user())
    context = {"form": form, "refusal": refusal}
    return render(request, "baat/entry/login.html", context, status=429 if refusal else 200)


def _has_key(request: HttpRequest, purpose: str) -> bool:
    return constant_time_compare(request.GET.get("key", ""), accounts.secret(purpose))


def _admit(request: HttpRequest, user: User) -> HttpResponse:
    auth.login(request, user)
    then = request.GET.get("next", "")
    ours = then.startswith("/") and url_has_allowed_host_and_scheme(then, None)
    return redirect(then if ours else "projects")


urlpatterns = [
    path("enter/", enter, name="enter"),
    path("setup/", setup, name="setup"),
    path("login/", login, name="login"),
    path("logout/", public(LogoutView.as_view()), name="logout"),
]
