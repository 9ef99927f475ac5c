"""Finding the words that are spelled almost like a word, with an index of deletions (SymSpell)."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from baat.text import fold, plain


def is_one_edit(first: str, second: str) -> bool:
    """Whether one deletion, insertion, substitution or swap turns one string into the other."""
    for _ in range(2):  # Remove the common beginning, and then the common end.
        while first and first[:1] == second[:1]:
            first, second = first[1:], second[1:]
        first, second = first[::-1], second[::-1]
    return max(len(first), len(second)) == 1 or (len(first) == 2 and first == second[::-1])


def edits(word: str, alphabet: str) -> Iterator[str]:
    """Each string that a deletion, insertion, substitution or swap makes from the word."""
    for position in range(len(word) + 1):
        start, old, end = word[:position], word[position : position + 1], word[position + 1 :]
        yield from (start + end, start + end[:1] + old + end[1:])
        for letter in alphabet:
            yield from (start + letter + old + end, start + letter + end)


def bare(word: str) -> str:
    """The word in lower case, without diacritics and special letters."""
    return plain(fold([word]))[0]


def lacks_marks(word: str, other: str) -> bool:
    """Whether the word has only some of the other's diacritics and special letters, or none."""
    marks, other_marks = (
        Counter(unicodedata.normalize("NFD", text.lower())) - Counter(bare(text))
        for text in (word, other)
    )
    return marks < other_marks


class Neighbours:
    """An index of counted words. Each search returns the commonest word first."""

    def __init__(self, counts: Mapping[str, int]) -> None:
        self._words = sorted(counts, key=lambda word: (-counts[word], word))

    @cached_property
    def by_bare_spelling(self) -> Mapping[str, list[str]]:
        index = defaultdict(list)
        for word, key in zip(self._words, plain(fold(self._words)), strict=True):
            index[key].append(word)
        return dict(index)

    def with_other_marks(self, word: str) -> list[str]:
        """The words that differ from this one only in diacritics, special letters or case."""
        return [other for other in self.by_bare_spelling.get(bare(word), ()) if other != word]

    def one_edit_from(self, word: str) -> list[str]:
        word = word.lower()
        ranks = {rank for key in _deletions(word) for rank in self._by_deletion.get(key, ())}
        found = (self._words[rank] for rank in sorted(ranks))
        return [other for other in found if is_one_edit(word, other.lower())]

    @cached_property
    def _by_deletion(self) -> Mapping[str, list[int]]:
        index = defaultdict(list)
        for rank, word in enumerate(self._words):
            for key in _deletions(word.lower()):
                index[key].append(rank)
        return index


def _deletions(word: str) -> set[str]:
    """The word itself, and the word without each of its letters."""
    return {word[:position] + word[position + 1 :] for position in range(len(word) + 1)}
