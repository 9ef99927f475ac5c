"""The phrase-based translator: a table and weights for each kind of text that it learned from."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import pairwise

import numpy as np

from baat.corpus import Bitext, Corpus, offsets_of, spans
from baat.distribution.ngrams import NgramModels, Ngrams
from baat.jit import Array
from baat.progress import track
from baat.storage.container import State
from baat.text.letters import MODIFIER_APOSTROPHE, entries_of
from baat.threads import in_threads
from baat.translation.methods import PHRASE
from baat.translation.phrase import tuning
from baat.translation.phrase.choices import Vocabularies
from baat.translation.phrase.dictionary import Entry
from baat.translation.phrase.kinds import kinds_of, likeliest
from baat.translation.phrase.lessons import FEWEST_TUNED, Lessons
from baat.translation.phrase.table import PhraseTable
from baat.translation.phrase.words import (
    SPECIAL,
    TOKENISER,
    UNKNOWN,
    Spelling,
    is_capital,
    opening,
    words_of,
)
from baat.translation.translator import Translator

MOST_TUNED, BATCH = 1500, 250


class PhraseTranslator(Translator):
    method = PHRASE

    def __init__(self, *, seed: int = 0, letters: str | Sequence[str] = ()) -> None:
        """``letters`` are marks that belong to words, in either language."""
        super().__init__(seed=seed)
        self.letters = entries_of(letters)

    def dictionary(self) -> list[Entry]:
        """Each source word's likely translations, in alphabetical order and the best first."""
        columns = (column.tolist() for column in self._entries)
        return [
            Entry(self._headwords[source], self._spelling.forms[target], round(share, 3), count)
            for source, target, share, count in zip(*columns, strict=True)
        ]

    def _fit(self, bitexts: Sequence[Bitext], dev: Bitext | None, text: Sequence[str]) -> None:
        # Text that repeats the pairs would make the held-out ones look easy.
        repeated = {line for it in [*bitexts, *filter(None, [dev])] for line in it.target}
        name = ", ".join(it.name for it in bitexts if it.name)
        lessons = Lessons(
            kinds_of(bitexts), [it for it in text if it not in repeated], name, self.letters
        )
        self._words, self._entries = lessons.words, lessons.entries()
        self._headwords, self._spelling = lessons.spellings()
        everything, held = np.ones(len(lessons.kind), bool), lessons.held_out(self.seed)
        pairs = [lessons.pairs.select(it) for it in held]
        if dev:
            given = words_of(dev.source, self.letters)
            votes = likeliest(lessons.counts(everything), self._words.ids(given), given.offsets)
            kind = np.bincount(votes).argmax()
            held[kind], pairs[kind] = [], dev.select(range(0, len(dev), len(dev) // MOST_TUNED + 1))
        used = everything.copy()
        used[[pair for it in held for pair in it]] = False
        self._learn(lessons, used)
        self._weights = np.array([self._tuned(kind, it) for kind, it in enumerate(pairs)])
        if not used.all():
            self._learn(lessons, everything)

    def _learn(self, lessons: Lessons, used: Array) -> None:
        self._tables, self._counts = lessons.tables(used), lessons.counts(used)
        self._models = lessons.models(used)

    def _tuned(self, kind: int, pairs: Bitext) -> Array:
        shares = np.ones(len(self._models))
        shares[: len(self._tables)] = np.arange(len(self._tables)) == kind
        weights, source = tuning.untuned(shares), words_of(pairs.source, self.letters)
        worded = np.flatnonzero((source.lengths > 0) & (source.lengths <= 2 * self.longest))
        if len(worded) < FEWEST_TUNED:
            return weights
        source, references = source.select(worded), pairs.select(worded.tolist()).target
        offer = self._words.offer(source, self._tables[kind], self._counts.sum(axis=0))
        models, words = self._models, self._words.target
        return tuning.tuned(weights, source, references, offer, models, words, self.seed)

    def _translate(self, lines: Sequence[str]) -> list[str]:
        text = words_of(lines, self.letters)
        kinds = likeliest(self._counts, self._words.ids(text), text.offsets)
        groups = (np.flatnonzero((kinds == it) & (text.lengths > 0)) for it in np.unique(kinds))
        batches = [it[at : at + BATCH] for it in groups for at in range(0, len(it), BATCH)]
        done = in_threads(lambda it: self._batch(text.select(it), kinds[it[0]]), batches)
        results = list(lines)
        for batch, made in zip(batches, track(done, "Translating", len(batches)), strict=True):
            for line, result in zip(batch.tolist(), made, strict=True):
                results[line] = result or lines[line]
        return results

    def _batch(self, text: Corpus, kind: int) -> list[str]:
        offer = self._words.offer(text, self._tables[kind], self._counts.sum(axis=0))
        luck, offsets = np.zeros((1, text.size)), offer.choices.offsets
        (path,) = tuning.paths_of(text, offer, self._models, self._weights[kind], luck)
        chosen = path[path >= 0]
        places = spans(offsets[chosen], offsets[chosen + 1])
        words, copies = offer.words[places], offer.copies[places]
        new = words == UNKNOWN
        kept = (copies >= 0) & (new | (text.forms.where(is_capital) & ~opening(text))[copies])
        given, usual = text.forms.tolist(), self._spelling.forms
        forms = [
            given[copy] if keep else usual[word]
            for word, copy, keep in zip(words.tolist(), copies.tolist(), kept, strict=True)
        ]
        # Where the target language has no habit of spacing, the source's is kept.
        joined = ~text.layer("space").where(bool)[copies] & (np.roll(copies, -1) == copies + 1)
        ends_in_letter = text.forms.where(lambda form: TOKENISER.straighten(form[-1]).isalnum())
        joined &= new & (np.roll(new, -1) | ~ends_in_letter[copies])
        bounds = offsets_of(np.where(path >= 0, np.diff(offsets)[path], 0))[text.offsets].tolist()
        return [
            self._spelling.line(forms[start:stop], joined[start:stop], capital=not first.islower())
            for (start, stop), first in zip(
                pairwise(bounds), (given[at][0] for at in text.offsets[:-1]), strict=True
            )
        ]

    def _source_words(self) -> Sequence[str]:
        return self._words.source

    def _state(self) -> State:
        words = self._words
        return {
            "source": words.source,
            "target": words.target,
            "phrases": asdict(words.phrases),
            "modelled": words.modelled,
            "headwords": self._headwords,
            "spelling": asdict(self._spelling),
            "entries": self._entries,
            "tables": list(map(asdict, self._tables)),
            "counts": self._counts,
            "models": self._models.state(),
            "weights": self._weights,
            "letters": self.letters,
        }

    def _restore(self, state: State) -> None:
        phrases = Ngrams.from_state(state["phrases"])
        self._words = Vocabularies(state["source"], state["target"], phrases, state["modelled"])
        self._headwords, self._spelling = state["headwords"], Spelling(**state["spelling"])
        self._tables = [PhraseTable(**table) for table in state["tables"]]
        self._models = NgramModels.from_state(state["models"])
        self._entries, self._counts = state["entries"], state["counts"]
        self._weights = state["weights"]
        # In a model from before that setting, ʼ was always a letter.
        has_modifier = any(MODIFIER_APOSTROPHE in word for word in self._headwords)
        self.letters = entries_of(state.get("letters", MODIFIER_APOSTROPHE if has_modifier else ""))
        if not self._is_whole():  # The kernels check no bounds.
            raise ValueError("the parts of this model do not fit together")

    def _is_whole(self) -> bool:
        words, kinds, forms = self._words, len(self._tables), self._spelling.forms
        sources, targets = len(words.source), len(words.target)
        made = [words.modelled, self._entries[1], *(table.words for table in self._tables)]
        sized = (
            {self._models.size, len(forms), len(words.modelled)} == {targets}
            and len(self._headwords) == sources
            and self._counts.shape == (kinds, sources)
            and self._weights.shape == (kinds, tuning.OWN + 1 + len(self._models))
            and np.shape(self._entries)[0] == len(Entry._fields)
        )
        return bool(
            sized
            and all(table.is_whole() for table in self._tables)
            and all(_below(it, targets) for it in made)
            and _below(self._entries[0], sources)
            and _below(self._counts, 2**32)
            and np.abs(self._weights).max() < 1e6
            and all(map(str.__len__, [*words.source[SPECIAL:], *forms[SPECIAL:]]))
        )


def _below(numbers: Array, limit: int) -> bool:
    return numbers.dtype.kind == "i" and bool(((numbers >= 0) & (numbers < limit)).all())
