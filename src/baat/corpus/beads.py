"""Beads, the units of a sentence alignment (Brown, Lai and Mercer 1991)."""

from dataclasses import dataclass, field

CONFIDENT = 0.9
"""Above this confidence, a bead seldom needs checking."""


@dataclass(frozen=True)
class Bead:
    """Some sentences of a text, and the sentences of its translation that say the same thing.

    Sentences are numbered from 0. For a sentence with no translation, one side is empty.
    """

    source: tuple[int, ...]
    target: tuple[int, ...]
    confidence: float = field(default=1.0, compare=False)
    """The probability that exactly these sentences belong together."""

    @property
    def sides(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        return self.source, self.target

    @property
    def paired(self) -> bool:
        """Whether the bead has sentences in both languages."""
        return bool(self.source and self.target)
