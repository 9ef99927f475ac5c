"""Which pairs of a parallel text to drop, and why. Everything is learned from the text itself."""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import pairwise

import numpy as np

from baat.collection import pairs
from baat.collection.duplicates import key
from baat.collection.language import LanguageModel, main_language
from baat.collection.mismatches import mismatched
from baat.corpus import Bitext
from baat.errors import notes
from baat.progress import track
from baat.text.normalise import length_of

REASONS = {
    "empty": pairs.WARNINGS["empty"],
    "copied": pairs.WARNINGS["copied"],
    "duplicate": "the same as an earlier pair",
    "language": "one side is in the wrong language",
    "length": pairs.WARNINGS["length"],
    "numbers": pairs.WARNINGS["numbers"],
    "alignment": "the words do not translate each other",
}
FEWEST_PAIRS = 200
BATCH = 20_000  # Pairs aligned together, which bounds memory.


def faults(bitext: Bitext, ignored: Collection[str] = ()) -> list[str]:
    """For each pair, the first of ``REASONS`` that applies, or the empty string."""
    reasons, left = [""] * len(bitext), list(range(len(bitext)))
    for reason, test in _TESTS.items():
        if left:
            sides = [bitext.source[it] for it in left], [bitext.target[it] for it in left]
            # Empty and copied pairs that are kept must still not reach the later tests.
            if reason not in ignored or reason in ("empty", "copied"):
                for place, is_faulty in zip(left, test(*sides), strict=True):
                    reasons[place] = reason if is_faulty else ""
                left = [place for place in left if not reasons[place]]
    return ["" if reason in ignored else reason for reason in reasons]


def _duplicates(sources: list[str], targets: list[str]) -> Iterator[bool]:
    seen = set[tuple[str, str]]()
    for keys in zip(map(key, sources), map(key, targets), strict=True):
        yield keys in seen
        seen.add(keys)


def _languages(sources: list[str], targets: list[str]) -> list[bool]:
    if not (one := main_language(sources)) or not (other := main_language(targets)):
        notes.warning("There is too little text to learn its languages, so they are not checked.")
        return [False] * len(sources)
    return [
        _is_foreign(source, one, other) or _is_foreign(target, other, one)
        for source, target in zip(sources, targets, strict=True)
    ]


def _is_foreign(text: str, own: LanguageModel, opposite: LanguageModel) -> bool:
    if own.accepts(text):
        return False
    return own.rules_out(text) or (len(text.split()) > 3 and opposite.score(text) > 0.7)


def _lengths(sources: list[str], targets: list[str]) -> list[bool]:
    lengths = np.array([list(map(length_of, side)) for side in (sources, targets)])
    ratio = float(np.median(lengths[1] / lengths[0])) if len(sources) >= 5 else 1.0
    gaps = np.abs([pairs.length_gap(*pair, ratio) for pair in zip(sources, targets, strict=True)])
    # Free translations vary more than close ones.
    limit = max(np.log(pairs.MAX_RATIO), 5 * np.median(gaps) * (len(gaps) >= 5))
    return (gaps > limit).tolist()


def _numbers(sources: list[str], targets: list[str]) -> list[bool]:
    """A number on one side alone is no fault: it is usually written in words on the other."""
    numbers = zip(map(pairs.numbers_in, sources), map(pairs.numbers_in, targets), strict=True)
    return [
        bool(one - other and other - one) and (one.total() == other.total() or not one & other)
        for one, other in numbers
    ]


def _alignments(sources: list[str], targets: list[str]) -> list[bool]:
    if len(sources) < FEWEST_PAIRS:
        notes.warning("With under %d pairs, their words cannot be compared.", FEWEST_PAIRS)
        return [False] * len(sources)
    cuts = np.linspace(0, len(sources), len(sources) // BATCH + 2).astype(int).tolist()
    batches = track([slice(*ends) for ends in pairwise(cuts)], "Comparing words")
    return [it for batch in batches for it in mismatched(sources[batch], targets[batch]).tolist()]


_TESTS: dict[str, Callable[[list[str], list[str]], Iterable[bool]]] = {
    "empty": lambda *sides: (not (a.strip() and b.strip()) for a, b in zip(*sides, strict=True)),
    "copied": lambda *sides: map(pairs.is_copied, *sides),
    "duplicate": _duplicates,
    "language": _languages,
    "length": _lengths,
    "numbers": _numbers,
    "alignment": _alignments,
}
