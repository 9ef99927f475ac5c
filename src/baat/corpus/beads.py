"""A bead: the sentences of a text and of its translation that say the same thing."""

from dataclasses import dataclass, field

CONFIDENT = 0.9
"""Above this confidence, a bead seldom needs checking."""


@dataclass(frozen=True)
class Bead:
    """Sentences are numbered from 0. A sentence with no translation has one side empty."""

    source: tuple[int, ...]
    target: tuple[int, ...]
    confidence: float = field(default=1.0, compare=False)
    """The probability that exactly these sentences belong together."""

    @property
    def sides(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        return self.source, self.target

    @property
    def paired(self) -> bool:
        return bool(self.source and self.target)
