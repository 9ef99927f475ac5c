"""The features of a candidate that depend on its sentence: the neighbours and the translation."""

import numpy as np

from baat.array_types import Array
from baat.corpus.arrays import offsets_of, spans
from baat.tagging.analysis.glossing.candidates import NONE, Candidates
from baat.tagging.analysis.glossing.inventory import STEM, UNKNOWN_STEM, Inventory
from baat.tagging.analysis.glossing.ranker import Choices, Features, keys_of
from baat.tagging.analysis.glossing.translations import TranslationTable, overlaps
from baat.tagging.analysis.glossing.words import Words


def choices_in_context(
    words: Words,
    chosen: Array,
    candidates: Candidates,
    inventory: Inventory,
    table: TranslationTable,
) -> Choices:
    """The candidates of the words with the indices ``chosen``."""
    types = words.types.ids[chosen]
    starts, stops = candidates.offsets[types], candidates.offsets[types + 1]
    rows = spans(starts, stops)
    choices = Choices(offsets_of(stops - starts), Features(len(rows)), rows, candidates.features)
    # The context cannot help a word with only one analysis, and it says nothing about NONE.
    is_open = np.repeat(stops - starts > 2, stops - starts) & (candidates.analyses[rows] != NONE)
    owners = np.repeat(chosen, stops - starts)
    _add_neighbours(choices, np.flatnonzero(is_open), owners, words, candidates, inventory)
    is_open = (candidates.analyses[rows] != NONE) & (
        np.diff(words.translations.offsets)[words.sentence_ids[owners]] > 0
    )
    _add_translation(choices, np.flatnonzero(is_open), owners, words, candidates, inventory, table)
    return choices


def _add_neighbours(
    choices: Choices,
    rows: Array,
    owners: Array,
    words: Words,
    candidates: Candidates,
    inventory: Inventory,
) -> None:
    paths, own, owners = candidates.paths, choices.candidates[rows], owners[rows]
    morphemes = inventory.morphemes[paths.allomorphs]
    firsts, lasts = morphemes[paths.offsets[:-1]], morphemes[paths.offsets[1:] - 1]
    gloss = paths.keys(inventory.gloss_keys[morphemes])
    pattern = paths.keys(inventory.category_keys[morphemes])
    first, last = inventory.category_keys[firsts], inventory.category_keys[lasts]

    def add(name: str, *keys: Array) -> None:
        choices.features.add(name, *keys, rows=rows)

    # A neighbour is taken to have the analysis that is likeliest without any context.
    usual = candidates.usual[words.types.ids]
    word = keys_of(words.types.values)[words.types.ids]
    mark = keys_of("" if form[-1:].isalnum() else form[-1:] for form in words.forms.values)
    own_gloss, own_first, own_last = gloss[own], first[own], last[own]
    add("gloss, word", own_gloss, word[owners])
    for step, edge, other_edge in (-1, own_first, last), (1, own_last, first):
        neighbour = words.neighbours(word, step)[owners]
        add(f"gloss, word {step}", own_gloss, neighbour)
        add(f"edge, word {step}", edge, neighbour)
        add(f"gloss, edge {step}", own_gloss, words.neighbours(other_edge[usual], step)[owners])
        add(f"pattern {step}", pattern[own], words.neighbours(pattern[usual], step)[owners])
        add(f"gloss, word {2 * step}", own_gloss, words.neighbours(word, 2 * step)[owners])
    add("last, last before", own_last, words.neighbours(last[usual], -1)[owners])
    add("last, mark", own_last, mark[words.forms.ids[owners]])
    is_capital = words.spellings.where(lambda spelling: spelling[:1].isupper())
    case = (is_capital + 2 * (words.neighbours(words.types.ids, -1) < 0))[owners]
    add("gloss, case", own_gloss, case)
    add("cases", inventory.has_capital[firsts][own], (firsts == UNKNOWN_STEM)[own], case)


def _add_translation(
    choices: Choices,
    rows: Array,
    owners: Array,
    words: Words,
    candidates: Candidates,
    inventory: Inventory,
    table: TranslationTable,
) -> None:
    paths, own = candidates.paths, choices.candidates[rows]
    starts, stops = paths.offsets[own], paths.offsets[own + 1]
    morphemes = inventory.morphemes[paths.allomorphs[spans(starts, stops)]]
    choices.features.add(
        "translated", candidates.kinds[own], candidates.stem_lengths[own] > 0, rows=rows
    )
    choices.features.add(
        "prior, translated", candidates.kinds[own], value=np.log(candidates.priors[own]), rows=rows
    )
    rows = np.repeat(rows, stops - starts)[morphemes != UNKNOWN_STEM]
    morphemes = morphemes[morphemes != UNKNOWN_STEM]
    kinds, is_stem = candidates.kinds[choices.candidates[rows]], inventory.roles[morphemes] == STEM

    # Each pair of a sentence and a gloss is looked up once.
    glosses = inventory.gloss_layer
    keys = words.sentence_ids[owners[rows]] * len(glosses.values) + glosses.ids[morphemes]
    keys, pairs = np.unique(keys, return_inverse=True)
    sentences, ids = np.divmod(keys, len(glosses.values))
    whole, beginning = overlaps(inventory.gloss_texts, ids, words.translations, sentences)
    gloss_keys = inventory.gloss_texts.keys[ids]
    association, rate = table.associations(gloss_keys, words.translations, sentences)

    def add(name: str, value: Array) -> None:
        choices.features.add(name, kinds, is_stem, value=value[pairs], rows=rows)

    add("in translation", whole)
    add("begins in translation", beginning)
    add("expected in translation", beginning * rate)
    add("not in translation", (1 - beginning) * np.log(1 - rate))
    add("association", association)
