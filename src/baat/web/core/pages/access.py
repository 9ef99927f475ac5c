"""Access control, and the validation of values in requests.

Every view has one of the decorators ``public``, ``signed_in``, ``administrator`` or ``requires``.
The middleware refuses to serve a view that has none.
"""

import json
import re
import socket
from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeVar
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.http.request import split_domain_port
from django.shortcuts import get_object_or_404, render
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from baat.errors import InputError
from baat.web.models import Project, Role, User
from baat.web.workspace import address_of, is_loopback

T = TypeVar("T")
View = Callable[..., HttpResponseBase]

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


_NULL_OR_SURROGATE = re.compile(r"[\0\ud800-\udfff]")


class Request(HttpRequest):
    """The type of the request that a view with the decorator ``requires`` receives."""

    user: User
    project: Project
    role: Role
    key: str
    """The idempotency key of an edit from the outbox. It is empty for other requests."""


class AccessMiddleware:
    """Checks the host name, refuses views with no access rule, and sets the security headers."""

    def __init__(self, respond: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.respond = respond

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if _is_allowed_host(split_domain_port(request.get_host())[0]):
            response = self.respond(request)
        else:
            message = _(
                "The workbench is not served under this name. "
                "Ask the person who runs it for its address."
            )
            response = HttpResponse(message, "text/plain; charset=utf-8", 400)
        response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
        response.setdefault("Cache-Control", "no-store")
        return response

    def process_view(self, request: HttpRequest, view: View, *arguments: Any) -> None:
        if not hasattr(view, "access"):
            raise PermissionDenied


def _is_allowed_host(host: str) -> bool:
    """Whether the workbench may be reached under this host name.

    This prevents DNS rebinding, in which a stranger points their own name at this computer.
    """
    if is_loopback(host) or host == urlsplit(settings.WORKSPACE.url).hostname:
        return True
    return not is_loopback(settings.WORKSPACE.host) and bool(
        address_of(host) or host in _own_host_names()
    )


@cache
def _own_host_names() -> set[str]:
    name = socket.gethostname().lower()
    return {name, f"{name}.local", settings.WORKSPACE.host.lower()}


def public(view: View) -> View:
    """Let anyone use a view, without signing in."""

    @wraps(view)
    def unguarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        return view(request, **arguments)

    return _with_access(unguarded, "public")


def is_signed_in(request: HttpRequest) -> bool:
    """Whether a user is signed in, and is the one for whom the page was made.

    Someone else may have signed in from another tab. So scripts name the user of their page in the
    header ``X-Author``.
    """
    user = request.user
    author = request.headers.get("X-Author")
    return user.is_authenticated and author in (None, user.author_id)


def signed_in(view: View) -> View:
    """Let any user who is signed in use a view."""

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if is_signed_in(request):
            return view(request, **arguments)
        if is_api(request):
            return refusal(request, _("Sign in again to go on."), 401)
        return redirect_to_login(request.get_full_path())

    return _with_access(guarded, "signed in")


def administrator(view: View) -> View:
    """Let only administrators use a view."""

    @wraps(view)
    def guarded(request: Request, **arguments: Any) -> HttpResponseBase:
        if not request.user.is_superuser:
            raise PermissionDenied
        return view(request, **arguments)

    return _with_access(signed_in(guarded), "administrator")


def requires(
    read: Role, write: Role | None = None, *, deleted: bool = False
) -> Callable[[View], View]:
    """Let only the members of a project use a view, and set ``request.project`` and its ``role``.

    ``read`` is the lowest role for GET and HEAD, and ``write`` is the lowest role for other
    methods. By default, a viewer cannot write. People outside the project get a 404 error. With
    ``deleted``, the view is for deleted projects only.
    """
    write_role = write or max(read, Role.ANNOTATOR)

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: Request, project: int, **arguments: Any) -> HttpResponseBase:
            requested_project = get_object_or_404(Project, pk=project, deleted__isnull=not deleted)
            role = requested_project.role_of(request.user)
            if not role:
                raise Http404
            request.project = requested_project
            request.role = role
            needed_role = read if request.method in ("GET", "HEAD") else write_role
            if role < needed_role:
                raise PermissionDenied
            return view(request, **arguments)

        return _with_access(signed_in(guarded), (read, write_role))

    return decorate


def _with_access(view: Any, access: object) -> View:
    """Store the access rule on the view, where the middleware and the menu read it."""
    view.access = access
    return view


def is_api(request: HttpRequest) -> bool:
    """Whether the request comes from a script, which expects JSON."""
    return "/api/" in request.path or request.content_type == "application/json"


def refusal(request: HttpRequest, message: str, status: int) -> HttpResponse:
    """An error response: JSON for a script, and otherwise a page."""
    message = capfirst(message)
    if is_api(request):
        return JsonResponse({"error": message}, status=status)
    return render(request, "core/error.html", {"message": message}, status=status)


def malformed() -> InputError:
    """The error for a request that none of baat's pages would send."""
    return InputError(_("This request is not in the form that was expected."))


def json_body(request: HttpRequest) -> dict[str, Any]:
    """The JSON object that was posted."""
    if request.content_type != "application/json":
        raise malformed()
    try:
        return checked(json.loads(request.body), dict)
    except (ValueError, RecursionError):
        raise malformed() from None


def checked(value: object, kind: type[T]) -> T:
    """Return a value from a request if it has exactly that type and a database can store it."""
    if not isinstance(value, kind) or type(value) is not kind:
        raise malformed()
    if isinstance(value, int) and not 0 <= value < 1 << 62:
        raise malformed()
    if isinstance(value, str) and _NULL_OR_SURROGATE.search(value):
        raise malformed()
    return value


def query_integer(request: HttpRequest, name: str) -> int | None:
    """A whole number from the query string, if it is there."""
    text = request.GET.get(name)
    return integers(text, 1)[0] if text else None


def integers(text: str, count: int) -> list[int]:
    """Parse exactly ``count`` whole numbers that are separated by spaces."""
    parts = text.split(" ")
    if len(parts) != count or not all(part.isdecimal() and len(part) < 19 for part in parts):
        raise malformed()
    return list(map(int, parts))
