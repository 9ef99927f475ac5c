"""Phrase pairs from word links, and how far each can be trusted."""

import re
import unicodedata
import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from baat.alignment import Links
from baat.corpus import Layer, offsets_of, spans
from baat.distribution.ngrams import Ngrams
from baat.jit import Array

LONGEST, LONGEST_TARGET = 4, 5
CHOICES = 16
"""Translations kept for each source phrase."""
FEATURES = "forward", "backward", "forward words", "backward words", "rare", "foreign"
CHANCES = 4  # So many of them are log-probabilities.
FOREIGN = 0.25  # What a pair from another kind of text counts for.
LOOSE, DROPPED = 0.5, 0.3  # And a link that no phrase need agree with, and a word with no link.
THRESHOLD = 0.25  # Lower than the aligner's own, since each unlinked word multiplies the pairs.
BRACKETS = dict.fromkeys('"«»“”„', 1) | dict.fromkeys("([", 10) | dict.fromkeys(")]", 100)


class Occurrences(NamedTuple):
    """Phrase pairs where they stand in the text: first words, lengths and weights."""

    source: Array
    source_length: Array
    target: Array
    target_length: Array
    weight: Array


@dataclass(frozen=True, eq=False)
class PhraseTable:
    """Pair ``p`` translates node ``sources[p]`` as ``words[offsets[p]:offsets[p + 1]]``."""

    sources: Array
    words: Array
    lengths: Array
    features: Array
    """By pair and by name in ``FEATURES``."""

    @cached_property
    def offsets(self) -> Array:
        return offsets_of(self.lengths)

    def is_whole(self) -> bool:
        sized = self.features.shape == (len(self.sources), len(FEATURES))
        sized &= self.lengths.shape == self.sources.shape and self.offsets[-1] == len(self.words)
        ordered = (self.lengths >= 0).all() and (np.diff(self.sources) >= 0).all()
        return bool(sized and ordered and np.isfinite(self.features).all())

    def pairs_of(self, nodes: Array) -> tuple[Array, Array]:
        """The pairs of some source phrases, and for each its phrase's place in ``nodes``."""
        starts, stops = (np.searchsorted(self.sources, nodes, side) for side in ("left", "right"))
        return spans(starts, stops), np.repeat(np.arange(len(nodes)), stops - starts)


class Extraction:
    """Every phrase pair of a parallel text. Tables differ in what each sentence counts for."""

    def __init__(self, source: Layer, target: Layer, links: Links) -> None:
        self.source, self.target, self.links = source, target, links
        self.sure = links.final(THRESHOLD)
        self.sentences = tuple(
            np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
            for offsets in (links.source_offsets, links.target_offsets)
        )
        self.phrases, ours = Ngrams.of(
            source.ids, links.source_offsets, len(source.values), LONGEST
        )
        _, theirs = Ngrams.of(target.ids, links.target_offsets, len(target.values), LONGEST_TARGET)
        parts = [*self._consistent(), self._loose(), self._dropped()]
        found = Occurrences(*map(np.concatenate, zip(*parts, strict=True)))
        # A wrong figure is the worst mistake, since it reads well. So numbers are only copied.
        # Brackets and quotation marks are neither added nor dropped, so that they stay in pairs.
        fixed = _fixed(source)
        same = _sums(fixed, *found[:2]) == _sums(_fixed(target), *found[2:4])
        same &= (fixed[found.source] == 0) | (found.source_length > 1) | (found.target_length == 1)
        self.found = found = Occurrences(*(column[same] for column in found))
        keys = ours[found.source_length, found.source].astype(np.int64) << 32
        keys, self.examples, self.pairs = np.unique(
            keys + theirs[found.target_length, found.target], return_index=True, return_inverse=True
        )
        self.sources, self.targets = (keys >> 32).astype(np.int32), keys.astype(np.int32)

    def linked(self) -> Array:
        """The share of each sentence pair's words that have a link."""
        links = self.links
        size = np.diff(links.source_offsets) + np.diff(links.target_offsets)
        sums = np.bincount(self.sentences[0][links.source], links.confidence**2, len(size))
        return 2 * sums / np.maximum(size, 1)

    def word_pairs(self, weights: Array) -> sparse.csr_array:
        """The expected number of links, by source and target word."""
        links, shape = self.links, (len(self.source.values), len(self.target.values))
        counts = links.confidence * weights[self.sentences[0][links.source]]
        cells = self.source.ids[links.source], self.target.ids[links.target]
        return sparse.csr_array((counts, cells), shape)

    def table(self, trust: Array, own: Array) -> PhraseTable:
        """For the kind of text that ``own`` marks. Sentences with no ``trust`` are left out."""
        found, weights = self.found, trust * np.where(own, 1, FOREIGN)
        sentences = self.sentences[0][found.source]
        counts = np.bincount(self.pairs, found.weight * weights[sentences])
        foreign = np.bincount(self.pairs, (trust * own)[sentences]) == 0
        lengths = found.source_length[self.examples]
        # A long phrase from other text seldom comes again, and would fill the file.
        kept = np.flatnonzero(counts > np.where(foreign & (lengths > 2), FOREIGN, 0))
        forward, backward = (
            np.log(counts[kept] / (np.bincount(side, counts)[side[kept]] + 1))
            for side in (self.sources, self.targets)
        )
        example = Occurrences(*(column[self.examples[kept]] for column in found))
        lexical = self._lexical(example, weights)
        rare = 1 / (1 + counts[kept])
        features = np.stack([forward, backward, *lexical, rare, foreign[kept]], axis=1)
        order = np.lexsort((-forward - 0.1 * sum(lexical), self.sources[kept]))
        best = order[ranks(self.sources[kept[order]]) < CHOICES]
        starts, sizes = example.target[best], example.target_length[best]
        words = self.target.ids[spans(starts, starts + sizes)]
        return PhraseTable(
            self.sources[kept[best]], words, sizes.astype(np.int8), features[best].astype("f2")
        )

    def _consistent(self) -> list[Occurrences]:
        """Pairs of spans that no link leaves, also with an unlinked target word at either end."""
        sure, size, far = self.sure, len(self.source), len(self.target)
        lows, highs = np.full(size + LONGEST, far), np.full(size + LONGEST, -1)
        np.minimum.at(lows, sure.source, sure.target)
        np.maximum.at(highs, sure.source, sure.target)
        ours = np.bincount(sure.source, minlength=size)
        theirs = np.bincount(sure.target, minlength=far)
        free = np.append(np.where(theirs == 0, self.sentences[1], -1), -1)
        ends = sure.source_offsets[1:][self.sentences[0]]
        low, high, parts = lows[:size], highs[:size], []
        for length in range(1, LONGEST + 1):
            last = slice(length - 1, size + length - 1)
            low, high = np.minimum(low, lows[last]), np.maximum(high, highs[last])
            at = np.flatnonzero((high >= 0) & (np.arange(size) + length <= ends))
            at = at[_sums(ours, at, length) == _sums(theirs, low[at], high[at] - low[at] + 1)]
            sentence = self.sentences[0][at]
            before, after = free[low[at] - 1] == sentence, free[high[at] + 1] == sentence
            for left, right in (0, 0), (1, 0), (0, 1), (1, 1):
                sizes = high[at] - low[at] + 1 + left + right
                fits = (before >= left) & (after >= right) & (sizes <= LONGEST_TARGET)
                starts = low[at[fits]] - left
                parts.append(_occurrences(at[fits], length, starts, sizes[fits], 1))
        return parts

    def _loose(self) -> Occurrences:
        links = self.links.final(0.1)
        return _occurrences(links.source, 1, links.target, 1, LOOSE * links.confidence)

    def _dropped(self) -> Occurrences:
        alone = np.bincount(self.sure.source, minlength=len(self.source)) == 0
        return _occurrences(np.flatnonzero(alone), 1, 0, 0, DROPPED)

    def _lexical(self, pairs: Occurrences, weights: Array) -> list[Array]:
        """The log-probability of each side word by word, given the words that it is linked to."""
        counts = self.word_pairs(weights)
        words = self.source.ids, self.target.ids
        linked, starts = (self.sure.source, self.sure.target), (pairs.source, pairs.target)
        lengths = pairs.source_length, pairs.target_length
        single = np.flatnonzero((lengths[0] == 1) & (lengths[1] == 1))

        def chance(given: int, tokens: tuple[Array, Array]) -> Array:
            totals = counts.sum(axis=1 - given)[words[given][tokens[given]]]
            joint = counts[words[0][tokens[0]], words[1][tokens[1]]] if len(totals) else 0
            return (joint + 1e-3) / (totals + 1)

        logs = []
        for given, made in (0, 1), (1, 0):
            number = np.bincount(linked[made], minlength=len(words[made]))
            alone = np.bincount(words[made], (number == 0) * weights[self.sentences[made]]) + 0.1
            mean = np.bincount(linked[made], chance(given, linked), len(number))
            each = np.where(number, mean / np.maximum(number, 1), alone[words[made]] / alone.sum())
            sums = _sums(np.log(each), starts[made], lengths[made])
            sums[single] = np.log(chance(given, (starts[0][single], starts[1][single])))
            logs.append(sums)
        return logs


def ranks(groups: Array) -> Array:
    """The place of each item in its group, given the groups in order."""
    return np.arange(len(groups)) - np.searchsorted(groups, groups)


def _occurrences(*columns: Array | float) -> Occurrences:
    kinds = np.int32, np.int8, np.int32, np.int8, np.float32
    whole = np.broadcast_arrays(*columns)
    return Occurrences(*(it.astype(kind) for it, kind in zip(whole, kinds, strict=True)))


def _sums(values: Array, starts: Array, lengths: Array | int) -> Array:
    totals: Array = np.append(0, np.cumsum(values))
    stops: Array = starts + lengths
    return totals[stops] - totals[starts]


def _fixed(words: Layer) -> Array:
    """For each word a checksum of its numbers, in whatever script, or of its sort of bracket."""

    def checksum(word: str) -> int:
        if word in BRACKETS:
            return BRACKETS[word]
        runs = re.findall(r"\d+", word)
        return sum(zlib.crc32(bytes(map(unicodedata.decimal, run))) for run in runs)

    return np.array(list(map(checksum, words.values)), np.int64)[words.ids]
