"""A translation's tags as a clue to the text's own (Dione, Kuhn and Zarrieß 2010, section 6.2)."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from baat.alignment import Side, align
from baat.alignment.words.bitext import FEW_PAIRS
from baat.corpus import Corpus, Layer, offsets_of
from baat.corpus.aligned_tags import CLUE
from baat.corpus.verses import pair
from baat.errors import InputError, notes
from baat.formats import read
from baat.formats.corpora.conllu import with_verses
from baat.formats.corpora.identifiers import sentence_ids
from baat.formats.reading import read_lines
from baat.jit import Array
from baat.storage import PathLike
from baat.tagging.tagger import Tagger
from baat.text import Tokeniser


def read_side(path: PathLike, tokeniser: Tokeniser, encoding: str | None = None) -> Corpus:
    """Tagged text, CoNLL-U or a Bible as it stands; other text as one sentence a line."""
    if path == "-":
        raise InputError("give a text and its translation as files, not on standard input.")
    corpus = read(path, encoding=encoding, tokeniser=replace(tokeniser, pretokenized=False))
    if corpus.verses is not None:
        return corpus
    if corpus.has(corpus.tag_layer) or "misc" in corpus.layers:
        return with_verses(corpus)
    lines = read_lines(path, encoding)
    return replace(Corpus.from_lines(lines, tokeniser), name=corpus.name)


def add_clues(
    text: Corpus,
    translation: Corpus,
    name: str = "translation",
    *,
    tagger: Tagger | None = None,
    bitexts: Sequence[tuple[Corpus, Corpus]] = (),
    threads: int | None = None,
) -> Corpus:
    """``text`` with the layer ``parallel:NAME``: the tags of each word's counterparts.

    The two are paired by verse if both are Bibles, by id if the translation has every id of the
    text, and otherwise in order. ``bitexts`` are more sentences in the same two languages, in the
    same order, that only help the aligner.
    """
    if not re.fullmatch(r"[\w-]+", name):
        raise InputError(f"{name!r} cannot name a translation. Use letters and digits: fra.")
    if not tagger and not translation.has(translation.tag_layer):
        raise InputError("this has no tags. Give --tagger for its language.", translation.name)
    sides = text, translation
    (ours, source), (theirs, target) = map(_passages, sides, _pairing(*sides))
    source, target = map(Corpus.concatenate, zip((source, target), *bitexts, strict=True))
    if len(source) < FEW_PAIRS:
        notes.warning("The aligner has little text to learn from. Add more with --bitext.")
    links = align(Side.of(source), Side.of(target), threads=threads).final()

    tags = tagger.tag(translation).layer(tagger.layers[0]) if tagger else translation.tags
    bounds = np.searchsorted(links.source, np.arange(len(ours) + 1))
    linked = tags.take(theirs[links.target[: bounds[-1]]]).tolist()
    clues = np.full(text.size, "", object)
    clues[ours] = ["+".join(filter(None, linked[a:b])) for a, b in pairwise(bounds.tolist())]
    return text.with_layers(**{CLUE + name: Layer.of(clues)})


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
