"""The list of screens. To add a screen, make its folder and add one line here.

The folder of the screen NAME is a package with these parts. Only ``views.py`` is required.

    views.py      has ``urlpatterns``. The menu links to the URL whose name is NAME.
    templates/    ``page.html`` is rendered as ``NAME/page.html``.
    static/       ``page.js`` is served as ``/static/NAME/page.js``.
    other modules are imported at the start, which registers their tasks and signal receivers.

A screen imports from ``core`` and ``accounts``, and never from another screen.
"""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Screen(NamedTuple):
    """A screen of the workbench, and its link in the menu."""

    folder: str
    """Its path inside ``baat/web``."""
    label: "StrOrPromise" = ""
    """Its text in the menu. The menu shows it to the roles that may open its view."""
    url_name: str = ""
    """The URL that the menu links to, if that is not named like the folder."""

    @property
    def name(self) -> str:
        return self.folder.rpartition("/")[2]

    @property
    def page(self) -> str:
        """The name of the URL that the menu links to."""
        return self.url_name or self.name

    @property
    def views(self) -> str:
        """The module that has its ``urlpatterns``."""
        return f"{package_of(self.folder)}.views"


class Group(NamedTuple):
    """A tab of the menu. It opens on its first screen."""

    label: "StrOrPromise"
    screens: list[Screen]
    teams_only: bool = False


MENU = [
    Group(_("Overview"), [Screen("screens/home", _("Overview"))]),
    Group(
        _("Prepare"),
        [
            Screen("screens/documents", _("Texts")),
            Screen("screens/tagset", _("Tagset")),
        ],
    ),
    Group(
        _("Annotate"),
        [
            Screen("screens/review", _("Review")),
            Screen("screens/interview", _("Interview")),
        ],
    ),
    Group(
        _("Explore"),
        [
            Screen("screens/search", _("Search")),
            Screen("screens/lexicon", _("Lexicon")),
            Screen("screens/audit", _("Audit")),
            Screen("screens/explore", _("Explore")),
        ],
    ),
    Group(
        _("Translate"),
        [
            Screen("parallel/screens/catalogue", _("Catalogue")),
            Screen("parallel/screens/tasks", _("Tasks")),
            Screen("parallel/screens/alignments", _("Alignments")),
            Screen("parallel/screens/browser", _("Sentences"), url_name="pivots"),
            Screen("parallel/screens/statistics", _("Statistics"), url_name="parallel-statistics"),
            Screen("parallel/screens/export", _("Export"), url_name="export-pairs"),
        ],
    ),
    Group(
        _("Team"),
        [
            Screen("screens/batches", _("Batches")),
            Screen("screens/members", _("Members")),
        ],
        teams_only=True,
    ),
    Group(
        _("Results"),
        [
            Screen("screens/progress", _("Progress")),
            Screen("screens/downloads", _("Download")),
        ],
    ),
    Group(
        _("Project"),
        [
            Screen("screens/history", _("History")),
            Screen("screens/settings", _("Settings")),
        ],
    ),
]

NOT_IN_MENU = [
    Screen("screens/adjudication"),
    Screen("parallel/screens/proofreading"),
    Screen("parallel/screens/translating"),
]
"""Screens of a project that people reach from another screen."""

OUTSIDE_PROJECTS = [
    Screen("screens/entry"),
    Screen("screens/people"),
    Screen("screens/projects"),
]

IN_MENU = [screen for group in MENU for screen in group.screens]
IN_PROJECTS = IN_MENU + NOT_IN_MENU
"""Their URLs begin with ``/p/PROJECT/``."""

FOLDERS = {"core": "core", "parallel": "parallel/core"} | {
    screen.name: screen.folder for screen in IN_PROJECTS + OUTSIDE_PROJECTS
}
"""The shared folders and then the screens, by the prefix of their templates and static files."""


def package_of(folder: str) -> str:
    """The name of the Python package in a folder of ``baat/web``."""
    return f"baat.web.{folder.replace('/', '.')}"


def subfolders(kind: str) -> dict[str, Path]:
    """All the ``templates`` or all the ``static`` folders, by their prefix."""
    web = Path(__file__).parent
    paths = {prefix: web / folder / kind for prefix, folder in FOLDERS.items()}
    return {prefix: path for prefix, path in paths.items() if path.is_dir()}
