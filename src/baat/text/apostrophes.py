"""Deciding whether an apostrophe at the edge of a word is part of the word or a quotation mark."""

import numpy as np
from numpy.typing import NDArray

from baat.text.shapes import APOSTROPHE, LOWER, WORD
from baat.text.tokeniser import Joint
from baat.text.tokens import Tokens


def attach_apostrophes(
    tokens: Tokens, offsets: NDArray[np.int64], joint: Joint
) -> tuple[Tokens, NDArray[np.int64]]:
    """Join each apostrophe to its word, unless it is one of a pair of quotes in its sentence.

    ``offsets`` holds the sentence boundaries, and is returned with the tokens, updated. ``joint``
    says on which side of a word an apostrophe may stay. A mark before a capital is not joined,
    because it may open a quotation of several sentences. The exception is ``’``, which never opens
    a quotation.
    """
    marks = np.flatnonzero(tokens.has_shape(APOSTROPHE))
    if not len(marks):
        return tokens, offsets
    sentences = np.searchsorted(offsets, marks, "right")
    no_space_after = tokens.space_ids == tokens.spaces.ids_of([""])[0]
    no_space_after[offsets[offsets > 0] - 1] = False
    # The arrays below have one element for each apostrophe.
    following = np.minimum(marks + 1, len(tokens) - 1)
    before_word = no_space_after[marks] & tokens.has_shape(WORD)[following]
    after_word = no_space_after[marks - 1] & tokens.has_shape(WORD)[marks - 1] & ~before_word
    is_right_quote = tokens.form_ids[marks] == tokens.forms.ids_of(["’"])[0]

    may_open = (before_word | ~no_space_after[marks - 1]) & ~is_right_quote
    # A pair is a mark that may open a quotation, followed in its sentence by one that may close it.
    opens_pair = may_open[:-1] & ~(may_open | before_word)[1:] & (sentences[:-1] == sentences[1:])
    unpaired = ~(np.append(opens_pair, False) | np.append(False, opens_pair))
    before_word &= (
        unpaired
        & (is_right_quote | tokens.has_shape(LOWER)[following])
        & (joint in ("whole", "right"))
    )
    after_word &= unpaired & (joint in ("whole", "left"))

    joined = tokens.attach(leading=marks[before_word], trailing=marks[after_word])
    return joined, offsets - np.searchsorted(marks[before_word | after_word], offsets)
