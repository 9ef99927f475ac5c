"""Telling an apostrophe at the edge of a word from a quotation mark."""

import numpy as np
from numpy.typing import NDArray

from baat.text.shapes import APOSTROPHE, LOWER, WORD
from baat.text.tokeniser import Joint
from baat.text.tokens import Tokens


def attach_apostrophes(
    tokens: Tokens, offsets: NDArray[np.int64], joint: Joint
) -> tuple[Tokens, NDArray[np.int64]]:
    """Join to its word each apostrophe that is no half of a pair of quotes in its sentence.

    An opening mark before a capital stays apart too, since speech often runs on for several
    sentences, unless it is ``’``, which opens nothing.
    """
    marks = np.flatnonzero(tokens.are(APOSTROPHE))
    if not len(marks):
        return tokens, offsets
    sentences = np.searchsorted(offsets, marks, "right")
    tight = tokens.space_ids == tokens.spaces.number([""])[0]
    tight[offsets[offsets > 0] - 1] = False
    following = np.minimum(marks + 1, len(tokens) - 1)
    leads = tight[marks] & tokens.are(WORD)[following]
    trails = tight[marks - 1] & tokens.are(WORD)[marks - 1] & ~leads
    reversed_ = tokens.form_ids[marks] == tokens.forms.number(["’"])[0]

    opens = (leads | ~tight[marks - 1]) & ~reversed_
    pairs = opens[:-1] & ~(opens | leads)[1:] & (sentences[:-1] == sentences[1:])
    free = ~(np.append(pairs, False) | np.append(False, pairs))
    leads &= free & (reversed_ | tokens.are(LOWER)[following]) & (joint in ("whole", "right"))
    trails &= free & (joint in ("whole", "left"))

    joined = tokens.attach(leading=marks[leads], trailing=marks[trails])
    return joined, offsets - np.searchsorted(marks[leads | trails], offsets)
