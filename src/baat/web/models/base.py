"""What the tables share: roles, rows with a history, and compact JSON."""

import json
from datetime import date
from pathlib import Path
from typing import Any, ClassVar, Self

from django.db import models
from django.utils.text import Truncator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from baat.web.workspace import Workspace


class Compact(json.JSONEncoder):
    """A JSON encoder that writes no spaces and does not escape non-ASCII characters."""

    def __init__(self, **settings: Any) -> None:
        settings.update(ensure_ascii=False, separators=(",", ":"))
        super().__init__(**settings)


class Role(models.IntegerChoices):
    """A member's role in a project. Each role may do everything that the lower roles may do."""

    VIEWER = 10, _("Viewer")
    ANNOTATOR = 20, _("Annotator")
    MANAGER = 30, _("Manager")


class Tracked(models.Model):
    """A row whose changes are recorded and can be undone. It is marked removed, never deleted."""

    TRACKED: ClassVar[tuple[str, ...]]
    """The columns that the history records."""
    LEAST_ROLE: ClassVar[Role] = Role.ANNOTATOR
    """The lowest role that may undo a change to such a row."""
    TRAINS_TAGGER: ClassVar[bool] = False
    """Whether the tagger must be trained again after a change to such a row."""

    version = models.PositiveIntegerField(default=1)
    """Rises by one with each change, so that a save from a stale page can be refused."""
    removed = models.BooleanField(default=False)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return getattr(self, "name", "") or self.label()

    def state(self) -> dict[str, Any]:
        """The tracked columns, as JSON values."""
        values = {name: getattr(self, name) for name in ("removed", *self.TRACKED)}
        return {
            name: value.isoformat() if isinstance(value, date) else value
            for name, value in values.items()
        }

    @staticmethod
    def is_finished(state: dict[str, Any]) -> bool:
        """Whether a person has approved the whole row. An undo of earlier work then keeps it."""
        return "words" in state and all("tag" in word for word in state["words"])

    def label(self) -> str:
        """What messages call this row, such as "Sentence 12" or a document's name."""
        for name in "name", "title", "text", "word":
            if text := getattr(self, name, ""):
                return f"“{Truncator(text).chars(60)}”"
        return gettext("This item")

    def derive(self) -> dict[str, Any]:
        """The values of the columns that are computed from the state, for searches and counts."""
        return {}

    def derived(self) -> Self:
        """Set the computed columns, for a row that is added in bulk and not through ``history``."""
        for column, value in self.derive().items():
            setattr(self, column, value)
        return self


class Upload(Tracked):
    """A row that a job fills from uploaded files. The files are stored unchanged."""

    LEAST_ROLE = Role.MANAGER

    file = models.CharField(max_length=300)
    """The path of a file or a folder, relative to the workspace's ``uploads``."""
    ready = models.BooleanField(default=False)
    """Whether all of it was read in. Until then it is neither listed nor in the history."""

    class Meta:
        abstract = True

    @property
    def path(self) -> Path:
        return Workspace.current().uploads / self.file
