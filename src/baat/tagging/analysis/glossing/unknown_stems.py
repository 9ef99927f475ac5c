"""Finding the gloss of an unknown stem among the words of the translation.

A name or a loan is spelled like its translation. Otherwise, the gloss is probably a word that no
other gloss of the sentence accounts for.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from baat.corpus.arrays import offsets_of, spans
from baat.jit import Array
from baat.tagging.analysis.glossing.candidates import Candidates, bucket, sequence_keys
from baat.tagging.analysis.glossing.inventory import STEM, Inventory
from baat.tagging.analysis.glossing.ngrams import look_up
from baat.tagging.analysis.glossing.ranker import Choices, Features, keys_of
from baat.tagging.analysis.glossing.translations import TranslationTable
from baat.tagging.analysis.glossing.words import Words
from baat.text.normalisation import plain


@dataclass(frozen=True)
class StemGlosses:
    """The possible glosses of some unknown stems. The first of each is "", for none of them."""

    choices: Choices
    glosses: list[str]


def stem_glosses(
    words: Words,
    chosen: Array,
    analyses: Array,
    candidates: Candidates,
    inventory: Inventory,
    table: TranslationTable,
) -> StemGlosses:
    """The choices for the words ``chosen``, each analysed as its candidate in ``analyses``."""
    texts, sentences = words.translations, words.sentence_ids[chosen]
    owners, positions = texts.words_of(sentences)
    lengths = np.diff(texts.offsets)[sentences]
    offsets = offsets_of(lengths + 1)
    rows = np.arange(len(owners)) + owners + 1
    features = Features(int(offsets[-1]))

    def add(name: str, *keys: Array, value: Array | float = 1.0) -> None:
        features.add(f"stem: {name}", *keys, value=value, rows=rows)

    types = words.types.take(chosen).tolist()
    starts = candidates.stem_starts[analyses]
    stops = starts + candidates.stem_lengths[analyses]
    stems = plain(
        [word[start:stop] for word, start, stop in zip(types, starts, stops, strict=True)]
    )
    others = texts.types.take(positions).tolist()
    similarity = np.array(
        [_similarity(stems[owner], word) for owner, word in zip(owners, others, strict=True)]
    )
    add("similarity", value=4 * similarity)
    add("similar", (similarity * 5).astype(int))

    place = positions - texts.offsets[sentences][owners]
    is_capital = texts.words.where(lambda word: word[:1].isupper())[positions]
    own_place = (chosen - words.offsets[sentences])[owners]
    own_capital = words.spellings.where(lambda word: word[:1].isupper())[chosen][owners]
    add("capitals", is_capital, place == 0, own_capital, own_place == 0)
    own_lengths = np.diff(words.offsets)[sentences][owners]
    distance = abs((place + 0.5) / lengths[owners] - (own_place + 0.5) / own_lengths)
    add("distance", value=4 * distance)

    is_glossed, support = _accounted_for(words, sentences, candidates, inventory, table)
    is_gloss = texts.types.index_in(inventory.gloss_texts.types.values)[positions] >= 0
    count = np.append(table.word_counts, 0)[texts.beginnings.index_in(table.words)[positions]]
    add("glossed", is_glossed, is_gloss)
    add("support", value=np.log(support + 0.02))
    add("frequency", bucket(count), is_gloss)
    add("length", np.minimum(list(map(len, others)), 8).astype(int))
    add("word", keys_of(others))
    paths = candidates.paths
    morphemes = inventory.morphemes[paths.allomorphs]
    affixes = np.where(inventory.roles[morphemes] == STEM, 0, inventory.gloss_keys[morphemes])
    pattern = sequence_keys(affixes, paths.offsets)[analyses][owners]
    endings = keys_of(word[-2:] for word in others)
    add("ending", endings)
    add("ending, affixes", endings, pattern)
    add("affixes", pattern)
    is_free = ~is_glossed & (support < 0.1)
    add("free words", is_free, bucket(np.bincount(owners, is_free, len(chosen)))[owners])

    glosses = [""] * features.n_rows
    keeps_capital = own_capital & ((place > 0) | (own_place > 0) | (similarity > 0.5))
    written = texts.words.take(positions).tolist()
    for row, word, is_name in zip(rows.tolist(), written, keeps_capital | (place > 0), strict=True):
        glosses[row] = word if is_name else word.lower()
    bias = Features(2)
    bias.add("stem: none", np.arange(2))
    kinds = np.zeros(features.n_rows, int)
    kinds[rows] = 1
    return StemGlosses(Choices(offsets, features, kinds, bias), glosses)


def _accounted_for(
    words: Words,
    sentences: Array,
    candidates: Candidates,
    inventory: Inventory,
    table: TranslationTable,
) -> tuple[Array, Array]:
    """For each word of each translation: whether the sentence's usual glosses have it, and the
    probability that it translates one of them."""
    texts, paths = words.translations, candidates.paths
    starts, stops = words.offsets[sentences], words.offsets[sentences + 1]
    usual = candidates.usual[words.types.ids[spans(starts, stops)]]
    firsts, ends = paths.offsets[usual], paths.offsets[usual + 1]
    glosses = inventory.gloss_layer.take(inventory.morphemes[paths.allomorphs[spans(firsts, ends)]])
    gloss_owners = np.repeat(np.repeat(np.arange(len(sentences)), stops - starts), ends - firsts)
    owners, positions = texts.words_of(sentences)

    own = inventory.gloss_texts.beginnings
    of_word, gloss_words = inventory.gloss_texts.words_of(glosses.ids)
    size = len(own.values) + 1
    present = np.sort(gloss_owners[of_word] * size + own.ids[gloss_words])
    wanted = owners * size + texts.beginnings.index_in(own.values)[positions]
    is_glossed = look_up(present, np.ones(len(present)), wanted, 0) > 0
    support = table.support(texts.beginnings.take(positions), owners, glosses, gloss_owners)
    return is_glossed, support


def _similarity(one: str, other: str) -> float:
    """Dice's coefficient of the letters and the pairs of letters of two words."""
    first, second = _ngrams(one), _ngrams(other)
    return (2 * len(first & second) / (len(first) + len(second))) ** 2


@lru_cache(maxsize=10_000)
def _ngrams(word: str) -> frozenset[object]:
    return frozenset([*word, *zip(" " + word, word + " ", strict=True)])
