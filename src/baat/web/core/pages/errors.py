"""What Django shows when it cannot serve a request."""

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from baat.web.core.pages.access import is_api, malformed, refusal


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return HttpResponse(str(malformed()), "text/plain; charset=utf-8", 400)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(request, _("Your role does not allow this."), 403)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(request, _("There is nothing here, or it is not shared with you."), 404)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """The CSRF token is missing or wrong.

    A script gets the status 401, so that its outbox keeps the edit and sends it again.
    """
    message = _("This page is too old to be trusted. Reload it and try again.")
    return refusal(request, message, 401 if is_api(request) else 403)


def server_error(request: HttpRequest) -> HttpResponse:
    message = _("Something went wrong in baat. The window that runs it has the details.")
    return HttpResponse(message, "text/plain; charset=utf-8", 500)
