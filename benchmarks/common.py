"""Timing, and tables in Markdown."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

EIGHT = ["wol", "swa", "zul", "hau", "ewe", "twi", "yor", "nya"]
"""The MasakhaPOS languages that also have a Bible."""
TWELVE = [*EIGHT, "bam", "bbj", "ibo", "pcm"]
BAAT = [sys.executable, "-m", "baat"]


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def masakhapos(data: Path, language: str, split: str) -> Path:
    return data / "gold" / "masakhapos" / language / f"{split}.txt"


def treebank(data: Path, name: str, split: str) -> Path:
    return next((data / "gold" / "ud").glob(f"{name}-ud-{split}.conllu*"))


def cpu_seconds() -> float:
    """Of this process and its finished children."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def timed(work: Callable[[], Any], repeats: int = 1) -> tuple[Any, float]:
    """The result, and the fewest CPU seconds that it took."""
    seconds = []
    for _ in range(repeats):
        start = cpu_seconds()
        result = work()
        seconds.append(cpu_seconds() - start)
    return result, min(seconds)


def command(*arguments: Any, repeats: int = 1) -> Cost:
    """The cost of a program's quickest run. Its output is dropped."""
    import psutil

    costs = []
    for _ in range(repeats):
        wall, cpu, peak = time.perf_counter(), cpu_seconds(), 0
        silent = subprocess.DEVNULL
        process = psutil.Popen(list(map(str, arguments)), stdout=silent, stderr=silent)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.003)
        if process.returncode:
            raise RuntimeError(f"failed: {arguments}")
        costs.append(Cost(time.perf_counter() - wall, cpu_seconds() - cpu, peak / 1e6))
    return min(costs)


def table(header: Sequence[str], rows: Iterable[Sequence[Any]], digits: int = 1) -> str:
    def cell(value: Any) -> str:
        if isinstance(value, float):
            return f"{value:,.{digits}f}"
        return f"{value:,}" if isinstance(value, int) else str(value)

    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(map(cell, line))} |\n" for line in lines)


def with_mean(name: str, figures: Sequence[float]) -> list[Any]:
    return [name, *figures, sum(figures) / len(figures)]
