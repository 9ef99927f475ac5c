"""Assigning examples to train, dev and test so that no two splits share a sentence."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from baat.collection.partition import PARTS, partition

_PRIORITY = PARTS[::-1]
"""A sentence that was given in two splits stays in the first of these, to keep test sets whole."""


class Example(Protocol):
    keys: Sequence[str]
    """The duplicate key of its sentence, or of both sentences of a pair."""
    split: str
    """The split that it is already in, or ""."""
    may_test: bool


def assign_splits(
    examples: Sequence[Example], percent: float, previous: Mapping[str, str]
) -> list[str | None]:
    """Return the split of each example, or None if it must be left out.

    An example that has a split is never moved. One that has none joins its duplicates, also those
    of the ``previous`` release, which gives the split of each key. A hash decides for the others.
    """
    splits: dict[int, str | None] = {}
    split_of_key: dict[str, str] = {}

    def place(index: int, split: str) -> bool:
        keys = examples[index].keys
        fits = all(split_of_key.get(key, split) == split for key in keys)
        splits[index] = split if fits else None
        if fits:
            split_of_key.update(dict.fromkeys(keys, split))
        return fits

    for split in _PRIORITY:
        for index, example in enumerate(examples):
            if example.split == split:
                place(index, split)
    split_of_key.update({key: split for key, split in previous.items() if key not in split_of_key})

    def keys_of_unplaced() -> Iterable[tuple[int, str]]:
        unplaced = (index for index in range(len(examples)) if index not in splits)
        return ((index, key) for index in unplaced for key in examples[index].keys)

    examples_of_key = defaultdict(list)
    for index, key in keys_of_unplaced():
        examples_of_key[key].append(index)
    for split in _PRIORITY:  # A depth-first search from the keys of each split.
        stack = [key for key, owner in split_of_key.items() if owner == split]
        while stack:
            for index in examples_of_key.pop(stack.pop(), ()):
                if index not in splits and place(index, split):
                    stack += examples[index].keys

    hashed = partition(keys_of_unplaced(), percent)
    learned = {key for example in examples if not example.may_test for key in example.keys}
    for index, split in hashed.items():
        is_learned = split == "test" and not learned.isdisjoint(examples[index].keys)
        splits[index] = "train" if is_learned else split
    return [splits[index] for index in range(len(examples))]
