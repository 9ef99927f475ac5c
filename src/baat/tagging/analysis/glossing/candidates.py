"""The candidate analyses of word types, with the features that do not depend on the context."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from baat.array_types import Array
from baat.corpus.arrays import offsets_of, spans
from baat.tagging.analysis.glossing.inventory import MAX_LETTERS, STEM, UNKNOWN_STEM, Inventory
from baat.tagging.analysis.glossing.lattice import Paths
from baat.tagging.analysis.glossing.morpheme_model import MorphemeModel
from baat.tagging.analysis.glossing.ngrams import NgramModel
from baat.tagging.analysis.glossing.ranker import Features, combine
from baat.tagging.analysis.softmax import best_rows, softmax
from baat.text import has_letters

MAX_ATTESTED = 10
"""The largest number of a word's analyses in the gold that are candidates."""
RARE = 2
"""A word that the gold has at most this often also gets candidates from the lattice."""
MIN_FOR_SEEN = 0.01
MIN_FOR_UNSEEN = 0.0001
"""The least probability of a candidate from the lattice, among those of its word."""
NEW, NONE = -1, -2
"""In place of an analysis of the gold: one from the lattice, and "none of the others is right"."""


@dataclass(frozen=True)
class Candidates:
    """Word type ``w`` has the candidates ``offsets[w]:offsets[w + 1]``. The last is ``NONE``.

    ``NONE`` is never chosen. Its probability is the chance that all the others are wrong.
    """

    offsets: Array
    paths: Paths
    analyses: Array
    """For each candidate: a row of the inventory's analyses, ``NEW`` or ``NONE``."""
    stem_starts: Array
    stem_lengths: Array
    """Where its unknown stem is in the word. The length is 0 if it has none."""
    priors: Array
    """Its probability before the ranker."""
    kinds: Array
    """0 or 1 for the candidates of an unseen or a seen word, and 2 for ``NONE``."""
    features: Features

    @cached_property
    def usual(self) -> Array:
        """For each word type, the candidate that is likeliest before the ranker."""
        return best_rows(np.where(self.analyses == NONE, 0, self.priors), self.offsets)


class CandidateModel:
    """Proposes analyses from the gold's analyses with these ``counts``, which may be 0."""

    def __init__(self, inventory: Inventory, counts: Array) -> None:
        self.inventory, self.counts = inventory, counts
        self.hmm = hmm = MorphemeModel(inventory, counts)
        glosses, words = inventory.gloss_layer, inventory.word_layer
        size = len(inventory.forms)
        self.gloss_model = NgramModel(glosses.ids[hmm.morphemes], hmm.offsets, size, 3)
        self.morpheme_model = NgramModel(hmm.morphemes, hmm.offsets, size, 2)
        order = np.lexsort([-counts, words.ids])
        self.by_word = order[counts[order] > 0]
        # The added last place is for the words that are not in the inventory.
        size = len(words.values) + 1
        self.word_offsets = offsets_of(np.bincount(words.ids[self.by_word], minlength=size))
        self.word_counts = np.bincount(words.ids, counts, size)

    def candidates(self, words: Sequence[str]) -> Candidates:
        inventory = self.inventory
        missing = len(inventory.word_ids)
        ids = np.array([inventory.word_ids.get(word, missing) for word in words], np.int64)
        paths, analyses = self._paths(words, ids)
        scores, stem_starts, stem_lengths = self.hmm.log_probabilities(words, paths)
        offsets = offsets_of(np.bincount(paths.words, minlength=len(words)))
        scores = np.where(analyses == NONE, -1e4, np.maximum(scores, -1e3))
        in_lattice = softmax(scores, offsets)
        word_counts = self.word_counts[ids][paths.words]
        lowest = np.where(word_counts > 0, MIN_FOR_SEEN, MIN_FOR_UNSEEN)
        kept = np.flatnonzero((analyses != NEW) | (in_lattice >= lowest))
        paths, analyses, in_lattice = paths.take(kept), analyses[kept], in_lattice[kept]
        word_counts, stem_lengths = word_counts[kept], stem_lengths[kept]
        counts = np.where(analyses >= 0, np.append(self.counts, [0, 0])[analyses], 0)
        priors = (counts + 0.2 * np.where(analyses == NONE, 0.2, in_lattice)) / (word_counts + 0.2)
        candidates = Candidates(
            offsets_of(np.bincount(paths.words, minlength=len(words))),
            paths,
            analyses,
            stem_starts[kept],
            stem_lengths,
            np.maximum(priors, 1e-9),
            np.where(analyses == NONE, 2, word_counts > 0),
            Features(len(kept)),
        )
        self._add_word_features(candidates, counts, word_counts, in_lattice)
        self._add_morpheme_features(candidates)
        return candidates

    def _paths(self, words: Sequence[str], ids: Array) -> tuple[Paths, Array]:
        """The distinct paths of each word: those of the gold, those of the lattice, and NONE."""
        inventory = self.inventory
        starts = self.word_offsets[ids]
        stops = np.minimum(self.word_offsets[ids + 1], starts + MAX_ATTESTED)
        attested = self.by_word[spans(starts, stops)]
        rare = np.flatnonzero(self.word_counts[ids] <= RARE).tolist()
        rare = [
            word for word in rare if has_letters(words[word]) and len(words[word]) <= MAX_LETTERS
        ]
        new = self.hmm.best_paths([words[word] for word in rare])
        everyone = np.arange(len(words))
        firsts, ends = inventory.offsets[attested], inventory.offsets[attested + 1]
        paths = Paths(
            np.concatenate(
                [np.repeat(everyone, stops - starts), np.array(rare, int)[new.words], everyone]
            ),
            np.concatenate(
                [
                    inventory.allomorphs[spans(firsts, ends)],
                    new.allomorphs,
                    np.full(len(words), UNKNOWN_STEM),
                ]
            ),
            offsets_of(np.concatenate([ends - firsts, np.diff(new.offsets), np.ones(len(words))])),
        )
        analyses = np.concatenate([attested, [NEW] * len(new.words), [NONE] * len(words)])
        analyses = analyses.astype(np.int64)
        # The same morphemes may fit a word in two ways, unless they leave another unknown stem.
        has_unknown = np.minimum.reduceat(paths.allomorphs, paths.offsets[:-1]) == UNKNOWN_STEM
        keys = np.where(
            has_unknown,
            paths.keys(paths.allomorphs),
            paths.keys(inventory.morphemes[paths.allomorphs]),
        )
        kept = np.unique(combine(keys, paths.words, analyses == NONE), return_index=True)[1]
        kept = kept[np.lexsort([kept, paths.words[kept]])]
        return paths.take(kept), analyses[kept]

    def _add_word_features(
        self,
        candidates: Candidates,
        counts: Array,
        word_counts: Array,
        in_lattice: Array,
    ) -> None:
        inventory, paths, kinds = self.inventory, candidates.paths, candidates.kinds
        add, stem_lengths = candidates.features.add, candidates.stem_lengths
        is_real = candidates.analyses != NONE
        source = np.minimum(candidates.analyses, 0)
        has_unknown = (stem_lengths > 0) & is_real
        add("prior", kinds, value=np.log(candidates.priors))
        add("counts", source, bucket(counts), bucket(word_counts))
        add("unknown stem", kinds, np.minimum(stem_lengths, 10))
        add("length", kinds, has_unknown, np.diff(paths.offsets))
        add("in lattice", source, kinds, value=np.log(in_lattice + 1e-4) * is_real)
        n_candidates = np.diff(candidates.offsets)[paths.words]
        add("choices", source, bucket(n_candidates), bucket(word_counts), value=~is_real)
        morphemes = inventory.morphemes[paths.allomorphs]
        for name, model, ids in (
            ("gloss n-grams", self.gloss_model, inventory.gloss_layer.ids[morphemes]),
            ("morpheme n-grams", self.morpheme_model, morphemes),
        ):
            scores = model.log_probabilities(ids, paths.offsets)
            # Only differences between candidates matter, and small values are learned sooner.
            scores -= scores[candidates.offsets[:-1]][paths.words]
            add(name, kinds, value=scores * is_real)

    def _add_morpheme_features(self, candidates: Candidates) -> None:
        inventory, hmm, paths = self.inventory, self.hmm, candidates.paths
        owners = paths.owners()
        is_real = candidates.analyses[owners] != NONE
        rows, allomorphs = owners[is_real], paths.allomorphs[is_real]
        kinds, morphemes = candidates.kinds[rows], inventory.morphemes[allomorphs]
        is_first, is_last = np.diff(rows, prepend=-1) > 0, np.diff(rows, append=len(owners)) > 0
        role = np.where(allomorphs == UNKNOWN_STEM, -1, inventory.roles[morphemes])
        lengths = np.minimum(inventory.spelling_lengths[allomorphs], 7)

        def add(name: str, *keys: Array, value: Array | float = 1.0) -> None:
            candidates.features.add(name, *keys, value=value, rows=rows)

        def before(keys: Array) -> Array:
            return np.where(is_first, 0, np.roll(keys, 1))

        count = bucket(hmm.morpheme_counts[morphemes])
        add("morpheme count", kinds, role, count)
        add("in dictionary", kinds, role, count > 0, value=inventory.in_dictionary[morphemes])
        add("allomorph count", kinds, role, bucket(hmm.allomorph_counts[allomorphs]))
        add("allomorph length", kinds, role, lengths)
        add("rare and short", kinds, np.minimum(count, 3), lengths)
        add("spelling", kinds, role == STEM, value=hmm.spelling_scores[allomorphs])
        allomorph, gloss = inventory.allomorph_keys[allomorphs], inventory.gloss_keys[morphemes]
        category = inventory.category_keys[morphemes]
        add("allomorph", allomorph, kinds)
        add("allomorph last", allomorph, is_last)
        add("glosses", before(gloss), gloss)
        add("categories", before(category), category, is_last)
        add("roles", before(role + 2), role, is_last, kinds)


def bucket(counts: Array) -> Array:
    """0, 1, 2, 3 for 3 and 4, 4 for 5 to 8, and so on up to 8."""
    return np.searchsorted([0, 1, 2, 4, 8, 16, 32, 64], counts)
