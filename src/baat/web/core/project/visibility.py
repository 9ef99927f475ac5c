"""What a user may not see yet, on the screens that show the work of a whole project.

For example, an annotator in a double batch must not find the others' tags under History.
"""

from collections import defaultdict
from functools import cached_property

from django.db.models import Q, QuerySet
from django.dispatch import Signal
from django.utils.translation import gettext as _

from baat.web.core.project import batches
from baat.web.core.project.editing import Editor
from baat.web.models import Annotation, Batch, Change, Revision, Sentence

SENTENCE_RESEGMENTATIONS = ("split_sentence", "merge_sentences")


showing_change = Signal()
"""Sent before a change is shown, so that another app can hide changes to its own models.

The arguments are the reader's ``user`` and ``role``, and ``rows``: the ids of the changed rows, by
the name of their model. A receiver returns the reason to hide the change, or an empty string.
"""


class Visibility:
    """Decides which sentences and changes are hidden from the user of an ``Editor``."""

    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self._open_batches = editor.project.open_batches
        double = self._open_batches.filter(double=True)
        self._hidden_batch_ids = [
            batch.pk for batch in double if not batches.may_compare(editor, batch)
        ]

    def blind_sentences(self) -> QuerySet[Sentence]:
        """The sentences that the user must tag without seeing others' tags or suggestions."""
        unaided = Q(pk__in=self._hidden_batch_ids) | Q(double=False, suggestions=False)
        return self._unfinished(self._open_batches.filter(unaided))

    def reason_to_hide(self, change: Change) -> str:
        """Why the user may not see what a change did. It is empty if the user may see it.

        One tag may have gone to a copy and to other sentences, so a change is hidden as a whole.
        """
        rows = defaultdict(set)
        user = self.editor.user
        # Asking the database for the model too would make it read every revision of that model.
        for model, row in change.revisions.values_list("model", "row"):
            rows[model].add(row)
        copies = Annotation.objects.filter(
            pk__in=rows["annotation"], batch__in=self._hidden_batch_ids
        )
        if (
            rows["sentence"] & self._sentences_with_hidden_history
            or copies.exclude(annotator=user).exists()
        ):
            return _("The tags are hidden during blind annotation.")
        answers = showing_change.send(None, rows=rows, user=user, role=self.editor.role)
        return next((reason for _receiver, reason in answers if reason), "")

    def _unfinished(self, among: QuerySet[Batch]) -> QuerySet[Sentence]:
        """The sentences that are not gold yet, in those of the batches that the user is on."""
        own = among.filter(annotators=self.editor.user)
        assigned = Batch.sentences.through.objects.filter(batch__in=own).values("sentence")
        return Sentence.objects.filter(pk__in=assigned, reviewed=False)

    @cached_property
    def _sentences_with_hidden_history(self) -> set[int]:
        """The ids of the user's unfinished sentences in double batches.

        Sentences that these were split from or joined with are included, since they had the same
        words.
        """
        own = self._unfinished(self._open_batches.filter(pk__in=self._hidden_batch_ids))
        ids = set(own.values_list("pk", flat=True))
        if not ids:
            return ids
        changes = self.editor.project.changes.filter(kind__in=SENTENCE_RESEGMENTATIONS)
        revisions = Revision.objects.filter(change__in=changes).order_by("-change")
        rows_by_change = defaultdict(set)
        for change, row in revisions.values_list("change", "row"):
            rows_by_change[change].add(row)
        for rows in rows_by_change.values():
            if rows & ids:
                ids |= rows
        return ids
