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
from baat.web.parallel import catalogue
from baat.web.parallel.models import Language, Segment

ROWS_AT_ONCE = 2000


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

    def segments(self) -> QuerySet[Segment]:
        """The source side, joined to the target side as ``pivot__segments``."""
        allowed = catalogue.sources(self.project).filter(ready=True)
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
        )

    def rows(self) -> Iterator[tuple[int, str, str]]:
        found = self.segments().order_by("pivot")
        return found.values_list("pivot", "text", "pivot__segments__text").iterator(ROWS_AT_ONCE)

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
    every = Segment.objects.filter(project=project, removed=False)
    ties = Segment.parts.through.objects.filter(from_segment__project=project)
    parts = ties.filter(from_segment__removed=False)
    return chain(
        every.values_list("pivot", "key").iterator(ROWS_AT_ONCE),
        parts.values_list("from_segment__pivot", "to_segment__key").iterator(ROWS_AT_ONCE),
    )
