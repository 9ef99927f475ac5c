"""Preparing a gloss language for the source pack: its lemmas, and its glosses of the pivots.

The treebanks have no lemmas, so these are found from the links. Two spellings that are alike,
and are linked to the same stems in other languages, are forms of one word.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
from scipy import sparse

from baat.alignment.glosses import Vocabulary
from baat.array_types import Array
from baat.corpus import Corpus, Layer
from baat.corpus.word_types import case_counts, usual_spellings, word_types
from baat.projection.aligning import BibleAligner
from baat.projection.gloss_bible import GlossBible
from baat.projection.glosses import source_link_counts
from baat.projection.matrices import row_proportions, sum_by_group
from baat.projection.source import Source
from baat.text import plain

PIVOTS = ("ind", "pol", "ron", "spa", "tur", "ukr")
"""Recent translations in plain language, which are like most Bibles that users have."""
MIN_PROBABILITY = 0.04  # A less probable gloss of a pivot's word is not kept.
MIN_SIMILARITY = 0.15  # Of the links of a lemma and its regular form: "love" and "loved".
MIN_IRREGULAR_SIMILARITY = 0.35  # The same, if fewer letters are shared: "come" and "came".
MIN_IRREGULAR_COUNT = 10
MIN_NOMINAL_SIMILARITY = 0.5  # Of nouns or adjectives. "Treasure" and "treasurer" have less.
MIN_INFINITIVES = 0.3  # How often an infinitive follows a word such as "to", relative to others.
ENDING_WEIGHT = 30  # For that, the verbs with the same ending count as this many tokens.
MIN_SURE_INFINITIVES = 0.5  # A verb that follows such a word so often is surely an infinitive.
MIN_MARKER_COUNT = 10  # Such a word precedes at least this many verbs,
MIN_MARKER_INFINITIVES = 0.55  # and this proportion of them are known to be infinitives.


def gloss_bible(name: str, bible: Corpus, gold: Corpus, sources: Sequence[Source]) -> GlossBible:
    """Prepare the source ``name``, given its Bible and its treebank."""
    own = next(source for source in sources if source.name == name)
    aligner = BibleAligner(bible, effort="full")
    pivots = [source for source in sources if source.name in PIVOTS]
    links = {pivot: source_link_counts(aligner, pivot) for pivot in pivots}
    types = word_types(bible)
    lemmas = {}
    if pivots:
        stems = [_by_stem(links[pivot], pivot) for pivot in pivots]
        lemmas = _lemmas(types, own, sparse.hstack(stems, format="csr"))
    everyday = Counter(lemmas.get(word, word) for word in word_types(gold).tolist())
    lower, capitalised = case_counts(bible, types)
    spellings = usual_spellings(bible.forms, types)
    is_name = capitalised > lower
    names = dict(compress(zip(types.values, spellings, strict=True), is_name))
    tables = {pivot: _gloss_probabilities(counts.T.tocsr()) for pivot, counts in links.items()}
    vocabulary = Vocabulary(lemmas, dict(everyday), names)
    text = replace(bible, layers={"space": bible.layer("space")})
    return GlossBible(own, text, vocabulary, tables)


def _gloss_probabilities(counts: sparse.csr_array) -> sparse.csr_array:
    """The square root raises a word's less usual glosses, which are often the everyday ones."""
    return row_proportions(row_proportions(counts, MIN_PROBABILITY).sqrt()).sorted_indices()


def _by_stem(links: sparse.csr_array, source: Source) -> sparse.csr_array:
    """Add up the columns of the source's words that begin with the same letters."""
    heads = source.side.heads
    return links @ sparse.csr_array((np.ones(len(heads)), (np.arange(len(heads)), heads)))


def _lemmas(types: Layer, source: Source, links: sparse.csr_array) -> dict[str, str]:
    """Return the lemma of each inflected word: an infinitive, or a shorter noun or adjective."""
    token_tags = source.probabilities[source.readings]
    totals = sum_by_group(types.ids, token_tags)
    tags = np.array(source.tags)[totals.argmax(axis=1)]
    is_infinitive, marked = _infinitives(types, np.array(source.tags)[token_tags.argmax(axis=1)])
    spellings = plain(types.values)
    profiles = row_proportions(links).sqrt()
    similarities = (profiles @ profiles.T).tocoo()  # The Bhattacharyya coefficient.
    counts = types.counts()

    def is_lemma_of(lemma: int, word: int, similarity: float) -> bool:
        base, form = spellings[lemma], spellings[word]
        shared = _shared_letters(base, form)
        if tags[word] == "VERB" and is_infinitive[lemma]:
            is_frequent = counts[word] >= MIN_IRREGULAR_COUNT and len(form) <= len(base) + 3
            if is_infinitive[word]:
                # An irregular form may only end like an infinitive: "fell" and "fall".
                if not is_frequent or marked[word] >= MIN_INFINITIVES * marked[lemma]:
                    return False
                if marked[lemma] < MIN_SURE_INFINITIVES or abs(len(form) - len(base)) > 1:
                    return False
            elif shared >= max(3, len(base) - 1):
                return True
            # Only frequent verbs are irregular. A rare one that is linked alike is a synonym.
            has_same_initial = types.values[word][0] == types.values[lemma][0]
            is_alike = has_same_initial if is_frequent else shared >= max(3, len(base) - 2)
            return is_alike and similarity >= MIN_IRREGULAR_SIMILARITY
        has_ending = shared == len(base) > 2 and 0 < len(form) - shared <= 1
        is_nominal = tags[word] == tags[lemma] and tags[word] in ("NOUN", "ADJ")
        return has_ending and is_nominal and similarity >= MIN_NOMINAL_SIMILARITY

    best: dict[int, tuple[float, int]] = {}
    alike = similarities.data >= MIN_SIMILARITY
    cells = similarities.row[alike], similarities.col[alike], similarities.data[alike]
    for word, lemma, similarity in zip(*(column.tolist() for column in cells), strict=True):
        if is_lemma_of(lemma, word, similarity):
            shared = _shared_letters(spellings[lemma], spellings[word])
            score = similarity * shared * np.log1p(counts[lemma]) ** 0.25
            best[word] = max(best.get(word, (0, 0)), (score, lemma))

    def root(word: int) -> int:
        return root(best[word][1]) if word in best else word

    return {types.values[word]: types.values[root(word)] for word in sorted(best)}


def _shared_letters(first: str, second: str) -> int:
    """The length of the beginning that two words share."""
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(first), len(second)))


def _infinitives(types: Layer, tags: Array) -> tuple[Array, Array]:
    """For each word type: whether it is an infinitive, and how often it follows a marker of one.

    The particle or adposition that precedes most verbs, such as "to", shows some infinitives.
    These show the other words that take an infinitive, such as "will", which show the rest.
    For a rare verb, its ending decides.
    """
    verbs = np.flatnonzero(tags[1:] == "VERB") + 1
    before = types.take(verbs - 1)
    marker = before.take(np.isin(tags[verbs - 1], ("PART", "ADP"))).counts().argmax()
    totals = before.counts()
    is_known = types.take(verbs[before.ids == marker]).counts() > 0
    before_known = before.take(is_known[types.ids[verbs]]).counts()
    is_marker = (totals >= MIN_MARKER_COUNT) & (before_known >= MIN_MARKER_INFINITIVES * totals)
    marked = types.take(verbs[is_marker[before.ids]]).counts()
    counts = types.take(verbs).counts()
    endings = Layer.of(word[-2:] for word in types.values).ids
    by_ending = (np.bincount(endings, marked) / np.bincount(endings, counts).clip(1))[endings]
    usual = marked[is_known].sum() / max(counts[is_known].sum(), 1)
    smoothed = (marked + ENDING_WEIGHT * by_ending) / (counts + ENDING_WEIGHT)
    return (counts > 0) & (smoothed > MIN_INFINITIVES * usual), marked / counts.clip(1)
