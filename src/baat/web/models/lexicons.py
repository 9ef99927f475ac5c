"""A project's lexicon, and the corrections to its draft dictionary."""

from typing import Any, ClassVar

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from baat.corpus.lexicon import Entry
from baat.formats.lexicons.drafts import Correction
from baat.web.models.base import Tracked, Upload
from baat.web.models.projects import Project


class LexiconFile(Upload):
    """An imported lexicon or declaration of affixes. It counts while it is not removed."""

    class Kind(models.TextChoices):
        LEXICON = "lexicon"
        AFFIXES = "affixes"

    TRACKED = ("name", "tags")
    TRAINS_TAGGER = True

    project = models.ForeignKey(Project, models.CASCADE, related_name="lexicon_files")
    name = models.CharField(max_length=255)
    kind = models.CharField(max_length=10, choices=Kind.choices)
    tags = models.JSONField(default=dict)
    """For each tag that the file was read with, what the project calls it now."""
    morphology = models.JSONField(default=dict)
    """The state of its affixes, if it declares any."""
    size = models.PositiveIntegerField(default=0)
    """How many entries or affixes it has."""


class LexiconEntry(Tracked):
    """A ``baat.corpus.lexicon.Entry``. ``lexicons.accepted`` selects the rows that are in use."""

    class Status(models.TextChoices):
        PROPOSED = "proposed", _("Proposed")
        ACCEPTED = "accepted", _("Accepted")
        REJECTED = "rejected", _("Rejected")
        WITHDRAWN = "withdrawn", _("Removed")

    KINDS: ClassVar = {
        "example": _("May have other tags too"),
        "complete": _("Has only the tags listed"),
        "name": _("Only with a capital"),
    }
    TRACKED = ("word", "tag", "weight", "kind", "status")
    TRAINS_TAGGER = True

    project = models.ForeignKey(Project, models.CASCADE, related_name="lexicon")
    file = models.ForeignKey(LexiconFile, models.CASCADE, null=True, related_name="entries")
    word = models.TextField()
    tag = models.CharField(max_length=100)
    listed_tag = models.CharField(max_length=100, blank=True)
    """For a file's entry, the key in the file's ``tags`` from which ``tag`` follows."""
    weight = models.FloatField(default=1.0)
    kind = models.CharField(max_length=10, default="example")
    status = models.CharField(max_length=10, choices=Status.choices, default=Status.ACCEPTED)
    details = models.JSONField(default=dict)
    """Why it was proposed, such as its stem."""

    class Meta:
        indexes = (
            # These find the entries that count, and people's own, without reading other rows.
            models.Index(
                fields=["project", "word", "tag", "file", "status", "removed"], name="entry_order"
            ),
            models.Index(fields=["project", "file", "listed_tag"], name="entry_source"),
        )

    @property
    def entry(self) -> Entry:
        return Entry._make(getattr(self, name) for name in Entry._fields)


class WordReview(Tracked):
    """What people have said about a word of the draft dictionary.

    The tags are in the lexicon too, where the tagger finds them.
    """

    TRACKED = ("word", "senses", "omitted")

    project = models.ForeignKey(Project, models.CASCADE, related_name="word_reviews")
    word = models.TextField()
    """It is case-folded."""
    senses = models.JSONField(default=list)
    """The state of a ``Correction`` for each of the word's tags."""
    languages = models.JSONField(default=list)
    """The languages of the glosses that people have looked at."""
    omitted = models.BooleanField(default=False)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["project", "word"], condition=Q(removed=False), name="one_word_review"
            ),
        )

    def derive(self) -> dict[str, Any]:
        languages = {language for sense in self.senses for language in sense.get("glosses", ())}
        return {"languages": sorted(languages)}

    @property
    def corrections(self) -> list[Correction]:
        if self.omitted:
            return [Correction(self.word, omitted=True)]
        return list(map(Correction.from_state, self.senses))
