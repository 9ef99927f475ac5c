"""The lemmatiser: lookup by word and label, which backs off to a ranker for unknown words."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import compress, filterfalse
from operator import itemgetter
from typing import Self

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus, Layer
from baat.corpus.morphemes import BOUNDARIES, LEMMA
from baat.storage.container import State
from baat.tagging.analysis.analyser import Analyser, Analysis, AnalysisData, Predictions
from baat.tagging.analysis.lemmas.casing import SHAPES, Casing, lower, shapes_of
from baat.tagging.analysis.lemmas.ranker import Ranker, Words, main_tag
from baat.text import fold

MAX_LETTERS = 48
"""A longer unknown word, such as a web address, is its own lemma."""
MAX_TEXT_WORDS = 200_000
"""Only this many of the most frequent words of raw text are kept."""
MAX_ALTERNATIVES = 5
UNSEEN = 0.05
"""The pseudo-count of new lemmas, for a word that the gold has with the same main tag."""
BACKOFF = 1.0
"""The pseudo-count of each less specific estimate."""
MAX_CACHED = 500_000

Token = tuple[str, str, int]
"""A word, its label and its shape."""
Guess = tuple[str, float]
"""A lemma and its probability."""


class Lemmatiser(Analyser):
    """Gives each word a lemma, from its spelling, its label and its case."""

    name = "lemma"
    confidence_layer = "lemmaconf"
    layers = (LEMMA,)

    def __init__(self, counts: Counter[tuple[Token, str]], ranker: Ranker) -> None:
        """``counts`` says how often each token had each lemma in the gold."""
        self._counts = counts
        self._ranker = ranker
        self._cache: dict[Token, Guess] = {}

    @classmethod
    def train(cls, data: AnalysisData, start: Self | None = None) -> Self | None:
        if not data.gold.has(LEMMA):
            return None
        tokens, ids = _distinct_tokens(data.gold, data.labels)
        rows = zip(
            map(tokens.__getitem__, ids.tolist()), data.gold.layer(LEMMA).tolist(), strict=True
        )
        counts = Counter(row for row in rows if row[1])
        if start:  # Where the two differ, the new gold is a correction.
            new = {(word, main_tag(label)) for (word, label, _), _ in counts}
            for ((word, label, shape), lemma), count in start._counts.items():
                if (word, main_tag(label)) not in new:
                    counts[(word, label, shape), lemma] = count
        usable = [row for row in counts if max(len(row[0][0]), len(row[1])) <= MAX_LETTERS]
        words, lemmas = _as_words([row[0] for row in usable]), lower([row[1] for row in usable])
        return cls(counts, Ranker.train(words, lemmas, _text_words(data), _headwords(data)))

    def analyse(self, corpus: Corpus, labels: Layer) -> Predictions:
        tokens, ids = _distinct_tokens(corpus, labels)
        if len(self._cache) > MAX_CACHED:
            self._cache = {}  # It is replaced and not emptied, as other threads may be using it.
        cache = self._cache
        cache.update(self._best(list(filterfalse(cache.__contains__, tokens))))
        guesses = list(map(cache.__getitem__, tokens))
        lemmas = Layer.of(map(itemgetter(0), guesses)).take(ids)
        return Predictions({LEMMA: lemmas}, np.fromiter(map(itemgetter(1), guesses), float)[ids])

    def alternatives(
        self, corpus: Corpus, labels: Layer, words: Sequence[int]
    ) -> list[list[Analysis]]:
        all_tokens, ids = _distinct_tokens(corpus, labels)
        tokens = [all_tokens[ids[word]] for word in words]
        best, distributions = self._best(tokens), self._distributions(tokens)
        lists = []
        for token in tokens:
            # The best edit script chooses the lemma, so a sum of several others may not outrank it.
            first, top = best[token]
            others = [
                Analysis({LEMMA: lemma}, min(probability, top))
                for lemma, probability in distributions[token]
                if lemma != first
            ]
            others.sort(key=lambda analysis: -analysis.confidence)
            lists.append([Analysis({LEMMA: first}, top), *others][:MAX_ALTERNATIVES])
        return lists

    def state(self) -> State:
        counts = [[*token, lemma, count] for (token, lemma), count in self._counts.items()]
        return {"counts": counts, "ranker": self._ranker.state()}

    @classmethod
    def from_state(cls, state: State) -> Self:
        counts = {
            ((word, label, shape), lemma): n for word, label, shape, lemma, n in state["counts"]
        }
        return cls(Counter(counts), Ranker.from_state(state["ranker"]))

    def _best(self, tokens: Sequence[Token]) -> dict[Token, Guess]:
        """Return the best lemma of each token. For unknown words, this makes no other lemma."""
        words = list(map(itemgetter(0), tokens))
        lengths = np.fromiter(map(len, words), np.int64)
        is_known = np.fromiter(map(self._seen.__contains__, fold(words)), np.bool_)
        is_known |= (lengths == 0) | (lengths > MAX_LETTERS)
        known, unknown = (list(compress(tokens, mask.tolist())) for mask in (is_known, ~is_known))
        best = {token: options[0] for token, options in self._distributions(known).items()}
        lowered = _as_words(unknown)
        lemmas, confidences = self._ranker.best(lowered)
        for index in self._casing.may_need_capitals(lowered.shapes, lemmas):
            word, label, shape = unknown[index]
            lemmas[index], certainty = self._casing.spell(
                word, shape, main_tag(label), lemmas[index]
            )
            confidences[index] *= certainty
        best.update(zip(unknown, zip(lemmas, confidences, strict=True), strict=True))
        return best

    def _distributions(self, tokens: Sequence[Token]) -> dict[Token, list[Guess]]:
        """Return the likeliest lemmas of each token, the best first."""
        folded = fold([token[0] for token in tokens])
        rows = {token: self._seen.get(word, ()) for token, word in zip(tokens, folded, strict=True)}
        # The ranker is needed only if the gold does not have the word with this main tag.
        to_rank = [
            token
            for token, seen in rows.items()
            if 0 < len(token[0]) <= MAX_LETTERS
            and main_tag(token[1]) not in map(itemgetter(0), seen)
        ]
        ranked = dict(zip(to_rank, self._ranker.distributions(_as_words(to_rank)), strict=True))
        result = {}
        for token, seen in rows.items():
            word, label, shape = token
            tag = main_tag(label)
            lemmas = _smoothed(seen, tag, label, ranked.get(token, {}))
            options = []
            for lemma in sorted(lemmas, key=lemmas.__getitem__, reverse=True)[:MAX_ALTERNATIVES]:
                spelling, case_probability = self._casing.spell(word, shape, tag, lemma)
                options.append((spelling, lemmas[lemma] * case_probability))
            result[token] = options or [(word, 1.0)]
        return result

    @cached_property
    def _seen(self) -> dict[str, list[tuple[str, str, str, int]]]:
        """For each folded word of the gold: its main tags, labels, lower-case lemmas and counts."""
        tokens, lemmas = zip(*self._counts, strict=True)
        words, labels, _ = zip(*tokens, strict=True)
        seen = defaultdict(list)
        for word, label, lemma, count in zip(
            fold(words), labels, lower(lemmas), self._counts.values(), strict=True
        ):
            seen[word].append((main_tag(label), label, lemma, count))
        return dict(seen)

    @cached_property
    def _casing(self) -> Casing:
        tokens, lemmas = zip(*self._counts, strict=True)
        words, labels, shapes = zip(*tokens, strict=True)
        return Casing(zip(words, shapes, map(main_tag, labels), lemmas, lower(lemmas), strict=True))


def _distinct_tokens(corpus: Corpus, labels: Layer) -> tuple[list[Token], Array]:
    """Return the distinct tokens of a corpus, and for each word the index of its token."""
    sizes = len(corpus.forms.values) or 1, len(labels.values) or 1, len(SHAPES)
    codes = np.ravel_multi_index((corpus.forms.ids, labels.ids, shapes_of(corpus)), sizes)
    distinct, ids = _numbered(codes)
    forms, label_ids, shapes = (
        column.astype(np.int32) for column in np.unravel_index(distinct, sizes)
    )
    columns = Layer(corpus.forms.values, forms), Layer(labels.values, label_ids), shapes
    return list(zip(*(column.tolist() for column in columns), strict=True)), ids


def _numbered(codes: Array) -> tuple[Array, Array]:
    """The same as ``np.unique`` with its inverse. Sorting is several times quicker than argsort."""
    if int(codes.max(initial=0)) * len(codes) >= 2**62:
        return np.unique(codes, return_inverse=True)
    ascending, words = np.divmod(np.sort(codes * len(codes) + np.arange(len(codes))), len(codes))
    is_first = np.diff(ascending, prepend=-1) > 0
    ids = np.empty(len(codes), np.int64)
    ids[words] = np.cumsum(is_first) - 1
    return ascending[is_first], ids


def _smoothed(
    seen: Sequence[tuple[str, str, str, int]], tag: str, label: str, ranked: dict[str, float]
) -> dict[str, float]:
    """Estimate the probabilities of a word's lemmas, by Dirichlet smoothing in three steps.

    The ranker's estimate is refined by all the word's counts, then by those with its main tag, and
    then by those with its label.
    """
    probabilities = ranked
    for rows in (
        seen,
        [row for row in seen if row[0] == tag],
        [row for row in seen if row[1] == label],
    ):
        if rows:
            weight = BACKOFF if probabilities else UNSEEN
            total = weight + sum(row[3] for row in rows)
            probabilities = {
                lemma: value * weight / total for lemma, value in probabilities.items()
            }
            for _, _, lemma, count in rows:
                probabilities[lemma] = probabilities.get(lemma, 0) + count / total
    return probabilities


def _as_words(tokens: Sequence[Token]) -> Words:
    words, labels, shapes = (list(map(itemgetter(column), tokens)) for column in range(3))
    return Words(lower(words), Layer.of(labels), np.array(shapes, np.int64))


def _text_words(data: AnalysisData) -> list[str]:
    if not data.text:
        return []
    words = data.text.forms.recode(lower(data.text.forms.values)).compact()
    frequent = np.argsort(-words.counts(), kind="stable")[:MAX_TEXT_WORDS]
    return [words.values[word] for word in frequent.tolist()]


def _headwords(data: AnalysisData) -> list[tuple[str, str]]:
    """The words of the lexicon and the dictionaries with their tags, without the affixes."""
    entries = [(entry.word, entry.tag) for entry in data.lexicon or ()]
    entries += ((sense.headword or sense.form, sense.category) for sense in data.senses)
    entries = [(word, tag) for word, tag in entries if word and word == word.strip(BOUNDARIES)]
    words = lower([word for word, _ in entries])
    return list(dict.fromkeys(zip(words, (tag for _, tag in entries), strict=True)))
