"""Assigning sentences to people, how far they are, and who may see whose tags."""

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


def free(project: Project) -> QuerySet[Sentence]:
    """The sentences that are neither gold nor in an open batch."""
    open_ = project.open_batches
    taken = Batch.sentences.through.objects.filter(sentence=OuterRef("pk"), batch__in=open_)
    return project.sentences.filter(~Exists(taken), reviewed=False)


def first(sentences: QuerySet[Sentence], words: int) -> list[int]:
    """The ids of the first sentences that have so many words between them."""
    ids = []
    for pk, size in sentences.values_list("pk", "size")[:words]:
        ids.append(pk)
        if (words := words - size) <= 0:
            break
    return ids


def fill(batch: Batch, ids: Iterable[int]) -> None:
    """Give it those of the sentences that are still free. The project must be locked."""
    if not (sentences := list(free(batch.project).filter(pk__in=ids))):
        raise InputError(
            Message("No sentence is left to assign: all are reviewed or in open batches.")
        )
    batch.sentences.add(*sentences)
    if batch.double:
        annotators = list(batch.annotators.all())
        Annotation.objects.bulk_create(
            Annotation(batch=batch, sentence=it, annotator=annotator, words=_untagged(it))
            for it in sentences
            for annotator in annotators
        )


def _untagged(sentence: Sentence) -> list[dict[str, Any]]:
    """Tags that all began with would count as agreement."""
    return [
        {key: value for key, value in word.items() if key not in TAGGING} for word in sentence.words
    ]


@receiver(undo.restoring)
def _check_reopening(row: Tracked, values: dict[str, Any], **_others: Any) -> None:
    """A batch opens again only if its sentences are still free, and still fit its copies."""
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
    """A batch does not count or wait for the sentences of a removed document."""
    return batch.annotations.filter(sentence__removed=False)


def awaited(batch: Batch) -> QuerySet[Annotation]:
    """The unfinished copies of those who are still on a double batch."""
    return present_copies(batch).filter(reviewed=False, annotator__in=batch.annotators.all())


def may_compare(editor: Editor, batch: Batch) -> bool:
    """Whether this person may see other people's tags in a double batch."""
    if batch.closed:
        return True
    return editor.role == Role.MANAGER and not awaited(batch).filter(annotator=editor.user).exists()


def progress(batch: Batch) -> dict[str, Any]:
    """In sentences: the ``total``, how many are ``gold``, and what each of its ``people`` did."""
    counts = batch.sentences.filter(removed=False).aggregate(
        total=Count("pk"), gold=Count("pk", filter=Q(reviewed=True))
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
    complete = counts["total"] > 0 and all(it["done"] >= counts["total"] for it in people)
    return counts | {"people": people, "annotated": complete}


def assigned(project: Project, *, blind: bool = False) -> QuerySet[Batch, int]:
    """The ids of the sentences in open batches, or only in those that are tagged blind."""
    batches = project.open_batches
    if blind:
        batches = batches.filter(Q(double=True) | Q(suggestions=False))
    return batches.filter(sentences__isnull=False).values_list("sentences", flat=True)
