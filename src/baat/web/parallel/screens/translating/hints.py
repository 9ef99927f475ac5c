"""Help for a translator, from the project's own pairs."""

import time
from typing import Any

from django.db.models import F, OuterRef, QuerySet, Subquery
from django.utils.translation import gettext_lazy as _

from baat.collection.pairs import pair_warnings
from baat.translation.memory import (
    MIN_LIKENESS,
    TranslationMemory,
    differences,
    likeness,
)
from baat.web.core.background.caching import BackgroundCache
from baat.web.parallel.core import assignments, drafts, pivots, rechecking
from baat.web.parallel.models import Segment, Task, TaskItem

SHOWN, PATIENCE = 3, 0.1
RECENT = 200
"""So many new sentences are searched one by one, and then the index is made again."""
SHORTEST_LIFE, SENTENCES_A_SECOND = 20, 500
WARNINGS = {
    "empty": _("There is no translation"),
    "copied": _("It is the same as the original"),
    "numbers": _("The numbers differ"),
    "length": _("Its length is unusual"),
    "unedited": _("The machine draft was not changed"),
}

_indexes: BackgroundCache[tuple[list[int], TranslationMemory]] = BackgroundCache()


def _pairs(language: int, target: int) -> QuerySet[Segment, tuple[int, str, str]]:
    """Each one's pivot, and its text in both languages."""
    originals = pivots.live().filter(language=language, pivot=OuterRef("pivot"))
    found = pivots.live().filter(language=target)
    paired = found.annotate(other=Subquery(originals.values("text")[:1])).exclude(other=None)
    return paired.values_list("pivot", "other", "text")


def _index(task: Task, patience: float) -> tuple[list[int], TranslationMemory] | None:
    def make() -> tuple[list[int], TranslationMemory]:
        rows = list(_pairs(task.language_id, task.target_id))
        ids = [row[0] for row in rows]
        return ids, TranslationMemory([row[1] for row in rows], [row[2] for row in rows])

    newest = Segment.objects.order_by("-pk").values_list("pk", flat=True).first() or 0
    # Aligning makes pairs out of old sentences, so age counts too; a large index is kept longer.
    age = time.monotonic() // max(SHORTEST_LIFE, newest // SENTENCES_A_SECOND)
    key = task.project.created, task.language_id, task.target_id
    return _indexes.get(key, (newest // RECENT, age), make, patience)


def usual_ratio(task: Task) -> float:
    return index[1].ratio if (index := _index(task, 0)) else 1.0


def warnings(item: TaskItem, text: str, ratio: float) -> list[str]:
    found = list(pair_warnings(item.original.text, text, ratio))
    if item.machine_draft and text.strip() == item.machine_draft:
        found.append("unedited")
    return [str(WARNINGS[name]) for name in found]


def about(item: TaskItem, patience: float = PATIENCE) -> dict[str, Any]:
    """Similar translations, glosses and a machine draft, ``complete`` once all are ready."""
    task, text = item.task, item.original.text
    index = _index(task, patience)
    ids = [index[0][pair] for pair in index[1].candidates(text)] if index else []
    latest = Segment.objects.order_by("-pk").values_list("pivot", flat=True)[:RECENT]
    # The texts are read afresh, so a translation that was corrected is never shown as it was.
    others = {*ids, *latest} - {item.original.pivot_id}
    rows = _pairs(task.language_id, task.target_id).filter(pivot__in=others)
    rows = rows.exclude(pivot__in=rechecking.pivots_to_check(task.project))
    accepted = list(rows.values_list("other", "text", "post_edited"))  # type: ignore[misc]
    pairs = {row[:2]: True for row in accepted}
    own = assignments.items_of(task).filter(status=TaskItem.Status.TRANSLATED).exclude(pk=item.pk)
    near = own.order_by((F("position") - item.position) ** 2)[:RECENT]
    written = list(near.values_list("original_text", "text", "machine_draft"))
    for row in written:
        pairs.setdefault(row[:2], False)
    from_machine = {row[:2] for row in accepted + written if row[2]}
    listed = list(pairs)
    short = TranslationMemory([source for source, _target in listed], [""] * len(listed))
    scored = [(likeness(text, listed[it][0]), listed[it]) for it in short.candidates(text)]
    similar = [
        {
            "percent": int(100 * score),
            "source": differences(text, pair[0]),
            "target": pair[1],
            "accepted": pairs[pair],
            "machine": pair in from_machine,
        }
        for score, pair in sorted(scored, key=lambda it: -it[0])[:SHOWN]
        if score >= MIN_LIKENESS
    ]
    glosses = list(index[1].glosses(text).items()) if index else []
    draft = drafts.draft(item, patience)
    complete = bool(index) and draft is not None
    return {"similar": similar, "glosses": glosses, "draft": draft or "", "complete": complete}
