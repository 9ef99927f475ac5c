"""Annotation error detection: finding the tags in gold data that are probably wrong.

Two methods are combined. In cross-validation, each word is tagged by a CRF that was trained without
its sentence. In the search for variation n-grams, each word is compared with the other places
where the same word has the same two neighbours.
"""

from dataclasses import asdict, dataclass
from typing import NamedTuple

import numpy as np

from baat.annotation.tagged import Location, read_groups
from baat.array_types import Array
from baat.corpus import Corpus, Layer
from baat.corpus.tagsets.inference import check_plausible
from baat.corpus.word_types import word_types
from baat.errors import InputError
from baat.evaluation.comparison.splits import Split, cross_validation
from baat.formats.arguments import CorpusLike, TagsetLike
from baat.formats.corrections.sheets import PLACE_COLUMNS
from baat.formats.tables.writing import Cell
from baat.progress import track
from baat.reporting import Report, Result, Text
from baat.reporting.plurals import counted
from baat.tagging import Crf
from baat.tagging.crf.linear_chain import Schedule
from baat.threads import in_threads

FOLDS = 5
SCHEDULE = Schedule(epochs=6)
PROBABILITY_FLOOR = 1e-4  # Differences between smaller probabilities are not reliable.
WORD_WEIGHT, CONTEXT_WEIGHT = 0.5, 1.0
PSEUDO_COUNT = 0.5


@dataclass(frozen=True)
class Suspect:
    """A word whose tag is probably wrong."""

    index: int
    """The index of the word among all the words that were given."""
    place: Location
    tag: str
    suggestion: str
    score: float
    """How strongly the evidence favours the suggestion over the tag. It is not a probability."""
    probability: float
    """The probability of the suggestion, from a tagger that was trained without this sentence."""
    rivals: int
    """How often the word has the suggested tag between the same two neighbours."""
    allies: int
    """How often it has its present tag between them, in other places."""
    rival: Location | None
    """One of the places that ``rivals`` counts."""
    reason: str

    def text(self) -> str:
        change = f"{self.place.where}: {self.tag} -> {self.suggestion}"
        return "\n  ".join([change, self.place.context, self.reason])


@dataclass(frozen=True)
class Audit(Result):
    """The words whose tags are probably wrong, the most likely error first."""

    words: int
    found: int
    """How many suspects there are. ``suspects`` may have only the first of them."""
    suspects: list[Suspect]
    level: str = ""
    """The layer or level whose tags were checked."""

    def __repr__(self) -> str:
        return f"<Audit: {self.found:,} of {counted(self.words, 'word')} in doubt>"

    def summary(self) -> str:
        return f"In doubt: {self.found:,} of {counted(self.words, 'word')}."

    def report(self, advice: str = "a larger `top` gives more") -> Report:
        """The ``advice`` is shown if some suspects are not listed."""
        summary = self.summary()
        if 0 < len(self.suspects) < self.found:
            summary += f" These are the first {len(self.suspects):,}; {advice}."
        blocks = [*(Text(suspect.text()) for suspect in self.suspects), Text(summary)]
        return Report("Likely errors", blocks, asdict(self), self.rows())

    def rows(self) -> list[list[Cell]]:
        """The suspects as a correction sheet. A person writes the right tag under ``tag``."""
        rows: list[list[Cell]] = [
            [*PLACE_COLUMNS, "guess", "tag", "score", "reason", "line", "level"]
        ]
        for suspect in self.suspects:
            row = [*suspect.place.cells(suspect.tag), suspect.suggestion, ""]
            row += [round(suspect.score, 1), suspect.reason, suspect.place.line or "", self.level]
            rows.append(row)
        return rows


class _TagCounts:
    """How often each tag occurs in each group of words. Words with the same key are a group.

    Each method takes or returns an array with one value for each word.
    """

    def __init__(self, keys: Array, tags: Array) -> None:
        self.tags = tags
        self.n_tags = int(tags.max()) + 1
        self.groups = np.unique(keys, return_inverse=True)[1].astype(np.int64)
        # A pair of a group and a tag is stored as one number, so that it can be sorted.
        self.pairs, self.first_words, self.counts = np.unique(
            self._pairs(tags), return_index=True, return_counts=True
        )
        self.others_with_own_tag = self.count(tags) - 1

    def count(self, tags: Array) -> Array:
        """How many words in the group of each word have the tag that is given for it."""
        index = self._search(tags)
        return np.where(self.pairs[index] == self._pairs(tags), self.counts[index], 0)

    def example(self, tags: Array) -> Array:
        """The first of the words that ``count`` counts. It has no meaning if the count is 0."""
        return self.first_words[self._search(tags)]

    def log_odds(self, tags: Array) -> Array:
        """Of the given tag against the word's own tag, in the rest of its group."""
        return np.log((self.count(tags) + PSEUDO_COUNT) / (self.others_with_own_tag + PSEUDO_COUNT))

    def commonest_other_tag(self) -> Array:
        """The group's commonest tag that is not the word's own, or its own if there is no other."""
        ranked = self.pairs[np.lexsort((-self.counts, self.pairs // self.n_tags))]
        groups, tags = np.divmod(ranked, self.n_tags)
        first = np.searchsorted(groups, self.groups)
        second = np.minimum(first + 1, np.searchsorted(groups, self.groups, "right") - 1)
        return np.where(tags[first] == self.tags, tags[second], tags[first])

    def _pairs(self, tags: Array) -> Array:
        return self.groups * self.n_tags + tags

    def _search(self, tags: Array) -> Array:
        return np.searchsorted(self.pairs, self._pairs(tags)) % len(self.pairs)


class _Predictions(NamedTuple):
    """What cross-validation says about each tagged word."""

    other_tag: Array
    """The likeliest tag that is not the word's own."""
    other_probability: Array
    own_probability: Array
    context_probability: Array
    """The probability of the tag that the word's context suggests."""


def audit(
    gold: CorpusLike,
    *,
    top: int | None = None,
    tagset: TagsetLike = None,
    level: str | None = None,
    encoding: str | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Audit:
    """Find the words in tagged text whose tags are probably wrong.

    Args:
        gold: The tagged text: a corpus, a file, a folder, or a list of these.
        top: How many suspects to list. By default, all of them.
        tagset: Allow only these tags: a tagset, its file, or the name of a built-in one.
        level: Which tags to check: upos, xpos, feats, universal, or a level of the tagset.
        encoding: As for baat.read.
        seed: For the folds of the cross-validation, and for training.
        threads: How many cores to use. The result is the same.

    Returns:
        The suspects, the most likely error first. ``baat.write(result, "to-check.xlsx")``
        writes them as a sheet to fill in, which ``baat.convert`` takes as ``corrections``.

    Example:
        >>> words = [["la", "maison", "brûle"]] * 4
        >>> tags = [["DET", "NOUN", "VERB"]] * 3 + [["DET", "VERB", "VERB"]]
        >>> suspect = baat.audit(baat.Corpus.from_sentences(words, tags)).suspects[0]
        >>> suspect.place.context, suspect.tag, suspect.suggestion
        ('la [maison] brûle', 'VERB', 'NOUN')
    """
    [files] = read_groups([gold], tagset, level, encoding)
    check_plausible(files.corpus, files.tags)
    words = np.flatnonzero(files.tags.where(bool))  # The arrays below have a value for each.
    tags = files.tags.take(words).compact()
    corpus = Corpus(files.corpus.forms, files.corpus.offsets).with_tags(files.tags)
    by_word, by_context = _count_tags(corpus, words, tags)
    context_tag = by_context.commonest_other_tag()
    predicted = _cross_validate(corpus, words, tags, context_tag, seed, threads)

    def evidence_for(other_tag: Array, probability: Array) -> Array:
        odds = (probability + PROBABILITY_FLOOR) / (predicted.own_probability + PROBABILITY_FLOOR)
        return (
            np.log(odds)
            + WORD_WEIGHT * by_word.log_odds(other_tag)
            + CONTEXT_WEIGHT * by_context.log_odds(other_tag)
        )

    # Each method suggests a tag. If both disagree with the gold, the stronger evidence wins.
    tagger_score = evidence_for(predicted.other_tag, predicted.other_probability)
    context_score = evidence_for(context_tag, predicted.context_probability)
    tagger_disagrees = predicted.other_probability > predicted.own_probability
    context_disagrees = (context_tag != tags.ids) & (
        by_context.count(context_tag) > by_context.others_with_own_tag
    )
    use_tagger = tagger_disagrees & ~(context_disagrees & (context_score > tagger_score))
    suggested = np.where(use_tagger, predicted.other_tag, context_tag)
    score = np.where(use_tagger, tagger_score, context_score)
    probability = np.where(use_tagger, predicted.other_probability, predicted.context_probability)
    context_counts, examples = by_context.count(suggested), by_context.example(suggested)
    word_counts = by_word.count(suggested)

    def suspect(word: int) -> Suspect:
        tag, suggestion = tags[word], tags.values[suggested[word]]
        rivals, allies = int(context_counts[word]), int(by_context.others_with_own_tag[word])
        rival = files.locate(words[examples[word]]) if rivals else None
        reasons = []
        if probability[word] > predicted.own_probability[word]:
            reasons.append(
                f"a tagger trained on the rest says {suggestion} ({probability[word]:.0%})"
            )
        if rival:
            counts = f"{rivals} {suggestion}, {allies} {tag}"
            reasons.append(f"same neighbours elsewhere: {counts} (see {rival.where})")
        elif word_counts[word] or by_word.others_with_own_tag[word]:
            counts = f"{word_counts[word]} {suggestion}, {by_word.others_with_own_tag[word]} {tag}"
            reasons.append(f"same word elsewhere: {counts}")
        return Suspect(
            index=int(words[word]),
            place=files.locate(words[word]),
            tag=tag,
            suggestion=suggestion,
            score=float(score[word]),
            probability=float(probability[word]),
            rivals=rivals,
            allies=allies,
            rival=rival,
            reason="; ".join(reasons),
        )

    suspected = np.flatnonzero(context_disagrees | (use_tagger & (score > 0)))
    ranked = suspected[np.argsort(-score[suspected], kind="stable")]
    suspects = [suspect(word) for word in ranked[:top].tolist()]
    return Audit(len(words), len(ranked), suspects, files.level)


def _count_tags(corpus: Corpus, words: Array, tags: Layer) -> tuple[_TagCounts, _TagCounts]:
    """Count the tags of ``words`` by word type, and by word type with its two neighbours."""
    types = word_types(corpus).ids.astype(np.int64) + 1  # 0 stands for the edge of a sentence.
    starts_sentence = np.diff(corpus.sentence_ids, prepend=-1) > 0
    before = np.where(starts_sentence, 0, np.roll(types, 1))[words]
    after = np.roll(np.where(starts_sentence, 0, types), -1)[words]
    n_types = len(corpus.forms.values) + 1
    # The bigrams are numbered first, so that the key of a trigram fits in 64 bits.
    bigrams = np.unique(types[words] * n_types + before, return_inverse=True)[1].astype(np.int64)
    return _TagCounts(types[words], tags.ids), _TagCounts(bigrams * n_types + after, tags.ids)


def _cross_validate(
    corpus: Corpus, words: Array, tags: Layer, context_tag: Array, seed: int, threads: int | None
) -> _Predictions:
    """Tag each of ``words`` with a CRF that was trained on the other folds."""
    sentences = np.unique(corpus.sentence_ids[words])
    if len(sentences) < 2:
        raise InputError("an audit needs two tagged sentences or more, and does best on hundreds.")
    index_in_words = np.full(corpus.size, -1)  # It stays -1 for a word without a tag.
    index_in_words[words] = np.arange(len(words))
    result = _Predictions(np.zeros(len(words), np.int64), *np.zeros((3, len(words))))

    def predict_fold(split: Split) -> None:
        train, test = sentences[split.train], sentences[split.test]
        tagger = Crf(seed=seed, schedule=SCHEDULE).fit(corpus.select(train))
        columns = Layer.of(tagger.tags).index_in(tags.values)
        cells = corpus.lengths[test].sum() * len(tags.values)
        for batch in np.array_split(test, min(len(test), 1 + cells // tagger.batch_cells)):
            indices = index_in_words[corpus.words_of(batch)]
            is_tagged = indices >= 0
            indices = indices[is_tagged]
            table = np.zeros((len(indices), len(tags.values)), np.float32)  # (word, tag)
            table[:, columns] = tagger.probabilities(corpus.select(batch), threads=1)[is_tagged]
            rows = np.arange(len(indices))
            result.own_probability[indices] = table[rows, tags.ids[indices]]
            result.context_probability[indices] = table[rows, context_tag[indices]]
            table[rows, tags.ids[indices]] = 0
            result.other_tag[indices] = table.argmax(axis=1)
            result.other_probability[indices] = table.max(axis=1)

    # The folds are shuffled, so that every tagger sees the names and topics of every passage.
    splits = cross_validation(len(sentences), min(FOLDS, len(sentences)), seed)
    list(track(in_threads(predict_fold, splits, threads), "Auditing", len(splits)))
    return result
