"""Word alignment: error rate and CPU time beside eflomal's."""

import re
import tempfile
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from statistics import mean

from benchmarks.common import cpu_seconds, table

Pairs = set[tuple[int, int]]
Aligner = Callable[[list[str], list[str]], list[Pairs]]


def read_rows(path: Path) -> list[list[str]]:
    lines = path.read_text(encoding="utf-8").split("\n") if path.exists() else []
    return [line.split("\t") for line in lines if line]


def parse(line: str, marks: str = "-") -> Pairs:
    return {(int(i), int(j)) for i, j in re.findall(rf"(\d+)[{marks}](\d+)", line)}


def error_rate(found: list[Pairs], gold: list[str]) -> float:
    """AER in percent (Och and Ney 2003), over as many sentences as ``gold`` has."""
    right = total = 0
    for links, line in zip(found, gold, strict=False):
        sure, possible = parse(line), parse(line, "-?")
        right += len(links & sure) + len(links & possible)
        total += len(links) + len(sure)
    return 100 * (1 - right / total)


def grow_diag_final_and(forward: Pairs, backward: Pairs) -> Pairs:
    links = forward & backward
    sources, targets = {i for i, _ in links}, {j for _, j in links}

    def add(i: int, j: int) -> None:
        links.add((i, j))
        sources.add(i)
        targets.add(j)

    size = -1
    while size != len(links):
        size = len(links)
        for i, j in sorted((forward | backward) - links):
            near = any((i + di, j + dj) in links for di in (-1, 0, 1) for dj in (-1, 0, 1))
            if near and (i not in sources or j not in targets):
                add(i, j)
    for i, j in [*sorted(forward), *sorted(backward)]:
        if i not in sources and j not in targets:
            add(i, j)
    return links


def with_eflomal(source: list[str], target: list[str], prefix: int = 0) -> list[Pairs]:
    from eflomal import Aligner as Eflomal

    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("forward", "backward")]
        aligner = Eflomal(source_prefix_len=prefix, target_prefix_len=prefix)
        aligner.align(source, target, *map(str, paths))
        both = [map(parse, path.read_text(encoding="ascii").splitlines()) for path in paths]
    return list(map(grow_diag_final_and, *both))


def with_baat(
    source: list[str], target: list[str], effort: str, anonymous: bool = False
) -> list[Pairs]:
    from baat.alignment import Side, align
    from baat.corpus import Corpus
    from baat.text import Tokeniser

    spaces = Tokeniser(pretokenized=True)
    sides = [Side.of(Corpus.from_lines(lines, spaces)) for lines in (source, target)]
    if anonymous:  # As in the source pack.
        sides[0] = Side(sides[0].words, sides[0].offsets, sides[0].heads)
    return list(map(parse, align(*sides, effort=effort).final().pharaoh()))


def measure(aligner: Aligner, folder: Path) -> tuple[float, float]:
    """AER on a set's gold file and CPU seconds, aligning all the set's text together."""
    gold = read_rows(folder / "gold.tsv")
    rows = gold + read_rows(folder / "dev.tsv") + read_rows(folder / "train.tsv")
    start = cpu_seconds()
    found = aligner([row[0] for row in rows], [row[1] for row in rows])
    seconds = cpu_seconds() - start
    return error_rate(found, [row[2] for row in gold]), seconds


def run(data: Path) -> str:
    aligners: dict[str, Aligner] = {
        "baat": partial(with_baat, effort="full"),
        "baat, quick": partial(with_baat, effort="quick"),
        "baat, quick, no source spellings": partial(with_baat, effort="quick", anonymous=True),
    }
    aligners["baat"](["compile first"], ["compile first"])
    if find_spec("eflomal"):
        aligners["eflomal, grow-diag-final-and"] = with_eflomal
        aligners["the same, on 4-letter stems"] = partial(with_eflomal, prefix=4)
    folders = sorted(path.parent for path in data.glob("wordalign/*/gold.tsv"))
    results = {name: [measure(a, folder) for folder in folders] for name, a in aligners.items()}
    tables = []
    for column, (title, summary, summarise, digits) in enumerate(
        [("Alignment error rate, %", "mean", mean, 1), ("CPU seconds", "total", sum, 2)]
    ):
        rows = []
        for name, measures in results.items():
            figures = [pair[column] for pair in measures]
            rows.append([name, *figures, summarise(figures)])
        tables.append(table([title, *(folder.name for folder in folders), summary], rows, digits))
    return "\n".join(tables)
