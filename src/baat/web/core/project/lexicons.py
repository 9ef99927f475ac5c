"""A project's lexicon and affixes. Both follow from the files now present and from people's edits.

Several rows may have the same word and tag, and the highest in rank counts: a person's own
decision, and otherwise the entry of the newest file. A file's rows are never edited. To correct
or remove one, a person's row is put above it.
"""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.dispatch import receiver

from baat.annotation.morphology import Morphology
from baat.corpus import Lexicon
from baat.corpus.lexicon import Entry
from baat.errors import InputError
from baat.messages import Message
from baat.web.core.background import jobs
from baat.web.core.changes import history, undo
from baat.web.models import Change, LexiconEntry, LexiconFile, Project, Tracked

Status = LexiconEntry.Status
SCREEN = "lexicon"
DECLINED = (Status.REJECTED, Status.WITHDRAWN)
OWN_RANK = 1 << 62
"""The rank of a person's row. That of a file's row is the id of the file."""


def files(project: Project, kind: str) -> QuerySet[LexiconFile]:
    """From the oldest to the newest, the removed ones too."""
    return project.lexicon_files.filter(kind=kind, ready=True).order_by("pk")


def own(project: Project) -> QuerySet[LexiconEntry]:
    """The rows that are not a file's: people's decisions, and proposals."""
    return LexiconEntry.objects.filter(project=project, file=None, removed=False)


def accepted(project: Project) -> QuerySet[LexiconEntry]:
    """The entries of the lexicon: at most one for each word and tag."""
    present = project.lexicon_files.filter(removed=False).values_list("pk", flat=True)
    rows = project.lexicon.filter(Q(file=None) | Q(file__in=list(present)), removed=False)
    ranked = rows.alias(rank=Coalesce("file_id", OWN_RANK))
    higher = Q(rank__gt=OuterRef("rank")) | Q(rank=OuterRef("rank"), pk__gt=OuterRef("pk"))
    above = ranked.filter(higher, word=OuterRef("word"), tag=OuterRef("tag"))
    return ranked.filter(~Exists(above.exclude(status=Status.PROPOSED)), status=Status.ACCEPTED)


def entry_for(project: Project, word: str, tag: str) -> LexiconEntry | None:
    # With ``first()``, SQLite would read the whole lexicon in the order of its ids.
    return next(iter(accepted(project).filter(word=word, tag=tag)), None)


def own_row_for(project: Project, word: str, tag: str) -> LexiconEntry | None:
    return max(own(project).filter(word=word, tag=tag), key=lambda row: row.pk, default=None)


def size(project: Project) -> int:
    return _size(project, project.created, history.last_change(project))


@lru_cache(maxsize=16)
def _size(project: Project, *_cache_key: object) -> int:
    """Counting reads every row, so it is done again only after a change to the project."""
    return accepted(project).count()


def lexicon(project: Project) -> Lexicon:
    return Lexicon.of(map(Entry._make, accepted(project).values_list(*Entry._fields)))


def decide(project: Project, recorder: history.Recorder, entry: Entry, status: str) -> None:
    """Record what a person says of a folded word and a tag."""
    if status not in DECLINED:
        check(project, entry.tag)
    row = own_row_for(project, entry.word, entry.tag)
    recorder.save(row or LexiconEntry(project=project), **entry._asdict(), status=status)


def check(project: Project, tag: str) -> None:
    if tag not in project.tagset:
        raise InputError(Message("The tagset no longer has the tag {tag}.", tag=tag))


def declaration(project: Project) -> LexiconFile | None:
    """The newest file of affixes that is present."""
    return files(project, LexiconFile.Kind.AFFIXES).filter(removed=False).last()


def affixes(project: Project) -> Morphology:
    if not (file := declaration(project)):
        return Morphology()
    rules = Morphology.from_state(file.morphology)

    def present(tags: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(file.tags[tag] for tag in tags))

    renamed = [
        replace(affix, tags=present(affix.tags), stem=present(affix.stem))
        for affix in rules.affixes
    ]
    return replace(rules, affixes=tuple(renamed))


@receiver(undo.restoring)
def _check_restorable(change: Change, row: Tracked, values: dict[str, Any], **_others: Any) -> None:
    if not isinstance(row, LexiconEntry) or change.kind == "tagset":  # That has its own check.
        return
    if not values.get("removed", row.removed) and values.get("status", row.status) not in DECLINED:
        check(row.project, values.get("tag", row.tag))


@receiver(history.changed)
def _follow_files(recorder: history.Recorder, **_others: Any) -> None:
    """Keep a file's entries in step with its ``tags``, and the proposals with the files."""
    for row, revision in zip(recorder.rows, recorder.revisions, strict=True):
        if not isinstance(row, LexiconFile):
            continue
        for listed, tag in row.tags.items():
            if revision.before["tags"].get(listed) != tag:
                entries = row.entries.filter(project=row.project_id, listed_tag=listed)
                entries.update(tag=tag, version=F("version") + 1)
            if revision.before["removed"] and not row.removed:
                check(row.project, tag)
        if row.kind == LexiconFile.Kind.AFFIXES or declaration(row.project):
            jobs.enqueue(row.project, "propose_entries")
