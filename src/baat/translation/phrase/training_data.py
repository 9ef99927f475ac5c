"""The word-aligned training pairs, and the parts of the model that are estimated from them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from baat.alignment import Side, align
from baat.alignment.glosses import rank_translations
from baat.array_types import Array
from baat.corpus import Bitext, Layer, offsets_of
from baat.distribution.ngrams import NgramModels
from baat.errors import InputError
from baat.text.letters import MODIFIER_APOSTROPHE
from baat.translation.phrase.domains import Domain
from baat.translation.phrase.options import Vocabularies
from baat.translation.phrase.spelling import (
    NAME,
    NUMBER,
    Spelling,
    is_capitalised,
    tokenise,
    types_of,
)
from baat.translation.phrase.table import PhraseExtraction, PhraseTable
from baat.translation.translator import hold_out

HELD_OUT = 400  # The largest number of pairs that are held out from each domain for tuning.
MIN_TUNING_PAIRS = 30  # With fewer pairs, the initial weights are kept.
# The dictionary lists at most MAX_TRANSLATIONS for a word. Each must have MIN_LINKS expected links,
# which must be MIN_PROBABILITY of all the links of the word.
MAX_TRANSLATIONS = 5
MIN_LINKS = 0.5
MIN_PROBABILITY = 0.1


class TrainingData:
    """The pairs of all domains, tokenised and aligned once.

    The model is estimated twice: without the held-out pairs for tuning, and then from all pairs.
    The argument ``used`` of several methods is therefore a mask of the pairs to estimate from.
    """

    def __init__(
        self, domains: Sequence[Domain], text: Sequence[str], name: str, letters: Sequence[str] = ()
    ) -> None:
        """``text`` is monolingual target text. ``name`` names the files in error messages."""
        sources = [line for domain in domains for line in domain.source]
        targets = [line for domain in domains for line in domain.target]
        self.pairs = Bitext(sources, targets, lines=range(len(sources)))
        self.domain_ids = np.repeat(
            np.arange(len(domains)), [len(domain.source) for domain in domains]
        )
        self.domain_masks = [self.domain_ids == domain for domain in range(len(domains))]
        self.source = tokenise(sources, letters)
        # On the target side ʼ always stays a letter, so that translations keep that spelling.
        self.target_text = tokenise([*targets, *text], [*letters, MODIFIER_APOSTROPHE])
        """The target side of the pairs, followed by the monolingual text."""
        target = self.target_text.select(np.arange(len(sources)))
        for side in self.source, target:
            replace(side, name=name).check_word_separators()
        if not (self.source.lengths * target.lengths).any():
            raise InputError("no pair has words in both languages.", name)
        self.source_types = types_of(self.source)
        self.target_types = types_of(self.target_text)
        links = align(Side.of(self.source), Side.of(target))
        self.extraction = PhraseExtraction(
            self.source_types, self.target_types.take(slice(target.size)), links
        )
        self.vocabularies = Vocabularies(
            self.source_types.values,
            self.target_types.values,
            self.extraction.phrases,
            self._language_model_ids(),
        )
        # A pair with far fewer links than is usual in its domain is probably not a translation, so
        # it gets a low weight.
        linked = self.extraction.linked_proportions()
        medians = np.array([max(np.median(linked[mask]), 1e-9) for mask in self.domain_masks])
        self.pair_weights = np.interp(linked / medians[self.domain_ids], [0.35, 0.65], [0.05, 1])

    def held_out(self, seed: int) -> list[list[int]]:
        """Return the indices of the pairs to tune on, for each domain.

        They are well aligned and their source occurs only once. A domain with too few gets none.
        """
        lines = Layer.of(self.pairs.source)
        is_suitable = (self.pair_weights >= 0.9) & (lines.counts()[lines.ids] == 1)
        held_out = []
        for in_domain in self.domain_masks:
            suitable = self.pairs.select(np.flatnonzero(is_suitable & in_domain).tolist())
            _, chosen = hold_out(suitable, HELD_OUT, seed)
            indices = list(chosen.lines or ())
            held_out.append(indices if len(indices) >= MIN_TUNING_PAIRS else [])
        return held_out

    def tables(self, used: Array) -> list[PhraseTable]:
        """Return the phrase table of each domain."""
        return [self.extraction.table(self.pair_weights * used, mask) for mask in self.domain_masks]

    def word_counts(self, used: Array) -> Array:
        """Count the source words. The result has the shape (domains, source vocabulary)."""
        counts = []
        for in_domain in self.domain_masks:
            words = self.source_types.ids[np.repeat(used & in_domain, self.source.lengths)]
            counts.append(np.bincount(words, minlength=len(self.source_types.values)))
        return np.array(counts)

    def language_models(self, used: Array) -> NgramModels:
        """Train the n-gram language models of the target language.

        There is one for each domain, and one for the monolingual text if there is any. If that
        makes several, a last one is trained on everything.
        """
        n_domains = len(self.domain_masks)
        n_monolingual = len(self.target_text) - len(used)
        lines = np.flatnonzero(np.append(used, np.ones(n_monolingual, bool)))
        line_models = np.append(self.domain_ids, np.full(n_monolingual, n_domains))[lines]
        n_models = n_domains + 1 if n_monolingual else n_domains
        masks = [line_models == model for model in range(n_models)]
        if n_models > 1:
            masks.append(np.ones(len(lines), bool))
        words = self.target_types.ids[self.target_text.words_of(lines)]
        offsets = offsets_of(self.target_text.lengths[lines])
        ids = self.vocabularies.language_model_ids[words]
        return NgramModels.of(ids, offsets, len(self.target_types.values), masks)

    def spellings(self) -> tuple[Sequence[str], Spelling]:
        """Return the usual form of each source word, and the spelling of the target language."""
        headwords = Spelling.of(self.source, self.source_types).forms
        links = self.extraction.sure_links
        from_name = Layer(headwords, self.source_types.ids).where(is_capitalised)[links.source]
        not_names = np.bincount(links.target[from_name], minlength=self.target_text.size) == 0
        return headwords, Spelling.of(self.target_text, self.target_types, not_names)

    def dictionary_columns(self) -> list[Array]:
        """Return the dictionary's columns: source ids, target ids, probabilities and counts."""
        counts = self.extraction.link_counts(self.pair_weights)
        totals = counts.sum(axis=1)
        min_links = np.maximum(MIN_LINKS, MIN_PROBABILITY * totals)
        counts.data[counts.data < np.repeat(min_links, np.diff(counts.indptr))] = 0
        source, target, links, _ = rank_translations(
            counts, self.source_types.values, self.target_types, MAX_TRANSLATIONS
        )
        probabilities = links / totals[source]
        return [source, target, probabilities.astype(np.float32), (links + 0.5).astype(np.int32)]

    def _language_model_ids(self) -> Array:
        """Return the id that the language models use for each target word.

        Numbers become ``NUMBER``. Capitalised words that occur once, and also occur in the source,
        become ``NAME``. The models so learn where new numbers and names can stand.
        """
        source_words = set(self.source_types.values)
        types = self.target_types
        is_capital = self.target_text.forms.where(is_capitalised)
        capital_counts = np.bincount(types.ids, is_capital, len(types.values))
        in_source = [word in source_words for word in types.values]
        names = (types.counts() == 1) & (capital_counts == 1) & in_source
        numbers = [word[:1].isdigit() for word in types.values]
        return np.select([numbers, names], [NUMBER, NAME], np.arange(len(names))).astype(np.int32)
