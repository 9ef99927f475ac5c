"""Tying sentences to pivots. What takes a ``Recorder`` is called within ``history.apply``."""

from collections.abc import Sequence

from django.db.models import QuerySet

from baat.web.history import Recorder
from baat.web.models import Revision
from baat.web.parallel.models import Language, Pivot, Segment

GAP = 1 << 20
"""Between the positions of a document's sentences as they are read in."""


def live() -> QuerySet[Segment]:
    return Segment.objects.filter(removed=False, source__removed=False)


def translate(
    recorder: Recorder,
    original: Segment,
    language: Language,
    text: str,
    *,
    post_edited: bool = False,
) -> Segment:
    """Give the original's pivot this text in that language, in place of any that it had."""
    found = live().filter(pivot=original.pivot_id, language=language).first()
    row = found or Segment(
        project_id=original.project_id,
        pivot_id=original.pivot_id,
        source_id=original.source_id,
        language=language,
    )
    recorder.save(row, text=text, post_edited=post_edited)
    rejoin(recorder, row)
    return row


def untranslate(recorder: Recorder, original: Segment, language: Language) -> None:
    """Take back a ``translate``. A document's sentence that it replaced reads as before."""
    for row in live().filter(pivot=original.pivot_id, language=language):
        if row.position is None and not row.joined:
            recorder.save(row, removed=True)
            continue
        revisions = Revision.objects.filter(model="parallel.segment", row=row.pk)
        accepted = revisions.filter(change__kind="accept_translation").order_by("-pk")
        for before, after in accepted.values_list("before", "after"):
            if before["text"] != after["text"] == row.text:
                recorder.save(
                    row, text=before["text"], post_edited=before.get("post_edited", False)
                )
                rejoin(recorder, row)


def rewrite(recorder: Recorder, segment: Segment, text: str) -> None:
    """Change a sentence, and whatever joins it to others."""
    recorder.save(segment, text=text)
    rejoin(recorder, segment)


def rejoin(recorder: Recorder, segment: Segment) -> None:
    for whole in segment.wholes.filter(removed=False):
        if (text := _joined(whole.parts.filter(removed=False).order_by("position"))) != whole.text:
            recorder.save(whole, text=text)


def link(recorder: Recorder, source: Sequence[Segment], target: Sequence[Segment]) -> None:
    """Say that some sentences of one document translate some of another, each in reading order.

    Their translations come along. If that would give a pivot two sentences in one language, the
    pair gets a pivot of its own, and what was there stays.
    """
    if _shared(source, target):
        return
    first, second = (_units(side)[:1] or [_join(recorder, side)] for side in (source, target))
    staying, moving = (list(live().filter(pivot=it[0].pivot_id)) for it in (first, second))
    if {it.language_id for it in staying} & {it.language_id for it in moving}:
        staying, moving = [_join(recorder, source)], [_join(recorder, target)]
    for segment in moving:
        recorder.save(segment, pivot_id=staying[0].pivot_id)


def unlink(recorder: Recorder, source: Sequence[Segment], target: Sequence[Segment]) -> None:
    """Take back a ``link``. Each side keeps the translations that were made from it."""
    for pivot in _shared(source, target):
        own = Pivot.objects.create(project_id=target[0].project_id)
        for segment in live().filter(pivot=pivot, source=target[0].source_id):
            recorder.save(segment, pivot_id=own.pk)


def _shared(source: Sequence[Segment], target: Sequence[Segment]) -> set[int]:
    return {it.pivot_id for it in _units(source)} & {it.pivot_id for it in _units(target)}


def _units(sentences: Sequence[Segment]) -> list[Segment]:
    """The segments that stand for exactly these sentences, as they are now."""
    ids = {it.pk for it in sentences}
    wholes = sentences[0].wholes.filter(removed=False).order_by("pk")
    joins = [it for it in wholes if set(it.parts.values_list("pk", flat=True)) == ids]
    return [*(live().filter(pk__in=ids) if len(ids) == 1 else ()), *joins]


def _join(recorder: Recorder, sentences: Sequence[Segment]) -> Segment:
    first = sentences[0]
    whole = Segment(
        project_id=first.project_id,
        pivot=Pivot.objects.create(project_id=first.project_id),
        source_id=first.source_id,
        language_id=first.language_id,
        joined=True,
    )
    recorder.save(whole, text=_joined(sentences))
    whole.parts.set(sentences)
    return whole


def _joined(sentences: "Sequence[Segment] | QuerySet[Segment]") -> str:
    return " ".join(it.text for it in sentences)
