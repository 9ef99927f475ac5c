"""The active learning loop on one text: choosing questions, recording answers, and training."""

import hashlib
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from baat.annotation.interview import glossing
from baat.annotation.interview.effects import settled_counts
from baat.annotation.interview.learner import Learner, Posterior
from baat.annotation.interview.ranking import Ranking
from baat.array_types import Array
from baat.corpus import Corpus, Layer, Tag, Tagset
from baat.corpus.tagsets.examples import example_words
from baat.errors import InputError
from baat.formats.arguments import TagsetLike, tagset_of
from baat.messages import Message
from baat.tagging import Crf, Evidence, Tagger
from baat.tagging.mapping import in_tagset_if_possible
from baat.tagging.training import provenance, train_tagger
from baat.text import Tokeniser, has_letters

CONTEXT_WORDS = 12  # The number of words that a question shows on each side of its word.
LIKELY_TAGS = 5  # The number of tags that a question suggests.
PREDICTION_WEIGHT = 0.3  # The weight of a predicted tag in the final training. An answer has 1.
MIN_PREDICTION = 0.05  # A tag with a smaller probability is left out of the final training.
LIKELY_SLIP = 0.5  # The probability of a slip from which an answer is pointed out.
SAMPLE_WORDS = 250_000  # In a longer text, the questions come from a sample of this size.
TRAINING_WORDS = 60_000
"""The final tagger is trained on a sample of this size, and on all sentences with answers."""


@dataclass(frozen=True)
class Question:
    """One word in its context, for a speaker to tag."""

    index: int
    """The index of the word in the whole text, from 0. Answers refer to it."""
    sentence: int
    position: int
    """The number of the sentence, and of the word in it. Both start at 1."""
    before: str
    word: str
    after: str
    glosses: Mapping[str, str] = field(hash=False)
    """The word's likely translations, by language, such as ``fra``."""
    likely: tuple[tuple[str, float], ...]
    """Tags with their probabilities, the likeliest first. Empty if nothing is known yet."""
    again: bool = False
    """Whether it checks a likely slip: an earlier answer about another token of the same word."""
    translations: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The translations of its sentence, by language, if that is a New Testament verse."""

    @property
    def gloss(self) -> str:
        """The glosses in all their languages."""
        return " / ".join(dict.fromkeys(filter(None, self.glosses.values())))

    def gloss_for(self, language: str) -> str:
        """Return the gloss in this language, or all the glosses if the language has none."""
        return self.glosses.get(language, self.gloss)

    @property
    def translation(self) -> str:
        """The translations of the verse in all their languages."""
        return " / ".join(self.translations.values())

    @property
    def guess(self) -> str:
        """The most probable tag, or an empty string if nothing is known yet."""
        return self.likely[0][0] if self.likely else ""


class Session:
    """Active learning about the words of a corpus. ``Interview`` adds the reading of files."""

    _sample_words: float = SAMPLE_WORDS

    def __init__(
        self,
        corpus: Corpus,
        tagger: Tagger | None,
        tokeniser: Tokeniser,
        *,
        tagset: TagsetLike,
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
        self.tagset = _at_level(tagset_of(tagset) or _default_tagset(tagger), level)
        self._glosses = tagger.glosses if tagger else {}
        self._gloss = glossing.from_bible(self.text, self._glosses, gloss)
        if translation is not None:
            self._gloss = glossing.from_translation(self.text, translation)
        self._translations = glossing.translations_of(self.text, gloss)

        # If the tagger came from an interview about this text, that interview is continued: its
        # answers are restored, and its own starting tagger is used.
        start = tagger
        earlier = {}
        if tagger and tagger.tagset == self.tagset:
            record = tagger.provenance.get("interview", {})
            if record and record.get("text") == self._digest:
                start, earlier = getattr(tagger, "start", None), record
        if start:
            start.language.note(self.text)
            start = _in_users_tags(start, self.tagset, self.text)
        self._learner = Learner(self.text, start, self.tagset, self._sample_words)
        self._answers: dict[int, str] = {}
        self.skipped: set[int] = set()
        self._fitted: Posterior | None = None
        for word, tag in earlier.get("answers", ()):
            self.answer(word, tag)
        for word in earlier.get("skipped", ()):
            self.skip(word)

    @property
    def answers(self) -> Mapping[int, str]:
        """Each answered word's tag, the latest last."""
        return self._answers

    def next(self) -> Question | None:
        """The best question now, or None when there is none left."""
        return next(iter(self.questions(1)), None)

    def questions(self, count: int) -> list[Question]:
        """Return the best batch of ``count`` questions, to be asked together."""
        words = self._ranking.best(self._posterior, count, self.skipped)
        if len(words) < count:
            # The pool is used up, so other words are taken in the order of the text.
            taken = np.fromiter([*words, *self.answers, *self.skipped], np.int64)
            words += np.setdiff1d(np.arange(self.text.size), taken)[: count - len(words)].tolist()
        return self.questions_about(words)

    def questions_about(self, words: list[int]) -> list[Question]:
        """Return the questions about the words with these indices."""
        if not words:
            return []
        tags = self._posterior.tags
        probabilities = self._posterior.probabilities(np.array(words, np.int64))
        types = self._learner.occurrences.types.ids
        doubted = set(types[self.likely_slips()].tolist())
        questions = []
        for word, row in zip(words, probabilities, strict=True):
            order = np.argsort(-row, kind="stable")[:LIKELY_TAGS]
            likely = tuple((tags[tag], round(float(row[tag]), 4)) for tag in order if np.ptp(row))
            again = types[word] in doubted and word not in self.answers
            context = self.context(word)
            translations = self._translations_of(context[0] - 1)
            questions.append(
                Question(word, *context, self._gloss(word), likely, again, translations)
            )
        return questions

    def effects(self, words: Iterable[int] | None = None) -> Mapping[int, int]:
        """Return how many tokens of the text each answer settled, for all or for these words.

        They are the token itself, and the other tokens of the word that now have the same tag.
        Answers that give one word the same tag share these tokens equally.
        """
        asked = list(self.answers if words is None else words)
        return settled_counts(self._learner.occurrences, self._posterior, self.answers, asked)

    def likely_slips(self) -> list[int]:
        """Return the answered words whose answer is probably a slip, the weightiest first.

        Such an answer disagrees with what the other answers and the starting tagger suggest.
        """
        posterior = self._posterior
        slips = np.flatnonzero(posterior.slip_probabilities > LIKELY_SLIP)
        counts = self._learner.occurrences.counts[posterior.types[slips]]
        words = posterior.words[slips[np.argsort(-counts, kind="stable")]].tolist()
        return [word for word in words if word in self.answers]  # The others are examples.

    def context(self, word: int) -> tuple[int, int, str, str, str]:
        """Return a word's sentence number, position, left context, form and right context."""
        return self.text.context(word, CONTEXT_WORDS)

    def occurrences(self, word: int, most: int = 5) -> list[int]:
        """Return at most ``most`` other tokens of the same word, from all parts of the text."""
        tokens = self._learner.occurrences.of(self._learner.occurrences.types.ids[word])
        others = tokens[tokens != word]
        return others[:: max(1, len(others) // most)][:most].tolist()

    def answer(self, word: int | Question, tag: str) -> None:
        """Give a word its tag, or correct the one it was given."""
        resolved = self.tagset.resolve(tag)
        if not resolved:
            raise InputError(self.tagset.unknown_tag_message(tag))
        self._set(word, resolved)

    def skip(self, word: int | Question) -> None:
        """Record that the speaker cannot answer.

        This token is never asked about again, and other tokens of the word seldom are.
        """
        self.skipped.add(self._set(word, None))

    def forget(self, word: int | Question) -> None:
        """Undo an answer or a skip."""
        self._set(word, None)

    def tagger(self, *, seed: int = 0) -> Tagger:
        """Train a CRF that builds on the starting tagger.

        It learns from the answers, and from the learner's predictions for the other words
        (knowledge distillation). So it can tag other texts, and it is small and fast.
        """
        if not self.answers:
            raise InputError("there are no answers yet. Fill in the column `tag`.")
        text = self.text
        order = np.random.default_rng(seed).permutation(len(text))
        in_sample = np.zeros(len(text), np.bool_)
        in_sample[order[np.cumsum(text.lengths[order]) <= TRAINING_WORDS]] = True
        in_sample[text.sentence_ids[list(self.answers)]] = True
        words = text.words_of(np.flatnonzero(in_sample))
        weights = self._soft_labels(words)
        tags = self._posterior.tags
        evidence = Evidence.soft(text.select(in_sample), tags, self.tagset.layer, weights)
        record = {
            "text": self._digest,
            "answers": list(self.answers.items()),
            "skipped": sorted(self.skipped),
        }
        return train_tagger(
            Crf(start=self._learner.start, seed=seed),
            evidence,
            text=text.select(~in_sample),
            tagset=self.tagset,
            tokeniser=self.tokeniser,
            glosses=self._glosses,
            provenance=provenance("teach", text, seed=seed, interview=record),
        )

    def _set(self, word: int | Question, tag: str | None) -> int:
        """Set or remove the answer about a word, and return the word's index."""
        index = word.index if isinstance(word, Question) else range(self.text.size)[word]
        self.skipped.discard(index)
        if self.answers.get(index) != tag:
            self._answers.pop(index, None)
            if tag:
                self._answers[index] = tag
            self._fitted = None
        return index

    def _translations_of(self, sentence: int) -> dict[str, str]:
        by_language = self._translations.items()
        return {language: verses[sentence] for language, verses in by_language if verses[sentence]}

    def _soft_labels(self, words: Array) -> Array:
        """Return the weight of each tag for these sorted tokens, which include all the answers."""
        posterior = self._posterior
        if self.text.size > self._sample_words:
            # A sample is enough for good questions, but the whole text gives a better tagger.
            learner = Learner(self.text, self._learner.start, self.tagset, math.inf)
            posterior = learner.fit(self.answers)
        weights = posterior.probabilities(words) ** 2  # Sharper labels gave better taggers.
        weights /= weights.sum(axis=1, keepdims=True)
        # The tokens of frequent words get less weight, so that rare words are learned too.
        types = self._learner.occurrences.types.ids[words]
        scales = PREDICTION_WEIGHT / np.sqrt(np.bincount(types)[types])
        weights *= (weights > MIN_PREDICTION) * scales[:, None]
        answered = np.searchsorted(words, np.fromiter(self.answers, np.int64))
        weights[answered] = 0
        weights[answered, Layer.of(self.answers.values()).index_in(posterior.tags)] = 1
        return weights

    @property
    def _posterior(self) -> Posterior:
        """The learner's predictions, which are computed again if the answers have changed."""
        if self._fitted is None:
            self._fitted = self._learner.fit(self._answers)
        return self._fitted

    @cached_property
    def _ranking(self) -> Ranking:
        return Ranking(self._learner)

    @cached_property
    def _digest(self) -> str:
        """A hash of the words, by which a tagger recognises the text of its interview."""
        return hashlib.sha256("\0".join(self.text.forms.tolist()).encode()).hexdigest()[:16]


def _in_users_tags(tagger: Tagger, tagset: Tagset, text: Corpus) -> Tagger:
    """Return the tagger in these tags. If nothing links its tags to them, it stays as it is."""
    has_example_words = any(any(map(has_letters, example_words(tagset, tag))) for tag in tagset)
    if has_example_words or not tagger.induced:
        return in_tagset_if_possible(tagger, tagset, text=text) or tagger
    return tagger


def _at_level(tagset: Tagset, level: str | None) -> Tagset:
    """Return the tagset at a coarser level, or unchanged if ``level`` is None."""
    own_level = "xpos" if tagset.layer == "xpos" else "upos"
    if level in (None, own_level):
        return tagset
    choices = dict.fromkeys([own_level, *tagset.levels])
    if level not in choices:
        cause = Message(
            "the tagset {tagset} has no level {level!r} to ask about.",
            tagset=tagset.name,
            level=level,
        )
        raise InputError(cause + Message("Choose from: {choices}.", choices=choices))
    return tagset.at_level(level)


def _default_tagset(tagger: Tagger | None) -> Tagset:
    """Return the tagger's tagset, or UPOS if it has no tags of its own."""
    if tagger and tagger.tagset:
        return tagger.tagset
    if tagger is None or tagger.induced or tagger.layers[0] == "upos":
        return Tagset.built_in("upos")
    return Tagset("of the tagger", {tag: Tag() for tag in sorted(tagger.tags)})
