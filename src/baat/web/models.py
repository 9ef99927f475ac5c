"""The workbench's database tables. Rows that are ``Tracked`` change only through ``history``."""

import json
from collections.abc import Collection, Iterable
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar, Self

from django.apps import apps
from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models import F, Q
from django.db.models.lookups import GreaterThan
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from baat.annotation import interlinear
from baat.annotation.editing import EditableSentence
from baat.corpus import Tagset
from baat.corpus.lexicon import Entry
from baat.formats.lexicons.drafts import Correction
from baat.text import Tokeniser, fold
from baat.web.workspace import Workspace

GAP = 1 << 24
"""The distance between the positions of imported sentences. It leaves room for splits."""
DOCUMENT_ROOM = GAP << 22
"""The size of the range of positions that each document has for its sentences."""
FIRST_BIBLE_POSITION = 1 << 62
"""The first position of Bible verses, so that they come after all other texts."""
TAG_LINE = "tag"
"""The line of Review that shows the tags. ``baat.annotation.interlinear`` has the others."""


class Compact(json.JSONEncoder):
    """A JSON encoder that writes no spaces and does not escape non-ASCII characters."""

    def __init__(self, **settings: Any) -> None:
        settings.update(ensure_ascii=False, separators=(",", ":"))
        super().__init__(**settings)


def _only_tags() -> list[str]:
    return [TAG_LINE]


def _line_bits(lines: Collection[str]) -> int:
    """A set of interlinear lines as one number, which SQL can compare."""
    return sum(1 << bit for bit, line in enumerate(interlinear.SUGGESTED_LINES) if line in lines)


class User(AbstractUser):
    """An account. A superuser is an administrator, who creates projects and manages all of them.

    Accounts are deactivated, never deleted, as the history names them.
    """

    @property
    def author_id(self) -> str:
        """Identifies the user's unsent edits in a browser.

        It is the same after a backup is restored, and differs between workspaces.
        """
        return f"{self.pk}-{self.date_joined:%Y%m%d%H%M%S%f}"


class LoginAttempt(models.Model):
    """An attempt to sign in that has not succeeded. These are counted for rate limiting."""

    username = models.CharField(max_length=150)
    address = models.CharField(max_length=64)
    created = models.DateTimeField(default=timezone.now, db_index=True)


class Role(models.IntegerChoices):
    """A member's role in a project. Each role may do everything that the lower roles may do."""

    VIEWER = 10, _("Viewer")
    ANNOTATOR = 20, _("Annotator")
    MANAGER = 30, _("Manager")


class Tracked(models.Model):
    """A row whose changes are recorded and can be undone. It is marked removed, never deleted."""

    TRACKED: ClassVar[tuple[str, ...]]
    """The columns that the history records."""
    LEAST_ROLE: ClassVar[Role] = Role.ANNOTATOR
    """The lowest role that may undo a change to such a row."""
    TRAINS_TAGGER: ClassVar[bool] = False
    """Whether the tagger must be trained again after a change to such a row."""

    version = models.PositiveIntegerField(default=1)
    """Rises by one with each change, so that a save from a stale page can be refused."""
    removed = models.BooleanField(default=False)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return getattr(self, "name", "") or self.label()

    def state(self) -> dict[str, Any]:
        """The tracked columns, as JSON values."""
        values = {name: getattr(self, name) for name in ("removed", *self.TRACKED)}
        return {
            name: value.isoformat() if isinstance(value, date) else value
            for name, value in values.items()
        }

    @staticmethod
    def is_finished(state: dict[str, Any]) -> bool:
        """Whether a person has approved the whole row. An undo of earlier work then keeps it."""
        return "words" in state and all("tag" in word for word in state["words"])

    def label(self) -> str:
        """What messages call this row, such as "Sentence 12" or a document's name."""
        for name in "name", "title", "text", "word":
            if text := getattr(self, name, ""):
                return f"“{Truncator(text).chars(60)}”"
        return gettext("This item")

    def derive(self) -> dict[str, Any]:
        """The values of the columns that are computed from the state, for searches and counts."""
        return {}

    def derived(self) -> Self:
        """Set the computed columns, for a row that is added in bulk and not through ``history``."""
        for column, value in self.derive().items():
            setattr(self, column, value)
        return self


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
        if bits := _line_bits(self.interlinear_lines):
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


class Upload(Tracked):
    """A row that a job fills from uploaded files. The files are stored unchanged."""

    LEAST_ROLE = Role.MANAGER

    file = models.CharField(max_length=300)
    """The path of a file or a folder, relative to the workspace's ``uploads``."""
    ready = models.BooleanField(default=False)
    """Whether all of it was read in. Until then it is neither listed nor in the history."""

    class Meta:
        abstract = True

    @property
    def path(self) -> Path:
        return Workspace.current().uploads / self.file


class Document(Upload):
    """A Bible, a text or a tagged text."""

    class Kind(models.TextChoices):
        BIBLE = "bible", _("Bible")
        TEXT = "text", _("Text")
        GOLD = "gold", _("Tagged text")

    TRACKED = ("name",)
    TRAINS_TAGGER = True

    project = models.ForeignKey(Project, models.CASCADE, related_name="documents")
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

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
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
    unfinished_lines = models.PositiveSmallIntegerField(default=_line_bits(interlinear.LINES))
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
            "unfinished_lines": _line_bits(interlinear.unfinished_lines(self.words)),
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

    project = models.ForeignKey(Project, models.CASCADE, related_name="batches")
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
