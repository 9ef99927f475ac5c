"""Training examples: the pairs, and new ones that are made from their word links each epoch.

A network learns a few thousand sentences by heart long before it learns which word gives which.
Fragments and swapped words leave it nothing to learn by heart, and invented words teach it to copy.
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

UNLINKED = -1
LONGEST = 200
"""Pieces on either side. A longer pair is learned from in fragments only."""
FRAGMENT_WORDS = 12
FUNCTION_WORDS = 1 / 700
"""A word with a greater share of the text is taken for a function word, and stays."""
SURE = 0.6
REPEATS = 3
"""The most times that the main text is seen in an epoch, where other text outweighs it."""


class Pair(NamedTuple):
    source: list[str]
    target: list[str]
    style: int = MAIN
    links: Sequence[int] = ()
    """For each word of the target, its likeliest word of the source."""
    swappable: Sequence[int] = ()
    """The target's content words that are linked one to one, and so can be swapped."""


class Example(NamedTuple):
    source: list[int]
    target: list[int]
    """From the style to the end mark."""
    source_words: list[int]
    """The word that each piece of the source is part of."""
    links: list[int]
    """For each piece to predict, the word of the source that it translates."""


def linked(pairs: Sequence[Pair]) -> list[Pair]:
    source, target = _side(it.source for it in pairs), _side(it.target for it in pairs)
    found = align(source, target).final()
    order = found.confidence.argsort(kind="stable")
    best = dict(zip(found.target[order].tolist(), found.source[order].tolist(), strict=True))
    sure = found.confidence >= SURE
    for side, ends in (source, found.source), (target, found.target):
        words = side.views["word"]
        rare = words.sizes <= max(FUNCTION_WORDS * len(side.words), 20)
        sure &= rare[side.words[ends]] & (np.bincount(ends)[ends] == 1)
    swappable = set(found.target[sure].tolist())
    result = []
    starts = source.offsets[:-1].tolist(), target.offsets[:-1].tolist()
    for pair, first, start in zip(pairs, *starts, strict=True):
        places = range(len(pair.target))
        links = [best.get(start + place, first + UNLINKED) - first for place in places]
        free = [
            place
            for place in places
            if start + place in swappable
            and is_word(pair.target[place])
            and is_word(pair.source[links[place]])
        ]
        result.append(pair._replace(links=links, swappable=free))
    return result


def _side(sentences: Iterable[list[str]]) -> Side:
    return Side.of(Corpus.from_sentences([unit.strip() for unit in it] for it in sentences))


class Examples:
    def __init__(self, pairs: Sequence[Pair], subwords: Subwords, settings: Settings) -> None:
        self.subwords, self.settings = subwords, settings
        if settings.guidance or settings.fragments or settings.swaps or settings.copies:
            pairs = linked(pairs)
        main = [pair for pair in pairs if pair.style == MAIN]
        repeats = min(REPEATS, round(len(pairs) / len(main)))
        self.pairs = [*pairs, *main * (repeats - 1)]
        counts = Counter(
            (pair.source[pair.links[place]], pair.target[place])
            for pair in self.pairs
            for place in pair.swappable
        )
        self.entries = list(counts)
        # Flatter than their frequency, since the rare words are those that need the practice.
        self.weights = list(accumulate(count**0.5 for count in counts.values()))

    def epoch(self, random: Random) -> Iterator[Example]:
        for pair in self.pairs:
            whole = self._spelled(self._swapped(pair, random), random)
            if fits := max(len(whole.source), len(whole.target)) <= LONGEST:
                yield whole
            wanted = self.settings.fragments * (1 if fits else len(pair.source) / FRAGMENT_WORDS)
            for _ in range(int(wanted + random.random())):
                if fragment := _fragment(self._swapped(pair, random), random):
                    example = self._spelled(fragment, random)
                    if max(len(example.source), len(example.target)) <= LONGEST:
                        yield example

    def _swapped(self, pair: Pair, random: Random) -> Pair:
        source, target, settings = pair.source.copy(), pair.target.copy(), self.settings
        # Half the pairs are left alone, for the sake of fluency, and the rest make up for it.
        for place in pair.swappable if random.random() < 0.5 else ():
            link, draw = pair.links[place], random.random() / 2
            name = source[link] == target[place]
            if draw < settings.copies * (5 if name else 1):
                source[link] = target[place] = self._invented(source[link], random)
            elif draw < settings.copies + settings.swaps:
                source[link], target[place] = self._entry(random)
        return pair._replace(source=source, target=target)

    def _entry(self, random: Random) -> tuple[str, str]:
        return random.choices(self.entries, cum_weights=self.weights)[0]

    def _invented(self, like: str, random: Random) -> str:
        """The start of one word and the end of another, written as ``like`` is."""
        if like.isdigit():
            return "".join(random.choices("0123456789", k=len(like)))
        head, tail = (random.choice(random.choice(self.entries)).lower() for _ in range(2))
        word = head[: random.randint(1, 5)] + tail[-random.randint(1, 5) :]
        return word.upper() if like.isupper() else word.capitalize() if like.istitle() else word

    def _spelled(self, pair: Pair, random: Random) -> Example:
        # A word is cut the same way on both sides, or its pieces could not be copied.
        spell, loosen = self.subwords.spell, self.subwords.loosen
        pieces = {
            unit: loosen(spell(unit), self.settings.subword_dropout, random)
            for unit in (*pair.source, *pair.target)
        }
        links = pair.links or [UNLINKED] * len(pair.target)
        return Example(
            [*(piece for unit in pair.source for piece in pieces[unit]), END],
            [pair.style, *(piece for unit in pair.target for piece in pieces[unit]), END],
            [word for word, unit in enumerate(pair.source) for _ in pieces[unit]],
            [link for link, unit in zip(links, pair.target, strict=True) for _ in pieces[unit]],
        )


def plain(pair: Pair, subwords: Subwords) -> Example:
    """As it is, for measuring."""
    source, target = subwords.encode(pair.source), subwords.encode(pair.target)
    return Example(source[-LONGEST:], [pair.style, *target[-LONGEST:]], [], [])


def _fragment(pair: Pair, random: Random) -> Pair | None:
    """A stretch of the source and one of the target, with no link that leaves them."""
    ends = sorted(set(pair.links) - {UNLINKED})
    for _ in range(5 if ends else 0):
        first = random.choice(ends)
        reach = first + random.randrange(FRAGMENT_WORDS)
        last = max(end for end in ends if end <= reach)
        inside = [place for place, link in enumerate(pair.links) if first <= link <= last]
        span = slice(inside[0], inside[-1] + 1)
        links = pair.links[span]
        if len(inside) + links.count(UNLINKED) == len(links) <= 2 * len(inside):
            links = [max(link - first, UNLINKED) for link in links]
            return Pair(pair.source[first : last + 1], pair.target[span], pair.style, links)
    return None
