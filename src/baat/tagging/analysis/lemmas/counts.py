"""A hash table of small counts, whose keys are hashes of strings, for kernels to read.

An *entry* is a key whose lowest byte is replaced by its count. The table uses linear probing.
"""

from collections.abc import Sequence

import numpy as np

from baat.array_types import Array
from baat.corpus import offsets_of
from baat.jit import kernel

EMPTY = np.uint64(0xCBF29CE484222325)
"""The hash of the empty string. Saved models depend on the hash function."""
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # The golden-ratio constant of Fibonacci hashing.
MAX_COUNT = np.uint64(255)
_FREE = np.uint64(2**64 - 1)
_HALF = np.uint64(32)


def encode(strings: Sequence[str]) -> tuple[Array, Array]:
    """Return the code points of all the strings, and the offset of each string."""
    points = np.frombuffer("".join(strings).encode("utf-32-le", "replace"), np.uint32)
    return points.copy(), offsets_of(np.fromiter(map(len, strings), np.int64, len(strings)))


def hashes_of(strings: Sequence[str]) -> Array:
    hashes = np.empty(len(strings), np.uint64)
    _hash_all(*encode(strings), hashes)
    return hashes


def entries_of(keys: Array, counts: Array) -> Array:
    entries: Array = (keys & ~MAX_COUNT) | np.minimum(counts.astype(np.uint64), MAX_COUNT)
    return entries


def table_of(entries: Array) -> Array:
    """Put sorted entries into a table. Its last third is only for overflow, so a search ends."""
    table = np.full(3 * len(entries) + 3, _FREE)
    homes = ((entries >> _HALF) * np.uint64(2 * len(table) // 3) >> _HALF).astype(np.int64)
    order = np.arange(len(entries))
    table[np.maximum.accumulate(homes - order) + order] = entries
    return table


@kernel
def count_of(key: np.uint64, table: Array) -> int:
    key &= ~MAX_COUNT
    position = (key >> _HALF) * np.uint64(2 * len(table) // 3) >> _HALF
    while table[position] < key:
        position += np.uint64(1)
    difference = table[position] - key
    return int(np.int64(difference)) if difference <= MAX_COUNT else 0


@kernel
def step(value: np.uint64, item: np.uint64) -> np.uint64:
    """Continue a hash with one code point."""
    return (value ^ (value >> np.uint64(29)) ^ item) * MULTIPLIER


@kernel
def extend(value: np.uint64, points: Array, start: int, stop: int) -> np.uint64:
    """Continue a hash with ``points[start:stop]``."""
    for index in range(start, stop):
        value = step(value, np.uint64(points[np.uint64(index)]))
    return value


@kernel
def _hash_all(points: Array, offsets: Array, hashes: Array) -> None:
    for index in range(len(hashes)):
        hashes[index] = extend(EMPTY, points, offsets[index], offsets[index + 1])
