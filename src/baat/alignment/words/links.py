"""Links between the words of a parallel text."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

THRESHOLD = 0.35


@dataclass(frozen=True, eq=False)
class Links:
    """Pairs of corpus-wide token indices, sorted by source and then target."""

    source: NDArray[np.int64]
    target: NDArray[np.int64]
    confidence: NDArray[np.float32]
    source_offsets: NDArray[np.int64]
    target_offsets: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.source)

    def final(self, threshold: float = THRESHOLD) -> "Links":
        """The links whose confidence reaches ``threshold``."""
        kept = self.confidence >= threshold
        source, target, confidence = self.source[kept], self.target[kept], self.confidence[kept]
        return replace(self, source=source, target=target, confidence=confidence)

    def pharaoh(self, *, confidence: bool = False) -> Iterator[str]:
        """A line such as ``0-0 1-2`` for each sentence, or ``0-0:0.98 1-2:0.71``."""
        form = "{}-{}:{:.2f}" if confidence else "{}-{}"
        bounds = np.searchsorted(self.source, self.source_offsets).tolist()
        for sentence, (start, stop) in enumerate(pairwise(bounds)):
            source = (self.source[start:stop] - self.source_offsets[sentence]).tolist()
            target = (self.target[start:stop] - self.target_offsets[sentence]).tolist()
            yield " ".join(map(form.format, source, target, self.confidence[start:stop].tolist()))
