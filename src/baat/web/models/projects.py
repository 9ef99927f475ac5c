"""A project, with its members, its tagset and its taggers."""

import json
from functools import lru_cache
from pathlib import Path

from django.apps import apps
from django.db import models
from django.db.models import F, Q
from django.db.models.lookups import GreaterThan
from django.utils import timezone

from baat.annotation import interlinear
from baat.corpus import Tagset
from baat.text import Tokeniser
from baat.web.models.accounts import User
from baat.web.models.base import Compact, Role, Tracked
from baat.web.models.texts import Batch, Document, Sentence, line_bits
from baat.web.workspace import Workspace

TAG_LINE = "tag"
"""The line of Review that shows the tags. ``baat.annotation.interlinear`` has the others."""


def _only_tags() -> list[str]:
    return [TAG_LINE]


class Project(Tracked):
    """The work on one language."""

    TRACKED = (
        "name",
        "tagset_json",
        "direction",
        "letters",
        "marks",
        "held_out_percent",
        "lines",
        "alphabet",
    )
    LEAST_ROLE = Role.MANAGER
    TRAINS_TAGGER = True

    removed = False
    """Not a column: a project is ``deleted`` and restored outside its own history."""
    name = models.CharField(max_length=100)
    tagset_json = models.TextField(blank=True)
    """The tagset as JSON text. PostgreSQL's JSON type would reorder the tags.

    It is empty if the project will take its tagset from its first tagged text.
    """
    direction = models.CharField(max_length=3, default="ltr")
    letters = models.JSONField(default=list)
    """The special letters that pages offer as buttons, for people whose keyboard lacks them."""
    marks = models.JSONField(default=list)
    """The marks that are letters or tone: the ``letters`` of a tokeniser."""
    alphabet = models.TextField(blank=True, default="")
    """The letters in the order of the dictionary, with spaces between them."""
    lines = models.JSONField(default=_only_tags)
    """The lines that Review shows under each word: ``TAG_LINE`` and interlinear lines."""
    held_out_percent = models.PositiveSmallIntegerField(default=10)
    created = models.DateTimeField(default=timezone.now)
    deleted = models.DateTimeField(null=True)

    @property
    def tagset(self) -> Tagset:
        return _tagset(self.tagset_json) if self.tagset_json else Tagset.built_in("upos")

    @tagset.setter
    def tagset(self, tagset: Tagset) -> None:
        self.tagset_json = json_of(tagset)

    @property
    def tokeniser(self) -> Tokeniser:
        return Tokeniser(letters=self.marks)

    @property
    def sentences(self) -> "models.QuerySet[Sentence]":
        """The sentences that are not removed, in reading order."""
        return Sentence.objects.filter(project=self, removed=False).order_by("position")

    @property
    def interlinear_lines(self) -> list[str]:
        return [line for line in interlinear.LINES if line in self.lines]

    @property
    def unfinished(self) -> Q:
        """Selects the sentences in which people have still to fill a line of the project."""
        untagged = Q(reviewed=False) if TAG_LINE in self.lines else Q()
        if bits := line_bits(self.interlinear_lines):
            return untagged | Q(GreaterThan(F("unfinished_lines").bitand(bits), 0))
        return untagged or Q(pk=None)

    @property
    def is_gold(self) -> Q:
        """Selects the fully tagged sentences, or in a project without tags the finished ones."""
        return Q(reviewed=True) if TAG_LINE in self.lines else ~self.unfinished

    @property
    def analysed(self) -> "models.QuerySet[Sentence]":
        """The sentences with lemmas, morphemes or glosses that count as gold, even without tags."""
        sentences = self.sentences.filter(analysed=True)
        if TAG_LINE not in self.lines:
            return sentences
        # A CoNLL-U file that was not added as gold may be the output of a tagger.
        unchecked = self.documents.filter(conllu=True).exclude(kind=Document.Kind.GOLD)
        return sentences.exclude(document__in=unchecked, reviewed=False)

    @property
    def partly_tagged(self) -> "models.QuerySet[Sentence]":
        """The unfinished sentences of tagged texts. Their tags train the tagger too."""
        tagged_texts = self.documents.filter(kind=Document.Kind.GOLD)
        return self.sentences.filter(
            document__in=tagged_texts, reviewed=False, tagged__gt=0, held_out=False
        )

    @property
    def open_batches(self) -> "models.QuerySet[Batch]":
        return self.batches.filter(closed=None, removed=False)

    @property
    def bibles(self) -> "models.QuerySet[Document]":
        return self.documents.filter(kind=Document.Kind.BIBLE, ready=True, removed=False)

    @property
    def first_tagger(self) -> "TaggerVersion | None":
        """The latest bootstrapped tagger whose sources are not removed. Training starts from it."""
        bootstrapped = self.taggers.filter(bootstrapped=True).exclude(file="").order_by("-pk")
        return next((version for version in bootstrapped if version.has_its_sources()), None)

    @property
    def latest_model(self) -> "TaggerVersion | None":
        """The latest trained tagger, or else the first tagger. It may give only analyses."""
        return self.taggers.filter(bootstrapped=False).last() or self.first_tagger

    @property
    def tagger(self) -> "TaggerVersion | None":
        """The ``latest_model``, if it gives tags."""
        version = self.latest_model
        return version if version and version.gives_tags else None

    def role_of(self, user: User) -> Role | None:
        """The user's role, or ``None`` for a non-member. Administrators manage every project."""
        if user.is_superuser:
            return Role.MANAGER
        membership = self.memberships.filter(user=user).first()
        return Role(membership.role) if membership else None


@lru_cache(maxsize=32)
def _tagset(text: str) -> Tagset:
    return Tagset.from_state(json.loads(text))


def json_of(tagset: Tagset) -> str:
    return json.dumps(tagset.state(), cls=Compact)


class TagsetDraft(models.Model):
    """A new tagset that waits until its author has mapped the tags in use to it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="tagset_drafts")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    stamp = models.CharField(max_length=16)
    """The ``tagsets.stamp`` of the tagset that this one would replace."""
    tagset_json = models.TextField()
    tags = models.JSONField(default=dict)
    """The part of the mapping that the author has given so far."""
    use_column = models.BooleanField(default=False)
    """As ``baat.annotation.retagging`` describes it."""

    @property
    def tagset(self) -> Tagset:
        return _tagset(self.tagset_json)


class Membership(models.Model):
    """The role of one user in one project."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role.choices)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["project", "user"], name="one_role"),)


class TaggerVersion(models.Model):
    """One of a project's taggers. Older ones lose their file, and keep their figures."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="taggers")
    bootstrapped = models.BooleanField(default=False)
    file = models.CharField(max_length=100)
    gives_tags = models.BooleanField(default=True)
    """False if it has learned only lemmas, morphemes or glosses."""
    gold_words = models.PositiveIntegerField(default=0)
    answers = models.PositiveIntegerField(default=0)
    sample_words = models.PositiveIntegerField(default=0)
    sample_correct = models.PositiveIntegerField(default=0)
    """How many it tagged correctly, of the ``sample_words`` gold words in the held-out sample."""
    interval = models.JSONField(null=True)
    """The ends of the 95% interval of its accuracy on those words."""
    analysis_scores = models.JSONField(default=dict)
    """For each line such as ``lemma``, its accuracy on the sample, and on how many words."""
    stamp = models.JSONField(default=list)
    """The ``taggers.Stamp`` that the project had when this was last found to be up to date."""
    digest = models.CharField(max_length=100, default="")
    """Identifies the first tagger and the data that it was trained from."""
    sources = models.JSONField(default=dict)
    """By model, the ids of the Bible or the sentence pairs that it was bootstrapped from."""
    expected = models.JSONField(null=True)
    """The lowest and the highest accuracy that is expected of a bootstrapped tagger."""
    created = models.DateTimeField(default=timezone.now)

    @property
    def path(self) -> Path:
        return Workspace.current().taggers / self.file

    def has_its_sources(self) -> bool:
        """Whether none of the rows that it was bootstrapped from has been removed."""
        return not any(
            apps.get_model(model).objects.filter(pk__in=ids, removed=True).exists()
            for model, ids in self.sources.items()
        )
