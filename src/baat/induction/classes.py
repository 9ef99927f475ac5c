"""Word classes from raw text, as a tagger."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from baat.corpus import Corpus, Layer, Tagset
from baat.corpus.word_types import usual_spellings, word_types
from baat.errors import InputError
from baat.formats import read
from baat.formats.arguments import Given, corpus_of
from baat.induction import clustering
from baat.messages import Message, Technical
from baat.reporting import Report, Result, Text
from baat.storage import PathLike
from baat.tagging import Crf, Evidence, Tagger, tagger_of
from baat.tagging.crf.linear_chain import Schedule
from baat.tagging.training import provenance, train_tagger, untrained
from baat.text import Tokeniser

METHODS = {"spelling": clustering.spelled, "brown": clustering.brown}
MAX_CLASSES = 200
WORDS_A_CLASS, TYPES_A_CLASS = 40, 3
LISTED_WORDS, SHOWN_WORDS = 30, 10
TRAINING_WORDS, STEPS = 300_000, 600_000  # The second is words times passes.


@dataclass(frozen=True)
class WordClass:
    name: str
    count: int
    """How many words of the text were in it."""
    words: list[str]
    """The commonest of them, in order."""
    tag: str = ""
    """The tag that the class was named as, if any."""


class WordClasses(Result, list[WordClass]):
    """A list of classes, the commonest first."""

    text_size: int
    """How many words the text had."""

    def rows(self) -> list[Sequence[str | int]]:
        """The sheet on which the classes are named, with its header."""
        rows = [(found.name, found.count, " ".join(found.words), found.tag) for found in self]
        return [("class", "count", "words", "tag"), *rows]

    def report(self) -> Report:
        lines = []
        for found in self:
            words = " ".join(found.words[:SHOWN_WORDS])
            lines.append(f"{found.name}\t{found.count}\t{found.tag or '_'}\t{words}")
        data = [asdict(found) for found in self]
        return Report("Word classes", [Text("\n".join(lines))], data, self.rows())

    def __repr__(self) -> str:
        return f"<WordClasses: {len(self)} classes>"


def check_design(classes: int, method: str) -> None:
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
    """A tagger that gives any word one of so many classes, as XPOS. C01 is the commonest."""
    _check_size(corpus, classes)
    found = METHODS[method](corpus, classes, seed)
    rank = np.argsort(np.argsort(-np.bincount(found), kind="stable")).astype(np.int32)
    names = [f"C{number:0{len(str(classes))}}" for number in range(1, classes + 1)]
    tags = Layer(names, rank[found])
    # How this text was laid out says nothing about the next.
    tokeniser = replace(tokeniser, pretokenized=False)
    record = provenance("induce", corpus, seed=seed, method=method, classes=_listed(corpus, tags))
    if method == "brown":
        everything = np.arange(corpus.size), tags.ids, np.ones(corpus.size, np.float32)
        evidence = Evidence(corpus, names, ("xpos",), *everything)
        return train_tagger(untrained("baseline"), evidence, tokeniser=tokeniser, provenance=record)
    return distilled(corpus, tags, "xpos", seed, tokeniser=tokeniser, record=record)


def word_classes(tagger: Tagger | PathLike, names: Mapping[str, str] | None = None) -> WordClasses:
    """The classes of a tagger made by ``induce``, with the tags that ``names`` gives to them."""
    tagger, names = tagger_of(tagger), names or {}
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


def raw_text(text: Given, tokeniser: Tokeniser, encoding: str | None = None) -> Corpus:
    """Only the words: any tags that came with them are never looked at."""
    corpus = corpus_of(text, partial(read, tokeniser=tokeniser, encoding=encoding))
    corpus.check_word_separators()
    return Corpus(corpus.forms.compact(), corpus.offsets, name=corpus.name)


def distilled(
    corpus: Corpus,
    tags: Layer,
    layer: str,
    seed: int,
    *,
    tokeniser: Tokeniser,
    record: Mapping[str, Any],
    tagset: Tagset | None = None,
) -> Tagger:
    """A CRF that learns these tags, and with them how to tell a tag from context and spelling."""
    order = np.random.default_rng(seed).permutation(len(corpus))
    chosen = np.zeros(len(corpus), np.bool_)
    chosen[order[np.cumsum(corpus.lengths[order]) - corpus.lengths[order] < TRAINING_WORDS]] = True
    tags = tags.take(corpus.words_of(np.flatnonzero(chosen)))
    words, names = np.flatnonzero(tags.where(bool)), sorted(filter(None, tags.values))
    labels, trust = tags.index_in(names)[words], np.ones(len(words), np.float32)
    evidence = Evidence(corpus.select(chosen), names, (layer,), words, labels, trust)
    schedule = Schedule(epochs=min(6, max(1, STEPS // len(tags))), word_dropout=0.1)
    return train_tagger(
        Crf(seed=seed, schedule=schedule),
        evidence,
        text=corpus.select(~chosen),
        tagset=tagset,
        tokeniser=tokeniser,
        provenance=record,
    )


def _check_size(corpus: Corpus, classes: int) -> None:
    types = len(word_types(corpus).values)
    most = min(corpus.size // WORDS_A_CLASS, types // TYPES_A_CLASS)
    if most < classes:
        message = Message(
            "this text is too small to learn {classes} classes from. "
            "It has {words:,} words ({types:,} different), and at least {least_words:,} "
            "({least_types:,} different) are needed.",
            classes=classes,
            words=corpus.size,
            types=types,
            least_words=classes * WORDS_A_CLASS,
            least_types=classes * TYPES_A_CLASS,
        )
        advice = Message("Give more text.")
        if most > 1:  # Only a command lets its user choose the number of classes.
            advice = Technical(
                "Give more text, or ask for {most} classes or fewer.", elsewhere=advice, most=most
            )
        raise InputError(message + advice, corpus.name)


def _listed(corpus: Corpus, tags: Layer) -> list[list[object]]:
    types, rows = word_types(corpus), []
    for number, name in enumerate(tags.values):
        inside = tags.ids == number
        members = types.take(inside).compact()
        spellings = usual_spellings(corpus.forms.take(inside), members)
        commonest = np.argsort(-members.counts(), kind="stable")[:LISTED_WORDS]
        rows.append([name, len(members), [spellings[word] for word in commonest]])
    return rows
