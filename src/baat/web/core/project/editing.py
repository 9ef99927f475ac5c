"""Showing sentences to an annotator, and the edits that an annotator can make.

``Editor`` checks permissions and conflicts, and records each edit in the history. The operations on
words themselves are in ``baat.annotation.editing``.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.dispatch import receiver
from django.http import Http404
from django.utils.translation import gettext as _

from baat.annotation import editing, interlinear
from baat.annotation.editing import EditableSentence, Word
from baat.annotation.suggestions import DOUBTFUL, LikelyTags
from baat.errors import InputError
from baat.web.core.changes import history, undo
from baat.web.core.changes.history import Conflict, Recorder
from baat.web.core.pages.access import Request
from baat.web.core.pages.words import SeenSentence, SeenWord, given, with_tags
from baat.web.core.project import lines, taggers
from baat.web.models import (
    GAP,
    TAG_LINE,
    Annotation,
    Batch,
    Change,
    Project,
    Role,
    Sentence,
    Tracked,
    User,
)

MAX_BULK = 2000
"""The most words that one edit may change."""
REVIEW = "review"


class SentenceView(NamedTuple):
    """A sentence as one user sees and edits it."""

    sentence: Sentence
    row: Sentence | Annotation
    """The row that stores the user's tags: their copy in a double batch, or else the sentence."""
    batches: Sequence[Batch]
    """The open batches that contain the sentence."""

    @property
    def blind(self) -> bool:
        """Whether the sentence must be shown without the tagger's suggestions."""
        sentence = self.sentence
        # The tagger was trained on the interview's answers, so its suggestions would reveal them.
        answered = bool(self.copy and sentence.asked and sentence.tagged)
        return sentence.held_out or answered or any(not batch.suggestions for batch in self.batches)

    @property
    def copy(self) -> int:
        """The id of their own copy, or 0 if their tags go to the sentence itself."""
        return 0 if self.row is self.sentence else self.row.pk

    def lines(self, project: Project) -> list[str]:
        """The lines to show. A copy has only tags, since only they are adjudicated."""
        return [TAG_LINE] if self.copy else lines.in_order(project.lines)


@dataclass(frozen=True)
class Editor:
    """One user who works on the sentences of one project, on one screen."""

    project: Project
    user: User
    role: Role
    screen: str = REVIEW
    key: str = ""
    """The idempotency key of the edit, so that an edit which is sent twice is made once."""

    @classmethod
    def of(cls, request: Request, screen: str = REVIEW) -> "Editor":
        return cls(request.project, request.user, request.role, screen, request.key)

    def views_of(self, sentences: Iterable[Sentence]) -> list[SentenceView]:
        """This user's view of each sentence, in the same order."""
        sentences = list(sentences)
        batches = defaultdict(list)
        copies = {}
        if open_batches := self.project.open_batches.in_bulk():
            links = Batch.sentences.through.objects.filter(
                batch__in=open_batches, sentence__in=sentences
            )
            for sentence, batch in links.values_list("sentence", "batch"):
                batches[sentence].append(open_batches[batch])
            copies = {
                copy.sentence_id: copy for copy in self._own_copies().filter(sentence__in=sentences)
            }
        return [
            SentenceView(sentence, copies.get(sentence.pk, sentence), batches[sentence.pk])
            for sentence in sentences
        ]

    def view_of(self, sentence: int) -> SentenceView:
        """This user's view of the sentence with that id. Raise ``Http404`` if there is none."""
        matching = Sentence.objects.filter(project=self.project, pk=sentence)
        views = self.views_of(matching)
        if not views:
            raise Http404
        return views[0]

    def todo(self, sentences: QuerySet[Sentence]) -> QuerySet[Sentence]:
        """The sentences that this user has still to review, without those assigned to others."""
        open_batches = self.project.open_batches
        if not open_batches.exists():
            return sentences.filter(self.project.unfinished)
        assigned_elsewhere = Batch.sentences.through.objects.filter(
            sentence=OuterRef("pk"),
            batch__in=open_batches.exclude(annotators=self.user, double=False),
        )
        unfinished = self._own_copies().filter(reviewed=False).values("sentence")
        return sentences.filter(
            Q(~Exists(assigned_elsewhere), self.project.unfinished) | Q(pk__in=unfinished)
        )

    def may_edit(self, view: SentenceView) -> bool:
        """Whether the user's role and the sentence's batches allow the user to edit it."""
        if self.role < Role.ANNOTATOR:
            return False
        if view.copy:
            return not view.sentence.reviewed  # Once adjudicated, a copy is only a record.
        if any(batch.double for batch in view.batches):
            # Everyone can read the sentence itself, so only adjudication may tag it first.
            return self.role == Role.MANAGER and view.sentence.reviewed
        return self.role == Role.MANAGER or all(
            batch.annotators.contains(self.user) for batch in view.batches
        )

    def show(self, sentences: Iterable[Sentence]) -> list[dict[str, Any]]:
        """The sentences as JSON in reading order, with suggestions for the untagged words."""
        views = self.views_of(sorted(sentences, key=lambda sentence: sentence.position))
        document_names = dict(self.project.documents.values_list("pk", "name"))
        drafts_to_tag = [EditableSentence(view.row.words) for view in views if not view.blind]
        likely = iter(taggers.suggest(self.project, drafts_to_tag))
        drafts_to_analyse = [view.sentence.draft for view in views if not (view.blind or view.copy)]
        analyses = iter(lines.suggest(self.project, drafts_to_analyse))
        result = []
        numbers = sentence_numbers(self.project, (view.sentence for view in views))
        for view in views:
            sentence = view.sentence
            row = view.row
            guesses = [[] for _ in row.words] if view.blind else islice(likely, len(row.words))
            words = list(map(_word_as_json, row.words, guesses))
            shown_lines = view.lines(self.project)
            if shown_lines != [TAG_LINE]:
                for word, stored in zip(words, row.words, strict=True):
                    word["given"] = given(stored)
                    word["analyses"] = [] if view.blind else next(analyses)
            result.append(
                {
                    "id": sentence.pk,
                    "copy": view.copy,
                    "number": numbers[sentence.pk],
                    "document": document_names[sentence.document_id],
                    "blind": view.blind,
                    "sample": sentence.held_out,
                    "reviewed": lines.are_finished(row.words, shown_lines),
                    "lines": shown_lines,
                    "translation": sentence.draft.translation,
                    "words": words,
                }
            )
        return result

    def tag(self, words: Sequence[SeenWord], tag: str, kind: str = "tag", **details: Any) -> Change:
        """Give one tag to all these words. If any of them has a conflict, none is changed."""
        return self.change_words(
            words, kind, lambda: self.chosen(tag), tag=tag[:100], words=len(words), **details
        )

    def analyse(self, words: Sequence[SeenWord], typed: Mapping[str, str], kind: str) -> Change:
        """Give all these words the same values in some interlinear lines."""
        if not typed or any(word.copy for word in words):
            raise InputError(_("In a double batch, only tags can be changed."))
        return self.change_words(words, kind, lambda: lines.checked(typed), words=len(words))

    def chosen(self, tag: str) -> Word:
        """The keys to set in a word when a person chooses its tag."""
        return {"tag": self.resolve_tag(tag), "source": editing.CHOSEN}

    def change_words(
        self, seen: Sequence[SeenWord], kind: str, new_values: Callable[[], Word], /, **details: Any
    ) -> Change:
        """Set the keys that ``new_values`` returns in each of these words.

        ``new_values`` is called while the project is locked, so that it checks the current tagset.
        There is a conflict only if someone has given one of them another value in the same line.
        """
        if not 0 < len(seen) <= MAX_BULK:
            raise InputError(_("Choose from 1 to %(most)d words.") % {"most": MAX_BULK})

        def edit(recorder: Recorder) -> None:
            values = new_values()
            ids = {word.sentence for word in seen}
            sentences = Sentence.objects.filter(project=self.project, pk__in=ids)
            views = {view.sentence.pk: view for view in self.views_of(sentences)}
            if len(views) != len(ids):
                raise Http404
            current_words = [self._find_word(views[word.sentence], word) for word in seen]
            changed_lines = [line for line in interlinear.LINES if line in values] or [TAG_LINE]
            for seen_word, word in zip(seen, current_words, strict=True):
                if any(
                    word.value(line) not in (seen_word.value(line), values.get(line))
                    for line in changed_lines
                ):
                    row = views[word.sentence].row
                    raise Conflict(
                        row,
                        current=with_tags([row.words[word.word]], changed_lines),
                        override={"words": [word._asdict() for word in current_words]},
                        by=undo.last_change_to(row, [word.word]),
                    )
            new_words = {pk: list(view.row.words) for pk, view in views.items()}
            for word in seen:
                words = new_words[word.sentence]
                version = views[word.sentence].row.version
                words[word.word] = words[word.word] | values | {"edit": version}
            for pk, words in new_words.items():
                recorder.save(views[pk].row, words=words)

        return self._apply(kind, edit, **details)

    def accept(
        self,
        seen: SeenSentence,
        tags: Sequence[str] | None,
        analyses: Sequence[Mapping[str, str]] = (),
    ) -> Change:
        """Accept the tags that the page showed for a sentence, and its other suggestions.

        ``tags`` is ``None`` if the page showed none. ``analyses`` has, for each word, the suggested
        values of interlinear lines. A value that someone has given since is kept. It is a conflict
        only if this user accepts another value for the same word.
        """

        def edit(recorder: Recorder) -> None:
            view = self._find_sentence(seen)
            if view.copy and (analyses or tags is None):
                raise InputError(_("In a double batch, only tags can be changed."))
            words = view.row.words if tags is None else self._with_accepted_tags(view, seen, tags)
            if analyses:
                words = lines.with_accepted(view.row, words, analyses)
            recorder.save(view.row, words=words)

        return self._apply("accept", edit)

    def _with_accepted_tags(
        self, view: SentenceView, seen: SeenSentence, tags: Sequence[str]
    ) -> list[Word]:
        words = view.row.words
        accepted = editing.accept(words, [tag and self.resolve_tag(tag) for tag in tags])
        merged = [word.get("tag", tag) for word, tag in zip(words, _tags(accepted), strict=True)]
        conflicting = [
            number
            for number, word in enumerate(accepted)
            if word["tag"] not in (merged[number], seen.tags[number])
        ]
        if conflicting:
            now = SeenSentence.at(seen.sentence, words, seen.copy)
            raise Conflict(
                view.row,
                current=with_tags([words[number] for number in conflicting]),
                override={"seen": now._asdict(), "tags": merged},
                by=undo.last_change_to(view.row, conflicting),
            )
        return editing.accept(words, merged, editing.CHOSEN if view.blind else editing.ACCEPTED)

    def resegment(
        self, kind: str, seen: SeenSentence, change_segmentation: Callable[[list[Word]], list[Word]]
    ) -> Change:
        """Split or join words. ``change_segmentation`` takes the old words and returns the new."""

        def edit(recorder: Recorder) -> None:
            row = self._view_to_resegment(seen).sentence
            recorder.save(row, words=change_segmentation(row.words))

        return self._apply(kind, edit)

    def split_sentence(self, seen: SeenSentence, word: int) -> Change:
        """Split a sentence in two. The word with the index ``word`` begins the second sentence."""

        def edit(recorder: Recorder) -> None:
            view = self._view_to_resegment(seen)
            row = view.sentence
            suffix = f"-{row.version + 1}"  # The version makes the new sent_id unique.
            first, second = map(editing.with_text, editing.split_sentence(row.draft, word, suffix))
            added = Sentence(
                project=self.project,
                document_id=row.document_id,
                position=self._free_position_after(row, word / row.size),
                held_out=row.held_out,
                **second._asdict(),
            )
            recorder.save(row, **first._asdict())
            recorder.save(added)
            added.batches.set(view.batches)

        return self._apply("split_sentence", edit)

    def merge_sentences(self, seen: SeenSentence, seen_next: SeenSentence) -> Change:
        """Join a sentence and the next. The person must have seen both."""

        def edit(recorder: Recorder) -> None:
            first = self._view_to_resegment(seen).sentence
            second = self._view_to_resegment(seen_next, "next").sentence
            if second != self._next_sentence(first):
                raise InputError(_("Another sentence stands between these two."))
            if second.document_id != first.document_id:
                raise InputError(_("This is the last sentence of its document."))
            merged = editing.with_text(editing.merge_sentences(first.draft, second.draft))
            # The sample may hold nothing that was ever shown with suggestions.
            recorder.save(first, **merged._asdict(), held_out=first.held_out and second.held_out)
            recorder.save(second, removed=True)

        return self._apply("merge_sentences", edit)

    def check_restorable(self, row: Sentence | Annotation, values: dict[str, Any]) -> None:
        """Raise an error if an undo or a redo would do something that an edit may not do."""
        words = values.get("words", row.words)
        for word in words:
            if "tag" in word and word["tag"] not in self.project.tagset:
                raise InputError(self.project.tagset.unknown_tag_message(word["tag"]))
        if sentences_of([row])[0].document.removed:
            raise InputError(_("That document was removed."))
        if isinstance(row, Annotation):
            if row.batch not in self.project.open_batches:
                raise InputError(_("That batch is closed."))
            if not row.batch.annotators.contains(row.annotator):
                raise InputError(_("This sentence is assigned to someone else."))
            self._check_may_edit(SentenceView(row.sentence, row, [row.batch]))
            return
        view = self.views_of([row])[0]._replace(row=row)
        self._check_may_edit(view)
        if "removed" in values or len(words) != row.size:
            self._check_may_resegment(view)

    def resolve_tag(self, typed: str) -> str:
        """The tag of the project's tagset that the user typed. Raise an error if there is none."""
        tagset = self.project.tagset
        tag = tagset.resolve(typed[:200])
        if not tag:
            raise InputError(tagset.unknown_tag_message(typed))
        return tag

    def _apply(self, kind: str, edit: history.Edit, /, **details: Any) -> Change:
        return history.apply(
            self.project, self.user, edit, screen=self.screen, kind=kind, key=self.key, **details
        )

    def _own_copies(self) -> QuerySet[Annotation]:
        """This user's copies of sentences in open double batches."""
        own = self.project.open_batches.filter(annotators=self.user)
        return self.user.annotations.filter(batch__in=own, removed=False)

    def _find_word(self, view: SentenceView, seen: SeenWord) -> SeenWord:
        """The word that the person saw, with the tag that it has now."""
        self._check_target(view, seen.copy)
        if self.screen != REVIEW and view.sentence.held_out:
            raise InputError(_("The held-out sample is tagged only under Review."))
        if self.screen != REVIEW and (view.blind or view.copy):
            raise InputError(_("This sentence is in a batch. Tag it under Review."))
        words = view.row.words
        if len(words) != seen.size or not seen.token_ref.within(words):
            raise _resegmentation_conflict(view.row)
        return SeenWord.at(seen.sentence, words, seen.word, seen.copy)

    def _find_sentence(self, seen: SeenSentence) -> SentenceView:
        """The view of the sentence that the person saw, if its words are still the same."""
        view = self.view_of(seen.sentence)
        self._check_target(view, seen.copy)
        if [word["form"] for word in view.row.words] != seen.forms:
            raise _resegmentation_conflict(view.row)
        return view

    def _check_target(self, view: SentenceView, copy: int) -> None:
        """Check that the user may edit the row, and that it is the row which the page showed.

        An edit that was meant for a copy must never be saved in the sentence itself, or the
        reverse.
        """
        if view.sentence.removed_with_document:
            raise InputError(_("That document was removed."))
        if view.sentence.removed:
            raise Conflict(view.sentence)
        if copy and copy != view.copy:
            raise InputError(_("That batch is closed, or you are no longer on it."))
        if copy != view.copy:
            raise InputError(_("This sentence has been put in a batch since. Reload the page."))
        self._check_may_edit(view)

    def _check_may_edit(self, view: SentenceView) -> None:
        if self.may_edit(view):
            return
        if view.copy:
            raise InputError(_("This sentence was adjudicated, so your tags stay as they are."))
        raise InputError(_("This sentence is assigned to someone else."))

    def _check_may_resegment(self, view: SentenceView) -> None:
        if any(batch.double for batch in view.batches):
            raise InputError(
                _("Several people are tagging this sentence. Split or merge after adjudication.")
            )

    def _view_to_resegment(self, seen: SeenSentence, name: str = "seen") -> SentenceView:
        """The view of a sentence to split or join, if it is exactly as the person saw it.

        The annotation is compared too, because a join may drop some. ``name`` is the key under
        which the request has ``seen``.
        """
        view = self._find_sentence(seen)
        self._check_may_resegment(view)
        now = SeenSentence.at(seen.sentence, view.row.words)
        if not seen.matches(now):
            current = with_tags(view.row.words, view.lines(self.project))
            raise Conflict(view.row, current=current, override={name: now._asdict()})
        return view

    def _next_sentence(self, sentence: Sentence) -> Sentence | None:
        return self.project.sentences.filter(position__gt=sentence.position).first()

    def _free_position_after(self, sentence: Sentence, fraction: float) -> int:
        """An unused position, at that fraction of the distance to the next sentence.

        If there is none, all later sentences are moved first.
        """
        following = self._next_sentence(sentence)
        gap = min(following.position - sentence.position, GAP) if following else GAP
        if gap < 2:
            later = Sentence.objects.filter(project=self.project, position__gt=sentence.position)
            later.update(position=F("position") + GAP)
            gap = GAP
        return sentence.position + max(1, int(gap * fraction))


@receiver(undo.restoring)
def _check_restorable(
    change: Change, row: Tracked, values: dict[str, Any], user: User, role: Role, **_others: Any
) -> None:
    # A change of tagset reaches every row, whoever may edit it, and ``tagsets`` checks it whole.
    if isinstance(row, Sentence | Annotation) and change.kind != "tagset":
        Editor(change.project, user, role).check_restorable(row, values)


def _resegmentation_conflict(row: Sentence | Annotation) -> Conflict:
    return Conflict(row, current=with_tags(row.words), by=undo.last_change_to(row, [undo.FORMS]))


def _tags(words: Sequence[Word]) -> list[str]:
    return [word["tag"] for word in words]


def sentence_numbers(project: Project, sentences: Iterable[Sentence]) -> dict[int, int]:
    """The number of each sentence in the project's reading order, from 1, by the sentence's id."""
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
    originals = (row.sentence if isinstance(row, Annotation) else row for row in rows)
    return [row for row in originals if isinstance(row, Sentence)]


def source_of(word: Word) -> str:
    """The source of a word's tag, for a page. An imported tag is shown as chosen by a person."""
    source = word.get("source", "")
    return editing.CHOSEN if source == editing.IMPORTED else source


def _word_as_json(word: Word, likely: LikelyTags) -> dict[str, Any]:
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
