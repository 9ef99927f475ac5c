"""The queue of background jobs."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from baat.web.models.projects import Project


class Job(models.Model):
    """One call of a background task. ``baat.web.core.background.jobs`` queues and runs these."""

    class State(models.TextChoices):
        QUEUED = "queued", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    task = models.CharField(max_length=50)
    arguments = models.JSONField(default=dict)
    subject = models.CharField(max_length=255, blank=True)
    language = models.CharField(max_length=10, default="en")
    state = models.CharField(max_length=10, choices=State.choices, default=State.QUEUED)
    step = models.CharField(max_length=200, blank=True)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(null=True)
    notes = models.JSONField(default=list)
    error = models.TextField(blank=True)
    result = models.JSONField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    dismissed = models.BooleanField(default=False)
    due = models.DateTimeField(default=timezone.now)
    finished = models.DateTimeField(null=True)

    class Meta:
        indexes = (models.Index(fields=["state", "due"], name="job_next"),)
