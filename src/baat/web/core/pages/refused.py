"""The edits of a user that could not be saved.

Every page shows them until the user has sent them again or discarded them.
"""

import json
from http import HTTPStatus
from typing import Any

from django.http import HttpResponse, JsonResponse
from django.urls import path
from django.views.decorators.http import require_http_methods

from baat.web.core.pages.access import Request, checked, json_body, signed_in
from baat.web.models import RefusedEdit


@signed_in
@require_http_methods(["GET", "POST"])
def refused(request: Request) -> HttpResponse:
    """List the user's refused edits. A POST first discards those whose keys are in ``discard``."""
    undecided = request.user.refused_edits.filter(decided=False).order_by("pk")
    if request.method == "POST":
        keys = [checked(key, str) for key in checked(json_body(request).get("discard"), list)]
        undecided.filter(key__in=keys).update(decided=True)
    return JsonResponse({"edits": [_edit_as_json(edit) for edit in undecided]})


def _edit_as_json(edit: RefusedEdit) -> dict[str, Any]:
    """Describe a refused edit. To try it again, the page posts ``json_body`` with a new key."""
    retry_body = json.loads(edit.body) | {"replaces": edit.key}
    if edit.override and "form" in retry_body:
        retry_body["form"] |= {name: _form_values(value) for name, value in edit.override.items()}
    elif edit.override:
        retry_body |= edit.override
    return {
        "key": edit.key,
        "url": edit.url,
        "project": edit.project_name,
        "body": retry_body,
        "reason": edit.reason,
        "current": edit.current,
        "overrides": bool(edit.override),
        # Without values to override it, a conflict would only happen again.
        "stale": edit.status == HTTPStatus.CONFLICT and not edit.override,
    }


def _form_values(value: Any) -> list[str]:
    """Convert a value to the list of strings that a form's field holds."""
    values = value if isinstance(value, list) else [value]
    return [item if isinstance(item, str) else json.dumps(item) for item in values]


urlpatterns = [path("api/refused", refused, name="api-refused")]
