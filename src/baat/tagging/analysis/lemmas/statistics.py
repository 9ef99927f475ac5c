"""Counting the changes, lemmas and words of the training data, for a ``CandidateGenerator``."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from baat.array_types import Array
from baat.tagging.analysis.lemmas.candidates import (
    EDGE,
    EDGE_LETTERS,
    END,
    HEADWORD,
    INNER,
    LEMMA,
    LEMMA_PREFIX,
    START,
    WORD,
    CandidateGenerator,
    rule_key,
)
from baat.tagging.analysis.lemmas.counts import entries_of, hashes_of
from baat.tagging.analysis.lemmas.edits import Change, edit_script

MIN_COUNT = 2
"""A change at the start or inside of a word must occur in this many words."""
MIN_PRODUCTIVITY = 0.01
"""Such a change gives new lemmas only if it occurs in this proportion of the words that it fits."""


class Statistics:
    """Counts of distinct words, from which some of the gold words can be left out.

    Args:
        examples: Lower-case words, each with the number of its main tag and its lemma.
        text: The words of raw text.
        headwords: The words of a lexicon, each with the number of its tag.
    """

    def __init__(
        self,
        examples: Iterable[tuple[str, int, str]],
        text: Iterable[str],
        headwords: Iterable[tuple[str, int]],
    ) -> None:
        lemmas: dict[str, set[tuple[str, int]]] = defaultdict(set)
        for word, tag, lemma in examples:
            lemmas[word].add((lemma, tag))
        self.words = list(lemmas)
        rules: Counter[tuple[int, str, str]] = Counter()
        groups = []  # The keys of each gold word, and last those that are never left out.
        for word, tagged in lemmas.items():
            changes = {change for lemma, _ in tagged for change in _changes(word, lemma)}
            rules.update({(place, _edge(place, old, 1), new) for place, (old, new) in changes})
            keys = {key for place, change in changes for key in _change_keys(place, change)}
            keys.update(key for lemma, tag in tagged for key in _lemma_keys(lemma, tag, LEMMA))
            groups.append([*keys, word + chr(WORD)])
        groups.append([word + chr(WORD) for word in text])
        groups[-1] += (key for word, tag in headwords for key in _lemma_keys(word, tag, HEADWORD))

        hashes = hashes_of([key for group in groups for key in group])
        self._keys, self._rows, self._counts = np.unique(
            entries_of(hashes, np.zeros(1)), return_inverse=True, return_counts=True
        )
        self._owners = np.repeat(np.arange(len(groups)), list(map(len, groups)))
        entries = entries_of(self._keys, self._counts)
        self.generator = CandidateGenerator(*_rule_table(rules, self.words), entries)

    def without(self, left_out: Array) -> CandidateGenerator:
        """Return a generator that has not seen those of ``words`` that this mask marks."""
        rows = self._rows[np.append(left_out, False)[self._owners]]
        counts = self._counts - np.bincount(rows, minlength=len(self._counts))
        return replace(self.generator, entries=entries_of(self._keys, counts))


def _changes(word: str, lemma: str) -> Iterator[tuple[int, Change]]:
    if script := edit_script(word, lemma):
        yield END, script.end
        # If a single letter is all that stays, the two words are probably unrelated.
        if len(word) - sum(len(change.removed) for change in script) > 1:
            places = (START, script.start), (INNER, script.inner)
            yield from ((place, change) for place, change in places if any(change))


def _edge(place: int, removed: str, size: int) -> str:
    """The removed letters that are next to the stem."""
    return removed[-size:] if place == START else removed[:size]


def _change_keys(place: int, change: Change) -> tuple[str, str]:
    removed, added = change
    edge = _edge(place, removed, EDGE_LETTERS)
    return removed + chr(place) + added, edge + chr(place + EDGE) + added


def _lemma_keys(lemma: str, tag: int, kind: np.uint64) -> list[str]:
    mark = chr(LEMMA_PREFIX)
    prefixes = [lemma[:size] + mark for size in range(1, len(lemma) + 1)]
    return [lemma + chr(kind), lemma + chr(kind) + chr(tag), *prefixes]


def _rule_table(
    rules: Counter[tuple[int, str, str]], words: Sequence[str]
) -> tuple[list[str], Array]:
    """Return the additions and the rules of a generator, from counts of (place, letter, added)."""
    additions = sorted({"", *(added for _, _, added in rules)})
    numbers = {added: number for number, added in enumerate(additions)}
    fitting = {
        START: Counter(letter for word in words for letter in {"", *word[:2]}),
        INNER: Counter(letter for word in words for letter in set(word)),
        END: Counter[str](),
    }
    rows = [
        (
            rule_key(place, letter),
            numbers[added],
            count >= MIN_PRODUCTIVITY * fitting[place][letter],
        )
        for (place, letter, added), count in rules.items()
        if (letter or added) and (place == END or count >= MIN_COUNT)
    ]
    return additions, np.array(sorted(rows), np.int64).reshape(-1, 3)
