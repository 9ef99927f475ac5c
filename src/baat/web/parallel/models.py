"""A parallel corpus. Segments that say the same thing, in any languages, share a pivot."""

from pathlib import Path
from typing import Any, ClassVar

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from baat.collection import duplicates
from baat.web.models import Project, Role, Tracked, Upload, User
from baat.web.parallel.core.searching import folded
from baat.web.workspace import Workspace


class PresentLanguages(models.Manager["Language"]):
    def get_queryset(self) -> "models.QuerySet[Language]":
        return super().get_queryset().filter(removed=False)


class Language(Tracked):
    TRACKED = ("code", "name")
    LEAST_ROLE = Role.MANAGER

    project = models.ForeignKey(Project, models.CASCADE, related_name="languages")
    code = models.CharField(max_length=35)
    """As files and translation tools know it, such as ``wo``."""
    name = models.CharField(max_length=100, blank=True)

    present: ClassVar[PresentLanguages] = PresentLanguages()
    """It comes first, so that ``project.languages`` leaves out those that were removed."""
    objects: ClassVar[models.Manager["Language"]] = models.Manager()

    class Meta:
        ordering = ("code",)
        constraints = (
            models.UniqueConstraint(
                fields=["project", "code"], condition=Q(removed=False), name="one_language"
            ),
        )

    def __str__(self) -> str:
        return self.name or self.code

    def label(self) -> str:
        return str(self)


class Source(Upload):
    """A document in the catalogue, or a file of sentence pairs."""

    class Status(models.TextChoices):
        UNTRANSLATED = "untranslated", _("Not translated")
        TO_REVISE = "revise", _("To revise")
        DONE = "done", _("Done")

    TRACKED = (
        "title",
        "domain",
        "genre",
        "origin",
        "licence",
        "translator",
        "status",
        "language_id",
        "target_id",
    )

    project = models.ForeignKey(Project, models.CASCADE, related_name="sources")
    title = models.CharField(max_length=255)
    domain = models.CharField(max_length=100, blank=True)
    genre = models.CharField(max_length=100, blank=True)
    language = models.ForeignKey(Language, models.CASCADE, related_name="+")
    target = models.ForeignKey(Language, models.CASCADE, null=True, related_name="+")
    """The second language, if this came as sentence pairs."""
    origin = models.CharField(max_length=500, blank=True)
    licence = models.CharField(max_length=100, blank=True)
    """Empty if it is unknown, and then the text is not to be shared."""
    translator = models.CharField(max_length=200, blank=True)
    status = models.CharField(max_length=12, choices=Status.choices, default=Status.UNTRANSLATED)
    file = models.CharField(max_length=300, blank=True)
    """From the workspace's ``uploads``. A folder holds the two sides of sentence pairs."""
    digest = models.CharField(max_length=64, blank=True)
    ocr = models.BooleanField(default=False)
    sentence_count = models.PositiveIntegerField(default=0)
    """How many were read in so far. An interrupted import goes on from there."""
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.title

    @property
    def sentences(self) -> "models.QuerySet[Segment]":
        """Its own text in its first language, in reading order."""
        own = self.segments.filter(removed=False, position__isnull=False)
        return own.filter(language=self.language_id).order_by("position")


class Pivot(models.Model):
    """What a sentence says, whatever the language. ``linking`` derives it from the links."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="pivots")


class Segment(Tracked):
    """A sentence in one language. It is a document's own, a translator's, or several joined."""

    TRACKED = ("text", "post_edited")

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    pivot = models.ForeignKey(Pivot, models.CASCADE, related_name="segments")
    language = models.ForeignKey(Language, models.CASCADE, related_name="+", db_index=False)
    source = models.ForeignKey(Source, models.CASCADE, related_name="segments", db_index=False)
    """Whose domain, status and licence it has. A translator's sentence has its original's."""
    position = models.BigIntegerField(null=True)
    """Orders a document's sentences, with room between them. Others have none."""
    place = models.BigIntegerField(default=0)
    """For reading order: its position, or else that of its original or of its first part."""
    original = models.ForeignKey("self", models.DO_NOTHING, null=True, related_name="linked")
    """What it translates in the same document, or an identical sentence of another document."""
    paragraph = models.PositiveIntegerField(default=0)
    parts = models.ManyToManyField("self", symmetrical=False, related_name="wholes")
    """The sentences of a document that this one joins, where they are translated together."""
    joined = models.BooleanField(default=False)
    """Whether it has ``parts``, whose words are not to be counted twice."""
    words = models.PositiveIntegerField(default=0)
    key = models.CharField(max_length=24, default="")
    """Shared by duplicates."""
    text = models.TextField()
    folded = models.TextField(default="")
    """The text as it is searched."""
    post_edited = models.BooleanField(default=False)
    """Whether its translator started from a machine draft."""

    class Meta:
        indexes = (
            models.Index(fields=["language", "pivot"], name="segment_language"),
            models.Index(fields=["source", "place"], name="segment_place"),
            models.Index(
                fields=["source", "language"], condition=Q(post_edited=True), name="post_edited"
            ),
            # This also answers counts and sums without reading a row.
            models.Index(
                fields=["source", "language", "position", "removed", "joined", "words"],
                name="segment_order",
            ),
        )

    def derive(self) -> dict[str, Any]:
        text = self.text
        values = {"words": len(text.split()), "key": duplicates.key(text), "folded": folded(text)}
        return values if self.position is None else values | {"place": self.position}


class PairedText(Tracked):
    """How a corrected sentence read when it was last known to agree with its translations."""

    TRACKED = ("text",)
    LEAST_ROLE = Role.MANAGER

    segment = models.OneToOneField(Segment, models.CASCADE, related_name="paired_text")
    text = models.TextField()


class Guidelines(Tracked):
    """What all of a project's translators are asked to do."""

    TRACKED = ("text",)
    LEAST_ROLE = Role.MANAGER

    project = models.OneToOneField(Project, models.CASCADE, related_name="guidelines")
    text = models.TextField(blank=True)


class Task(Tracked):
    """Sentences that one person is to translate. It is complete while none is left to do."""

    TRACKED = ("name", "translator_id", "guidelines", "deadline")
    LEAST_ROLE = Role.MANAGER

    project = models.ForeignKey(Project, models.CASCADE, related_name="translation_tasks")
    name = models.CharField(max_length=255)
    translator = models.ForeignKey(User, models.PROTECT, related_name="translation_tasks")
    language = models.ForeignKey(Language, models.CASCADE, related_name="+")
    target = models.ForeignKey(Language, models.CASCADE, related_name="+")
    guidelines = models.TextField(blank=True)
    """Besides the project's."""
    deadline = models.DateField(null=True)
    created = models.DateTimeField(default=timezone.now)
    completed = models.DateTimeField(null=True)
    """Only older workspaces have it. For other tasks, the history gives the date."""

    @property
    def screen(self) -> str:
        """Each task has its own changes to undo."""
        return f"task {self.pk}"


class TaskItem(Tracked):
    """One sentence of a task. Its text joins the original's pivot when it is accepted."""

    class Status(models.TextChoices):
        OPEN = "open", _("To translate")
        TRANSLATED = "translated", _("Translated")
        RETURNED = "returned", _("Returned")
        ACCEPTED = "accepted", _("Accepted")

    TRACKED = (
        "text",
        "original_text",
        "status",
        "comment",
        "note",
        "rivals",
        "from_sheet",
        "machine_draft",
    )

    task = models.ForeignKey(Task, models.CASCADE, related_name="items")
    original = models.ForeignKey(Segment, models.CASCADE, related_name="items")
    position = models.PositiveIntegerField(default=0)
    status = models.CharField(max_length=10, choices=Status.choices, default=Status.OPEN)
    text = models.TextField(blank=True)
    """While the item is accepted, the corpus has its text instead: see ``assignments.text_of``."""
    original_text = models.TextField(blank=True, default="")
    """The original as it read when it was translated."""
    comment = models.TextField(blank=True)
    """The reviewer's."""
    note = models.TextField(blank=True, default="")
    """What was typed in the comment column of a sheet."""
    rivals = models.JSONField(default=dict)
    """Rows of sheets that would have overwritten newer work, by the name of their file."""
    from_sheet = models.JSONField(default=dict)
    """The last row that was saved from a sheet: its ``user``, its ``base`` and its ``stamp``."""
    machine_draft = models.TextField(blank=True, default="")
    """The machine's text that the translator chose to start from, if any."""

    @staticmethod
    def is_finished(state: dict[str, Any]) -> bool:
        return bool(state["status"] == TaskItem.Status.ACCEPTED)

    def label(self) -> str:
        return self.original.label()


class TranslationModel(models.Model):
    """What gives machine drafts from one language into another."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="translation_models")
    language = models.ForeignKey(Language, models.CASCADE, related_name="+")
    target = models.ForeignKey(Language, models.CASCADE, related_name="+")
    file = models.CharField(max_length=100)
    pairs = models.PositiveIntegerField()
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["language", "target"], name="one_translation_model"),
        )

    @property
    def path(self) -> Path:
        return Workspace.current().taggers / self.file


class PresentAlignments(models.Manager["Alignment"]):
    def get_queryset(self) -> "models.QuerySet[Alignment]":
        found = super().get_queryset()
        return found.filter(removed=False, source__removed=False, target__removed=False)


class Alignment(Tracked):
    """Of a document with its translation."""

    TRACKED = ()
    LEAST_ROLE = Role.MANAGER

    project = models.ForeignKey(Project, models.CASCADE, related_name="alignments")
    source = models.ForeignKey(Source, models.CASCADE, related_name="alignments")
    target = models.ForeignKey(Source, models.CASCADE, related_name="alignments_to")
    ready = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    present: ClassVar[PresentAlignments] = PresentAlignments()
    """It comes first, so that ``project.alignments`` leaves out those that are out of sight."""
    objects: ClassVar[models.Manager["Alignment"]] = models.Manager()

    def label(self) -> str:
        return f"{self.source} · {self.target}"


class Bead(Tracked):
    """Sentences that translate each other, by the ids of their segments. One side may be empty."""

    TRACKED = ("source", "target", "position", "confidence", "confirmed")

    alignment = models.ForeignKey(Alignment, models.CASCADE, related_name="beads", db_index=False)
    position = models.BigIntegerField()
    source = models.JSONField(default=list)
    target = models.JSONField(default=list)
    confidence = models.FloatField(default=1.0)
    confirmed = models.BooleanField(default=False)
    source_segment = models.ForeignKey(
        Segment, models.DO_NOTHING, null=True, related_name="beads_from"
    )
    target_segment = models.ForeignKey(
        Segment, models.DO_NOTHING, null=True, related_name="beads_to"
    )
    """The two segments that it links, while it is confirmed. ``linking`` derives them."""

    class Meta:
        indexes = (models.Index(fields=["alignment", "position"], name="bead_order"),)

    def label(self) -> str:
        """Its first sentence."""
        return Segment.objects.get(pk=(self.source or self.target)[0]).label()
