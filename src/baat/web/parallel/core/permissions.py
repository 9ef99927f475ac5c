"""Which documents, sentences and tasks the current user may see or correct."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from baat.web.core.pages.access import Request
from baat.web.models import Role
from baat.web.parallel.core import assignments, catalogue
from baat.web.parallel.models import Segment, Source, Task


def source_of(request: Request, source: int) -> Source:
    """Return the project's document with this id, or raise ``Http404``."""
    sources = catalogue.sources(request.project).select_related("language", "target")
    return get_object_or_404(sources, pk=source)


def may_correct(request: Request, segment: Segment) -> bool:
    """Return whether the user may edit the segment. An accepted translation needs a manager."""
    required_role = Role.MANAGER if segment.position is None else Role.ANNOTATOR
    return request.role >= required_role and not segment.joined


def visible_tasks(request: Request) -> QuerySet[Task]:
    """Return all tasks for a manager, and only their own tasks for other users."""
    tasks = assignments.tasks_of(request.project).select_related("translator", "language", "target")
    return tasks if request.role >= Role.MANAGER else tasks.filter(translator=request.user)


def task_of(request: Request, task: int) -> Task:
    """Return the task with this id if the user may see it, or raise ``Http404``.

    Call this again inside an edit, because the task may have been reassigned or removed meanwhile.
    """
    return get_object_or_404(visible_tasks(request), pk=task)
