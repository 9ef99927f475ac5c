"""Scoring a sentence alignment against gold beads."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass

from baat.corpus.beads import CONFIDENT, Bead
from baat.reporting import Report, Result, Text


@dataclass(frozen=True, repr=False)
class BeadScore(Result):
    """Strict precision, recall and F1: a bead is correct only if the gold has exactly that bead.

    Beads with an empty side are not counted.
    """

    gold: int
    """The number of gold beads."""
    found: int
    """The number of beads that the aligner predicted."""
    right: int
    """The number of predicted beads that are correct."""
    confident: int
    """The number of predicted beads whose confidence is above ``CONFIDENT``."""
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
        names = ("precision", "recall", "f1", "confident_precision")
        values = {name: getattr(self, name) for name in names} | asdict(self)
        summary = Text(
            f"Strict F1 {self.f1:.3f} (precision {self.precision:.3f}, recall {self.recall:.3f}) "
            f"on {self.gold:,} gold beads with both sides\n"
            f"Right among the {self.confident:,} beads with confidence above {CONFIDENT}: "
            f"{self.confident_right:,} ({self.confident_precision:.1%})"
        )
        rows = [list(values), list(values.values())]
        return Report("Sentence alignment score", [summary], values, rows)


def score_beads(documents: Iterable[tuple[Sequence[Bead], Sequence[Bead]]]) -> BeadScore:
    """Score the predicted beads of each document against its gold beads, and sum the counts."""
    gold_count = 0
    is_correct: list[bool] = []
    confident_is_correct: list[bool] = []
    for predicted, gold in documents:
        gold_beads = {
            Bead(tuple(sorted(bead.source)), tuple(sorted(bead.target)))
            for bead in gold
            if bead.paired
        }
        gold_count += len(gold_beads)
        paired = [bead for bead in predicted if bead.paired]
        is_correct += [bead in gold_beads for bead in paired]
        confident = [bead for bead in paired if bead.confidence > CONFIDENT]
        confident_is_correct += [bead in gold_beads for bead in confident]
    return BeadScore(
        gold=gold_count,
        found=len(is_correct),
        right=sum(is_correct),
        confident=len(confident_is_correct),
        confident_right=sum(confident_is_correct),
    )
