"""Asking for the encoding of a small file that a form's view reads at once, and not in a job.

The form and its file wait in the session. A page shows the choices, and sends the form again.
"""

import base64
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from baat.errors import InputError
from baat.storage import InputFile
from baat.storage.inputs import code_page_chooser
from baat.web.core.background import code_pages
from baat.web.core.pages.access import Request, View, requires
from baat.web.models import Role

_SESSION_KEY = "waiting form"


class _NotChosenError(Exception):
    def __init__(self, samples: code_pages.Samples) -> None:
        self.samples = samples


def asks_for_encoding(field: str) -> Callable[[View], View]:
    """For a view that reads the file in ``field`` before it changes anything."""

    def decorate(view: View) -> View:
        @wraps(view)
        def asking(request: Request, **arguments: Any) -> HttpResponseBase:
            if chosen := request.POST.get("encoding"):
                request.FILES[field] = _waiting_file(request, chosen)

            def choose(file: InputFile, guess: str) -> str:
                if not chosen:
                    raise _NotChosenError(code_pages.samples_of(file.head, guess))
                return chosen

            token = code_page_chooser.set(choose)
            try:
                response = view(request, **arguments)
            except _NotChosenError as stop:
                _keep_form(request, field, stop.samples)
                return redirect("encoding", request.project.pk)
            finally:
                code_page_chooser.reset(token)
            if chosen:
                del request.session[_SESSION_KEY]
            return response

        return asking

    return decorate


def _keep_form(request: Request, field: str, samples: code_pages.Samples) -> None:
    upload: Any = request.FILES[field]
    upload.seek(0)
    fields = request.POST.dict()
    fields.pop("csrfmiddlewaretoken", None)
    request.session[_SESSION_KEY] = {
        "project": request.project.pk,
        "action": request.path,
        "fields": list(fields.items()),
        "name": upload.name,
        "content": base64.b64encode(upload.read()).decode(),
        "samples": samples,
    }


def _waiting_file(request: Request, encoding: str) -> SimpleUploadedFile:
    """The file that the page of choices showed. Another tab may have replaced it."""
    form = request.session.get(_SESSION_KEY)
    if not form or form["action"] != request.path or encoding not in dict(form["samples"]):
        raise InputError(_("This page is too old to be trusted. Reload it and try again."))
    return SimpleUploadedFile(form["name"], base64.b64decode(form["content"]))


@requires(Role.ANNOTATOR)
@require_GET
def choices(request: Request) -> HttpResponse:
    form = request.session.get(_SESSION_KEY)
    if not form or form["project"] != request.project.pk:
        return redirect("home", request.project.pk)
    context = {"waiting": form, "encodings": code_pages.options(form["samples"])}
    return render(request, "core/encoding.html", context)


urlpatterns = [path("encoding/", choices, name="encoding")]
