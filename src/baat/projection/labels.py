"""From votes to the weighted tags that a tagger is trained on. No rule here knows any language."""

from collections.abc import Sequence

import numpy as np

from baat.corpus import UPOS, Corpus, Layer
from baat.corpus.word_types import word_types
from baat.jit import Array
from baat.projection.consistency import in_context
from baat.projection.shares import normalised, summed
from baat.projection.votes import SATELLITES, Votes
from baat.tagging.features import spelling
from baat.tagging.features.type_statistics import case_counts

SETTLED = {spelling.DIGIT: "NUM", spelling.SYMBOL: "SYM", spelling.PUNCTUATION: "PUNCT"}
"""The universal tags of words without letters, which a Bible has too few of to learn from."""

TYPE_VOTE = 0.05  # What a word's other occurrences count for beside its own votes.
SHARPNESS = 1.3
STRAY_VOTE = 0.2
WELL_LINKED = 0.8
FULL_TRUST_COUNT = 20
DOUBT = 2


def is_universal(tags: Sequence[str]) -> bool:
    return tuple(tags) == UPOS


def distributions(bible: Corpus, votes: Votes, tags: Sequence[str]) -> Array:
    """Each word's tag probabilities. A word that got no vote anywhere has a row of zeros."""
    types = word_types(bible)
    tally = votes.direct
    if is_universal(tags):
        tally = _plausible(bible, types, tally + _strays(types, votes))
    # Each occurrence has about one say, or a few well-linked ones would speak for the type.
    usual = normalised(summed(types.ids, normalised(tally, TYPE_VOTE)))
    result = normalised((tally + TYPE_VOTE * usual[types.ids]) ** SHARPNESS)
    if is_universal(tags):
        result[_names(bible, types)] = np.equal(UPOS, "PROPN")
        kinds = spelling.column(spelling.properties(types.values, types.values), "kind")[types.ids]
        for kind, tag in SETTLED.items():
            result[kinds == kind] = np.equal(UPOS, tag)
    return in_context(types, result)


def guesses(text: Corpus, probabilities: Array) -> Array:
    """A tagger's opinion of new text, made firmer and alike for all occurrences of a word."""
    types = word_types(text)
    usual = normalised(summed(types.ids, probabilities))[types.ids]
    return normalised(normalised(probabilities * usual**2) ** 3)


def weights(text: Corpus, probabilities: Array) -> Array:
    """Doubtful words count less. So do frequent ones: the words to be guessed are like the rare."""
    types = word_types(text)
    rarity = np.sqrt(np.minimum(1, FULL_TRUST_COUNT / types.counts()[types.ids]))
    trust = rarity * probabilities.max(axis=1) ** DOUBT
    return np.where(probabilities < 0.02, 0, probabilities * trust[:, None])


def _names(bible: Corpus, types: Layer) -> Array:
    """Words never in lower case. Their capital may follow a prefix."""
    lower, capitalised = case_counts(bible, types)
    inner = bible.forms.where(lambda form: not form.isupper() and any(map(str.isupper, form[1:])))
    names = (lower == 0) & (capitalised + types.take(inner).counts() > 0)
    # In some scripts every letter counts as a capital.
    return names[types.ids] & (3 * capitalised.sum() < bible.size)


def _strays(types: Layer, votes: Votes) -> Array:
    """A common word that is seldom linked stands for the sources' unlinked function words.

    It may be an article that follows its noun where theirs precede it, which no aligner expects.
    """
    linked = votes.direct.sum(axis=1)
    usually_linked = (np.bincount(types.ids, linked) / types.counts())[types.ids]
    need = (1 - linked).clip(0) * (1 - usually_linked / WELL_LINKED).clip(0)
    need *= STRAY_VOTE * _commonness(types, halfway=30)
    return (np.roll(votes.stray, 1, axis=0) + np.roll(votes.stray, -1, axis=0)) * need[:, None]


def _plausible(bible: Corpus, types: Layer, tally: Array) -> Array:
    """Discount the votes that a word's spelling, frequency or links speak against."""

    def discount(tags: Sequence[str], factor: Array | float) -> None:
        tally[:, np.isin(UPOS, tags)] *= np.reshape(factor, (-1, 1))

    discount(["PUNCT", "SYM", "X"], 0)
    discount(["PROPN"], np.where(bible.forms.where(str.islower), 0.05, 1))
    # The sources have many pronouns, and their words that have no counterpart attract weak links.
    discount(["PRON"], 0.8)
    # A rare word linked to a pronoun and a verb is a verb that includes its pronoun.
    discount(list(SATELLITES), _commonness(types, halfway=3))
    # A true noun is well linked. Weak links to nouns come from the small words around one.
    discount(["ADJ", "ADV", "NOUN"], np.sqrt(np.minimum(1, tally.sum(axis=1) / 0.3)))
    return tally


def _commonness(types: Layer, halfway: float) -> Array:
    """From 0 to 1 for each word; a half if it occurs ``halfway`` times in 100,000 words."""
    rate = types.counts()[types.ids] * (100_000 / len(types))
    return rate / (rate + halfway)
