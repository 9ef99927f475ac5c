"""Sentence pairs as words, for the word aligner."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from baat.alignment.correspondence import check_pairs
from baat.alignment.words.grid import LONGEST
from baat.corpus import Bitext, Corpus
from baat.errors import InputError, notes
from baat.messages import Message
from baat.text import Tokeniser

FEW_PAIRS = 200


def tokenised(bitext: Bitext, tokeniser: Tokeniser) -> tuple[Corpus, Corpus]:
    """Sentence ``s`` of both corpora is pair ``s``, even where that is empty.

    Misaligned pairs are refused.
    """
    source, target = (
        replace(Corpus.from_lines(side, tokeniser), name=bitext.name)
        for side in (bitext.source, bitext.target)
    )
    if not tokeniser.pretokenized:
        source.check_word_separators()
        target.check_word_separators()
    lengths = np.stack([source.lengths, target.lengths])
    paired, longest = lengths.all(0), lengths.max(0)
    if not paired.any():
        raise InputError(
            "no line has words in both languages, so there is nothing to align.", bitext.name
        )
    check_pairs(bitext)
    lines = np.asarray(bitext.lines or range(1, len(bitext) + 1))
    _note(lines[~paired & (longest > 0)], Message("Lines with one side empty get no links"))
    _note(
        lines[paired & (longest > LONGEST)],
        Message("Lines of over {limit} words are aligned in pieces", limit=LONGEST),
    )
    if paired.sum() < FEW_PAIRS:
        notes.warning("The aligner learns from this text alone. More lines give better links.")
    return source, target


def _note(lines: NDArray[np.int64], message: Message) -> None:
    if len(lines):
        notes.warning(
            Message(
                "{message}: {count}, the first on line {line}.",
                message=message,
                count=len(lines),
                line=lines[0],
            )
        )
