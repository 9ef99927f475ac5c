"""The held-out sample of a gold corpus: sentences that are used for testing, never for training.

A comment marks each of them, so that one CoNLL-U file can hold both parts of a corpus.
"""

import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from baat.corpus.corpus import Corpus
from baat.corpus.layer import Layer

MARK = "# held_out = yes\n"
_MARK = re.compile(r"^# ?held_out ?= ?yes *\n", re.MULTILINE)


def has_mark(comments: str) -> bool:
    """Whether a sentence's comments say that it is held out."""
    return _MARK.search(comments) is not None


def with_held_out_comment(comments: str, held_out: bool) -> str:
    """A sentence's comments, with the mark only if it is ``held_out``."""
    return _MARK.sub("", comments) + (MARK if held_out else "")


def held_out_mask(corpus: Corpus) -> NDArray[np.bool_]:
    """For each sentence, whether it is in the held-out sample."""
    if not corpus.comments:
        return np.zeros(len(corpus), np.bool_)
    return np.array([has_mark(comments) for comments in corpus.comments], np.bool_)


def without_held_out(corpus: Corpus) -> Corpus:
    """The corpus without its held-out sentences, exactly as if they had never been in the file."""
    is_held_out = held_out_mask(corpus)
    if not is_held_out.any():
        return corpus
    training = corpus.select(~is_held_out)
    # Words are numbered by first occurrence, and a tagger's file depends on those numbers.
    return replace(training, forms=Layer.of(training.forms.tolist()))
