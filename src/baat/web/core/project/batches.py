"""Batches: assigning sentences to annotators, their progress, and who may compare tags.

In a single batch, annotators tag the sentences themselves. In a double batch, each annotator tags a
separate copy of every sentence (an ``Annotation``), and a manager adjudicates.
"""

from collections.abc import Iterable
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.dispatch import receiver
from django.utils.translation import gettext as _

from baat.annotation.editing import TAGGING
from baat.errors import InputError
from baat.messages import Message
from baat.web.core.changes import undo
from baat.web.core.project.editing import Editor
from baat.web.models import Annotation, Batch, Project, Role, Sentence, Tracked

MAX_WORDS = 20_000
"""The largest size of a batch."""


def unassigned_sentences(project: Project) -> QuerySet[Sentence]:
    """The sentences that are neither finished nor in an open batch."""
    open_batches = project.open_batches
    assignments = Batch.sentences.through.objects.filter(
        sentence=OuterRef("pk"), batch__in=open_batches
    )
    return project.sentences.filter(~Exists(assignments), project.unfinished)


def first_ids(sentences: QuerySet[Sentence], words: int) -> list[int]:
    """The ids of the first sentences, as many as are needed to reach that number of words."""
    ids = []
    for pk, size in sentences.values_list("pk", "size")[:words]:
        ids.append(pk)
        words -= size
        if words <= 0:
            break
    return ids


def add_sentences(batch: Batch, ids: Iterable[int]) -> None:
    """Add those of the sentences that are still unassigned. The project must be locked."""
    available = unassigned_sentences(batch.project).filter(pk__in=ids)
    # A double batch is only about tags.
    sentences = list(available.filter(reviewed=False) if batch.double else available)
    if not sentences:
        raise InputError(
            Message("No sentence is left to assign: all are reviewed or in open batches.")
        )
    batch.sentences.add(*sentences)
    if batch.double:
        annotators = list(batch.annotators.all())
        Annotation.objects.bulk_create(
            Annotation(
                batch=batch, sentence=sentence, annotator=annotator, words=_untagged(sentence)
            )
            for sentence in sentences
            for annotator in annotators
        )


def _untagged(sentence: Sentence) -> list[dict[str, Any]]:
    """The words without tags. Tags that every copy began with would count as agreement."""
    return [
        {key: value for key, value in word.items() if key not in TAGGING} for word in sentence.words
    ]


@receiver(undo.restoring)
def _check_reopening(row: Tracked, values: dict[str, Any], **_others: Any) -> None:
    """Refuse to reopen a batch if its sentences were assigned again, split or joined."""
    if not isinstance(row, Batch):
        return
    if values.get("closed", row.closed) or values.get("removed", row.removed):
        return
    others = row.project.open_batches.exclude(pk=row.pk)
    if other := others.filter(sentences__in=row.sentences.all()).first():
        raise InputError(_("Some of its sentences are now in the batch %s.") % other.label())
    for copy in row.annotations.select_related("sentence"):
        merged_away = copy.sentence.state()["removed"]
        if merged_away or _forms(copy.words) != _forms(copy.sentence.words):
            raise InputError(_("%s has changed in the meantime.") % copy.label())


def _forms(words: list[dict[str, Any]]) -> list[str]:
    return [word["form"] for word in words]


def present_copies(batch: Batch) -> QuerySet[Annotation]:
    """The copies in a batch, except those of the sentences of removed documents."""
    return batch.annotations.filter(sentence__removed=False)


def unfinished_copies(batch: Batch) -> QuerySet[Annotation]:
    """The unfinished copies of those who are still on a double batch."""
    return present_copies(batch).filter(reviewed=False, annotator__in=batch.annotators.all())


def may_compare(editor: Editor, batch: Batch) -> bool:
    """Whether this person may see other people's tags in a double batch."""
    if batch.closed:
        return True
    return (
        editor.role == Role.MANAGER
        and not unfinished_copies(batch).filter(annotator=editor.user).exists()
    )


def progress(batch: Batch) -> dict[str, Any]:
    """The progress of a batch, counted in sentences.

    The result has the ``total``, how many are ``gold``, how many each of the ``people`` has done,
    and whether all of them have finished (``annotated``).
    """
    is_gold = Q(reviewed=True) if batch.double else ~batch.project.unfinished
    counts = batch.sentences.filter(removed=False).aggregate(
        total=Count("pk"), gold=Count("pk", filter=is_gold)
    )
    finished = present_copies(batch).filter(reviewed=True)
    done = dict(finished.values_list("annotator").annotate(Count("pk")))
    members = batch.project.memberships.filter(user=OuterRef("pk"), role__gte=Role.ANNOTATOR)
    annotators = batch.annotators.annotate(member=Exists(members))
    people: list[dict[str, Any]] = [
        {
            "user": user,
            "done": done.get(user.pk, 0) if batch.double else counts["gold"],
            "absent": not (user.is_active and (user.member or user.is_superuser)),
        }
        for user in annotators.order_by("username")
    ]
    complete = counts["total"] > 0 and all(person["done"] >= counts["total"] for person in people)
    return counts | {"people": people, "annotated": complete}


def assigned_ids(project: Project, *, blind: bool = False) -> QuerySet[Batch, int]:
    """The ids of the sentences in open batches, or only in those that are tagged blind."""
    batches = project.open_batches
    if blind:
        batches = batches.filter(Q(double=True) | Q(suggestions=False))
    return batches.filter(sentences__isnull=False).values_list("sentences", flat=True)
