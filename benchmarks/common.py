"""Timing, and tables in Markdown."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

EIGHT = ["wol", "swa", "zul", "hau", "ewe", "twi", "yor", "nya"]
"""The MasakhaPOS languages that also have a Bible."""
TWELVE = [*EIGHT, "bam", "bbj", "ibo", "pcm"]
BAAT = [sys.executable, "-m", "baat"]

# A child's peak memory starts at its parent's, so a small process stands between.
_METER = """import os, subprocess, sys
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, used = os.wait4(child.pid, 0)
unit = 1 if sys.platform == "darwin" else 1024
print(used.ru_utime + used.ru_stime, used.ru_maxrss * unit / 1e6)
sys.exit(status != 0)"""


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


def command(*arguments: Any, repeats: int = 1, **options: Any) -> Cost:
    """The cost of a program's quickest run, with the memory of its largest process."""
    costs, metered = [], [sys.executable, "-S", "-c", _METER, *map(str, arguments)]
    for _ in range(repeats):
        start = time.perf_counter()
        done = subprocess.run(metered, capture_output=True, text=True, check=False, **options)
        if done.returncode:
            raise RuntimeError(f"{' '.join(metered[4:])} failed: {done.stderr}")
        costs.append(Cost(time.perf_counter() - start, *map(float, done.stdout.split())))
    return min(costs)


def apart(work: Callable[..., Any], *arguments: Any) -> Any:
    """Call it in a new process, as Django can be set up only once in each."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def table(header: Sequence[str], rows: Iterable[Sequence[Any]], digits: int = 1) -> str:
    def cell(value: Any) -> str:
        if isinstance(value, float):
            return f"{value:,.{digits}f}"
        return f"{value:,}" if isinstance(value, int) else str(value)

    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(map(cell, line))} |\n" for line in lines)


def with_mean(name: str, figures: Sequence[float]) -> list[Any]:
    return [name, *figures, sum(figures) / len(figures)]
