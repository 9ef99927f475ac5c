"""The training examples, with data augmentation that is based on word alignments.

A network memorises a few thousand sentences long before it learns the translations of their words.
Each epoch therefore has new examples: aligned fragments of the pairs, and pairs in which a word and
its translation are replaced. Some words are replaced with the same invented word on both sides,
which teaches the network to copy.

The module ``subwords`` defines units, pieces and domain tags.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from random import Random
from typing import NamedTuple

import numpy as np

from baat.alignment import Side, align
from baat.corpus import Corpus
from baat.translation.neural.settings import Settings
from baat.translation.neural.subwords import END, MAIN, Subwords, is_word

UNLINKED = -1  # The link of a target word that is aligned with no source word.
MAX_PIECES = 200
"""The longest side of an example. Of a longer pair, only fragments are used."""
FRAGMENT_WORDS = 12  # The largest number of source words in a fragment.
FUNCTION_WORD_FREQUENCY = 1 / 700
"""A word with a higher relative frequency counts as a function word, and is never replaced.

A word that occurs at most 20 times always counts as a content word, however small the text is.
"""
MIN_SWAP_CONFIDENCE = 0.6  # A word is replaced only if its link has this confidence.
MAX_REPEATS = 3
"""If there is much other text, the main bitext is oversampled up to this many times."""


class Pair(NamedTuple):
    """A sentence pair, split into units. ``style`` is its domain tag."""

    source: list[str]
    target: list[str]
    style: int = MAIN
    links: Sequence[int] = ()
    """For each target word, the index of the source word that it is linked to, or ``UNLINKED``."""
    swappable: Sequence[int] = ()
    """The indices of the target content words that are linked one to one. They can be replaced."""


class Example(NamedTuple):
    """A sentence pair as piece ids, with the word links that guide the attention."""

    source: list[int]
    target: list[int]
    """It starts with the domain tag, and ends with ``END``."""
    source_words: list[int]
    """The word that each piece of the source is part of."""
    links: list[int]
    """For each piece to predict, the word of the source that it translates."""


def add_word_links(pairs: Sequence[Pair]) -> list[Pair]:
    """Align the words of the pairs, and return the pairs with ``links`` and ``swappable`` set."""
    source = _side(pair.source for pair in pairs)
    target = _side(pair.target for pair in pairs)
    links = align(source, target).final()
    # The most confident link of a target token comes last, and so stays in the dictionary.
    order = links.confidence.argsort(kind="stable")
    best_source = dict(zip(links.target[order].tolist(), links.source[order].tolist(), strict=True))
    is_swappable = links.confidence >= MIN_SWAP_CONFIDENCE
    for side, tokens in (source, links.source), (target, links.target):
        counts = side.groupings["word"].sizes
        is_content_word = counts <= max(FUNCTION_WORD_FREQUENCY * len(side.words), 20)
        has_one_link = np.bincount(tokens)[tokens] == 1
        is_swappable &= is_content_word[side.words[tokens]] & has_one_link
    swappable_tokens = set(links.target[is_swappable].tolist())

    result = []
    source_starts, target_starts = source.offsets[:-1].tolist(), target.offsets[:-1].tolist()
    for pair, source_start, target_start in zip(pairs, source_starts, target_starts, strict=True):
        pair_links = []
        swappable = []
        for index, unit in enumerate(pair.target):
            token = target_start + index
            link = best_source[token] - source_start if token in best_source else UNLINKED
            pair_links.append(link)
            if token in swappable_tokens and is_word(unit) and is_word(pair.source[link]):
                swappable.append(index)
        result.append(pair._replace(links=pair_links, swappable=swappable))
    return result


def _side(sentences: Iterable[list[str]]) -> Side:
    """Convert sentences of units to the form that the word aligner takes."""
    return Side.of(Corpus.from_sentences([unit.strip() for unit in units] for units in sentences))


class Examples:
    """Makes the examples of each epoch from the training pairs."""

    def __init__(self, pairs: Sequence[Pair], subwords: Subwords, settings: Settings) -> None:
        self.subwords = subwords
        self.settings = settings
        if settings.guidance or settings.fragments or settings.swaps or settings.copies:
            pairs = add_word_links(pairs)
        main = [pair for pair in pairs if pair.style == MAIN]
        repeats = min(MAX_REPEATS, round(len(pairs) / len(main)))
        self.pairs = list(pairs) + main * (repeats - 1)
        # The replacements are drawn from a dictionary of all the swappable word pairs.
        counts = Counter(
            (pair.source[pair.links[place]], pair.target[place])
            for pair in self.pairs
            for place in pair.swappable
        )
        self.entries = list(counts)
        # The square root gives rare words more examples than their frequency alone would.
        self.cumulative_weights = list(accumulate(count**0.5 for count in counts.values()))

    def epoch(self, random: Random) -> Iterator[Example]:
        """Yield each pair with some words replaced, and random fragments of it."""
        for pair in self.pairs:
            whole = self._encode(self._replace_words(pair, random), random)
            n_fragments = self.settings.fragments
            if max(len(whole.source), len(whole.target)) <= MAX_PIECES:
                yield whole
            else:
                n_fragments *= len(pair.source) / FRAGMENT_WORDS
            # A fractional number of fragments is rounded up or down at random.
            for _ in range(int(n_fragments + random.random())):
                if fragment := _random_fragment(self._replace_words(pair, random), random):
                    example = self._encode(fragment, random)
                    if max(len(example.source), len(example.target)) <= MAX_PIECES:
                        yield example

    def _replace_words(self, pair: Pair, random: Random) -> Pair:
        """Replace some linked words on both sides, with a dictionary entry or an invented word."""
        # Half of the pairs are unchanged, so that the network also sees fluent sentences.
        if random.random() >= 0.5:
            return pair
        source, target = pair.source.copy(), pair.target.copy()
        settings = self.settings
        for index in pair.swappable:
            link = pair.links[index]
            # Halving the draw doubles the rates, which makes up for the unchanged pairs.
            draw = random.random() / 2
            is_name = source[link] == target[index]
            if draw < settings.copies * (5 if is_name else 1):
                source[link] = target[index] = self._invent_word(source[link], random)
            elif draw < settings.copies + settings.swaps:
                source[link], target[index] = self._random_entry(random)
        return pair._replace(source=source, target=target)

    def _random_entry(self, random: Random) -> tuple[str, str]:
        return random.choices(self.entries, cum_weights=self.cumulative_weights)[0]

    def _invent_word(self, original: str, random: Random) -> str:
        """Join the start of one word and the end of another, with the capitals of ``original``.

        If ``original`` is a number, return a random number of the same length.
        """
        if original.isdigit():
            return "".join(random.choices("0123456789", k=len(original)))
        head = random.choice(random.choice(self.entries)).lower()
        tail = random.choice(random.choice(self.entries)).lower()
        word = head[: random.randint(1, 5)] + tail[-random.randint(1, 5) :]
        if original.isupper():
            return word.upper()
        return word.capitalize() if original.istitle() else word

    def _encode(self, pair: Pair, random: Random) -> Example:
        """Split a pair into pieces, with subword dropout."""
        # A word gets the same pieces on both sides, so that the network can copy them.
        subwords = self.subwords
        pieces = {
            unit: subwords.drop_merges(subwords.spell(unit), self.settings.subword_dropout, random)
            for unit in pair.source + pair.target
        }
        example = Example(source=[], target=[pair.style], source_words=[], links=[])
        for index, unit in enumerate(pair.source):
            example.source.extend(pieces[unit])
            example.source_words.extend([index] * len(pieces[unit]))
        links = pair.links or [UNLINKED] * len(pair.target)
        for link, unit in zip(links, pair.target, strict=True):
            example.target.extend(pieces[unit])
            example.links.extend([link] * len(pieces[unit]))
        example.source.append(END)
        example.target.append(END)
        return example


def encode_pair(pair: Pair, subwords: Subwords) -> Example:
    """Split a pair into pieces without augmentation, for validation and scoring.

    Of a side that is too long, only the last ``MAX_PIECES`` pieces are kept.
    """
    source, target = subwords.encode(pair.source), subwords.encode(pair.target)
    return Example(source[-MAX_PIECES:], [pair.style, *target[-MAX_PIECES:]], [], [])


def _random_fragment(pair: Pair, random: Random) -> Pair | None:
    """Return a source span and its target span, such that no target word is linked outside it.

    At least half of the target words must be linked. The result is None if five tries fail.
    """
    linked_words = sorted(set(pair.links) - {UNLINKED})
    if not linked_words:
        return None
    for _ in range(5):
        first = random.choice(linked_words)
        limit = first + random.randrange(FRAGMENT_WORDS)
        last = max(word for word in linked_words if word <= limit)
        inside = [index for index, link in enumerate(pair.links) if first <= link <= last]
        span = slice(inside[0], inside[-1] + 1)
        links = pair.links[span]
        is_consistent = len(inside) + links.count(UNLINKED) == len(links)
        if is_consistent and len(links) <= 2 * len(inside):
            links = [max(link - first, UNLINKED) for link in links]
            return Pair(pair.source[first : last + 1], pair.target[span], pair.style, links)
    return None
