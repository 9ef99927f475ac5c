"""Computes the pivots, as the connected components of a graph of segments (with union-find).

Two segments are linked if one is the other's ``original``, or if they are the sides of a confirmed
bead. A side of several sentences is a joined segment, which exists only while a bead needs it.
Nothing here is recorded in the history. After every edit, undo and redo, the components around the
changed rows are computed again, so the result does not depend on the order of the edits.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import Any

from django.db import connection
from django.db.models import F, Model, Q, QuerySet
from django.dispatch import receiver
from scipy.cluster.hierarchy import DisjointSet

from baat.web.core.changes import history
from baat.web.parallel.models import Alignment, Bead, Pivot, Segment, Source, Task

IDS_PER_QUERY = 500
Parts = Segment.parts.through
"""The table that links a joined segment (``from_segment``) to each part (``to_segment``)."""


@receiver(history.changed)
def update_links(recorder: history.Recorder, **_others: Any) -> None:
    """Update the joined segments and the pivots around the rows that an edit changed."""
    segments = set[int]()
    beads = set[int]()
    for row, revision in zip(recorder.rows, recorder.revisions, strict=True):
        if isinstance(row, Segment):
            segments.add(row.pk)
        elif isinstance(row, Bead) and (row.confirmed or revision.before["confirmed"]):
            beads.add(row.pk)
        elif isinstance(row, Alignment):
            beads.update(_ids(row.beads.filter(confirmed=True, removed=False)))
        elif isinstance(row, Source):
            changed = {name for name, old in revision.before.items() if revision.after[name] != old}
            if changed & {"removed", "language_id", "target_id"}:
                _update_languages(row, revision.before, revision.after)
                aligned = Q(alignment__source=row) | Q(alignment__target=row)
                beads.update(_ids(Bead.objects.filter(aligned, confirmed=True, removed=False)))
                segments.update(_cross_document_links(row))
    project = recorder.change.project_id
    for batch in _batches(segments):
        relink(project, {*batch, *_update_joined(batch)})
    for batch in _batches(beads):
        _link_beads(project, batch)


def relink(project: int, segments: Collection[int]) -> None:
    """Give one pivot to each connected component around these segments."""
    old_pivots = dict[int, int]()  # The present pivot of each visited segment.
    components = DisjointSet()
    unvisited = set(segments)
    while unvisited:
        # Other segments of the same pivots may have lost their link, so they are visited too.
        pivot_ids = Segment.objects.filter(pk__in=unvisited).values("pivot")
        pivot_of = dict(Segment.objects.filter(pivot__in=pivot_ids).values_list("pk", "pivot"))
        old_pivots |= pivot_of
        links = _links(pivot_of)
        linked = {pk for link in links for pk in link}
        for pk in [*pivot_of, *linked]:
            components.add(pk)
        for link in links:
            components.merge(*link)
        unvisited = linked - old_pivots.keys()
    # Each component reuses one of its old pivots if it can, so that few rows change.
    unused = set(old_pivots.values())
    moves = []
    for members in sorted(components.subsets(), key=min):
        reusable = unused.intersection(old_pivots[pk] for pk in members)
        pivot = min(reusable) if reusable else Pivot.objects.create(project_id=project).pk
        unused.discard(pivot)
        moves += [(pivot, pk) for pk in members if old_pivots[pk] != pivot]
    _bulk_update(Segment, ["pivot_id"], moves)
    Pivot.objects.filter(pk__in=unused).delete()


def _links(segments: Collection[int]) -> list[tuple[Any, Any]]:
    """Return the valid links that have one of these segments at either end, as pairs of ids."""
    within_a_document = Q(source=F("original__source"))
    still_identical = Q(text=F("original__text"), language=F("original__language"))
    both_present = Q(source__removed=False, original__source__removed=False)
    originals = Segment.objects.filter(
        Q(pk__in=segments) | Q(original__in=segments),
        within_a_document | (still_identical & both_present),
        removed=False,
        original__removed=False,
    )
    beads = Bead.objects.filter(
        Q(source_segment__in=segments) | Q(target_segment__in=segments),
        source_segment__removed=False,
        target_segment__removed=False,
    )
    return [
        *originals.values_list("pk", "original"),
        *beads.values_list("source_segment", "target_segment"),
    ]


def _cross_document_links(source: Source) -> set[int]:
    """Return the ids of the segments that link this document to another, in either direction."""
    outward = source.segments.filter(~Q(original__source=source), original__isnull=False)
    inward = Segment.objects.filter(original__source=source).exclude(source=source)
    return {*_ids(outward), *_ids(inward)}


def _update_languages(source: Source, before: dict[str, Any], after: dict[str, Any]) -> None:
    """Give a document's new language to its own sentences and to its tasks.

    All the changes are computed before any is written, because the two languages of a file of pairs
    may have been swapped.
    """
    own_segments = source.segments.filter(Q(position__isnull=False) | Q(joined=True))
    moves = [
        (after[side], pk)
        for side in ("language_id", "target_id")
        if before[side] != after[side]
        for pk in _ids(own_segments.filter(language=before[side]))
    ]
    _bulk_update(Segment, ["language_id"], moves)
    Task.objects.filter(items__original__source=source).update(language=source.language_id)


def _link_beads(project: int, ids: Collection[int]) -> None:
    """Set the two segments of each confirmed bead, clear those of the others, and relink them."""
    beads = Bead.objects.filter(pk__in=ids)
    old_segments = {
        pk for pair in beads.values_list("source_segment", "target_segment") for pk in pair
    }
    confirmed = beads.filter(confirmed=True, removed=False, alignment__in=Alignment.present.all())
    sides = {
        pk: (frozenset(source), frozenset(target))
        for pk, source, target in confirmed.values_list("pk", "source", "target")
        if source and target
    }
    segment_of = _segments_for({side for both in sides.values() for side in both})
    beads.update(source_segment=None, target_segment=None)
    links = [(segment_of[source], segment_of[target], pk) for pk, (source, target) in sides.items()]
    _bulk_update(Bead, ["source_segment_id", "target_segment_id"], links)
    relink(project, {*old_segments, *segment_of.values()} - {None})
    unneeded = Segment.objects.filter(
        pk__in=old_segments, joined=True, beads_from__isnull=True, beads_to__isnull=True
    )
    # With no link left, each of them is alone on its pivot.
    Pivot.objects.filter(pk__in=list(unneeded.values_list("pivot", flat=True))).delete()


def _segments_for(sides: Collection[frozenset[int]]) -> dict[frozenset[int], int]:
    """Return the id of the segment for each set of sentences. Create missing joined segments."""
    segment_of = {side: min(side) for side in sides if len(side) == 1}
    if not (multi_sentence_sides := [side for side in sides if len(side) > 1]):
        return segment_of
    for joined, parts in _parts_of_joined([min(side) for side in multi_sentence_sides]).items():
        segment_of[frozenset(part.pk for part in parts)] = joined
    missing = [side for side in multi_sentence_sides if side not in segment_of]
    sentences = Segment.objects.in_bulk([pk for side in missing for pk in side])
    groups = [sorted((sentences[pk] for pk in side), key=lambda row: row.place) for side in missing]
    pivots = Pivot.objects.bulk_create(Pivot(project_id=parts[0].project_id) for parts in groups)
    new_segments = Segment.objects.bulk_create(
        Segment(
            project_id=parts[0].project_id,
            source_id=parts[0].source_id,
            language_id=parts[0].language_id,
            place=parts[0].place,
            pivot=pivot,
            joined=True,
            **_joined_values(parts),
        )
        for parts, pivot in zip(groups, pivots, strict=True)
    )
    segment_of |= {side: row.pk for side, row in zip(missing, new_segments, strict=True)}
    Parts.objects.bulk_create(
        Parts(from_segment_id=segment_of[side], to_segment_id=pk) for side in missing for pk in side
    )
    return segment_of


def _update_joined(segments: Collection[int]) -> Collection[int]:
    """Update the joined segments that contain these sentences, and return their ids."""
    parts_of = _parts_of_joined(segments)
    for joined, parts in parts_of.items():
        Segment.objects.filter(pk=joined).update(**_joined_values(parts))
    return parts_of


def _parts_of_joined(segments: Collection[int]) -> dict[int, list[Segment]]:
    """Return the parts, in order, of each joined segment that is or contains one of these."""
    memberships = Parts.objects.filter(Q(to_segment__in=segments) | Q(from_segment__in=segments))
    rows = Parts.objects.filter(from_segment__in=memberships.values("from_segment"))
    parts_of = defaultdict(list)
    for row in rows.select_related("to_segment").order_by("to_segment__place"):
        parts_of[row.from_segment_id].append(row.to_segment)
    return parts_of


def _joined_values(parts: list[Segment]) -> dict[str, Any]:
    """Return the column values of the segment that joins these parts."""
    text = " ".join(part.text for part in parts)
    removed = any(part.removed for part in parts)
    return {"text": text, "removed": removed} | Segment(text=text).derive()


def _bulk_update(model: type[Model], columns: list[str], rows: Collection[tuple[int, ...]]) -> None:
    """Update many rows. Each tuple has the values of ``columns``, and then the id of its row.

    This uses SQL directly, because Django's ``bulk_update`` is many times slower.
    """
    if rows:
        assignments = ", ".join(f"{column} = %s" for column in columns)
        statement = f"UPDATE {model._meta.db_table} SET {assignments} WHERE id = %s"
        with connection.cursor() as cursor:
            cursor.executemany(statement, list(rows))


def _ids(rows: QuerySet[Any]) -> Iterable[int]:
    return rows.values_list("pk", flat=True)


def _batches(ids: Collection[int]) -> Iterator[list[int]]:
    remaining = iter(sorted(ids))
    while batch := list(islice(remaining, IDS_PER_QUERY)):
        yield batch


def beads_of(alignment: Alignment) -> QuerySet[Bead]:
    return alignment.beads.filter(removed=False).order_by("position")
