"""A translation's tags as a clue to the text's own (Dione, Kuhn and Zarrieß 2010, section 6.2)."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from baat.alignment import Side, align, tokenised
from baat.alignment.words.bitext import FEW_PAIRS
from baat.corpus import Bitext, Corpus, Layer, offsets_of
from baat.corpus.aligned_tags import CLUE
from baat.corpus.verses import pair
from baat.errors import InputError, notes
from baat.formats import read
from baat.formats.arguments import Abbreviations, Letters, items_of, tokeniser_of
from baat.formats.bitexts import read_bitext
from baat.formats.corpora.conllu import with_verses
from baat.formats.corpora.identifiers import sentence_ids
from baat.formats.reading import read_lines
from baat.jit import Array
from baat.messages import Technical
from baat.storage import PathLike
from baat.tagging import Tagger, tagger_of
from baat.text import Tokeniser

GivenBitext = Bitext | PathLike | tuple[Corpus, Corpus]


def align_tags(
    text: Corpus | PathLike,
    translation: Corpus | PathLike,
    name: str = "translation",
    *,
    tagger: Tagger | PathLike | None = None,
    bitexts: Bitext | PathLike | Sequence[GivenBitext] = (),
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
    our_tagger, their_tagger = (
        tagger_of(model) if model else None for model in (for_tagger, tagger)
    )
    text = _side_of(text, our_tagger, tokeniser, encoding)
    translation = _side_of(translation, their_tagger, tokeniser, encoding)
    more = [_corpora_of(bitext, tokeniser, encoding) for bitext in items_of(bitexts)]
    if not their_tagger and not translation.has(translation.tag_layer):
        message = Technical("this has no tags. Give `tagger=` for its language.")
        raise InputError(message, translation.name)

    sides = text, translation
    (ours, source), (theirs, target) = map(_passages, sides, _pairing(*sides))
    source, target = map(Corpus.concatenate, zip((source, target), *more, strict=True))
    if len(source) < FEW_PAIRS:
        notes.warning(
            Technical("The aligner has little text to learn from. Add more with `bitexts=`.")
        )
    links = align(Side.of(source), Side.of(target), threads=threads).final()

    if their_tagger:
        tags = their_tagger.tag(translation).layer(their_tagger.layers[0])
    else:
        tags = translation.tags
    bounds = np.searchsorted(links.source, np.arange(len(ours) + 1))
    linked = tags.take(theirs[links.target[: bounds[-1]]]).tolist()
    clues = np.full(text.size, "", object)
    clues[ours] = ["+".join(filter(None, linked[a:b])) for a, b in pairwise(bounds.tolist())]
    return text.with_layers(**{CLUE + name: Layer.of(clues)})


add_clues = align_tags


def _side_of(
    given: Corpus | PathLike, tagger: Tagger | None, tokeniser: Tokeniser, encoding: str | None
) -> Corpus:
    """Tagged text, CoNLL-U or a Bible as it stands; other text as one sentence a line."""
    if isinstance(given, Corpus):
        return given
    if given == "-":
        raise InputError("give a text and its translation as files, not on standard input.")
    if tagger:
        pretokenized = tokeniser.pretokenized
        tokeniser = replace(tagger.tokeniser.including(tokeniser), pretokenized=pretokenized)
    corpus = read(given, encoding=encoding, tokeniser=replace(tokeniser, pretokenized=False))
    if corpus.verses is not None:
        return corpus
    if corpus.has(corpus.tag_layer) or "misc" in corpus.layers:
        return with_verses(corpus)
    lines = read_lines(given, encoding)
    return replace(Corpus.from_lines(lines, tokeniser), name=corpus.name)


def _corpora_of(
    given: GivenBitext, tokeniser: Tokeniser, encoding: str | None
) -> tuple[Corpus, Corpus]:
    if isinstance(given, str | os.PathLike):
        given = read_bitext(given, encoding=encoding)
    return tokenised(given, tokeniser) if isinstance(given, Bitext) else given


def _pairing(text: Corpus, translation: Corpus) -> tuple[Array, Array]:
    """For each sentence of both, its passage, or -1 if the other lacks it."""
    if text.verses is not None and translation.verses is not None:
        ours, theirs = pair(text.verses, translation.verses)
        if ours.max() < 0:
            raise InputError(f"none of these verses is in {translation.name}.", text.name)
        return ours, theirs
    # A mere number is no id: two texts that were split differently both count from 1.
    passages = {name: at for at, name in enumerate(sentence_ids(text)) if name.strip("0123456789")}
    found = np.array([passages.get(name, -1) for name in sentence_ids(translation)], np.int64)
    if np.array_equal(np.sort(found[found >= 0]), np.arange(len(text))):
        return np.arange(len(text)), found
    if len(text) != len(translation):
        raise InputError(
            f"{text.name or 'the text'} has {len(text):,} sentences but "
            f"{translation.name or 'the translation'} has {len(translation):,}. "
            "They must match one for one; plain text is read as a sentence a line."
        )
    return np.arange(len(text)), np.arange(len(text))


def _passages(corpus: Corpus, passages: Array) -> tuple[Array, Corpus]:
    """The words that are in a passage, in that order, and a corpus with a sentence for each."""
    order = np.argsort(passages, kind="stable")[np.count_nonzero(passages < 0) :]
    words, lengths = corpus.words_of(order), np.bincount(passages[order], corpus.lengths[order])
    return words, Corpus(corpus.forms.take(words), offsets_of(lengths))
