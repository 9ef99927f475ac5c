"""The batch cycle: choosing what to annotate next, and reporting on a corrected batch."""

import heapq
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np
from scipy import sparse

from baat.annotation.tagged import Report, letters, tagged_parts
from baat.corpus import Corpus, offsets_of
from baat.corpus.word_types import word_types
from baat.errors import InputError, notes
from baat.evaluation import evaluate
from baat.formats.arguments import Given
from baat.formats.divisions import files_of, texts_of, with_origins
from baat.jit import Array
from baat.messages import Message
from baat.tagging import Tagger
from baat.text import Tokeniser

METHODS, UNITS = ("gain", "ratio", "random"), ("sentence", "text")

NOVELTY = 0.05  # The doubt that is added to a word which nobody has tagged.
SPREAD = 0.5  # One occurrence teaches about the others, but less than in proportion.
REPEAT = 0.3  # What a word is still worth after each time that it has been chosen.
OVERHEAD = 2  # Taking up a sentence costs as much as this many words.


@dataclass(frozen=True)
class Choice:
    text: str
    sentence: int | None
    """Its number in that text, from 1; ``None`` when the whole text was chosen."""
    words: int
    types: int
    score: float


@dataclass(frozen=True)
class Batch(Report):
    corpus: Corpus = field(repr=False)
    """The chosen sentences, best first, tagged and with confidences if there was a model."""
    indices: list[int]
    """Each one's index among all the sentences that were offered."""
    method: str
    unit: str
    words: int
    types: int
    unknown: int
    """The words that neither the model's training nor the gold had."""
    unknown_types: int
    left_out: int
    """The sentences that are gold already, or that repeat another."""
    choices: list[Choice]


@dataclass(frozen=True)
class Round(Report):
    """Every word is ``unknown``, ``mistagged`` or ``correct`` (Jaimai and Chimeddorj 2009)."""

    texts: int
    words: int
    types: int
    tags: int
    unknown: int
    unknown_types: int
    mistagged: int
    correct: int
    guessed: int
    """The unknown words that were tagged rightly all the same."""
    accuracy: float
    """Over all words, guesses included."""


def select(
    text: Given,
    words: int,
    *,
    model: Tagger | None = None,
    gold: Given = (),
    method: str = "gain",
    unit: str | None = None,
    tokeniser: Tokeniser | None = None,
    encoding: str | None = None,
    seed: int = 0,
) -> Batch:
    """The best sentences or texts to annotate next, with at most so many ``words`` in all.

    A text is a file, a ``# newdoc`` of CoNLL-U or a chapter of a Bible. The ``unit`` is by default
    the sentence, except that the type/token ratio ranks texts if there are several.
    """
    for value, allowed in (method, METHODS), (unit or UNITS[0], UNITS):
        if value not in allowed:
            raise InputError(
                Message(
                    "cannot select by {value!r}. Choose from: {choices}.",
                    value=value,
                    choices=allowed,
                )
            )
    tokeniser = tokeniser or (model.tokeniser if model else None)
    parts = list(files_of(text, tokeniser, encoding))
    pool, texts = Corpus.concatenate(parts), texts_of(parts)
    done = Corpus.concatenate(list(tagged_parts(gold, encoding)))
    unit = unit or ("text" if method == "ratio" and len(texts.values) > 1 else "sentence")
    units = texts.ids if unit == "text" else np.arange(len(pool))
    fresh = _fresh(pool, done, units)
    if not len(fresh):
        raise InputError("there is no sentence here that is not gold already.", pool.name)
    units = np.unique(units[fresh], return_inverse=True)[1]
    offered = pool.select(fresh)
    offered.check_word_separators()
    types, owners = word_types(offered), units[offered.sentence_ids]
    sizes, new = np.bincount(owners), _new(offered, done, model)
    if sizes.min() > words:
        shortest = Message("text") if unit == "text" else Message("sentence")
        message = Message(
            "the shortest {unit} has {count:,} words. Allow that many or more.",
            unit=shortest,
            count=sizes.min(),
        )
        raise InputError(message, pool.name)
    distinct = np.diff(_incidence(owners, types.ids).indptr)

    if method == "gain":
        ranking = _by_gain(owners, types.ids, _doubts(offered, new, model), words)
    else:
        rng = np.random.default_rng(seed)
        scores = distinct / sizes if method == "ratio" else rng.random(len(sizes))
        ranking = _by_score(scores, sizes, words)

    members = np.split(np.argsort(units, kind="stable"), offsets_of(np.bincount(units))[1:-1])
    choices, starts = [], np.unique(texts.ids, return_index=True)[1]
    for chosen, score in ranking.items():
        first = int(fresh[members[chosen][0]])
        number = None if unit == "text" else first - int(starts[texts.ids[first]]) + 1
        size, variety = int(sizes[chosen]), int(distinct[chosen])
        choices.append(Choice(texts[first], number, size, variety, score))
    sentences = np.concatenate([members[chosen] for chosen in ranking])
    corpus, at = offered.select(sentences), offered.words_of(sentences)
    indices = fresh[sentences].tolist()
    corpus = with_origins(corpus, indices, parts)
    return Batch(
        model.tag(corpus, confidence=True) if model else corpus,
        indices,
        method,
        unit,
        corpus.size,
        len(np.unique(types.ids[at])),
        int(new[at].sum()),
        len(np.unique(types.ids[at][new[at]])),
        int(np.count_nonzero(pool.lengths)) - len(fresh),
        choices,
    )


def report_round(model: Tagger, corrected: Given, *, encoding: str | None = None) -> Round:
    """How the model that pre-tagged a batch fared, given that batch as it was corrected."""
    parts = list(tagged_parts(corrected, encoding))
    corpus = Corpus.concatenate(parts)
    score = evaluate(model, corpus)
    tagged = corpus.tags.where(bool)
    types, known = word_types(corpus).ids[tagged], model.knows(corpus)[tagged]
    correct, guessed = (round(it.words * (it.accuracy or 0)) for it in (score.known, score.unknown))
    if known.all():
        notes.warning(
            "The model knows every word. If it has learned this batch, use the one before."
        )
    return Round(
        len(set(texts_of(parts).values)),
        score.words,
        len(np.unique(types)),
        sum(tag.words > 0 for tag in score.tags.values()),
        score.unknown.words,
        len(np.unique(types[~known])),
        score.known.words - correct,
        correct,
        guessed,
        score.accuracy,
    )


def _fresh(pool: Corpus, done: Corpus, units: Array) -> Array:
    """The sentences that are not gold, however it divides their words, in units that add to it.

    A text keeps the sentences that it repeats, so that it still reads as a text.
    """
    gold, keys = {""}.union(*letters(done)), letters(pool)
    seen, fresh = set(gold), []
    for _, unit in groupby(range(len(pool)), units.tolist().__getitem__):
        sentences = [sentence for sentence in unit if gold.isdisjoint(keys[sentence])]
        if any(seen.isdisjoint(keys[sentence]) for sentence in sentences):
            fresh += sentences
            seen.update(*(keys[sentence] for sentence in sentences))
    return np.array(fresh, np.int64)


def _new(pool: Corpus, done: Corpus, model: Tagger | None) -> Array:
    """Which words no person has tagged. What a model took from a Bible does not count."""
    taught = set(word_types(done).values)
    if model and model.provenance.get("made by") != "bootstrap":
        taught.update(model.vocabulary)
    return ~word_types(pool).where(taught.__contains__)


def _doubts(pool: Corpus, new: Array, model: Tagger | None) -> Array:
    """How much there is to learn about each word."""
    if not model:
        return NOVELTY * (new + 0.05)
    confidence = model.tag(pool, confidence=True).confidence
    assert confidence is not None
    return (1 - confidence).clip(1e-6) + NOVELTY * new


def _incidence(rows: Array, columns: Array) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)))


def _by_score(scores: Array, sizes: Array, budget: int) -> dict[int, float]:
    """Highest first, and of equals the longer, passing over those that no longer fit."""
    ranking = {}
    for unit in np.lexsort((-sizes, -scores)).tolist():
        if sizes[unit] <= budget:
            ranking[unit] = float(scores[unit])
            budget -= sizes[unit]
    return ranking


def _by_gain(owners: Array, types: Array, doubts: Array, budget: int) -> dict[int, float]:
    """Greedily cover the most doubt for each word of effort.

    A word type is worth the doubt about it in the whole pool, and less each time it is
    chosen. Gains only fall, so only the unit at the top of the heap needs scoring again.
    """
    counts = np.bincount(types).clip(1)
    worth = np.sqrt(np.bincount(types, doubts) / counts) * counts**SPREAD
    # A doubtful occurrence teaches more than one that the model is already sure of.
    covers, times = sparse.csr_array((doubts, (owners, types))), _incidence(owners, types).data
    covers.data = np.sqrt(covers.data / times) * (1 - REPEAT**times) / (1 - REPEAT)
    sizes = np.bincount(owners)
    heap = list(
        zip((-(covers @ worth) / (sizes + OVERHEAD)).tolist(), range(len(sizes)), strict=True)
    )
    heapq.heapify(heap)
    ranking = {}
    shortest = sizes.min()
    while heap and budget >= shortest:
        _, unit = heapq.heappop(heap)
        if sizes[unit] > budget:
            continue
        row = slice(covers.indptr[unit], covers.indptr[unit + 1])
        gain = float(covers.data[row] @ worth[covers.indices[row]] / (sizes[unit] + OVERHEAD))
        if heap and gain < -heap[0][0]:
            heapq.heappush(heap, (-gain, unit))
            continue
        ranking[unit] = gain
        budget -= sizes[unit]
        worth[covers.indices[row]] *= REPEAT ** times[row]
    return ranking
