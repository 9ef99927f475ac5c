"""Turning the votes into soft labels: the weighted tags that the tagger is trained on.

The heuristics use only spelling, frequency and word links. None is specific to a language.
"""

from collections.abc import Sequence

import numpy as np

from baat.array_types import Array
from baat.corpus import UPOS, Corpus, Layer
from baat.corpus.word_types import case_counts, word_types
from baat.projection.consistency import affix_scores, make_consistent, reweighted
from baat.projection.matrices import normalise_rows, sum_by_group
from baat.projection.votes import FUNCTION_WORD_WEIGHTS, Votes
from baat.tagging.features import spelling

FIXED_TAGS = {spelling.DIGIT: "NUM", spelling.SYMBOL: "SYM", spelling.PUNCTUATION: "PUNCT"}
"""The UPOS tags of words without letters. A Bible has too few such words to learn them from."""

TYPE_WEIGHT = 0.05  # The weight of a word type's mean votes in the label of each of its tokens.
SHARPNESS = 1.3  # Votes are raised to this power, which favours the tag that has the most.
UNALIGNED_WEIGHT = 0.2  # The weight of the votes of unaligned function words.
WELL_LINKED = 0.8  # A type with this mean link confidence gets no votes from unaligned words.
FULL_WEIGHT_COUNT = 20  # The tokens of a type that is more frequent than this are down-weighted.
CONFIDENCE_EXPONENT = (
    2  # A token's training weight is multiplied by its best probability to this power.
)
MIN_PROBABILITY = 0.02  # Less probable tags are left out of the training labels.
LOWER_CASE_NAME_FACTOR = 0.05  # Multiplies the votes for PROPN on a word in lower case.
CAPITALISED_NAME_FACTOR = 2  # In self-training, multiplies them if a word always has a capital.
TEXT_AFFIX_WEIGHT = 0.6  # The weight of the affix scores in self-training, for the rarest words.
RARE_COUNT = 5  # For a word that occurs this often, that weight is halved.


def is_universal(tags: Sequence[str]) -> bool:
    """Return whether these are exactly the UPOS tags."""
    return tuple(tags) == UPOS


def distributions(bible: Corpus, votes: Votes, tags: Sequence[str]) -> Array:
    """Return each word's tag probabilities, with the shape (words, tags).

    A word has a row of zeros if no token of its type got a vote.
    """
    types = word_types(bible)
    scores = votes.direct
    if is_universal(tags):
        scores = _discount_unlikely(bible, types, scores + _unaligned_votes(types, votes))
    # Each token's votes are normalised before they are summed by type, so that a few well-aligned
    # tokens do not dominate.
    token_votes = normalise_rows(scores, smoothing=TYPE_WEIGHT)
    type_probabilities = normalise_rows(sum_by_group(types.ids, token_votes))
    smoothed = scores + TYPE_WEIGHT * type_probabilities[types.ids]
    probabilities = normalise_rows(smoothed**SHARPNESS)
    if is_universal(tags):
        probabilities[_proper_names(bible, types)] = np.equal(UPOS, "PROPN")
        properties = spelling.properties(types.values, types.values)
        token_classes = spelling.column(properties, "kind")[types.ids]
        for token_class, tag in FIXED_TAGS.items():
            probabilities[token_classes == token_class] = np.equal(UPOS, tag)
    return make_consistent(types, probabilities, tags)


def self_training_labels(text: Corpus, probabilities: Array, tags: Sequence[str]) -> Array:
    """Turn a tagger's predictions into labels for self-training.

    A rare word is moved towards the words of this text with the same affixes. The probabilities are
    then moved towards the mean of each word's type, and sharpened.
    """
    types = word_types(text)
    rarity = RARE_COUNT / (RARE_COUNT + types.counts()[:, None])
    scores = TEXT_AFFIX_WEIGHT * rarity * affix_scores(types, probabilities)
    if "PROPN" in tags:
        # Names are known by their capitals, and may have the affixes of any other word.
        name = list(tags).index("PROPN")
        scores[:, name] = scores.max(axis=1) / 2
        probabilities = probabilities.copy()
        probabilities[text.forms.where(str.islower), name] *= LOWER_CASE_NAME_FACTOR
        probabilities[_proper_names(text, types), name] *= CAPITALISED_NAME_FACTOR
    probabilities = reweighted(types, probabilities, scores)
    type_probabilities = normalise_rows(sum_by_group(types.ids, probabilities))[types.ids]
    return normalise_rows(normalise_rows(probabilities * type_probabilities**2) ** 3)


def weights(text: Corpus, probabilities: Array) -> Array:
    """Return the training weight of each tag of each word, with the shape (words, tags).

    Uncertain words get less weight. So do frequent words, because the unknown words that the tagger
    will meet are more like the rare ones.
    """
    types = word_types(text)
    rarity = np.sqrt(np.minimum(1, FULL_WEIGHT_COUNT / types.counts()[types.ids]))
    word_weights = rarity * probabilities.max(axis=1) ** CONFIDENCE_EXPONENT
    return np.where(probabilities < MIN_PROBABILITY, 0, probabilities * word_weights[:, None])


def _proper_names(bible: Corpus, types: Layer) -> Array:
    """Return a mask of the proper names: the words that are never written in lower case.

    The capital letter may come after a prefix, as in the Zulu name *uJesu*.
    """
    lower, capitalised = case_counts(bible, types)
    has_inner_capital = bible.forms.where(
        lambda form: not form.isupper() and any(map(str.isupper, form[1:]))
    )
    names = (lower == 0) & (capitalised + types.take(has_inner_capital).counts() > 0)
    # In some scripts every letter counts as a capital. The rule is then not applied.
    return names[types.ids] & (3 * capitalised.sum() < bible.size)


def _unaligned_votes(types: Layer, votes: Votes) -> Array:
    """Return extra votes for frequent words that are seldom aligned.

    Such a word is probably a function word that the aligner missed, such as an article that follows
    its noun where the sources' articles precede it. It gets the tags of the unaligned source
    function words that stand next to the translations of its two neighbours.
    """
    linked = votes.direct.sum(axis=1)
    type_linked = (np.bincount(types.ids, linked) / types.counts())[types.ids]
    weight = (1 - linked).clip(0) * (1 - type_linked / WELL_LINKED).clip(0)
    weight *= UNALIGNED_WEIGHT * _frequency_score(types, halfway=30)
    neighbour_votes = np.roll(votes.unaligned, 1, axis=0) + np.roll(votes.unaligned, -1, axis=0)
    return neighbour_votes * weight[:, None]


def _discount_unlikely(bible: Corpus, types: Layer, scores: Array) -> Array:
    """Reduce, in place, the votes that are unlikely given a word's spelling, frequency or links."""

    def discount(tags: Sequence[str], factor: Array | float) -> None:
        scores[:, np.isin(UPOS, tags)] *= np.reshape(factor, (-1, 1))

    discount(["PUNCT", "SYM", "X"], 0)
    discount(["PROPN"], np.where(bible.forms.where(str.islower), LOWER_CASE_NAME_FACTOR, 1))
    # The sources have many pronouns. Those that have no translation still get weak links.
    discount(["PRON"], 0.8)
    # A rare word linked to a pronoun and a verb is a verb that includes its pronoun.
    discount(list(FUNCTION_WORD_WEIGHTS), _frequency_score(types, halfway=3))
    # A real noun has strong links. Weak links to a noun usually come from function words near it.
    discount(["ADJ", "ADV", "NOUN"], np.sqrt(np.minimum(1, scores.sum(axis=1) / 0.3)))
    return scores


def _frequency_score(types: Layer, halfway: float) -> Array:
    """Return a score from 0 to 1 for each word, which grows with its frequency.

    The score is 0.5 for a word that occurs ``halfway`` times in 100,000 words.
    """
    rate = types.counts()[types.ids] * (100_000 / len(types))
    return rate / (rate + halfway)
