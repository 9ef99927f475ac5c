"""Finding punctuation marks that a raw text seems to use as letters or for tone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import regex

from baat.collection.changes import verbatim_spans
from baat.text import Tokeniser

FEWEST_WORDS = 5
SMALLEST_SHARE = 0.02
"""Of the different words of a text. A forgotten space after a mark is rarer than this."""

_MARKS = regex.compile(r"[\p{P}\p{S}]+")
_SMALL = r"[\p{Ll}\p{Lo}\p{Lm}]"
# Where punctuation does not stand: between letters, before a word, or after one.
_UNUSUAL = regex.compile(
    rf"[\p{{L}}\p{{M}}]([^\p{{L}}\p{{M}}\p{{N}}\p{{Pd}}\p{{Ps}}\p{{Pe}}\p{{C}}.,…]{{1,2}}){_SMALL}"
    rf"|^([-=+!?|/:~^]{{1,2}}){_SMALL}"
    r"|[\p{L}\p{M}]([-=+|/~^])$"
)


def as_letters(texts: Iterable[str], tokeniser: Tokeniser) -> dict[str, set[str]]:
    """Each such mark that ``tokeniser`` cuts off, and the words that show it, as they are typed."""
    chunks = {chunk for text in texts for chunk in text.split()}
    found = defaultdict[str, set[str]](set)
    for chunk in chunks:
        if not chunk.isalpha() and not any(verbatim_spans(chunk)):
            for mark in _cut_marks(chunk, tokeniser):
                found[mark].add(chunk)
    enough = max(FEWEST_WORDS, SMALLEST_SHARE * len(chunks))
    return {mark: words for mark, words in found.items() if len(words) >= enough}


def _cut_marks(chunk: str, tokeniser: Tokeniser) -> Iterator[str]:
    unusual = "".join("".join(groups) for groups in _UNUSUAL.findall(chunk))
    declared = tokeniser.marks.inner
    for token, _ in tokeniser.pattern.findall(chunk) if unusual else ():
        if _MARKS.fullmatch(token):
            yield from (mark for mark in token if mark in unusual and mark not in declared)
