"""Scoring a sentence alignment against gold beads."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass

from baat.corpus.beads import CONFIDENT, Bead
from baat.reporting import Report, Result, Text


@dataclass(frozen=True, repr=False)
class BeadScore(Result):
    """Strict: a bead is right only if the gold has exactly it. One-sided beads do not count."""

    gold: int
    found: int
    right: int
    confident: int
    """Beads found with a confidence above ``CONFIDENT``."""
    confident_right: int

    @property
    def precision(self) -> float:
        return self.right / max(self.found, 1)

    @property
    def recall(self) -> float:
        return self.right / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.found + self.gold, 1)

    @property
    def confident_precision(self) -> float:
        return self.confident_right / max(self.confident, 1)

    def __repr__(self) -> str:
        return f"<BeadScore on {self.gold:,} gold beads: F1 {self.f1:.3f}>"

    def report(self) -> Report:
        shares = ("precision", "recall", "f1", "confident_precision")
        figures = {name: getattr(self, name) for name in shares} | asdict(self)
        summary = Text(
            f"Strict F1 {self.f1:.3f} (precision {self.precision:.3f}, recall {self.recall:.3f}) "
            f"on {self.gold:,} gold beads with both sides\n"
            f"Right among the {self.confident:,} beads with confidence above {CONFIDENT}: "
            f"{self.confident_right:,} ({self.confident_precision:.1%})"
        )
        rows = [list(figures), list(figures.values())]
        return Report("Sentence alignment score", [summary], figures, rows)


def score_beads(documents: Iterable[tuple[Sequence[Bead], Sequence[Bead]]]) -> BeadScore:
    """From the beads found and the gold beads of each pair of documents, pooled."""
    expected = 0
    verdicts: list[tuple[bool, float]] = []
    for found, gold in documents:
        truth = {
            Bead(tuple(sorted(it.source)), tuple(sorted(it.target))) for it in gold if it.paired
        }
        expected += len(truth)
        verdicts += [(bead in truth, bead.confidence) for bead in found if bead.paired]
    sure = [right for right, confidence in verdicts if confidence > CONFIDENT]
    return BeadScore(expected, len(verdicts), sum(it for it, _ in verdicts), len(sure), sum(sure))
