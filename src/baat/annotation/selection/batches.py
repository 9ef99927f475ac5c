"""Pool-based active learning: choosing the next batch of sentences or texts to annotate."""

from dataclasses import asdict, astuple, dataclass, replace
from itertools import groupby
from typing import overload

import numpy as np

from baat.annotation.selection import ranking
from baat.annotation.selection.rounds import Round, report_round
from baat.annotation.tagged import tagged_corpora, unspaced_texts
from baat.array_types import Array
from baat.corpus import Corpus, offsets_of
from baat.corpus.word_types import word_types
from baat.errors import InputError
from baat.formats.arguments import Abbreviations, CorpusLike, Letters, items_of, tokeniser_of
from baat.formats.divisions import files_of, texts_of, with_origins
from baat.formats.reading import in_language
from baat.messages import Message, Technical
from baat.reporting import Report, Result, Table, Text, html_table
from baat.reporting.blocks import Block
from baat.reporting.plurals import counted
from baat.storage import PathLike
from baat.tagging import Tagger, tagger_of
from baat.text import Tokeniser

METHODS = ("gain", "ratio", "random")
UNITS = ("sentence", "text")
NOVELTY = 0.05  # The uncertainty that is added to a word which no person has tagged.


@dataclass(frozen=True)
class Choice:
    """A sentence or a text that was chosen."""

    text: str
    sentence: int | None
    """Its number in that text, from 1. It is ``None`` if the whole text was chosen."""
    words: int
    types: int
    score: float


@dataclass(frozen=True)
class Batch(Result):
    """What to annotate next. ``baat.write(batch.corpus, path)`` writes the sentences."""

    corpus: Corpus
    """The chosen sentences, best first. If there was a model, they have tags and confidences."""
    indices: list[int]
    """The index of each chosen sentence in the text that was given."""
    method: str
    unit: str
    words: int
    types: int
    unknown: int
    """How many words are neither in the model's training data nor in the gold."""
    unknown_types: int
    left_out: int
    """How many sentences were not considered, because they are gold already or are repeats."""
    choices: list[Choice]

    def __repr__(self) -> str:
        return f"<Batch: {counted(len(self.choices), self.unit)}, {counted(self.words, 'word')}>"

    def report(self) -> Report:
        summary = (
            f"Chose {counted(len(self.choices), self.unit)} by {self.method}: "
            f"{counted(self.words, 'word')} of {counted(self.types, 'type')}. "
            f"Unknown to the model and the gold: {counted(self.unknown, 'word')} "
            f"of {counted(self.unknown_types, 'type')}."
        )
        if self.left_out:
            summary += f"\nLeft out as gold or repeated: {counted(self.left_out, 'sentence')}."
        blocks: list[Block] = [Text(summary)]
        if self.unit == "text":
            blocks.append(self._table_of_texts())
        else:
            sentences = [("sentence",), *((text,) for text in self.corpus.texts())]
            blocks.append(html_table("Best first", sentences))
        data = {name: value for name, value in vars(self).items() if name != "corpus"}
        data["choices"] = [asdict(choice) for choice in self.choices]
        rows = [("text", "sentence", "words", "types", "score"), *map(astuple, self.choices)]
        return Report("The next batch to annotate", blocks, data, rows)

    def _table_of_texts(self) -> Table:
        rows = [
            [text.text, f"{text.types:,}", f"{text.words:,}", f"{text.types / text.words:.2f}"]
            for text in self.choices
        ]
        return Table("Best first", ["text", "types", "words", "ratio"], rows)


@overload
def select(
    *, model: Tagger | PathLike, corrected: CorpusLike, encoding: str | None = ...
) -> Round: ...


@overload
def select(
    text: CorpusLike,
    words: int = ...,
    *,
    model: Tagger | PathLike | None = ...,
    gold: CorpusLike = ...,
    method: str = ...,
    unit: str | None = ...,
    tokeniser: Tokeniser | None = ...,
    pretokenized: bool = ...,
    letters: Letters = ...,
    abbreviations: Abbreviations = ...,
    encoding: str | None = ...,
    language: str | None = ...,
    seed: int = ...,
) -> Batch: ...


def select(
    text: CorpusLike = (),
    words: int = 1000,
    *,
    model: Tagger | PathLike | None = None,
    gold: CorpusLike = (),
    method: str = "gain",
    unit: str | None = None,
    corrected: CorpusLike = (),
    tokeniser: Tokeniser | None = None,
    pretokenized: bool = False,
    letters: Letters = (),
    abbreviations: Abbreviations = (),
    encoding: str | None = None,
    language: str | None = None,
    seed: int = 0,
) -> Batch | Round:
    """Choose the sentences or texts to annotate next, or report on a corrected batch.

    Args:
        text: The raw text to choose from: a corpus, a file, a folder, or a list of these.
        words: The most words that the batch may have.
        model: A tagger or its file. It guides the choice, and pre-tags the batch.
        gold: Text that is tagged already. Its sentences are not chosen again.
        method: ``gain`` prefers frequent words that the model is unsure of. ``ratio`` prefers
            a high type/token ratio. ``random`` chooses by chance.
        unit: ``sentence`` or ``text``. A text is a file, a ``# newdoc`` of CoNLL-U or a chapter
            of a Bible. The default is ``sentence``, but ``ratio`` ranks texts if there are several.
        corrected: A batch that a person has corrected. Give it with ``model`` and without
            ``text``, to learn how well the model tagged it.
        tokeniser: Divides the text into words. By default, that of the model.
        pretokenized: The text has one sentence on each line, with spaces between its words.
        abbreviations: Words to keep whole, or the path of a list of them.
        encoding, language, letters: As for baat.read.
        seed: For the method ``random``.

    Returns:
        A ``Batch``, whose ``corpus`` has the chosen sentences. With ``corrected``, a ``Round``.

    Example:
        >>> batch = baat.select("news.txt", 100, model="my.baat", gold="gold.conllu")
        >>> batch.words <= 100
        True
        >>> baat.write(batch.corpus, "to-correct.conllu")
        >>> baat.select(model="my.baat", corrected="batch.conllu")
        <Round: ...% of ... words>
    """
    if items_of(corrected):
        if model is None or items_of(text):
            raise InputError(Technical("`corrected=` needs `model=`, and no text to choose from."))
        return report_round(model, corrected, encoding=encoding)
    if not items_of(text):
        raise InputError(Technical("give text to choose from, or a `corrected=` batch."))
    _check_choice(method, METHODS)
    if unit:
        _check_choice(unit, UNITS)
    tagger = None if model is None else tagger_of(model)
    tokeniser = tokeniser_of(
        tokeniser or (tagger.tokeniser if tagger else None),
        pretokenized=pretokenized,
        letters=letters,
        abbreviations=abbreviations,
    )
    with in_language(language):
        files = list(files_of(text, tokeniser, encoding))
    annotated = Corpus.concatenate(list(tagged_corpora(gold, encoding)))
    return _choose_batch(files, annotated, tagger, words, method, unit, seed)


def _check_choice(value: str, allowed: tuple[str, ...]) -> None:
    if value not in allowed:
        message = Message(
            "cannot select by {value!r}. Choose from: {choices}.", value=value, choices=allowed
        )
        raise InputError(message)


def _choose_batch(
    files: list[Corpus],
    gold: Corpus,
    tagger: Tagger | None,
    budget: int,
    method: str,
    unit: str | None,
    seed: int,
) -> Batch:
    pool, texts = Corpus.concatenate(files), texts_of(files)
    unit = unit or ("text" if method == "ratio" and len(texts.values) > 1 else "sentence")
    pool_units = texts.ids if unit == "text" else np.arange(len(pool))
    eligible = _eligible_sentences(pool, gold, pool_units)
    if not len(eligible):
        raise InputError("there is no sentence here that is not gold already.", pool.name)

    candidates = pool.select(eligible)
    candidates.check_word_separators()
    sentence_units = np.unique(pool_units[eligible], return_inverse=True)[1]
    word_units, types = sentence_units[candidates.sentence_ids], word_types(candidates).ids
    sizes = np.bincount(word_units)
    if sizes.min() > budget:
        message = Message(
            "the shortest {unit} has {count:,} words. Allow that many or more.",
            unit=Message("text") if unit == "text" else Message("sentence"),
            count=sizes.min(),
        )
        raise InputError(message, pool.name)

    n_types = np.diff(ranking.type_counts(word_units, types).indptr)
    unknown = _unknown_words(candidates, gold, tagger)
    if method == "gain":
        uncertainty = _uncertainty(candidates, unknown, tagger)
        scores = ranking.by_gain(word_units, types, uncertainty, budget)
    elif method == "ratio":
        scores = ranking.by_score(n_types / sizes, sizes, budget)
    else:
        scores = ranking.by_score(np.random.default_rng(seed).random(len(sizes)), sizes, budget)

    unit_offsets = offsets_of(np.bincount(sentence_units))
    sentences_of_unit = np.split(np.argsort(sentence_units, kind="stable"), unit_offsets[1:-1])
    text_starts = np.unique(texts.ids, return_index=True)[1]
    choices = []
    for chosen, score in scores.items():
        first = int(eligible[sentences_of_unit[chosen][0]])
        number = None if unit == "text" else first - int(text_starts[texts.ids[first]]) + 1
        size, distinct = int(sizes[chosen]), int(n_types[chosen])
        choices.append(Choice(texts[first], number, size, distinct, score))

    sentences = np.concatenate([sentences_of_unit[chosen] for chosen in scores])
    words, indices = candidates.words_of(sentences), eligible[sentences].tolist()
    corpus = with_origins(candidates.select(sentences), indices, files)
    return Batch(
        corpus=_pretagged(corpus, tagger) if tagger else corpus,
        indices=indices,
        method=method,
        unit=unit,
        words=corpus.size,
        types=len(np.unique(types[words])),
        unknown=int(unknown[words].sum()),
        unknown_types=len(np.unique(types[words][unknown[words]])),
        left_out=int(np.count_nonzero(pool.lengths)) - len(eligible),
        choices=choices,
    )


def _pretagged(corpus: Corpus, tagger: Tagger) -> Corpus:
    """Add only the tags that the tagger has learned.

    The annotator checks only those. A guessed lemma would come back as gold, and so would the UPOS
    that the tagset gave to a wrong tag.
    """
    tagged = tagger.tag(corpus, confidence=True, analyse=False)
    implied = set(tagged.predicted) - {*tagger.layers, *corpus.predicted}
    layers = {name: layer for name, layer in tagged.layers.items() if name not in implied}
    predicted = tuple(name for name in tagged.predicted if name not in implied)
    return replace(tagged, layers=layers, predicted=predicted)


def _eligible_sentences(pool: Corpus, gold: Corpus, units: Array) -> Array:
    """The sentences that are not in the gold, even with another tokenisation.

    A unit is left out if it only repeats earlier sentences. A text that has something new keeps
    its repeated sentences, so that the annotator can read it as a whole.
    """
    in_gold, texts = {""}.union(*unspaced_texts(gold)), unspaced_texts(pool)
    seen, eligible = set(in_gold), []
    for _, unit in groupby(range(len(pool)), units.tolist().__getitem__):
        sentences = [sentence for sentence in unit if in_gold.isdisjoint(texts[sentence])]
        if any(seen.isdisjoint(texts[sentence]) for sentence in sentences):
            eligible += sentences
            seen.update(*(texts[sentence] for sentence in sentences))
    return np.array(eligible, np.int64)


def _unknown_words(corpus: Corpus, gold: Corpus, tagger: Tagger | None) -> Array:
    """Which words no person has tagged. Tags that were projected from a Bible do not count."""
    known = set(word_types(gold).values)
    if tagger and tagger.provenance.get("made by") != "bootstrap":
        known.update(tagger.vocabulary)
    return ~word_types(corpus).where(known.__contains__)


def _uncertainty(corpus: Corpus, unknown: Array, tagger: Tagger | None) -> Array:
    """For each word, 1 minus the tagger's confidence, and a little more if the word is unknown."""
    if not tagger:
        return NOVELTY * (unknown + 0.05)
    confidence = tagger.tag(corpus, confidence=True, analyse=False).confidence
    assert confidence is not None
    return (1 - confidence).clip(1e-6) + NOVELTY * unknown
