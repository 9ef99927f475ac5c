"""Which pairs of a parallel text to drop, and why. Everything is learned from the text itself."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from baat.alignment.direction import straightened
from baat.collection import pairs
from baat.collection.duplicates import key
from baat.collection.language import LanguageModel, main_language
from baat.collection.mismatches import mismatched
from baat.collection.partition import hold_out
from baat.corpus import Bitext
from baat.corpus.bitext import Languages
from baat.errors import InputError, notes
from baat.formats.bitexts import read_bitext
from baat.progress import track
from baat.reporting import Report, Result, Text
from baat.storage import PathLike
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


@dataclass(frozen=True, repr=False)
class FilteredPairs(Result):
    pairs: Bitext
    """All the pairs, with the same language first in each."""
    reasons: list[str]
    """Why each pair was dropped, or the empty string if it was not."""
    turned: int
    """How many pairs had their two languages in the wrong order."""
    kept: Bitext
    """The good pairs, except those that are held out."""
    held_out: Bitext

    def __repr__(self) -> str:
        return f"<FilteredPairs: kept {self.reasons.count(''):,} of {len(self.pairs):,}>"

    def rejected(self) -> list[Sequence[str | int]]:
        """A header, and then a row for each pair that was dropped."""
        lines = self.pairs.lines or range(1, len(self.pairs) + 1)
        rows: list[Sequence[str | int]] = [("line", "reason", "source", "target")]
        for line, reason, pair in zip(lines, self.reasons, self.pairs, strict=True):
            if reason:
                rows.append((line, reason, pair.source, pair.target))
        return rows

    def report(self) -> Report:
        """The count for each reason. The table lists the pairs that were dropped."""
        total, kept = len(self.pairs), self.reasons.count("")
        counts = {reason: self.reasons.count(reason) for reason in REASONS}
        summary = [f"Kept {kept:,} of {total:,} pairs."]
        summary += [
            f"{count:>8,}  {reason}: {REASONS[reason]}" for reason, count in counts.items() if count
        ]
        data = {"pairs": total, "kept": kept, "turned": self.turned, "dropped": counts}
        text = Text("\n".join(summary))
        return Report("Filtered sentence pairs", [text], data, self.rejected())


def filter_pairs(
    bitext: Bitext | PathLike,
    other: PathLike | None = None,
    *,
    keep: str | Collection[str] = (),
    held_out: bool = False,
    languages: Languages | None = None,
    encoding: str | None = None,
) -> FilteredPairs:
    """Drop faulty sentence pairs, and say why. Pairs in the wrong order are turned round.

    Args:
        bitext: Sentence pairs or their file. With ``other``, a file with a sentence on each line.
        other: A file whose lines translate the lines of ``bitext``.
        keep: Reasons for which no pair is dropped: ``"empty"``, ``"copied"``, ``"duplicate"``,
            ``"language"``, ``"length"``, ``"numbers"`` or ``"alignment"``.
        held_out: Set aside a tenth of the good pairs, to score a model on.
        languages, encoding: As for baat.read_bitext.

    Returns:
        The bitexts ``kept`` and ``held_out``. The result's own table lists the dropped pairs.

    Example:
        >>> filtered = baat.filter_pairs("pairs.tsv")
        >>> filtered.kept
        <Bitext of ... pairs>
        >>> baat.write(filtered, "dropped.xlsx")
    """
    keep = [keep] if isinstance(keep, str) else keep
    for reason in keep:
        if reason not in REASONS:
            raise InputError(f"there is no reason {reason!r}. Choose from: {', '.join(REASONS)}.")
    if not isinstance(bitext, Bitext):
        bitext = read_bitext(bitext, other, languages=languages, encoding=encoding)
    straight = straightened(bitext)
    turned = sum(old != new for old, new in zip(bitext.source, straight.source, strict=True))
    reasons = faults(straight, keep)
    good = straight.select(place for place, reason in enumerate(reasons) if not reason)
    kept, test = hold_out(good) if held_out else (good, good.select([]))
    if held_out and not len(test):
        raise InputError(f"{len(good):,} pairs are too few to hold any out.")
    return FilteredPairs(straight, reasons, turned, kept, test)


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
