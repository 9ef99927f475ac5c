"""A tagger light enough to learn again after every answer.

It is the CRF without its chain: the starting tagger's opinion already carries the context.
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from baat.annotation.interview.occurrences import Occurrences
from baat.corpus import Corpus, Layer, Tagset
from baat.jit import Array
from baat.progress import silence
from baat.tagging import Evidence, Tagger
from baat.tagging.crf.fine_tags import softmax
from baat.tagging.crf.linear_chain import Chain, Schedule
from baat.tagging.crf.stacking import Prior
from baat.tagging.features.extractor import Features

POOL_WORDS, POOL_CELLS = 25_000, 500_000
STEPS = 10_000  # Words times passes in one training, so that it stays quick however many answers.
WORTH_A_STEP = 0.5  # Lighter evidence is sampled up to this weight.

Model = Callable[[Array], Array]
"""From words to their tag probabilities."""


class Learner:
    """Holds the answers. Questions come from ``pool``, a sample of the text, sorted by type."""

    def __init__(self, corpus: Corpus, start: Tagger | None, tagset: Tagset) -> None:
        self.corpus, self.start, self.tagset = corpus, start, tagset
        if start:
            start.language.note(corpus)
        opinion = start.probabilities(corpus) if start else np.ones((corpus.size, 1), np.float32)
        self._hints = Prior.encoded(opinion) if start else opinion[:, :0]
        guesses = Layer([str(tag) for tag in range(opinion.shape[1])], opinion.argmax(axis=1))
        sample = np.arange(corpus.size)
        guessed = Evidence(corpus, guesses.values, ("",), sample, guesses.ids, opinion.max(axis=1))
        self._features, self.seen = Features.learn(guessed, corpus.select([]))
        # Induced classes are too fine to say which neighbours are of a kind.
        tagged = start and not start.induced
        kinds = np.sqrt(opinion, opinion) if tagged else self.seen.vectors[self.seen.window[:, 0]]
        self.occurrences = Occurrences(corpus, kinds)
        self.pool = self.occurrences.sample(min(POOL_WORDS, POOL_CELLS // opinion.shape[1]))
        self.pool_types = self.occurrences.types.ids[self.pool]

        self.answers: dict[int, str] = {}
        self._by_type: dict[int, dict[int, str]] = {}
        self._lessons: dict[int, tuple[Array, list[str], Array]] = {}
        self._changed: set[int] = set()
        self.nearness = np.zeros(len(self.pool), np.float32)
        """For each word of the pool, how like it is to an answered one."""
        self.asked = np.zeros(len(self.occurrences.counts), np.float32)
        self.dissent = np.zeros_like(self.asked)
        """For each type, its answers and the share of them that differ from the commonest."""

    def set(self, word: int, tag: str | None) -> None:
        word_type = int(self.occurrences.types.ids[word])
        for answers in self.answers, self._by_type.setdefault(word_type, {}):
            answers.pop(word, None)
            if tag:
                answers[word] = tag
        self._changed.add(word_type)

    def tags(self) -> list[str]:
        """Those answered, and for each of the starting tagger's, one that stands for it."""
        answered = sorted(set(self.answers.values()))
        inherited = Prior(self.start).stand_ins(self.tagset, answered) if self.start else []
        return sorted({*answered, *inherited}) or list(self.tagset)

    def train(self, tags: Sequence[str]) -> Model:
        for word_type in sorted(self._changed):
            self._update(word_type)
        self._changed.clear()
        words, targets = self._evidence(tags, [self._lessons[it] for it in sorted(self._lessons)])
        rng, trust = np.random.default_rng(0), targets.sum(axis=1)
        kept = np.flatnonzero(rng.random(len(words)) * WORTH_A_STEP < trust)
        kept = np.sort(rng.permutation(kept)[:STEPS])
        targets = targets[kept] * np.maximum(1, WORTH_A_STEP / trust[kept, None])
        words, size = words[kept], len(tags)

        hinted = Prior(self.start).weights(tags, self.tagset) if self.start else np.zeros((0, size))
        chain = Chain.untrained(len(self._features), self.seen, hinted)
        if len(words):
            alone = Corpus(self.corpus.forms.take(words), np.arange(len(words) + 1))
            schedule = Schedule(epochs=min(5, STEPS // len(words)), dropout=0.3)
            with silence():
                chain.train(
                    alone, self.seen.take(words), self._hints[words], targets, schedule, rng
                )
        bias = chain.transitions.weights[-1, :-1] + chain.transitions.weights[:-1, -1]
        return lambda words: softmax(chain.scores(self.seen.take(words), self._hints[words]) + bias)

    def spread(self, tags: Sequence[str]) -> tuple[Array, Array]:
        """Every occurrence of an answered type, and a row of tag weights for it."""
        lessons = [
            self._lesson(answers, self.occurrences.of(word_type))[1]
            for word_type, answers in sorted(self._by_type.items())
            if answers
        ]
        return self._evidence(tags, lessons)

    def _update(self, word_type: int) -> None:
        answers = self._by_type[word_type]
        span = slice(*np.searchsorted(self.pool_types, [word_type, word_type + 1]))
        self.asked[word_type] = self.dissent[word_type] = self.nearness[span] = 0
        self._lessons.pop(word_type, None)
        if answers:
            self.nearness[span], self._lessons[word_type] = self._lesson(answers, self.pool[span])
            self.asked[word_type] = len(answers)
            self.dissent[word_type] = 1 - Layer.of(answers.values()).counts().max() / len(answers)

    def _lesson(
        self, answers: Mapping[int, str], words: Array
    ) -> tuple[Array, tuple[Array, list[str], Array]]:
        """How near each of ``words`` is to an answer; and words, tags and weights to learn from."""
        open_ = np.array([word not in answers for word in words.tolist()], np.bool_)
        nearness = np.ones(len(words), np.float32)
        nearness[open_], spread = self.occurrences.spread(answers, words[open_])
        places = np.concatenate([list(answers), *(words[open_] for _ in spread)])
        tags = [*answers.values(), *(tag for tag in spread for _ in range(open_.sum()))]
        return nearness, (places, tags, np.concatenate([np.ones(len(answers)), *spread.values()]))

    @staticmethod
    def _evidence(
        tags: Sequence[str], lessons: Sequence[tuple[Array, list[str], Array]]
    ) -> tuple[Array, Array]:
        places = np.concatenate([np.empty(0, np.int64), *(lesson[0] for lesson in lessons)])
        labels = Layer.of(tag for lesson in lessons for tag in lesson[1]).index_in(tags)
        words, rows = np.unique(places, return_inverse=True)
        targets = np.zeros((len(words), len(tags)), np.float32)
        targets[rows, labels] = np.concatenate([[], *(lesson[2] for lesson in lessons)])
        return words, targets
