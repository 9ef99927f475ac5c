"""Correcting, splitting, joining and removing a document's sentences, and suggesting repairs."""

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
from baat.web.parallel.core import catalogue, pivots, spelling
from baat.web.parallel.models import Language, Pivot, Segment, Source
from baat.web.workspace import Workspace

SCREEN = "proofreading"
"""The first word of ``Change.screen``. The second is a document's id, or "sentences" for all."""
SAMPLE_SENTENCES = 300
"""How many sentences are read to find which apostrophe and Unicode form a document uses."""
MAX_TRAINING_SENTENCES = 100_000
"""The most sentences of one document from which diacritics are learned."""


def is_proofreading(screen: str) -> bool:
    return screen.partition(" ")[0] == SCREEN


def suggested_changes(
    source: Source, language: Language, texts: Sequence[str]
) -> list[list[Change]]:
    """Return the suggested changes for each text, in order of position.

    Where changes overlap, the repair of a character is preferred, then a change of diacritics,
    and then the spelling checker's suggestion.
    """
    sample = source.segments.filter(language=language, removed=False).order_by("position")
    repairer = Repairer.of(["\n".join(sample.values_list("text", flat=True)[:SAMPLE_SENTENCES])])
    path = restorer_path(language)
    restorer = _load_restorer(path, path.stat().st_mtime_ns) if path.is_file() else None
    checkers = repairer, restorer, spelling.of_language(language)
    suggestions = []
    for text in texts:
        changes: list[Change] = []
        for checker in checkers:
            found = checker.changes(text) if checker else []
            changes += [change for change in found if not _overlaps(change, changes)]
        suggestions.append(sorted(changes))
    return suggestions


def _overlaps(change: Change, others: Sequence[Change]) -> bool:
    return any(other.start < change.stop and change.start < other.stop for other in others)


def restorer_path(language: Language) -> Path:
    """Return the path of the language's diacritics model, which may not exist yet."""
    # The id alone is not unique, because a new database uses the same ids again.
    stamp = f"{language.project.created:%Y%m%d%H%M%S%f}"
    return Workspace.current().taggers / f"diacritics-{stamp}-{language.pk}.baat"


@lru_cache(maxsize=4)
def _load_restorer(path: Path, modified: int) -> Restorer:
    """Load a diacritics model. ``modified`` is part of the cache key, so a new file is read."""
    return Restorer.load(path)


def learn_diacritics(source: Source, language: Language, *, tagged: bool) -> None:
    """Train and save a diacritics model on the other documents in this language.

    Documents that were read by OCR are left out. If ``tagged`` is true, the project's texts to tag
    are used too.
    """
    others = catalogue.sources(source.project).filter(ocr=False).exclude(pk=source.pk)
    texts = [
        "\n".join(
            catalogue.text_in(other, language).values_list("text", flat=True)[
                :MAX_TRAINING_SENTENCES
            ]
        )
        for other in others
    ]
    if tagged:
        texts.append(
            "\n".join(corpora.corpus_of(source.project.sentences[:MAX_TRAINING_SENTENCES]).texts())
        )
    if not any(texts):
        message = Message(
            "First add another document in {language} that is written with its diacritics.",
            language=language,
        )
        raise InputError(message)
    Restorer.train([text for text in texts if text]).save(restorer_path(language))


def expect(segment: Segment, base: str) -> None:
    """Raise a ``Conflict`` if the sentence was removed, or differs from the text ``base``."""
    if segment.removed:
        raise Conflict(segment)
    if segment.text.split() != base.split():
        raise Conflict(segment, current=segment.text, override={"base": segment.text})


def correct(recorder: Recorder, segment: Segment, text: str) -> None:
    if segment.joined:
        raise InputError(_("This joins several sentences. Correct them in their document."))
    if (text := _clean_sentence(text)) != segment.text:
        recorder.save(segment, text=text)


def split(recorder: Recorder, segment: Segment, first: str, second: str) -> None:
    """Replace a sentence with the two sentences ``first`` and ``second``."""
    _check_unpaired(segment)
    start = segment.position or 0
    following = _next_sentence(segment)
    room = (following.position or 0) - start if following else pivots.POSITION_GAP
    if room < 2:
        raise InputError(_("This sentence cannot be split any further."))
    rest = Segment(
        project_id=segment.project_id,
        pivot=Pivot.objects.create(project_id=segment.project_id),
        source_id=segment.source_id,
        language_id=segment.language_id,
        paragraph=segment.paragraph,
        # Leave most of the room after the second part, which is the one usually split again.
        position=start + max(1, room // 16),
    )
    recorder.save(segment, text=_clean_sentence(first))
    recorder.save(rest, text=_clean_sentence(second))


def merge(recorder: Recorder, segment: Segment, next_id: int, next_text: str) -> None:
    """Join a sentence with the next one, which must still have ``next_id`` and ``next_text``."""
    _check_unpaired(segment)
    if not (following := _next_sentence(segment)):
        raise InputError(_("This is the last sentence."))
    if following.pk != next_id or following.text.split() != next_text.split():
        expected = segment.source.segments.filter(pk=next_id).first()
        raise Conflict(
            expected or following,
            current=f"{segment.text} {following.text}",
            override={"base": segment.text, "next": following.pk, "next_text": following.text},
        )
    drop(recorder, following)
    recorder.save(segment, text=_clean_sentence(f"{segment.text} {following.text}"))


def drop(recorder: Recorder, segment: Segment) -> None:
    _check_unpaired(segment)
    recorder.save(segment, removed=True)


def check_undo(row: Tracked, state: dict[str, Any]) -> None:
    """Refuse to undo a split or a join if this sentence or the previous one is now paired."""
    if isinstance(row, Segment) and row.removed != state["removed"]:
        before = row.source.sentences.filter(position__lt=row.position).last()
        for segment in filter(None, (row, before)):
            _check_unpaired(segment)


def _next_sentence(segment: Segment) -> Segment | None:
    return segment.source.sentences.filter(position__gt=segment.position).first()


def _check_unpaired(segment: Segment) -> None:
    """Refuse to split, join or remove a sentence that has or will get a translation."""
    if (
        segment.position is None
        or segment.source.target_id
        or catalogue.is_aligned(segment.source)
        or segment.items.filter(removed=False, task__removed=False).exists()
        or pivots.live_segments().filter(pivot=segment.pivot_id).count() > 1
    ):
        raise InputError(_("This is aligned or being translated, so only its wording can change."))


def _clean_sentence(text: str) -> str:
    """Return the text on one line. Raise an ``InputError`` if it is empty or too long."""
    text = " ".join(filter(None, map(str.strip, text.splitlines())))
    if not 0 < len(text) <= catalogue.MAX_TEXT:
        raise InputError(_("A sentence needs 1 to %d characters.") % catalogue.MAX_TEXT)
    return text
