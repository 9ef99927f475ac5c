"""Deriving the pivots: they are the connected components of a graph of segments.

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

AT_ONCE = 500
"""Ids in one query."""
Parts = Segment.parts.through


@receiver(history.changed)
def follow(recorder: history.Recorder, **_others: Any) -> None:
    segments, beads = set[int](), set[int]()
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
                _follow_languages(row, revision.before, revision.after)
                aligned = Q(alignment__source=row) | Q(alignment__target=row)
                beads.update(_ids(Bead.objects.filter(aligned, confirmed=True, removed=False)))
                segments.update(_tied(row))
    project = recorder.change.project_id
    for some in _batches(segments):
        relink(project, {*some, *_update_joined(some)})
    for some in _batches(beads):
        _link_beads(project, some)


def relink(project: int, segments: Collection[int]) -> None:
    """Give one pivot to each connected component around these segments."""
    old_pivots, components = dict[int, int](), DisjointSet()
    waiting = set(segments)
    while waiting:
        # Those that shared a pivot with them may have lost their link, so they are taken too.
        their_pivots = Segment.objects.filter(pk__in=waiting).values("pivot")
        found = dict(Segment.objects.filter(pivot__in=their_pivots).values_list("pk", "pivot"))
        old_pivots |= found
        links = _links(found)
        linked = {pk for link in links for pk in link}
        for pk in *found, *linked:
            components.add(pk)
        for link in links:
            components.merge(*link)
        waiting = linked - old_pivots.keys()
    unused, moves = set(old_pivots.values()), []
    for members in sorted(components.subsets(), key=min):
        reusable = unused.intersection(old_pivots[pk] for pk in members)
        pivot = min(reusable) if reusable else Pivot.objects.create(project_id=project).pk
        unused.discard(pivot)
        moves += [(pivot, pk) for pk in members if old_pivots[pk] != pivot]
    _update(Segment, ["pivot_id"], moves)
    Pivot.objects.filter(pk__in=unused).delete()


def _links(segments: Collection[int]) -> list[tuple[Any, Any]]:
    """The links that hold now, and that have one of these segments at either end."""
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


def _tied(source: Source) -> set[int]:
    """The sentences that tie this document to another, in either direction."""
    outward = source.segments.filter(~Q(original__source=source), original__isnull=False)
    inward = Segment.objects.filter(original__source=source).exclude(source=source)
    return {*_ids(outward), *_ids(inward)}


def _follow_languages(source: Source, before: dict[str, Any], after: dict[str, Any]) -> None:
    """A document's own sentences and its tasks have its language. A pairs file may swap its two."""
    own = source.segments.filter(Q(position__isnull=False) | Q(joined=True))
    moves = [
        (after[side], pk)
        for side in ("language_id", "target_id")
        if before[side] != after[side]
        for pk in _ids(own.filter(language=before[side]))
    ]
    _update(Segment, ["language_id"], moves)
    Task.objects.filter(items__original__source=source).update(language=source.language_id)


def _link_beads(project: int, ids: Collection[int]) -> None:
    """Point each bead that counts at the segments of its two sides, and the others at none."""
    beads = Bead.objects.filter(pk__in=ids)
    old = {pk for pair in beads.values_list("source_segment", "target_segment") for pk in pair}
    counting = beads.filter(confirmed=True, removed=False, alignment__in=Alignment.present.all())
    sides = {
        pk: (frozenset(source), frozenset(target))
        for pk, source, target in counting.values_list("pk", "source", "target")
        if source and target
    }
    segment_of = _segments_for({side for both in sides.values() for side in both})
    beads.update(source_segment=None, target_segment=None)
    links = [(segment_of[source], segment_of[target], pk) for pk, (source, target) in sides.items()]
    _update(Bead, ["source_segment_id", "target_segment_id"], links)
    relink(project, {*old, *segment_of.values()} - {None})
    unneeded = Segment.objects.filter(
        pk__in=old, joined=True, beads_from__isnull=True, beads_to__isnull=True
    )
    # With no link left, each of them is alone on its pivot.
    Pivot.objects.filter(pk__in=list(unneeded.values_list("pivot", flat=True))).delete()


def _segments_for(sides: Collection[frozenset[int]]) -> dict[frozenset[int], int]:
    """The segment that stands for each set of sentences. Missing joined segments are made."""
    found = {side: min(side) for side in sides if len(side) == 1}
    if not (several := [side for side in sides if len(side) > 1]):
        return found
    for joined, parts in _parts_of_joined([min(side) for side in several]).items():
        found[frozenset(part.pk for part in parts)] = joined
    missing = [side for side in several if side not in found]
    sentences = Segment.objects.in_bulk([pk for side in missing for pk in side])
    groups = [sorted((sentences[pk] for pk in side), key=lambda row: row.place) for side in missing]
    pivots = Pivot.objects.bulk_create(Pivot(project_id=parts[0].project_id) for parts in groups)
    made = Segment.objects.bulk_create(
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
    found |= {side: row.pk for side, row in zip(missing, made, strict=True)}
    Parts.objects.bulk_create(
        Parts(from_segment_id=found[side], to_segment_id=pk) for side in missing for pk in side
    )
    return found


def _update_joined(segments: Collection[int]) -> Collection[int]:
    """Rewrite the joined segments of these sentences. Gives their ids."""
    found = _parts_of_joined(segments)
    for joined, parts in found.items():
        Segment.objects.filter(pk=joined).update(**_joined_values(parts))
    return found


def _parts_of_joined(segments: Collection[int]) -> dict[int, list[Segment]]:
    """The parts, in reading order, of each joined segment that is or includes one of these."""
    touching = Parts.objects.filter(Q(to_segment__in=segments) | Q(from_segment__in=segments))
    rows = Parts.objects.filter(from_segment__in=touching.values("from_segment"))
    found = defaultdict(list)
    for row in rows.select_related("to_segment").order_by("to_segment__place"):
        found[row.from_segment_id].append(row.to_segment)
    return found


def _joined_values(parts: list[Segment]) -> dict[str, Any]:
    text = " ".join(part.text for part in parts)
    removed = any(part.removed for part in parts)
    return {"text": text, "removed": removed} | Segment(text=text).derive()


def _update(model: type[Model], columns: list[str], rows: Collection[tuple[int, ...]]) -> None:
    """Each row has the values and then the id. Django's ``bulk_update`` is many times slower."""
    if rows:
        assignments = ", ".join(f"{column} = %s" for column in columns)
        statement = f"UPDATE {model._meta.db_table} SET {assignments} WHERE id = %s"
        with connection.cursor() as cursor:
            cursor.executemany(statement, list(rows))


def _ids(rows: QuerySet[Any]) -> Iterable[int]:
    return rows.values_list("pk", flat=True)


def _batches(ids: Collection[int]) -> Iterator[list[int]]:
    remaining = iter(sorted(ids))
    while batch := list(islice(remaining, AT_ONCE)):
        yield batch


def beads_of(alignment: Alignment) -> QuerySet[Bead]:
    return alignment.beads.filter(removed=False).order_by("position")
