"""One person's work on a project's sentences: what they see, and the changes they may make."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.dispatch import receiver
from django.http import Http404
from django.utils.translation import gettext as _

from baat.annotation import editing
from baat.annotation.editing import Draft, Word
from baat.annotation.suggestions import DOUBTFUL, Likely
from baat.errors import InputError
from baat.web.core.changes import history, undo
from baat.web.core.changes.history import Conflict, Recorder
from baat.web.core.pages.access import Request
from baat.web.core.pages.words import SeenSentence, SeenWord, with_tags
from baat.web.core.project import taggers
from baat.web.models import GAP, Annotation, Batch, Change, Project, Role, Sentence, Tracked, User

MAX_BULK = 2000
REVIEW = "review"


class SentenceView(NamedTuple):
    """A sentence as one person meets it."""

    sentence: Sentence
    row: Sentence | Annotation
    """Where their tags go: their own copy, in a double batch."""
    batches: Sequence[Batch]
    """The open ones that it is in."""

    @property
    def blind(self) -> bool:
        sentence = self.sentence
        # The tagger has learned the interview's answers, which a copy must not show.
        answered = bool(self.copy and sentence.asked and sentence.tagged)
        return sentence.held_out or answered or any(not batch.suggestions for batch in self.batches)

    @property
    def copy(self) -> int:
        """The id of their own copy, or 0 if their tags go to the sentence itself."""
        return 0 if self.row is self.sentence else self.row.pk


@dataclass(frozen=True)
class Editor:
    project: Project
    user: User
    role: Role
    screen: str = REVIEW
    key: str = ""
    """Names the edit that is being made, so that it is made only once."""

    @classmethod
    def of(cls, request: Request, screen: str = REVIEW) -> "Editor":
        return cls(request.project, request.user, request.role, screen, request.key)

    def sheets(self, sentences: Iterable[Sentence]) -> list[SentenceView]:
        sentences = list(sentences)
        batches, copies = defaultdict(list), {}
        if open_ := self.project.open_batches.in_bulk():
            links = Batch.sentences.through.objects.filter(batch__in=open_, sentence__in=sentences)
            for sentence, batch in links.values_list("sentence", "batch"):
                batches[sentence].append(open_[batch])
            copies = {it.sentence_id: it for it in self._copies().filter(sentence__in=sentences)}
        return [SentenceView(it, copies.get(it.pk, it), batches[it.pk]) for it in sentences]

    def sheet(self, sentence: int) -> SentenceView:
        found = Sentence.objects.filter(project=self.project, pk=sentence)
        if not (sheets := self.sheets(found)):
            raise Http404
        return sheets[0]

    def todo(self, sentences: QuerySet[Sentence]) -> QuerySet[Sentence]:
        """Those that this person has still to review, leaving out what is assigned to others."""
        open_ = self.project.open_batches
        if not open_.exists():
            return sentences.filter(reviewed=False)
        taken = Batch.sentences.through.objects.filter(
            sentence=OuterRef("pk"),
            batch__in=open_.exclude(annotators=self.user, double=False),
        )
        unfinished = self._copies().filter(reviewed=False).values("sentence")
        return sentences.filter(Q(~Exists(taken), reviewed=False) | Q(pk__in=unfinished))

    def may_edit(self, sheet: SentenceView) -> bool:
        if self.role < Role.ANNOTATOR:
            return False
        if sheet.copy:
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
                    "copy": sheet.copy,
                    "number": numbers[sentence.pk],
                    "document": names[sentence.document_id],
                    "blind": sheet.blind,
                    "sample": sentence.held_out,
                    "reviewed": row.reviewed,
                    "translation": sentence.draft.translation,
                    "words": list(map(_word, row.words, guesses)),
                }
            )
        return shown

    def tag(self, words: Sequence[SeenWord], tag: str, kind: str = "tag", **details: Any) -> Change:
        """Choose one tag for these words: for all of them, or if any has changed, for none."""
        return self.change_words(
            words, kind, lambda: self.chosen(tag), tag=tag[:100], words=len(words), **details
        )

    def chosen(self, tag: str) -> Word:
        """What a word gains when a person chooses its tag."""
        return {"tag": self.valid(tag), "source": editing.CHOSEN}

    def change_words(
        self, seen: Sequence[SeenWord], kind: str, gain: Callable[[], Word], /, **details: Any
    ) -> Change:
        """Give these words new values. Edits to the other words of a sentence are no conflict."""
        if not 0 < len(seen) <= MAX_BULK:
            raise InputError(_("Choose from 1 to %(most)d words.") % {"most": MAX_BULK})

        def edit(recorder: Recorder) -> None:
            values, ids = gain(), {word.sentence for word in seen}
            found = Sentence.objects.filter(project=self.project, pk__in=ids)
            if len(sheets := {it.sentence.pk: it for it in self.sheets(found)}) != len(ids):
                raise Http404
            now = [self._find_word(sheets[word.sentence], word) for word in seen]
            for was, word in zip(seen, now, strict=True):
                if word.tag not in (was.tag, values.get("tag")):
                    row = sheets[word.sentence].row
                    raise Conflict(
                        row,
                        current=with_tags([row.words[word.word]]),
                        override={"words": [word._asdict() for word in now]},
                        by=undo.last_change_to(row, [word.word]),
                    )
            new = {pk: list(sheet.row.words) for pk, sheet in sheets.items()}
            for word in seen:
                words, number = new[word.sentence], sheets[word.sentence].row.version
                words[word.word] = words[word.word] | values | {"edit": number}
            for pk, words in new.items():
                recorder.save(sheets[pk].row, words=words)

        return self._apply(kind, edit, **details)

    def accept(self, seen: SeenSentence, tags: Sequence[str]) -> Change:
        """Let the tags that were shown stand. A tag that someone has given since is never lost."""

        def edit(recorder: Recorder) -> None:
            sheet = self._find_sentence(seen)
            words = sheet.row.words
            shown = editing.accept(words, [tag and self.valid(tag) for tag in tags])
            merged = [word.get("tag", tag) for word, tag in zip(words, _tags(shown), strict=True)]
            overruled = [
                number
                for number, word in enumerate(shown)
                if word["tag"] not in (merged[number], seen.tags[number])
            ]
            if overruled:
                now = SeenSentence.at(seen.sentence, words, seen.copy)
                raise Conflict(
                    sheet.row,
                    current=with_tags([words[number] for number in overruled]),
                    override={"seen": now._asdict(), "tags": merged},
                    by=undo.last_change_to(sheet.row, overruled),
                )
            source = editing.CHOSEN if sheet.blind else editing.ACCEPTED
            recorder.save(sheet.row, words=editing.accept(words, merged, source))

        return self._apply("accept", edit)

    def resegment(
        self, kind: str, seen: SeenSentence, new: Callable[[list[Word]], list[Word]]
    ) -> Change:
        """Split or merge words."""

        def edit(recorder: Recorder) -> None:
            row = self._reshapable(seen).sentence
            recorder.save(row, words=new(row.words))

        return self._apply(kind, edit)

    def split_sentence(self, seen: SeenSentence, word: int) -> Change:
        def edit(recorder: Recorder) -> None:
            sheet = self._reshapable(seen)
            row = sheet.sentence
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

        return self._apply("split_sentence", edit)

    def merge_sentences(self, seen: SeenSentence, seen_next: SeenSentence) -> Change:
        """Join a sentence and the next. The person must have seen both."""

        def edit(recorder: Recorder) -> None:
            first = self._reshapable(seen).sentence
            second = self._reshapable(seen_next, "next").sentence
            if second != self._next(first):
                raise InputError(_("Another sentence stands between these two."))
            if second.document_id != first.document_id:
                raise InputError(_("This is the last sentence of its document."))
            merged = editing.with_text(editing.merge_sentences(first.draft, second.draft))
            # The sample may hold nothing that was ever shown with suggestions.
            recorder.save(first, **merged._asdict(), held_out=first.held_out and second.held_out)
            recorder.save(second, removed=True)

        return self._apply("merge_sentences", edit)

    def check_restorable(self, row: Sentence | Annotation, values: dict[str, Any]) -> None:
        """An undo or a redo must keep to the same rules as an edit."""
        words = values.get("words", row.words)
        for word in words:
            if "tag" in word and word["tag"] not in self.project.tagset:
                raise InputError(self.project.tagset.refusal(word["tag"]))
        if sentences_of([row])[0].document.removed:
            raise InputError(_("That document was removed."))
        if isinstance(row, Annotation):
            if row.batch not in self.project.open_batches:
                raise InputError(_("That batch is closed."))
            if not row.batch.annotators.contains(row.annotator):
                raise InputError(_("This sentence is assigned to someone else."))
            self._permit(SentenceView(row.sentence, row, [row.batch]))
            return
        sheet = self.sheets([row])[0]._replace(row=row)
        self._permit(sheet)
        if "removed" in values or len(words) != row.size:
            self._permit_reshaping(sheet)

    def valid(self, typed: str) -> str:
        tagset = self.project.tagset
        if not (tag := tagset.resolve(typed[:200])):
            raise InputError(tagset.refusal(typed))
        return tag

    def _apply(self, kind: str, edit: history.Edit, /, **details: Any) -> Change:
        return history.apply(
            self.project, self.user, edit, screen=self.screen, kind=kind, key=self.key, **details
        )

    def _copies(self) -> QuerySet[Annotation]:
        own = self.project.open_batches.filter(annotators=self.user)
        return self.user.annotations.filter(batch__in=own, removed=False)

    def _find_word(self, sheet: SentenceView, seen: SeenWord) -> SeenWord:
        """The word that the person saw, with the tag that it has now."""
        self._check_target(sheet, seen.copy)
        if self.screen != REVIEW and sheet.sentence.held_out:
            raise InputError(_("The held-out sample is tagged only under Review."))
        if self.screen != REVIEW and (sheet.blind or sheet.copy):
            raise InputError(_("This sentence is in a batch. Tag it under Review."))
        words = sheet.row.words
        if len(words) != seen.size or not seen.spot.within(words):
            raise _resegmented(sheet.row)
        return SeenWord.at(seen.sentence, words, seen.word, seen.copy)

    def _find_sentence(self, seen: SeenSentence) -> SentenceView:
        sheet = self.sheet(seen.sentence)
        self._check_target(sheet, seen.copy)
        if [word["form"] for word in sheet.row.words] != seen.forms:
            raise _resegmented(sheet.row)
        return sheet

    def _check_target(self, sheet: SentenceView, copy: int) -> None:
        """An edit to a copy must never reach the sentence itself, nor the reverse."""
        if sheet.sentence.removed_with_document:
            raise InputError(_("That document was removed."))
        if sheet.sentence.removed:
            raise Conflict(sheet.sentence)
        if copy and copy != sheet.copy:
            raise InputError(_("That batch is closed, or you are no longer on it."))
        if copy != sheet.copy:
            raise InputError(_("This sentence has been put in a batch since. Reload the page."))
        self._permit(sheet)

    def _permit(self, sheet: SentenceView) -> None:
        if self.may_edit(sheet):
            return
        if sheet.copy:
            raise InputError(_("This sentence was adjudicated, so your tags stay as they are."))
        raise InputError(_("This sentence is assigned to someone else."))

    def _permit_reshaping(self, sheet: SentenceView) -> None:
        if any(batch.double for batch in sheet.batches):
            raise InputError(
                _("Several people are tagging this sentence. Split or merge after adjudication.")
            )

    def _reshapable(self, seen: SeenSentence, name: str = "seen") -> SentenceView:
        """``name`` is where the request has ``seen``. A merge may drop tags, so they count too."""
        sheet = self._find_sentence(seen)
        self._permit_reshaping(sheet)
        if (now := SeenSentence.at(seen.sentence, sheet.row.words)) != seen:
            current = with_tags(sheet.row.words)
            raise Conflict(sheet.row, current=current, override={name: now._asdict()})
        return sheet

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


@receiver(undo.restoring)
def _check_restorable(
    change: Change, row: Tracked, values: dict[str, Any], user: User, role: Role, **_others: Any
) -> None:
    # A change of tagset reaches every row, whoever may edit it, and ``tagsets`` checks it whole.
    if isinstance(row, Sentence | Annotation) and change.kind != "tagset":
        Editor(change.project, user, role).check_restorable(row, values)


def _resegmented(row: Sentence | Annotation) -> Conflict:
    return Conflict(row, current=with_tags(row.words), by=undo.last_change_to(row, [undo.FORMS]))


def _tags(words: Sequence[Word]) -> list[str]:
    return [word["tag"] for word in words]


def numbered(project: Project, sentences: Iterable[Sentence]) -> dict[int, int]:
    """By its id, each one's number in the project's reading order."""
    positions = {sentence.pk: sentence.position for sentence in sentences}
    if not positions:
        return {}
    first, last = min(positions.values()), max(positions.values())
    earlier = project.sentences.filter(position__lt=first).count()
    between = project.sentences.filter(position__range=(first, last))
    in_order = list(between.values_list("position", flat=True))
    return {pk: earlier + bisect_right(in_order, position) for pk, position in positions.items()}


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
