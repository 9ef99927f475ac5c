"""What a person may not see yet, on the screens that show a whole project's work."""

from collections import defaultdict
from functools import cached_property

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from baat.web.core.project import batches
from baat.web.core.project.editing import Editor
from baat.web.models import Annotation, Batch, Change, Revision, Role, Sentence
from baat.web.parallel.models import Task, TaskItem

RESHAPING = ("split_sentence", "merge_sentences")


class Visibility:
    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self._open = editor.project.open_batches
        double = self._open.filter(double=True)
        self._double = [batch.pk for batch in double if not batches.may_compare(editor, batch)]

    def blind_sentences(self) -> QuerySet[Sentence]:
        """Those that they are to tag without others' tags, or without the tagger's guesses."""
        unaided = Q(pk__in=self._double) | Q(double=False, suggestions=False)
        return self._unfinished(self._open.filter(unaided))

    def over(self, change: Change) -> str:
        """Why they may not see what a change did. Empty if they may.

        One tag may have gone to a copy and to other sentences, so a change is hidden as a whole.
        """
        rows, user = defaultdict(set), self.editor.user
        # Asking the database for the model too would make it read every revision of that model.
        for model, row in change.revisions.values_list("model", "row"):
            rows[model].add(row)
        copies = Annotation.objects.filter(pk__in=rows["annotation"], batch__in=self._double)
        if rows["sentence"] & self._pasts or copies.exclude(annotator=user).exists():
            return _("The tags are hidden during blind annotation.")
        items = TaskItem.objects.filter(pk__in=rows["parallel.taskitem"])
        tasks = Task.objects.filter(
            Q(pk__in=rows["parallel.task"]) | Q(pk__in=items.values("task"))
        )
        if self.editor.role < Role.MANAGER and tasks.exclude(translator=user).exists():
            return _("A task is seen only by its translator and by managers.")
        return ""

    def _unfinished(self, among: QuerySet[Batch]) -> QuerySet[Sentence]:
        own = among.filter(annotators=self.editor.user)
        assigned = Batch.sentences.through.objects.filter(batch__in=own).values("sentence")
        return Sentence.objects.filter(pk__in=assigned, reviewed=False)

    @cached_property
    def _pasts(self) -> set[int]:
        """The sentences of their double batches, and those that these took their words from."""
        own = self._unfinished(self._open.filter(pk__in=self._double))
        if not (ids := set(own.values_list("pk", flat=True))):
            return ids
        reshapings = self.editor.project.changes.filter(kind__in=RESHAPING)
        revisions = Revision.objects.filter(change__in=reshapings).order_by("-change")
        together = defaultdict(set)
        for change, row in revisions.values_list("change", "row"):
            together[change].add(row)
        for rows in together.values():
            if rows & ids:
                ids |= rows
        return ids
