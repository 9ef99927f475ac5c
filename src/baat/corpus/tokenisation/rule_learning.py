"""Error-driven rule learning, similar to transformation-based learning (Brill 1995).

Rules are learned from general to specific. A specific rule is kept only if it corrects enough
errors of the rules before it. This module also learns, in that way, the rules that split multiword
tokens. ``baat.text.multiwords`` explains their notation.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from baat.text.multiwords import STEM, Multiwords, context_rule_keys

Outcome = TypeVar("Outcome", bound=str)

MAX_AFFIX = 6
"""The length, in letters, of the longest prefix or suffix in a rule."""
MIN_GAIN = 3
"""An affix rule must correct at least this many more word types than it makes wrong."""
WRONG_SPLIT_COST = 2
"""The cost of wrongly splitting a word, where wrongly leaving a word whole costs 1."""
MIN_CONTEXT_GAIN = 2
"""A rule about the neighbour of an ambiguous token must remove at least this many errors."""

_NOTATION = re.compile(rf"[ \[{STEM}]")
"""The characters that have a special meaning in rules. A token with one of them gets no rule."""


def select_rules(
    cases: Iterable[tuple[str, Outcome, Outcome]], min_gain: int
) -> dict[str, Outcome]:
    """Return the rules that remove at least ``min_gain`` errors, each with its outcome.

    A case has three values: the rule that would apply, the correct outcome, and the outcome that
    is predicted without that rule. A rule predicts the most frequent outcome of its cases.
    """
    outcome_counts: defaultdict[str, dict[Outcome, int]] = defaultdict(dict)
    already_correct: Counter[str] = Counter()
    for (rule, correct, predicted), count in Counter(cases).items():
        outcome_counts[rule][correct] = outcome_counts[rule].get(correct, 0) + count
        if correct == predicted:
            already_correct[rule] += count
    rules = {}
    for rule, counts in outcome_counts.items():
        outcome = max(counts, key=counts.__getitem__)
        if counts[outcome] - already_correct[rule] >= min_gain:
            rules[rule] = outcome
    return rules


def multiword_rules(
    tokens: Sequence[str], words: Sequence[str], before: Sequence[str], after: Sequence[str]
) -> dict[str, str]:
    """Learn the rules that split multiword tokens, such as French ``du`` into ``de le``.

    The arguments have one item for each token: its key, its words joined by spaces, and the keys of
    the tokens before and after it. Affix rules are learned first, then rules for whole tokens, and
    last rules that depend on a neighbour.
    """
    analyses = Counter(zip(tokens, words, strict=True)).most_common()
    # In reversed order the most frequent analysis of a token comes last, so it is the one kept.
    usual = {
        token: correct for (token, correct), _ in reversed(analyses) if not _NOTATION.search(token)
    }
    rules = dict(_affix_rules(usual))
    affix_splitter = Multiwords(rules)
    by_affix = {
        token: affix_splitter.words(token) for token in usual if affix_splitter.may_split(token)
    }
    rules |= {
        token: correct for token, correct in usual.items() if by_affix.get(token, token) != correct
    }

    ambiguous = {token for (token, correct), _ in analyses if usual.get(token, correct) != correct}
    positions = [position for position, token in enumerate(tokens) if token in ambiguous]
    context_keys = [
        context_rule_keys(before[position], tokens[position], after[position])
        for position in positions
    ]
    correct_words = [words[position] for position in positions]
    predicted = [usual[tokens[position]] for position in positions]
    for keys_of_one_side in zip(*context_keys, strict=True):
        rules |= select_rules(
            zip(keys_of_one_side, correct_words, predicted, strict=True), MIN_CONTEXT_GAIN
        )
        predicted = [
            rules.get(key, guess) for key, guess in zip(keys_of_one_side, predicted, strict=True)
        ]
    return rules


def _affix_rules(usual: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Yield prefix and suffix rules, from short to long. Each corrects the ones before it.

    ``usual`` has the most frequent analysis of each token.
    """
    predictions = {token: token for token in usual}
    for size in range(1, MAX_AFFIX + 1):
        yield from _rules_for_affix(usual, predictions, slice(size), slice(size, None))
        yield from _rules_for_affix(usual, predictions, slice(-size, None), slice(-size))


def _rules_for_affix(
    usual: Mapping[str, str], predictions: dict[str, str], affix: slice, stem: slice
) -> Iterator[tuple[str, str]]:
    """Yield the useful rules for one side and length of affix, and apply them to ``predictions``.

    ``token[affix]`` is the prefix or suffix of a token, and ``token[stem]`` is the rest.
    """
    errors = [(token, correct) for token, correct in usual.items() if correct != predictions[token]]
    corrected = Counter(_corrections(errors, affix, stem))
    # For each affix, the candidate is the rule that corrects the most tokens.
    candidates = {
        spelling: words
        for (spelling, words), count in reversed(corrected.most_common())
        if count >= MIN_GAIN
    }
    if not candidates:
        return

    changes: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for token in usual:
        if token[affix] in candidates and token[stem]:
            changes[token[affix]][token] = candidates[token[affix]].replace(STEM, token[stem])
    is_prefix = bool(stem.start)
    for spelling, changed in changes.items():
        words = candidates[spelling]
        new_errors = sum(predictions[token] == usual[token] != changed[token] for token in changed)
        cost = WRONG_SPLIT_COST if " " in words else 1
        if corrected[spelling, words] - cost * new_errors >= MIN_GAIN:
            predictions.update(changed)
            rule = spelling + STEM if is_prefix else STEM + spelling
            yield rule, words


def _corrections(
    errors: Iterable[tuple[str, str]], affix: slice, stem: slice
) -> Iterator[tuple[str, str]]:
    """For each wrongly split token, yield its affix and the words of a rule that would correct it.

    There is no such rule if the correct words do not contain the stem unchanged.
    """
    is_prefix = bool(stem.start)
    for token, correct in errors:
        rest = correct.removesuffix(token[stem]) if is_prefix else correct.removeprefix(token[stem])
        if rest != correct:
            words = rest + STEM if is_prefix else STEM + rest
            yield token[affix], words
