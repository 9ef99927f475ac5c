"""Stems for word alignment, by least frequent n-gram stemming (after Mayfield and McNamee 2003).

An affix occurs in many different words, and a stem in few. So the rarest letters of a word are
usually in its stem, whether the language has prefixes, suffixes or both.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from baat.alignment import Side
from baat.corpus import Corpus, Layer

STEM_LETTERS = 4
MIN_STEM_WORDS = 3
"""Letters that fewer words share are avoided. They usually span the end of a morpheme."""


def stemmed_side(text: Corpus) -> Side:
    """Prepare a text for the word aligner, so that words with the same stem share statistics.

    By default the aligner groups words by their first letters, which in a Bantu verb are prefixes.
    """
    side = Side.of(text)
    assert side.spellings is not None
    return replace(side, heads=Layer.of(stems(side.spellings)).ids)


def stems(words: Sequence[str]) -> list[str]:
    """Return the stem of each word of a vocabulary.

    >>> stems(["ukubona", "ngibona", "sibonana", "ukuhamba", "ukuhleka", "ukuhlala"])[:3]
    ['bona', 'bona', 'bona']
    """
    ngrams = [
        [word[start : start + STEM_LETTERS] for start in range(len(word) - STEM_LETTERS + 1)]
        for word in words
    ]
    counts = Counter(ngram for of_word in ngrams for ngram in set(of_word))
    return [
        min(
            (ngram for ngram in of_word if counts[ngram] >= MIN_STEM_WORDS),
            key=counts.__getitem__,
            default=word[:STEM_LETTERS],
        )
        for word, of_word in zip(words, ngrams, strict=True)
    ]
