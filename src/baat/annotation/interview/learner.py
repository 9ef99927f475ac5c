"""The learner of the interview: Gaussian-process regression on the starting tagger's errors.

The residual of an answer is its tag, as a one-hot vector, minus the starting probabilities. The
process spreads each residual to similar tokens. Far from all answers it predicts zero, so the
starting tagger's decisions stay there. This is why a few untypical answers do little harm.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import islice

import numpy as np
from scipy import sparse

from baat.annotation.interview.covariance import Covariance
from baat.annotation.interview.gaussian_process import GaussianProcess
from baat.annotation.interview.occurrences import Occurrences
from baat.annotation.interview.predictions import Predictions
from baat.annotation.interview.sampling import Sample
from baat.annotation.interview.type_means import TypeMeans
from baat.array_types import Array
from baat.corpus import Corpus, Layer, Tagset
from baat.corpus.tagsets.examples import example_lexicon, is_punctuation, punctuation_tags
from baat.corpus.word_types import word_types
from baat.tagging import Tagger
from baat.tagging.mapping import gives_tags_of
from baat.text import fold, has_letters

POOL_WORDS = 8_000  # The size of the sample of tokens from which questions are chosen.
MAX_OBSERVED = 1_200
"""The process observes this many answers. A later one counts only for the tokens of its word."""
TYPE_SHARE = 0.65
"""The part of a token's starting probabilities that is the mean over the tokens of its word."""
SURE = 0.9  # The mean probability from which the tagger is sure of a word's tag.
MAX_EXAMPLES = 300  # Only this many of the tagset's examples are observed, the most frequent.
SLIP_CHANCE = 0.025  # The chance of each wrong tag, if one answer in ten is one of four wrong tags.
SURPRISE = 0.15  # The chance of a tag that is right but not predicted, where the variance is 1.
SHARPNESS = 2  # Regression gives flat distributions, so they are raised to this power.


class Learner:
    """Holds what is known of a text before any answer. ``fit`` adds answers to that.

    ``pool`` holds the tokens that can be asked about. They are from ``sample``, sorted by type.
    """

    def __init__(
        self, corpus: Corpus, start: Tagger | None, tagset: Tagset, sample_words: float
    ) -> None:
        self.corpus = corpus
        self.start = start
        self.tagset = tagset
        types = word_types(corpus)
        self.occurrences = Occurrences(types)
        self.sample = sample = Sample(corpus, types, sample_words)
        positions, self.pool_chances = sample.occurrences.sample(POOL_WORDS)
        self.pool = sample.words[positions]

        # Induced classes are too fine to show which words are similar.
        tagger = start if start and not start.induced else None
        self.has_tagger = tagger is not None
        predictions = Predictions(tagger, corpus, types)
        means = TypeMeans(corpus, sample, predictions)
        self.start_tags, self._predictions = list(tagset), None
        self._by_type = sparse.csr_array((len(types.values), 0), dtype=np.float32)
        if tagger and gives_tags_of(tagger, tagset):
            self.start_tags, self._predictions = list(tagger.tags), predictions
            self._by_type = means.probabilities

        listed = _listed_tags(tagset, types.values)
        self.is_sure = self._by_type.power(2).sum(axis=1) > SURE**2
        """For each type, whether it is a mark or a number whose tag is known without an answer."""
        self.is_sure[list(listed)] = True
        self.is_sure &= np.array([not has_letters(word) for word in types.values])
        by_frequency = sorted(listed, key=lambda word_type: -self.occurrences.counts[word_type])
        self._examples = {
            int(self.occurrences.of(word_type)[0]): listed[word_type]
            for word_type in by_frequency[:MAX_EXAMPLES]
        }
        covariance = Covariance(corpus, types, predictions, means, self.is_sure)
        self.process = GaussianProcess(covariance, self.pool, MAX_OBSERVED)

    def fit(self, answers: Mapping[int, str]) -> "Posterior":
        """Return the predictions that follow from these answers. Earlier ones become invalid.

        An example of the tagset counts as an answer, until the speaker answers about that word.
        """
        types = self.occurrences.types.ids
        answered = set(types[list(answers)].tolist())
        examples = {
            word: tag for word, tag in self._examples.items() if types[word] not in answered
        }
        labels = examples | dict(answers)
        self.process.observe(list(islice(labels, MAX_OBSERVED)))
        return Posterior(self, labels)

    def starting_probabilities(self, words: Array) -> Array:
        """Return the probability of each of ``start_tags`` for these tokens, before any answer."""
        if not self._predictions:
            return np.zeros((len(words), len(self.start_tags)), np.float32)
        types = self.occurrences.types.ids[words]
        by_token = self._predictions.of(words).toarray()
        is_sampled = self.sample.occurrences.counts[types, None] > 0
        by_type = np.where(is_sampled, self._by_type[types].toarray(), by_token)
        return TYPE_SHARE * by_type + (1 - TYPE_SHARE) * by_token


class Posterior:
    """The learner's predictions after some answers. A matrix has a column for each of ``tags``."""

    def __init__(self, learner: Learner, answers: Mapping[int, str]) -> None:
        self._learner = learner
        self.tags = sorted({*learner.start_tags, *answers.values()})
        self.words = np.fromiter(answers, np.int64)
        """The answered tokens."""
        self.labels = Layer.of(answers.values()).index_in(self.tags)
        """Their tags, as indices in ``tags``."""
        self.types = learner.occurrences.types.ids[self.words]
        """Their types."""
        self._start_columns = Layer.of(learner.start_tags).index_in(self.tags)
        observed, late = slice(MAX_OBSERVED), slice(MAX_OBSERVED, None)
        self._late_counts = sparse.csr_array(
            (np.ones(len(self.words[late]), np.float32), (self.types[late], self.labels[late])),
            (len(learner.occurrences.counts), len(self.tags)),
        )
        self._observed_prior = self._prior(self.words[observed])
        is_answer = self.labels[observed, None] == np.arange(len(self.tags))
        self._residuals = is_answer - self._observed_prior

    def probabilities(self, words: Array) -> Array:
        """Return the probabilities of the tags for any tokens."""
        return self._finish(words, self._learner.process.mean(self._residuals, words))

    def pool_probabilities(self) -> Array:
        """Return the same for the learner's pool, much faster."""
        return self._finish(self._learner.pool, self._learner.process.pool_mean(self._residuals))

    @cached_property
    def slip_probabilities(self) -> Array:
        """For each answer, the chance that it is a slip. It is high if the others contradict it."""
        means, variances = self._learner.process.leave_one_out(self._residuals)
        rows = np.arange(len(means))
        expected = _normalise(self._observed_prior + means)[rows, self.labels[rows]]
        # Where the other answers say little, the starting tagger may well be the one that is wrong.
        expected += SURPRISE * variances**2
        slips = SLIP_CHANCE / (SLIP_CHANCE + expected)
        return np.pad(slips, (0, len(self.words) - len(slips)))  # Later answers are not checked.

    def _prior(self, words: Array) -> Array:
        prior = np.zeros((len(words), len(self.tags)), np.float32)
        prior[:, self._start_columns] = self._learner.starting_probabilities(words)
        return prior

    def _finish(self, words: Array, residuals: Array) -> Array:
        """Turn predicted residuals into probabilities."""
        late_counts = self._late_counts[self._learner.occurrences.types.ids[words]].toarray()
        return _normalise(self._prior(words) + residuals + late_counts)


def _listed_tags(tagset: Tagset, words: Sequence[str]) -> dict[int, str]:
    """Return, by position, the tags of the words to which the tagset gives exactly one tag."""
    examples = example_lexicon(tagset)
    marks = punctuation_tags(tagset, filter(is_punctuation, words))
    known = {*examples.words, *fold(list(marks))}
    listed = {}
    for position, folded in enumerate(fold(words)):
        if folded in known:
            word = words[position]
            tags = examples.readings(word) or ([marks[word]] if word in marks else [])
            if len(tags) == 1:
                listed[position] = tags[0]
    return listed


def _normalise(scores: Array) -> Array:
    """Convert regression scores to probabilities. Equal scores give equal probabilities."""
    weights = scores.clip(1e-3) ** SHARPNESS
    return weights / weights.sum(axis=1, keepdims=True)
