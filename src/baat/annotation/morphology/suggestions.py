"""Likely affixes: beginnings and endings that often leave another word when cut off."""

from collections import Counter, defaultdict
from typing import NamedTuple

from baat.annotation.morphology.proposals import common_words
from baat.annotation.morphology.rules import SHORTEST_STEM, Morphology
from baat.corpus import Corpus

LONGEST = 6
LEAST_STEMS = 3


class Suggestion(NamedTuple):
    affix: str
    stems: int
    """How many words occur both with and without it."""
    examples: str


def suggest_affixes(
    corpus: Corpus, declared: Morphology | None = None, limit: int = 40
) -> list[Suggestion]:
    """The likeliest first: by their stems, times the share of their words that have a stem."""
    counts = common_words(corpus)
    spelled: Counter[str] = Counter()
    pairs: defaultdict[str, list[str]] = defaultdict(list)
    for word in sorted(counts, key=lambda word: -counts[word]):
        for size in range(1, min(LONGEST, len(word) - SHORTEST_STEM) + 1):
            for affix, stem in ("-" + word[-size:], word[:-size]), (word[:size] + "-", word[size:]):
                spelled[affix] += 1
                if stem in counts and affix.count("-") == 1:
                    pairs[affix].append(f"{stem} > {word}")
    known = {affix.form for affix in declared.affixes} if declared else set()
    likely = [it for it in pairs if len(pairs[it]) >= LEAST_STEMS and it not in known]
    likely.sort(key=lambda it: (-(len(pairs[it]) ** 2) / spelled[it], it))
    return [Suggestion(it, len(pairs[it]), ", ".join(pairs[it][:4])) for it in likely[:limit]]
