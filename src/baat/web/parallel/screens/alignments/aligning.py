"""Aligning the sentences of two documents automatically, and editing the result by hand.

``linking`` turns the confirmed beads into sentence pairs. The position of a bead is the number of
sentences before it on both sides, so an edit never changes the position of another bead.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

from django.db.models import Count, Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from baat.alignment import sentences as aligner
from baat.alignment.sentences import editing
from baat.corpus import beads as library
from baat.errors import InputError
from baat.messages import Message
from baat.progress import track
from baat.web.core.background import jobs
from baat.web.core.changes import history
from baat.web.core.changes.history import Recorder
from baat.web.models import Project, User
from baat.web.parallel.core.linking import beads_of
from baat.web.parallel.models import Alignment, Bead

BEADS_PER_TRANSACTION = 50  # Beads confirmed in one transaction, during which nobody else can save.
# Filters for unconfirmed beads: those with low confidence, with high confidence, or edited by hand.
DOUBTFUL = Q(confirmed=False, confidence__lte=library.CONFIDENT)
SURE = Q(confirmed=False, confidence__gt=library.CONFIDENT)
EDITED = Q(confirmed=False, confidence=editing.EDITED)


class NoChange(InputError):
    """The edit would leave the beads as they are."""


def screen_of(alignment: Alignment) -> str:
    """Return the name of this alignment's undo history. Each alignment has its own."""
    return f"aligning {alignment.pk}"


def counts(alignment: Alignment) -> dict[str, Any]:
    """Count the beads of each kind. Templates and scripts read these keys."""
    return beads_of(alignment).aggregate(
        total=Count("pk"),
        done=Count("pk", filter=Q(confirmed=True)),
        doubtful=Count("pk", filter=DOUBTFUL),
        sure=Count("pk", filter=SURE),
        mended=Count("pk", filter=EDITED),
    )


def is_busy(alignment: Alignment) -> bool:
    return jobs.is_busy(alignment.project, arguments__alignment=alignment.pk)


def next_to_check(alignment: Alignment, after: int = -1) -> Bead | None:
    """Return the next doubtful bead after a position, or else the next unconfirmed one.

    At the end of the documents, the search continues from the start.
    """
    for kind in DOUBTFUL, SURE:
        beads = beads_of(alignment).filter(kind)
        if bead := beads.filter(position__gt=after).first() or beads.first():
            return bead
    return None


def split(recorder: Recorder, bead: Bead) -> Bead:
    return _replace(recorder, [bead], editing.split)[0]


def merge(recorder: Recorder, first: Bead, second: Bead | None) -> Bead:
    return _replace(recorder, [first, second], editing.merge)[0]


def shift(recorder: Recorder, bead: Bead, other: Bead | None, side: int, *, down: bool) -> Bead:
    """Move one sentence of a side to ``other``: the next bead if ``down``, or else the previous."""
    rows = [bead, other] if down else [other, bead]
    new_rows = _replace(recorder, rows, partial(editing.shift, side=side, down=down))
    return new_rows[0] if down else new_rows[-1]


def _replace(
    recorder: Recorder, rows: Sequence[Bead | None], edit: Callable[..., list[library.Bead]]
) -> list[Bead]:
    """Apply an edit of the library to these beads, and save its result in their place.

    A row that is None, at the start or the end of the alignment, is treated as an empty bead.
    """
    old = [row for row in rows if row]
    new = edit(*(_to_library(row) if row else library.Bead((), ()) for row in rows))
    if new == [_to_library(row) for row in old]:
        raise NoChange(_("That would change nothing here."))
    new_rows = _to_rows(old[0].alignment, new, old[0].position)
    for row in old:
        recorder.save(row, removed=True)
    for row in new_rows:
        recorder.save(row)
    return new_rows


def _to_library(row: Bead) -> library.Bead:
    return library.Bead(tuple(row.source), tuple(row.target), row.confidence)


def _to_rows(alignment: Alignment, beads: Sequence[library.Bead], position: int = 0) -> list[Bead]:
    """Return unsaved rows for consecutive beads, of which the first is at ``position``."""
    rows = []
    for bead in beads:
        sides = {"source": list(bead.source), "target": list(bead.target)}
        rows.append(
            Bead(alignment=alignment, position=position, confidence=bead.confidence, **sides)
        )
        position += len(bead.source) + len(bead.target)
    return rows


@jobs.task(gettext_lazy("Aligning"), shown_on=["alignment"])
def align_sources(project: Project, alignment: int, user: int, discard: bool = False) -> None:
    """Align two documents, or align them again.

    Confirmed beads are kept. Beads that were edited by hand are kept too, unless ``discard`` is
    true.
    """
    current = Alignment.objects.get(project=project, pk=alignment)
    old = list(beads_of(current))
    is_anchor = Q(confirmed=True) if discard else Q(confirmed=True) | EDITED
    new = _align(current, beads_of(current).filter(is_anchor))
    # The first run needs no history entry, because adding the alignment already has one.
    if not current.ready:
        with history.locked(project):
            Bead.objects.bulk_create(new)
            Alignment.objects.filter(pk=alignment).update(ready=True)
        return

    def edit(recorder: Recorder) -> None:
        versions = dict(beads_of(current).values_list("pk", "version"))
        if versions != {row.pk: row.version for row in old}:
            raise InputError(Message("The pairs changed in the meantime. Try again."))
        _save_differences(recorder, old, new, discard=discard)

    author = User.objects.get(pk=user)
    history.apply(project, author, edit, screen=screen_of(current), kind="realign")


def _align(alignment: Alignment, anchors: Iterable[Bead]) -> list[Bead]:
    """Align both documents around the ``anchors``, and return unsaved rows for all the beads.

    An anchor is ignored if its sentences are no longer present and consecutive.
    """
    documents = alignment.source, alignment.target
    texts = [dict(document.sentences.values_list("pk", "text")) for document in documents]
    ids = [list(text) for text in texts]
    # The aligner works with sentence numbers, but the database stores segment ids.
    numbers = {pk: number for side in ids for number, pk in enumerate(side)}
    numbered_anchors = (
        library.Bead(
            tuple(numbers.get(pk, -1) for pk in row.source),
            tuple(numbers.get(pk, -1) for pk in row.target),
        )
        for row in anchors
    )
    valid_anchors = [bead for bead in numbered_anchors if all(map(_is_consecutive, bead.sides))]
    source, target = (list(text.values()) for text in texts)
    beads = [
        library.Bead(
            tuple(ids[0][number] for number in bead.source),
            tuple(ids[1][number] for number in bead.target),
            bead.confidence,
        )
        for bead in aligner.align_sentences(source, target, anchors=valid_anchors)
    ]
    return _to_rows(alignment, beads)


def _is_consecutive(numbers: Sequence[int]) -> bool:
    return -1 not in numbers and all(second == first + 1 for first, second in pairwise(numbers))


def _save_differences(
    recorder: Recorder, old: list[Bead], new: list[Bead], *, discard: bool
) -> None:
    """Save only the beads that differ, so that the history entry is small."""
    replaced = {_to_library(row).sides: row for row in old}
    for row in new:
        if not (old_row := replaced.pop(_to_library(row).sides, None)):
            recorder.save(row)
            continue
        is_anchor = old_row.confirmed or (old_row.confidence == editing.EDITED and not discard)
        confidence = old_row.confidence if is_anchor else row.confidence
        if old_row.position != row.position or abs(old_row.confidence - confidence) >= 0.01:
            recorder.save(old_row, position=row.position, confidence=confidence)
    for row in replaced.values():
        recorder.save(row, removed=True)


@jobs.task(gettext_lazy("Confirming the sure pairs of"), shown_on=["alignment"])
def confirm_sure(project: Project, alignment: int, user: int) -> None:
    """Confirm all the beads with high confidence, as one history entry in several transactions."""
    current = Alignment.objects.get(project=project, pk=alignment)
    author = User.objects.get(pk=user)
    sure = beads_of(current).filter(SURE)

    def edit(recorder: Recorder) -> None:
        for bead in sure[:BEADS_PER_TRANSACTION]:
            recorder.save(bead, confirmed=True)

    change = None
    for _step in track(range(0, sure.count(), BEADS_PER_TRANSACTION), "Confirming"):
        if change:
            history.extend(change, edit)
        else:
            change = history.apply(
                project, author, edit, screen=screen_of(current), kind="confirm_sure"
            )
