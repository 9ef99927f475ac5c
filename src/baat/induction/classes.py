"""Word classes from raw text, as a tagger."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from baat.corpus import Corpus, Layer
from baat.corpus.word_types import usual_spellings, word_types
from baat.errors import InputError
from baat.formats import read
from baat.formats.arguments import Given, corpus_of
from baat.induction import clustering
from baat.messages import Message, Technical
from baat.tagging import Crf, Evidence, Tagger
from baat.tagging.crf.linear_chain import Schedule
from baat.tagging.training import provenance, untrained
from baat.text import Tokeniser

METHODS = {"spelling": clustering.spelled, "brown": clustering.brown}
MAX_CLASSES = 200
WORDS_A_CLASS, TYPES_A_CLASS = 40, 3
LISTED_WORDS = 30
TRAINING_WORDS, STEPS = 300_000, 600_000  # The second is words times passes.


@dataclass(frozen=True)
class WordClass:
    name: str
    count: int
    """How many words of the text were in it."""
    words: list[str]
    """The commonest of them, in order."""


def induce(
    text: Given,
    classes: int = 50,
    *,
    method: str = "spelling",
    tokeniser: Tokeniser | None = None,
    letters: str | Sequence[str] = (),
    encoding: str | None = None,
    seed: int = 0,
) -> Tagger:
    """A tagger that gives any word one of so many classes, as XPOS. C01 is the commonest."""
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
    tokeniser = (tokeniser or Tokeniser()).including(Tokeniser(letters=letters))
    corpus = raw_text(text, tokeniser, encoding)
    _check_size(corpus, classes)
    found = METHODS[method](corpus, classes, seed)
    rank = np.argsort(np.argsort(-np.bincount(found), kind="stable")).astype(np.int32)
    names = [f"C{number:0{len(str(classes))}}" for number in range(1, classes + 1)]
    tags = Layer(names, rank[found])
    if method == "brown":
        everything = np.arange(corpus.size), tags.ids, np.ones(corpus.size, np.float32)
        tagger = untrained("baseline").fit(Evidence(corpus, names, ("xpos",), *everything))
    else:
        tagger = distilled(corpus, tags, "xpos", seed)
    # How this text was laid out says nothing about the next.
    tagger.tokeniser = replace(tokeniser, pretokenized=False)
    listed = _listed(corpus, tags)
    tagger.provenance = provenance("induce", corpus, seed=seed, method=method, classes=listed)
    return tagger


def word_classes(tagger: Tagger) -> list[WordClass]:
    """The classes of a tagger made by ``induce``, the commonest first."""
    if not tagger.induced:
        raise InputError(
            Message("this model has no word classes.") + Technical("Make one with `baat induce`.")
        )
    return [WordClass(*row) for row in tagger.provenance["classes"]]


def raw_text(text: Given, tokeniser: Tokeniser, encoding: str | None = None) -> Corpus:
    """Only the words: any tags that came with them are never looked at."""
    corpus = corpus_of(text, partial(read, tokeniser=tokeniser, encoding=encoding))
    corpus.check_word_separators()
    return Corpus(corpus.forms.compact(), corpus.offsets, name=corpus.name)


def distilled(corpus: Corpus, tags: Layer, layer: str, seed: int) -> Tagger:
    """A CRF that learns these tags, and with them how to tell a tag from context and spelling."""
    order = np.random.default_rng(seed).permutation(len(corpus))
    chosen = np.zeros(len(corpus), np.bool_)
    chosen[order[np.cumsum(corpus.lengths[order]) - corpus.lengths[order] < TRAINING_WORDS]] = True
    tags = tags.take(corpus.words_of(np.flatnonzero(chosen)))
    words, names = np.flatnonzero(tags.where(bool)), sorted(filter(None, tags.values))
    labels, trust = tags.index_in(names)[words], np.ones(len(words), np.float32)
    evidence = Evidence(corpus.select(chosen), names, (layer,), words, labels, trust)
    schedule = Schedule(epochs=min(6, max(1, STEPS // len(tags))), word_dropout=0.1)
    return Crf(seed=seed, schedule=schedule).fit(evidence, corpus.select(~chosen))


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
