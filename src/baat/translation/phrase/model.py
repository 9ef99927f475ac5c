"""The phrase-based translator, which has a phrase table and tuned weights for each domain."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import pairwise

import numpy as np

from baat.array_types import Array
from baat.corpus import Bitext, Corpus, offsets_of, spans
from baat.distribution.ngrams import NgramModels, Ngrams
from baat.progress import track
from baat.storage.container import State
from baat.text.letters import MODIFIER_APOSTROPHE, normalise_letter_entries
from baat.threads import in_threads
from baat.translation.methods import PHRASE
from baat.translation.phrase import tuning
from baat.translation.phrase.dictionary import Entry
from baat.translation.phrase.domains import classify_domains, group_domains
from baat.translation.phrase.options import TranslationOptions, Vocabularies
from baat.translation.phrase.spelling import (
    N_SPECIAL_IDS,
    TOKENISER,
    UNKNOWN,
    Spelling,
    is_capitalised,
    sentence_initial,
    tokenise,
)
from baat.translation.phrase.table import PhraseTable
from baat.translation.phrase.training_data import MIN_TUNING_PAIRS, TrainingData
from baat.translation.translator import Translator

MAX_TUNING_PAIRS = 1500  # A larger dev set is subsampled.
BATCH = 250  # The number of sentences that a thread translates at a time.


class PhraseTranslator(Translator):
    """A log-linear model of phrase translation, with n-gram language models and distortion."""

    method = PHRASE

    def __init__(self, *, seed: int = 0, letters: str | Sequence[str] = ()) -> None:
        """``letters`` are marks that belong to words, in either language."""
        super().__init__(seed=seed)
        self.letters = normalise_letter_entries(letters)

    def dictionary(self) -> list[Entry]:
        """Return each source word's translations, in alphabetical order and best first."""
        columns = (column.tolist() for column in self._entries)
        return [
            Entry(
                self._headwords[source], self._spelling.forms[target], round(probability, 3), count
            )
            for source, target, probability, count in zip(*columns, strict=True)
        ]

    def _fit(self, bitexts: Sequence[Bitext], dev: Bitext | None, text: Sequence[str]) -> None:
        # Monolingual lines that repeat a translation would make the held-out pairs too easy.
        translations = {line for bitext in bitexts for line in bitext.target}
        if dev:
            translations.update(dev.target)
        monolingual = [line for line in text if line not in translations]
        name = ", ".join(bitext.name for bitext in bitexts if bitext.name)
        data = TrainingData(group_domains(bitexts), monolingual, name, self.letters)
        self._vocabularies = data.vocabularies
        self._entries = data.dictionary_columns()
        self._headwords, self._spelling = data.spellings()

        all_pairs = np.ones(len(data.pairs), bool)
        held_out = data.held_out(self.seed)
        tuning_sets = [data.pairs.select(indices) for indices in held_out]
        if dev:
            # The dev set replaces the held-out pairs of the domain that it resembles most.
            domains = self._classify(
                tokenise(dev.source, self.letters), data.word_counts(all_pairs)
            )
            domain = np.bincount(domains).argmax()
            held_out[domain] = []
            tuning_sets[domain] = dev.select(range(0, len(dev), len(dev) // MAX_TUNING_PAIRS + 1))
        used = all_pairs.copy()
        for indices in held_out:
            used[indices] = False
        self._estimate(data, used)
        self._weights = np.array(
            [self._tune(domain, pairs) for domain, pairs in enumerate(tuning_sets)]
        )
        if not used.all():  # After tuning, the held-out pairs are learned from too.
            self._estimate(data, all_pairs)

    def _estimate(self, data: TrainingData, used: Array) -> None:
        """Estimate the phrase tables and language models from the pairs that ``used`` marks."""
        self._tables = data.tables(used)
        self._word_counts = data.word_counts(used)
        self._language_models = data.language_models(used)

    def _tune(self, domain: int, pairs: Bitext) -> Array:
        """Return the weights of a domain, tuned on these pairs if there are enough of them."""
        # At first, the language models of the other domains have no weight.
        model_shares = np.ones(len(self._language_models))
        model_shares[: len(self._tables)] = np.arange(len(self._tables)) == domain
        weights = tuning.initial_weights(model_shares)
        source = tokenise(pairs.source, self.letters)
        usable = np.flatnonzero((source.lengths > 0) & (source.lengths <= 2 * self.max_words))
        if len(usable) < MIN_TUNING_PAIRS:
            return weights
        source = source.select(usable)
        references = pairs.select(usable.tolist()).target
        options = self._options(source, domain)
        vocabulary = self._vocabularies.target
        return tuning.tune(
            weights, source, references, options, self._language_models, vocabulary, self.seed
        )

    def _classify(self, text: Corpus, word_counts: Array) -> Array:
        """Return the domain of each sentence."""
        return classify_domains(word_counts, self._vocabularies.ids(text), text.offsets)

    def _options(self, text: Corpus, domain: int) -> TranslationOptions:
        return self._vocabularies.options(text, self._tables[domain], self._word_counts.sum(axis=0))

    def _translate(self, lines: Sequence[str]) -> list[str]:
        text = tokenise(lines, self.letters)
        domains = self._classify(text, self._word_counts)
        batches = []  # The sentences of a batch are all of one domain.
        for domain in np.unique(domains):
            sentences = np.flatnonzero((domains == domain) & (text.lengths > 0))
            batches += [
                sentences[start : start + BATCH] for start in range(0, len(sentences), BATCH)
            ]
        outputs = in_threads(
            lambda batch: self._translate_batch(text.select(batch), domains[batch[0]]), batches
        )
        results = list(lines)  # A line that gets no translation is returned unchanged.
        for batch, output in zip(batches, track(outputs, "Translating", len(batches)), strict=True):
            for line, translation in zip(batch.tolist(), output, strict=True):
                results[line] = translation or lines[line]
        return results

    def _translate_batch(self, text: Corpus, domain: int) -> list[str]:
        options = self._options(text, domain)
        no_sampling = np.zeros((1, text.size))  # With one row, only the best path is returned.
        (path,) = tuning.decode_text(
            text, options, self._language_models, self._weights[domain], no_sampling
        )
        offsets = options.search.offsets
        chosen = path[path >= 0]
        positions = spans(offsets[chosen], offsets[chosen + 1])
        output_lengths = np.where(path >= 0, np.diff(offsets)[path], 0)
        sentence_offsets = offsets_of(output_lengths)[text.offsets]
        return self._detokenise(
            text, options.words[positions], options.copies[positions], sentence_offsets
        )

    def _detokenise(self, text: Corpus, words: Array, copies: Array, offsets: Array) -> list[str]:
        """Turn the target word ids of the translations of ``text`` into lines.

        ``copies`` holds for each of ``words`` the source token that it copies, or -1. The
        translation of sentence ``s`` is ``words[offsets[s]:offsets[s + 1]]``.
        """
        source_forms = text.forms.tolist()
        # A copied word keeps its source spelling if it is unknown or a name.
        is_unknown = words == UNKNOWN
        is_name = text.forms.where(is_capitalised) & ~sentence_initial(text)
        keeps_spelling = (copies >= 0) & (is_unknown | is_name[copies])
        forms = [
            source_forms[copy] if keep else self._spelling.forms[word]
            for word, copy, keep in zip(
                words.tolist(), copies.tolist(), keeps_spelling, strict=True
            )
        ]
        # The spacing of an unknown word was not learned, so it is taken from the source.
        joined = ~text.layer("space").where(bool)[copies] & (np.roll(copies, -1) == copies + 1)
        ends_in_letter = text.forms.where(
            lambda form: TOKENISER.normalise_apostrophes(form[-1]).isalnum()
        )
        joined &= is_unknown & (np.roll(is_unknown, -1) | ~ends_in_letter[copies])
        lines = []
        for (start, stop), first in zip(pairwise(offsets.tolist()), text.offsets[:-1], strict=True):
            capital = not source_forms[first][0].islower()
            lines.append(
                self._spelling.detokenise(forms[start:stop], joined[start:stop], capital=capital)
            )
        return lines

    def _source_words(self) -> Sequence[str]:
        return self._vocabularies.source

    def _state(self) -> State:
        vocabularies = self._vocabularies
        return {
            "source": vocabularies.source,
            "target": vocabularies.target,
            "phrases": asdict(vocabularies.phrases),
            "modelled": vocabularies.language_model_ids,
            "headwords": self._headwords,
            "spelling": asdict(self._spelling),
            "entries": self._entries,
            "tables": list(map(asdict, self._tables)),
            "counts": self._word_counts,
            "models": self._language_models.state(),
            "weights": self._weights,
            "letters": self.letters,
        }

    def _restore(self, state: State) -> None:
        phrases = Ngrams.from_state(state["phrases"])
        self._vocabularies = Vocabularies(
            state["source"], state["target"], phrases, state["modelled"]
        )
        self._headwords = state["headwords"]
        self._spelling = Spelling(**state["spelling"])
        self._tables = [PhraseTable(**table) for table in state["tables"]]
        self._language_models = NgramModels.from_state(state["models"])
        self._entries = state["entries"]
        self._word_counts = state["counts"]
        self._weights = state["weights"]
        # Older models have no setting "letters". In them, ʼ was always a letter.
        has_modifier = any(MODIFIER_APOSTROPHE in word for word in self._headwords)
        self.letters = normalise_letter_entries(
            state.get("letters", MODIFIER_APOSTROPHE if has_modifier else "")
        )
        if not self._is_valid():  # The compiled decoder does not check array bounds.
            raise ValueError("the parts of this model do not fit together")

    def _is_valid(self) -> bool:
        """Return whether the sizes and ids of the loaded parts agree with each other."""
        vocabularies = self._vocabularies
        forms = self._spelling.forms
        n_domains = len(self._tables)
        n_source, n_target = len(vocabularies.source), len(vocabularies.target)
        n_weights = tuning.DISTORTION_INDEX + 1 + len(self._language_models)
        target_ids = [vocabularies.language_model_ids, self._entries[1]]
        target_ids += [table.words for table in self._tables]
        sizes_agree = (
            self._language_models.size
            == len(forms)
            == len(vocabularies.language_model_ids)
            == n_target
            and len(self._headwords) == n_source
            and self._word_counts.shape == (n_domains, n_source)
            and self._weights.shape == (n_domains, n_weights)
            and np.shape(self._entries)[0] == len(Entry._fields)
        )
        words = [*vocabularies.source[N_SPECIAL_IDS:], *forms[N_SPECIAL_IDS:]]
        return bool(
            sizes_agree
            and all(table.is_valid() for table in self._tables)
            and all(_in_range(ids, n_target) for ids in target_ids)
            and _in_range(self._entries[0], n_source)
            and _in_range(self._word_counts, 2**32)
            and np.abs(self._weights).max() < 1e6
            and all(isinstance(word, str) and word for word in words)
        )


def _in_range(numbers: Array, limit: int) -> bool:
    """Return whether the array holds only integers from 0 up to, but not including, ``limit``."""
    return numbers.dtype.kind == "i" and bool(((numbers >= 0) & (numbers < limit)).all())
