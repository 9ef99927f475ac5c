"""Glossing the words of a Bible and of sentence pairs, from their links to English or French.

One translation gives a word few links, and only its own choice of words. So a Bible can also be
aligned with *pivots*: other sources, whose words the pack has glossed. This is triangulation.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from baat.alignment import Side, align
from baat.alignment.glosses import Gloss, Vocabulary, count_links, glosses_of
from baat.corpus import Corpus, Layer
from baat.corpus.word_types import word_types
from baat.jit import Array
from baat.progress import track
from baat.projection.gloss_bible import GlossBible
from baat.projection.matching import parallel_passages
from baat.projection.pack import SourcePack
from baat.projection.source import Source
from baat.threads import in_threads

LANGUAGE_TAGS = {"eng": "en", "fra": "fr"}
"""How files name the gloss languages."""
PIVOT_WEIGHT = 0.9  # The pivots' share of a word's links. The direct links have the rest.
MIN_CONFIDENCE = 0.15  # A tagger keeps no gloss that is less certain.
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
        """The expected links, by word type of the text and of the translation."""
        words, others = word_types(self.text), word_types(self.translation)
        direct = count_links(words.take(self.words), others.take(self.others), self.confidence**2)
        if self.through_pivots is None:
            return direct
        return (1 - PIVOT_WEIGHT) * direct + PIVOT_WEIGHT * self.through_pivots


def gloss_heading(language: str) -> str:
    """The heading of a table's column of glosses."""
    return f"gloss ({LANGUAGE_TAGS[language]})" if language in LANGUAGE_TAGS else "gloss"


def link_bible(bible: Corpus, other: GlossBible, effort: str, threads: int | None) -> LinkedText:
    """Align a Bible, whose verses are matched with the pack's, with the English or French one."""
    links = _verse_links(bible, Side.of(other.text), other.text.verses, effort, threads)
    return LinkedText(bible, other.text, *links)


def link_with_pivots(
    bible: Corpus, pack: SourcePack, languages: Sequence[str], threads: int | None
) -> dict[str, LinkedText]:
    """Align a Bible with that of each gloss language, both directly and through the pivots."""
    names = {name for language in languages for name in pack.glosses[language].pivots}
    pivots = [source for source in pack.sources if source.name in names]
    tables = in_threads(lambda source: source_link_counts(bible, source), pivots, threads)
    counts = list(track(tables, "Aligning with sources", len(pivots)))
    linked = {}
    for language in languages:
        other = pack.glosses[language]
        linked[language] = link_bible(bible, other, "full", threads)
        if pivots:
            paths = (links @ other.pivots[p.name] for p, links in zip(pivots, counts, strict=True))
            linked[language] = replace(linked[language], through_pivots=sum(paths) / len(pivots))
    return linked


def source_link_counts(bible: Corpus, source: Source, effort: str = "quick") -> sparse.csr_array:
    """Return the expected links between each word type of a Bible and each word id of a source."""
    words, others, confidence = _verse_links(bible, source.side, source.verses, effort, 1)
    source_words = Layer([""] * len(source.side.heads), source.side.words[others])
    return count_links(word_types(bible).take(words), source_words, confidence**2)


def _verse_links(
    bible: Corpus, other: Side, verses: Array | None, effort: str, threads: int | None
) -> tuple[Array, Array, Array]:
    """Return each link's word in the Bible, its word in the other Bible, and its confidence."""
    assert bible.verses is not None
    assert verses is not None
    source, target, words = parallel_passages(other, verses, Side.of(bible), bible.verses)
    source = replace(other, words=source.words, offsets=source.offsets)
    links = align(source, target, effort=effort, threads=threads)
    return links.target, words[links.source], links.confidence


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
    return glosses_of(words.values, others, links, vocabulary) if np.any(links.data) else {}


def interview_glosses(
    linked: Mapping[str, Sequence[LinkedText]], pack: SourcePack
) -> dict[str, dict[str, str]]:
    """Return the glosses that a tagger keeps for the interview, by language and then by word."""
    kept: dict[str, dict[str, str]] = {}
    for language, texts in linked.items():
        vocabulary = pack.glosses[language].vocabulary if language in pack.glosses else Vocabulary()
        kept[language] = {}
        for word, glosses in glosses_from(texts, vocabulary).items():
            likely = [text for text, sure in glosses if sure and sure >= MIN_CONFIDENCE]
            if likely:
                kept[language][word] = ", ".join(likely[:INTERVIEW_GLOSSES])
    return kept
