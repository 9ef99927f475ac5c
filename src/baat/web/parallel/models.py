"""The database tables of the parallel corpus.

A ``Source`` is an uploaded document. A ``Segment`` is a sentence in one language. A ``Pivot`` is a
group of segments that translate each other, in any number of languages. An ``Alignment`` pairs two
documents, and each of its ``Bead`` rows pairs some of their sentences. A ``Task`` gives sentences
to a translator.

Edits of ``Tracked`` rows are recorded in the history and can be undone, so such a row is marked
``removed`` and is not deleted.
"""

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
    """A manager that leaves out the languages that were removed."""

    def get_queryset(self) -> "models.QuerySet[Language]":
        return super().get_queryset().filter(removed=False)


class Language(Tracked):
    """A language of a project's parallel corpus."""

    TRACKED = ("code", "name")
    LEAST_ROLE = Role.MANAGER

    project = models.ForeignKey(Project, models.CASCADE, related_name="languages")
    code = models.CharField(max_length=35)
    """The code that files and translation tools use, such as ``wo``."""
    name = models.CharField(max_length=100, blank=True)

    present: ClassVar[PresentLanguages] = PresentLanguages()
    """Django uses the first manager for ``project.languages``, so this one must stay first."""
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
    """The second language, if the file has sentence pairs."""
    origin = models.CharField(max_length=500, blank=True)
    licence = models.CharField(max_length=100, blank=True)
    """Empty if the licence is unknown. Such a text must not be shared."""
    translator = models.CharField(max_length=200, blank=True)
    status = models.CharField(max_length=12, choices=Status.choices, default=Status.UNTRANSLATED)
    file = models.CharField(max_length=300, blank=True)
    """A path inside the workspace's ``uploads``. Pairs in two files are stored as a folder."""
    digest = models.CharField(max_length=64, blank=True)
    ocr = models.BooleanField(default=False)
    sentence_count = models.PositiveIntegerField(default=0)
    """How many sentences were imported so far. An interrupted import continues from there."""
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.title

    @property
    def sentences(self) -> "models.QuerySet[Segment]":
        """The document's own sentences in its first language, in reading order."""
        own_segments = self.segments.filter(removed=False, position__isnull=False)
        return own_segments.filter(language=self.language_id).order_by("position")


class Pivot(models.Model):
    """A group of segments that translate each other. ``linking`` computes the groups."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="pivots")


class Segment(Tracked):
    """A sentence in one language.

    There are three kinds: a sentence of a document (it has a ``position``), a translator's sentence
    (it has an ``original`` and no position), and several sentences of a document that are
    translated together (it is ``joined`` and has ``parts``).
    """

    TRACKED = ("text", "post_edited")

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    pivot = models.ForeignKey(Pivot, models.CASCADE, related_name="segments")
    language = models.ForeignKey(Language, models.CASCADE, related_name="+", db_index=False)
    source = models.ForeignKey(Source, models.CASCADE, related_name="segments", db_index=False)
    """Gives the domain, status and licence. A translation has the source of its original."""
    position = models.BigIntegerField(null=True)
    """The order of a document's sentences. The numbers have gaps, to leave room for splits."""
    place = models.BigIntegerField(default=0)
    """The sort key for reading order: the position of itself, its original or its first part."""
    original = models.ForeignKey("self", models.DO_NOTHING, null=True, related_name="linked")
    """The sentence that it translates in this document, or an identical one in another."""
    paragraph = models.PositiveIntegerField(default=0)
    parts = models.ManyToManyField("self", symmetrical=False, related_name="wholes")
    """The sentences that a joined segment consists of."""
    joined = models.BooleanField(default=False)
    """Whether it has ``parts``. Statistics skip it then, to avoid counting words twice."""
    words = models.PositiveIntegerField(default=0)
    key = models.CharField(max_length=24, default="")
    """A hash that is the same for duplicate sentences."""
    text = models.TextField()
    folded = models.TextField(default="")
    """The normalised text, for searching."""
    post_edited = models.BooleanField(default=False)
    """Whether its translator started from a machine draft."""

    class Meta:
        indexes = (
            models.Index(fields=["language", "pivot"], name="segment_language"),
            models.Index(fields=["source", "place"], name="segment_place"),
            models.Index(
                fields=["source", "language"], condition=Q(post_edited=True), name="post_edited"
            ),
            # This is a covering index: counts and sums are computed without reading the table.
            models.Index(
                fields=["source", "language", "position", "removed", "joined", "words"],
                name="segment_order",
            ),
        )

    def derive(self) -> dict[str, Any]:
        """Return the values of the columns that are computed from the text and position."""
        text = self.text
        values = {
            "words": len(text.split()),
            "key": duplicates.duplicate_key(text),
            "folded": folded(text),
        }
        return values if self.position is None else values | {"place": self.position}


class PairedText(Tracked):
    """The text that a corrected sentence had when it last matched its translations."""

    TRACKED = ("text",)
    LEAST_ROLE = Role.MANAGER

    segment = models.OneToOneField(Segment, models.CASCADE, related_name="paired_text")
    text = models.TextField()


class Guidelines(Tracked):
    """The instructions for all the translators of a project."""

    TRACKED = ("text",)
    LEAST_ROLE = Role.MANAGER

    project = models.OneToOneField(Project, models.CASCADE, related_name="guidelines")
    text = models.TextField(blank=True)


class Task(Tracked):
    """Sentences that one person must translate. The task is complete when none is left."""

    TRACKED = ("name", "translator_id", "guidelines", "deadline")
    LEAST_ROLE = Role.MANAGER

    project = models.ForeignKey(Project, models.CASCADE, related_name="translation_tasks")
    name = models.CharField(max_length=255)
    translator = models.ForeignKey(User, models.PROTECT, related_name="translation_tasks")
    language = models.ForeignKey(Language, models.CASCADE, related_name="+")
    target = models.ForeignKey(Language, models.CASCADE, related_name="+")
    guidelines = models.TextField(blank=True)
    """Instructions for this task, in addition to the guidelines of the project."""
    deadline = models.DateField(null=True)
    created = models.DateTimeField(default=timezone.now)
    completed = models.DateTimeField(null=True)
    """Set only in older workspaces. For other tasks, the history gives the date."""

    @property
    def screen(self) -> str:
        """The name of this task's undo history. Each task has its own."""
        return f"task {self.pk}"


class TaskItem(Tracked):
    """One sentence of a task. Its translation enters the corpus when a manager accepts it."""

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
    """The translation. For an accepted item, use ``assignments.text_of``: the corpus has it."""
    original_text = models.TextField(blank=True, default="")
    """The text that the original had when it was translated."""
    comment = models.TextField(blank=True)
    """The reviewer's comment."""
    note = models.TextField(blank=True, default="")
    """What was typed in the comment column of a sheet."""
    rivals = models.JSONField(default=dict)
    """Conflicting translations by file name: rows of sheets that would overwrite newer work."""
    from_sheet = models.JSONField(default=dict)
    """The last save from a sheet: its ``user``, and hashes of the text before and after it.

    The keys of the two hashes are ``base`` and ``stamp``.
    """
    machine_draft = models.TextField(blank=True, default="")
    """The machine translation that the translator chose to start from, if any."""

    @staticmethod
    def is_finished(state: dict[str, Any]) -> bool:
        return bool(state["status"] == TaskItem.Status.ACCEPTED)

    def label(self) -> str:
        return self.original.label()


class TranslationModel(models.Model):
    """A trained model file that gives machine drafts from one language into another."""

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
    """A manager that leaves out removed alignments, and those of removed documents."""

    def get_queryset(self) -> "models.QuerySet[Alignment]":
        alignments = super().get_queryset()
        return alignments.filter(removed=False, source__removed=False, target__removed=False)


class Alignment(Tracked):
    """The sentence alignment of a document with its translation."""

    TRACKED = ()
    LEAST_ROLE = Role.MANAGER

    project = models.ForeignKey(Project, models.CASCADE, related_name="alignments")
    source = models.ForeignKey(Source, models.CASCADE, related_name="alignments")
    target = models.ForeignKey(Source, models.CASCADE, related_name="alignments_to")
    ready = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    present: ClassVar[PresentAlignments] = PresentAlignments()
    """Django uses the first manager for ``project.alignments``, so this one must stay first."""
    objects: ClassVar[models.Manager["Alignment"]] = models.Manager()

    def label(self) -> str:
        return f"{self.source} · {self.target}"


class Bead(Tracked):
    """A group of sentences that translate each other (the term is from Gale and Church, 1993).

    ``source`` and ``target`` are lists of segment ids. One of them may be empty.
    """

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
    """``linking`` sets these two fields while the bead is confirmed."""

    class Meta:
        indexes = (models.Index(fields=["alignment", "position"], name="bead_order"),)

    def label(self) -> str:
        """Return the label of its first sentence."""
        return Segment.objects.get(pk=(self.source or self.target)[0]).label()
