"""Learning rules with exceptions: a specific rule is kept only where it mends a general one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from baat.text.multiwords import MIN_STEM, STEM, Multiwords, clue_keys

Outcome = TypeVar("Outcome", bound=str)

MAX_AFFIX = 6
MIN_GAIN = 3
"""Word types that an affix rule must mend, beyond those that it spoils."""
CAUTION = 2
"""A wrong split loses a word that was right, so it counts as this many missed ones."""


def exceptions(cases: Iterable[tuple[str, Outcome, Outcome]], gain: int = 1) -> dict[str, Outcome]:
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
    """Rules for ``Multiwords``, from each token's key, its words and its neighbours' keys."""
    usual, counts = {}, Counter(tokens)
    for (token, truth), _ in reversed(Counter(zip(tokens, words, strict=True)).most_common()):
        if STEM not in token and " " not in token:
            usual[token] = truth
    # Words not yet seen behave like rare ones.
    rules = _affix_rules({token: truth for token, truth in usual.items() if counts[token] <= RARE})
    guess = Multiwords(rules).words
    rules |= {token: truth for token, truth in usual.items() if guess(token) != truth}

    ambiguous = {
        it for it, truth in zip(tokens, words, strict=True) if usual.get(it, truth) != truth
    }
    places = [place for place, token in enumerate(tokens) if token in ambiguous]
    clues = [clue_keys(before[place], tokens[place], after[place]) for place in places]
    truths, guesses = [words[place] for place in places], [usual[tokens[at]] for at in places]
    for side in zip(*clues, strict=True):
        rules |= exceptions(zip(side, truths, guesses, strict=True), CLUE)
        guesses = list(map(rules.get, side, guesses))
    return rules


RARE = 5
CLUE = 2


def _affix_rules(usual: Mapping[str, str]) -> dict[str, str]:
    """Rules for endings and beginnings, from short to long, each correcting those before it."""
    rules: dict[str, str] = {}
    guesses = {token: token for token in usual}
    wrong = [token for token, truth in usual.items() if truth != token]
    for size in range(1, MAX_AFFIX + 1):
        for affix, stem, pattern in [
            (slice(size), slice(size, None), "{}" + STEM),
            (slice(-size, None), slice(-size), STEM + "{}"),
        ]:
            mended: Counter[tuple[str, str]] = Counter()
            for token in wrong:
                truth, kept = usual[token], token[stem]
                if len(kept) < MIN_STEM:
                    continue
                if stem.start and truth.endswith(kept):
                    mended[token[affix], truth.removesuffix(kept) + STEM] += 1
                elif not stem.start and truth.startswith(kept):
                    mended[token[affix], STEM + truth.removeprefix(kept)] += 1
            tried = {it: words for (it, words), n in mended.most_common()[::-1] if n >= MIN_GAIN}
            matching = defaultdict(list)
            for token in usual if tried else ():
                if token[affix] in tried and len(token) >= size + MIN_STEM:
                    matching[token[affix]].append(token)
            for spelling, tokens in matching.items():
                words = tried[spelling]
                new = {token: words.replace(STEM, token[stem]) for token in tokens}
                spoilt = sum(guesses[it] == usual[it] != new[it] for it in tokens)
                if mended[spelling, words] - (CAUTION if " " in words else 1) * spoilt >= MIN_GAIN:
                    rules[pattern.format(spelling)] = words
                    guesses |= new
            if matching:
                wrong = [token for token, truth in usual.items() if truth != guesses[token]]
    return rules
