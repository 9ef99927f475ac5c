"""Reading a text and its translation, sentence by sentence, for the word aligner."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from baat.alignment.grid import LONGEST
from baat.corpus import Corpus
from baat.errors import InputError, notes
from baat.storage import InputFile
from baat.text import Tokeniser

FEW_PAIRS = 200


def read_bitext(
    source: InputFile, target: InputFile | None, tokeniser: Tokeniser
) -> tuple[Corpus, Corpus]:
    """From two files of a sentence a line, or from one with a tab or ``|||`` between the two.

    Sentence ``s`` of both corpora is line ``s + 1``, even where that is empty.
    """
    if target is None:
        target, (first, second) = source, _columns(source)
    else:
        first, second = _lines(source), _lines(target)
    if len(first) != len(second):
        raise InputError(
            f"{source.name} has {len(first):,} lines but {target.name} has {len(second):,}. "
            "Each line must be the translation of the same line in the other file."
        )
    corpora = _corpus(first, source, tokeniser), _corpus(second, target, tokeniser)
    lengths = np.stack([corpus.lengths for corpus in corpora])
    paired, longest = lengths.all(0), lengths.max(0)
    if not paired.any():
        raise source.error("no line has words in both languages, so there is nothing to align.")
    _note(~paired & (longest > 0), "Lines with one side empty get no links")
    _note(paired & (longest > LONGEST), f"Lines of over {LONGEST} words are aligned in pieces")
    if paired.sum() < FEW_PAIRS:
        notes.warning("The aligner learns from this text alone. More lines give better links.")
    return corpora


def _lines(file: InputFile) -> list[str]:
    text = file.read_text()
    if not text.strip():
        raise file.error("this file is empty.")
    return text.removesuffix("\n").split("\n")


def _columns(file: InputFile) -> tuple[list[str], list[str]]:
    """The first two columns. The first line with text sets the separator and the width."""
    lines = _lines(file)
    model = next(line for line in lines if line.strip())
    separator = "|||" if "|||" in model else "\t"
    width = max(2, model.count(separator) + 1)
    rows = [line.split(separator) if line.strip() else [""] * width for line in lines]
    for number, row in enumerate(rows, 1):
        if len(row) != width:
            advice = "Put one tab or ||| between a sentence and its translation, or give two files."
            raise file.error(f"expected {width} columns but found {len(row)}. {advice}", number)
    return [row[0] for row in rows], [row[1] for row in rows]


def _corpus(lines: list[str], file: InputFile, tokeniser: Tokeniser) -> Corpus:
    corpus = replace(Corpus.from_lines(lines, tokeniser), name=file.name)
    if not tokeniser.pretokenized:
        corpus.check_word_separators()
    return corpus


def _note(lines: NDArray[np.bool_], message: str) -> None:
    if lines.any():
        notes.warning("%s: %d, the first on line %d.", message, lines.sum(), lines.argmax() + 1)
