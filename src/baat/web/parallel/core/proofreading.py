"""Correcting a document's sentences, and the changes that are offered for them."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from baat.collection.changes import Change
from baat.collection.diacritics import Restorer
from baat.collection.repairs import Repairer
from baat.errors import InputError
from baat.messages import Message
from baat.web.core.changes.history import Conflict, Recorder
from baat.web.core.project import corpora
from baat.web.models import Tracked
from baat.web.parallel.core import catalogue, pivots
from baat.web.parallel.models import Language, Pivot, Segment, Source
from baat.web.workspace import Workspace

SCREEN = "proofreading"
"""Followed by a document's id, or by "sentences" for the screen that shows all documents."""
HABITS = 300
"""The sentences of a document that tell which apostrophe and Unicode form it uses."""
LEARNED = 100_000


def is_proofreading(screen: str) -> bool:
    return screen.partition(" ")[0] == SCREEN


def offered(source: Source, language: Language, texts: Sequence[str]) -> list[list[Change]]:
    """For each text, changes that do not overlap, in order."""
    sample = source.segments.filter(language=language, removed=False).order_by("position")
    repairer = Repairer.of(["\n".join(sample.values_list("text", flat=True)[:HABITS])])
    path = restorer_path(language)
    restorer = _restorer(path, path.stat().st_mtime_ns) if path.is_file() else None
    found = []
    for text in texts:
        repairs = repairer.changes(text)
        marks = [
            mark
            for mark in (restorer.changes(text) if restorer else ())
            if not any(it.start < mark.stop and mark.start < it.stop for it in repairs)
        ]
        found.append(sorted(repairs + marks))
    return found


def restorer_path(language: Language) -> Path:
    stamp = f"{language.project.created:%Y%m%d%H%M%S%f}"  # Ids are used again in a new database.
    return Workspace.current().taggers / f"diacritics-{stamp}-{language.pk}.baat"


@lru_cache(maxsize=4)
def _restorer(path: Path, modified: int) -> Restorer:
    return Restorer.load(path)


def learn_diacritics(source: Source, language: Language, *, tagged: bool) -> None:
    """From the other documents in that language, but for scans, and perhaps the texts to tag."""
    others = catalogue.sources(source.project).filter(ocr=False).exclude(pk=source.pk)
    texts = [
        "\n".join(catalogue.text_in(other, language).values_list("text", flat=True)[:LEARNED])
        for other in others
    ]
    if tagged:
        texts.append("\n".join(corpora.corpus_of(source.project.sentences[:LEARNED]).texts()))
    if not any(texts):
        message = Message(
            "First add another document in {language} that is written with its diacritics.",
            language=language,
        )
        raise InputError(message)
    Restorer.train([text for text in texts if text]).save(restorer_path(language))


def expect(segment: Segment, base: str) -> None:
    """Raise a ``Conflict`` unless the sentence still reads as the person saw it."""
    if segment.removed:
        raise Conflict(segment)
    if segment.text.split() != base.split():
        raise Conflict(segment, current=segment.text, override={"base": segment.text})


def correct(recorder: Recorder, segment: Segment, text: str) -> None:
    if segment.joined:
        raise InputError(_("This joins several sentences. Correct them in their document."))
    if (text := _sentence(text)) != segment.text:
        recorder.save(segment, text=text)


def split(recorder: Recorder, segment: Segment, first: str, second: str) -> None:
    _refuse_tied(segment)
    start, following = segment.position or 0, _following(segment)
    room = (following.position or 0) - start if following else pivots.GAP
    if room < 2:
        raise InputError(_("This sentence cannot be split any further."))
    rest = Segment(
        project_id=segment.project_id,
        pivot=Pivot.objects.create(project_id=segment.project_id),
        source_id=segment.source_id,
        language_id=segment.language_id,
        paragraph=segment.paragraph,
        position=start + max(1, room // 16),  # Most often it is the rest that is split again.
    )
    recorder.save(segment, text=_sentence(first))
    recorder.save(rest, text=_sentence(second))


def merge(recorder: Recorder, segment: Segment, next_id: int, next_text: str) -> None:
    """Join a sentence with the next, if that is still the one that the person saw."""
    _refuse_tied(segment)
    if not (following := _following(segment)):
        raise InputError(_("This is the last sentence."))
    if following.pk != next_id or following.text.split() != next_text.split():
        seen = segment.source.segments.filter(pk=next_id).first()
        raise Conflict(
            seen or following,
            current=f"{segment.text} {following.text}",
            override={"base": segment.text, "next": following.pk, "next_text": following.text},
        )
    drop(recorder, following)
    recorder.save(segment, text=_sentence(f"{segment.text} {following.text}"))


def drop(recorder: Recorder, segment: Segment) -> None:
    _refuse_tied(segment)
    recorder.save(segment, removed=True)


def check_undo(row: Tracked, state: dict[str, Any]) -> None:
    """Taking back a split or a join reshapes that sentence and the one before it."""
    if isinstance(row, Segment) and row.removed != state["removed"]:
        before = row.source.sentences.filter(position__lt=row.position).last()
        for segment in filter(None, (row, before)):
            _refuse_tied(segment)


def _following(segment: Segment) -> Segment | None:
    return segment.source.sentences.filter(position__gt=segment.position).first()


def _refuse_tied(segment: Segment) -> None:
    """A translation would no longer say the same."""
    if (
        segment.position is None
        or segment.source.target_id
        or catalogue.is_aligned(segment.source)
        or segment.items.filter(removed=False, task__removed=False).exists()
        or pivots.live().filter(pivot=segment.pivot_id).count() > 1
    ):
        raise InputError(_("This is aligned or being translated, so only its wording can change."))


def _sentence(text: str) -> str:
    text = " ".join(filter(None, map(str.strip, text.splitlines())))
    if not 0 < len(text) <= catalogue.MAX_TEXT:
        raise InputError(_("A sentence needs 1 to %d characters.") % catalogue.MAX_TEXT)
    return text
