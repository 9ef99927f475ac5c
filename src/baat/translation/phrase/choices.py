"""What the decoder may choose from: known phrases, copies, and guesses from similar words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from baat.corpus import Corpus, Layer, offsets_of, spans
from baat.distribution.ngrams import Ngrams
from baat.jit import Array
from baat.text import fold, plain
from baat.translation.phrase import table
from baat.translation.phrase.decoder import Choices
from baat.translation.phrase.table import LONGEST, PhraseTable, ranks
from baat.translation.phrase.words import NAME, NUMBER, UNKNOWN, is_capital

FEATURES = (
    *table.FEATURES,
    *("words", "letters", "phrases", "dropped", "same"),
    *("copied", "copied name", "copied known", "guessed", "unlike"),
)
RARE = 3  # A word seen fewer times may borrow the translations of words that are spelt like it.
NEIGHBOURS, LIKENESS, BORROWED = 3, 0.5, 4


@dataclass(frozen=True, eq=False)
class Offer:
    choices: Choices
    features: Array
    """By choice and by name in ``FEATURES``."""
    words: Array
    """The target words of the choices, which themselves have the language models' ids."""
    copies: Array
    """For each of those, the source word that it is the same as, or -1."""


class Vocabularies:
    """The folded words of both languages, and the source phrases."""

    def __init__(
        self, source: Sequence[str], target: Sequence[str], phrases: Ngrams, modelled: Array
    ) -> None:
        """``modelled`` is the id that the language models have for each target word."""
        self.modelled = modelled
        self.source, self.target, self.phrases = source, target, phrases
        self._source, self._target = (
            {w: n for n, w in enumerate(it) if w} for it in (source, target)
        )
        self._letters = np.array(list(map(len, target)))

    def ids(self, text: Corpus, *, target: bool = False) -> Array:
        index = self._target if target else self._source
        found = [index.get(word, UNKNOWN) for word in fold(text.forms.values)]
        return np.array(found, np.int32)[text.forms.ids]

    def offer(self, text: Corpus, phrases: PhraseTable, counts: Array) -> Offer:
        """``counts`` says how often each source word was learned from."""
        words, copied = self.ids(text), self.ids(text, target=True)
        names, seen = text.forms.where(is_capital), counts[words]
        nodes = self.phrases.find(words, text.offsets, LONGEST)[1:]
        lengths, starts = np.nonzero(nodes >= 0)
        known, places = phrases.pairs_of(nodes[lengths, starts])
        guessed, at, likeness = self._guesses(text, seen < RARE, phrases, counts)

        pairs, every = np.append(known, guessed), np.arange(text.size)
        start = np.concatenate([starts[places], at, every])
        stop = start + 1
        stop[: len(known)] += lengths[places]
        firsts = np.append(phrases.offsets[pairs], len(phrases.words) + every)
        sizes = np.append(phrases.lengths[pairs], np.ones(text.size, np.int64))
        order = np.lexsort((stop, start))
        taken = spans(firsts[order], (firsts + sizes)[order])
        made, offsets = np.append(phrases.words, copied)[taken], offsets_of(sizes[order])
        numbers = text.forms.where(lambda form: form[0].isdigit())
        new = np.select([copied != UNKNOWN, numbers, names], [copied, NUMBER, NAME], UNKNOWN)
        modelled = self.modelled[np.append(phrases.words, new)[taken]]
        choices = Choices(start[order], stop[order], modelled, offsets)

        # A word that both sides share keeps the spelling it came with, if it is a name or new.
        copies = np.maximum(taken - len(phrases.words), -1)
        owner = np.repeat(np.arange(len(order)), sizes[order])
        for place in range(LONGEST):
            word = np.minimum(choices.start + place, choices.stop - 1)[owner]
            copies = np.where((copies < 0) & (made == copied[word]), word, copies)

        features = np.zeros((len(start), len(FEATURES)), np.float32)
        column = dict(zip(FEATURES, features.T, strict=True))
        features[: len(pairs), : len(table.FEATURES)] = phrases.features[pairs]
        guesses, copying = slice(len(known), len(pairs)), slice(len(pairs), None)
        column["words"][:], column["phrases"][:], column["dropped"][:] = sizes, 1, sizes == 0
        column["guessed"][guesses], column["unlike"][guesses] = 1, 1 - likeness
        column["copied"][copying], column["copied name"][copying] = 1, names
        column["copied known"][copying] = np.log1p(seen)
        own = np.array(list(map(len, text.forms.values)))[text.forms.ids]
        letters = np.where(copies < 0, self._letters[made], own[copies])
        column["letters"][order] = np.bincount(owner, letters, len(order))
        column["same"][order] = np.bincount(owner, copies >= 0, len(order))
        return Offer(choices, features[order], made, copies)

    def _guesses(
        self, text: Corpus, rare: Array, phrases: PhraseTable, counts: Array
    ) -> tuple[Array, Array, Array]:
        """The pairs of words like the rare ones, the word that each is for, and how alike."""
        at = np.flatnonzero(rare & ~text.forms.where(lambda form: any(map(str.isdigit, form))))
        forms = text.forms.take(at).compact()
        folded = fold(forms.values)
        alike = (self._spellings.vectors(folded) @ self._spellings.known).tocoo()
        (form, other), likeness = alike.coords, alike.data
        itself = np.array([self._source.get(word, UNKNOWN) for word in folded], np.int32)
        # A name is copied, unless it differs from a known word by its accents alone.
        bar = np.where(list(map(is_capital, forms.values)), 0.999, LIKENESS)
        kept = (likeness >= bar[form]) & (counts[other] > 0) & (other != itself[form])
        order = np.flatnonzero(kept)[np.lexsort((other[kept], -likeness[kept], form[kept]))]
        order = order[ranks(form[order]) < NEIGHBOURS]
        low, high = (np.searchsorted(form[order], forms.ids, side) for side in ("left", "right"))
        near, at = order[spans(low, high)], np.repeat(at, high - low)
        pairs, places = phrases.pairs_of(other[near] + 1)
        kept = (ranks(places) < BORROWED) & (phrases.lengths[pairs] > 0)
        return pairs[kept], at[places[kept]], likeness[near[places[kept]]]

    @cached_property
    def _spellings(self) -> "_Spellings":
        return _Spellings(self.source)


class _Spellings:
    """Words as their runs of letters, so that a shared stem counts wherever it stands."""

    def __init__(self, words: Sequence[str]) -> None:
        runs = Layer.of(run for word in plain(words) for run in _runs(word))
        self.index = {run: number for number, run in enumerate(runs.values)}
        self.rarity = np.log(1 + len(words) / np.append(runs.counts(), 1))
        self.known = self.vectors(words).T.tocsr()

    def vectors(self, words: Sequence[str]) -> sparse.csr_array:
        """Of unit length, counting the runs that no known word has."""
        each = list(map(_runs, plain(words)))
        other = len(self.index)
        runs = np.array([self.index.get(run, other) for it in each for run in it], np.int32)
        rows = np.repeat(np.arange(len(each)), list(map(len, each)))
        values = self.rarity[runs] / np.sqrt(np.bincount(rows, self.rarity[runs] ** 2))[rows]
        return sparse.csr_array((values, (rows, runs)), (len(each), other + 1))


def _runs(word: str) -> list[str]:
    edged = f"<{word}>"
    return [edged[at : at + 4] for at in range(len(edged) - 3)]
