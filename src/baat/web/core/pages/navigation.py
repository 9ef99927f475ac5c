"""The menu, and the other values that every template is given."""

from functools import cache
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.urls import resolve, reverse

from baat.web import registry
from baat.web.models import Project, Role, User


def context(request: HttpRequest) -> dict[str, Any]:
    """Django's context processor: the values that every template can use."""
    alone = settings.WORKSPACE.alone
    team = not alone or User.objects.count() > 1
    values = {"alone": alone, "team": team, "csrf_cookie": settings.CSRF_COOKIE_NAME}
    user = getattr(request, "user", None)
    if user and user.is_authenticated:
        values["any_refused"] = user.refused_edits.filter(decided=False).exists()
    project = getattr(request, "project", None)
    role = getattr(request, "role", 0)
    if not project or project.deleted:
        return values
    return values | {
        "project": project,
        "is_manager": role >= Role.MANAGER,
        "is_annotator": role >= Role.ANNOTATOR,
        "groups": _menu(project, role, request.path, team=team),
    }


def _menu(project: Project, role: int, path: str, *, team: bool) -> list[dict[str, Any]]:
    """The groups of links that this role may follow. The link that leads to ``path`` is marked."""
    groups: list[dict[str, Any]] = []
    for group in registry.MENU:
        links = [
            {"url": reverse(screen.page, args=[project.pk]), "label": screen.label}
            for screen in group.screens
            if role >= least_role(screen.page)
        ]
        if links and (team or not group.teams_only):
            groups.append({"label": group.label, "screens": links})
    candidates = [
        (group, link)
        for group in groups
        for link in group["screens"]
        if path.startswith(link["url"])
    ]
    current_group, current_link = max(candidates, key=lambda pair: len(pair[1]["url"]))
    current_group["current"] = current_link["current"] = True
    return groups


@cache
def least_role(url_name: str) -> Role:
    """The least role that may open a page of a project, as ``access.requires`` has declared it."""
    view: Any = resolve(reverse(url_name, args=[1])).func
    to_read, _to_write = view.access
    return Role(to_read)
