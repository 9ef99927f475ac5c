"""Finds the pairs in which a sentence was corrected after it was translated or aligned.

The other sentence may no longer be a correct translation. Such pairs are left out of exports and
training until a manager confirms them, or the correction is undone.
"""

from collections.abc import Mapping

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from baat.text.normalisation import fold, plain
from baat.web.core.changes import history
from baat.web.models import Project
from baat.web.parallel.core import pivots
from baat.web.parallel.models import PairedText, Segment


def changed(project: Project) -> QuerySet[Segment]:
    """Return the paired sentences whose text has changed since they were paired."""
    differing = PairedText.objects.exclude(text=F("segment__text"))
    if not differing.exists():  # This is the usual case, and the test is fast.
        return Segment.objects.none()
    return _paired(
        pivots.live_segments().filter(pk__in=differing.values("segment"), project=project)
    )


def pivots_to_check(project: Project) -> set[int]:
    """Return the ids of the pivots that a manager must confirm."""
    return _pivots_of(changed(project))


def with_translations(segment: Segment) -> list[Segment]:
    """Return a sentence, then the joined segments that contain it, then their translations."""
    segments = pivots.live_segments().filter(
        pivot__in=_pivots_of(Segment.objects.filter(pk=segment.pk))
    )
    rows = segments.select_related("language").order_by("language", "pk")
    return sorted(rows, key=lambda row: (row != segment, row.language_id != segment.language_id))


def same_wording(first: str, second: str) -> bool:
    """Return whether two texts differ only in case, diacritics, spacing or apostrophe form."""
    plain_first, plain_second = plain(fold([" ".join(first.split()), " ".join(second.split())]))
    return plain_first == plain_second


def record_correction(segment: Segment, before: str) -> None:
    """Store the text that a sentence had ``before`` a correction, so that its pairs are checked.

    No check is needed if the sentence has no translation, or if its wording is still the same.
    """
    row = PairedText.objects.filter(segment=segment).first()
    paired_text = row.text if row else before
    is_paired = _paired(Segment.objects.filter(pk=segment.pk)).exists()
    if not is_paired or same_wording(paired_text, segment.text):
        PairedText.objects.filter(segment=segment).update(text=segment.text)
    elif not row:
        PairedText.objects.create(segment=segment, text=before)


def confirm(recorder: history.Recorder, segment: Segment, seen: Mapping[str, str]) -> None:
    """Record that a sentence and its translations match again.

    ``seen`` maps their ids to the texts that the manager saw. If one has changed since then, this
    raises a ``Conflict``.
    """
    rows = with_translations(segment)
    for row in rows:
        if not row.joined and seen.get(str(row.pk), "").split() != row.text.split():
            texts = {str(other.pk): other.text for other in rows}
            raise history.Conflict(
                row, current=" · ".join(texts.values()), override={"seen": texts}
            )
    _confirm(recorder, rows)


def confirm_pair(recorder: history.Recorder, original: Segment, translation: Segment) -> None:
    """Confirm a pair that a manager has just read, unless the original has other translations."""
    was_corrected = PairedText.objects.filter(segment=original).exists()
    if was_corrected and with_translations(original) == [original, translation]:
        _confirm(recorder, [original])


def _confirm(recorder: history.Recorder, segments: list[Segment]) -> None:
    """Record the current text of these segments, and of their parts, as the paired text."""
    parts = Segment.objects.filter(wholes__in=segments)
    for row in PairedText.objects.filter(Q(segment__in=segments) | Q(segment__in=parts)):
        if row.text != row.segment.text:
            recorder.save(row, text=row.segment.text)


def _paired(segments: QuerySet[Segment]) -> QuerySet[Segment]:
    """Keep the segments that have a translation, alone or as part of a joined segment."""
    others = (
        pivots.live_segments()
        .filter(pivot=OuterRef("pivot"))
        .exclude(language=OuterRef("language"))
    )
    joins = pivots.live_segments().filter(Exists(others), parts=OuterRef("pk"))
    return segments.filter(Exists(others) | Exists(joins))


def _pivots_of(segments: QuerySet[Segment]) -> set[int]:
    """Return the pivots of these segments and of the joined segments that contain them."""
    joins = pivots.live_segments().filter(parts__in=segments)
    return {*segments.values_list("pivot", flat=True), *joins.values_list("pivot", flat=True)}
