"""Phrase extraction and scoring, which give the phrase table (Koehn, Och and Marcu 2003)."""

import re
import unicodedata
import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from baat.alignment import Links
from baat.alignment.glosses import count_links
from baat.array_types import Array
from baat.corpus import Layer, offsets_of, spans
from baat.distribution.ngrams import Ngrams

MAX_SOURCE_WORDS = 4  # The length of the longest source phrase.
MAX_TARGET_WORDS = 5
TABLE_LIMIT = 16  # The number of translations that are kept for each source phrase.
FEATURES = (
    "forward",  # log P(target phrase | source phrase)
    "backward",  # log P(source phrase | target phrase)
    "forward words",  # The log of the lexical weight, in the same two directions.
    "backward words",
    "rare",  # 1 / (1 + the count of the pair)
    "foreign",  # 1 if the pair was seen only in other domains.
)
N_LOG_PROBABILITIES = 4  # The first four features are log probabilities.
# An occurrence of a phrase pair counts as 1, except in these cases.
OUT_OF_DOMAIN_WEIGHT = 0.25  # It is in another domain.
SINGLE_LINK_WEIGHT = 0.5  # It is one word link, which need not be consistent with the others.
DELETION_WEIGHT = 0.3  # It is an unlinked source word with an empty translation.
LINK_THRESHOLD = 0.25
"""The lowest confidence of a link that phrase pairs must be consistent with.

It is below the aligner's default, because every unlinked word multiplies the number of pairs.
"""
# The checksums of quotation marks, opening brackets and closing brackets.
BRACKETS = dict.fromkeys('"«»“”„', 1) | dict.fromkeys("([", 10) | dict.fromkeys(")]", 100)


class Occurrences(NamedTuple):
    """Occurrences of phrase pairs in the text: the first token and length of each side."""

    source: Array
    source_length: Array
    target: Array
    target_length: Array
    weight: Array


@dataclass(frozen=True, eq=False)
class PhraseTable:
    """The phrase pairs of one domain, sorted by source phrase and with the best first.

    Pair ``p`` translates the source phrase ``sources[p]``, which is a node of the phrase trie, as
    ``words[offsets[p]:offsets[p + 1]]``.
    """

    sources: Array
    words: Array
    lengths: Array
    features: Array
    """(pairs, features): the value of each of ``FEATURES``."""

    @cached_property
    def offsets(self) -> Array:
        return offsets_of(self.lengths)

    def is_valid(self) -> bool:
        """Return whether the arrays of a loaded table fit together."""
        sized = self.features.shape == (len(self.sources), len(FEATURES))
        sized &= self.lengths.shape == self.sources.shape and self.offsets[-1] == len(self.words)
        ordered = (self.lengths >= 0).all() and (np.diff(self.sources) >= 0).all()
        return bool(sized and ordered and np.isfinite(self.features).all())

    def pairs_of(self, nodes: Array) -> tuple[Array, Array]:
        """Return all the pairs of these source phrases, and each pair's index in ``nodes``."""
        starts = np.searchsorted(self.sources, nodes, "left")
        stops = np.searchsorted(self.sources, nodes, "right")
        return spans(starts, stops), np.repeat(np.arange(len(nodes)), stops - starts)


class PhraseExtraction:
    """All the phrase pairs of a word-aligned text.

    They are extracted once. Several tables can then be scored, with different sentence weights.
    """

    def __init__(self, source: Layer, target: Layer, links: Links) -> None:
        self.source = source
        self.target = target
        self.links = links
        self.sure_links = links.final(LINK_THRESHOLD)
        self.source_sentences = _sentence_ids(links.source_offsets)
        self.target_sentences = _sentence_ids(links.target_offsets)
        # `source_nodes[n, i]` is the id of the phrase of n words that starts at token i.
        self.phrases, source_nodes = Ngrams.of(
            source.ids, links.source_offsets, len(source.values), MAX_SOURCE_WORDS
        )
        _, target_nodes = Ngrams.of(
            target.ids, links.target_offsets, len(target.values), MAX_TARGET_WORDS
        )
        parts = [*self._consistent_pairs(), self._single_links(), self._deletions()]
        candidates = Occurrences(*map(np.concatenate, zip(*parts, strict=True)))
        occurrences = _select(candidates, self._keeps_numbers_and_brackets(candidates))
        self.occurrences = occurrences
        # The key of a pair has the source phrase in its high bits, and the target in its low bits.
        keys = source_nodes[occurrences.source_length, occurrences.source].astype(np.int64) << 32
        keys += target_nodes[occurrences.target_length, occurrences.target]
        keys, self.first_occurrences, self.pair_ids = np.unique(
            keys, return_index=True, return_inverse=True
        )
        self.source_phrases = (keys >> 32).astype(np.int32)
        self.target_phrases = keys.astype(np.int32)

    def linked_proportions(self) -> Array:
        """Return for each sentence pair the proportion of its words that are confidently linked."""
        links = self.links
        sizes = np.diff(links.source_offsets) + np.diff(links.target_offsets)
        sums = np.bincount(self.source_sentences[links.source], links.confidence**2, len(sizes))
        return 2 * sums / np.maximum(sizes, 1)

    def link_counts(self, sentence_weights: Array) -> sparse.csr_array:
        """Return the expected number of links, with the shape (source words, target words)."""
        links = self.links
        counts = links.confidence * sentence_weights[self.source_sentences[links.source]]
        return count_links(self.source.take(links.source), self.target.take(links.target), counts)

    def table(self, sentence_weights: Array, in_domain: Array) -> PhraseTable:
        """Score the pairs for the domain whose sentences ``in_domain`` marks.

        Sentences with the weight 0 are left out.
        """
        occurrences = self.occurrences
        weights = sentence_weights * np.where(in_domain, 1, OUT_OF_DOMAIN_WEIGHT)
        sentences = self.source_sentences[occurrences.source]
        counts = np.bincount(self.pair_ids, occurrences.weight * weights[sentences])
        out_of_domain = np.bincount(self.pair_ids, (sentence_weights * in_domain)[sentences]) == 0
        lengths = occurrences.source_length[self.first_occurrences]
        # A long phrase that occurred once in another domain is seldom useful, so it is dropped to
        # keep the file small.
        min_counts = np.where(out_of_domain & (lengths > 2), OUT_OF_DOMAIN_WEIGHT, 0)
        pairs = np.flatnonzero(counts > min_counts)

        def log_probabilities(given_phrases: Array) -> Array:
            totals = np.bincount(given_phrases, counts)[given_phrases[pairs]]
            return np.log(counts[pairs] / (totals + 1))

        forward = log_probabilities(self.source_phrases)
        backward = log_probabilities(self.target_phrases)
        examples = _select(occurrences, self.first_occurrences[pairs])
        lexical = self._lexical_weights(examples, weights)
        rare = 1 / (1 + counts[pairs])
        features = np.stack([forward, backward, *lexical, rare, out_of_domain[pairs]], axis=1)

        order = np.lexsort((-forward - 0.1 * sum(lexical), self.source_phrases[pairs]))
        best = order[ranks_in_groups(self.source_phrases[pairs[order]]) < TABLE_LIMIT]
        starts, sizes = examples.target[best], examples.target_length[best]
        return PhraseTable(
            sources=self.source_phrases[pairs[best]],
            words=self.target.ids[spans(starts, starts + sizes)],
            lengths=sizes.astype(np.int8),
            features=features[best].astype(np.float16),
        )

    def _consistent_pairs(self) -> list[Occurrences]:
        """Extract the pairs of spans that are consistent with the alignment: no link leaves them.

        The target span may also be extended by one unlinked word at each end.
        """
        links = self.sure_links
        n_source, n_target = len(self.source), len(self.target)
        # The first and the last target token that each source token is linked to.
        first_targets = np.full(n_source + MAX_SOURCE_WORDS, n_target)
        last_targets = np.full(n_source + MAX_SOURCE_WORDS, -1)
        np.minimum.at(first_targets, links.source, links.target)
        np.maximum.at(last_targets, links.source, links.target)
        source_links = np.bincount(links.source, minlength=n_source)
        target_links = np.bincount(links.target, minlength=n_target)
        # The sentence of each unlinked target token, and -1 for the other tokens and past the end.
        unlinked_in = np.append(np.where(target_links == 0, self.target_sentences, -1), -1)
        sentence_ends = links.source_offsets[1:][self.source_sentences]

        # The target span of the source span that starts at each token. It grows with `length`.
        low, high = first_targets[:n_source], last_targets[:n_source]
        parts = []
        for length in range(1, MAX_SOURCE_WORDS + 1):
            last_token = slice(length - 1, n_source + length - 1)
            low = np.minimum(low, first_targets[last_token])
            high = np.maximum(high, last_targets[last_token])
            starts = np.flatnonzero((high >= 0) & (np.arange(n_source) + length <= sentence_ends))
            # The pair is consistent if both spans have the same number of links.
            in_source = _span_sums(source_links, starts, length)
            in_target = _span_sums(target_links, low[starts], high[starts] - low[starts] + 1)
            starts = starts[in_source == in_target]
            sentences = self.source_sentences[starts]
            unlinked_before = unlinked_in[low[starts] - 1] == sentences
            unlinked_after = unlinked_in[high[starts] + 1] == sentences
            for left, right in (0, 0), (1, 0), (0, 1), (1, 1):
                sizes = high[starts] - low[starts] + 1 + left + right
                fits = (
                    (unlinked_before >= left)
                    & (unlinked_after >= right)
                    & (sizes <= MAX_TARGET_WORDS)
                )
                target_starts = low[starts[fits]] - left
                parts.append(_occurrences(starts[fits], length, target_starts, sizes[fits], 1))
        return parts

    def _single_links(self) -> Occurrences:
        """Return every word link as a pair, including the weak links."""
        links = self.links.final(0.1)
        return _occurrences(links.source, 1, links.target, 1, SINGLE_LINK_WEIGHT * links.confidence)

    def _deletions(self) -> Occurrences:
        """Return every unlinked source word as a pair with an empty translation."""
        is_unlinked = np.bincount(self.sure_links.source, minlength=len(self.source)) == 0
        return _occurrences(np.flatnonzero(is_unlinked), 1, 0, 0, DELETION_WEIGHT)

    def _keeps_numbers_and_brackets(self, pairs: Occurrences) -> Array:
        """Return a mask of the pairs whose two sides have the same numbers and brackets.

        A wrong number is a serious error, because a reader cannot notice it. Brackets and quotation
        marks must not be added or dropped, so that they stay balanced.
        """
        source_checksums = _protected_checksums(self.source)
        in_source = _span_sums(source_checksums, pairs.source, pairs.source_length)
        in_target = _span_sums(_protected_checksums(self.target), pairs.target, pairs.target_length)
        # A number or bracket alone is translated by exactly one word.
        is_alone = (source_checksums[pairs.source] != 0) & (pairs.source_length == 1)
        return (in_source == in_target) & (~is_alone | (pairs.target_length == 1))

    def _lexical_weights(self, pairs: Occurrences, sentence_weights: Array) -> list[Array]:
        """Return the log lexical weights of the pairs, forward and backward.

        The lexical weight is the product of the probabilities of the words of one side, each given
        the words of the other side that it is linked to.
        """
        counts = self.link_counts(sentence_weights)
        # In each of these tuples, index 0 is the source side and index 1 is the target side.
        words = self.source.ids, self.target.ids
        sentences = self.source_sentences, self.target_sentences
        linked = self.sure_links.source, self.sure_links.target
        starts = pairs.source, pairs.target
        lengths = pairs.source_length, pairs.target_length
        word_pairs = np.flatnonzero((pairs.source_length == 1) & (pairs.target_length == 1))

        def probability(given: int, tokens: tuple[Array, Array]) -> Array:
            """For pairs of tokens, return P(word of the other side | word of side ``given``)."""
            totals = counts.sum(axis=1 - given)[words[given][tokens[given]]]
            joint = counts[words[0][tokens[0]], words[1][tokens[1]]] if len(totals) else 0
            return (joint + 1e-3) / (totals + 1)

        log_weights = []
        for given, predicted in (0, 1), (1, 0):
            n_links = np.bincount(linked[predicted], minlength=len(words[predicted]))
            link_sums = np.bincount(linked[predicted], probability(given, linked), len(n_links))
            # An unlinked word has its probability among all unlinked words: P(word | NULL).
            null_weights = (n_links == 0) * sentence_weights[sentences[predicted]]
            null_counts = np.bincount(words[predicted], null_weights) + 0.1
            given_null = null_counts[words[predicted]] / null_counts.sum()
            token_probabilities = np.where(n_links, link_sums / np.maximum(n_links, 1), given_null)
            sums = _span_sums(np.log(token_probabilities), starts[predicted], lengths[predicted])
            # A pair of single words may come from a weak link, so it is scored directly.
            tokens = pairs.source[word_pairs], pairs.target[word_pairs]
            sums[word_pairs] = np.log(probability(given, tokens))
            log_weights.append(sums)
        return log_weights


def ranks_in_groups(groups: Array) -> Array:
    """Return the rank of each item within its group, from 0. ``groups`` must be sorted."""
    return np.arange(len(groups)) - np.searchsorted(groups, groups)


def _sentence_ids(offsets: Array) -> Array:
    """Return the sentence of each token."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def _occurrences(*columns: Array | float) -> Occurrences:
    """Make ``Occurrences`` with compact types. A column that is one number is repeated."""
    dtypes = np.int32, np.int8, np.int32, np.int8, np.float32
    arrays = np.broadcast_arrays(*columns)
    return Occurrences(*(array.astype(dtype) for array, dtype in zip(arrays, dtypes, strict=True)))


def _select(occurrences: Occurrences, rows: Array) -> Occurrences:
    return Occurrences(*(column[rows] for column in occurrences))


def _span_sums(values: Array, starts: Array, lengths: Array | int) -> Array:
    """Return the sum of ``values`` over each span."""
    totals: Array = np.append(0, np.cumsum(values))
    stops: Array = starts + lengths
    return totals[stops] - totals[starts]


def _protected_checksums(words: Layer) -> Array:
    """Return for each token a checksum of its numbers or of its kind of bracket, or else 0.

    The same number has the same checksum in every script.
    """

    def checksum(word: str) -> int:
        if word in BRACKETS:
            return BRACKETS[word]
        runs = re.findall(r"\d+", word)
        return sum(zlib.crc32(bytes(map(unicodedata.decimal, run))) for run in runs)

    return np.array(list(map(checksum, words.values)), np.int64)[words.ids]
