"""Finding the gloss of an unknown stem in the translation.

A name or a loan is spelled like its translation, and may be its own gloss. Otherwise, the gloss is
probably a word of the translation that no other gloss of the sentence accounts for.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from baat.array_types import Array
from baat.corpus import Layer
from baat.corpus.arrays import offsets_of, spans
from baat.tagging.analysis.glossing.candidates import Candidates, bucket
from baat.tagging.analysis.glossing.inventory import STEM, Inventory
from baat.tagging.analysis.glossing.ngrams import contains, look_up
from baat.tagging.analysis.glossing.ranker import Choices, Features, combine, keys_of
from baat.tagging.analysis.glossing.translations import BEGINNING, TranslationTable
from baat.tagging.analysis.glossing.words import Words
from baat.text import fold
from baat.text.normalisation import plain

MIN_LOAN_SIMILARITY = 0.4
"""A stem without a capital can be its own gloss only if the translation has a word so like it."""
UNGLOSSED, ITSELF, WORD, KNOWN_GLOSS = range(4)
"""The kinds of option: no gloss, the stem, a word of the translation, or a gloss like that word."""


@dataclass(frozen=True)
class StemGlosses:
    """The options for some unknown stems, and the gloss of each. A stem's first gloss is ""."""

    stems: list[str]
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
    """The options for the words ``chosen``, each analysed as its candidate in ``analyses``."""
    texts, sentences = words.translations, words.sentence_ids[chosen]
    starts = candidates.stem_starts[analyses]
    stops = starts + candidates.stem_lengths[analyses]
    stems = Layer.of(map(words.letters_of, chosen.tolist(), starts.tolist(), stops.tolist()))
    has_capital = stems.where(lambda stem: stem[:1].isupper())
    own_place = chosen - words.offsets[sentences]
    affixes = _affix_keys(candidates, inventory)[analyses]

    # Each stem is paired with each word of its sentence's translation.
    owners, positions = texts.words_of(sentences)
    written, types = texts.words.take(positions).compact(), texts.types.take(positions).compact()
    folded = stems.recode(plain(fold(stems.values))).take(owners)
    similarity = np.array(list(map(_similarity, folded.tolist(), types.tolist())))
    highest = np.zeros(len(chosen))
    np.maximum.at(highest, owners, similarity)
    place = positions - texts.offsets[sentences][owners]
    # The first word of a translation has a capital even if it is not a name.
    keeps_case = (place > 0) | (has_capital[owners] & (similarity > MIN_LOAN_SIMILARITY))
    written = written.recode(map(str.lower, written.values)).replaced(keeps_case, written)
    known = types.recode(table.gloss_like.get(word[:BEGINNING], "") for word in types.values)
    is_gloss = types.where(table.gloss_words.__contains__)

    copied = np.flatnonzero(has_capital | (highest > MIN_LOAN_SIMILARITY))
    pairs = np.append(np.arange(len(owners)), np.flatnonzero(known.where(bool) & ~is_gloss))
    sizes = [len(chosen), len(copied), len(owners), len(pairs) - len(owners)]
    option_owners = np.concatenate([np.arange(len(chosen)), copied, owners[pairs]])
    order = np.argsort(option_owners, kind="stable")
    _, copy_rows, pair_rows = np.split(np.argsort(order), np.cumsum(sizes[:2]))
    kinds = np.repeat([UNGLOSSED, ITSELF, WORD, KNOWN_GLOSS], sizes)[order]
    features = Features(len(order))

    def add(name: str, *keys: Array, value: Array | None = None) -> None:
        values = 1.0 if value is None else value[pairs]
        features.add(f"stem: {name}", *(key[pairs] for key in keys), value=values, rows=pair_rows)

    add("similarity", value=4 * similarity)
    add("similar", (similarity * 5).astype(int))
    is_capital = written.where(lambda word: word[:1].isupper())
    add("capitals", is_capital, place == 0, has_capital[owners], own_place[owners] == 0)
    own_position = ((own_place + 0.5) / np.diff(words.offsets)[sentences])[owners]
    position = (place + 0.5) / np.diff(texts.offsets)[sentences][owners]
    add("distance", value=4 * abs(position - own_position))
    is_glossed, support = _accounted_for(words, sentences, candidates, inventory, table)
    add("glossed", is_glossed, is_gloss)
    add("support", value=np.log(support + 0.02))
    is_free = ~is_glossed & (support < 0.1)
    add("free words", is_free, bucket(np.bincount(owners, is_free, len(chosen)))[owners])
    count = look_up(table.words, table.word_counts, texts.beginnings[positions], 0)
    add("frequency", bucket(count), is_gloss)
    add("length", np.array([min(len(word), 8) for word in types.values], int)[types.ids])
    add("word", keys_of(types.values)[types.ids])
    add("affixes", affixes[owners])
    # The ending shows whether a word is inflected, and so whether it can be a gloss as it is.
    endings = keys_of(word[-2:] for word in types.values)[types.ids][pairs]
    features.add("stem: ending", endings, kinds[pair_rows], rows=pair_rows)
    features.add("stem: affixes, ending", affixes[owners][pairs], endings, rows=pair_rows)

    case = (2 * has_capital + (own_place == 0))[copied]
    before = words.neighbours(keys_of(words.types.values)[words.types.ids], -1)[chosen]
    features.add("stem: itself, case", case, rows=copy_rows)
    features.add("stem: itself, affixes", affixes[copied], rows=copy_rows)
    features.add("stem: itself, after", before[copied], rows=copy_rows)
    features.add("stem: itself, similar", case, (highest[copied] * 5).astype(int), rows=copy_rows)

    biases = Features(KNOWN_GLOSS + 1)
    biases.add("stem: kind", np.arange(biases.n_rows))
    glosses = [""] * len(chosen) + stems.take(copied).tolist() + written.tolist()
    glosses += known.take(pairs[len(owners) :]).tolist()
    offsets = offsets_of(np.bincount(option_owners, minlength=len(chosen)))
    choices = Choices(offsets, features, kinds, biases)
    return StemGlosses(stems.tolist(), choices, [glosses[option] for option in order.tolist()])


def _affix_keys(candidates: Candidates, inventory: Inventory) -> Array:
    """A hash of the glosses of each candidate's affixes."""
    morphemes = inventory.morphemes[candidates.paths.allomorphs]
    affixes = np.where(inventory.roles[morphemes] == STEM, 0, inventory.gloss_keys[morphemes])
    return candidates.paths.keys(affixes)


def _accounted_for(
    words: Words,
    sentences: Array,
    candidates: Candidates,
    inventory: Inventory,
    table: TranslationTable,
) -> tuple[Array, Array]:
    """Compare each word of each translation with the usual glosses of its sentence.

    Return whether the word is among them, and the probability that it translates one of them.
    """
    texts, paths = words.translations, candidates.paths
    starts, stops = words.offsets[sentences], words.offsets[sentences + 1]
    usual = candidates.usual[words.types.ids[spans(starts, stops)]]
    firsts, ends = paths.offsets[usual], paths.offsets[usual + 1]
    glosses = inventory.gloss_layer.ids[inventory.morphemes[paths.allomorphs[spans(firsts, ends)]]]
    gloss_owners = np.repeat(np.repeat(np.arange(len(sentences)), stops - starts), ends - firsts)
    owners, positions = texts.words_of(sentences)

    own, beginnings = inventory.gloss_texts, texts.beginnings[positions]
    of_word, gloss_words = own.words_of(glosses)
    present = combine(gloss_owners[of_word], own.beginnings[gloss_words])
    is_glossed = contains(present, combine(owners, beginnings))
    return is_glossed, table.support(beginnings, owners, own.keys[glosses], gloss_owners)


def _similarity(one: str, other: str) -> float:
    """The square of Dice's coefficient, on the letters and the pairs of letters of two words."""
    first, second = _ngrams(one), _ngrams(other)
    return (2 * len(first & second) / (len(first) + len(second))) ** 2


@lru_cache(maxsize=20_000)
def _ngrams(word: str) -> frozenset[str]:
    return frozenset([*word, *map(str.__add__, " " + word, word + " ")])
