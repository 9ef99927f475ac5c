"""What Django shows when it cannot serve a request."""

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from baat.web.core.pages.access import is_api, malformed, refusal


def bad(request: HttpRequest, exception: Exception) -> HttpResponse:
    return HttpResponse(str(malformed()), "text/plain; charset=utf-8", 400)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(request, _("Your role does not allow this."), 403)


def missing(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(request, _("There is nothing here, or it is not shared with you."), 404)


def stale(request: HttpRequest, reason: str = "") -> HttpResponse:
    """A missing CSRF token. To a script it is 401, so that its outbox keeps the change."""
    message = _("This page is too old to be trusted. Reload it and try again.")
    return refusal(request, message, 401 if is_api(request) else 403)


def broken(request: HttpRequest) -> HttpResponse:
    message = _("Something went wrong in baat. The window that runs it has the details.")
    return HttpResponse(message, "text/plain; charset=utf-8", 500)
