"""Translation tasks: assigning sentences, saving translations, and accepting or returning them.

A function that takes a ``Recorder`` must be called inside ``history.apply``. A parameter named
``base`` holds the translation that the user's page showed. It is used to detect that somebody else
has changed the translation since then (optimistic locking).
"""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from baat.errors import InputError
from baat.web.accounts import teams
from baat.web.core.changes import history
from baat.web.core.changes.history import Conflict, Recorder
from baat.web.models import Change, Project, Role
from baat.web.parallel.core import pivots, rechecking
from baat.web.parallel.models import Language, Segment, Source, Task, TaskItem

MAX_SENTENCES = 2_000  # In one task.
MAX_CHARACTERS = 20_000  # In one translation or comment.
Status = TaskItem.Status
TO_DO = (Status.OPEN, Status.RETURNED)
# These two are values of ``Change.kind``.
AUTOSAVE = "draft_translation"
RETURN = "return_translation"
LIVE = Q(
    removed=False, task__removed=False, original__removed=False, original__source__removed=False
)
"""Selects an item unless it, its task, its sentence or its document was removed."""


def live_items() -> QuerySet[TaskItem]:
    return TaskItem.objects.filter(LIVE)


def items_of(task: Task) -> QuerySet[TaskItem]:
    return task.items.filter(LIVE).select_related("original").order_by("position")


def tasks_of(project: Project) -> QuerySet[Task]:
    """Return the project's tasks, except those that were removed or whose document was."""
    has_document = TaskItem.objects.filter(task=OuterRef("pk"), original__source__removed=False)
    return project.translation_tasks.filter(Exists(has_document), removed=False)


def original_changed(project: Project) -> Q:
    """Return a filter for the items whose original was corrected after it was translated."""
    not_accepted = ~Q(status=Status.ACCEPTED) & ~Q(text="") & ~Q(original_text="")
    not_accepted &= ~Q(original_text=F("original__text"))
    return not_accepted | Q(status=Status.ACCEPTED, original__in=rechecking.changed(project))


def unassigned_sentences(source: Source, target: Language) -> QuerySet[Segment]:
    """Return the sentences that have no translation into ``target`` and are in no task."""
    assigned = live_items().filter(original=OuterRef("pk"), task__target=target)
    return source.sentences.filter(pivots.without_translation(target), ~Exists(assigned))


def assign(recorder: Recorder, task: Task, source: Source, count: int) -> None:
    """Save the task with the next ``count`` unassigned sentences of a document."""
    if not (chosen := list(unassigned_sentences(source, task.target).only("position")[:count])):
        raise InputError(_("Every sentence of this document is already translated or assigned."))
    # The name has the numbers of the first and the last sentence, as in "Story, 101-200".
    first = source.sentences.filter(position__lte=chosen[0].position).count()
    last = source.sentences.filter(position__lte=chosen[-1].position).count()
    recorder.save(task, name=f"{source.title[:230]}, {first}\N{EN DASH}{last}")
    TaskItem.objects.bulk_create(
        TaskItem(task=task, original=sentence, position=number)
        for number, sentence in enumerate(chosen, 1)
    )


def progress(project: Project, tasks: Sequence[Task]) -> list[dict[str, Any]]:
    """Return the counts and the state of each task, for the templates.

    ``stranded`` means that sentences are left, but the translator may no longer edit the project.
    """
    counts: dict[int, Counter[str]] = {task.pk: Counter() for task in tasks}
    items = live_items().filter(task__in=tasks)
    for task, status, count in items.values_list("task", "status").annotate(Count("pk")):
        counts[task][status] = count
    changed = Counter(items.filter(original_changed(project)).values_list("task", flat=True))
    annotator_ids = set(
        teams.members_with_role(project, Role.ANNOTATOR).values_list("pk", flat=True)
    )

    def describe(task: Task) -> dict[str, Any]:
        count = counts[task.pk]
        translator = task.translator
        left = sum(count[status] for status in TO_DO)
        can_edit = translator.pk in annotator_ids or (
            translator.is_superuser and translator.is_active
        )
        return {status: count[status] for status in Status.values} | {
            "task": task,
            "total": count.total(),
            "left": left,
            "done": count.total() - left,
            "changed": changed[task.pk],
            "completed": None if left else _last_translated(task),
            "overdue": bool(left and task.deadline and task.deadline < timezone.localdate()),
            "stranded": bool(left) and not can_edit,
        }

    return [describe(task) for task in tasks]


def _last_translated(task: Task) -> datetime | None:
    """Return the time at which the translator last finished a sentence of this task."""
    changes = Change.objects.filter(
        project=task.project_id, user=task.translator, screen=task.screen
    )
    last = changes.filter(kind__in=["translate", "send_sheet"]).last()
    return last.created if last else task.completed


def in_corpus(item: TaskItem) -> Segment | None:
    """Return the segment that holds an accepted translation, or None if it is not accepted.

    A manager may have corrected that segment, so its text can differ from ``item.text``.
    """
    if item.status != Status.ACCEPTED:
        return None
    return pivots.translation_of(item.original, item.task.target_id)


def text_of(item: TaskItem) -> str:
    """Return the current text of the translation."""
    return (in_corpus(item) or item).text


def expect(item: TaskItem, base: str) -> None:
    """Raise a ``Conflict`` if the translation differs from ``base``, the text that the user saw."""
    row = in_corpus(item) or item
    if row.text.split() != base.split():
        raise Conflict(row, current=row.text, override={"base": row.text})


def write(
    recorder: Recorder, item: TaskItem, text: str, *, original: str, done: bool, **values: Any
) -> None:
    """Save a translation, and any other field ``values``.

    ``original`` is the text that the translator saw. If ``done`` is false, the translation is saved
    as a draft.
    """
    text = one_line(text)
    if item.status == Status.ACCEPTED:
        if text.split() == text_of(item).split():
            return
        message = _("This translation is accepted. A manager can correct it, or return it.")
        raise InputError(message)
    if done and text.strip():
        values["status"] = Status.TRANSLATED
    elif item.status == Status.TRANSLATED and (text != item.text or done):
        values["status"] = Status.OPEN
    if text and (done or not item.text):
        values["original_text"] = original
    _save_if_changed(recorder, item, text=text, rivals=_rivals_without(item, text), **values)


def is_as_returned(item: TaskItem, text: str) -> bool:
    """Return whether a reviewer returned this item, and ``text`` is still the same as then."""
    if item.status != Status.RETURNED:
        return False
    revision = history.revisions_of(item).filter(change__kind=RETURN).last()
    return bool(revision and revision.after["text"].split() == text.split())


def include_autosaves(recorder: Recorder, item: TaskItem) -> None:
    """Extend this change to cover its author's latest autosaves, so one Undo reverts them all."""
    if not recorder.revisions:
        return
    earlier = history.revisions_of(item).select_related("change").reverse()
    for revision in earlier.iterator(20):
        if (revision.change.kind, revision.change.user_id) != (AUTOSAVE, recorder.change.user_id):
            break
        recorder.revisions[0].before |= revision.before


def one_line(text: str) -> str:
    """Return the text without line breaks. Raise an ``InputError`` if it is too long."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(_("A translation has at most %d characters.") % MAX_CHARACTERS)
    return " ".join(text.splitlines())


def unmark(recorder: Recorder, item: TaskItem) -> None:
    """Remove the mark which says that the translation began as a machine draft."""
    if segment := in_corpus(item):
        _save_if_changed(recorder, segment, post_edited=False)
    _save_if_changed(recorder, item, machine_draft="")


def discard_rival(recorder: Recorder, item: TaskItem, text: str) -> None:
    """Discard a conflicting translation that came from a sheet."""
    _save_if_changed(recorder, item, rivals=_rivals_without(item, text))


def _rivals_without(item: TaskItem, text: str) -> dict[str, str]:
    return {file: other for file, other in item.rivals.items() if other != text}


def accept(recorder: Recorder, item: TaskItem, *, base: str, original: str, comment: str) -> None:
    """Accept a translation, and add it to the corpus.

    ``base``, ``original`` and ``comment`` are the texts that the manager saw. If one of them has
    changed since then, this raises a ``Conflict``.
    """
    segment = in_corpus(item)
    translation = segment or item
    return_comment = item.comment if item.status == Status.RETURNED else ""
    now = {"base": translation.text, "original": item.original.text, "comment": return_comment}
    for row, seen_text, current_text in [
        (translation, base, now["base"]),
        (item.original, original, now["original"]),
        (item, comment if return_comment else "", return_comment),
    ]:
        if seen_text.split() != current_text.split():
            current = " · ".join(filter(None, [now["original"], now["base"], return_comment]))
            raise Conflict(row, current=current, override=now)
    if not segment:
        text = item.text.strip()
        if not text:
            raise InputError(_("There is no translation to accept."))
        values = {"comment": "", "note": "", "original_text": item.original.text}
        recorder.save(item, status=Status.ACCEPTED, **values)
        segment = pivots.translate(
            recorder, item.original, item.task.target, text, post_edited=bool(item.machine_draft)
        )
    rechecking.confirm_pair(recorder, item.original, segment)


def send_back(recorder: Recorder, item: TaskItem, comment: str) -> None:
    """Return a translation to its translator with a comment.

    An accepted translation is removed from the corpus. The item gets the text that it had there.
    """
    if not 0 < len(comment.strip()) <= MAX_CHARACTERS:
        raise InputError(_("Say what the translator should change."))
    values = {}
    if segment := in_corpus(item):
        draft = (item.machine_draft or segment.text) if segment.post_edited else ""
        values = {"text": segment.text, "machine_draft": draft}
        pivots.untranslate(recorder, item.original, item.task.target)
    _save_if_changed(recorder, item, status=Status.RETURNED, comment=comment.strip(), **values)


def _save_if_changed(recorder: Recorder, row: TaskItem | Segment, **values: Any) -> None:
    """Save the values only if one of them differs, so that the history has no empty changes."""
    if any(getattr(row, name) != value for name, value in values.items()):
        recorder.save(row, **values)
