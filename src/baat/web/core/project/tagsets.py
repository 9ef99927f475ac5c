"""Changing a project's tagset, and with it every tag in use, as one entry of the history."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db.models import Count, Q, QuerySet
from django.dispatch import receiver
from django.utils.translation import gettext as _

from baat.annotation.retagging import Retagging
from baat.corpus import Tagset
from baat.errors import InputError
from baat.web.core.background import jobs
from baat.web.core.changes import history
from baat.web.core.project import lexicons
from baat.web.core.project.lexicons import DECLINED, Status
from baat.web.models import Annotation, Change, Project, Sentence, json_of

SCREEN = KIND = "tagset"
ROWS_AT_ONCE = 500
READING_TASKS = ("read_document", "import_lexicon", "read_affixes")
"""The tasks that check a file against the tagset long before they save its tags."""

Tagged = QuerySet[Sentence] | QuerySet[Annotation]


@dataclass
class Usage:
    """How often each tag is used in a project. A mapping to a new tagset must cover them all."""

    words: Counter[str] = field(default_factory=Counter)
    entries: Counter[str] = field(default_factory=Counter)
    """Counts of lexicon entries. A tag that only affixes use has a count of 0."""
    from_column: int = 0
    """How many words need no mapping, because their file gave them a tag of the new tagset."""
    set_aside: int = 0
    """How many words have a value in the new tagset's column that will probably move to MISC."""

    @property
    def tags(self) -> list[str]:
        """All the tags in use, the most frequent first."""
        return sorted({*self.words, *self.entries}, key=lambda tag: (-self.words[tag], tag))


def stamp(project: Project) -> str:
    """A hash of the tagset. A page sends it back, which shows whether the tagset has changed."""
    return hashlib.sha256(project.tagset_json.encode()).hexdigest()[:16]


def only_adds(old: Tagset, new: Tagset) -> bool:
    """Whether every tag of ``old`` is one of ``new``, in the same column."""
    grammars = [(tagset.separator, tagset.subtags, tagset.layer) for tagset in (old, new)]
    return grammars[0] == grammars[1] and all(
        code in new.tags and new.tags[code].takes == tag.takes for code, tag in old.tags.items()
    )


def usage(project: Project, retagging: Retagging, *, removed: bool = True) -> Usage:
    """Count the tags in use.

    Removed files are counted too, because they may be put back, unless ``removed`` is false.
    """
    counts = Usage()
    for rows in _tagged_rows(project, retagging, removed=removed):
        for words in rows.values_list("words", flat=True).iterator(ROWS_AT_ONCE):
            if retagging.changes_column:
                counts.set_aside += sum(map(retagging.moves_to_misc, words))
                mapped = [word for word in words if not retagging.from_column(word)]
                counts.from_column += len(words) - len(mapped)
                words = mapped
            counts.words.update(word["tag"] for word in words if "tag" in word)
    files = project.lexicon_files.filter(ready=True, removed__in={False, removed})
    for tags in files.values_list("tags", flat=True):
        counts.entries.update(dict.fromkeys(tags.values(), 0))
    counts.entries.update(dict(lexicons.accepted(project).values_list("tag").annotate(Count("pk"))))
    return counts


def _tagged_rows(project: Project, retagging: Retagging, *, removed: bool = True) -> list[Tagged]:
    """The tagged sentences and the tagged copies, except sentences that a join has removed."""
    present = Q(removed=False)
    if removed:
        present |= Q(removed_with_document=True)
    sentences = Sentence.objects.filter(present, document__project=project)
    copies = Annotation.objects.filter(batch__project=project)
    if not removed:
        copies = copies.filter(batch__removed=False, sentence__removed=False)
    # A sentence with no tag of the project's may have come with others, in the new column.
    min_tagged = 0 if retagging.changes_column else 1
    return [sentences.filter(tagged__gte=min_tagged), copies.filter(tagged__gte=min_tagged)]


def move(
    project: Project, recorder: history.Recorder, retagging: Retagging, mapping: Mapping[str, str]
) -> None:
    """Adopt the new tagset, and give every tag in use the one that ``mapping`` has for it."""
    changed = {old: new for old, new in mapping.items() if old != new}
    recorder.change.details |= {"tags": changed}
    recorder.save(project, tagset_json=json_of(retagging.new))
    if not changed and only_adds(retagging.old, retagging.new):
        return
    _refuse_while_reading(project)
    strict_mapping = _StrictMapping(mapping)
    for rows in _tagged_rows(project, retagging):
        for row in _rows_in_chunks(rows):
            words = [retagging.word(word, strict_mapping) for word in row.words]
            if words != row.words:
                recorder.save(row, words=words)
    for file in project.lexicon_files.filter(ready=True):
        tags = {listed: strict_mapping[tag] for listed, tag in file.tags.items()}
        if tags != file.tags:
            recorder.save(file, tags=tags)
    _move_own_entries(project, recorder, strict_mapping)
    _move_word_reviews(project, recorder, mapping)


class _StrictMapping(dict[str, str]):
    """A mapping of tags that raises an ``InputError`` for a missing tag, which cancels the edit."""

    def __missing__(self, tag: str) -> str:
        message = _("%s has come into use in the meantime. Reload the page, and give it a new tag.")
        raise InputError(message % tag)


def _rows_in_chunks(rows: Tagged) -> Iterator[Sentence | Annotation]:
    """Iterate over rows that the caller will save.

    The ids are read first, because SQLite may repeat or skip rows if their table is written while a
    query is reading it.
    """
    ids = list(rows.order_by("pk").values_list("pk", flat=True))
    for start in range(0, len(ids), ROWS_AT_ONCE):
        chunk = ids[start : start + ROWS_AT_ONCE]
        yield from rows.model.objects.filter(pk__in=chunk).order_by("pk")


def _move_own_entries(
    project: Project, recorder: history.Recorder, mapping: Mapping[str, str]
) -> None:
    """Map the tags of the lexicon entries that do not come from a file.

    If two rows get the same word and tag, an accepted row is kept and a declined row is removed.
    Proposals are not mapped, because their job makes them again.
    """
    own = lexicons.own(project)
    used_pairs: set[tuple[str, str]] = set()
    declined = list(own.filter(status__in=DECLINED))
    # A file's rows get their new tags only when the edit has ended.
    listed = lexicons.accepted(project).filter(word__in=own.values("word")).exclude(file=None)
    from_files = {(word, mapping[tag]) for word, tag in listed.values_list("word", "tag")}
    for row in [*own.filter(status=Status.ACCEPTED).order_by("-pk"), *declined]:
        is_declined = row.status in DECLINED
        new_tag = mapping.get(row.tag, row.tag) if is_declined else mapping[row.tag]
        pair = (row.word, new_tag)
        if pair in used_pairs or (is_declined and pair in from_files):
            recorder.save(row, removed=True)
        elif new_tag != row.tag:
            recorder.save(row, tag=new_tag)
        used_pairs.add(pair)


def _move_word_reviews(
    project: Project, recorder: history.Recorder, mapping: Mapping[str, str]
) -> None:
    """Map the tags in the reviews of the dictionary. A tag that is no longer in use is dropped."""
    for review in project.word_reviews.filter(removed=False):
        senses = [
            sense
            | {
                name: mapping.get(sense[name], "")
                for name in ("tag", "guessed_tag")
                if name in sense
            }
            for sense in review.senses
        ]
        if senses != review.senses:
            recorder.save(review, senses=senses)


def _refuse_while_reading(project: Project) -> None:
    if jobs.is_busy(project, task__in=READING_TASKS):
        raise InputError(_("A file is still being read. Change the tagset afterwards."))


@receiver(history.changed)
def _check_tagset_change(recorder: history.Recorder, **_others: Any) -> None:
    """After a change of tagset, queue new lexicon proposals, and check an undo or a redo.

    An undo or a redo is refused, and so rolled back, if it would remove a tag that is in use.
    """
    change = recorder.change
    if (change.undoes or change).kind != KIND or not recorder.rows:
        return
    project = Project.objects.get(pk=change.project_id)
    if lexicons.declaration(project):
        jobs.enqueue(project, "propose_entries")
    if not change.undoes:
        return
    revision = next((saved for saved in recorder.revisions if saved.model == "project"), None)
    if not revision:
        raise InputError(_("The tagset was changed again afterwards. Undo that first."))
    replaced = Project(tagset_json=revision.before["tagset_json"]).tagset
    restored = project.tagset
    if only_adds(replaced, restored) and len(recorder.rows) == 1:
        return
    _refuse_while_reading(project)
    used = usage(project, Retagging(replaced, restored), removed=False)
    if lost := [tag for tag in used.tags if tag not in restored]:
        message = _("Later work uses these tags, which this would remove: %s.")
        raise InputError(message % ", ".join(lost[:20]))
    if used.set_aside:
        raise _column_in_use(restored)


def check_fit(tagset: Tagset, sentences: QuerySet[Sentence]) -> None:
    """Raise an error if sentences that are being put back do not fit the current tagset."""
    used: set[str] = set()
    for words in sentences.values_list("words", flat=True).iterator(ROWS_AT_ONCE):
        used.update(word["tag"] for word in words if "tag" in word)
        if any(tagset.layer in word for word in words):
            raise _column_in_use(tagset)
    if lost := sorted(tag for tag in used if tag not in tagset):
        message = _("Words still have these tags: %s. The tagset must have them all.")
        raise InputError(message % ", ".join(lost[:20]))


def _column_in_use(tagset: Tagset) -> InputError:
    message = _("These tags would replace the %s column that your files came with.")
    return InputError(message % tagset.layer.upper())


def tag_renamer(project: Project) -> Callable[[str, datetime], str]:
    """A function ``(tag, time)`` that gives the current name of a tag stored at that time."""
    moves = project.changes.filter(kind=KIND).exclude(state=Change.State.UNDONE).order_by("pk")
    mappings = [
        (created, tags or {}) for created, tags in moves.values_list("created", "details__tags")
    ]

    def current_name(tag: str, stored_at: datetime) -> str:
        for created, mapping in mappings:
            if created > stored_at:
                tag = mapping.get(tag, tag)
        return tag

    return current_name
