"""Pairs in which a sentence was corrected afterwards, so that the other may no longer translate it.

They stay out of exports and training until a manager confirms them, or the correction is undone.
"""

from collections.abc import Mapping

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from baat.text.normalise import fold, plain
from baat.web.core.changes import history
from baat.web.models import Project
from baat.web.parallel.core import pivots
from baat.web.parallel.models import PairedText, Segment


def changed(project: Project) -> QuerySet[Segment]:
    """The sentences that are in a pair, and no longer read as they did when it was made."""
    differing = PairedText.objects.exclude(text=F("segment__text"))
    if not differing.exists():  # This is usual, and much quicker to find out.
        return Segment.objects.none()
    return _paired(pivots.live().filter(pk__in=differing.values("segment"), project=project))


def pivots_to_check(project: Project) -> set[int]:
    return _pivots_of(changed(project))


def around(segment: Segment) -> list[Segment]:
    """A sentence, whatever joins it to others, and the translations of these."""
    found = pivots.live().filter(pivot__in=_pivots_of(Segment.objects.filter(pk=segment.pk)))
    rows = found.select_related("language").order_by("language", "pk")
    return sorted(rows, key=lambda row: (row != segment, row.language_id != segment.language_id))


def same_wording(first: str, second: str) -> bool:
    """Whether two texts differ at most in case, diacritics, spacing and the form of apostrophes."""
    ours, theirs = plain(fold([" ".join(first.split()), " ".join(second.split())]))
    return ours == theirs


def follow(segment: Segment, before: str) -> None:
    """Remember how a sentence read ``before`` a correction, unless that cannot matter."""
    row = PairedText.objects.filter(segment=segment).first()
    agreed = row.text if row else before
    is_paired = _paired(Segment.objects.filter(pk=segment.pk)).exists()
    if not is_paired or same_wording(agreed, segment.text):
        PairedText.objects.filter(segment=segment).update(text=segment.text)
    elif not row:
        PairedText.objects.create(segment=segment, text=before)


def confirm(recorder: history.Recorder, segment: Segment, seen: Mapping[str, str]) -> None:
    """Say that a sentence and its translations agree. ``seen`` has their texts, by their ids."""
    rows = around(segment)
    for row in rows:
        if not row.joined and seen.get(str(row.pk), "").split() != row.text.split():
            texts = {str(other.pk): other.text for other in rows}
            raise history.Conflict(
                row, current=" · ".join(texts.values()), override={"seen": texts}
            )
    _confirm(recorder, rows)


def confirm_pair(recorder: history.Recorder, original: Segment, translation: Segment) -> None:
    """A manager has read these two. That is enough unless the original has other translations."""
    was_corrected = PairedText.objects.filter(segment=original).exists()
    if was_corrected and around(original) == [original, translation]:
        _confirm(recorder, [original])


def _confirm(recorder: history.Recorder, segments: list[Segment]) -> None:
    parts = Segment.objects.filter(wholes__in=segments)
    for row in PairedText.objects.filter(Q(segment__in=segments) | Q(segment__in=parts)):
        if row.text != row.segment.text:
            recorder.save(row, text=row.segment.text)


def _paired(segments: QuerySet[Segment]) -> QuerySet[Segment]:
    others = pivots.live().filter(pivot=OuterRef("pivot")).exclude(language=OuterRef("language"))
    joins = pivots.live().filter(Exists(others), parts=OuterRef("pk"))
    return segments.filter(Exists(others) | Exists(joins))


def _pivots_of(segments: QuerySet[Segment]) -> set[int]:
    joins = pivots.live().filter(parts__in=segments)
    return {*segments.values_list("pivot", flat=True), *joins.values_list("pivot", flat=True)}
