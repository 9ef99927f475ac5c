"""Getting a Bible's verses to stand beside the same verses of the sources."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from baat.alignment import Side
from baat.alignment.correspondence import Misalignment, described, misalignment
from baat.alignment.verses import mean_lengths, repair
from baat.corpus import Corpus, offsets_of, spans
from baat.corpus.verses import label, pair
from baat.errors import InputError
from baat.jit import Array
from baat.messages import Message

MAX_PASSAGE_WORDS = 500  # Beyond this, a bridge says too little about which words correspond.


@dataclass(frozen=True, eq=False)
class Matched:
    verses: Corpus
    """Those that the sources have, in order, under the sources' references."""
    rest: Corpus
    changes: Sequence[str]


def match(bible: Corpus, others: Sequence[tuple[Array, Array]]) -> Matched:
    """Repair or leave out shifted chapters, judging by the others' references and verse lengths."""
    if bible.verses is None:
        raise InputError("this is not a Bible: it has no verse references.", bible.name)
    bible.check_word_separators()
    references, lengths = mean_lengths(others)
    repaired = repair(bible.verses, bible.lengths, references, lengths)
    _check_verses(bible, repaired.verses, references, lengths)
    usable = ~repaired.left_out & (pair(repaired.verses, references)[0] >= 0)
    long = usable & (bible.lengths > MAX_PASSAGE_WORDS)
    changes = [*map(str, repaired.report)]
    changes += [f"{label(*verse)}: left out, as it is too long" for verse in bible.verses[long]]
    kept = np.flatnonzero(usable & ~long)
    kept = kept[np.argsort(repaired.verses[kept, 0], kind="stable")]
    verses = replace(bible, verses=repaired.verses).select(kept)
    return Matched(verses, bible.select(~usable | long), changes)


def _check_verses(bible: Corpus, repaired: Array, references: Array, lengths: Array) -> None:
    """Refuse a Bible of which a large part is misaligned even after the repair."""

    def compared(verses: Array) -> tuple[Misalignment | None, Array]:
        single = (verses[:, 0] == verses[:, 1]) & (bible.lengths > 0)
        shared, ours, theirs = np.intersect1d(verses[single, 0], references, return_indices=True)
        return misalignment(lengths[theirs] + 1, bible.lengths[single][ours] + 1), shared

    found, shared = compared(repaired)
    if found:
        # The repair has moved many verses in vain, so the user's own numbers show the fault best.
        assert bible.verses is not None
        if (as_given := compared(bible.verses))[0]:
            found, shared = as_given
        assert found
        cause = Message(
            "about {share:.0f}% of its verses do not match the same verses in other Bibles, so "
            "the text seems to stand under the wrong numbers.",
            share=100 * found.share,
        )
        where = described(found, label(shared[found.start], shared[found.start]))
        advice = Message("Check that each verse stands beside its own reference.")
        raise InputError(cause + where + advice, bible.name)


def side_by_side(
    source: Side, source_verses: Array, target: Side, target_verses: Array
) -> tuple[Side, Side, Array]:
    """Both sides in passages, with bridges merged, and the source's words that were taken.

    The target keeps all its words in their order; what the source lacks faces an empty passage.
    """
    theirs, ours = pair(source_verses, target_verses)
    starts = np.flatnonzero((np.diff(ours, prepend=-2) != 0) | (ours < 0))
    order = np.argsort(theirs, kind="stable")[np.count_nonzero(theirs < 0) :]
    words = spans(source.offsets[order], source.offsets[order + 1])
    sizes = np.bincount(theirs[order], np.diff(source.offsets)[order])
    offsets = offsets_of(np.append(sizes, 0)[ours[starts]])
    return (
        Side(source.words[words], offsets, source.heads),
        replace(target, offsets=np.append(target.offsets[starts], len(target.words))),
        words,
    )
