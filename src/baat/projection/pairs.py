"""Projection through any sentence pairs, from the side that a tagger can read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from baat.alignment import Side, align, tokenised
from baat.alignment.direction import straightened
from baat.corpus import Bitext, Corpus
from baat.corpus.word_types import word_types
from baat.errors import InputError
from baat.jit import Array
from baat.messages import Message, Technical
from baat.projection.glosses import GlossIndex
from baat.projection.shares import summed
from baat.projection.source import probabilities_over
from baat.projection.votes import Votes, cast
from baat.tagging import Tagger
from baat.text import Tokeniser, has_letters

FEWEST_PAIRS = 20
BIBLE_SAY = 10  # The most occurrences in the Bible that count against one in the pairs.
SAMPLE = 300  # Pairs that are looked at to tell the languages.
OWN = "own"
"""The name of the language of a user's tagger."""
KNOWN, KNOWN_TO_OWN, MARGIN = 0.55, 0.4, 0.15
"""A tagger's language is the side of whose words it knows this share, and clearly the most.

The French tagger knows 0.8 of French and 0.42 of Spanish. A user's may have learned from little.
"""


@dataclass(frozen=True, eq=False)
class Pairs:
    """Sentence ``s`` of ``source``, which ``tagger`` reads, translates that of ``target``."""

    language: str
    tagger: Tagger
    source: Corpus
    target: Corpus

    @classmethod
    def of(cls, bitext: Bitext, taggers: Mapping[str, Tagger], tokeniser: Tokeniser) -> "Pairs":
        """With whichever of ``taggers`` knows one of the two sides."""
        bitext = _distinct(straightened(bitext.complete()))
        if len(bitext) < FEWEST_PAIRS:
            cause = Message(
                "only {count} sentences have a translation, not counting repeats.",
                count=len(bitext),
            )
            raise InputError(cause + Message("Give some hundreds at least."), bitext.name)
        language, side = _recognised(bitext, taggers)
        tagger = taggers[language]
        source = Corpus.from_lines((bitext.source, bitext.target)[side], tagger.tokeniser)
        target = tokenised(bitext, tokeniser)[1 - side]
        if 10 * target.forms.where(has_letters).sum() < target.size:
            cause = Message(
                "one side has hardly any words. Give sentences with their translations."
            )
            raise InputError(cause, bitext.name)
        return cls(language, tagger, source, target)

    def votes(self, tags: Sequence[str], threads: int | None) -> Votes:
        links = align(Side.of(self.source), Side.of(self.target), threads=threads)
        table = probabilities_over(tags, self.tagger, self.source, threads)
        return cast(links, np.arange(self.source.size), table, tags)

    def glosses(self) -> dict[str, str]:
        return GlossIndex.of(self.target).glosses(GlossIndex.of(self.source))


def seconded(text: Corpus, bible: Votes, pairs: Sequence[Votes]) -> Votes:
    """The votes on a text that starts with a Bible and goes on with sentence pairs.

    One source is a poor judge beside the Bible's many, so a word in the pairs also gets its mean
    votes in the Bible.
    """
    types, size = word_types(text), len(bible.direct)
    theirs, ours = types.ids[:size], types.ids[size:]
    counts = np.bincount(theirs, minlength=len(types.values))[ours, None]
    say = np.minimum(counts, BIBLE_SAY).astype(np.float32)

    def mixed(name: str, own: Array) -> Array:
        totals = summed(types.ids, np.vstack([getattr(bible, name), np.zeros_like(own)]))[ours]
        return (own + say * totals / counts.clip(1).astype(np.float32)) / (1 + say)

    own = vars(Votes.concatenate(pairs))
    return Votes.concatenate([bible, Votes(**{name: mixed(name, it) for name, it in own.items()})])


def _distinct(bitext: Bitext) -> Bitext:
    """A repeated pair teaches nothing new, yet would raise the estimate of accuracy."""
    firsts: dict[tuple[str, str], int] = {}
    for number, pair in enumerate(bitext):
        firsts.setdefault(pair[:2], number)
    return bitext.select(firsts.values())


def _recognised(bitext: Bitext, taggers: Mapping[str, Tagger]) -> tuple[str, int]:
    sample = bitext.select(range(0, len(bitext), 1 + len(bitext) // SAMPLE))
    shares = {}
    for name, tagger in taggers.items():
        for side, lines in enumerate((sample.source, sample.target)):
            text = Corpus.from_lines(lines, tagger.tokeniser)
            words = text.forms.where(has_letters)
            shares[name, side] = (tagger.knows(text) & words).sum() / max(words.sum(), 1)
    name, side = max(shares, key=shares.__getitem__)
    if name == OWN and shares[name, side] < KNOWN_TO_OWN:
        raise InputError(
            Technical(
                "neither side is in the language of `tagger=`.",
                elsewhere=Message("neither side is in the language of the tagger."),
            ),
            bitext.name,
        )
    if name != OWN and shares[name, side] < KNOWN:
        cause = Message(
            "neither side is in a language that has a tagger here ({taggers}).", taggers=taggers
        )
        raise InputError(cause + Technical("Give one with `tagger=`."), bitext.name)
    if max(shares[other, 1 - side] for other in taggers) > shares[name, side] - MARGIN:
        cause = Message(
            "both sides look like a language that has a tagger, so the direction is unclear."
        )
        if name != OWN:
            cause += Technical("Give `tagger=` for the source.")
        raise InputError(cause, bitext.name)
    return name, side
