"""Annotation projection through sentence pairs, from the side for which there is a tagger.

A *vote* is a weighted tag that a source word gives to a target word (see the module ``votes``).
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from baat.alignment import Links, Side, align, tokenise_pairs
from baat.alignment.direction import fix_reversed_pairs
from baat.array_types import Array
from baat.corpus import Bitext, Corpus
from baat.corpus.word_types import word_types
from baat.errors import InputError
from baat.messages import Message, Technical
from baat.projection.glosses import LinkedText
from baat.projection.matrices import sum_by_group
from baat.projection.source import tag_probabilities
from baat.projection.votes import Votes, project_tags
from baat.tagging import Tagger
from baat.text import Tokeniser, has_letters

MIN_PAIRS = 20  # A smaller bitext is rejected.
MAX_BIBLE_WEIGHT = 10  # A word's votes in the Bible weigh at most as much as this many tokens.
SAMPLE_PAIRS = 300  # The number of pairs from which the languages are identified.
USER_LANGUAGE = "own"
"""The name that is given to the language of the user's tagger."""
MIN_COVERAGE = 0.55
"""A side is in a tagger's language if the tagger knows this proportion of its words.

The French tagger knows 0.8 of the words of a French text, and 0.42 of a Spanish one.
"""
MIN_USER_COVERAGE = 0.4
"""The same for the user's tagger, which may have been trained on little text."""
MARGIN = 0.15
"""The coverage of the source side must exceed that of the target side by this much."""


@dataclass(frozen=True, eq=False)
class Pairs:
    """A tokenised bitext, with a tagger for its source side.

    Sentence ``s`` of ``source`` translates sentence ``s`` of ``target``. ``language`` is the name
    of the source language.
    """

    language: str
    tagger: Tagger
    source: Corpus
    target: Corpus

    @classmethod
    def of(cls, bitext: Bitext, taggers: Mapping[str, Tagger], tokeniser: Tokeniser) -> "Pairs":
        """Prepare a bitext. Its source is the side that one of ``taggers`` can tag."""
        bitext = _without_repeats(fix_reversed_pairs(bitext.complete()))
        if len(bitext) < MIN_PAIRS:
            cause = Message(
                "only {count} sentences have a translation, not counting repeats.",
                count=len(bitext),
            )
            raise InputError(cause + Message("Give some hundreds at least."), bitext.name)
        language, side = _identify_source(bitext, taggers)
        tagger = taggers[language]
        source = Corpus.from_lines((bitext.source, bitext.target)[side], tagger.tokeniser)
        target = tokenise_pairs(bitext, tokeniser)[1 - side]
        if 10 * target.forms.where(has_letters).sum() < target.size:
            cause = Message(
                "one side has hardly any words. Give sentences with their translations."
            )
            raise InputError(cause, bitext.name)
        return cls(language, tagger, source, target)

    def links(self, threads: int | None) -> Links:
        return align(Side.of(self.source), Side.of(self.target), threads=threads)

    def votes(self, links: Links, tags: Sequence[str], threads: int | None) -> Votes:
        """Tag the source, and project the tags onto the target."""
        probabilities = tag_probabilities(tags, self.tagger, self.source, threads)
        return project_tags(links, np.arange(self.source.size), probabilities, tags)

    def linked_text(self, links: Links) -> LinkedText:
        return LinkedText(self.target, self.source, links.target, links.source, links.confidence)


def smooth_with_bible(text: Corpus, bible: Votes, pairs: Sequence[Votes]) -> Votes:
    """Return the votes on a text that consists of a Bible followed by sentence pairs.

    The pairs have one source and the Bible has many, so the Bible's votes are more reliable. The
    votes on a word in the pairs are therefore interpolated with its mean votes in the Bible.
    """
    types = word_types(text)
    bible_size = len(bible.direct)
    bible_types, pair_types = types.ids[:bible_size], types.ids[bible_size:]
    bible_counts = np.bincount(bible_types, minlength=len(types.values))[pair_types, None]
    bible_weight = np.minimum(bible_counts, MAX_BIBLE_WEIGHT).astype(np.float32)
    divisor = bible_counts.clip(1).astype(np.float32)

    def interpolate(in_bible: Array, in_pairs: Array) -> Array:
        bible_only = np.vstack([in_bible, np.zeros_like(in_pairs)])
        totals = sum_by_group(types.ids, bible_only)[pair_types]
        return (in_pairs + bible_weight * totals / divisor) / (1 + bible_weight)

    pair_votes = Votes.concatenate(pairs)
    smoothed = Votes(
        interpolate(bible.direct, pair_votes.direct),
        interpolate(bible.unaligned, pair_votes.unaligned),
        interpolate(bible.source_weight, pair_votes.source_weight),
    )
    return Votes.concatenate([bible, smoothed])


def _without_repeats(bitext: Bitext) -> Bitext:
    """Keep one copy of each pair. Repeats add nothing, but would raise the estimate of accuracy."""
    first_rows: dict[tuple[str, str], int] = {}
    for row, pair in enumerate(bitext):
        first_rows.setdefault(pair[:2], row)
    return bitext.select(first_rows.values())


def coverage(tagger: Tagger, lines: Sequence[str]) -> float:
    """The proportion of the words that a tagger knows, in a sample of the lines."""
    text = Corpus.from_lines(lines[:: 1 + len(lines) // SAMPLE_PAIRS], tagger.tokeniser)
    is_word = text.forms.where(has_letters)
    return float((tagger.knows(text) & is_word).sum() / max(is_word.sum(), 1))


def _identify_source(bitext: Bitext, taggers: Mapping[str, Tagger]) -> tuple[str, int]:
    """Return the name of the tagger that knows one side best, and that side (0 or 1).

    It is an error if no tagger knows either side, or if both sides are known about equally well.
    """
    coverages = {
        (name, side): coverage(tagger, lines)
        for name, tagger in taggers.items()
        for side, lines in enumerate((bitext.source, bitext.target))
    }
    name, side = max(coverages, key=coverages.__getitem__)
    if name == USER_LANGUAGE and coverages[name, side] < MIN_USER_COVERAGE:
        raise InputError(
            Technical(
                "neither side is in the language of `tagger=`.",
                elsewhere=Message("neither side is in the language of the tagger."),
            ),
            bitext.name,
        )
    if name != USER_LANGUAGE and coverages[name, side] < MIN_COVERAGE:
        cause = Message(
            "neither side is in a language that has a tagger here ({taggers}).", taggers=taggers
        )
        raise InputError(cause + Technical("Give one with `tagger=`."), bitext.name)
    if max(coverages[other, 1 - side] for other in taggers) > coverages[name, side] - MARGIN:
        cause = Message(
            "both sides look like a language that has a tagger, so the direction is unclear."
        )
        if name != USER_LANGUAGE:
            cause += Technical("Give `tagger=` for the source.")
        raise InputError(cause, bitext.name)
    return name, side
