"""Selecting the sentence pairs of two languages, and streaming them as a file."""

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

CHUNK_SIZE = 2000  # Rows that are fetched from the database at a time.
READING_ORDER = ("source", "place", "words")
"""A sentence comes before a joined segment that begins with it."""


@dataclass(frozen=True)
class Selection:
    """The sentence pairs of two languages that pass some filters. A filter that is None is off.

    The documents of both sentences must have one of the ``statuses`` and one of the ``licences``.
    At least one of the two documents must have one of the ``domains``.
    """

    project: Project
    source: Language
    target: Language
    domains: Collection[str] | None = None
    statuses: Collection[str] | None = None
    licences: Collection[str] | None = None
    post_edited: bool | None = None
    """True keeps only pairs with a sentence that began as a machine draft. False drops them."""

    def _segments(self) -> QuerySet[Segment]:
        """Return the source segments. Their translations are joined as ``pivot__segments``."""
        allowed = catalogue.sources(self.project)
        for column, values in ("status__in", self.statuses), ("licence__in", self.licences):
            if values is not None:
                allowed = allowed.filter(**{column: values})
        condition = Q()
        if self.domains is not None:
            in_domains = allowed.filter(domain__in=self.domains)
            condition = Q(source__in=in_domains) | Q(pivot__segments__source__in=in_domains)
        if self.post_edited:
            condition &= Q(post_edited=True) | Q(pivot__segments__post_edited=True)
        elif self.post_edited is not None:
            condition &= Q(post_edited=False, pivot__segments__post_edited=False)
        return Segment.objects.filter(
            condition,
            language=self.source,
            removed=False,
            source__in=allowed,
            pivot__segments__language=self.target,
            pivot__segments__removed=False,
            pivot__segments__source__in=allowed,
        ).exclude(pivot__in=rechecking.pivots_to_check(self.project))

    def rows(self, column: str = "pivot") -> Iterator[tuple[Any, str, str]]:
        """Yield the value of ``column``, the source text and the target text of each pair.

        ``column`` is a field of the source segment, and the pairs are in the reading order of the
        source. A pair that was already yielded for other documents is skipped. Repeated pairs
        within the same documents are kept.
        """
        return (row[:3] for row in self.rows_with_documents(column))

    def rows_with_documents(
        self, column: str = "pivot"
    ) -> Iterator[tuple[Any, str, str, tuple[int, int]]]:
        """Yield what ``rows`` does, and then the ids of the documents of the two sentences."""
        order = [*READING_ORDER, *(f"pivot__segments__{name}" for name in READING_ORDER)]
        texts = "text", "pivot__segments__text"
        sources = "source", "pivot__segments__source"
        rows = self._segments().order_by(*order).values_list(column, *texts, *sources)
        first_seen_in: dict[int, tuple[int, int]] = {}
        for value, first, second, first_source, second_source in rows.iterator(CHUNK_SIZE):
            documents = first_source, second_source
            if first_seen_in.setdefault(hash((first, second)), documents) == documents:
                yield value, first, second, documents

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


def render_whole(selection: Selection, format: str) -> Iterator[bytes]:
    """Yield the bytes of one file that has all the selected pairs."""
    return render_bitext((row[1:] for row in selection.rows()), format, languages=selection.codes)


def splits(project: Project, percent: int) -> dict[int, str]:
    """Return whether each pivot is in train, dev or test. Dev and test each get ``percent``.

    The split is computed on the whole project, so the filters never move a pair to another part.
    """
    return partition(_duplicate_keys(project), percent)


def render_split(selection: Selection, format: str, percent: int) -> Iterator[bytes]:
    """Yield the bytes of a zip with train, dev and test. Dev and test each get ``percent``."""
    parts = splits(selection.project, percent)
    with TemporaryFile() as zip_file:
        with zipfile.ZipFile(zip_file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for part in PARTS:
                pairs = (row[1:] for row in selection.rows() if parts.get(row[0]) == part)
                with archive.open(f"{part}.{suffix(format)}", "w") as file:
                    file.writelines(render_bitext(pairs, format, languages=selection.codes))
        zip_file.seek(0)
        yield from iter(lambda: zip_file.read(1 << 16), b"")


def suffix(format: str) -> str:
    """Return the file extension of a format."""
    return "xlf" if format.startswith("xliff") else format


def _duplicate_keys(project: Project) -> Iterator[Any]:
    """Yield (pivot, duplicate key) for each segment, and for each part of a joined segment."""
    segments = pivots.live_segments().filter(project=project)
    memberships = Segment.parts.through.objects.filter(from_segment__project=project)
    parts = memberships.filter(from_segment__removed=False)
    return chain(
        segments.values_list("pivot", "key").iterator(CHUNK_SIZE),
        parts.values_list("from_segment__pivot", "to_segment__key").iterator(CHUNK_SIZE),
    )
