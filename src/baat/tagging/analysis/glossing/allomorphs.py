"""Finding how each morpheme is spelled inside a word, and guessing other spellings of it.

A linguist may write ``акун-на`` for the word ``акуна``. Aligning the two by edit distance shows
that ``акун`` has the allomorph ``аку``. If several morphemes lose a final ``н`` like this, that
becomes a rule, which gives allomorphs to the other morphemes too.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from baat.text.multiwords import common_prefix_length

MIN_RULE_MORPHEMES = 2
"""A rule is kept if this many morphemes follow it..."""
MIN_RULE_PROBABILITY = 0.01
"""... and this proportion of those that could."""
EDGE = " "

Rule = tuple[str, str]
"""Letters and their replacement. ``EDGE`` stands for the start or the end of the morpheme."""


def align(word: str, morphemes: Sequence[str]) -> list[str]:
    """Cut a word into one piece for each morpheme, with the least edit distance in all.

    >>> align("tries", ["try", "es"])
    ['tri', 'es']
    """
    if len(morphemes) == 1:
        return [word]
    if "".join(morphemes) == word:
        return list(morphemes)
    # For each number of the word's letters: the least cost, and where each piece starts.
    row: list[tuple[float, tuple[int, ...]]] = [(0, ()), *[(float("inf"), ())] * len(word)]
    for morpheme in morphemes:
        edit = 1 + 0.1 / (1 + len(morpheme))  # In a tie, the longer morpheme changes.
        row = [(cost, (*starts, end)) for end, (cost, starts) in enumerate(row)]
        for end in range(1, len(row)):
            row[end] = min(row[end], (row[end - 1][0] + edit, row[end - 1][1]))
        for letter in morpheme:
            above, row = row, [(row[0][0] + edit, row[0][1])]
            for end, written in enumerate(word):
                cost, starts = min(above[end + 1], row[end])
                kept = above[end][0] + (0 if written == letter else edit)
                row.append((kept, above[end][1]) if kept <= cost + edit else (cost + edit, starts))
    return [word[start:stop] for start, stop in pairwise([*row[-1][1], len(word)])]


def learn_rules(allomorphs: Iterable[tuple[str, str]]) -> dict[Rule, float]:
    """The probability of each rule that pairs of a morpheme and its allomorph show."""
    pairs = sorted(set(allomorphs))
    counts = Counter(_rule(*pair) for pair in pairs if pair[1] and pair[0] != pair[1])
    all_morphemes = "\n".join({EDGE + morpheme + EDGE for morpheme, _ in pairs})
    probabilities = {
        rule: count / (all_morphemes.count(rule[0]) + count)
        for rule, count in counts.items()
        if count >= MIN_RULE_MORPHEMES
    }
    return {rule: value for rule, value in probabilities.items() if value >= MIN_RULE_PROBABILITY}


def apply_rules(morpheme: str, rules: dict[Rule, float]) -> Iterator[tuple[str, float]]:
    """Yield the morpheme itself and each allomorph that one rule gives, with its probability."""
    if morpheme:
        yield morpheme, 1.0
    text = EDGE + morpheme + EDGE
    for (old, new), probability in rules.items():
        start = text.find(old)
        while start >= 0:
            allomorph = (text[:start] + new + text[start + len(old) :]).strip(EDGE)
            if len(allomorph) > 1:
                yield allomorph, probability
            start = text.find(old, start + 1)


def _rule(morpheme: str, allomorph: str) -> Rule:
    """What differs between the two, with the edge or the letter before it as context."""
    start = common_prefix_length(morpheme, allomorph)
    kept = common_prefix_length(morpheme[start:][::-1], allomorph[start:][::-1])
    old, new = morpheme[start : len(morpheme) - kept], allomorph[start : len(allomorph) - kept]
    before = EDGE if not start else "" if old else morpheme[start - 1]
    after = "" if kept else EDGE
    return before + old + after, before + new + after
