"""Examples of like length, padded into tensors."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from baat.translation.neural.examples import UNLINKED, Example
from baat.translation.neural.settings import Settings
from baat.translation.neural.subwords import PAD


class Batch(NamedTuple):
    source: Tensor
    target: Tensor
    source_words: Tensor
    links: Tensor

    @classmethod
    def of(cls, examples: Sequence[Example], device: torch.device) -> "Batch":
        source, target, source_words, links = zip(*examples, strict=True)
        across, down = _width(max(map(len, source))), _width(max(map(len, target)) - 1)
        return cls(
            padded(source, across).to(device),
            padded(target, down + 1).to(device),
            padded(source_words, across, UNLINKED - 1).to(device),
            padded(links, down, UNLINKED).to(device),
        )


def padded(rows: Sequence[Sequence[int]], width: int, filler: int = PAD) -> Tensor:
    table = np.full((len(rows), width), filler, np.int64)
    for line, row in zip(table, rows, strict=True):
        line[: len(row)] = row
    return torch.from_numpy(table)


def grouped(examples: Iterable[Example], settings: Settings) -> list[list[Example]]:
    groups: list[list[Example]] = []
    room = 0
    for example in sorted(examples, key=_size, reverse=True):
        if not room:
            groups.append([])
            room = min(settings.batch_pairs, max(settings.batch_pieces // _size(example)[0], 1))
        groups[-1].append(example)
        room -= 1
    return groups


def _size(example: Example) -> tuple[int, int, int]:
    across, down = _width(len(example.source)), _width(len(example.target) - 1)
    return max(across, down), across, down


def _width(length: int) -> int:
    """One of a few widths, as the CPU compiles its matrix products anew for each shape."""
    step = 4 if length <= 32 else 8 if length <= 80 else 24
    return -(-length // step) * step
