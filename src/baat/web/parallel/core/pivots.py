"""Finding, adding and removing the translations of a sentence.

A function that takes a ``Recorder`` must be called inside ``history.apply``. ``linking`` then
updates the pivots.
"""

from django.db.models import Exists, OuterRef, Q, QuerySet

from baat.web.core.changes.history import Recorder
from baat.web.parallel.models import Language, Segment

POSITION_GAP = 1 << 20
"""The distance between the positions of imported sentences. It leaves room for later splits."""


def live_segments() -> QuerySet[Segment]:
    """Return the segments that are in the corpus now: not removed, and fully imported."""
    return Segment.objects.filter(removed=False, source__removed=False, source__ready=True)


def without_translation(language: Language | int) -> Q:
    """Return a filter for segments with no translation into a language, alone or when joined."""
    in_language = live_segments().filter(language=language)
    joins = Segment.parts.through.objects.filter(
        Exists(in_language.filter(pivot=OuterRef("from_segment__pivot"))),
        to_segment__pivot=OuterRef("pivot"),
    )
    return ~Q(Exists(in_language.filter(pivot=OuterRef("pivot")))) & ~Q(Exists(joins))


def translation_of(original: Segment, language: Language | int) -> Segment | None:
    """Return the accepted translation of a sentence into a language, if there is one."""
    return original.linked.filter(language=language, position=None, removed=False).first()


def translate(
    recorder: Recorder,
    original: Segment,
    language: Language,
    text: str,
    *,
    post_edited: bool = False,
) -> Segment:
    """Add a translator's sentence, or replace the earlier one. No document's sentence changes."""
    row = translation_of(original, language) or Segment(
        project_id=original.project_id,
        pivot_id=original.pivot_id,
        source_id=original.source_id,
        language=language,
        original=original,
        place=original.place,
    )
    recorder.save(row, text=text, post_edited=post_edited)
    return row


def untranslate(recorder: Recorder, original: Segment, language: Language) -> None:
    """Remove the accepted translation of a sentence, if there is one."""
    if row := translation_of(original, language):
        recorder.save(row, removed=True)
