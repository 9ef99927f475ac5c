"""The history of changes, and the requests that were repeated or refused."""

from django.db import models
from django.utils import timezone

from baat.web.models.accounts import User
from baat.web.models.base import Compact
from baat.web.models.projects import Project


class Change(models.Model):
    """An entry of the history: one thing that a person did. An undo and a redo are entries too."""

    class State(models.TextChoices):
        DONE = "done"
        UNDONE = "undone"
        KEPT = "kept"
        """An undo left it in place, because its author's later work depends on it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="changes")
    user = models.ForeignKey(User, models.PROTECT, related_name="changes")
    key = models.CharField(max_length=64)
    """An idempotency key from the browser, so that a save which is sent twice is applied once."""
    screen = models.CharField(max_length=40)
    """Where Undo finds it: a screen's name, and the id of its document if it shows only one."""
    kind = models.CharField(max_length=30)
    details = models.JSONField(default=dict)
    tagged = models.IntegerField(default=0)
    """How many more words had a person's tag afterwards."""
    state = models.CharField(max_length=10, choices=State.choices, default=State.DONE)
    undoes = models.ForeignKey("self", models.PROTECT, null=True, related_name="reversals")
    """For an undo or a redo, the change that it is about."""
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["project", "user", "key"], name="once"),)
        indexes = (
            models.Index(fields=["project", "user", "screen", "id"], name="change_last"),
            models.Index(fields=["project", "id"], name="change_order"),
            models.Index(fields=["project", "user", "id"], name="change_by_person"),
        )


class Revision(models.Model):
    """The state of one ``Tracked`` row before and after a change.

    For a new row, the state before has ``removed`` set.
    """

    change = models.ForeignKey(Change, models.CASCADE, related_name="revisions")
    model = models.CharField(max_length=30)
    row = models.BigIntegerField()
    before = models.JSONField(encoder=Compact)
    after = models.JSONField(encoder=Compact)

    class Meta:
        indexes = (models.Index(fields=["model", "row", "id"], name="revision_row"),)


class Receipt(models.Model):
    """A form that was carried out. If it is sent again, it only leads to the same page."""

    user = models.ForeignKey(User, models.PROTECT, related_name="receipts", db_index=False)
    key = models.CharField(max_length=64)
    location = models.TextField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["user", "key"], name="one_receipt"),)


class RefusedEdit(models.Model):
    """An edit from the outbox that was not saved.

    Its author sees it until they have sent it again or discarded it.
    """

    user = models.ForeignKey(User, models.PROTECT, related_name="refused_edits", db_index=False)
    key = models.CharField(max_length=64)
    url = models.TextField()
    project_name = models.CharField(max_length=100, blank=True)
    body = models.TextField()
    """The JSON that was sent. It is text, as PostgreSQL's JSON refuses some characters."""
    status = models.PositiveSmallIntegerField()
    reason = models.TextField()
    current = models.TextField(blank=True)
    """After a conflict, what the edit would have overwritten."""
    override = models.JSONField(null=True)
    """After a conflict, the values that make the body apply to the current state."""
    decided = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["user", "key"], name="one_refusal"),)
