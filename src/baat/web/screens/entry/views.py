"""Signing in and out."""

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LogoutView
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.crypto import constant_time_compare
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from baat.web.accounts import signing_in
from baat.web.accounts.forms import AccountForm
from baat.web.core.pages.access import public
from baat.web.models import User


@public
@require_GET
def enter(request: HttpRequest) -> HttpResponse:
    if not settings.WORKSPACE.alone or not _has_key(request, "enter"):
        return redirect("login")
    return _admit(request, signing_in.owner())


@public
def setup(request: HttpRequest) -> HttpResponse:
    """The owner takes a name and a password, and keeps the work that they did alone."""
    if not _has_key(request, "setup"):
        raise Http404
    if not signing_in.needs_first_account():  # The form was sent twice, or the link is used again.
        return redirect("projects")
    form = AccountForm(request.POST or None, instance=signing_in.owner())
    if form.is_valid():
        return _admit(request, form.save())
    return render(request, "entry/setup.html", {"form": form})


@public
def login(request: HttpRequest) -> HttpResponse:
    if settings.WORKSPACE.alone or signing_in.needs_first_account():
        return render(request, "entry/link.html", status=403)
    form, refusal = AuthenticationForm(request), ""
    if request.method == "POST":
        who = request.POST.get("username", ""), request.META.get("REMOTE_ADDR", "")
        if not signing_in.may_try(*who):
            refusal = _("There were too many attempts. Try again in a quarter of an hour.")
        elif (form := AuthenticationForm(request, request.POST)).is_valid():
            signing_in.forgive(*who)
            return _admit(request, form.get_user())
    context = {"form": form, "refusal": refusal}
    return render(request, "entry/login.html", context, status=429 if refusal else 200)


def _has_key(request: HttpRequest, purpose: str) -> bool:
    return constant_time_compare(request.GET.get("key", ""), signing_in.secret(purpose))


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
