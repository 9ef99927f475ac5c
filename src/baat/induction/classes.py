"""Clustering the words of a raw text, and training a tagger that predicts the classes."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from baat.corpus import Corpus, Layer, Tagset
from baat.corpus.word_types import usual_spellings, word_types
from baat.errors import InputError
from baat.formats import read
from baat.formats.arguments import CorpusLike, corpus_of
from baat.induction import clustering
from baat.messages import Message, Technical
from baat.reporting import Report, Result, Text
from baat.storage import PathLike
from baat.tagging import Crf, Evidence, Tagger, tagger_of
from baat.tagging.crf.linear_chain import Schedule
from baat.tagging.training import provenance, train_tagger, untrained
from baat.text import Tokeniser

METHODS = {"spelling": clustering.cluster_with_spelling, "brown": clustering.brown}
MAX_CLASSES = 200
# A text must have this many tokens and types for each class that is asked for.
MIN_WORDS_PER_CLASS = 40
MIN_TYPES_PER_CLASS = 3
LISTED_WORDS = 30  # The number of example words that a model keeps for each class.
SHOWN_WORDS = 10  # The number of them that are printed.
TRAINING_WORDS = 300_000  # The CRF is trained on a sample of at most about this many words.
STEPS = 600_000  # The number of epochs is chosen so that about this many words are seen.


@dataclass(frozen=True)
class WordClass:
    """An induced class, with examples of its words."""

    name: str
    count: int
    """How many words of the text were in it."""
    words: list[str]
    """Its most frequent words, the most frequent first."""
    tag: str = ""
    """The tag that the class was named as, if any."""


class WordClasses(Result, list[WordClass]):
    """A list of classes, the commonest first."""

    text_size: int
    """How many words the text had."""

    def rows(self) -> list[Sequence[str | int]]:
        """Return the header and the rows of the sheet on which a speaker names the classes."""
        rows = [
            (word_class.name, word_class.count, " ".join(word_class.words), word_class.tag)
            for word_class in self
        ]
        return [("class", "count", "words", "tag"), *rows]

    def report(self) -> Report:
        lines = []
        for word_class in self:
            words = " ".join(word_class.words[:SHOWN_WORDS])
            lines.append(f"{word_class.name}\t{word_class.count}\t{word_class.tag or '_'}\t{words}")
        data = [asdict(word_class) for word_class in self]
        return Report("Word classes", [Text("\n".join(lines))], data, self.rows())

    def __repr__(self) -> str:
        return f"<WordClasses: {len(self)} classes>"


def check_settings(classes: int, method: str) -> None:
    """Raise an error if the method is unknown or the number of classes is out of range."""
    if method not in METHODS:
        raise InputError(
            Message(
                "there is no method {method!r}. Choose from: {choices}.",
                method=method,
                choices=METHODS,
            )
        )
    if not 2 <= classes <= MAX_CLASSES:
        raise InputError(
            Message(
                "ask for 2 to {limit} classes, not {classes}.", limit=MAX_CLASSES, classes=classes
            )
        )


def find_classes(
    corpus: Corpus, classes: int, method: str, tokeniser: Tokeniser, seed: int
) -> Tagger:
    """Cluster the words, and return a tagger that gives each word its class as XPOS.

    The classes are numbered by frequency, so C01 is the most frequent.
    """
    _check_size(corpus, classes)
    class_ids = METHODS[method](corpus, classes, seed)
    rank = np.argsort(np.argsort(-np.bincount(class_ids), kind="stable")).astype(np.int32)
    names = [f"C{number:0{len(str(classes))}}" for number in range(1, classes + 1)]
    tags = Layer(names, rank[class_ids])
    # The tagger's later texts may not be pretokenized, even if this one is.
    tokeniser = replace(tokeniser, pretokenized=False)
    record = provenance(
        "induce", corpus, seed=seed, method=method, classes=_describe_classes(corpus, tags)
    )
    if method == "brown":
        # A Brown class depends only on the word type, so a table of words is enough.
        weights = np.ones(corpus.size, np.float32)
        evidence = Evidence(corpus, names, ("xpos",), np.arange(corpus.size), tags.ids, weights)
        return train_tagger(untrained("baseline"), evidence, tokeniser=tokeniser, provenance=record)
    return train_crf(corpus, tags, "xpos", seed, tokeniser=tokeniser, record=record)


def word_classes(tagger: Tagger | PathLike, names: Mapping[str, str] | None = None) -> WordClasses:
    """The classes of a tagger made by ``induce``, with the tags that ``names`` gives to them."""
    tagger = tagger_of(tagger)
    names = names or {}
    if not tagger.induced:
        raise InputError(
            Message("this model has no word classes.") + Technical("Make one with `baat.induce`.")
        )
    classes = WordClasses(
        WordClass(name, count, words, names.get(name, ""))
        for name, count, words in tagger.provenance["classes"]
    )
    classes.text_size = tagger.provenance["words"]
    return classes


def raw_text(text: CorpusLike, tokeniser: Tokeniser, encoding: str | None = None) -> Corpus:
    """Read a text and keep only its words, so that any tags in it cannot be used."""
    corpus = corpus_of(text, partial(read, tokeniser=tokeniser, encoding=encoding))
    corpus.check_word_separators()
    return Corpus(corpus.forms.compact(), corpus.offsets, name=corpus.name)


def train_crf(
    corpus: Corpus,
    tags: Layer,
    layer: str,
    seed: int,
    *,
    tokeniser: Tokeniser,
    record: Mapping[str, Any],
    tagset: Tagset | None = None,
) -> Tagger:
    """Train a CRF on these tags, so that it can also tag new words by context and spelling.

    It is trained on a random sample of the sentences. Words with an empty tag are not learned from.
    """
    order = np.random.default_rng(seed).permutation(len(corpus))
    in_sample = np.zeros(len(corpus), np.bool_)
    words_before = np.cumsum(corpus.lengths[order]) - corpus.lengths[order]
    in_sample[order[words_before < TRAINING_WORDS]] = True
    tags = tags.take(corpus.words_of(np.flatnonzero(in_sample)))
    words = np.flatnonzero(tags.where(bool))
    names = sorted(filter(None, tags.values))
    labels = tags.index_in(names)[words]
    weights = np.ones(len(words), np.float32)
    evidence = Evidence(corpus.select(in_sample), names, (layer,), words, labels, weights)
    schedule = Schedule(epochs=min(6, max(1, STEPS // len(tags))), word_dropout=0.1)
    return train_tagger(
        Crf(seed=seed, schedule=schedule),
        evidence,
        text=corpus.select(~in_sample),
        tagset=tagset,
        tokeniser=tokeniser,
        provenance=record,
    )


def _check_size(corpus: Corpus, classes: int) -> None:
    """Raise an error if the text is too small for this number of classes."""
    types = len(word_types(corpus).values)
    max_classes = min(corpus.size // MIN_WORDS_PER_CLASS, types // MIN_TYPES_PER_CLASS)
    if max_classes < classes:
        message = Message(
            "this text is too small to learn {classes} classes from. "
            "It has {words:,} words ({types:,} different), and at least {least_words:,} "
            "({least_types:,} different) are needed.",
            classes=classes,
            words=corpus.size,
            types=types,
            least_words=classes * MIN_WORDS_PER_CLASS,
            least_types=classes * MIN_TYPES_PER_CLASS,
        )
        advice = Message("Give more text.")
        if max_classes > 1:  # Only a command lets its user choose the number of classes.
            advice = Technical(
                "Give more text, or ask for {most} classes or fewer.",
                elsewhere=advice,
                most=max_classes,
            )
        raise InputError(message + advice, corpus.name)


def _describe_classes(corpus: Corpus, tags: Layer) -> list[list[object]]:
    """Return for each class its name, its number of tokens, and its most frequent words."""
    types = word_types(corpus)
    rows = []
    for number, name in enumerate(tags.values):
        inside = tags.ids == number
        members = types.take(inside).compact()
        spellings = usual_spellings(corpus.forms.take(inside), members)
        commonest = np.argsort(-members.counts(), kind="stable")[:LISTED_WORDS]
        rows.append([name, len(members), [spellings[word] for word in commonest]])
    return rows
