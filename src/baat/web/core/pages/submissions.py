"""The middleware that handles forms and edits, and turns a view's errors into responses.

A request that is sent twice acts once: each has an idempotency key. An edit from the browser's
outbox brings its own, as ``change``. A form's key is made from its content and from its CSRF token,
which Django masks differently each time that a page is shown.

The outbox is the queue in the browser that holds edits until the server has answered.
An edit from the outbox is either saved, or kept as a ``RefusedEdit``. Views only raise errors.
"""

import hashlib
import json
import logging
import threading
from collections.abc import Callable
from functools import partial
from typing import Any, cast
from weakref import WeakValueDictionary

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import OperationalError
from django.http import Http404, HttpRequest, HttpResponseBase, JsonResponse, QueryDict
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from baat.errors import InputError
from baat.web.core.changes.history import Conflict
from baat.web.core.pages import access
from baat.web.core.pages.access import Request, View, checked, malformed
from baat.web.core.pages.languages import translated
from baat.web.models import RefusedEdit

CallView = Callable[[], HttpResponseBase]

_locks: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
_locks_guard = threading.Lock()


class SubmissionMiddleware:
    """It must be the last middleware, because it calls the view itself."""

    def __init__(self, respond: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.respond = respond

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        return self.respond(request)

    def process_view(
        self, request: Request, view: View, _arguments: Any, keywords: dict[str, Any]
    ) -> HttpResponseBase | None:
        if cast(Any, view).access == "public" or not access.is_signed_in(request):
            return None
        request.key = ""
        call_view = partial(view, request, **keywords)
        try:
            if request.method != "POST":
                return call_view()
            if request.content_type != "application/json":
                return _handle_form(request, call_view)
            return (
                _handle_edit(request, call_view)
                if "change" in access.json_body(request)
                else call_view()
            )
        except InputError as error:
            return _error_response(request, error)
        except Http404 as error:
            if not (_page_of_form(request) and hasattr(request, "project")):
                raise
            # The item was removed, so the form's own page may no longer exist.
            messages.error(request, _status_and_reason(request, error)[1])
            return redirect("home", request.project.pk)


def _handle_form(request: Request, call_view: CallView) -> HttpResponseBase:
    """Call the view for an ordinary HTML form, unless the same form was already carried out."""
    if "csrfmiddlewaretoken" not in request.POST:
        return call_view()
    files = [
        (file.name, file.size)
        for _name, field_files in request.FILES.lists()
        for file in field_files
    ]
    content = json.dumps([request.get_full_path(), sorted(request.POST.lists()), files])
    key = hashlib.sha256(content.encode()).hexdigest()
    with _lock_for(key):
        return _run_form_once(request, key, call_view)


def _run_form_once(request: Request, key: str, call_view: CallView) -> HttpResponseBase:
    """Call the view once for each key. A repeated request is redirected as the first one was.

    A redirect shows that the view has carried out the form. Any other response is not remembered.
    """
    if receipt := request.user.receipts.filter(key=key).first():
        return redirect(receipt.location)
    response = call_view()
    if response.has_header("Location"):
        request.user.receipts.create(key=key, location=response["Location"])
    return response


def _handle_edit(request: Request, call_view: CallView) -> HttpResponseBase:
    """Call the view for an edit from the outbox. If it fails, store the edit as refused."""
    posted = access.json_body(request)
    refused_edits = request.user.refused_edits
    request.key = checked(posted.get("change", ""), str)
    replaces = checked(posted.get("replaces", ""), str)
    if not 0 < len(request.key) <= 64 or not request.key.isprintable():
        raise malformed()
    with _lock_for(request.key):
        if refused := refused_edits.filter(key=request.key).first():
            return _refused_edit_response(refused)
        try:
            response = (
                _handle_form_in_edit(request, posted["form"], call_view)
                if "form" in posted
                else call_view()
            )
        except OperationalError:
            raise  # The database cannot keep anything now, so the browser sends the edit again.
        except Exception as error:
            response = _store_refused_edit(request, posted, error)
        # This edit has all the content of the one that it replaces, such as an earlier autosave.
        replaced = refused_edits.filter(key=replaces, decided=False)
        if replaces and replaced.exists():  # This avoids a needless wait for the write lock.
            replaced.update(decided=True)
        return response


def _handle_form_in_edit(request: Request, fields: object, call_view: CallView) -> HttpResponseBase:
    """Call the view of a form that the outbox sent as JSON. Answer with the page to go to."""
    request.POST = form = cast(Any, QueryDict(mutable=True))
    for name, values in checked(fields, dict).items():
        form.setlist(name, [checked(value, str) for value in checked(values, list)])
    response = _run_form_once(request, request.key, call_view)
    if not response.has_header("Location"):
        raise malformed()
    return JsonResponse({"location": response["Location"]})


def _store_refused_edit(request: Request, posted: dict[str, Any], error: Exception) -> JsonResponse:
    """Store an edit that failed, so that its author does not lose it."""
    status, reason = _status_and_reason(request, error)
    if request.user.changes.filter(key=request.key).exists():
        return JsonResponse({"outdated": True})  # It was saved, but the view can no longer answer.
    conflict = error if isinstance(error, Conflict) else None
    refused = request.user.refused_edits.create(
        key=request.key,
        url=request.get_full_path(),
        project_name=request.project.name if hasattr(request, "project") else "",
        body=json.dumps(posted),
        status=status,
        reason=reason,
        current=conflict.current if conflict else "",
        override=conflict.override if conflict else None,
        decided=posted.get("summary", {}) is None,  # An undo, for example, has nothing to keep.
    )
    return _refused_edit_response(refused)


def _refused_edit_response(refused: RefusedEdit) -> JsonResponse:
    answer = {"error": refused.reason, "refused": refused.key, "current": refused.current}
    return JsonResponse(answer, status=refused.status)


def _status_and_reason(request: Request, error: Exception) -> tuple[int, str]:
    """The HTTP status for an error, and what to tell the person."""
    if isinstance(error, Conflict):
        return 409, error.explain(request.user)
    if isinstance(error, InputError):
        return 400, capfirst(translated(error))
    if isinstance(error, PermissionDenied):
        return 403, _("Your role does not allow this.")
    if isinstance(error, Http404):
        return 404, _("This was removed, or it is no longer shared with you.")
    logging.getLogger("django").error("An edit to %s failed", request.path, exc_info=error)
    return 500, _("Something went wrong in baat. The window that runs it has the details.")


def _error_response(request: Request, error: InputError) -> HttpResponseBase:
    """Redirect a form to its page and show the error there. Other requests get an error page."""
    status, reason = _status_and_reason(request, error)
    if page := _page_of_form(request):
        messages.error(request, reason)
        return redirect(page)
    return access.refusal(request, reason, status)


def _page_of_form(request: Request) -> str:
    """Where a plain form was sent from. It is empty for any other request."""
    page = request.headers.get("Referer", "")
    is_form = request.method == "POST" and not access.is_api(request)
    return page if is_form and url_has_allowed_host_and_scheme(page, request.get_host()) else ""


def _lock_for(key: str) -> threading.Lock:
    """The second request of a double click waits for the first. One process serves a workspace."""
    with _locks_guard:
        return _locks.setdefault(key, threading.Lock())
