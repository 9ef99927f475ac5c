"""One person's work on a project's sentences: what they see, and the changes they may make."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from baat.annotation import editing
from baat.annotation.editing import Draft, Word
from baat.annotation.suggestions import DOUBTFUL, Likely
from baat.errors import InputError
from baat.web import history, taggers
from baat.web.access import Request
from baat.web.history import Recorder
from baat.web.languages import translated_error
from baat.web.models import GAP, Annotation, Batch, Change, Project, Role, Sentence, Tracked, User

MAX_BULK = 2000


class Place(NamedTuple):
    """A word, in a sentence as it was at some version."""

    sentence: int
    version: int
    word: int


class Sheet(NamedTuple):
    """A sentence as one person meets it."""

    sentence: Sentence
    row: Sentence | Annotation
    """Where their tags go: their own copy, in a double batch."""
    batches: Sequence[Batch]
    """The open ones that it is in."""

    @property
    def blind(self) -> bool:
        return self.sentence.held_out or any(not batch.suggestions for batch in self.batches)


@dataclass(frozen=True)
class Editor:
    project: Project
    user: User
    role: Role
    screen: str = "review"
    """Each screen has its own line of undo."""

    @classmethod
    def of(cls, request: Request, screen: str = "review") -> "Editor":
        return cls(request.project, request.user, request.role, screen)

    def sheets(self, sentences: Iterable[Sentence]) -> list[Sheet]:
        sentences = list(sentences)
        batches, copies = defaultdict(list), {}
        if open_ := self.project.batches.filter(closed=None).in_bulk():
            links = Batch.sentences.through.objects.filter(batch__in=open_, sentence__in=sentences)
            for sentence, batch in links.values_list("sentence", "batch"):
                batches[sentence].append(open_[batch])
            copies = {it.sentence_id: it for it in self._copies().filter(sentence__in=sentences)}
        return [Sheet(it, copies.get(it.pk, it), batches[it.pk]) for it in sentences]

    def sheet(self, sentence: int) -> Sheet:
        found = Sentence.objects.filter(project=self.project, pk=sentence)
        if not (sheets := self.sheets(found)):
            raise Http404
        return sheets[0]

    def todo(self, sentences: QuerySet[Sentence]) -> QuerySet[Sentence]:
        """Those that this person has still to review, leaving out what is assigned to others."""
        open_ = self.project.batches.filter(closed=None)
        if not open_.exists():
            return sentences.filter(reviewed=False)
        taken = Batch.sentences.through.objects.filter(
            sentence=OuterRef("pk"),
            batch__in=open_.exclude(annotators=self.user, double=False),
        )
        unfinished = self._copies().filter(reviewed=False).values("sentence")
        return sentences.filter(Q(~Exists(taken), reviewed=False) | Q(pk__in=unfinished))

    def may_edit(self, sheet: Sheet) -> bool:
        if self.role < Role.ANNOTATOR:
            return False
        if sheet.row is not sheet.sentence:
            return not sheet.sentence.reviewed  # Once adjudicated, a copy is only a record.
        if any(batch.double for batch in sheet.batches):
            # Everyone can read the sentence itself, so only adjudication may tag it first.
            return self.role == Role.MANAGER and sheet.sentence.reviewed
        return self.role == Role.MANAGER or all(
            batch.annotators.contains(self.user) for batch in sheet.batches
        )

    def show(self, sentences: Iterable[Sentence]) -> list[dict[str, Any]]:
        """The sentences, in reading order, with suggestions for the words that have no tag."""
        sheets = self.sheets(sorted(sentences, key=lambda sentence: sentence.position))
        names = dict(self.project.documents.values_list("pk", "name"))
        open_ = [Draft(sheet.row.words) for sheet in sheets if not sheet.blind]
        likely = iter(taggers.suggest(self.project, open_))
        shown, numbers = [], numbered(self.project, (sheet.sentence for sheet in sheets))
        for sheet in sheets:
            sentence, row = sheet.sentence, sheet.row
            guesses = [[] for _ in row.words] if sheet.blind else islice(likely, len(row.words))
            shown.append(
                {
                    "id": sentence.pk,
                    "version": row.version,
                    "number": numbers[sentence.pk],
                    "document": names[sentence.document_id],
                    "blind": sheet.blind,
                    "reviewed": row.reviewed,
                    "translation": sentence.draft.translation,
                    "words": list(map(_word, row.words, guesses)),
                }
            )
        return shown

    def tag(self, key: str, places: Sequence[Place], tag: str, kind: str = "tag") -> Change:
        """Choose one tag for these words: for all of them, or if any has changed, for none."""
        if not 0 < len(places) <= MAX_BULK:
            raise InputError(_("Choose from 1 to %(most)d words.") % {"most": MAX_BULK})

        def edit(recorder: Recorder) -> None:
            code, by_sentence = self.valid(tag), defaultdict(list)
            for place in places:
                by_sentence[place.sentence].append(place)
            found = Sentence.objects.filter(project=self.project, pk__in=by_sentence)
            if len(sheets := self.sheets(found)) != len(by_sentence):
                raise Http404
            for sheet in sheets:
                words = sheet.row.words
                for place in by_sentence[sheet.sentence.pk]:
                    self._check(sheet, place.version)
                    words = editing.tag(words, place.word, code)
                recorder.save(sheet.row, words=words)

        return self._apply(key, kind, edit, tag=tag[:100], words=len(places))

    def accept(self, key: str, sentence: int, version: int, tags: Sequence[str]) -> Change:
        def accepted(sheet: Sheet) -> list[Word]:
            source = editing.CHOSEN if sheet.blind else editing.ACCEPTED
            return editing.accept(sheet.row.words, [it and self.valid(it) for it in tags], source)

        return self.rewrite(key, "accept", sentence, version, accepted)

    def rewrite(
        self, key: str, kind: str, sentence: int, version: int, new: Callable[[Sheet], list[Word]]
    ) -> Change:
        """Any change to one sentence's tags that leaves its words as they are."""

        def edit(recorder: Recorder) -> None:
            sheet = self._check(self.sheet(sentence), version)
            recorder.save(sheet.row, words=new(sheet))

        return self._apply(key, kind, edit)

    def resegment(
        self,
        key: str,
        kind: str,
        sentence: int,
        version: int,
        new: Callable[[list[Word]], list[Word]],
    ) -> Change:
        """Split or merge words."""

        def edit(recorder: Recorder) -> None:
            row = self._reshapable(self.sheet(sentence), version)
            recorder.save(row, words=new(row.words))

        return self._apply(key, kind, edit)

    def split_sentence(self, key: str, sentence: int, version: int, word: int) -> Change:
        def edit(recorder: Recorder) -> None:
            sheet = self.sheet(sentence)
            row = self._reshapable(sheet, version)
            suffix = f"-{row.version + 1}"  # No two splits of a sentence are at one version.
            first, second = map(editing.with_text, editing.split_sentence(row.draft, word, suffix))
            added = Sentence(
                project=self.project,
                document_id=row.document_id,
                position=self._room_after(row, word / row.size),
                held_out=row.held_out,
                **second._asdict(),
            )
            recorder.save(row, **first._asdict())
            recorder.save(added)
            added.batches.set(sheet.batches)

        return self._apply(key, "split_sentence", edit)

    def merge_sentences(self, key: str, sentence: int, version: int) -> Change:
        """Join a sentence and the next."""

        def edit(recorder: Recorder) -> None:
            first = self._reshapable(self.sheet(sentence), version)
            second = self._next(first)
            if not second or second.document_id != first.document_id:
                raise InputError(_("This is the last sentence of its document."))
            self._reshapable(self.sheets([second])[0], second.version)
            merged = editing.with_text(editing.merge_sentences(first.draft, second.draft))
            # The sample may hold nothing that was ever shown with suggestions.
            recorder.save(first, **merged._asdict(), held_out=first.held_out and second.held_out)
            recorder.save(second, removed=True)

        return self._apply(key, "merge_sentences", edit)

    def undo(self, key: str, change: Change | None = None) -> Change:
        def check(row: Tracked, state: dict[str, Any]) -> None:
            for word in state.get("words", ()):
                if "tag" in word:
                    self.valid(word["tag"])
            if "tag" in state and not state["removed"]:  # An entry of the lexicon.
                self.valid(state["tag"])
            if isinstance(row, Annotation):
                if row.batch.closed:
                    raise InputError(_("That batch is closed."))
                if not row.batch.annotators.contains(row.annotator):
                    raise InputError(_("This sentence is assigned to someone else."))
                self._permit(Sheet(row.sentence, row, [row.batch]))
            if isinstance(row, Sentence):
                sheet = self.sheets([row])[0]._replace(row=row)
                if row.document.removed:
                    raise InputError(_("That document was removed."))
                self._permit(sheet)
                if len(state["words"]) != row.size or state["removed"] != row.removed:
                    self._permit_reshaping(sheet)

        return history.undo(
            self.project, self.user, screen=self.screen, key=key, change=change, check=check
        )

    def valid(self, typed: str) -> str:
        tagset = self.project.tagset
        if not (tag := tagset.resolve(typed[:200])):
            raise InputError(translated_error(tagset.refusal(typed)))
        return tag

    def _apply(
        self, key: str, kind: str, edit: Callable[[Recorder], None], **details: Any
    ) -> Change:
        return history.apply(
            self.project, self.user, edit, screen=self.screen, kind=kind, key=key, **details
        )

    def _copies(self) -> QuerySet[Annotation]:
        own = self.user.batches.filter(project=self.project, closed=None)
        return self.user.annotations.filter(batch__in=own, removed=False)

    def _permit(self, sheet: Sheet) -> None:
        if self.may_edit(sheet):
            return
        if sheet.row is not sheet.sentence:
            raise InputError(_("This sentence was adjudicated, so your tags stay as they are."))
        raise InputError(_("This sentence is assigned to someone else."))

    def _permit_reshaping(self, sheet: Sheet) -> None:
        if any(batch.double for batch in sheet.batches):
            raise InputError(
                _("Several people are tagging this sentence. Split or merge after adjudication.")
            )

    def _check(self, sheet: Sheet, version: int) -> Sheet:
        self._permit(sheet)
        history.expect(sheet.row, version)
        return sheet

    def _reshapable(self, sheet: Sheet, version: int) -> Sentence:
        self._permit_reshaping(sheet)
        return self._check(sheet, version).sentence

    def _next(self, sentence: Sentence) -> Sentence | None:
        return self.project.sentences.filter(position__gt=sentence.position).first()

    def _room_after(self, sentence: Sentence, share: float) -> int:
        """A free position, that share of the way to the next sentence."""
        following = self._next(sentence)
        room = min(following.position - sentence.position, GAP) if following else GAP
        if room < 2:
            later = Sentence.objects.filter(project=self.project, position__gt=sentence.position)
            later.update(position=F("position") + GAP)
            room = GAP
        return sentence.position + max(1, int(room * share))


def numbered(project: Project, sentences: Iterable[Sentence]) -> dict[int, int]:
    """By its id, each one's number in the project's reading order."""
    numbers, number, since = {}, 0, -1
    for sentence in sorted(sentences, key=lambda it: it.position):
        between = Q(position__gt=since, position__lte=sentence.position)
        number += project.sentences.filter(between).count()
        numbers[sentence.pk], since = number, sentence.position
    return numbers


def sentences_of(rows: Iterable[Tracked]) -> list[Sentence]:
    """The sentences that these rows are, or are copies of."""
    found = (row.sentence if isinstance(row, Annotation) else row for row in rows)
    return [row for row in found if isinstance(row, Sentence)]


def source_of(word: Word) -> str:
    """As pages show it: a tag from an uploaded file was somebody's choice."""
    source = word.get("source", "")
    return editing.CHOSEN if source == editing.IMPORTED else source


def _word(word: Word, likely: Likely) -> dict[str, Any]:
    tag = word.get("tag") or (likely[0][0] if likely else "")
    confidence = dict(likely).get(tag, 0.0) if likely else None
    return {
        "form": word["form"],
        "space": word.get("space", " "),
        "token": word.get("token", ""),
        "tag": tag,
        "source": source_of(word),
        "confidence": confidence,
        "doubtful": "tag" not in word and (confidence or 0) < DOUBTFUL,
        "likely": likely,
    }
