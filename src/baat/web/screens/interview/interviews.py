"""A project's interview: active learning, with several speakers who answer at the same time.

The answers are stored in the words of the sentences. A background thread ranks the questions while
people think, so that an answer never waits for training. Each speaker has a lease on one word type,
so that two speakers are not asked about the same word.
"""

import json
import threading
import time
from collections.abc import Hashable
from concurrent.futures import Future, wait
from typing import Any, NamedTuple

from django.db.models import Q

from baat.annotation import editing
from baat.annotation.editing import Word
from baat.annotation.interview import Answer, Interview, Question
from baat.annotation.interview.session import CONTEXT_WORDS
from baat.annotation.suggestions import LIKELY_TAGS, usual_tags
from baat.corpus.word_types import word_types
from baat.tagging import load
from baat.web.core.background import caching
from baat.web.core.changes import history
from baat.web.core.pages.languages import describe_tag, gloss_language
from baat.web.core.pages.words import SeenWord, TokenRef
from baat.web.core.project import batches, corpora, verses
from baat.web.core.project.editing import Editor
from baat.web.models import Change, Project, Sentence, TaggerVersion

PATIENCE = 8.0
"""How many seconds a request waits for questions."""
LEASE_SECONDS = 600.0
"""How long a word stays reserved for a speaker who does not answer."""
PAUSE_FACTOR = 4
"""The pause after a ranking is this many times as long as the ranking took.

That leaves the processor free for requests.
"""
SPARE_QUESTIONS = 8
"""How many questions are ranked in addition to one for each speaker."""
MAX_SPEAKERS = 100
"""The most leases that are remembered."""
OTHER_OCCURRENCES = 4
"""How many other occurrences of the word a question shows."""
EXAMPLES = 3
"""How many example words are shown for each tag."""


class Lease(NamedTuple):
    """The question that is reserved for a speaker, and the time since when."""

    question: Question
    since: float


class Ranking(NamedTuple):
    """The best questions in order, and the times at which computing them began and ended."""

    questions: list[Question]
    examples: dict[str, list[str]]
    """For each tag, the words that people most recently gave that tag."""
    began: float
    ended: float


class Session:
    """The library's ``Interview`` for one project, kept up to date with the database."""

    def __init__(self, project: Project, version: TaggerVersion | None) -> None:
        self.project = project
        self._last_change = history.last_change(project)
        candidates = project.sentences.filter(Q(reviewed=False) | Q(asked=True))
        text = corpora.interview_text(
            project, candidates.exclude(pk__in=batches.assigned_ids(project))
        )
        self._sentence_ids = [sentence.pk for sentence in text]
        self._sentence_sizes = [sentence.size for sentence in text]
        self._index_of_sentence = {pk: number for number, pk in enumerate(self._sentence_ids)}
        self._interview_lock = threading.Lock()
        self._leases_lock = threading.Lock()
        self._leases: dict[Hashable, Lease] = {}
        self._closed_types: dict[int, float] = {}
        """When each word type was found to be answered. An earlier ranking may still list it."""
        self._pending_ranking: Future[None] | None = None
        self._ranking = Ranking([], {}, 0, 0)
        self.empty = not text
        tagset = project.tagset
        self._usual_tags = usual_tags(tagset)
        if text:
            corpus = editing.to_corpus([sentence.draft for sentence in text])
            tagger = load(version.path) if version else None
            self._interview = Interview(corpus, tagger, tagset=tagset)
            self._types = word_types(corpus).ids
            self._copy_answers(text)
            self._interview.next()  # The first ranking is slow, so it must not set the pause.
            self._rank()

    def ask(self, speaker: Hashable) -> dict[str, Any] | None:
        """The speaker's current question as JSON, or else the best that no other speaker has."""
        if self.empty:
            return None
        question = self._lease_question(speaker)
        for _attempt in range(2):  # The first ranking may have begun before the last answers.
            if not question and wait([self._rank_soon()], PATIENCE).done:
                question = self._lease_question(speaker)
        shown = self._as_json(question) if question else None
        ranking = self._ranking
        if time.monotonic() > ranking.ended + PAUSE_FACTOR * (ranking.ended - ranking.began):
            self._rank_soon()
        return shown

    def ask_again(self, speaker: Hashable, reference: TokenRef) -> dict[str, Any] | None:
        """Ask the speaker about that word again, after they have undone their answer."""
        if (word := self._index_of(reference.sentence, reference.word)) is not None:
            with self._interview_lock:
                self._apply_new_changes()
                [question] = self._interview.questions_about([word])
            with self._leases_lock:
                self._leases[speaker] = Lease(question, time.monotonic())
        return self.ask(speaker)

    def settled_by(self, sentence: int, position: int) -> int:
        """How many words the answer about this word settled. It is 0 if there is no such answer."""
        if (word := self._index_of(sentence, position)) is None:
            return 0
        with self._interview_lock:
            self._apply_new_changes()
            return self._interview.effects([word]).get(word, 0)

    def answers(self) -> list[Answer]:
        """The library's review, without the tags that were given on other screens."""
        if self.empty:
            return []
        with self._interview_lock:
            self._apply_new_changes()
            review = self._interview.review()
        rows = Sentence.objects.filter(project=self.project, asked=True, held_out=False)
        asked = {
            (pk, position)
            for pk, words in rows.values_list("pk", "words")
            for position, word in enumerate(words)
            if "asked" in word
        }
        return [answer for answer in review if self._token_ref(answer.question)[:2] in asked]

    def describe(self, answer: Answer) -> dict[str, Any]:
        """An answer for the page: its word in context, its effect, and what an edit must send."""
        question = answer.question
        before, form, after = self._context(question.index)
        size = self._sentence_sizes[question.sentence - 1]
        seen = SeenWord(*self._token_ref(question), size, answer.tag)
        return describe_tag(self._interview.tagset, answer.tag) | {
            "seen": json.dumps(seen._asdict()),
            "before": before,
            "form": form,
            "after": after,
            "gloss": question.gloss_for(gloss_language()),
            "settled": answer.settled,
            "is_likely_slip": answer.is_likely_slip,
        }

    def _index_of(self, sentence: int, position: int) -> int | None:
        """The index in the interview's text of a word of the sentence with this id."""
        number = self._index_of_sentence.get(sentence)
        if number is None or not 0 <= position < self._sentence_sizes[number]:
            return None
        return int(self._interview.text.offsets[number]) + position

    def _lease_question(self, speaker: Hashable) -> Question | None:
        """Reserve an unanswered question for the speaker, and return it."""
        with self._leases_lock:
            now = time.monotonic()
            ranking = self._ranking
            own_lease = self._leases.pop(speaker, None)
            recent = [
                (holder, lease)
                for holder, lease in self._leases.items()
                if now - lease.since < LEASE_SECONDS
            ]
            self._leases = dict(recent[-MAX_SPEAKERS:])
            self._closed_types = {
                word_type: when
                for word_type, when in self._closed_types.items()
                if when >= ranking.began
            }
            unavailable_types = {
                self._types[lease.question.index] for lease in self._leases.values()
            }
            candidates = [own_lease.question] if own_lease else []
            candidates += [
                question
                for question in ranking.questions
                if self._types[question.index] not in self._closed_types
            ]
            stored = self._open_sentences(candidates)
            for question in candidates:
                word_type = self._types[question.index]
                if word_type in unavailable_types:
                    continue
                if self._is_open(question, stored):
                    self._leases[speaker] = Lease(question, now)
                    return question
                self._closed_types[word_type] = now
                unavailable_types.add(word_type)
        return None

    def _token_ref(self, question: Question) -> TokenRef:
        return TokenRef(
            self._sentence_ids[question.sentence - 1], question.position - 1, question.word
        )

    def _open_sentences(self, questions: list[Question]) -> dict[int, list[Word]]:
        """The present words of these questions' sentences, if they may still be asked about."""
        ids = [self._token_ref(question).sentence for question in questions]
        rows = Sentence.objects.filter(pk__in=ids, removed=False, held_out=False)
        return dict(
            rows.exclude(pk__in=batches.assigned_ids(self.project)).values_list("pk", "words")
        )

    def _is_open(self, question: Question, stored: dict[int, list[Word]]) -> bool:
        """Whether the question's word is still in its place, with no tag, and was not skipped."""
        reference = self._token_ref(question)
        words = stored.get(reference.sentence, [])
        same_size = len(words) == self._sentence_sizes[question.sentence - 1]
        word = reference.within(words) if same_size else None
        return word is not None and not word.keys() & {"tag", "asked"}

    def _context(self, word: int) -> tuple[str, str, str]:
        """The text before a word, the word, and the text after it, with the original spaces.

        An ellipsis shows that the sentence continues.
        """
        text = self._interview.text
        sentence = self._interview.context(word)[0]
        start, stop = text.offsets[sentence - 1 : sentence + 1].tolist()
        first, last = max(start, word - CONTEXT_WORDS), min(stop - 1, word + CONTEXT_WORDS)
        spaces = text.layers.get("space")

        def gap(index: int) -> str:
            # The words of a multiword token stay apart.
            apart = text.forms[index][-1:].isalpha() and text.forms[index + 1][:1].isalpha()
            return " " if spaces is None or spaces[index] or apart else ""

        before = "".join(text.forms[index] + gap(index) for index in range(first, word))
        after = "".join(gap(index) + text.forms[index + 1] for index in range(word, last))
        if first > start:
            before = f"… {before}"
        if last < stop - 1:
            after = f"{after} …"
        return before, text.forms[word], after

    def _as_json(self, question: Question) -> dict[str, Any]:
        """A question for the page: the word in context, other occurrences, and the likely tags."""
        interview = self._interview
        tagset = self._interview.tagset
        others = map(self._context, interview.occurrences(question.index, OTHER_OCCURRENCES))
        before, _form, after = self._context(question.index)
        # Until the learner knows enough tags, those in use and the open classes fill the list.
        offered = [tag for tag, _probability in question.likely] + [*self._ranking.examples]
        offered += self._usual_tags
        likely = [describe_tag(tagset, tag) for tag in list(dict.fromkeys(offered))[:LIKELY_TAGS]]
        size = self._sentence_sizes[question.sentence - 1]
        reference = self._token_ref(question)
        sentence = Sentence.objects.get(pk=reference.sentence)
        return SeenWord(*reference, size)._asdict() | {
            "before": before,
            "after": after,
            "gloss": question.gloss_for(gloss_language()),
            "translation": verses.translations([sentence])[sentence.pk],
            "again": bool(question.again),
            "others": list(others),
            "likely": [
                option
                | {
                    "examples": option["examples"][:EXAMPLES],
                    "answered": self._ranking.examples.get(option["tag"], []),
                }
                for option in likely
            ],
        }

    def _rank_soon(self) -> Future[None]:
        """Start a ranking in the background, unless one is running. Return its future."""
        with self._leases_lock:
            last = self._pending_ranking
            if not last or last.done():
                self._pending_ranking = None
                if last:
                    last.result()  # This raises the error of a ranking that failed.
                last = self._pending_ranking = caching.in_background(self._rank)
            return last

    def _rank(self) -> None:
        """Learn from the new answers, and rank the questions again."""
        with self._interview_lock:
            began = time.monotonic()
            interview = self._interview
            self._apply_new_changes()
            questions = interview.questions(SPARE_QUESTIONS + len(self._leases))
            examples: dict[str, list[str]] = {}
            for word, tag in reversed(list(interview.answers.items())[-1000:]):
                tag_examples = examples.setdefault(tag, [])
                form = interview.text.forms[word]
                if len(tag_examples) < EXAMPLES and form not in tag_examples:
                    tag_examples.append(form)
            self._ranking = Ranking(questions, examples, began, time.monotonic())

    def _apply_new_changes(self) -> None:
        changed, self._last_change = history.changed_since(self.project, self._last_change)
        self._copy_answers(
            [sentence for sentence in changed if sentence.pk in self._index_of_sentence]
        )

    def _copy_answers(self, sentences: list[Sentence]) -> None:
        """Give the interview the tags and the skipped words of these sentences.

        A tag from any screen counts as an answer, so that nobody is asked about a tagged word.
        """
        interview = self._interview
        for sentence in sentences:
            number = self._index_of_sentence[sentence.pk]
            words = sentence.words
            start, stop = interview.text.offsets[number : number + 2].tolist()
            forms = interview.text.forms.take(slice(start, stop)).tolist()
            if sentence.removed or forms != [word["form"] for word in words]:
                words = [{"asked": True}] * len(forms)  # It was split or joined, so skip it.
            for index, word in enumerate(words, start):
                if "tag" in word and word["tag"] in interview.tagset:
                    interview.answer(index, word["tag"])
                elif "asked" in word:
                    interview.skip(index)
                elif index in interview.answers or index in interview.skipped:
                    interview.forget(index)


_sessions: caching.BackgroundCache[Session] = caching.BackgroundCache()


def session(project: Project, patience: float = PATIENCE) -> Session | None:
    """The project's interview, or ``None`` while it is being prepared."""
    latest = project.tagger
    gold_words = latest.gold_words if latest else 0
    first = project.first_tagger
    open_batches = tuple(project.open_batches.order_by("pk").values_list("pk", flat=True))
    key = history.files_version(project), project.tagset_json, open_batches, first and first.file
    # The interview learns from the answers itself. It starts again from a newer tagger only when
    # the gold has doubled, which is when the bit length of its size changes.
    return _sessions.get(
        key,
        gold_words.bit_length(),
        lambda: Session(project, latest if gold_words else first),
        patience,
    )


def answer(editor: Editor, word: SeenWord, tag: str) -> Change:
    """Save a speaker's answer. An empty tag skips the word."""

    def answered() -> Word:
        return (editor.chosen(tag) if tag else {}) | {"asked": True}

    kind = "answer" if tag else "skip"
    return editor.change_words([word], kind, answered, tag=tag[:100], **word.token_ref._asdict())
