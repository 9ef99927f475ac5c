"""Training the glosser's ranker by jackknifing.

The ranker must learn how far to trust counts when a word is rare or new. So each part of the gold
gets its candidates and features from the counts of the other parts only.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus
from baat.corpus.arrays import spans
from baat.tagging.analysis.glossing.candidates import NONE, CandidateModel, Candidates
from baat.tagging.analysis.glossing.context import choices_in_context
from baat.tagging.analysis.glossing.inventory import STEM, UNKNOWN_STEM, Inventory
from baat.tagging.analysis.glossing.lattice import Paths
from baat.tagging.analysis.glossing.ranker import BITS, Choices, slots_of
from baat.tagging.analysis.glossing.translations import Texts, TranslationTable
from baat.tagging.analysis.glossing.unknown_stems import ITSELF, KNOWN_GLOSS, WORD, stem_glosses
from baat.tagging.analysis.glossing.words import Words
from baat.tagging.analysis.softmax import best_rows, group_values
from baat.text import fold

FOLDS = 10
MAX_WORDS = 100_000
"""The ranker learns from a sample of about this many words. The counts come from all."""
UNTRANSLATED = 5
"""One sentence in this many loses its translation, so that the ranker also works without one."""

Example = tuple[Choices, Array]


def default_weights() -> Array:
    """Weights that work without any gold: the prior, and a bonus for a gloss in the translation."""
    weights = np.zeros(2**BITS)
    kinds = np.arange(3)
    weights[slots_of("prior", kinds)] = 1
    weights[slots_of("begins in translation", kinds, 1)] = 2
    weights[slots_of("stem: similarity")] = 2
    weights[slots_of("stem: kind", np.array([ITSELF, WORD, KNOWN_GLOSS]))] = -1, -5, -5
    return weights


def translation_table(
    inventory: Inventory, analyses: Array, sentences: Array, translations: Texts
) -> TranslationTable:
    """Learn from the analysis of each word, or -1, and from the sentence that it is in."""
    analyses, sentences = analyses[analyses >= 0], sentences[analyses >= 0]
    starts, stops = inventory.offsets[analyses], inventory.offsets[analyses + 1]
    morphemes = inventory.morphemes[inventory.allomorphs[spans(starts, stops)]]
    glosses, sentences = inventory.gloss_layer.ids[morphemes], np.repeat(sentences, stops - starts)
    return TranslationTable.train(inventory.gloss_texts, glosses, translations, sentences)


def examples(
    gold: Corpus, whole: Words, analyses: Array, inventory: Inventory, letters: str
) -> Iterator[Example]:
    """Yield choices with their correct rows. ``analyses`` has each word's analysis, or -1."""
    analysed = np.unique(whole.sentence_ids[analyses >= 0])
    step = -(-int((analyses >= 0).sum()) // MAX_WORDS)
    # The parts are runs of sentences, because a new text has words that the other texts lack.
    for part in np.array_split(analysed, min(FOLDS, len(analysed))) if len(analysed) > 1 else ():
        indices = gold.words_of(part)
        others = analyses.copy()
        others[indices] = -1
        own = analyses[indices]
        counts = inventory.counts - np.bincount(own[own >= 0], minlength=len(inventory.counts))
        table = translation_table(inventory, others, whole.sentence_ids, whole.translations)
        sample = gold.select(part[::step])
        comments = [
            text if sentence % UNTRANSLATED else ""
            for sentence, text in zip(part[::step], sample.comments or (), strict=False)
        ]
        words = Words.of(replace(sample, comments=comments or None), letters)
        own = analyses[gold.words_of(part[::step])]
        yield from _examples(words, own, CandidateModel(inventory, counts), table)


def _examples(
    words: Words, analyses: Array, model: CandidateModel, table: TranslationTable
) -> Iterator[Example]:
    inventory = model.inventory
    candidates = model.candidates(words.types.values)
    chosen = np.flatnonzero((analyses >= 0) & (np.diff(candidates.offsets)[words.types.ids] > 1))
    if not len(chosen):
        return
    choices = choices_in_context(words, chosen, candidates, inventory, table)
    grades, stems = _grades(choices, analyses[chosen], candidates, inventory)
    yield choices, grades == group_values(np.maximum, grades, choices.offsets)

    best = best_rows(grades, choices.offsets)
    is_unknown = np.isin(grades[best], (2, 3))
    if is_unknown.any():
        rows = choices.candidates[best[is_unknown]]
        guesses = stem_glosses(words, chosen[is_unknown], rows, candidates, inventory, table)
        offsets = guesses.choices.offsets
        wanted = fold(inventory.gloss_layer.take(stems[is_unknown]).tolist())
        correct = np.array(fold(guesses.glosses)) == np.repeat(wanted, np.diff(offsets))
        correct[offsets[:-1]] = False
        correct[offsets[:-1]] = ~np.logical_or.reduceat(correct, offsets[:-1])
        yield guesses.choices, correct


def _grades(
    choices: Choices, analyses: Array, candidates: Candidates, inventory: Inventory
) -> tuple[Array, Array]:
    """How well each row agrees with the gold, and the stem of each of the gold's analyses.

    The grades are: 5 for the same morphemes, 4 for the same glosses, 3 if only the stem's gloss is
    unknown, 2 if its letters differ too, 1 for NONE, and 0 for the rest.
    """
    gold = Paths(inventory.word_layer.ids, inventory.allomorphs, inventory.offsets).take(analyses)
    morphemes = inventory.morphemes[gold.allomorphs]
    frequencies = np.bincount(inventory.morphemes[inventory.allomorphs])[morphemes]
    stems = best_rows((inventory.roles[morphemes] == STEM) + 1 / (1 + frequencies), gold.offsets)
    masked = morphemes.copy()
    masked[stems] = UNKNOWN_STEM

    glosses, paths = inventory.gloss_layer.ids, candidates.paths
    proposed = inventory.morphemes[paths.allomorphs]
    rows, owners = choices.candidates, np.repeat(np.arange(len(stems)), np.diff(choices.offsets))

    def agree(own: Array, wanted: Array) -> Array:
        same: Array = paths.keys(own)[rows] == gold.keys(wanted)[owners]
        return same

    stem_lengths = candidates.stem_lengths[rows]
    but_for_stem = agree(glosses[proposed], glosses[masked]) & (stem_lengths > 0)
    same_stem = stem_lengths == inventory.spelling_lengths[gold.allomorphs[stems]][owners]
    conditions = [
        candidates.analyses[rows] == NONE,
        agree(proposed, morphemes),
        agree(glosses[proposed], glosses[morphemes]),
        but_for_stem & same_stem,
        but_for_stem,
    ]
    return np.select(conditions, [1, 5, 4, 3, 2]), morphemes[stems]
