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
    """Sign the owner in with the secret link, when they work alone."""
    if not settings.WORKSPACE.alone or not _has_key(request, "enter"):
        return redirect("login")
    return _sign_in(request, signing_in.owner())


@public
def setup(request: HttpRequest) -> HttpResponse:
    """Let the owner choose a name and a password. They keep the work that they did alone."""
    if not _has_key(request, "setup"):
        raise Http404
    if not signing_in.needs_first_account():  # The form was sent twice, or the link is used again.
        return redirect("projects")
    form = AccountForm(request.POST or None, instance=signing_in.owner())
    if form.is_valid():
        return _sign_in(request, form.save())
    return render(request, "entry/setup.html", {"form": form})


@public
def login(request: HttpRequest) -> HttpResponse:
    """Sign in with a password. If nobody can, explain how to get the secret link."""
    if settings.WORKSPACE.alone or signing_in.needs_first_account():
        return render(request, "entry/link.html", status=403)
    form = AuthenticationForm(request)
    error = ""
    if request.method == "POST":
        username = request.POST.get("username", "")
        address = request.META.get("REMOTE_ADDR", "")
        if not signing_in.allow_attempt(username, address):
            error = _("There were too many attempts. Try again in a quarter of an hour.")
        elif (form := AuthenticationForm(request, request.POST)).is_valid():
            signing_in.clear_attempts(username, address)
            return _sign_in(request, form.get_user())
    context = {"form": form, "refusal": error}
    return render(request, "entry/login.html", context, status=429 if error else 200)


def _has_key(request: HttpRequest, purpose: str) -> bool:
    return constant_time_compare(request.GET.get("key", ""), signing_in.secret(purpose))


def _sign_in(request: HttpRequest, user: User) -> HttpResponse:
    """Sign the user in, and go to the ``next`` page if that is on this server."""
    auth.login(request, user)
    next_page = request.GET.get("next", "")
    is_local = next_page.startswith("/") and url_has_allowed_host_and_scheme(next_page, None)
    return redirect(next_page if is_local else "projects")


urlpatterns = [
    path("enter/", enter, name="enter"),
    path("setup/", setup, name="setup"),
    path("login/", login, name="login"),
    path("logout/", public(LogoutView.as_view()), name="logout"),
]
