"""An interview about one text: its questions, its answers, and the tagger that they make."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from baat.annotation.interview import glossing
from baat.annotation.interview.learner import Learner, Model
from baat.annotation.interview.ranking import Ranking
from baat.corpus import Corpus, Tag, Tagset
from baat.errors import InputError
from baat.formats.arguments import GivenTagset, tagset_of
from baat.messages import Message
from baat.tagging import Crf, Evidence, Tagger
from baat.tagging.training import provenance, train_tagger
from baat.text import Tokeniser

CONTEXT_WORDS = 12
LIKELY_TAGS = 5
GUESS_WEIGHT = 0.1  # What the interview's own guesses count for when the tagger is trained.
TRAINING_WORDS = 60_000  # Of a longer text, the sentences with answers and a sample of the rest.


@dataclass(frozen=True)
class Question:
    index: int
    """The word's place in the whole text, from 0. Answers refer to it."""
    sentence: int
    position: int
    """Both from 1."""
    before: str
    word: str
    after: str
    glosses: Mapping[str, str] = field(hash=False)
    """By language, such as ``fra``."""
    likely: tuple[tuple[str, float], ...]
    """Tags with their probabilities, the likeliest first. Empty if nothing is known yet."""

    @property
    def gloss(self) -> str:
        """The glosses in all their languages."""
        return " / ".join(dict.fromkeys(filter(None, self.glosses.values())))

    def gloss_for(self, language: str) -> str:
        """For a reader of that language: in it alone, unless all glosses are in other languages."""
        return self.glosses.get(language, self.gloss)

    @property
    def guess(self) -> str:
        return self.likely[0][0] if self.likely else ""


class Session:
    """Active learning about the words of a corpus. ``Interview`` adds the reading of files."""

    def __init__(
        self,
        corpus: Corpus,
        tagger: Tagger | None,
        tokeniser: Tokeniser,
        *,
        tagset: GivenTagset,
        level: str | None,
        translation: Corpus | None,
        gloss: str | None,
    ) -> None:
        self.tokeniser = tokeniser
        if not corpus.size:
            raise InputError("there are no words to ask about.", corpus.name)
        # Tags that the text came with are not the speaker's answers, and are never looked at.
        spacing = {
            name: corpus.layers[name] for name in ("space", "token") if name in corpus.layers
        }
        self.text = replace(corpus, layers=spacing, confidence=None)
        self.tagset = _at_level(tagset_of(tagset) or _tagset(tagger), level)
        self._glosses = tagger.glosses if tagger else {}
        self._gloss = glossing.from_bible(self.text, self._glosses, gloss)
        if translation is not None:
            self._gloss = glossing.from_translation(self.text, translation)

        start, earlier = tagger, {}
        if tagger and tagger.tagset == self.tagset:
            record = tagger.provenance.get("interview", {})
            if record.get("text") == self._digest:
                start, earlier = getattr(tagger, "start", None), record
        self._learner = Learner(self.text, start, self.tagset)
        self.skipped: set[int] = set()
        self._trained: tuple[list[str], Model] | None = None
        for word, tag in earlier.get("answers", ()):
            self.answer(word, tag)
        for word in earlier.get("skipped", ()):
            self.skip(word)

    @property
    def answers(self) -> Mapping[int, str]:
        """Each answered word's tag, the latest last."""
        return self._learner.answers

    def next(self) -> Question | None:
        """The best question now, or None when there is none left."""
        return next(iter(self.questions(1)), None)

    def questions(self, count: int) -> list[Question]:
        """The best questions to put together, before any of them is answered."""
        probabilities = self._model()[1](self._learner.pool)
        words = self._ranking.best(1 - probabilities.max(axis=1), count, self.skipped)
        if len(words) < count:
            taken = np.fromiter([*words, *self.answers, *self.skipped], np.int64)
            words += np.setdiff1d(np.arange(self.text.size), taken)[: count - len(words)].tolist()
        return self.about(words)

    def about(self, words: list[int]) -> list[Question]:
        """The questions about these words."""
        if not words:
            return []
        tags, model = self._model()
        questions = []
        for word, row in zip(words, model(np.array(words, np.int64)), strict=True):
            order = np.argsort(-row, kind="stable")[:LIKELY_TAGS]
            likely = tuple((tags[tag], float(row[tag])) for tag in order) if np.ptp(row) else ()
            questions.append(Question(word, *self.context(word), self._gloss(word), likely))
        return questions

    def context(self, word: int) -> tuple[int, int, str, str, str]:
        """A word's sentence and position, the words before it, itself, and those after it."""
        return self.text.context(word, CONTEXT_WORDS)

    def occurrences(self, word: int, most: int = 5) -> list[int]:
        """Other places where the same word stands, from all over the text."""
        found = self._learner.occurrences.of(self._learner.occurrences.types.ids[word])
        others = found[found != word]
        return others[:: max(1, len(others) // most)][:most].tolist()

    def answer(self, word: int | Question, tag: str) -> None:
        """Give a word its tag, or correct the one it was given."""
        if not (meant := self.tagset.resolve(tag)):
            raise InputError(self.tagset.refusal(tag))
        self._set(word, meant)

    def skip(self, word: int | Question) -> None:
        """The speaker cannot say. That occurrence is never asked again, and the word seldom."""
        self.skipped.add(self._set(word, None))

    def forget(self, word: int | Question) -> None:
        """Undo an answer or a skip."""
        self._set(word, None)

    def tagger(self, *, seed: int = 0) -> Tagger:
        """A CRF trained on the answers, on what they imply, and on the starting tagger."""
        if not self.answers:
            raise InputError("there are no answers yet. Fill in the column `tag`.")
        (tags, model), learner, text = self._model(), self._learner, self.text
        order = np.random.default_rng(seed).permutation(len(text))
        chosen = np.zeros(len(text), np.bool_)
        chosen[order[np.cumsum(text.lengths[order]) <= TRAINING_WORDS]] = True
        chosen[text.sentence_ids[list(self.answers)]] = True
        words = text.words_of(np.flatnonzero(chosen))

        weights, counts = model(words), learner.occurrences.counts[learner.occurrences.types.ids]
        weights *= (weights > 0.05) * GUESS_WEIGHT / np.sqrt(counts[words, None])
        taught, targets = learner.spread(tags)
        inside = np.isin(taught, words)
        weights[np.searchsorted(words, taught[inside])] = targets[inside]
        evidence = Evidence.soft(text.select(chosen), tags, self.tagset.layer, weights)
        record = {
            "text": self._digest,
            "answers": sorted(self.answers.items()),
            "skipped": sorted(self.skipped),
        }
        return train_tagger(
            Crf(start=learner.start, seed=seed),
            evidence,
            text=text.select(~chosen),
            tagset=self.tagset,
            tokeniser=self.tokeniser,
            glosses=self._glosses,
            provenance=provenance("teach", text, seed=seed, interview=record),
        )

    def _set(self, word: int | Question, tag: str | None) -> int:
        index = word.index if isinstance(word, Question) else range(self.text.size)[word]
        self.skipped.discard(index)
        if self.answers.get(index) != tag:
            self._learner.set(index, tag)
            self._trained = None
        return index

    def _model(self) -> tuple[list[str], Model]:
        if self._trained is None:
            tags = self._learner.tags()
            self._trained = tags, self._learner.train(tags)
        return self._trained

    @cached_property
    def _ranking(self) -> Ranking:
        return Ranking(self._learner)

    @cached_property
    def _digest(self) -> str:
        return hashlib.sha256("\0".join(self.text.forms.tolist()).encode()).hexdigest()[:16]


def _at_level(tagset: Tagset, level: str | None) -> Tagset:
    own = "xpos" if tagset.layer == "xpos" else "upos"
    if level in (None, own):
        return tagset
    if level not in (choices := dict.fromkeys([own, *tagset.levels])):
        cause = Message(
            "the tagset {tagset} has no level {level!r} to ask about.",
            tagset=tagset.name,
            level=level,
        )
        raise InputError(cause + Message("Choose from: {choices}.", choices=choices))
    return tagset.at_level(level)


def _tagset(tagger: Tagger | None) -> Tagset:
    if tagger and tagger.tagset:
        return tagger.tagset
    if tagger is None or tagger.induced or tagger.layers[0] == "upos":
        return Tagset.built_in("upos")
    return Tagset("of the tagger", {tag: Tag() for tag in sorted(tagger.tags)})
