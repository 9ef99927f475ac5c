"""What must stay true of documents, languages and alignments after any edit, undo or redo."""

from typing import Any

from django.db.models import F, Q
from django.dispatch import receiver
from django.utils.translation import gettext as _

from baat.errors import InputError
from baat.web import history
from baat.web.parallel import aligning, assignments, catalogue
from baat.web.parallel.models import Alignment, Language, Segment, Source, Task


@receiver(history.changed)
def check(recorder: history.Recorder, **_others: Any) -> None:
    """This runs after ``linking.follow``. Raising an error takes back the whole edit."""
    anything_returned = False
    for row, revision in zip(recorder.rows, recorder.revisions, strict=True):
        before, after = revision.before, revision.after
        returned = before["removed"] and not after["removed"]
        moved = any(before.get(side) != after.get(side) for side in ("language_id", "target_id"))
        anything_returned |= returned or moved
        if isinstance(row, Language) and row.removed:
            _check_unused(row)
        elif isinstance(row, Alignment) and returned:
            _check_alignment(row)
        elif isinstance(row, Source) and (returned or moved):
            _check_source(row)
        elif isinstance(row, Task) and returned and row.language_id == row.target_id:
            raise InputError(_("The document is in that language already."))
    if anything_returned:
        for language in Language.objects.filter(project=recorder.change.project, removed=True):
            if _user_of(language):
                raise InputError(_("The language %s was removed. Undo that first.") % language)


def _check_unused(language: Language) -> None:
    if user := _user_of(language):
        message = _("%(language)s cannot be removed, because %(name)s uses it.")
        raise InputError(message % {"language": language, "name": user})


def _user_of(language: Language) -> str:
    """The name of a document or task that has text in this language. Empty if there is none."""
    sources = catalogue.sources(language.project)
    own = sources.filter(Q(language=language) | Q(target=language))
    translations = Segment.objects.filter(language=language, removed=False, source__in=sources)
    items = assignments.live_items().filter(task__target=language)
    return (
        own.values_list("title", flat=True).first()
        or items.values_list("task__name", flat=True).first()
        or translations.values_list("source__title", flat=True).first()
        or ""
    )


def _check_source(source: Source) -> None:
    items = assignments.live_items().filter(original__source=source)
    translations = source.segments.filter(position=None, joined=False, removed=False)
    if (
        translations.filter(language=F("original__language")).exists()
        or items.filter(task__target=source.language_id).exists()
    ):
        message = _("%(title)s is being translated into %(language)s, so it cannot be in it too.")
        language = Language.objects.get(pk=source.language_id)
        raise InputError(message % {"title": source, "language": language})
    for alignment in Alignment.present.filter(Q(source=source) | Q(target=source)):
        _check_alignment(alignment)


def _check_alignment(alignment: Alignment) -> None:
    """While it was out of sight, its documents could be changed or aligned again."""
    both = list(Source.objects.filter(pk__in=[alignment.source_id, alignment.target_id]))
    titles = {"first": both[0], "second": both[1]}
    if both[0].language_id == both[1].language_id:
        message = _("%(first)s is aligned with %(second)s, so their languages must differ.")
    elif Alignment.present.filter(source__in=both, target__in=both).count() > 1:
        message = _("%(first)s and %(second)s have another alignment now. Remove that first.")
    elif alignment.ready and not aligning.covers_documents(alignment):
        message = _(
            "Sentences of %(first)s or %(second)s were split, joined or removed afterwards, so "
            "their alignment no longer fits. Undo that first."
        )
    else:
        return
    raise InputError(message % titles)
