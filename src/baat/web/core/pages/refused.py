"""A person's refused edits, which every page shows until they have decided."""

import json
from typing import Any

from django.http import HttpResponse, JsonResponse
from django.urls import path
from django.views.decorators.http import require_http_methods

from baat.web.core.pages.access import Request, body, checked, signed_in
from baat.web.models import RefusedEdit


@signed_in
@require_http_methods(["GET", "POST"])
def refused(request: Request) -> HttpResponse:
    """Post ``discard``, a list of keys, to give those edits up."""
    undecided = request.user.refused_edits.filter(decided=False).order_by("pk")
    if request.method == "POST":
        keys = [checked(key, str) for key in checked(body(request).get("discard"), list)]
        undecided.filter(key__in=keys).update(decided=True)
    return JsonResponse({"edits": [_described(edit) for edit in undecided]})


def _described(edit: RefusedEdit) -> dict[str, Any]:
    """``body`` is what to send, under a new key, to make the edit after all."""
    sent = json.loads(edit.body) | {"replaces": edit.key}
    if edit.override and "form" in sent:
        sent["form"] |= {name: _form_values(value) for name, value in edit.override.items()}
    elif edit.override:
        sent |= edit.override
    return {
        "key": edit.key,
        "url": edit.url,
        "project": edit.project_name,
        "body": sent,
        "reason": edit.reason,
        "current": edit.current,
        "overrides": bool(edit.override),
    }


def _form_values(value: Any) -> list[str]:
    """A form's field holds a list of strings."""
    values = value if isinstance(value, list) else [value]
    return [item if isinstance(item, str) else json.dumps(item) for item in values]


urlpatterns = [path("api/refused", refused, name="api-refused")]
