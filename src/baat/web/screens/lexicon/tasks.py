"""Filling a project's lexicon: from files, and from what its affixes reveal."""

import time
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import Any

from django.utils.translation import gettext_lazy as _

from baat.annotation import morphology
from baat.annotation.editing import MAX_FORM
from baat.corpus.lexicon import Entry
from baat.errors import InputError, notes
from baat.formats.lexicons.reading import read_lexicon
from baat.messages import Message
from baat.progress import track
from baat.web.core.background import jobs
from baat.web.core.changes import history
from baat.web.core.pages import uploads
from baat.web.core.project import corpora, lexicons
from baat.web.core.project.lexicons import Status
from baat.web.models import LexiconEntry, LexiconFile, Project, User
from baat.web.workspace import Workspace

AT_ONCE = 200  # Few enough that a save which waits for them is not felt.
PAUSE = 0.01  # Seconds between parts. SQLite keeps no queue, so a waiting save needs a gap.
MOST_ENTRIES, MOST_PROPOSALS, SUGGESTED_AFFIXES = 200_000, 2000, 30


@jobs.task(_("Reading a lexicon"), shown_on=["lexicon"])
def import_lexicon(project: Project, user: int, file: str) -> None:
    """The entries are saved in parts, and count once the last is saved."""
    path = Workspace.current().uploads / file
    entries = _distinct(read_lexicon(path, project.tagset))
    if len(entries) > MOST_ENTRIES:
        raise InputError(
            Message("A lexicon may have {limit:,} entries.", limit=MOST_ENTRIES), str(path)
        )
    if long := next((entry.word for entry in entries if len(entry.word) > MAX_FORM), None):
        raise InputError(Message("{word!r}... is too long for a word.", word=long[:40]), str(path))
    if (row := _row_for(project, LexiconFile.Kind.LEXICON, file)).ready:
        return
    row.entries.all().delete()  # Those of an attempt that was interrupted.
    for start in track(range(0, len(entries), AT_ONCE), "Saving"):
        part = [
            LexiconEntry(project=project, file=row, listed_tag=entry.tag, **entry._asdict())
            for entry in entries[start : start + AT_ONCE]
        ]
        with history.locked(project):
            LexiconEntry.objects.bulk_create(part)
        time.sleep(PAUSE)
    before = lexicons.size(project)
    _add(row, user, "import_lexicon", {entry.tag for entry in entries}, size=len(entries))
    new = max(0, lexicons.size(project) - before)
    notes.info(Message("New entries: {new:,} of {all:,}.", new=new, all=len(entries)))


def _distinct(entries: Iterable[Entry]) -> list[Entry]:
    """One for each word and tag. A lexicon gives the kind that says most first.

    They are sorted, so that each part that is saved changes only a few pages of the index.
    """
    first: dict[tuple[str, str], Entry] = {}
    for entry in entries:
        first.setdefault((entry.word, entry.tag), entry)
    return sorted(first.values())


@jobs.task(_("Reading affixes"), shown_on=["lexicon-affixes", "lexicon-proposals"])
def read_affixes(project: Project, user: int, file: str) -> None:
    rules = morphology.read_morphology(Workspace.current().uploads / file, project.tagset)
    if not (row := _row_for(project, LexiconFile.Kind.AFFIXES, file)).ready:
        tags = {tag for affix in rules.affixes for tag in (*affix.tags, *affix.stem)}
        _add(row, user, "affixes", tags, size=len(rules.affixes), morphology=rules.state())


def _row_for(project: Project, kind: str, file: str) -> LexiconFile:
    """A job that is run again finds the row that it made before."""
    new = {"kind": kind, "name": PurePosixPath(file).name, "removed": True}
    return project.lexicon_files.get_or_create(file=file, defaults=new)[0]


def _add(row: LexiconFile, user: int, kind: str, tags: set[str], **values: Any) -> None:
    row.tags = {tag: tag for tag in sorted(tags)}  # Not a change, so an undo leaves them.
    author = User.objects.get(pk=user)
    uploads.finish(
        row.project, row, author, screen=lexicons.SCREEN, kind=kind, tags=row.tags, **values
    )


@jobs.task(
    _("Looking for affixes, stems and forms"), shown_on=["lexicon-affixes", "lexicon-proposals"]
)
def propose_entries(project: Project) -> list[Any]:
    """Gives the likely affixes. A proposal is nobody's work, so it is not in the history."""
    corpus = corpora.corpus_of(project.sentences.filter(held_out=False))
    rules, rows = lexicons.affixes(project), lexicons.own(project)
    refused = set(rows.filter(status__in=lexicons.DECLINED).values_list("word", "tag"))
    found = morphology.propose(rules, corpus, lexicons.lexicon(project), refused)
    found = sorted(found, key=lambda proposal: -proposal.occurrences)[:MOST_PROPOSALS]
    with history.locked(project):
        wanted = {(it.word, it.tag): it for it in found if it.tag in project.tagset}
        listed = set(rows.values_list("word", "tag"))
        open_ = rows.filter(status=Status.PROPOSED)
        stale = [row.pk for row in open_ if (row.word, row.tag) not in wanted]
        open_.filter(pk__in=stale).update(removed=True)
        LexiconEntry.objects.bulk_create(
            LexiconEntry(
                project=project,
                word=it.word,
                tag=it.tag,
                status=Status.PROPOSED,
                details={"role": it.role, "occurrences": it.occurrences, "grounds": it.grounds},
            )
            for key, it in wanted.items()
            if key not in listed
        )
    return morphology.suggest_affixes(corpus, rules, SUGGESTED_AFFIXES)
