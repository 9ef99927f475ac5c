"""Learning rules with exceptions: a specific rule is kept only where it mends a general one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from baat.text.multiwords import STEM, Multiwords, clue_keys

Outcome = TypeVar("Outcome", bound=str)

MAX_AFFIX = 6
MIN_GAIN = 3
"""Word types that an affix rule must mend, beyond those that it spoils."""
CAUTION = 2
"""Spoiling a word by splitting it counts as much as leaving this many unsplit."""
MIN_CLUES = 2
"""Uses of an ambiguous token that a neighbour must mend."""

_NOTATION = re.compile(rf"[ \[{STEM}]")


def exceptions(cases: Iterable[tuple[str, Outcome, Outcome]], gain: int) -> dict[str, Outcome]:
    """The rules worth having, given each case's rule, its truth, and the guess without the rule."""
    truths: defaultdict[str, dict[Outcome, int]] = defaultdict(dict)
    right: Counter[str] = Counter()
    for (rule, truth, guess), count in Counter(cases).items():
        truths[rule][truth] = truths[rule].get(truth, 0) + count
        if truth == guess:
            right[rule] += count
    best = {rule: max(counts, key=counts.__getitem__) for rule, counts in truths.items()}
    return {rule: it for rule, it in best.items() if truths[rule][it] - right[rule] >= gain}


def multiword_rules(
    tokens: Sequence[str], words: Sequence[str], before: Sequence[str], after: Sequence[str]
) -> dict[str, str]:
    """Rules for ``Multiwords``, from the keys of each token, its words and its neighbours."""
    readings = Counter(zip(tokens, words, strict=True)).most_common()
    usual = {
        token: truth for (token, truth), _ in reversed(readings) if not _NOTATION.search(token)
    }
    rules = dict(_affix_rules(usual))
    general = Multiwords(rules)
    guesses = {token: general.words(token) for token in usual if general.may_split(token)}
    rules |= {token: truth for token, truth in usual.items() if guesses.get(token, token) != truth}

    ambiguous = {token for (token, truth), _ in readings if usual.get(token, truth) != truth}
    places = [place for place, token in enumerate(tokens) if token in ambiguous]
    clues = [clue_keys(before[place], tokens[place], after[place]) for place in places]
    truths, guessed = [words[place] for place in places], [usual[tokens[at]] for at in places]
    for side in zip(*clues, strict=True):
        rules |= exceptions(zip(side, truths, guessed, strict=True), MIN_CLUES)
        guessed = list(map(rules.get, side, guessed))
    return rules


def _affix_rules(usual: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Rules for beginnings and endings, from short to long, each correcting those before it."""
    guesses = {token: token for token in usual}
    for size in range(1, MAX_AFFIX + 1):
        for affix, stem in (slice(size), slice(size, None)), (slice(-size, None), slice(-size)):
            wrong = [(token, truth) for token, truth in usual.items() if truth != guesses[token]]
            mended = Counter(_mendings(wrong, affix, stem))
            tried = {it: words for (it, words), n in mended.most_common()[::-1] if n >= MIN_GAIN}
            changes: defaultdict[str, dict[str, str]] = defaultdict(dict)
            for token in usual if tried else ():
                if (words := tried.get(token[affix])) and token[stem]:
                    changes[token[affix]][token] = words.replace(STEM, token[stem])
            for spelling, new in changes.items():
                words = tried[spelling]
                spoilt = sum(guesses[token] == usual[token] != new[token] for token in new)
                if mended[spelling, words] - (CAUTION if " " in words else 1) * spoilt >= MIN_GAIN:
                    guesses |= new
                    yield spelling + STEM if stem.start else STEM + spelling, words


def _mendings(
    wrong: Iterable[tuple[str, str]], affix: slice, stem: slice
) -> Iterator[tuple[str, str]]:
    """For each token whose words keep its stem, its affix and the rule's words."""
    for token, truth in wrong:
        rest = truth.removesuffix(token[stem]) if stem.start else truth.removeprefix(token[stem])
        if rest != truth:
            yield token[affix], rest + STEM if stem.start else STEM + rest
