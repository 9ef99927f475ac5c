"""The word aligner: two HMMs, one for each direction, trained to agree (Liang et al. 2006)."""

from dataclasses import dataclass

import numpy as np
from numpy import float32

from baat.alignment.grid import Grid
from baat.alignment.lexicon import likeness, refine
from baat.alignment.links import Links
from baat.alignment.order import REACH, along_chain, near_diagonal
from baat.alignment.side import Side, View
from baat.kernels import Array

FLOOR = 0.03
P = dict(
    tension=5,
    t_freq=0.9,
    t_ht=0.3,
    t_th=0.3,
    t_tt=0.2,
    t_hh=0.7,
    t_ww=0.5,
    d_ht=3,
    d_th=3,
    d_tt=3,
    d_hh=2,
    d_ww=2,
    d_freq=3,
    null=0.3,
    nulld=3,
    like=100,
    likep=4,
    like0=0.4,
    flat=0.1,
    kinds=30,
    kd=30,
    couple=0.01,
    couplef=0.05,
    power=1,
    fnull=0.3,
    floor2=0.0005,
    pw=1,
    geo=0.5,
    prev=0,
)


@dataclass(frozen=True)
class Effort:
    opening: tuple[int, ...]
    chains: int
    floor: float


EFFORTS = {"quick": Effort((1, 1), 3, 0.04), "full": Effort((1, 6, 6), 6, 0.005)}
VIEWS = [("head", "head", "hh"), ("word", "word", "ww")]


class _Direction:
    def __init__(self, side: Side) -> None:
        self.words = words = side.views["word"]
        rank = np.argsort(np.argsort(-words.sizes, kind="stable"))
        k = int(P["kinds"])
        self.kinds = np.minimum(rank, k)[words.classes]
        if P["prev"]:
            self.kinds = np.roll(self.kinds, 1)
        self.distance = np.abs(REACH - np.arange(2 * REACH) - 1)
        self.learn(np.tile(1 / (1 + self.distance) ** 2, (k + 1, 1)))
        self.unlinked = np.full(len(self.kinds), 0.5, float32)

    def learn(self, counts):
        shared = counts.sum(0) + 1 / (1 + self.distance) ** 2
        counts = counts + P["kd"] * shared / shared.sum()
        self.jumps = (counts / counts.sum(1, keepdims=True) + P["flat"] / 30).astype(float32)

    def run(self, grid, scores, null, threads):
        posteriors, counts = along_chain(
            scores, grid, self.unlinked * float32(null), self.kinds, self.jumps, threads
        )
        self.learn(counts)
        return posteriors

    def observe(self, grid, links):
        linked = np.add.reduceat(np.append(links, float32(0)), grid.starts[:-1]) * (
            np.diff(grid.starts) > 0
        )
        unlinked = np.maximum(1 - linked, 0)
        w = self.words
        self.unlinked = (
            (np.bincount(w.classes, unlinked) + P["nulld"] * 0.3) / (w.sizes + P["nulld"])
        ).astype(float32)[w.classes]


def align(source: Side, target: Side, *, effort: str = "full", threads: int | None = None) -> Links:
    """Link the words of each sentence of ``source`` to those of the same sentence of ``target``."""
    if len(source) != len(target):
        raise ValueError(f"the sides have {len(source)} and {len(target)} sentences")
    plan = EFFORTS[effort]
    grid = Grid.full(source.offsets, target.offsets)
    if not len(grid):
        return Links(*grid.tokens(), np.zeros(0, float32), source.offsets, target.offsets)
    alike = likeness(grid, source, target)
    bonus = (
        1
        + P["like"]
        * np.maximum(0, (np.arange(101) / 100 - P["like0"]) / (1 - P["like0"])) ** (P["likep"] / 2)
    ).astype(float32)
    spelled = source.spellings is not None and target.spellings is not None

    def score(depth: int) -> Array:
        scores = np.ones(len(grid), float32)
        views = [
            ("frequency", "frequency", "freq"),
            ("tail", "tail", "tt"),
            ("tail", "head", "th"),
            ("head", "tail", "ht"),
            *VIEWS,
        ]
        for a, b, n in views if depth > 1 else VIEWS[:1]:
            if a in source.views and b in target.views:
                refine(
                    scores,
                    links,
                    grid,
                    source.views[a],
                    target.views[b],
                    min(0.99, P["t_" + n]),
                    P["d_" + n],
                    threads,
                )
        if P["pw"] != 1:
            scores **= float32(P["pw"])
        if spelled:
            scores *= bonus[alike]
        return scores

    links = bonus[alike] if spelled else np.ones(len(grid), float32)
    near_diagonal(links, grid, P["tension"], 0, links, threads)
    links *= float32(len(source.words) * 0.5 / links.sum())
    for depth in plan.opening:
        kept = near_diagonal(score(depth), grid, P["tension"], plan.floor, links, threads)
        grid, (links, alike) = grid.keep(kept, links, alike)
    forward, backward = _Direction(source), _Direction(target)
    down = None
    for turn in range(plan.chains):
        last = turn == plan.chains - 1
        scores = score(6)
        null = P["fnull" if last else "null"]
        c = float32(P["couplef" if last else "couple"])
        flipped, cells = grid.transposed()
        across = forward.run(
            grid, scores if down is None else scores * (1 + c * down), null, threads
        )
        d = backward.run(flipped, (scores * (1 + c * across))[cells], null, threads)
        down = np.empty_like(d)
        down[cells] = d
        links = across * down
        if last:
            break
        if P["power"] != 1:
            links **= float32(P["power"])
        forward.observe(grid, links)
        backward.observe(flipped, links[cells])
        grid, (links, alike, down) = grid.keep(across + down >= P["floor2"], links, alike, down)
    confidence = np.minimum(P["geo"] * np.sqrt(links) + (1 - P["geo"]) * (across + down) / 2, 1)
    grid, (confidence,) = grid.keep(confidence >= FLOOR, confidence)
    return Links(*grid.tokens(), confidence, source.offsets, target.offsets)
