"""A project's interview, shared by its speakers. The answers live in the sentences.

Questions are ranked in the background while people think, so an answer never waits for training.
"""

import threading
import time
from collections.abc import Hashable
from concurrent.futures import Future, wait
from typing import Any, NamedTuple

from django.db.models import Q

import baat
from baat.annotation import editing
from baat.annotation.editing import Word
from baat.annotation.interview import Interview, Question
from baat.annotation.interview.session import CONTEXT_WORDS
from baat.annotation.suggestions import LIKELY_TAGS, usual_tags
from baat.corpus.word_types import word_types
from baat.web.core.background import caching
from baat.web.core.changes import history
from baat.web.core.pages.languages import explained, gloss_language
from baat.web.core.pages.words import SeenWord, TokenRef
from baat.web.core.project import batches, corpora
from baat.web.core.project.editing import Editor
from baat.web.models import Change, Project, Sentence, TaggerVersion

PATIENCE, LEASE = 8.0, 600.0
"""Seconds that a request waits for questions, and that a word stays with a silent speaker."""
REST = 4
"""The pause between rankings, as a multiple of one, which leaves the processor to requests."""
SPARE, MOST_SPEAKERS, OTHERS, EXAMPLES = 8, 100, 4, 3


class Lease(NamedTuple):
    question: Question
    since: float


class Ranked(NamedTuple):
    questions: list[Question]
    examples: dict[str, list[str]]
    """For each tag, words that people last gave it."""
    began: float
    ended: float


class Session:
    def __init__(self, project: Project, start: TaggerVersion | None) -> None:
        self.project, self._seen = project, history.last_change(project)
        open_ = project.sentences.filter(Q(reviewed=False) | Q(asked=True))
        text = corpora.interview_text(project, open_.exclude(pk__in=batches.assigned(project)))
        self._ids = [sentence.pk for sentence in text]
        self._sizes = [sentence.size for sentence in text]
        self._numbers = {pk: number for number, pk in enumerate(self._ids)}
        self._learning, self._seating = threading.Lock(), threading.Lock()
        self._seats: dict[Hashable, Lease] = {}
        self._spent: dict[int, float] = {}
        """When each type was last dealt with. A ranking from before then does not know of it."""
        self._ranking: Future[None] | None = None
        self._ranked = Ranked([], {}, 0, 0)
        self.empty, tagset = not text, project.tagset
        self._usual = usual_tags(tagset)
        if text:
            corpus = editing.to_corpus([sentence.draft for sentence in text])
            tagger = baat.load(start.path) if start else None
            self._interview = Interview(corpus, tagger, tagset=tagset)
            self._types = word_types(corpus).ids
            self._follow(text)
            self._interview.next()  # Prepares the ranking, so that the next is timed alone.
            self._rank()

    def ask(self, speaker: Hashable) -> dict[str, Any] | None:
        """The word that this speaker has, or else the best that nobody has."""
        if self.empty:
            return None
        question = self._take(speaker)
        for _attempt in range(2):  # The first ranking may have begun before the last answers.
            if not question and wait([self._rank_soon()], PATIENCE).done:
                question = self._take(speaker)
        shown, ranked = self._shown(question) if question else None, self._ranked
        if time.monotonic() > ranked.ended + REST * (ranked.ended - ranked.began):
            self._rank_soon()
        return shown

    def ask_again(self, speaker: Hashable, spot: TokenRef) -> dict[str, Any] | None:
        if (number := self._numbers.get(spot.sentence)) is not None:
            start, stop = self._interview.text.offsets[number : number + 2].tolist()
            if start + spot.word < stop:
                with self._learning:
                    self._catch_up()
                    [question] = self._interview.about([start + spot.word])
                with self._seating:
                    self._seats[speaker] = Lease(question, time.monotonic())
        return self.ask(speaker)

    def _take(self, speaker: Hashable) -> Question | None:
        with self._seating:
            now, ranked = time.monotonic(), self._ranked
            own = self._seats.pop(speaker, None)
            recent = [it for it in self._seats.items() if now - it[1].since < LEASE]
            self._seats = dict(recent[-MOST_SPEAKERS:])
            self._spent = {it: when for it, when in self._spent.items() if when >= ranked.began}
            taken = {self._types[seat.question.index] for seat in self._seats.values()}
            candidates = [own.question] if own else []
            candidates += [
                question
                for question in ranked.questions
                if self._types[question.index] not in self._spent
            ]
            stored = self._open_sentences(candidates)
            for question in candidates:
                word_type = self._types[question.index]
                if word_type in taken:
                    continue
                if self._is_open(question, stored):
                    self._seats[speaker] = Lease(question, now)
                    return question
                self._spent[word_type] = now
                taken.add(word_type)
        return None

    def _spot(self, question: Question) -> TokenRef:
        return TokenRef(self._ids[question.sentence - 1], question.position - 1, question.word)

    def _open_sentences(self, questions: list[Question]) -> dict[int, list[Word]]:
        """The present words of these questions' sentences, if they may still be asked about."""
        ids = [self._spot(question).sentence for question in questions]
        rows = Sentence.objects.filter(pk__in=ids, removed=False, held_out=False)
        return dict(rows.exclude(pk__in=batches.assigned(self.project)).values_list("pk", "words"))

    def _is_open(self, question: Question, stored: dict[int, list[Word]]) -> bool:
        spot = self._spot(question)
        words = stored.get(spot.sentence, [])
        same_size = len(words) == self._sizes[question.sentence - 1]
        word = spot.within(words) if same_size else None
        return word is not None and not word.keys() & {"tag", "asked"}

    def _context(self, word: int) -> tuple[str, str, str]:
        """Spaced as written, and marked where the sentence goes on."""
        text = self._interview.text
        sentence = self._interview.context(word)[0]
        start, stop = text.offsets[sentence - 1 : sentence + 1].tolist()
        first, last = max(start, word - CONTEXT_WORDS), min(stop - 1, word + CONTEXT_WORDS)
        spaces = text.layers.get("space")

        def gap(at: int) -> str:
            # The words of a multiword token stay apart.
            apart = text.forms[at][-1:].isalpha() and text.forms[at + 1][:1].isalpha()
            return " " if spaces is None or spaces[at] or apart else ""

        before = "".join(text.forms[at] + gap(at) for at in range(first, word))
        after = "".join(gap(at) + text.forms[at + 1] for at in range(word, last))
        return "… " * (first > start) + before, text.forms[word], after + " …" * (last < stop - 1)

    def _shown(self, question: Question) -> dict[str, Any]:
        interview, tagset = self._interview, self._interview.tagset
        others = map(self._context, interview.occurrences(question.index, OTHERS))
        before, _form, after = self._context(question.index)
        # Until the learner knows enough tags, those in use and the open classes fill the list.
        offered = [tag for tag, _chance in question.likely] + [*self._ranked.examples]
        offered += self._usual
        likely = [explained(tagset, tag) for tag in list(dict.fromkeys(offered))[:LIKELY_TAGS]]
        size = self._sizes[question.sentence - 1]
        return SeenWord(*self._spot(question), size)._asdict() | {
            "before": before,
            "after": after,
            "gloss": question.gloss_for(gloss_language()),
            "others": list(others),
            "likely": [
                it
                | {
                    "examples": it["examples"][:EXAMPLES],
                    "answered": self._ranked.examples.get(it["tag"], []),
                }
                for it in likely
            ],
        }

    def _rank_soon(self) -> Future[None]:
        with self._seating:
            last = self._ranking
            if not last or last.done():
                self._ranking = None
                if last:
                    last.result()
                last = self._ranking = caching.in_background(self._rank)
            return last

    def _rank(self) -> None:
        with self._learning:
            began, interview = time.monotonic(), self._interview
            self._catch_up()
            questions = interview.questions(SPARE + len(self._seats))
            examples: dict[str, list[str]] = {}
            for word, tag in reversed(list(interview.answers.items())[-1000:]):
                known, form = examples.setdefault(tag, []), interview.text.forms[word]
                if len(known) < EXAMPLES and form not in known:
                    known.append(form)
            self._ranked = Ranked(questions, examples, began, time.monotonic())

    def _catch_up(self) -> None:
        changed, self._seen = history.changed_since(self.project, self._seen)
        self._follow([sentence for sentence in changed if sentence.pk in self._numbers])

    def _follow(self, sentences: list[Sentence]) -> None:
        """A tag from any screen counts as an answer, so that nobody is asked what is known."""
        interview = self._interview
        for sentence in sentences:
            number, words = self._numbers[sentence.pk], sentence.words
            start, stop = interview.text.offsets[number : number + 2].tolist()
            forms = interview.text.forms.take(slice(start, stop)).tolist()
            if sentence.removed or forms != [word["form"] for word in words]:
                words = [{"asked": True}] * len(forms)  # Split or merged: passed over.
            for index, word in enumerate(words, start):
                if "tag" in word and word["tag"] in interview.tagset:
                    interview.answer(index, word["tag"])
                elif "asked" in word:
                    interview.skip(index)
                elif index in interview.answers or index in interview.skipped:
                    interview.forget(index)


_sessions: caching.BackgroundCache[Session] = caching.BackgroundCache()


def session(project: Project, patience: float = PATIENCE) -> Session | None:
    """None while it is being prepared."""
    start = project.tagger
    gold = start.gold_words if start else 0
    first = project.first_tagger
    open_batches = tuple(project.open_batches.order_by("pk").values_list("pk", flat=True))
    key = history.files_version(project), project.tagset_json, open_batches, first and first.file
    # It learns from the answers itself, so a later tagger is needed only as the gold doubles.
    return _sessions.get(
        key, gold.bit_length(), lambda: Session(project, start if gold else first), patience
    )


def answer(editor: Editor, word: SeenWord, tag: str) -> Change:
    """Without a tag, the word is skipped."""

    def answered() -> Word:
        return (editor.chosen(tag) if tag else {}) | {"asked": True}

    kind = "answer" if tag else "skip"
    return editor.change_words([word], kind, answered, tag=tag[:100], **word.spot._asdict())
