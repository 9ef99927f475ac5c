"""What is slow to make from a project's sentences: made in the background, and kept up to date."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from typing import Generic, TypeVar

from django.db import connection
from django.db.models import Q, QuerySet

from baat.web.models import Batch, Project, Revision, Sentence

T = TypeVar("T")
KEPT = 8


def in_background(work: Callable[[], T]) -> Future[T]:
    future: Future[T] = Future()

    def run() -> None:
        try:
            try:
                result = work()
            finally:
                connection.close()
            future.set_result(result)
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


class Kept(Generic[T]):
    """The last few things that were asked for."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._entries: dict[Hashable, tuple[Hashable, Future[T], T | None]] = {}

    def get(
        self, key: Hashable, edition: Hashable, make: Callable[[], T], patience: float | None
    ) -> T | None:
        """An older edition serves while a newer is made. None if there is none in time."""
        _made, future, older = self._entry(key, edition, make)
        if older is None and wait([future], patience).done:
            return future.result()
        return older

    def latest(self, key: Hashable, edition: Hashable, make: Callable[[], T]) -> T:
        """Wait for this very edition."""
        while True:
            made, future, _older = self._entry(key, edition, make)
            result = future.result()
            if made == edition:
                return result

    def _entry(
        self, key: Hashable, edition: Hashable, make: Callable[[], T]
    ) -> tuple[Hashable, Future[T], T | None]:
        """The edition that is made or being made, its result, and the last one that is ready."""
        with self._lock:
            made, future, older = self._entries.pop(key, (None, None, None))
            if future and future.done():
                older = future.result()  # A failure is raised once, and then tried again.
            if not future or (future.done() and made != edition):
                made, future = edition, in_background(make)
            self._entries[key] = made, future, older
            for stale in list(self._entries)[:-KEPT]:
                del self._entries[stale]
            return made, future, older


def contents(project: Project) -> Hashable:
    """Differs once a file was read in or removed, which leaves no revisions to follow."""
    files = project.documents.filter(ready=True).order_by("pk")
    return project.pk, project.created, tuple(files.values_list("pk", "version"))


def last_change(project: Project) -> int:
    return project.changes.order_by("-pk").values_list("pk", flat=True).first() or 0


def changed_since(project: Project, change: int) -> tuple[list[Sentence], int]:
    """The sentences that later changes touched, removed ones too, and the last of those changes."""
    if (last := last_change(project)) == change:
        return [], last
    later = project.changes.filter(pk__gt=change, pk__lte=last)
    rows = Revision.objects.filter(change__in=later).values_list("model", "row")
    touched = {row for model, row in rows if model == "sentence"}
    return list(Sentence.objects.in_bulk(touched).values()), last


def assigned(project: Project, *, blind: bool = False) -> QuerySet[Batch, int]:
    """The ids of the sentences in open batches, or only in those that are tagged blind."""
    batches = project.open_batches
    if blind:
        batches = batches.filter(Q(double=True) | Q(suggestions=False))
    return batches.filter(sentences__isnull=False).values_list("sentences", flat=True)
