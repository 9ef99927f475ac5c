"""Finding the rows of a bitext in which the two languages are swapped.

Each row is described by the letter trigrams of its source minus those of its target. The first
singular vector of these rows, found by power iteration, separates the two directions without any
labels. A naive Bayes classifier is trained on that division, and then identifies the language of
each side of each row.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from baat.array_types import Array
from baat.corpus import Bitext
from baat.errors import notes
from baat.messages import Message

MIN_PAIRS = 40
"""A bitext with fewer pairs is not checked."""
SAMPLE = 2000
"""The number of pairs that the classifier learns from."""
BATCH = 5000
"""The number of lines that are classified at once, which limits memory."""
CHARACTERS = 150
"""Only this many characters of a line are used. That is enough to identify its language."""
BUCKETS = 65_521
"""The number of features to which trigrams are hashed. It is a prime."""
ITERATIONS = 15
"""The number of steps of power iteration."""
MIN_LOG_ODDS = 8.0
"""A side's language is identified only if the log odds exceed this."""
MIN_IDENTIFIED = 0.6
"""If a smaller proportion of rows is identified, the languages are too similar to tell apart."""
OPENING_ROWS = 20
"""The majority among this many first rows decides which direction is the right one."""


def fix_reversed_pairs(bitext: Bitext) -> Bitext:
    """Return the bitext with its reversed pairs swapped back, and warn of how many there were."""
    rows = reversed_rows(bitext)
    if not rows:
        return bitext
    source, target = list(bitext.source), list(bitext.target)
    for row in rows:
        source[row], target[row] = target[row], source[row]
    notes.warning(
        Message(
            "{file}: pairs with their two languages reversed were turned round: {count:,}, the "
            "first on line {line}.",
            file=bitext.name or Message("A bitext"),
            count=len(rows),
            line=bitext.lines[rows[0]] if bitext.lines else rows[0] + 1,
        )
    )
    return replace(bitext, source=source, target=target)


def reversed_rows(bitext: Bitext) -> list[int]:
    """Return the indices of the pairs that are in the wrong direction.

    The right direction is that of the first rows, unless fewer than a third of all rows have it.
    """
    if len(bitext) < MIN_PAIRS:
        return []
    chosen = np.random.default_rng(0).permutation(len(bitext))[:SAMPLE]
    weights = _trigram_log_odds(bitext.select(chosen.tolist()))
    if weights is None:
        return []
    source_odds = _classify(bitext.source, weights)
    target_odds = _classify(bitext.target, weights)
    directions = _directions(source_odds, target_odds)
    certain = directions[directions != 0]
    right_direction = 1 if certain[:OPENING_ROWS].sum() >= 0 else -1
    if 3 * np.sum(certain == right_direction) < len(certain):
        right_direction = -right_direction
    return np.flatnonzero(directions == -right_direction).tolist()


def _classify(lines: Sequence[str], weights: Array) -> Array:
    """Return the log odds that each line is in the first language and not in the second."""
    starts = range(0, len(lines), BATCH)
    return np.concatenate([_trigrams(lines[start : start + BATCH]) @ weights for start in starts])


def _trigram_log_odds(sample: Bitext) -> Array | None:
    """Return each trigram's log odds between the two languages, or None if they are too similar."""
    source, target = _trigrams(sample.source), _trigrams(sample.target)
    differences = source - target
    signs = np.random.default_rng(0).random(len(sample))
    for _ in range(ITERATIONS):
        # Signs are used in place of a unit vector, so that a few outliers cannot dominate.
        signs = np.sign(differences @ (differences.T @ signs))

    def train(rows: Array) -> Array:
        """Train naive Bayes, with add-one smoothing, on the marked rows."""
        forward = rows & (signs > 0)
        backward = rows & (signs < 0)
        first_counts = source.T @ forward + target.T @ backward + 1
        second_counts = target.T @ forward + source.T @ backward + 1
        return np.log(first_counts / first_counts.sum()) - np.log(
            second_counts / second_counts.sum()
        )

    # A classifier is overconfident on its training rows, so it is tested on held-out rows.
    held_out = np.arange(len(sample)) % 4 == 0
    weights = train(~held_out)
    if np.mean(_directions(source @ weights, target @ weights)[held_out] != 0) < MIN_IDENTIFIED:
        return None
    return weights


def _directions(source: Array, target: Array) -> Array:
    """From each side's log odds, return each row's direction: 1, -1, or 0 if it is uncertain."""
    certain = (np.minimum(np.abs(source), np.abs(target)) > MIN_LOG_ODDS) & (source * target < 0)
    return np.sign(source) * certain


def _trigrams(lines: Sequence[str]) -> csr_array:
    """Return a binary (line, hashed trigram) matrix."""
    texts = [f" {line[:CHARACTERS].lower()} " for line in lines]
    letters = np.frombuffer("".join(texts).encode("utf-32-le", "replace"), np.uint32)
    hashes = (letters[:-2] * np.int64(1_000_003) + letters[1:-1]) * 8191 + letters[2:]
    rows = np.repeat(np.arange(len(texts)), list(map(len, texts)))
    within_line = rows[:-2] == rows[2:]
    cells = rows[:-2][within_line], hashes[within_line] % BUCKETS
    return csr_array((np.ones(within_line.sum()), cells), (len(texts), BUCKETS)).sign()
