"""The screens of a project, and what every page is told."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from baat.web.models import Role, User

SCREENS = [
    ("home", _("Overview"), Role.VIEWER),
    ("documents", _("Texts"), Role.VIEWER),
    ("tagset", _("Tagset"), Role.VIEWER),
    ("interview", _("Interview"), Role.ANNOTATOR),
    ("review", _("Review"), Role.VIEWER),
    ("search", _("Search"), Role.VIEWER),
    ("lexicon", _("Lexicon"), Role.VIEWER),
    ("audit", _("Audit"), Role.VIEWER),
    ("explore", _("Explore"), Role.VIEWER),
    ("catalogue", _("Catalogue"), Role.VIEWER),
    ("tasks", _("Tasks"), Role.ANNOTATOR),
    ("alignments", _("Alignments"), Role.VIEWER),
    ("pivots", _("Sentences"), Role.VIEWER),
    ("parallel-statistics", _("Statistics"), Role.VIEWER),
    ("export-pairs", _("Export"), Role.VIEWER),
    ("progress", _("Progress"), Role.VIEWER),
    ("downloads", _("Download"), Role.VIEWER),
    ("batches", _("Batches"), Role.VIEWER),
    ("members", _("Members"), Role.VIEWER),
    ("history", _("History"), Role.VIEWER),
    ("settings", _("Settings"), Role.MANAGER),
]
"""Each one's URL name, its label, and the least role that sees it."""

TEAM = ("batches", "members")
GROUPS = [
    (_("Overview"), ("home",)),
    (_("Prepare"), ("documents", "tagset")),
    (_("Annotate"), ("review", "interview")),
    (_("Explore"), ("search", "lexicon", "audit", "explore")),
    (
        _("Translate"),
        ("catalogue", "tasks", "alignments", "pivots", "parallel-statistics", "export-pairs"),
    ),
    (_("Team"), TEAM),
    (_("Results"), ("progress", "downloads")),
    (_("Project"), ("history", "settings")),
]
"""Each opens on its first screen. A screen that is in none comes after them, under its own name."""


def context(request: HttpRequest) -> dict[str, Any]:
    alone = settings.WORKSPACE.alone
    team = not alone or User.objects.count() > 1
    shared = {"alone": alone, "team": team, "csrf_cookie": settings.CSRF_COOKIE_NAME}
    if (user := getattr(request, "user", None)) and user.is_authenticated:
        shared["any_refused"] = user.refused_edits.filter(decided=False).exists()
    project, role = getattr(request, "project", None), getattr(request, "role", 0)
    if not project or project.deleted:
        return shared
    links: dict[str, dict[str, Any]] = {
        name: {"url": reverse(name, args=[project.pk]), "label": label}
        for name, label, least in SCREENS
        if role >= least and (team or name not in TEAM)
    }
    within = [link for link in links.values() if request.path.startswith(link["url"])]
    max(within, key=lambda link: len(link["url"]))["current"] = True
    grouped = [(label, [links.pop(it) for it in names if it in links]) for label, names in GROUPS]
    grouped += [(link["label"], [link]) for link in links.values()]
    groups = [
        {"label": label, "screens": screens, "current": any("current" in it for it in screens)}
        for label, screens in grouped
        if screens
    ]
    return shared | {
        "project": project,
        "is_manager": role >= Role.MANAGER,
        "is_annotator": role >= Role.ANNOTATOR,
        "groups": groups,
    }
