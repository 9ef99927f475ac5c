"""Documents, their sentences, and the batches in which people annotate them."""

from collections.abc import Collection, Iterable
from typing import Any

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from baat.annotation import interlinear
from baat.annotation.editing import EditableSentence
from baat.text import fold
from baat.web.models.accounts import User
from baat.web.models.base import Compact, Role, Tracked, Upload

GAP = 1 << 24
"""The distance between the positions of imported sentences. It leaves room for splits."""
DOCUMENT_ROOM = GAP << 22
"""The size of the range of positions that each document has for its sentences."""
FIRST_BIBLE_POSITION = 1 << 62
"""The first position of Bible verses, so that they come after all other texts."""


def line_bits(lines: Collection[str]) -> int:
    """A set of interlinear lines as one number, which SQL can compare."""
    return sum(1 << bit for bit, line in enumerate(interlinear.SUGGESTED_LINES) if line in lines)


class Document(Upload):
    """A Bible, a text or a tagged text."""

    class Kind(models.TextChoices):
        BIBLE = "bible", _("Bible")
        TEXT = "text", _("Text")
        GOLD = "gold", _("Tagged text")

    TRACKED = ("name",)
    TRAINS_TAGGER = True

    project = models.ForeignKey("Project", models.CASCADE, related_name="documents")
    name = models.CharField(max_length=255)
    kind = models.CharField(max_length=10, choices=Kind.choices)
    digest = models.CharField(max_length=64, blank=True)
    conllu = models.BooleanField(default=False)
    """Whether it was uploaded as CoNLL-U. If so, an export keeps its comments as they were."""
    sentence_count = models.PositiveIntegerField(default=0)
    """How many were read in so far. An interrupted import goes on from there."""
    word_count = models.PositiveIntegerField(default=0)
    created = models.DateTimeField(default=timezone.now)


class Sentence(Tracked):
    """A sentence of a document, with its words and the tags that people have given them."""

    TRACKED = ("words", "comments", "held_out")
    TRAINS_TAGGER = True

    project = models.ForeignKey("Project", models.CASCADE, related_name="+", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="sentences")
    position = models.BigIntegerField()
    """Orders the project's sentences, with room between them for splits."""
    held_out = models.BooleanField(default=False)
    """Whether it is in the random test sample, which has no suggestions and is never trained on."""
    removed_with_document = models.BooleanField(default=False)
    """Whether it is ``removed`` only because its document is, and not because of a merge."""
    size = models.PositiveIntegerField(default=0)
    tagged = models.PositiveIntegerField(default=0)
    """How many of its ``size`` words have a person's tag."""
    reviewed = models.BooleanField(default=False)
    """Whether every word has a person's tag. Only then is the sentence gold."""
    unfinished_lines = models.PositiveSmallIntegerField(default=line_bits(interlinear.LINES))
    """A bit for each interlinear line in which some word has no value from a person."""
    analysed = models.BooleanField(default=False)
    """Whether any word has a lemma, morphemes or a gloss."""
    asked = models.BooleanField(default=False)
    """Whether an interview asked about any of its words."""
    folded = models.TextField(default="")
    """The case-folded words, with a tab on both sides of each, so that SQL can find a word."""
    comments = models.TextField(blank=True)
    words = models.JSONField(encoder=Compact)
    """As ``baat.annotation.editing`` describes them."""

    class Meta:
        indexes = (
            # These answer counts and sums without reading a row.
            models.Index(
                fields=["project", "position", "reviewed", "size", "tagged", "removed"],
                condition=Q(removed=False),
                name="sentence_order",
            ),
            models.Index(
                fields=["project", "position", "removed", "reviewed"],
                condition=Q(removed=False, reviewed=False),
                name="sentence_todo",
            ),
            models.Index(
                fields=["project", "position"], condition=Q(asked=True), name="sentence_asked"
            ),
            models.Index(
                fields=["project", "position", "reviewed", "unfinished_lines", "removed"],
                condition=Q(removed=False),
                name="sentence_lines",
            ),
            models.Index(
                fields=["project", "position"], condition=Q(analysed=True), name="sentence_analysed"
            ),
        )

    @property
    def draft(self) -> EditableSentence:
        """The sentence in the form that ``baat.annotation.editing`` works on."""
        return EditableSentence(self.words, self.comments)

    def state(self) -> dict[str, Any]:
        """The removal of a document is recorded for the document, not for each sentence."""
        return super().state() | {"removed": self.removed and not self.removed_with_document}

    def label(self) -> str:
        earlier = self.project.sentences.filter(position__lt=self.position)
        return gettext("Sentence %(number)s") % {"number": earlier.count() + 1}

    def derive(self) -> dict[str, Any]:
        return _tag_counts(self.words) | {
            "size": len(self.words),
            "unfinished_lines": line_bits(interlinear.unfinished_lines(self.words)),
            "analysed": any(map(interlinear.is_analysed, self.words)),
            "asked": any("asked" in word for word in self.words),
            "folded": delimited(word["form"] for word in self.words),
        }


def delimited(forms: Iterable[str]) -> str:
    """Words as ``Sentence.folded`` holds them."""
    return "\t".join(["", *fold(list(forms)), ""])


def _tag_counts(words: list[dict[str, Any]]) -> dict[str, Any]:
    tagged = sum("tag" in word for word in words)
    return {"tagged": tagged, "reviewed": tagged == len(words)}


class Batch(Tracked):
    """Sentences that are assigned to people. While it is open, only they and managers edit them."""

    TRACKED = ("closed",)
    LEAST_ROLE = Role.MANAGER

    project = models.ForeignKey("Project", models.CASCADE, related_name="batches")
    name = models.CharField(max_length=100)
    annotators = models.ManyToManyField(User, related_name="batches")
    sentences = models.ManyToManyField(Sentence, related_name="batches")
    double = models.BooleanField(default=False)
    """Whether each annotator works on an ``Annotation`` of their own, for adjudication later."""
    suggestions = models.BooleanField(default=True)
    due = models.DateField(null=True)
    created = models.DateTimeField(default=timezone.now)
    closed = models.DateTimeField(null=True)


class Annotation(Tracked):
    """One person's copy of a sentence in a double batch. It is neither gold nor trained on."""

    TRACKED = ("words",)

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="annotations")
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="annotations")
    annotator = models.ForeignKey(User, models.PROTECT, related_name="annotations")
    tagged = models.PositiveIntegerField(default=0)
    reviewed = models.BooleanField(default=False)
    words = models.JSONField(encoder=Compact)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["batch", "sentence", "annotator"], name="one_copy"),
        )

    def derive(self) -> dict[str, Any]:
        return _tag_counts(self.words)

    def label(self) -> str:
        return self.sentence.label()
