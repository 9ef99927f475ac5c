"""`baat batch` on the target Bibles: time, room, and what the second stage adds."""

import csv
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from benchmarks.bootstrap import bible
from benchmarks.common import BAAT, command, table, with_mean

WORKERS, MANY = 2, 1000


def run(data: Path, languages: Sequence[str] = ()) -> str:
    with tempfile.TemporaryDirectory() as name:
        bibles, made = data / "bibles", Path(name, "made")
        if languages:
            (bibles := Path(name, "bibles")).mkdir()
            for language in languages:
                shutil.copy(bible(data, language), bibles)
        options = ["-o", made, "--gold", data / "gold" / "masakhapos", "--threads", WORKERS]
        whole, resumed = (command(*BAAT, "batch", bibles, *options) for _ in range(2))
        rows = list(csv.DictReader((made / "report.csv").read_text("utf-8-sig").splitlines()))
        room = sum(path.stat().st_size for path in made.rglob("*") if path.is_file()) / 1e6

    count, each = len(rows), [float(row["CPU seconds"]) for row in rows]
    costs = [
        [f"{count} Bibles, {WORKERS} workers", whole.wall, whole.cpu, room],
        ["One language, on average", whole.wall / count, whole.cpu / count, room / count],
        ["Resuming when all is done", resumed.wall, resumed.cpu, ""],
    ]
    scored = [row for row in rows if row["accuracy"]]
    stages = {
        "First stage": [row["stage 1 accuracy"] or row["accuracy"] for row in scored],
        "With neighbours": [row["accuracy"] for row in scored],
    }
    accuracy = [with_mean(name, [100 * float(x) for x in it]) for name, it in stages.items()]
    return "\n".join(
        [
            table(["`baat batch`", "Seconds", "CPU s", "MB on disk"], costs),
            f"A language's jobs take {min(each):.0f} to {max(each):.0f} CPU seconds "
            f"(mean {fmean(each):.0f}), and the largest process has {whole.megabytes:.0f} MB. "
            f"At this rate {MANY:,} languages would take {whole.cpu / count * MANY / 3600:.1f} CPU "
            f"hours, {whole.wall / count * MANY / 3600:.1f} hours with {WORKERS} workers, and "
            f"{room / count * MANY / 1000:.1f} GB.\n",
            table(["MasakhaPOS", *(row["language"] for row in scored), "mean"], accuracy),
        ]
    )
