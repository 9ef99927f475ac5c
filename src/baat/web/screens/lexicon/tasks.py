"""The jobs that fill a project's lexicon: reading files, and proposing or drafting entries."""

import time
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from django.utils.translation import gettext_lazy as _

from baat.annotation import morphology
from baat.annotation.editing import MAX_FORM
from baat.corpus.lexicon import Entry
from baat.errors import InputError, notes
from baat.formats.lexicons.drafts import read_draft
from baat.formats.lexicons.matching import tagged_words
from baat.formats.lexicons.reading import read_for_tags, read_senses
from baat.messages import Message
from baat.progress import track
from baat.storage import InputFile
from baat.tagging.analysis.glossing.dictionary import is_only_for_glossing
from baat.web.core.background import jobs
from baat.web.core.changes import history
from baat.web.core.pages import uploads
from baat.web.core.project import corpora, lexicons
from baat.web.core.project.lexicons import Status
from baat.web.models import LexiconEntry, LexiconFile, Project, User
from baat.web.screens.lexicon import drafts, reviews
from baat.web.workspace import Workspace

ENTRIES_AT_ONCE = 200
"""How many entries are saved in one transaction. Other people's saves wait for it."""
PAUSE = 0.01
"""Seconds between transactions. SQLite has no queue of writers, so other saves need a gap."""
MAX_ENTRIES = 200_000
"""The most entries in one file."""
MAX_PROPOSALS = 2000
"""Only this many proposals are offered, the most frequent first."""
SUGGESTED_AFFIXES = 30
"""How many possible affixes are suggested."""


@jobs.task(_("Reading a lexicon"), shown_on=["lexicon"])
def import_lexicon(project: Project, user: int, file: str) -> None:
    """Read a lexicon file. Its entries are saved in parts, and are used only once all are saved."""
    path = Workspace.current().uploads / file
    if (corrections := read_draft(InputFile.at(path), reviews.tagset_of(project))) is not None:
        _check_size(path, [row.word for row in corrections])
        count = reviews.import_sheet(project, User.objects.get(pk=user), corrections)
        notes.info(Message("Words of the dictionary that were corrected: {count:,}.", count=count))
        return
    entries = _entries_in(project, path)
    _check_size(path, [entry.word for entry in entries])
    row = _row_for(project, LexiconFile.Kind.LEXICON, file)
    if row.ready:
        return
    row.entries.all().delete()  # Those of an attempt that was interrupted.
    for start in track(range(0, len(entries), ENTRIES_AT_ONCE), "Saving"):
        part = [
            LexiconEntry(project=project, file=row, listed_tag=entry.tag, **entry._asdict())
            for entry in entries[start : start + ENTRIES_AT_ONCE]
        ]
        with history.locked(project):
            LexiconEntry.objects.bulk_create(part)
        time.sleep(PAUSE)
    before = lexicons.size(project)
    _finish_upload(row, user, "import_lexicon", {entry.tag for entry in entries}, size=len(entries))
    if entries:
        new = max(0, lexicons.size(project) - before)
        notes.info(Message("New entries: {new:,} of {all:,}.", new=new, all=len(entries)))


def _entries_in(project: Project, path: Path) -> list[Entry]:
    """The words of a file with their tags. A dictionary that has no tags is still of use."""
    gold = tagged_words(corpora.gold(project), project.tagset.layer)
    try:
        return _distinct(read_for_tags(path, project.tagset, tagged_words=gold))
    except InputError:
        if not is_only_for_glossing(senses := read_senses(path)):
            raise
    _check_size(path, [sense.form for sense in senses])
    message = Message(
        "This file has no parts of speech. Its words are used for glossing, the dictionary and "
        "the spelling checker: {count:,}.",
        count=len({sense.form for sense in senses}),
    )
    notes.info(message)
    return []


def _check_size(path: Path, words: Sequence[str]) -> None:
    if len(words) > MAX_ENTRIES:
        raise InputError(
            Message("A lexicon may have {limit:,} entries.", limit=MAX_ENTRIES), str(path)
        )
    if long_word := next((word for word in words if len(word) > MAX_FORM), None):
        raise InputError(
            Message("{word!r}... is too long for a word.", word=long_word[:40]), str(path)
        )


def _distinct(entries: Iterable[Entry]) -> list[Entry]:
    """The first entry for each word and tag. A lexicon lists the most informative kind first.

    They are sorted, so that each part that is saved changes only a few pages of the index.
    """
    first: dict[tuple[str, str], Entry] = {}
    for entry in entries:
        first.setdefault((entry.word, entry.tag), entry)
    return sorted(first.values())


@jobs.task(_("Reading affixes"), shown_on=["lexicon-affixes", "lexicon-proposals"])
def read_affixes(project: Project, user: int, file: str) -> None:
    rules = morphology.read_morphology(Workspace.current().uploads / file, project.tagset)
    row = _row_for(project, LexiconFile.Kind.AFFIXES, file)
    if not row.ready:
        tags = {tag for affix in rules.affixes for tag in (*affix.tags, *affix.stem)}
        _finish_upload(
            row, user, "affixes", tags, size=len(rules.affixes), morphology=rules.state()
        )


def _row_for(project: Project, kind: str, file: str) -> LexiconFile:
    """The row of an uploaded file. A job that runs again gets the row that it made before."""
    new = {"kind": kind, "name": PurePosixPath(file).name, "removed": True}
    return project.lexicon_files.get_or_create(file=file, defaults=new)[0]


def _finish_upload(row: LexiconFile, user: int, kind: str, tags: set[str], **values: Any) -> None:
    row.tags = {tag: tag for tag in sorted(tags)}  # Set first, so that an undo keeps them.
    author = User.objects.get(pk=user)
    uploads.finish(
        row.project, row, author, screen=lexicons.SCREEN, kind=kind, tags=row.tags, **values
    )


@jobs.task(
    _("Looking for affixes, stems and forms"), shown_on=["lexicon-affixes", "lexicon-proposals"]
)
def propose_entries(project: Project) -> list[Any]:
    """Update the proposed entries, and return the likely affixes.

    Proposals are not made by a person, so they are not recorded in the history.
    """
    corpus = corpora.corpus_of(project.sentences.filter(held_out=False))
    rules = lexicons.affixes(project)
    rows = lexicons.own(project)
    refused = set(rows.filter(status__in=lexicons.DECLINED).values_list("word", "tag"))
    proposals = morphology.propose(rules, corpus, lexicons.lexicon(project), refused)
    proposals = sorted(proposals, key=lambda proposal: -proposal.occurrences)[:MAX_PROPOSALS]
    with history.locked(project):
        by_word_and_tag = {
            (proposal.word, proposal.tag): proposal
            for proposal in proposals
            if proposal.tag in project.tagset
        }
        listed = set(rows.values_list("word", "tag"))
        open_proposals = rows.filter(status=Status.PROPOSED)
        stale = [row.pk for row in open_proposals if (row.word, row.tag) not in by_word_and_tag]
        open_proposals.filter(pk__in=stale).update(removed=True)
        LexiconEntry.objects.bulk_create(
            LexiconEntry(
                project=project,
                word=proposal.word,
                tag=proposal.tag,
                status=Status.PROPOSED,
                details={
                    "role": proposal.role,
                    "occurrences": proposal.occurrences,
                    "grounds": proposal.grounds,
                },
            )
            for key, proposal in by_word_and_tag.items()
            if key not in listed
        )
    return morphology.suggest_affixes(corpus, rules, SUGGESTED_AFFIXES)


@jobs.task(_("Drafting the dictionary"), shown_on=["dictionary"])
def draft_dictionary(project: Project) -> dict[str, Any]:
    return drafts.make(project)
