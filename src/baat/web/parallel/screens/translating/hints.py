"""Hints for a translator: fuzzy matches from a translation memory, glosses and warnings.

All of them come from the project's own sentence pairs.
"""

import time
from typing import Any

from django.db.models import F, OuterRef, QuerySet, Subquery
from django.utils.translation import gettext_lazy as _

from baat.collection.pairs import pair_warnings
from baat.translation.memory import (
    MIN_MATCH_SCORE,
    TranslationMemory,
    differences,
    fuzzy_match_score,
)
from baat.web.core.background.caching import BackgroundCache
from baat.web.parallel.core import assignments, drafts, pivots, rechecking
from baat.web.parallel.models import Segment, Task, TaskItem

MAX_MATCHES = 3
"""How many similar sentences are shown."""
TIMEOUT = 0.1
"""Seconds that a request waits for the index or the translation model."""
RECENT = 200
"""This many of the newest sentences are searched directly. After that the index is rebuilt."""
MIN_INDEX_SECONDS = 20
SENTENCES_PER_INDEX_SECOND = 500
"""An index expires after one second for each 500 sentences, but not before 20 seconds."""
WARNINGS = {
    "empty": _("There is no translation"),
    "copied": _("It is the same as the original"),
    "numbers": _("The numbers differ"),
    "length": _("Its length is unusual"),
    "unedited": _("The machine draft was not changed"),
}

Index = tuple[list[int], TranslationMemory]
"""The pivot id of each pair, and a translation memory of the pairs in the same order."""

_indexes: BackgroundCache[Index] = BackgroundCache()


def _pairs(language: int, target: int) -> QuerySet[Segment, tuple[int, str, str]]:
    """Return the pivot id, the source text and the target text of each pair."""
    originals = pivots.live_segments().filter(language=language, pivot=OuterRef("pivot"))
    translations = pivots.live_segments().filter(language=target)
    paired = translations.annotate(other=Subquery(originals.values("text")[:1])).exclude(other=None)
    return paired.values_list("pivot", "other", "text")


def _index(task: Task, timeout: float) -> Index | None:
    """Return the index of the task's languages, or None if it is not built within ``timeout``."""

    def build() -> Index:
        rows = list(_pairs(task.language_id, task.target_id))
        ids = [row[0] for row in rows]
        return ids, TranslationMemory([row[1] for row in rows], [row[2] for row in rows])

    newest_id = Segment.objects.order_by("-pk").values_list("pk", flat=True).first() or 0
    # Aligning creates pairs without adding sentences, so the index must also expire with time.
    lifetime = max(MIN_INDEX_SECONDS, newest_id // SENTENCES_PER_INDEX_SECOND)
    version = newest_id // RECENT, time.monotonic() // lifetime
    key = task.project.created, task.language_id, task.target_id
    return _indexes.get(key, version, build, timeout)


def usual_ratio(task: Task) -> float:
    """Return the usual length ratio of the two languages, or 1 if the index is not ready."""
    index = _index(task, 0)
    return index[1].ratio if index else 1.0


def warnings(item: TaskItem, text: str, ratio: float) -> list[str]:
    """Return the warnings about a translation. ``ratio`` comes from ``usual_ratio``."""
    names = list(pair_warnings(item.original.text, text, ratio))
    if item.machine_draft and text.strip() == item.machine_draft:
        names.append("unedited")
    return [str(WARNINGS[name]) for name in names]


def hints_for(item: TaskItem, patience: float = TIMEOUT) -> dict[str, Any]:
    """Return similar translations, glosses and a machine draft for the item's original.

    This waits ``patience`` seconds for the index and for the model. If one of them is not ready,
    ``complete`` is false, and the page asks again later.
    """
    text = item.original.text
    index = _index(item.task, patience)
    candidate_pivots = []
    glosses = []
    if index:
        pivot_ids, memory = index
        candidate_pivots = [pivot_ids[pair] for pair in memory.candidates(text)]
        glosses = list(memory.glosses(text).items())
    similar = _fuzzy_matches(item, candidate_pivots)
    draft = drafts.draft(item, patience)
    complete = bool(index) and draft is not None
    return {"similar": similar, "glosses": glosses, "draft": draft or "", "complete": complete}


def _fuzzy_matches(item: TaskItem, candidate_pivots: list[int]) -> list[dict[str, Any]]:
    """Return the translated sentences that are most similar to the item's original.

    They are chosen from the candidates, the newest pairs of the corpus, and the nearby
    translations of the same task that are not reviewed yet.
    """
    task = item.task
    text = item.original.text
    newest_pivots = Segment.objects.order_by("-pk").values_list("pivot", flat=True)[:RECENT]
    pivot_ids = {*candidate_pivots, *newest_pivots} - {item.original.pivot_id}
    # The texts come from the database and not from the index, so that corrections show at once.
    rows = _pairs(task.language_id, task.target_id).filter(pivot__in=pivot_ids)
    rows = rows.exclude(pivot__in=rechecking.pivots_to_check(task.project))
    accepted = list(rows.values_list("other", "text", "post_edited"))  # type: ignore[misc]

    translated = assignments.items_of(task).filter(status=TaskItem.Status.TRANSLATED)
    nearby = translated.exclude(pk=item.pk).order_by((F("position") - item.position) ** 2)[:RECENT]
    unreviewed = list(nearby.values_list("original_text", "text", "machine_draft"))

    # Each row has a source text, a target text, and a value that is true for a machine draft.
    is_accepted = {row[:2]: True for row in accepted}
    for row in unreviewed:
        is_accepted.setdefault(row[:2], False)
    from_machine = {row[:2] for row in accepted + unreviewed if row[2]}

    pairs = list(is_accepted)
    memory = TranslationMemory([source for source, _target in pairs], [""] * len(pairs))
    candidates = [pairs[number] for number in memory.candidates(text)]
    scored = [(fuzzy_match_score(text, pair[0]), pair) for pair in candidates]
    scored.sort(key=lambda match: -match[0])
    return [
        {
            "percent": int(100 * score),
            "source": differences(text, pair[0]),
            "target": pair[1],
            "accepted": is_accepted[pair],
            "machine": pair in from_machine,
        }
        for score, pair in scored[:MAX_MATCHES]
        if score >= MIN_MATCH_SCORE
    ]
