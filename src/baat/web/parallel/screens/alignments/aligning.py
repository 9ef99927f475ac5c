"""Aligning two documents: by a job, and then by hand. ``linking`` pairs what is confirmed.

A bead's position is the number of sentences before it on both sides, so an edit moves no other.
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
from baat.corpus import beads as plain
from baat.errors import InputError
from baat.messages import Message
from baat.progress import track
from baat.web.core.background import jobs
from baat.web.core.changes import history
from baat.web.core.changes.history import Recorder
from baat.web.models import Project, User
from baat.web.parallel.core.linking import beads_of
from baat.web.parallel.models import Alignment, Bead

AT_ONCE = 50  # Beads confirmed in one transaction, during which nobody else can save.
DOUBTFUL = Q(confirmed=False, confidence__lte=plain.CONFIDENT)
SURE = Q(confirmed=False, confidence__gt=plain.CONFIDENT)
MENDED = Q(confirmed=False, confidence=editing.EDITED)


class NoChange(InputError):
    """The edit would leave the beads as they are."""


def screen_of(alignment: Alignment) -> str:
    """Each alignment has its own changes to undo."""
    return f"aligning {alignment.pk}"


def counts(alignment: Alignment) -> dict[str, Any]:
    kinds = {"total": Q(), "done": Q(confirmed=True), "doubtful": DOUBTFUL, "sure": SURE}
    kinds["mended"] = MENDED
    return beads_of(alignment).aggregate(**{it: Count("pk", filter=kinds[it]) for it in kinds})


def is_busy(alignment: Alignment) -> bool:
    return jobs.is_busy(alignment.project, arguments__alignment=alignment.pk)


def next_to_check(alignment: Alignment, after: int = -1) -> Bead | None:
    """The next doubtful bead, going round; once there is none, the next that is unconfirmed."""
    for kind in DOUBTFUL, SURE:
        found = beads_of(alignment).filter(kind)
        if bead := found.filter(position__gt=after).first() or found.first():
            return bead
    return None


def split(recorder: Recorder, bead: Bead) -> Bead:
    return _replace(recorder, [bead], editing.split)[0]


def merge(recorder: Recorder, first: Bead, second: Bead | None) -> Bead:
    return _replace(recorder, [first, second], editing.merge)[0]


def shift(recorder: Recorder, bead: Bead, other: Bead | None, side: int, *, down: bool) -> Bead:
    """Give a sentence of that side to the ``other`` bead, which is the next one or the last."""
    rows = [bead, other] if down else [other, bead]
    return _replace(recorder, rows, partial(editing.shift, side=side, down=down))[0 if down else -1]


def _replace(
    recorder: Recorder, rows: Sequence[Bead | None], edit: Callable[..., list[plain.Bead]]
) -> list[Bead]:
    old = [row for row in rows if row]
    new = edit(*(_plain(row) if row else plain.Bead((), ()) for row in rows))
    if new == [_plain(row) for row in old]:
        raise NoChange(_("That would change nothing here."))
    made = _rows(old[0].alignment, new, old[0].position)
    for row in old:
        recorder.save(row, removed=True)
    for row in made:
        recorder.save(row)
    return made


def _plain(row: Bead) -> plain.Bead:
    return plain.Bead(tuple(row.source), tuple(row.target), row.confidence)


def _rows(alignment: Alignment, beads: Sequence[plain.Bead], position: int = 0) -> list[Bead]:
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
    """Around the confirmed beads and, unless ``discard`` is set, those that a person mended."""
    found = Alignment.objects.get(project=project, pk=alignment)
    old = list(beads_of(found))
    mended = Q(pk=None) if discard else MENDED
    new = _aligned(found, beads_of(found).filter(Q(confirmed=True) | mended))
    if not found.ready:  # This is part of adding the alignment, which has its own entry.
        with history.locked(project):
            Bead.objects.bulk_create(new)
            Alignment.objects.filter(pk=alignment).update(ready=True)
        return

    def edit(recorder: Recorder) -> None:
        versions = dict(beads_of(found).values_list("pk", "version"))
        if versions != {row.pk: row.version for row in old}:
            raise InputError(Message("The pairs changed in the meantime. Try again."))
        _update(recorder, old, new, discard=discard)

    by = User.objects.get(pk=user)
    history.apply(project, by, edit, screen=screen_of(found), kind="realign")


def _aligned(alignment: Alignment, anchors: Iterable[Bead]) -> list[Bead]:
    """Unsaved beads for the whole of both documents. An anchor that lost a sentence is dropped."""
    documents = alignment.source, alignment.target
    texts = [dict(document.sentences.values_list("pk", "text")) for document in documents]
    ids = [list(text) for text in texts]
    numbers = {pk: number for side in ids for number, pk in enumerate(side)}
    numbered = (
        plain.Bead(
            tuple(numbers.get(pk, -1) for pk in row.source),
            tuple(numbers.get(pk, -1) for pk in row.target),
        )
        for row in anchors
    )
    whole = [bead for bead in numbered if all(map(_is_consecutive, bead.sides))]
    source, target = (list(text.values()) for text in texts)
    beads = [
        plain.Bead(
            tuple(ids[0][number] for number in bead.source),
            tuple(ids[1][number] for number in bead.target),
            bead.confidence,
        )
        for bead in aligner.align_sentences(source, target, anchors=whole)
    ]
    return _rows(alignment, beads)


def _is_consecutive(numbers: Sequence[int]) -> bool:
    return -1 not in numbers and all(second == first + 1 for first, second in pairwise(numbers))


def _update(recorder: Recorder, old: list[Bead], new: list[Bead], *, discard: bool) -> None:
    """Save only what differs, so that the entry is small and Undo puts back only that."""
    replaced = {_plain(row).sides: row for row in old}
    for row in new:
        if not (same := replaced.pop(_plain(row).sides, None)):
            recorder.save(row)
            continue
        is_anchor = same.confirmed or (same.confidence == editing.EDITED and not discard)
        confidence = same.confidence if is_anchor else row.confidence
        if same.position != row.position or abs(same.confidence - confidence) >= 0.01:
            recorder.save(same, position=row.position, confidence=confidence)
    for row in replaced.values():
        recorder.save(row, removed=True)


@jobs.task(gettext_lazy("Confirming the sure pairs of"), shown_on=["alignment"])
def confirm_sure(project: Project, alignment: int, user: int) -> None:
    """As one entry of the history, which is made in steps."""
    found, by = Alignment.objects.get(project=project, pk=alignment), User.objects.get(pk=user)
    sure = beads_of(found).filter(SURE)

    def edit(recorder: Recorder) -> None:
        for bead in sure[:AT_ONCE]:
            recorder.save(bead, confirmed=True)

    change = None
    for _step in track(range(0, sure.count(), AT_ONCE), "Confirming"):
        if change:
            history.extend(change, edit)
        else:
            change = history.apply(project, by, edit, screen=screen_of(found), kind="confirm_sure")
