"""Finding the rows of a bitext whose two sides have changed places.

Each row is described by the letter trigrams of its source minus those of its target. The first
singular vector of these rows separates the two languages, however many rows are reversed. A naive
Bayes classifier, trained on the rows as that vector sorts them, then judges each side.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from baat.corpus import Bitext
from baat.errors import notes
from baat.jit import Array
from baat.messages import Message

FEWEST_PAIRS, SAMPLE, BATCH = 40, 2000, 5000
CHARACTERS = 150  # Of a side. That is enough to tell its language.
BUCKETS = 65_521
ITERATIONS = 15
SURE = 8.0
"""The log odds that each side needs, before it is taken to be in one of the two languages."""
CLEAR_ROWS = 0.6
"""If fewer rows than this are sure, the two languages are too alike to be told apart."""
OPENING_ROWS = 20


def straightened(bitext: Bitext) -> Bitext:
    """The same pairs, with the reversed ones turned round and a note of how many they were."""
    if not (rows := reversed_rows(bitext)):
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
    """The pairs that run the other way than the first ones do, unless those are a small part."""
    if len(bitext) < FEWEST_PAIRS:
        return []
    chosen = np.random.default_rng(0).permutation(len(bitext))[:SAMPLE]
    if (weights := _log_odds(bitext.select(chosen.tolist()))) is None:
        return []
    source, target = (
        np.concatenate(
            [_trigrams(side[at : at + BATCH]) @ weights for at in range(0, len(side), BATCH)]
        )
        for side in (bitext.source, bitext.target)
    )
    directions = _directions(source, target)
    sure = directions[directions != 0]
    usual = 1 if sure[:OPENING_ROWS].sum() >= 0 else -1
    if 3 * np.sum(sure == usual) < len(sure):
        usual = -usual
    return np.flatnonzero(directions == -usual).tolist()


def _log_odds(sample: Bitext) -> Array | None:
    """For each trigram, how strongly it points to one language. None if the two are too alike."""
    source, target = _trigrams(sample.source), _trigrams(sample.target)
    differences = source - target
    signs = np.random.default_rng(0).random(len(sample))
    for _ in range(ITERATIONS):
        # With signs in place of a unit vector, a few odd rows cannot take over the iteration.
        signs = np.sign(differences @ (differences.T @ signs))

    def trained(rows: Array) -> Array:
        straight, crossed = rows & (signs > 0), rows & (signs < 0)
        one = source.T @ straight + target.T @ crossed + 1
        other = target.T @ straight + source.T @ crossed + 1
        return np.log(one / one.sum()) - np.log(other / other.sum())

    # A classifier is sure of any rows that it was trained on, so it is tested on others.
    held_out = np.arange(len(sample)) % 4 == 0
    weights = trained(~held_out)
    if np.mean(_directions(source @ weights, target @ weights)[held_out] != 0) < CLEAR_ROWS:
        return None
    return weights


def _directions(source: Array, target: Array) -> Array:
    """1 or -1 where the sides are surely in different languages, and otherwise 0."""
    sure = (np.minimum(np.abs(source), np.abs(target)) > SURE) & (source * target < 0)
    return np.sign(source) * sure


def _trigrams(lines: Sequence[str]) -> csr_array:
    """A row for each line, with a 1 for each hashed trigram that it has."""
    texts = [f" {line[:CHARACTERS].lower()} " for line in lines]
    letters = np.frombuffer("".join(texts).encode("utf-32-le", "replace"), np.uint32)
    hashes = (letters[:-2] * np.int64(1_000_003) + letters[1:-1]) * 8191 + letters[2:]
    rows = np.repeat(np.arange(len(texts)), list(map(len, texts)))
    inside = rows[:-2] == rows[2:]
    cells = rows[:-2][inside], hashes[inside] % BUCKETS
    return csr_array((np.ones(inside.sum()), cells), (len(texts), BUCKETS)).sign()
