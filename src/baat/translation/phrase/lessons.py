"""The training pairs, aligned once, and what can be learned from any part of them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from baat.alignment import Side, align
from baat.corpus import Bitext, Layer, offsets_of
from baat.distribution.ngrams import NgramModels
from baat.errors import InputError
from baat.jit import Array
from baat.text.letters import MODIFIER_APOSTROPHE
from baat.translation.phrase.choices import Vocabularies
from baat.translation.phrase.kinds import Kind
from baat.translation.phrase.table import Extraction, PhraseTable, ranks
from baat.translation.phrase.words import NAME, NUMBER, Spelling, is_capital, types_of, words_of
from baat.translation.translator import hold_out

HELD_OUT, FEWEST_TUNED = 400, 30
SENSES, LEAST_LINKS, LEAST_SHARE = 5, 0.5, 0.1


class Lessons:
    """Where a method takes ``used``, that marks the pairs to learn from."""

    def __init__(
        self, kinds: Sequence[Kind], text: Sequence[str], name: str, letters: Sequence[str] = ()
    ) -> None:
        """``name`` is that of the files, for messages."""
        sources, targets = ([line for it in kinds for line in it[side]] for side in (0, 1))
        self.pairs = Bitext(sources, targets, lines=range(len(sources)))
        self.kind = np.repeat(np.arange(len(kinds)), [len(it[0]) for it in kinds])
        self.owns = [self.kind == it for it in range(len(kinds))]
        self.source = words_of(sources, letters)
        # Translations are spelled as the target is, so there ʼ stays the letter that it may be.
        self.written = words_of([*targets, *text], [*letters, MODIFIER_APOSTROPHE])
        target = self.written.select(np.arange(len(sources)))
        for side in self.source, target:
            replace(side, name=name).check_word_separators()
        if not (self.source.lengths * target.lengths).any():
            raise InputError("no pair has words in both languages.", name)
        self.ours, self.theirs = types_of(self.source), types_of(self.written)
        links = align(Side.of(self.source), Side.of(target))
        self.found = Extraction(self.ours, self.theirs.take(slice(target.size)), links)
        vocabularies = self.ours.values, self.theirs.values
        self.words = Vocabularies(*vocabularies, self.found.phrases, self._modelled())
        # Pairs with far fewer links than is usual for their kind are seldom translations.
        linked = self.found.linked()
        usual = np.array([max(np.median(linked[own]), 1e-9) for own in self.owns])
        self.trust = np.interp(linked / usual[self.kind], [0.35, 0.65], [0.05, 1])

    def held_out(self, seed: int) -> list[list[int]]:
        """For each kind, pairs that look right and occur once, if there are enough to tune on."""
        lines = Layer.of(self.pairs.source)
        fit = (self.trust >= 0.9) & (lines.counts()[lines.ids] == 1)
        parts = (self.pairs.select(np.flatnonzero(fit & own).tolist()) for own in self.owns)
        held = (list(hold_out(part, HELD_OUT, seed)[1].lines or ()) for part in parts)
        return [it if len(it) >= FEWEST_TUNED else [] for it in held]

    def tables(self, used: Array) -> list[PhraseTable]:
        return [self.found.table(self.trust * used, own) for own in self.owns]

    def counts(self, used: Array) -> Array:
        """By kind and source word."""
        tokens = (self.ours.ids[np.repeat(used & own, self.source.lengths)] for own in self.owns)
        return np.array([np.bincount(it, minlength=len(self.ours.values)) for it in tokens])

    def models(self, used: Array) -> NgramModels:
        """One for each kind, one for any further text, and one for all if that makes several."""
        further, kinds = len(self.written) - len(used), len(self.owns)
        lines = np.flatnonzero(np.append(used, np.ones(further, bool)))
        part = np.append(self.kind, np.full(further, kinds))[lines]
        parts = [part == it for it in range(kinds + bool(further))]
        parts += [part >= 0] * (len(parts) > 1)
        words, lengths = self.theirs.ids[self.written.words_of(lines)], self.written.lengths[lines]
        return NgramModels.of(
            self.words.modelled[words], offsets_of(lengths), len(self.theirs.values), parts
        )

    def spellings(self) -> tuple[Sequence[str], Spelling]:
        """Of the source words, and of the target language."""
        headwords, links = Spelling.of(self.source, self.ours).forms, self.found.sure
        names = Layer(headwords, self.ours.ids).where(is_capital)[links.source]
        common = np.bincount(links.target[names], minlength=self.written.size) == 0
        return headwords, Spelling.of(self.written, self.theirs, common)

    def entries(self) -> list[Array]:
        """The dictionary's columns: source words, target words, probabilities and counts."""
        counts = self.found.word_pairs(self.trust)
        cells = counts.tocoo()
        (source, target), links = cells.coords, cells.data
        shares = links / counts.sum(axis=1)[source]
        fit = (links >= LEAST_LINKS) & (shares >= LEAST_SHARE)
        for side, ids in (self.ours, source), (self.theirs, target):
            fit &= Layer(side.values, ids).where(lambda word: any(map(str.isalpha, word)))
        kept = np.flatnonzero(fit)[np.lexsort((-links[fit], source[fit]))]
        kept = kept[ranks(source[kept]) < SENSES]
        columns = source, target, shares.astype(np.float32), (links + 0.5).astype(np.int32)
        return [column[kept] for column in columns]

    def _modelled(self) -> Array:
        """Numbers, and names that were copied once, teach where new ones may stand."""
        source, words = set(self.ours.values), self.theirs
        capitals = np.bincount(words.ids, self.written.forms.where(is_capital), len(words.values))
        names = (words.counts() == 1) & (capitals == 1) & [it in source for it in words.values]
        numbers = [it[:1].isdigit() for it in words.values]
        return np.select([numbers, names], [NUMBER, NAME], np.arange(len(names))).astype(np.int32)
