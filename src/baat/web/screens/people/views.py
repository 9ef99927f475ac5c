"""Accounts: the administrator's list, changing one's password, and sharing the workbench."""

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.forms import PasswordChangeForm
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from baat.errors import InputError
from baat.web.accounts import signing_in, teams
from baat.web.accounts.forms import AccountForm, NameForm
from baat.web.commands import serve_command
from baat.web.core.pages.access import Request, administrator, malformed, refusal, signed_in
from baat.web.models import User


@administrator
def people(request: Request) -> HttpResponse:
    """List the accounts. A POST creates one."""
    form = NameForm(request.POST or None)
    if form.is_bound:
        with teams.administering(request.user):
            if form.is_valid():
                teams.new_password(form.instance, request.user)
                return redirect("hand-over", form.instance.pk)
    everyone = User.objects.order_by("-is_active", "username")
    return render(request, "people/list.html", {"form": form, "people": everyone})


@administrator
@require_POST
def change(request: Request, person: int) -> HttpResponse:
    """Rename an account, reset its password, deactivate it, or promote or demote it."""
    action = request.POST.get("action")
    with teams.administering(request.user):
        user = get_object_or_404(User, pk=person)
        if action == "rename":
            form = NameForm(request.POST, instance=user)
            if not form.is_valid():
                raise InputError(str(form.errors["username"][0]))
            user.save(update_fields=["username"])
        elif user == request.user:
            raise InputError(_("Another administrator must do that to your account."))
        elif action == "reset":
            User.objects.filter(pk=user.pk).update(is_active=True)
            teams.new_password(user, request.user)
            return redirect("hand-over", user.pk)
        elif action == "deactivate":
            for project in teams.deactivate(user, request.user):
                messages.info(request, _("You now manage %s, in their place.") % project.name)
        elif action in ("promote", "demote"):
            User.objects.filter(pk=user.pk).update(is_superuser=action == "promote")
        else:
            raise malformed()
    messages.success(request, _("The account of %s was changed.") % user.username)
    return redirect("people")


@administrator
@require_GET
def hand_over(request: Request, person: int) -> HttpResponse:
    """Show the administrator a new password, which they give to its user."""
    user = get_object_or_404(User, pk=person)
    context = {"person": user, "password": teams.password_to_hand_over(user, request.user)}
    return render(request, "people/hand-over.html", context)


@signed_in
def password(request: Request) -> HttpResponse:
    form = PasswordChangeForm(request.user, request.POST or None)
    username = request.user.username
    address = request.META.get("REMOTE_ADDR", "")
    if form.is_bound and not signing_in.allow_attempt(username, address):
        message = _("There were too many attempts. Try again in a quarter of an hour.")
        return refusal(request, message, 429)
    if form.is_bound and "old_password" not in form.errors:
        signing_in.clear_attempts(username, address)
    if not form.is_valid():
        return render(request, "people/password.html", {"form": form})
    auth.update_session_auth_hash(request, form.save())
    messages.success(request, _("Your password was changed."))
    return redirect("projects")


@administrator
def share(request: Request) -> HttpResponse:
    """Let an owner who works alone set a name and a password, and show how to serve a team.

    The old password is not needed, because the owner came in with the secret link. So this page
    also replaces a forgotten password.
    """
    if not settings.WORKSPACE.alone:
        raise Http404
    form = AccountForm(request.POST or None, instance=User.objects.get(pk=request.user.pk))
    if form.is_valid():
        owner = form.save()
        auth.login(request, owner)
        auth.update_session_auth_hash(request, owner)
        signing_in.unblock(owner.username)
        messages.success(request, _("Your name and password were saved."))
        return redirect("share")
    command = serve_command(settings.WORKSPACE, "--host", "0.0.0.0", "--port", request.get_port())
    return render(request, "people/share.html", {"form": form, "command": command})


urlpatterns = [
    path("accounts/", people, name="people"),
    path("accounts/<int:person>/", change, name="person"),
    path("accounts/<int:person>/password/", hand_over, name="hand-over"),
    path("password/", password, name="password"),
    path("share/", share, name="share"),
]
