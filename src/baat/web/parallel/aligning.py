"""Aligning two documents: by a job, and then by hand. Confirmed beads tie their pivots.

A bead's position is the number of sentences before it on both sides, so an edit moves no other.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

from django.db.models import Count, F, Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from baat.alignment import sentences as aligner
from baat.alignment.sentences import editing
from baat.corpus import beads as plain
from baat.errors import InputError
from baat.progress import track
from baat.web import history, jobs
from baat.web.history import Recorder
from baat.web.models import Project, User
from baat.web.parallel import pivots
from baat.web.parallel.models import Alignment, Bead

AT_ONCE = 50  # Beads confirmed in one transaction, during which nobody else can save.
DOUBTFUL = Q(confirmed=False, confidence__lte=plain.CONFIDENT)
SURE = Q(confirmed=False, confidence__gt=plain.CONFIDENT)


def beads_of(alignment: Alignment) -> QuerySet[Bead]:
    return alignment.beads.filter(removed=False).order_by("position")


def screen_of(alignment: Alignment) -> str:
    """Each alignment has its own changes to undo."""
    return f"aligning {alignment.pk}"


def counts(alignment: Alignment) -> dict[str, Any]:
    kinds = {"total": Q(), "done": Q(confirmed=True), "doubtful": DOUBTFUL, "sure": SURE}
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


def confirm(recorder: Recorder, bead: Bead, confirmed: bool = True) -> None:
    if bead.confirmed == confirmed:
        return
    found = pivots.live().in_bulk([*bead.source, *bead.target])
    source, target = ([found[it] for it in side if it in found] for side in _plain(bead).sides)
    if confirmed and len(found) < len(bead.source) + len(bead.target):
        raise InputError(_("A sentence here was removed from its document. Realign first."))
    if source and target:
        (pivots.link if confirmed else pivots.unlink)(recorder, source, target)
    recorder.save(bead, confirmed=confirmed)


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
        raise InputError(_("That would change nothing here."))
    made = _rows(old[0].alignment, new, old[0].position)
    for row in old:
        confirm(recorder, row, False)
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


@jobs.task(gettext_lazy("Aligning"))
def align_sources(project: Project, alignment: int, user: int) -> None:
    """Around the confirmed beads, if there are any."""
    found = project.alignments.get(pk=alignment)
    texts = [dict(it.sentences.values_list("pk", "text")) for it in (found.source, found.target)]
    ids = [list(text) for text in texts]
    anchors = _anchors(found, ids, User.objects.get(pk=user))
    confirmed = beads_of(found).filter(confirmed=True)
    source, target = (list(text.values()) for text in texts)
    beads = [
        plain.Bead(
            tuple(ids[0][it] for it in bead.source),
            tuple(ids[1][it] for it in bead.target),
            bead.confidence,
        )
        for bead in aligner.align_sentences(source, target, anchors=anchors.values())
    ]
    rows = _rows(found, beads)
    with history.locked(project):
        if set(confirmed.values_list("pk", flat=True)) != set(anchors):
            raise InputError(_("The confirmed pairs changed in the meantime. Try again."))
        beads_of(found).filter(confirmed=False).update(removed=True, version=F("version") + 1)
        kept = {_plain(row): row for row in confirmed}
        for bead, row in zip(beads, rows, strict=True):
            if bead in kept and kept[bead].position != row.position:
                Bead.objects.filter(pk=kept[bead].pk).update(position=row.position)
        Bead.objects.bulk_create(row for row in rows if _plain(row) not in kept)
        project.alignments.filter(pk=alignment).update(ready=True)


def _anchors(alignment: Alignment, ids: list[list[int]], user: User) -> dict[int, plain.Bead]:
    """The confirmed beads, by sentence numbers. One that proofreading broke up is reopened."""
    numbers = [{pk: number for number, pk in enumerate(side)} for side in ids]
    anchors = {}
    for row in beads_of(alignment).filter(confirmed=True):
        sides = _plain(row).sides
        source, target = (tuple(numbers[n].get(pk, -1) for pk in sides[n]) for n in range(2))
        if all(
            -1 not in it and all(b == a + 1 for a, b in pairwise(it)) for it in (source, target)
        ):
            anchors[row.pk] = plain.Bead(source, target)
        else:
            reopen = partial(confirm, bead=row, confirmed=False)
            history.apply(alignment.project, user, reopen, screen="realigning", kind="edit_beads")
    return anchors


@jobs.task(gettext_lazy("Confirming the sure pairs of"))
def confirm_sure(project: Project, alignment: int, user: int) -> None:
    found, by = project.alignments.get(pk=alignment), User.objects.get(pk=user)
    sure = beads_of(found).filter(SURE)

    def edit(recorder: Recorder) -> None:
        for bead in sure[:AT_ONCE]:
            confirm(recorder, bead)

    for _turn in track(range(0, sure.count(), AT_ONCE), _("Confirming")):
        history.apply(project, by, edit, screen=screen_of(found), kind="confirm_beads")
