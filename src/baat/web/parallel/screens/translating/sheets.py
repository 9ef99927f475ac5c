"""A task as a sheet, and taking in a filled one without overwriting newer work."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from django.utils.translation import gettext as _

from baat.errors import InputError
from baat.formats import tables
from baat.formats.task_sheets import Line, same_source, stamp
from baat.web.core.changes import history
from baat.web.core.changes.history import Recorder
from baat.web.parallel.core import assignments
from baat.web.parallel.core.assignments import MAX_CHARACTERS, Status
from baat.web.parallel.models import Task, TaskItem


def lines_of(task: Task) -> list[Line]:
    return [
        Line(item.pk, stamp(item.text), item.original.text, item.text, item.comment or item.note)
        for item in assignments.items_of(task).exclude(status=Status.ACCEPTED)
    ]


def fill(recorder: Recorder, task: Task, lines: Sequence[Line], file: str) -> Counter[str]:
    """Counts the rows that are ``saved``, ``withdrawn`` or ``moved``, and the ``comments``."""
    items, counts = task.items.select_related("original").in_bulk(), Counter[str]()
    if stranger := next((line for line in lines if line.item not in items), None):
        raise InputError(_("This sheet was made for another task."), file, stranger.line)
    bases = {line.item: line.base for line in lines}
    for line, item in zip(lines, _matched(lines, items, file), strict=True):
        if item.removed or item.original.removed:
            counts["withdrawn"] += 1
            continue
        counts["moved"] += item.pk != line.item
        if line.translation:
            base = bases.get(item.pk, stamp(""))
            counts["saved"] += _take_translation(recorder, item, line._replace(base=base), file)
        if _is_new_comment(item, line.comment):
            recorder.save(item, note=line.comment[:MAX_CHARACTERS])
            counts["comments"] += 1
    return counts


def _matched(lines: Sequence[Line], items: dict[int, TaskItem], file: str) -> list[TaskItem]:
    """Each row's item. Where rows were sorted without their ids, the source column tells which."""
    in_place = {
        line.item for line in lines if same_source(line.source, items[line.item].original.text)
    }
    unclaimed = defaultdict(list)
    others = [item for pk, item in sorted(items.items()) if pk not in in_place]
    keys = tables.keys([item.original.text for item in others])
    for key, item in zip(keys, others, strict=True):
        unclaimed[key].append(item)
    matched: dict[int, TaskItem] = {}
    for line, key in zip(lines, tables.keys([line.source for line in lines]), strict=True):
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


def _take_translation(recorder: Recorder, item: TaskItem, line: Line, file: str) -> bool:
    """Gives whether it was saved. If it would overwrite other work, it is kept as a rival."""
    present, new = stamp(assignments.text_of(item)), stamp(line.translation)
    sheet = {"user": recorder.change.user_id, "base": line.base}
    is_last_sent = item.from_sheet == sheet | {"stamp": present}
    if new == present:
        return False
    if item.status != Status.ACCEPTED and (present == line.base or is_last_sent):
        is_same = not line.source or same_source(line.source, item.original.text)
        original = item.original.text if is_same else line.source[:MAX_CHARACTERS]
        sent = sheet | {"stamp": new}
        assignments.write(
            recorder, item, line.translation, original=original, done=True, from_sheet=sent
        )
        return True
    if new not in (line.base, item.from_sheet.get("stamp"), *map(stamp, item.rivals.values())):
        name, number = file, 1
        while name in item.rivals:
            number += 1
            name = f"{file} ({number})"
        recorder.save(item, rivals=item.rivals | {name: assignments.one_line(line.translation)})
    return False


def _is_new_comment(item: TaskItem, comment: str) -> bool:
    """The same column brought the reviewer's comments to the translator."""
    if not comment:
        return False
    states = history.revisions_of(item).values_list("after", flat=True)
    reviewed = {stamp(state["comment"]) for state in states}
    return stamp(comment[:MAX_CHARACTERS]) not in {stamp(item.note), *reviewed}
