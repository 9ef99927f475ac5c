"""Affix rules, learned by analogy from pairs of words, or declared by the user.

A rule replaces one edge of a known word by another, as ``walked`` gives ``walking``. It is learned
if several stems occur with both edges. Its reliability is the proportion of the stems with the
first edge that also occur with the second.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from baat.annotation.morphology import Morphology
from baat.annotation.morphology.affixes import SHORTEST_STEM
from baat.corpus import Layer, Lexicon
from baat.sharing.speller.words import Orthography, is_capitalised
from baat.text import fold

MIN_STEM = 4
MAX_AFFIX = 5
MIN_SUPPORT = 3
"""How many stems must occur with both edges."""
MIN_RELIABILITY = 0.01
SMOOTHING = 5
"""Stems added to the denominator of the reliability, so that a rare edge is not overrated."""
MAX_RULES = 20_000
"""For prefixes, and again for suffixes. More would make Hunspell slow."""
COMBINING_RULES = 500
"""Of the best rules, this many prefixes and suffixes may be applied to the same word."""
MIN_COMBINING_STEM = 6
"""If both edges of a shorter stem changed, too little of the word would be left."""


class AffixClass(NamedTuple):
    """Rules that remove ``strip`` from one edge of a word, and add any one of ``adds``."""

    is_suffix: bool
    combines: bool
    """Whether a word may also take a combining rule at its other edge: Hunspell's cross product."""
    strip: str
    adds: Sequence[str]


Rules = list[tuple[AffixClass, list[str]]]
"""Classes of rules, each with the words that it applies to."""


class RuleIndex:
    """Finds whether rules make a word, in the way that Hunspell does."""

    def __init__(self, rules: Rules) -> None:
        self._members = [frozenset(members) for _, members in rules]
        self._adds = [frozenset(affixes.adds) for affixes, _ in rules]
        self._combines = [affixes.combines for affixes, _ in rules]
        self._longest = max((len(add) for adds in self._adds for add in adds), default=0)
        # For prefixes and then suffixes: the words and classes that leave each stem.
        self._by_stem: list[dict[str, list[tuple[str, int]]]] = [{}, {}]
        self._combining_prefixes: dict[str, list[tuple[str, int]]] = {}
        for number, ((is_suffix, combines, strip, adds), members) in enumerate(rules):
            for word in members:
                stem = word.removesuffix(strip) if is_suffix else word.removeprefix(strip)
                self._by_stem[is_suffix].setdefault(stem, []).append((word, number))
            for add in adds if combines and not is_suffix else ():
                self._combining_prefixes.setdefault(add, []).append((strip, number))

    def derives(self, word: str) -> bool:
        """Whether a rule, or a prefix rule with a suffix rule, makes this from a listed word."""
        return self.derives_by_one_rule(word) or any(
            self._combines[suffix] and root in self._members[prefix]
            for cut in self._cuts(word)
            for strip, prefix in self._combining_prefixes.get(word[:cut], ())
            for root, suffix in self._without_suffix(strip + word[cut:])
        )

    def derives_by_one_rule(self, word: str) -> bool:
        """This is many times faster than ``derives``."""
        return any(self._without_suffix(word)) or any(
            word[:cut] in self._adds[prefix]
            for cut in self._cuts(word)
            for _, prefix in self._by_stem[False].get(word[cut:], ())
        )

    def _without_suffix(self, word: str) -> Iterator[tuple[str, int]]:
        """The listed words from which a suffix rule makes this one, each with the rule's class."""
        for size in self._cuts(word):
            cut = len(word) - size
            for root, suffix in self._by_stem[True].get(word[:cut], ()):
                if word[cut:] in self._adds[suffix]:
                    yield root, suffix

    def _cuts(self, word: str) -> range:
        """The lengths that an affix of this word may have."""
        return range(min(self._longest + 1, len(word)))


def learned_rules(words: Collection[str]) -> Rules:
    ordinary = sorted(word for word in words if not is_capitalised(word))
    return [*_learn(ordinary, is_suffix=False), *_learn(ordinary, is_suffix=True)]


def declared_rules(
    morphology: Morphology, words: Collection[str], lexicon: Lexicon, orthography: Orthography
) -> Rules:
    """Each affix goes on the words of its stem's tags, and on words whose tags are not known."""
    ordinary = sorted(word for word in words if not is_capitalised(word))
    stems = [
        (word, folded, set(lexicon.readings(word)))
        for word, folded in zip(ordinary, fold(ordinary), strict=True)
    ]
    rules = []
    for affix in morphology.affixes:
        members = [
            word
            for word, folded, tags in stems
            if (tags.intersection(affix.stem) if tags else len(word) >= SHORTEST_STEM)
            and morphology.can_attach(folded, affix)
        ]
        add = orthography.usual_characters(affix.attach(""))
        if members and _can_write(add):
            rules.append((AffixClass(affix.is_suffix, True, "", [add]), members))
    return rules


def _learn(words: Sequence[str], *, is_suffix: bool) -> Rules:
    stems, edges = [], []
    members = defaultdict(list)
    for word in words:
        for stem, edge in _cuts(word, min(MAX_AFFIX, len(word) - MIN_STEM), is_suffix=is_suffix):
            if _can_write(edge):
                stems.append(stem)
                edges.append(edge)
                members[edge].append(word)
    pairs = list(_pairs(Layer.of(stems), Layer.of(edges), is_suffix=is_suffix)) if stems else []
    rules = []
    for combines, chosen in (False, pairs), (True, pairs[:COMBINING_RULES]):
        adds = defaultdict(list)
        for strip, add in chosen:
            adds[strip].append(add)
        for strip, added in adds.items():
            shortest = len(strip) + (MIN_COMBINING_STEM if combines else MIN_STEM)
            if roots := [word for word in members[strip] if len(word) >= shortest]:
                rules.append((AffixClass(is_suffix, combines, strip, added), roots))
    return rules


def _pairs(stems: Layer, edges: Layer, *, is_suffix: bool) -> Iterator[tuple[str, str]]:
    """The pairs of edges that make a rule, by falling support times reliability."""
    occurs = csr_matrix((np.ones(len(stems), np.int32), (stems.ids, edges.ids)))  # (stem, edge)
    occurs = occurs.multiply(edges.counts() >= MIN_SUPPORT).tocsr()  # Rarer edges make no rule.
    occurs.eliminate_zeros()
    shared = (occurs.T @ occurs).tocoo()  # (edge, edge): the stems that have both
    reliability = shared.data / (edges.counts()[shared.row] + SMOOTHING)
    # If two edges have the same letter next to the stem, a shorter rule has the same effect.
    inner = Layer.of(edge[:1] if is_suffix else edge[-1:] for edge in edges.values).ids
    kept = np.flatnonzero(
        (shared.data >= MIN_SUPPORT)
        & (reliability >= MIN_RELIABILITY)
        & (inner[shared.row] != inner[shared.col])
    )
    order = np.lexsort((shared.col[kept], shared.row[kept], -(shared.data * reliability)[kept]))
    for pair in kept[order][:MAX_RULES].tolist():
        yield edges.values[shared.row[pair]], edges.values[shared.col[pair]]


def _cuts(word: str, longest: int, *, is_suffix: bool) -> Iterator[tuple[str, str]]:
    """Each way to cut a word into a stem and an edge of 0 to ``longest`` letters."""
    for size in range(longest + 1):
        cut = len(word) - size
        yield (word[:cut], word[cut:]) if is_suffix else (word[size:], word[:size])


def _can_write(affix: str) -> bool:
    """In Hunspell's affix file, 0 is the empty affix, and a slash or a space ends an affix."""
    return affix != "0" and "/" not in affix and " " not in affix
