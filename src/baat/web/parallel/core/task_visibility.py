"""Hiding the history of a translation task from everyone but its translator and the managers."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Q
from django.dispatch import receiver
from django.utils.translation import gettext as _

from baat.web.core.project import visibility
from baat.web.models import Role, User
from baat.web.parallel.models import Task, TaskItem


@receiver(visibility.showing_change)
def _reason_to_hide(rows: Mapping[str, set[int]], user: User, role: Role, **_others: Any) -> str:
    items = TaskItem.objects.filter(pk__in=rows.get("parallel.taskitem", ()))
    tasks = Task.objects.filter(
        Q(pk__in=rows.get("parallel.task", ())) | Q(pk__in=items.values("task"))
    )
    if role < Role.MANAGER and tasks.exclude(translator=user).exists():
        return _("A task is seen only by its translator and by managers.")
    return ""
