"""Parallel corpus filtering: finding the faulty pairs of a bitext, and the reason for each.

The tests run in the order of ``REASONS``. They need no other data: the languages, the usual length
ratio and the word translations are all learned from the bitext itself.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from baat.alignment.direction import fix_reversed_pairs
from baat.collection import pairs
from baat.collection.duplicates import duplicate_key
from baat.collection.language import LanguageModel, main_language
from baat.collection.mismatches import mismatched
from baat.collection.partition import hold_out
from baat.collection.reasons import REASONS
from baat.corpus import Bitext
from baat.corpus.bitext import Languages
from baat.errors import InputError, notes
from baat.formats.bitexts import read_bitext
from baat.progress import track
from baat.reporting import Report, Result, Text
from baat.storage import PathLike
from baat.text.normalisation import length_of

MIN_PAIRS = 200
"""With fewer pairs, word translations cannot be learned, so that test is skipped."""
BATCH = 20_000
"""The greatest number of pairs whose words are aligned together, which limits memory."""


@dataclass(frozen=True, repr=False)
class FilteredPairs(Result):
    """The result of ``filter_pairs``."""

    pairs: Bitext
    """All the pairs, with the same language first in each."""
    reasons: list[str]
    """Why each pair was dropped, or the empty string if it was not."""
    turned: int
    """How many pairs had their two languages in the wrong order."""
    kept: Bitext
    """The good pairs, except those that are held out."""
    held_out: Bitext
    """The good pairs that were set aside as a test set."""

    def __repr__(self) -> str:
        return f"<FilteredPairs: kept {self.reasons.count(''):,} of {len(self.pairs):,}>"

    def rejected(self) -> list[Sequence[str | int]]:
        """Return a table with a header, and a row for each pair that was dropped."""
        lines = self.pairs.lines or range(1, len(self.pairs) + 1)
        rows: list[Sequence[str | int]] = [("line", "reason", "source", "target")]
        for line, reason, pair in zip(lines, self.reasons, self.pairs, strict=True):
            if reason:
                rows.append((line, reason, pair.source, pair.target))
        return rows

    def report(self) -> Report:
        """The count for each reason. The table lists the pairs that were dropped."""
        total = len(self.pairs)
        kept = self.reasons.count("")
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
    oriented = fix_reversed_pairs(bitext)
    turned = sum(old != new for old, new in zip(bitext.source, oriented.source, strict=True))
    reasons = rejection_reasons(oriented, keep)
    good = oriented.select(row for row, reason in enumerate(reasons) if not reason)
    kept, test = hold_out(good) if held_out else (good, good.select([]))
    if held_out and not len(test):
        raise InputError(f"{len(good):,} pairs are too few to hold any out.")
    return FilteredPairs(oriented, reasons, turned, kept, test)


def rejection_reasons(bitext: Bitext, ignored: Collection[str] = ()) -> list[str]:
    """Return, for each pair, the first of ``REASONS`` that applies, or the empty string.

    The reasons in ``ignored`` are never returned.
    """
    reasons = [""] * len(bitext)
    remaining = list(range(len(bitext)))
    for reason, test in _TESTS.items():
        if not remaining:
            break
        # These two tests always run, so that empty and copied pairs never reach the later tests.
        if reason in ignored and reason not in ("empty", "copied"):
            continue
        sources = [bitext.source[row] for row in remaining]
        targets = [bitext.target[row] for row in remaining]
        for row, is_faulty in zip(remaining, test(sources, targets), strict=True):
            if is_faulty:
                reasons[row] = reason
        remaining = [row for row in remaining if not reasons[row]]
    return ["" if reason in ignored else reason for reason in reasons]


def _empty(sources: list[str], targets: list[str]) -> Iterator[bool]:
    for source, target in zip(sources, targets, strict=True):
        yield not source.strip() or not target.strip()


def _copied(sources: list[str], targets: list[str]) -> Iterator[bool]:
    return map(pairs.is_copied, sources, targets)


def _duplicates(sources: list[str], targets: list[str]) -> Iterator[bool]:
    earlier_pairs = set[tuple[str, str]]()
    for keys in zip(map(duplicate_key, sources), map(duplicate_key, targets), strict=True):
        yield keys in earlier_pairs
        earlier_pairs.add(keys)


def _wrong_language(sources: list[str], targets: list[str]) -> list[bool]:
    source_language = main_language(sources)
    target_language = main_language(targets) if source_language else None
    if not source_language or not target_language:
        notes.warning("There is too little text to learn its languages, so they are not checked.")
        return [False] * len(sources)
    return [
        _is_foreign(source, source_language, target_language)
        or _is_foreign(target, target_language, source_language)
        for source, target in zip(sources, targets, strict=True)
    ]


def _is_foreign(text: str, expected: LanguageModel, opposite: LanguageModel) -> bool:
    """Return whether a text is clearly not in the ``expected`` language, or is in the other."""
    if expected.accepts(text):
        return False
    return expected.rules_out(text) or (len(text.split()) > 3 and opposite.score(text) > 0.7)


def _wrong_length(sources: list[str], targets: list[str]) -> list[bool]:
    lengths = np.array([list(map(length_of, side)) for side in (sources, targets)])
    ratio = float(np.median(lengths[1] / lengths[0])) if len(sources) >= 5 else 1.0
    gaps = np.abs([pairs.length_gap(*pair, ratio) for pair in zip(sources, targets, strict=True)])
    # The limit is raised for a free translation, whose lengths vary more.
    limit = np.log(pairs.MAX_RATIO)
    if len(gaps) >= 5:
        limit = max(limit, 5 * np.median(gaps))
    return (gaps > limit).tolist()


def _different_numbers(sources: list[str], targets: list[str]) -> Iterator[bool]:
    """Mark the pairs in which each side has a number that the other lacks.

    A number on only one side is not a fault, because the other side usually writes it in words.
    """
    for source, target in zip(sources, targets, strict=True):
        source_numbers = pairs.numbers_in(source)
        target_numbers = pairs.numbers_in(target)
        both_differ = bool(source_numbers - target_numbers and target_numbers - source_numbers)
        equally_many = source_numbers.total() == target_numbers.total()
        none_shared = not source_numbers & target_numbers
        yield both_differ and (equally_many or none_shared)


def _mismatched_words(sources: list[str], targets: list[str]) -> list[bool]:
    if len(sources) < MIN_PAIRS:
        notes.warning("With under %d pairs, their words cannot be compared.", MIN_PAIRS)
        return [False] * len(sources)
    cuts = np.linspace(0, len(sources), len(sources) // BATCH + 2).astype(int).tolist()
    batches = track([slice(*ends) for ends in pairwise(cuts)], "Comparing words")
    is_mismatched = []
    for batch in batches:
        is_mismatched += mismatched(sources[batch], targets[batch]).tolist()
    return is_mismatched


_TESTS: dict[str, Callable[[list[str], list[str]], Iterable[bool]]] = {
    "empty": _empty,
    "copied": _copied,
    "duplicate": _duplicates,
    "language": _wrong_language,
    "length": _wrong_length,
    "numbers": _different_numbers,
    "alignment": _mismatched_words,
}
