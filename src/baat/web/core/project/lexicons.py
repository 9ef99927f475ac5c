"""A project's lexicon and affixes, which come from its files and from people's edits.

Several rows may have the same word and tag. Only the row with the highest rank counts: a person's
own decision, or else the entry of the newest file. A file's rows are never edited. To correct or
remove one, a person's row is added, which overrides it.
"""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.dispatch import receiver

from baat.annotation.morphology import Morphology
from baat.corpus import Lexicon
from baat.corpus.lexicon import Entry, Sense
from baat.errors import InputError
from baat.formats.lexicons.reading import read_senses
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
    """The project's files of that kind from the oldest to the newest, with the removed ones."""
    return project.lexicon_files.filter(kind=kind, ready=True).order_by("pk")


def own(project: Project) -> QuerySet[LexiconEntry]:
    """The rows that do not come from a file: people's decisions, and baat's proposals."""
    return LexiconEntry.objects.filter(project=project, file=None, removed=False)


def accepted(project: Project) -> QuerySet[LexiconEntry]:
    """The entries of the lexicon: at most one for each word and tag."""
    present_files = project.lexicon_files.filter(removed=False).values_list("pk", flat=True)
    rows = project.lexicon.filter(Q(file=None) | Q(file__in=list(present_files)), removed=False)
    ranked = rows.alias(rank=Coalesce("file_id", OWN_RANK))
    higher = Q(rank__gt=OuterRef("rank")) | Q(rank=OuterRef("rank"), pk__gt=OuterRef("pk"))
    overriding = ranked.filter(higher, word=OuterRef("word"), tag=OuterRef("tag"))
    return ranked.filter(
        ~Exists(overriding.exclude(status=Status.PROPOSED)), status=Status.ACCEPTED
    )


def entry_for(project: Project, word: str, tag: str) -> LexiconEntry | None:
    """The accepted entry with that word and tag, if there is one."""
    # With ``first()``, SQLite would read the whole lexicon in the order of its ids.
    return next(iter(accepted(project).filter(word=word, tag=tag)), None)


def own_row_for(project: Project, word: str, tag: str) -> LexiconEntry | None:
    """The newest row with that word and tag that does not come from a file."""
    return max(own(project).filter(word=word, tag=tag), key=lambda row: row.pk, default=None)


def size(project: Project) -> int:
    """The number of accepted entries."""
    return _size(project, project.created, history.last_change(project))


@lru_cache(maxsize=16)
def _size(project: Project, *_cache_key: object) -> int:
    """Counting reads every row, so it is done again only after a change to the project."""
    return accepted(project).count()


def lexicon(project: Project) -> Lexicon:
    return Lexicon.of(map(Entry._make, accepted(project).values_list(*Entry._fields)))


def senses(project: Project) -> list[Sense]:
    """The stems and affixes of the project's dictionaries, with their glosses."""
    present = files(project, LexiconFile.Kind.LEXICON).filter(removed=False)
    return read_senses([file.path for file in present if file.file and file.path.exists()])


def decide(project: Project, recorder: history.Recorder, entry: Entry, status: str) -> None:
    """Record a person's decision about an entry, whose word must already be case-folded."""
    if status not in DECLINED:
        check(project, entry.tag)
    row = own_row_for(project, entry.word, entry.tag)
    recorder.save(row or LexiconEntry(project=project), **entry._asdict(), status=status)


def check(project: Project, tag: str) -> None:
    """Raise an error if the tag is not in the project's tagset."""
    if tag not in project.tagset:
        raise InputError(Message("The tagset no longer has the tag {tag}.", tag=tag))


def declaration(project: Project) -> LexiconFile | None:
    """The newest file of affixes that is present."""
    return files(project, LexiconFile.Kind.AFFIXES).filter(removed=False).last()


def affixes(project: Project) -> Morphology:
    """The project's affixes, with their tags renamed to those of the current tagset."""
    file = declaration(project)
    if not file:
        return Morphology()
    rules = Morphology.from_state(file.morphology)

    def current_tags(tags: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(file.tags[tag] for tag in tags))

    renamed = [
        replace(affix, tags=current_tags(affix.tags), stem=current_tags(affix.stem))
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
def _sync_entries_with_files(recorder: history.Recorder, **_others: Any) -> None:
    """After a change to a file, rename the tags of its entries and queue new proposals."""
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
