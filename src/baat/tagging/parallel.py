"""Aligned tags: the tags of a translation, as features for tagging a text.

The text is word-aligned with its translation, and each word records the tags of the words that it
is aligned to. The method follows Dione, Kuhn and Zarrieß (2010, section 6.2).
"""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from baat.alignment import Side, align, tokenise_pairs
from baat.alignment.words.bitext import FEW_PAIRS
from baat.array_types import Array
from baat.corpus import Bitext, Corpus, Layer, offsets_of
from baat.corpus.arrays import ALIGNED_TAGS_PREFIX
from baat.corpus.verses import pair
from baat.errors import InputError, notes
from baat.formats import read
from baat.formats.arguments import Abbreviations, Letters, items_of, tokeniser_of
from baat.formats.bitexts import read_bitext
from baat.formats.corpora.conllu import with_verses
from baat.formats.corpora.identifiers import sentence_ids
from baat.formats.reading import read_lines
from baat.messages import Technical
from baat.storage import PathLike
from baat.tagging import Tagger, tagger_of
from baat.text import Tokeniser

SentencePairsLike = Bitext | PathLike | tuple[Corpus, Corpus]
"""A bitext, its path, or two corpora that match sentence by sentence."""


def align_tags(
    text: Corpus | PathLike,
    translation: Corpus | PathLike,
    name: str = "translation",
    *,
    tagger: Tagger | PathLike | None = None,
    bitexts: Bitext | PathLike | Sequence[SentencePairsLike] = (),
    for_tagger: Tagger | PathLike | None = None,
    pretokenized: bool = False,
    letters: Letters = (),
    abbreviations: Abbreviations = (),
    encoding: str | None = None,
    threads: int | None = None,
) -> Corpus:
    """Give each word of a text the tags of the words that translate it.

    The two are paired by verse if both are Bibles, by id if the translation has every id of the
    text, and otherwise in order. In plain text, a sentence is a line.

    Args:
        text: A corpus or its path.
        translation: Its translation. It must have tags, unless ``tagger`` is given.
        name: A name for the translation, such as ``"fra"``.
        tagger: A tagger for the translation, or its path.
        bitexts: More sentence pairs for the aligner, with the language of ``text`` first. Each is
            a bitext, its path, or two corpora that match sentence by sentence.
        for_tagger: The tagger that will tag ``text``, or its path. The text is split into words
            as that tagger splits it.
        pretokenized, letters, abbreviations, encoding: As for baat.read.
        threads: How many cores to use. The result is the same for any number.

    Returns:
        ``text`` with the layer ``parallel:NAME``, which training and tagging use as a feature.

    Example:
        >>> corpus = baat.align_tags("gold.conllu", "gold.fra.txt", "fra", tagger="fra.baat")
        >>> "parallel:fra" in corpus.layers
        True
    """
    if not re.fullmatch(r"[\w-]+", name):
        raise InputError(f"{name!r} cannot name a translation. Use letters and digits: fra.")
    tokeniser = tokeniser_of(
        pretokenized=pretokenized, letters=letters, abbreviations=abbreviations
    )
    text_tagger = tagger_of(for_tagger) if for_tagger else None
    translation_tagger = tagger_of(tagger) if tagger else None
    text = _read_text(text, text_tagger, tokeniser, encoding)
    translation = _read_text(translation, translation_tagger, tokeniser, encoding)
    extra_pairs = [_corpora_of(bitext, tokeniser, encoding) for bitext in items_of(bitexts)]
    if not translation_tagger and not translation.has(translation.tag_layer):
        message = Technical("this has no tags. Give `tagger=` for its language.")
        raise InputError(message, translation.name)

    text_passages, translation_passages = _pair_sentences(text, translation)
    text_words, source = _group_by_passage(text, text_passages)
    translation_words, target = _group_by_passage(translation, translation_passages)
    # The extra sentence pairs come last, so that the links of the text itself come first.
    source = Corpus.concatenate([source, *(extra_source for extra_source, _ in extra_pairs)])
    target = Corpus.concatenate([target, *(extra_target for _, extra_target in extra_pairs)])
    if len(source) < FEW_PAIRS:
        notes.warning(
            Technical("The aligner has little text to learn from. Add more with `bitexts=`.")
        )
    links = align(Side.of(source), Side.of(target), threads=threads).final()

    if translation_tagger:
        tagged = translation_tagger.tag(translation, analyse=False)
        tags = tagged.layer(translation_tagger.layers[0])
    else:
        tags = translation.tags
    # The links are sorted by source word, so the links of each word are consecutive.
    link_offsets = np.searchsorted(links.source, np.arange(len(text_words) + 1))
    linked_tags = tags.take(translation_words[links.target[: link_offsets[-1]]]).tolist()
    aligned_tags = np.full(text.size, "", object)
    aligned_tags[text_words] = [
        "+".join(filter(None, linked_tags[start:stop]))
        for start, stop in pairwise(link_offsets.tolist())
    ]
    return text.with_layers(**{ALIGNED_TAGS_PREFIX + name: Layer.of(aligned_tags)})


add_clues = align_tags


def _read_text(
    source: Corpus | PathLike, tagger: Tagger | None, tokeniser: Tokeniser, encoding: str | None
) -> Corpus:
    """Read a text or its translation.

    Tagged text, CoNLL-U and Bibles keep their own sentences. Any other text is read with one
    sentence on each line.
    """
    if isinstance(source, Corpus):
        return source
    if source == "-":
        raise InputError("give a text and its translation as files, not on standard input.")
    if tagger:
        pretokenized = tokeniser.pretokenized
        tokeniser = replace(tagger.tokeniser.including(tokeniser), pretokenized=pretokenized)
    corpus = read(source, encoding=encoding, tokeniser=replace(tokeniser, pretokenized=False))
    if corpus.verses is not None:
        return corpus
    if corpus.has(corpus.tag_layer) or "misc" in corpus.layers:
        return with_verses(corpus)
    lines = read_lines(source, encoding)
    return replace(Corpus.from_lines(lines, tokeniser), name=corpus.name)


def _corpora_of(
    bitext: SentencePairsLike, tokeniser: Tokeniser, encoding: str | None
) -> tuple[Corpus, Corpus]:
    """Return the two sides of a bitext as tokenised corpora."""
    if isinstance(bitext, str | os.PathLike):
        bitext = read_bitext(bitext, encoding=encoding)
    return tokenise_pairs(bitext, tokeniser) if isinstance(bitext, Bitext) else bitext


def _pair_sentences(text: Corpus, translation: Corpus) -> tuple[Array, Array]:
    """Number the passages (verses or sentences) that the two texts have in common.

    Each of the two arrays has the passage number of every sentence of one text, or -1 if the other
    text lacks that sentence.
    """
    if text.verses is not None and translation.verses is not None:
        text_passages, translation_passages = pair(text.verses, translation.verses)
        if text_passages.max() < 0:
            raise InputError(f"none of these verses is in {translation.name}.", text.name)
        return text_passages, translation_passages
    # Ids that are only numbers are ignored: texts that were split differently both count from 1.
    passage_of_id = {
        sentence_id: index
        for index, sentence_id in enumerate(sentence_ids(text))
        if sentence_id.strip("0123456789")
    }
    matched = np.array(
        [passage_of_id.get(sentence_id, -1) for sentence_id in sentence_ids(translation)], np.int64
    )
    if np.array_equal(np.sort(matched[matched >= 0]), np.arange(len(text))):
        return np.arange(len(text)), matched
    if len(text) != len(translation):
        raise InputError(
            f"{text.name or 'the text'} has {len(text):,} sentences but "
            f"{translation.name or 'the translation'} has {len(translation):,}. "
            "They must match one for one; plain text is read as a sentence a line."
        )
    return np.arange(len(text)), np.arange(len(text))


def _group_by_passage(corpus: Corpus, passages: Array) -> tuple[Array, Corpus]:
    """Regroup the sentences of a corpus into the passages that ``_pair_sentences`` numbered.

    Return the original position of each word, and a corpus with one sentence for each passage.
    """
    order = np.argsort(passages, kind="stable")[np.count_nonzero(passages < 0) :]
    words = corpus.words_of(order)
    lengths = np.bincount(passages[order], corpus.lengths[order])
    return words, Corpus(corpus.forms.take(words), offsets_of(lengths))
