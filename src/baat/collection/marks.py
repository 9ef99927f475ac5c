"""Finding punctuation marks that a raw text seems to use as letters or for tone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import regex

from baat.collection.changes import verbatim_spans
from baat.text import Tokeniser

MIN_WORDS = 5
MIN_PROPORTION = 0.02
"""A proportion of the word types. A forgotten space after a mark is rarer than this."""

_MARKS = regex.compile(r"[\p{P}\p{S}]+")
_SMALL = r"[\p{Ll}\p{Lo}\p{Lm}]"
# Positions that are unusual for punctuation: between letters, before a word, or after one.
_UNUSUAL = regex.compile(
    rf"[\p{{L}}\p{{M}}]([^\p{{L}}\p{{M}}\p{{N}}\p{{Pd}}\p{{Ps}}\p{{Pe}}\p{{C}}.,…]{{1,2}}){_SMALL}"
    rf"|^([-=+!?|/:~^]{{1,2}}){_SMALL}"
    r"|[\p{L}\p{M}]([-=+|/~^])$"
)


def as_letters(texts: Iterable[str], tokeniser: Tokeniser) -> dict[str, set[str]]:
    """The marks that seem to be letters but that ``tokeniser`` cuts off, with their words."""
    word_types = {word for text in texts for word in text.split()}
    found = defaultdict[str, set[str]](set)
    for word in word_types:
        if not word.isalpha() and not any(verbatim_spans(word)):
            for mark in _cut_marks(word, tokeniser):
                found[mark].add(word)
    threshold = max(MIN_WORDS, MIN_PROPORTION * len(word_types))
    return {mark: words for mark, words in found.items() if len(words) >= threshold}


def _cut_marks(word: str, tokeniser: Tokeniser) -> Iterator[str]:
    unusual = "".join("".join(groups) for groups in _UNUSUAL.findall(word))
    declared = tokeniser.marks.inner
    for token, _ in tokeniser.pattern.findall(word) if unusual else ():
        if _MARKS.fullmatch(token):
            yield from (mark for mark in token if mark in unusual and mark not in declared)
