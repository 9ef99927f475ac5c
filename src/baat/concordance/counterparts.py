"""Aligning a searched corpus with its translation, so that each match has a counterpart."""

from collections.abc import Sequence

import numpy as np

from baat.alignment import Side, align
from baat.alignment.misalignment import check_pairs
from baat.alignment.words.bitext import FEW_PAIRS
from baat.corpus import Bitext, Corpus
from baat.corpus.search.translations import Translations
from baat.errors import InputError
from baat.messages import Message
from baat.text import Tokeniser


def align_translations(
    corpus: Corpus, texts: Sequence[str], tokeniser: Tokeniser | None = None
) -> Translations:
    """Link the words of each sentence to those of its translation in ``texts``, which may be "".

    If the rows seem shifted, the translations are kept, but nothing is linked.
    """
    target = Corpus.from_lines(texts, tokeniser)
    try:
        check_pairs(Bitext(corpus.texts(), texts))
    except InputError as error:
        no_links = np.zeros(0, np.int64)
        hint = Message("No counterpart is marked: {cause}", cause=error.message)
        return Translations(target, no_links, no_links, [hint])
    hints = []
    if np.count_nonzero(corpus.lengths * target.lengths) < FEW_PAIRS:
        hints.append(
            Message("With under {count} pairs, counterparts are often wrong.", count=FEW_PAIRS)
        )
    links = align(Side.of(corpus), Side.of(target)).final()
    return Translations(target, links.source, links.target, hints)
