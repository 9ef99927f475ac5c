"""Exporting a task as a spreadsheet, and importing the filled-in sheet.

Each row has a ``base``: a ``checksum`` of the translation at the time of the export. It shows
whether the translation has changed since then, so that newer work is not overwritten.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

from django.utils.translation import gettext as _

from baat.errors import InputError
from baat.formats import tables
from baat.formats.task_sheets import TaskRow, checksum, same_source
from baat.web.core.changes import history
from baat.web.core.changes.history import Recorder
from baat.web.parallel.core import assignments
from baat.web.parallel.core.assignments import MAX_CHARACTERS, Status
from baat.web.parallel.models import Task, TaskItem


def lines_of(task: Task) -> list[TaskRow]:
    """Return a row for each item of the task that is not accepted yet."""
    return [
        TaskRow(
            item.pk, checksum(item.text), item.original.text, item.text, item.comment or item.note
        )
        for item in assignments.items_of(task).exclude(status=Status.ACCEPTED)
    ]


def fill(recorder: Recorder, task: Task, lines: Sequence[TaskRow], file: str) -> Counter[str]:
    """Save the translations and comments of a sheet, and return counts for the user.

    ``saved`` and ``comments`` count what was saved. ``withdrawn`` counts the rows whose sentence is
    no longer in the task. ``moved`` counts the rows that had the id of another sentence.
    """
    items = task.items.select_related("original").in_bulk()
    counts = Counter[str]()
    if unknown_line := next((line for line in lines if line.item not in items), None):
        raise InputError(_("This sheet was made for another task."), file, unknown_line.line)
    bases = {line.item: line.base for line in lines}
    for line, item in zip(lines, _match_items(lines, items, file), strict=True):
        if item.removed or item.original.removed:
            counts["withdrawn"] += 1
            continue
        if item.pk != line.item:
            counts["moved"] += 1
        if line.translation:
            base = bases.get(item.pk, checksum(""))
            if _import_translation(recorder, item, line._replace(base=base), file):
                counts["saved"] += 1
        if _is_new_comment(item, line.comment):
            recorder.save(item, note=line.comment[:MAX_CHARACTERS])
            counts["comments"] += 1
    return counts


def _match_items(lines: Sequence[TaskRow], items: dict[int, TaskItem], file: str) -> list[TaskItem]:
    """Return the item of each row.

    A translator may have sorted the rows without the column of ids. A row whose source text does
    not match its id is therefore matched by that text.
    """
    in_place = {
        line.item for line in lines if same_source(line.source, items[line.item].original.text)
    }
    unclaimed = defaultdict(list)
    others = [item for pk, item in sorted(items.items()) if pk not in in_place]
    keys = tables.normalise_names([item.original.text for item in others])
    for key, item in zip(keys, others, strict=True):
        unclaimed[key].append(item)
    matched: dict[int, TaskItem] = {}
    for line, key in zip(
        lines, tables.normalise_names([line.source for line in lines]), strict=True
    ):
        is_moved = line.item not in in_place and key and unclaimed[key]
        item = unclaimed[key].pop(0) if is_moved else items[line.item]
        if item.pk in matched:
            message = _(
                "This row's id and its source belong to different sentences. "
                "Download the sheet again, and copy the translations into it."
            )
            raise InputError(message, file, line.line)
        matched[item.pk] = item
    return list(matched.values())


def _import_translation(recorder: Recorder, item: TaskItem, line: TaskRow, file: str) -> bool:
    """Save the translation of a row, and return whether it was saved.

    If it would overwrite newer work, it is stored in ``item.rivals`` for a person to decide.
    """
    current_stamp = checksum(assignments.text_of(item))
    new_stamp = checksum(line.translation)
    origin = {"user": recorder.change.user_id, "base": line.base}
    # The same person may upload the same sheet again after correcting it.
    is_last_sent = item.from_sheet == origin | {"stamp": current_stamp}
    if new_stamp == current_stamp:
        return False
    if item.status != Status.ACCEPTED and (current_stamp == line.base or is_last_sent):
        is_same = not line.source or same_source(line.source, item.original.text)
        original = item.original.text if is_same else line.source[:MAX_CHARACTERS]
        from_sheet = origin | {"stamp": new_stamp}
        assignments.write(
            recorder, item, line.translation, original=original, done=True, from_sheet=from_sheet
        )
        return True
    if new_stamp not in (
        line.base,
        item.from_sheet.get("stamp"),
        *map(checksum, item.rivals.values()),
    ):
        name = file
        number = 1
        while name in item.rivals:
            number += 1
            name = f"{file} ({number})"
        recorder.save(item, rivals=item.rivals | {name: assignments.one_line(line.translation)})
    return False


def _is_new_comment(item: TaskItem, comment: str) -> bool:
    """Return whether the translator wrote this comment, and it is not saved yet.

    The export puts the reviewer's comments in the same column, so those are not new.
    """
    if not comment:
        return False
    states = history.revisions_of(item).values_list("after", flat=True)
    reviewed = {checksum(state["comment"]) for state in states}
    return checksum(comment[:MAX_CHARACTERS]) not in {checksum(item.note), *reviewed}
