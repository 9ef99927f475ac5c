"""Filling a project's lexicon: from files, and from what its affixes reveal."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from baat.annotation import morphology
from baat.corpus.lexicon import Entry
from baat.errors import InputError, notes
from baat.formats.lexicons import read_lexicon
from baat.progress import track
from baat.web import corpora, history, jobs, lexicons
from baat.web.lexicons import Status
from baat.web.models import LexiconEntry, Project, User
from baat.web.workspace import Workspace

T = TypeVar("T")
AT_ONCE = 100  # Few enough that a save which waits for them is not felt.
MOST_ENTRIES, MOST_PROPOSALS, SUGGESTED_AFFIXES = 200_000, 2000, 30


@jobs.task(_("Reading a lexicon"))
def import_lexicon(project: Project, user: int, file: str) -> None:
    entries = list(read_lexicon(Workspace.current().uploads / file, project.tagset))
    if len(entries) > MOST_ENTRIES:
        raise InputError(gettext("A lexicon may have %d entries.") % MOST_ENTRIES)
    known = set(lexicons.accepted(project).values_list("word", "tag"))
    new = [entry for entry in entries if entry[:2] not in known]

    def add(part: Sequence[Entry], recorder: history.Recorder) -> None:
        lexicons.add(project, recorder, part, file=file)

    for part in _parts(new):
        _apply(project, user, "import_lexicon", partial(add, part))
    notes.info(
        "%s", gettext("New entries: %(new)d of %(all)d.") % {"new": len(new), "all": len(entries)}
    )


@jobs.task(_("Removing a file's entries"))
def forget_lexicon(project: Project, user: int, file: str) -> None:
    def remove(part: Sequence[int], recorder: history.Recorder) -> None:
        for row in LexiconEntry.objects.filter(pk__in=part, removed=False):
            recorder.save(row, removed=True)

    ids = lexicons.accepted(project).filter(details__file=file).values_list("pk", flat=True)
    for part in _parts(list(ids)):
        _apply(project, user, "remove_entries", partial(remove, part))


@jobs.task(_("Reading affixes"))
def read_affixes(project: Project, user: int, file: str) -> None:
    rules = morphology.read_morphology(Workspace.current().uploads / file, project.tagset)
    lexicons.declare(project, User.objects.get(pk=user), file, rules)
    jobs.enqueue(project, "propose_entries")


@jobs.task(_("Looking for affixes, stems and forms"))
def propose_entries(project: Project) -> list[Any]:
    """Gives the likely affixes. A proposal is nobody's work, so it is not in the history."""
    corpus = corpora.corpus_of(project.sentences.filter(held_out=False))
    rules, rows = lexicons.affixes(project), project.lexicon.filter(removed=False)
    refused = set(rows.filter(status=Status.REJECTED).values_list("word", "tag"))
    found = morphology.propose(rules, corpus, lexicons.lexicon(project), refused)
    found = sorted(found, key=lambda it: -it.occurrences)[:MOST_PROPOSALS]
    with history.locked(project):
        wanted = {(it.word, it.tag): it for it in found if it.tag in project.tagset}
        listed = {(w, tag): pk for w, tag, pk in rows.values_list("word", "tag", "pk")}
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


def _parts(items: Sequence[T]) -> Iterator[Sequence[T]]:
    for start in track(range(0, len(items), AT_ONCE), gettext("Saving")):
        yield items[start : start + AT_ONCE]


def _apply(project: Project, user: int, kind: str, edit: Any) -> None:
    history.apply(project, User.objects.get(pk=user), edit, screen="lexicon_files", kind=kind)
