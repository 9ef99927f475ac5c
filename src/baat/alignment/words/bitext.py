"""Tokenising and checking sentence pairs before their words are aligned."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from baat.alignment.misalignment import check_pairs
from baat.alignment.words.grid import LONGEST
from baat.corpus import Bitext, Corpus
from baat.errors import InputError, notes
from baat.messages import Message
from baat.text import Tokeniser

FEW_PAIRS = 200
"""With fewer sentence pairs than this, the user is told that the links will be poor."""


def tokenise_pairs(bitext: Bitext, tokeniser: Tokeniser) -> tuple[Corpus, Corpus]:
    """Return the source and the target as corpora, and warn of lines that will align badly.

    Sentence ``s`` of each corpus belongs to pair ``s``, even if it is empty. ``InputError`` is
    raised if the rows are misaligned.
    """
    source, target = (
        replace(Corpus.from_lines(side, tokeniser), name=bitext.name)
        for side in (bitext.source, bitext.target)
    )
    if not tokeniser.pretokenized:
        source.check_word_separators()
        target.check_word_separators()
    lengths = np.stack([source.lengths, target.lengths])
    paired = lengths.all(0)
    longest = lengths.max(0)
    if not paired.any():
        raise InputError(
            "no line has words in both languages, so there is nothing to align.", bitext.name
        )
    check_pairs(bitext)
    lines = np.asarray(bitext.lines or range(1, len(bitext) + 1))
    _warn_of_lines(
        lines[~paired & (longest > 0)], Message("Lines with one side empty get no links")
    )
    _warn_of_lines(
        lines[paired & (longest > LONGEST)],
        Message("Lines of over {limit} words are aligned in pieces", limit=LONGEST),
    )
    if paired.sum() < FEW_PAIRS:
        notes.warning("The aligner learns from this text alone. More lines give better links.")
    return source, target


def _warn_of_lines(lines: NDArray[np.int64], message: Message) -> None:
    if len(lines):
        notes.warning(
            Message(
                "{message}: {count}, the first on line {line}.",
                message=message,
                count=len(lines),
                line=lines[0],
            )
        )
