"""Glossing the words of a Bible and of sentence pairs, from their links to English or French.

One translation gives a word few links, and only its own choice of words. So a Bible is also
aligned with *pivots*: other sources, whose words the pack has glossed. This is triangulation.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np
from scipy import sparse

from baat.alignment.glosses import Gloss, Vocabulary, count_links, glosses_of
from baat.array_types import Array
from baat.corpus import Corpus, Layer
from baat.corpus.word_types import word_types
from baat.progress import track
from baat.projection.aligning import BibleAligner
from baat.projection.gloss_bible import GlossBible, sources_of
from baat.projection.matrices import row_proportions
from baat.projection.pack import SourcePack
from baat.projection.source import Source
from baat.projection.stems import stems
from baat.threads import in_threads

LANGUAGE_TAGS = {"eng": "en", "fra": "fr"}
"""How files name the gloss languages."""
CONFIDENCE_POWER = 3  # So many uncertain links do not add up to a sure one.
MIN_STEM_PROPORTION = 0.02  # A less usual gloss of a stem is not passed on to its words.
COLLOCATION_POWER = 0.25
PIVOT_WEIGHT = 0.9  # The weight of the links through pivots. The direct links have the rest.
MIN_CONFIDENCE = 0.1  # A tagger keeps no gloss that is less certain.
INTERVIEW_GLOSSES = 2


@dataclass(frozen=True, eq=False)
class LinkedText:
    """A text and its translation. Link ``n`` joins the tokens ``words[n]`` and ``others[n]``."""

    text: Corpus
    translation: Corpus
    words: Array
    others: Array
    confidence: Array
    through_pivots: sparse.csr_array | None = None
    """The links that the pivots imply, by word type of the text and of the translation."""

    def counts(self) -> sparse.csr_array:
        """The weights of the links, by word type of the text and of the translation."""
        words, others = word_types(self.text), word_types(self.translation)
        weights = self.confidence**CONFIDENCE_POWER * _token_weights(words)[self.words]
        direct = count_links(words.take(self.words), others.take(self.others), weights)
        if self.through_pivots is None:
            return direct
        return (1 - PIVOT_WEIGHT) * direct + PIVOT_WEIGHT * self.through_pivots


def link_with_pivots(
    bible: Corpus, pack: SourcePack, languages: Sequence[str], threads: int | None
) -> dict[str, LinkedText]:
    """Align a Bible with that of each gloss language, both directly and through the pivots.

    The Bible's verses must be matched with the pack's.
    """
    sources = sources_of(pack.glosses[language] for language in languages)
    aligner = BibleAligner(bible, keep=sources)
    list(track(in_threads(aligner.links, sources, threads), "Aligning with sources", len(sources)))
    return {language: link_bible(aligner, pack.glosses[language]) for language in languages}


def link_bible(aligner: BibleAligner, other: GlossBible) -> LinkedText:
    """Link the aligner's Bible to the English or French one."""
    links, words = aligner.links(other.source)
    weights = _token_weights(word_types(aligner.bible))
    paths = [
        source_link_counts(aligner, pivot, weights) @ table for pivot, table in other.pivots.items()
    ]
    through_pivots = sum(paths) / len(paths) if paths else None
    tokens = links.target, words[links.source]
    return LinkedText(aligner.bible, other.text, *tokens, links.confidence, through_pivots)


def source_link_counts(
    aligner: BibleAligner, source: Source, token_weights: Array | None = None
) -> sparse.csr_array:
    """Sum the weights of the links, by word type of the Bible and word id of the source."""
    links, words = aligner.links(source)
    # A source has no spellings.
    others = Layer([""] * len(source.side.heads), source.side.words[words[links.source]])
    weights = links.confidence**CONFIDENCE_POWER
    if token_weights is not None:
        weights = weights * token_weights[links.target]
    return count_links(word_types(aligner.bible).take(links.target), others, weights)


def _token_weights(words: Layer) -> Array:
    """A token in a frequent collocation weighs less, since it shows less of its word's own meaning.

    The mean weight of a word's tokens is 1.
    """
    bigrams = words.ids.astype(np.int64) * len(words.values) + np.roll(words.ids, -1)
    _, bigram_ids, counts = np.unique(bigrams, return_inverse=True, return_counts=True)
    with_next = counts[bigram_ids]
    weights = np.maximum(with_next, np.roll(with_next, 1)) ** -COLLOCATION_POWER
    return weights * words.counts()[words.ids] / np.bincount(words.ids, weights)[words.ids]


def glosses_from(texts: Sequence[LinkedText], vocabulary: Vocabulary) -> dict[str, list[Gloss]]:
    """Return the glosses of each folded word, from the links of all the texts together."""
    types = [(word_types(text.text), word_types(text.translation)) for text in texts]
    words, others = (Layer.concatenate(side) for side in zip(*types, strict=True))
    links = sparse.csr_array((len(words.values), len(others.values)))
    for text, (own_words, own_others) in zip(texts, types, strict=True):
        cells = text.counts().tocoo()
        rows = Layer(own_words.values, cells.row).index_in(words.values)
        columns = Layer(own_others.values, cells.col).index_in(others.values)
        links += sparse.csr_array((cells.data, (rows, columns)), links.shape)
    if not np.any(links.data):
        return {}
    return glosses_of(words.values, others, _smooth_by_stem(words.values, links), vocabulary)


def _smooth_by_stem(words: Sequence[str], links: sparse.csr_array) -> sparse.csr_array:
    """Add one link to each word, divided as those of the words with its stem are.

    That changes the glosses of rare words only.
    """
    word_ids = Layer(words, np.arange(len(words), dtype=np.int32))
    has_stem = count_links(word_ids, Layer.of(stems(words)), np.ones(len(words)))
    of_stems = row_proportions(has_stem.T @ row_proportions(links), MIN_STEM_PROPORTION)
    return links + has_stem @ of_stems


def interview_glosses(
    linked: Mapping[str, Sequence[LinkedText]], pack: SourcePack
) -> dict[str, dict[str, str]]:
    """Return the glosses that a tagger keeps for the interview, by language and then by word."""
    kept: dict[str, dict[str, str]] = {}
    for language, texts in linked.items():
        vocabulary = pack.glosses[language].vocabulary if language in pack.glosses else Vocabulary()
        kept[language] = {}
        for word, glosses in glosses_from(texts, vocabulary).items():
            likely = takewhile(_is_likely, glosses[:INTERVIEW_GLOSSES])
            if text := ", ".join(gloss.text for gloss in likely):
                kept[language][word] = text
    return kept


def _is_likely(gloss: Gloss) -> bool:
    return gloss.confidence is not None and gloss.confidence >= MIN_CONFIDENCE
