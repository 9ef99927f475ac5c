"""The pairs of any two languages, chosen by their documents and written as they are read."""

import zipfile
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain
from tempfile import TemporaryFile
from typing import Any

from django.db.models import Q, QuerySet

from baat.collection.partition import PARTS, partition
from baat.corpus import Bitext
from baat.formats.bitexts import render_bitext
from baat.web.models import Project
from baat.web.parallel.core import catalogue, pivots, rechecking
from baat.web.parallel.models import Language, Segment

ROWS_AT_ONCE = 2000
READING_ORDER = ("source", "place", "words")
"""A sentence comes before a joined segment that begins with it."""


@dataclass(frozen=True)
class Selection:
    """Both sentences need one of the statuses and licences, and either one of the domains."""

    project: Project
    source: Language
    target: Language
    domains: Collection[str] | None = None
    statuses: Collection[str] | None = None
    licences: Collection[str] | None = None
    post_edited: bool | None = None
    """Whether to keep only the pairs with a sentence that began as a machine draft, or the rest."""

    def _segments(self) -> QuerySet[Segment]:
        """The source side, joined to the target side as ``pivot__segments``."""
        allowed = catalogue.sources(self.project)
        for column, values in ("status__in", self.statuses), ("licence__in", self.licences):
            if values is not None:
                allowed = allowed.filter(**{column: values})
        wanted = Q()
        if self.domains is not None:
            within = allowed.filter(domain__in=self.domains)
            wanted = Q(source__in=within) | Q(pivot__segments__source__in=within)
        if self.post_edited:
            wanted &= Q(post_edited=True) | Q(pivot__segments__post_edited=True)
        elif self.post_edited is not None:
            wanted &= Q(post_edited=False, pivot__segments__post_edited=False)
        return Segment.objects.filter(
            wanted,
            language=self.source,
            removed=False,
            source__in=allowed,
            pivot__segments__language=self.target,
            pivot__segments__removed=False,
            pivot__segments__source__in=allowed,
        ).exclude(pivot__in=rechecking.pivots_to_check(self.project))

    def rows(self, column: str = "pivot") -> Iterator[tuple[Any, str, str]]:
        """Each pair after a ``column`` of its source side, in that side's reading order.

        A pair that other documents have already given is left out. A document's own repeats stay.
        """
        order = [*READING_ORDER, *(f"pivot__segments__{name}" for name in READING_ORDER)]
        texts, sources = ("text", "pivot__segments__text"), ("source", "pivot__segments__source")
        found = self._segments().order_by(*order).values_list(column, *texts, *sources)
        first_seen_in: dict[int, tuple[int, int]] = {}
        for value, first, second, first_source, second_source in found.iterator(ROWS_AT_ONCE):
            documents = first_source, second_source
            if first_seen_in.setdefault(hash((first, second)), documents) == documents:
                yield value, first, second

    def exists(self) -> bool:
        return self._segments().exists()

    def count(self) -> int:
        return sum(1 for _row in self.rows())

    def bitext(self) -> Bitext:
        rows = list(self.rows())
        return Bitext([row[1] for row in rows], [row[2] for row in rows], self.codes)

    @property
    def codes(self) -> tuple[str, str]:
        return self.source.code, self.target.code


def whole(selection: Selection, format: str) -> Iterator[bytes]:
    return render_bitext((row[1:] for row in selection.rows()), format, languages=selection.codes)


def in_parts(selection: Selection, format: str, percent: int) -> Iterator[bytes]:
    """A zip of train, dev and test. A pivot's part is the same whatever is selected."""
    parts = partition(_keys(selection.project), percent)
    with TemporaryFile() as draft:
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
            for part in PARTS:
                pairs = (row[1:] for row in selection.rows() if parts.get(row[0]) == part)
                with package.open(f"{part}.{suffix(format)}", "w") as file:
                    file.writelines(render_bitext(pairs, format, languages=selection.codes))
        draft.seek(0)
        yield from iter(lambda: draft.read(1 << 16), b"")


def suffix(format: str) -> str:
    return "xlf" if format.startswith("xliff") else format


def _keys(project: Project) -> Iterator[Any]:
    """Joined sentences also count as each of their parts."""
    every = pivots.live().filter(project=project)
    ties = Segment.parts.through.objects.filter(from_segment__project=project)
    parts = ties.filter(from_segment__removed=False)
    return chain(
        every.values_list("pivot", "key").iterator(ROWS_AT_ONCE),
        parts.values_list("from_segment__pivot", "to_segment__key").iterator(ROWS_AT_ONCE),
    )
