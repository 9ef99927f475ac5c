"""Earlier releases kept only the pivots. Find the links behind them, and derive them again.

This repeats some of ``linking`` for a whole workspace, because a migration must never change.
"""

from collections import defaultdict
from typing import Any

from django.db import migrations
from django.db.models import F
from scipy.cluster.hierarchy import DisjointSet

from baat.collection.duplicates import duplicate_key
from baat.text import fold

AT_ONCE = 500


def derived(text: str) -> dict[str, Any]:
    return {
        "text": text,
        "words": len(text.split()),
        "key": duplicate_key(text),
        "folded": fold([text])[0],
    }


class Upgrade:
    def __init__(self, apps: Any, connection: Any) -> None:
        self.connection = connection
        self.segments, self.beads, self.pivots, self.items = (
            apps.get_model("parallel", name).objects
            for name in ("Segment", "Bead", "Pivot", "TaskItem")
        )
        revisions = apps.get_model("web", "Revision").objects.order_by("pk")
        self.revisions = revisions.filter(model="parallel.segment")
        self.item_revisions = revisions.filter(model="parallel.taskitem")

    def update(self, column: str, values: dict[int, Any]) -> None:
        """Give segments new values, which are by their ids."""
        with self.connection.cursor() as cursor:
            statement = f"UPDATE parallel_segment SET {column} = %s WHERE id = %s"
            cursor.executemany(statement, [(value, pk) for pk, value in values.items()])

    def add(self, like: Any, text: str, **values: Any) -> Any:
        """A segment of the same document and pivot as another."""
        same = ("project_id", "source_id", "pivot_id", "language_id", "place")
        return self.segments.create(
            **{name: getattr(like, name) for name in same} | derived(text) | values
        )

    def fill_columns(self) -> None:
        self.segments.exclude(position=None).update(place=F("position"))
        last = 0
        texts = self.segments.order_by("pk").values_list("pk", "text")
        while batch := dict(texts.filter(pk__gt=last)[:AT_ONCE]):
            self.update("folded", dict(zip(batch, fold(list(batch.values())), strict=True)))
            last = max(batch)

    def link_translations(self) -> None:
        """The change that made a translator's sentence also accepted its item."""
        for row in list(self.segments.filter(position=None, joined=False)):
            first_change = self.revisions.filter(row=row.pk).values("change")[:1]
            accepted = self.item_revisions.filter(change__in=first_change).values("row")
            own = self.segments.filter(source=row.source_id).exclude(position=None)
            original = (
                own.filter(items__in=accepted).first() or own.filter(pivot=row.pivot_id).first()
            )
            if original:
                self.segments.filter(pk=row.pk).update(original=original, place=original.place)

    def separate_translations(self) -> None:
        """An accepted translation used to overwrite any sentence that its pivot had."""
        for item in list(self.items.filter(status="accepted", removed=False).order_by("-pk")):
            same = self.segments.filter(language=item.task.target_id, removed=False)
            if same.filter(original=item.original_id, position=None).exists():
                continue
            changes = self.item_revisions.filter(row=item.pk).values("change")
            overwriting = self.revisions.filter(
                change__in=changes, change__kind="accept_translation"
            )
            text = item.text.strip()
            for revision in overwriting.reverse():
                before = revision.before
                if not before["removed"]:
                    restored = derived(before["text"])
                    restored["post_edited"] = before.get("post_edited", False)
                    same.filter(pk=revision.row, text=revision.after["text"]).update(**restored)
            self.add(
                item.original,
                text,
                language_id=item.task.target_id,
                original=item.original,
                post_edited=bool(item.machine_draft),
            )

    def link_rows(self) -> None:
        """A row of a pairs file that was tied to another document was stored with one side only."""
        rows = defaultdict(list)
        own = self.segments.filter(source__target__isnull=False, position__isnull=False)
        for pk, *place in own.order_by("pk").values_list("pk", "source", "position").iterator():
            rows[tuple(place)].append(pk)
        originals = {row[1]: row[0] for row in rows.values() if len(row) == 2}
        first_pivot, once_on = dict[int, int](), defaultdict(set)
        for pk, before in self.revisions.values_list("row", "before").iterator():
            first_pivot.setdefault(pk, before["pivot_id"])
            once_on[before["pivot_id"]].add(pk)
        for (pk,) in (row for row in rows.values() if len(row) == 1):
            half = self.segments.select_related("source").get(pk=pk)
            (missing,) = {half.source.language_id, half.source.target_id} - {half.language_id}
            pivot = first_pivot.get(pk, half.pivot_id)
            ids = [*self.segments.filter(pivot=pivot).values_list("pk", flat=True), *once_on[pivot]]
            older = self.segments.filter(pk__in=ids, pk__lt=pk, language=missing)
            if same := older.exclude(source=half.source_id).order_by("removed", "pk").first():
                place = {"position": half.position, "paragraph": half.paragraph}
                tie = None if same.joined else same
                originals[pk] = self.add(
                    half, same.text, language_id=missing, original=tie, **place
                ).pk
        self.update("original_id", originals)

    def link_beads(self) -> set[int]:
        """Gives the joined segments that are still needed."""
        joined: dict[frozenset[int], int] = {}
        for whole in self.segments.filter(joined=True).order_by("-removed", "-pk"):
            joined[frozenset(whole.parts.values_list("pk", flat=True))] = whole.pk
        needed = set()

        def segment_for(side: list[int]) -> int:
            if len(side) == 1:
                return side[0]
            parts = list(self.segments.filter(pk__in=side).order_by("place"))
            text = " ".join(part.text for part in parts)
            if frozenset(side) not in joined:
                whole = self.add(parts[0], text, joined=True)
                whole.parts.set(parts)
                joined[frozenset(side)] = whole.pk
            needed.add(pk := joined[frozenset(side)])
            removed = any(part.removed for part in parts)
            self.segments.filter(pk=pk).update(
                place=parts[0].place, removed=removed, **derived(text)
            )
            return pk

        present = {"alignment__source__removed": False, "alignment__target__removed": False}
        counting = self.beads.filter(confirmed=True, removed=False, **present)
        for pk, source, target in list(counting.values_list("pk", "source", "target")):
            if source and target:
                self.beads.filter(pk=pk).update(
                    source_segment=segment_for(source), target_segment=segment_for(target)
                )
        return needed

    def delete_joined(self, needed: set[int]) -> None:
        for pk in set(self.segments.filter(joined=True).values_list("pk", flat=True)) - needed:
            self.segments.filter(pk=pk).delete()

    def derive_pivots(self) -> None:
        old = dict(self.segments.values_list("pk", "pivot"))
        components = DisjointSet(old)
        linked = self.segments.filter(removed=False, original__removed=False)
        ties = linked.filter(
            text=F("original__text"), source__removed=False, original__source__removed=False
        )
        beads = self.beads.filter(source_segment__removed=False, target_segment__removed=False)
        for links in (
            linked.filter(source=F("original__source")).values_list("pk", "original"),
            ties.values_list("pk", "original"),
            beads.values_list("source_segment", "target_segment"),
        ):
            for link in links.iterator():
                components.merge(*link)
        unused, moves = set(old.values()), dict[int, int]()
        for members in sorted(components.subsets(), key=min):
            if reusable := unused.intersection(old[pk] for pk in members):
                unused.remove(pivot := min(reusable))
            else:
                project = self.segments.get(pk=min(members)).project_id
                pivot = self.pivots.create(project_id=project).pk
            moves |= {pk: pivot for pk in members if old[pk] != pivot}
        self.update("pivot_id", moves)


def upgrade(apps: Any, editor: Any) -> None:
    steps = Upgrade(apps, editor.connection)
    steps.fill_columns()
    steps.link_translations()
    steps.separate_translations()
    steps.link_rows()
    steps.delete_joined(steps.link_beads())
    steps.derive_pivots()
    editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("parallel", "0003_links")]

    operations = [migrations.RunPython(upgrade)]
