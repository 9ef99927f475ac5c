"""The screens of a project, and what every page is told."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from baat.web.models import Role

SCREENS = [
    ("home", _("Overview"), Role.VIEWER),
    ("documents", _("Texts"), Role.VIEWER),
    ("tagset", _("Tagset"), Role.VIEWER),
    ("review", _("Review"), Role.VIEWER),
    ("downloads", _("Download"), Role.VIEWER),
    ("settings", _("Settings"), Role.MANAGER),
]
"""Each one's URL name, its label, and the least role that sees it."""


def context(request: HttpRequest) -> dict[str, Any]:
    shared = {"alone": settings.WORKSPACE.alone, "csrf_cookie": settings.CSRF_COOKIE_NAME}
    project, role = getattr(request, "project", None), getattr(request, "role", 0)
    if not project or project.deleted:
        return shared
    links = [
        (reverse(it, args=[project.pk]), label) for it, label, least in SCREENS if role >= least
    ]
    here = max((url for url, _label in links if request.path.startswith(url)), key=len, default="")
    return shared | {
        "project": project,
        "is_manager": role >= Role.MANAGER,
        "is_annotator": role >= Role.ANNOTATOR,
        "screens": [{"url": url, "label": label, "current": url == here} for url, label in links],
    }
