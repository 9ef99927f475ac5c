"""A project's lexicon and affixes, as the library has them."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils.translation import gettext as _

from baat.annotation.morphology import Morphology
from baat.corpus import Lexicon
from baat.corpus.lexicon import Entry
from baat.errors import InputError
from baat.web import history, undo
from baat.web.models import LexiconEntry, Project, Tracked, User

Status = LexiconEntry.Status


def accepted(project: Project) -> QuerySet[LexiconEntry]:
    return project.lexicon.filter(status=Status.ACCEPTED, removed=False)


def lexicon(project: Project) -> Lexicon:
    return Lexicon.of(map(Entry._make, accepted(project).values_list(*Entry._fields)))


def add(
    project: Project, recorder: history.Recorder, entries: Sequence[Entry], **details: str
) -> None:
    """Entries of folded words. One that was proposed or rejected becomes accepted."""
    rows = project.lexicon.filter(removed=False, word__in=[entry.word for entry in entries])
    listed = {(row.word, row.tag): row for row in rows}
    for entry in entries:
        check(project, entry.tag)
        row = listed.get(entry[:2]) or LexiconEntry(project=project, details=details)
        recorder.save(row, **entry._asdict(), status=Status.ACCEPTED)


def check(project: Project, tag: str) -> None:
    if tag not in project.tagset:
        raise InputError(_("The tagset no longer has the tag %s.") % tag)


@receiver(undo.restoring)
def _check_restorable(row: Tracked, values: dict[str, Any], **_others: Any) -> None:
    if isinstance(row, LexiconEntry) and not values.get("removed", row.removed):
        check(row.project, values.get("tag", row.tag))


def declare(project: Project, user: User, file: str, rules: Morphology) -> None:
    """The latest such change holds the project's affixes."""
    details: dict[str, Any] = {"file": file, "morphology": rules.state()}
    history.apply(project, user, lambda recorder: None, screen="affixes", kind="affixes", **details)


def declaration(project: Project) -> dict[str, Any]:
    return project.changes.filter(screen="affixes").values_list("details", flat=True).last() or {}


def affixes(project: Project) -> Morphology:
    state = declaration(project).get("morphology")
    return Morphology.from_state(state) if state else Morphology()
