"""Grouping examples of similar length into batches, and padding them into tensors."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from baat.translation.neural.examples import UNLINKED, Example
from baat.translation.neural.settings import Settings
from baat.translation.neural.subwords import PAD


class Batch(NamedTuple):
    """The fields of several ``Example`` objects, each as a tensor (examples, pieces)."""

    source: Tensor
    target: Tensor
    source_words: Tensor
    links: Tensor

    @classmethod
    def of(cls, examples: Sequence[Example], device: torch.device) -> "Batch":
        source, target, source_words, links = zip(*examples, strict=True)
        source_width = _padded_width(max(map(len, source)))
        # The domain tag at the start of the target is not predicted, so it is not counted.
        target_width = _padded_width(max(map(len, target)) - 1)
        return cls(
            padded(source, source_width).to(device),
            padded(target, target_width + 1).to(device),
            # This padding differs from that of `links`, so that the two never match.
            padded(source_words, source_width, UNLINKED - 1).to(device),
            padded(links, target_width, UNLINKED).to(device),
        )


def padded(rows: Sequence[Sequence[int]], width: int, filler: int = PAD) -> Tensor:
    """Return the rows as one tensor, with ``filler`` after the end of each row."""
    table = np.full((len(rows), width), filler, np.int64)
    for line, row in zip(table, rows, strict=True):
        line[: len(row)] = row
    return torch.from_numpy(table)


def group_by_length(examples: Iterable[Example], settings: Settings) -> list[list[Example]]:
    """Sort the examples by length, and divide them into groups within the limits of a batch."""
    groups: list[list[Example]] = []
    room = 0
    for example in sorted(examples, key=_padded_sizes, reverse=True):
        if not room:
            groups.append([])
            room = min(
                settings.batch_pairs, max(settings.batch_pieces // _padded_sizes(example)[0], 1)
            )
        groups[-1].append(example)
        room -= 1
    return groups


def _padded_sizes(example: Example) -> tuple[int, int, int]:
    """Return the padded widths of the longer side, of the source and of the target."""
    source_width = _padded_width(len(example.source))
    target_width = _padded_width(len(example.target) - 1)
    return max(source_width, target_width), source_width, target_width


def _padded_width(length: int) -> int:
    """Round a length up to one of a few widths.

    On a CPU, PyTorch compiles its matrix products again for each new shape.
    """
    if length <= 32:
        step = 4
    elif length <= 80:
        step = 8
    else:
        step = 24
    return (length + step - 1) // step * step
