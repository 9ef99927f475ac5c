"""A score as tables."""

from collections.abc import Sequence

from baat.evaluation.score import Confusion, Score
from baat.reporting import Table, percent


def confusion_table(title: str, confusions: Sequence[Confusion], most: int = 10) -> Table:
    rows = [
        [it.predicted, it.gold, f"{it.words:,}", percent(it.error_ratio), percent(it.affected, 2)]
        for it in confusions[:most]
    ]
    return Table(title, ["tagged", "gold", "words", "error ratio", "tokens affected"], rows, 2)


def score_text(score: Score) -> str:
    low, high = map(percent, score.interval)
    lines = [
        f"Accuracy {percent(score.accuracy, 2)} on {score.words:,} words "
        f"(95% interval {low} to {high})",
        *(
            f"  {name} words: {percent(share.accuracy)} of {share.words:,}"
            for name, share in [("known", score.known), ("unknown", score.unknown)]
        ),
        *(f"  {name}: {percent(share, 2)}" for name, share in list(score.layers.items())[1:]),
    ]
    rows = [
        [tag, f"{it.words:,}", *map(percent, (it.precision, it.recall, it.f1))]
        for tag, it in score.tags.items()
    ]
    tables = [Table("By tag", ["tag", "words", "precision", "recall", "F1"], rows)]
    if score.confusions:
        tables.append(confusion_table("Commonest confusions", score.confusions))
    return "\n\n".join(["\n".join(lines), *(table.text() for table in tables), score.signature])
