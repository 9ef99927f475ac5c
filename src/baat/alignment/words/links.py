"""Links between the words of a parallel text."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

THRESHOLD = 0.35
"""The confidence that a link needs by default."""


@dataclass(frozen=True, eq=False)
class Links:
    """Word links: link ``n`` joins the tokens ``source[n]`` and ``target[n]``.

    Tokens are counted through the whole corpus, and the two arrays of offsets give the first token
    of each sentence. The links are sorted by source token and then by target token.
    """

    source: NDArray[np.int64]
    target: NDArray[np.int64]
    confidence: NDArray[np.float32]
    source_offsets: NDArray[np.int64]
    target_offsets: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.source)

    def final(self, threshold: float = THRESHOLD) -> "Links":
        """Return the links whose confidence is at least ``threshold``."""
        confident = self.confidence >= threshold
        source = self.source[confident]
        target = self.target[confident]
        confidence = self.confidence[confident]
        return replace(self, source=source, target=target, confidence=confidence)

    def pharaoh(self, *, confidence: bool = False) -> Iterator[str]:
        """Yield each sentence's links in Pharaoh format: ``0-0 1-2``, or ``0-0:0.98 1-2:0.71``."""
        template = "{}-{}:{:.2f}" if confidence else "{}-{}"
        bounds = np.searchsorted(self.source, self.source_offsets).tolist()
        for sentence, (start, stop) in enumerate(pairwise(bounds)):
            source = (self.source[start:stop] - self.source_offsets[sentence]).tolist()
            target = (self.target[start:stop] - self.target_offsets[sentence]).tolist()
            yield " ".join(
                map(template.format, source, target, self.confidence[start:stop].tolist())
            )
