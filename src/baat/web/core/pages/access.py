"""Who may see what. A view that does not say, by one of these decorators, is never served."""

import json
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

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


class Request(HttpRequest):
    """What a view under ``requires`` is given."""

    user: User
    project: Project
    role: Role
    key: str
    """Names an edit from the outbox. It is empty for other requests."""


class Guard:
    """Middleware that checks the host, denies by default, and sets every response's policy."""

    def __init__(self, respond: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.respond = respond

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if _is_ours(split_domain_port(request.get_host())[0]):
            response = self.respond(request)
        else:
            message = _(
                "The workbench is not served under this name. "
                "Ask the person who runs it for its address."
            )
            response = HttpResponse(message, "text/plain; charset=utf-8", 400)
        response["Content-Security-Policy"] = POLICY
        response.setdefault("Cache-Control", "no-store")
        return response

    def process_view(self, request: HttpRequest, view: View, *arguments: Any) -> None:
        if not hasattr(view, "access"):
            raise PermissionDenied


def _is_ours(host: str) -> bool:
    """Any other name could be a stranger's, pointed at this computer to get a page's rights."""
    if is_loopback(host) or host == urlsplit(settings.WORKSPACE.url).hostname:
        return True
    return not is_loopback(settings.WORKSPACE.host) and bool(address_of(host) or host in _names())


@cache
def _names() -> set[str]:
    name = socket.gethostname().lower()
    return {name, f"{name}.local", settings.WORKSPACE.host.lower()}


def public(view: View) -> View:
    @wraps(view)
    def open_(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        return view(request, **arguments)

    return _marked(open_, "public")


def is_signed_in(request: HttpRequest) -> bool:
    """Scripts say whose page they run on, as someone else may have signed in from another tab."""
    user, author = request.user, request.headers.get("X-Author")
    return user.is_authenticated and author in (None, user.author_id)


def signed_in(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if is_signed_in(request):
            return view(request, **arguments)
        if is_api(request):
            return refusal(request, _("Sign in again to go on."), 401)
        return redirect_to_login(request.get_full_path())

    return _marked(guarded, "signed in")


def administrator(view: View) -> View:
    @wraps(view)
    def guarded(request: Request, **arguments: Any) -> HttpResponseBase:
        if not request.user.is_superuser:
            raise PermissionDenied
        return view(request, **arguments)

    return _marked(signed_in(guarded), "administrator")


def requires(
    read: Role, write: Role | None = None, *, deleted: bool = False
) -> Callable[[View], View]:
    """The least role for a project's URL, and the least for any method but GET.

    A viewer never writes. To those outside the project, it does not exist.
    """
    least = write or max(read, Role.ANNOTATOR)

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: Request, project: int, **arguments: Any) -> HttpResponseBase:
            found = get_object_or_404(Project, pk=project, deleted__isnull=not deleted)
            if not (role := found.role_of(request.user)):
                raise Http404
            request.project, request.role = found, role
            if role < (read if request.method in ("GET", "HEAD") else least):
                raise PermissionDenied
            return view(request, **arguments)

        return _marked(signed_in(guarded), (read, least))

    return decorate


def _marked(view: Any, access: object) -> View:
    view.access = access
    return view


def is_api(request: HttpRequest) -> bool:
    return "/api/" in request.path or request.content_type == "application/json"


def refusal(request: HttpRequest, message: str, status: int) -> HttpResponse:
    message = capfirst(message)
    if is_api(request):
        return JsonResponse({"error": message}, status=status)
    return render(request, "core/error.html", {"message": message}, status=status)


def malformed() -> InputError:
    return InputError(_("This request is not in the form that was expected."))


def body(request: HttpRequest) -> dict[str, Any]:
    """The JSON object that was posted."""
    if request.content_type != "application/json":
        raise malformed()
    try:
        return checked(json.loads(request.body), dict)
    except (ValueError, RecursionError):
        raise malformed() from None


def checked(value: object, kind: type[T]) -> T:
    """A value from a request, if it is of that kind and fit for a database."""
    if not isinstance(value, kind) or type(value) is not kind:
        raise malformed()
    if isinstance(value, int) and not 0 <= value < 1 << 62:
        raise malformed()
    if isinstance(value, str) and any(it == "\0" or "\ud800" <= it <= "\udfff" for it in value):
        raise malformed()
    return value


def number(request: HttpRequest, name: str) -> int | None:
    """A whole number from the query string, if it is there."""
    return integers(text, 1)[0] if (text := request.GET.get(name)) else None


def integers(text: str, count: int) -> list[int]:
    """So many whole numbers from a request, with spaces between them."""
    parts = text.split(" ")
    if len(parts) != count or not all(it.isdecimal() and len(it) < 19 for it in parts):
        raise malformed()
    return list(map(int, parts))
