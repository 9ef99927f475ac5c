"""Matching the verses of a Bible with the same verses of the sources.

Bibles number their verses in different ways, and some join several verses into a verse bridge.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from baat.alignment import Side
from baat.alignment.misalignment import Misalignment, describe_misalignment, find_misalignment
from baat.alignment.verses import Repair, mean_lengths, repair
from baat.array_types import Array
from baat.corpus import Corpus, offsets_of, spans
from baat.corpus.verses import label, pair
from baat.errors import InputError
from baat.messages import Message

MAX_PASSAGE_WORDS = 500  # A longer verse bridge is left out, because its words align too poorly.


@dataclass(frozen=True, eq=False)
class MatchedBible:
    """A Bible, divided into the verses that can be aligned with the sources and the rest."""

    verses: Corpus
    """The verses that the sources also have, in order, and numbered as in the sources."""
    rest: Corpus
    changes: Sequence[str]
    """A line for each passage that was renumbered or left out."""


def match(bible: Corpus, others: Sequence[tuple[Array, Array]]) -> MatchedBible:
    """Match a Bible's verses with those of other Bibles, by their references and lengths.

    ``others`` holds the references and the verse lengths of each other Bible. A chapter whose
    verses are shifted is renumbered, or left out if it cannot be repaired.
    """
    if bible.verses is None:
        raise InputError("this is not a Bible: it has no verse references.", bible.name)
    bible.check_word_separators()
    repaired = renumber(bible, others)
    usable = ~repaired.left_out
    too_long = usable & (bible.lengths > MAX_PASSAGE_WORDS)
    changes = [str(change) for change in repaired.report]
    changes += [f"{label(*verse)}: left out, as it is too long" for verse in bible.verses[too_long]]
    selected = np.flatnonzero(usable & ~too_long)
    selected = selected[np.argsort(repaired.verses[selected, 0], kind="stable")]
    verses = replace(bible, verses=repaired.verses).select(selected)
    return MatchedBible(verses, bible.select(~usable | too_long), changes)


def renumber(bible: Corpus, others: Sequence[tuple[Array, Array]]) -> Repair:
    """Number a Bible's verses as the other Bibles do. A verse that they lack is left out."""
    assert bible.verses is not None
    references, lengths = mean_lengths(others)
    repaired = repair(bible.verses, bible.lengths, references, lengths)
    _check_verses(bible, repaired.verses, references, lengths)
    is_unknown = pair(repaired.verses, references)[0] < 0
    return replace(repaired, left_out=repaired.left_out | is_unknown)


def _check_verses(bible: Corpus, repaired: Array, references: Array, lengths: Array) -> None:
    """Raise an error if a large part of the Bible is misaligned even after the repair."""

    def compare(verses: Array) -> tuple[Misalignment | None, Array]:
        single = (verses[:, 0] == verses[:, 1]) & (bible.lengths > 0)
        shared, bible_rows, reference_rows = np.intersect1d(
            verses[single, 0], references, return_indices=True
        )
        return find_misalignment(
            lengths[reference_rows] + 1, bible.lengths[single][bible_rows] + 1
        ), shared

    problem, shared = compare(repaired)
    if problem:
        # The repair has moved many verses without success, so the error is easier to find under the
        # verse numbers that the user gave.
        assert bible.verses is not None
        original_problem, original_shared = compare(bible.verses)
        if original_problem:
            problem, shared = original_problem, original_shared
        cause = Message(
            "about {share:.0f}% of its verses do not match the same verses in other Bibles, so "
            "the text seems to stand under the wrong numbers.",
            share=100 * problem.share,
        )
        where = describe_misalignment(problem, label(shared[problem.start], shared[problem.start]))
        advice = Message("Check that each verse stands beside its own reference.")
        raise InputError(cause + where + advice, bible.name)


def parallel_passages(
    source: Side, source_verses: Array, target: Side, target_verses: Array
) -> tuple[Side, Side, Array]:
    """Divide both sides into the same passages, by merging the verses of verse bridges.

    The target keeps all its words in their order. Where the source lacks a verse, its passage is
    empty. Returns the new source, the new target, and the old index of each word of the new source.
    """
    source_passages, target_passages = pair(source_verses, target_verses)
    starts = np.flatnonzero((np.diff(target_passages, prepend=-2) != 0) | (target_passages < 0))
    order = np.argsort(source_passages, kind="stable")[np.count_nonzero(source_passages < 0) :]
    words = spans(source.offsets[order], source.offsets[order + 1])
    sizes = np.bincount(source_passages[order], np.diff(source.offsets)[order])
    offsets = offsets_of(np.append(sizes, 0)[target_passages[starts]])
    return (
        Side(source.words[words], offsets, source.heads),
        target.with_offsets(np.append(target.offsets[starts], len(target.words))),
        words,
    )
