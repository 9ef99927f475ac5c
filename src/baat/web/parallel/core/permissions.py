"""Which documents, sentences and tasks the person of a request may see or correct."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from baat.web.core.pages.access import Request
from baat.web.models import Role
from baat.web.parallel.core import assignments, catalogue
from baat.web.parallel.models import Segment, Source, Task


def source_of(request: Request, source: int) -> Source:
    found = catalogue.sources(request.project).select_related("language", "target")
    return get_object_or_404(found, pk=source)


def may_correct(request: Request, segment: Segment) -> bool:
    """A translator's sentence was accepted by a reviewer, so only a manager changes it."""
    least = Role.MANAGER if segment.position is None else Role.ANNOTATOR
    return request.role >= least and not segment.joined


def visible_tasks(request: Request) -> QuerySet[Task]:
    tasks = assignments.tasks_of(request.project).select_related("translator", "language", "target")
    return tasks if request.role >= Role.MANAGER else tasks.filter(translator=request.user)


def task_of(request: Request, task: int) -> Task:
    """Call it again within an edit, as the task may just have been reassigned or removed."""
    return get_object_or_404(visible_tasks(request), pk=task)
