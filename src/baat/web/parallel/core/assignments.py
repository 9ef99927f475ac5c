"""Translation tasks: what is left to assign, what translators write, and what reviewers decide."""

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

MAX_SENTENCES, MAX_CHARACTERS = 2_000, 20_000
Status = TaskItem.Status
TO_DO = (Status.OPEN, Status.RETURNED)
AUTOSAVE, RETURN = "draft_translation", "return_translation"
"""Kinds of change."""
LIVE = Q(
    removed=False, task__removed=False, original__removed=False, original__source__removed=False
)
"""Selects the items that are not removed, nor are their tasks, sentences or documents."""


def live_items() -> QuerySet[TaskItem]:
    return TaskItem.objects.filter(LIVE)


def items_of(task: Task) -> QuerySet[TaskItem]:
    return task.items.filter(LIVE).select_related("original").order_by("position")


def tasks_of(project: Project) -> QuerySet[Task]:
    """A task is out of sight while its document is removed."""
    has_document = TaskItem.objects.filter(task=OuterRef("pk"), original__source__removed=False)
    return project.translation_tasks.filter(Exists(has_document), removed=False)


def original_changed(project: Project) -> Q:
    """Selects the items whose translation was made for another wording of the original."""
    waiting = ~Q(status=Status.ACCEPTED) & ~Q(text="") & ~Q(original_text="")
    waiting &= ~Q(original_text=F("original__text"))
    return waiting | Q(status=Status.ACCEPTED, original__in=rechecking.changed(project))


def free(source: Source, target: Language) -> QuerySet[Segment]:
    """The sentences that have no translation into that language, and are in nobody's task."""
    assigned = live_items().filter(original=OuterRef("pk"), task__target=target)
    return source.sentences.filter(pivots.lacking(target), ~Exists(assigned))


def assign(recorder: Recorder, task: Task, source: Source, count: int) -> None:
    """Save the task with the next free sentences of a document."""
    if not (chosen := list(free(source, task.target).only("position")[:count])):
        raise InputError(_("Every sentence of this document is already translated or assigned."))
    first, last = (source.sentences.filter(position__lte=chosen[end].position) for end in (0, -1))
    recorder.save(task, name=f"{source.title[:230]}, {first.count()}\N{EN DASH}{last.count()}")
    TaskItem.objects.bulk_create(
        TaskItem(task=task, original=sentence, position=number)
        for number, sentence in enumerate(chosen, 1)
    )


def progress(project: Project, tasks: Sequence[Task]) -> list[dict[str, Any]]:
    counts: dict[int, Counter[str]] = {task.pk: Counter() for task in tasks}
    items = live_items().filter(task__in=tasks)
    for task, status, count in items.values_list("task", "status").annotate(Count("pk")):
        counts[task][status] = count
    changed = Counter(items.filter(original_changed(project)).values_list("task", flat=True))
    able = set(teams.having(project, Role.ANNOTATOR).values_list("pk", flat=True))

    def describe(task: Task) -> dict[str, Any]:
        count, translator = counts[task.pk], task.translator
        left = sum(count[status] for status in TO_DO)
        present = translator.pk in able or (translator.is_superuser and translator.is_active)
        return {status: count[status] for status in Status.values} | {
            "task": task,
            "total": count.total(),
            "left": left,
            "done": count.total() - left,
            "changed": changed[task.pk],
            "completed": None if left else _last_translated(task),
            "overdue": bool(left and task.deadline and task.deadline < timezone.localdate()),
            "stranded": bool(left) and not present,
        }

    return [describe(task) for task in tasks]


def _last_translated(task: Task) -> datetime | None:
    own = Change.objects.filter(project=task.project_id, user=task.translator, screen=task.screen)
    last = own.filter(kind__in=["translate", "send_sheet"]).last()
    return last.created if last else task.completed


def in_corpus(item: TaskItem) -> Segment | None:
    """An accepted translation lives in the corpus, where a manager may have corrected it."""
    if item.status != Status.ACCEPTED:
        return None
    return pivots.translation_of(item.original, item.task.target_id)


def text_of(item: TaskItem) -> str:
    return (in_corpus(item) or item).text


def expect(item: TaskItem, base: str) -> None:
    """Raise a ``Conflict`` unless the translation still reads as the person saw it."""
    row = in_corpus(item) or item
    if row.text.split() != base.split():
        raise Conflict(row, current=row.text, override={"base": row.text})


def write(
    recorder: Recorder, item: TaskItem, text: str, *, original: str, done: bool, **values: Any
) -> None:
    """Save a translation of the ``original`` that its writer saw, and perhaps other ``values``.

    Until it is ``done`` it is a draft.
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
    rivals = {name: other for name, other in item.rivals.items() if other != text}
    _update(recorder, item, text=text, rivals=rivals, **values)


def is_as_returned(item: TaskItem, text: str) -> bool:
    """Whether this is the very text that the reviewer asked to have changed."""
    if item.status != Status.RETURNED:
        return False
    verdict = history.revisions_of(item).filter(change__kind=RETURN).last()
    return bool(verdict and verdict.after["text"].split() == text.split())


def include_autosaves(recorder: Recorder, item: TaskItem) -> None:
    """Let this change start where its author began to type, so that one Undo takes back it all."""
    if not recorder.revisions:
        return
    earlier = history.revisions_of(item).select_related("change").reverse()
    for revision in earlier.iterator(20):
        if (revision.change.kind, revision.change.user_id) != (AUTOSAVE, recorder.change.user_id):
            break
        recorder.revisions[0].before |= revision.before


def one_line(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise InputError(_("A translation has at most %d characters.") % MAX_CHARACTERS)
    return " ".join(text.splitlines())


def unmark(recorder: Recorder, item: TaskItem) -> None:
    """Say that nothing of a machine's text is left in the translation."""
    if segment := in_corpus(item):
        _update(recorder, segment, post_edited=False)
    _update(recorder, item, machine_draft="")


def discard_rival(recorder: Recorder, item: TaskItem, text: str) -> None:
    rivals = {name: other for name, other in item.rivals.items() if other != text}
    _update(recorder, item, rivals=rivals)


def accept(recorder: Recorder, item: TaskItem, *, base: str, original: str, comment: str) -> None:
    """A verdict is on the translation (``base``), ``original`` and ``comment`` that were read."""
    segment, returned_for = in_corpus(item), item.comment if item.status == Status.RETURNED else ""
    now = {"base": (segment or item).text, "original": item.original.text, "comment": returned_for}
    for row, seen, present in [
        (segment or item, base, now["base"]),
        (item.original, original, now["original"]),
        (item, comment if returned_for else "", returned_for),
    ]:
        if seen.split() != present.split():
            current = " · ".join(filter(None, [now["original"], now["base"], returned_for]))
            raise Conflict(row, current=current, override=now)
    if not segment:
        if not item.text.strip():
            raise InputError(_("There is no translation to accept."))
        values = {"comment": "", "note": "", "original_text": item.original.text}
        recorder.save(item, status=Status.ACCEPTED, **values)
        text, marked = item.text.strip(), bool(item.machine_draft)
        segment = pivots.translate(
            recorder, item.original, item.task.target, text, post_edited=marked
        )
    rechecking.confirm_pair(recorder, item.original, segment)


def send_back(recorder: Recorder, item: TaskItem, comment: str) -> None:
    """An accepted translation leaves the corpus, and comes back to the task as it read there."""
    if not 0 < len(comment.strip()) <= MAX_CHARACTERS:
        raise InputError(_("Say what the translator should change."))
    values = {}
    if segment := in_corpus(item):
        draft = (item.machine_draft or segment.text) if segment.post_edited else ""
        values = {"text": segment.text, "machine_draft": draft}
        pivots.untranslate(recorder, item.original, item.task.target)
    _update(recorder, item, status=Status.RETURNED, comment=comment.strip(), **values)


def _update(recorder: Recorder, row: TaskItem | Segment, **values: Any) -> None:
    """What changes nothing is not recorded, so it gives Undo nothing to step through."""
    if any(getattr(row, name) != value for name, value in values.items()):
        recorder.save(row, **values)
