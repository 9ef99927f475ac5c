"""Translation tasks: what is left to assign, what translators write, and what reviewers decide."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import Count, Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from baat.errors import InputError
from baat.formats.task_sheets import Line, same_source, stamp
from baat.web import teams
from baat.web.history import Recorder
from baat.web.models import Project, Role, User
from baat.web.parallel import pivots
from baat.web.parallel.models import Language, Segment, Source, Task, TaskItem

MAX_SENTENCES, MAX_CHARACTERS = 2_000, 20_000
Status = TaskItem.Status
TO_DO = (Status.OPEN, Status.RETURNED)


def items_of(task: Task) -> QuerySet[TaskItem]:
    found = task.items.filter(removed=False, original__removed=False)
    return found.select_related("original").order_by("position")


def free(source: Source, target: Language) -> QuerySet[Segment]:
    """The sentences that have no translation into that language, and are in nobody's task."""
    assigned = TaskItem.objects.filter(original=OuterRef("pk"), task__target=target, removed=False)
    return source.sentences.filter(pivots.lacking(target), ~Exists(assigned))


def assign(task: Task, source: Source, count: int) -> None:
    """Save the task with the next free sentences of a document."""
    if not (chosen := list(free(source, task.target).only("position")[:count])):
        raise InputError(_("Every sentence of this document is already translated or assigned."))
    first, last = (source.sentences.filter(position__lte=chosen[it].position) for it in (0, -1))
    task.name = f"{source.title[:230]}, {first.count()}\N{EN DASH}{last.count()}"
    task.save()
    TaskItem.objects.bulk_create(
        TaskItem(task=task, original=it, position=number) for number, it in enumerate(chosen, 1)
    )


def amend(recorder: Recorder, task: Task, **values: Any) -> None:
    """The history remembers who had it."""
    recorder.change.details |= {"task": task.pk, "translator": task.translator_id}
    Task.objects.filter(pk=task.pk).update(**values)


def has_had(user: User, task: Task) -> bool:
    earlier = task.project.changes.filter(kind="edit_task", details__task=task.pk)
    return task.translator == user or earlier.filter(details__translator=user.pk).exists()


def progress(project: Project, tasks: Sequence[Task]) -> list[dict[str, Any]]:
    counts: dict[int, Counter[str]] = {task.pk: Counter() for task in tasks}
    items = TaskItem.objects.filter(task__in=tasks, removed=False, original__removed=False)
    for task, status, count in items.values_list("task", "status").annotate(Count("pk")):
        counts[task][status] = count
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
            "overdue": bool(left and task.deadline and task.deadline < timezone.localdate()),
            "stranded": bool(left) and not present,
        }

    return [describe(task) for task in tasks]


def settle(task: Task) -> None:
    """A task is complete while nothing is left for its translator to do."""
    row = Task.objects.filter(pk=task.pk)
    if items_of(task).filter(status__in=TO_DO).exists():
        row.exclude(completed=None).update(completed=None)
    else:
        row.filter(completed=None).update(completed=timezone.now())


def write(
    recorder: Recorder, item: TaskItem, text: str, *, base: str, by: str, done: bool = True
) -> bool:
    """Replace the translation whose stamp is ``base``. Until it is ``done`` it is a draft.

    If the translation has changed since, or was accepted, the text is kept beside it as a rival
    for a person to choose, and the answer is False.
    """
    text, current = _one_line(text), stamp(item.text)
    accepted = item.status == Status.ACCEPTED
    if current != stamp(text) and (accepted or current != base):
        recorder.save(item, rivals=item.rivals | {by: text})
        return False
    if not accepted:
        draft = Status.RETURNED if item.status == Status.RETURNED else Status.OPEN
        status = Status.TRANSLATED if done and text.strip() else draft
        rivals = {name: other for name, other in item.rivals.items() if other != text}
        recorder.save(item, text=text, status=status, rivals=rivals)
    return True


def write_late(recorder: Recorder, item: TaskItem, text: str, *, by: str) -> None:
    """Keep as a rival what was typed before the writer learned that the sentence had left them.

    It goes to the task that has the sentence now. If none has, the sentence was begun after all.
    """
    same = TaskItem.objects.filter(original=item.original_id, task__target=item.task.target_id)
    row = same.filter(removed=False).first() or same.get(pk=item.pk)
    if stamp(text) != stamp(row.text):
        recorder.save(row, removed=False, rivals=row.rivals | {by: _one_line(text)})
        settle(row.task)


def _one_line(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise InputError(_("A translation has at most %d characters.") % MAX_CHARACTERS)
    return " ".join(text.splitlines())


def use_draft(recorder: Recorder, item: TaskItem, draft: str) -> None:
    """Even if its text is only kept as a rival, since that may yet be chosen."""
    if not 0 < len(draft) <= MAX_CHARACTERS:
        raise InputError(_("A translation has at most %d characters.") % MAX_CHARACTERS)
    recorder.save(item, machine_draft=draft)


def dismiss(recorder: Recorder, item: TaskItem, by: str) -> None:
    recorder.save(item, rivals={name: text for name, text in item.rivals.items() if name != by})


def fill(recorder: Recorder, task: Task, lines: Iterable[Line], file: str) -> Counter[str]:
    """Take a sheet's translations. Counts those ``saved`` and those kept as ``rivals``."""
    items, counts = task.items.select_related("original").in_bulk(), Counter[str]()
    for line in lines:
        if not (item := items.get(line.item)):
            raise InputError(_("This sheet was made for another task."), file, line.line)
        if item.removed or item.original.removed:
            counts["withdrawn"] += 1
        elif stamp(line.translation) in (line.base, stamp(item.text)):
            continue
        else:
            # Either the sentence was proofread since, or one column was sorted without the rest.
            base = line.base if same_source(line.source, item.original.text) else ""
            saved = write(recorder, item, line.translation, base=base, by=file)
            counts["saved" if saved else "rivals"] += 1
    return counts


def accept(recorder: Recorder, item: TaskItem) -> None:
    if not item.text.strip():
        raise InputError(_("There is no translation to accept."))
    recorder.save(item, status=Status.ACCEPTED, comment="")
    pivots.translate(
        recorder,
        item.original,
        item.task.target,
        item.text.strip(),
        post_edited=bool(item.machine_draft),
    )


def send_back(recorder: Recorder, item: TaskItem, comment: str) -> None:
    """A translation that had been accepted leaves the corpus."""
    if not 0 < len(comment.strip()) <= MAX_CHARACTERS:
        raise InputError(_("Say what the translator should change."))
    if item.status == Status.ACCEPTED:
        pivots.untranslate(recorder, item.original, item.task.target)
    recorder.save(item, status=Status.RETURNED, comment=comment.strip())


def in_corpus(task: Task, items: Iterable[TaskItem]) -> dict[int, str]:
    """By pivot, the translations that these sentences already have."""
    ids = [item.original.pivot_id for item in items]
    found = pivots.live().filter(language=task.target_id, pivot__in=ids)
    return dict(found.values_list("pivot", "text"))
