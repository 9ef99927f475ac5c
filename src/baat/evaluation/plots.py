"""Learning curves and other lines, with their confidence bands, as SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle

import numpy as np

from baat.reporting.svg import (
    BOTTOM,
    COLOURS,
    INK,
    LEFT,
    RIGHT,
    ROW,
    TOP,
    linear_ticks,
    log_ticks,
    svg_element,
    text_element,
)

_MARKS = (
    "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
    "m-3-3h6v6h-6z",
    "m0-4.5l4.2 7.5h-8.4z",
    "m0-4.5l4.5 4.5l-4.5 4.5l-4.5-4.5z",
    "m0 4.5l4.2-7.5h-8.4z",
)
_DASHES = ("none", "6 4", "2 3", "9 3 2 3")


@dataclass(frozen=True)
class Line:
    name: str
    x: Sequence[float]
    y: Sequence[float]
    band: Sequence[tuple[float, float]] = ()
    """The low and the high end at each point."""
    group: str = ""
    """Lines of one group share a colour and differ in their dashes."""


def line_plot(
    lines: Sequence[Line], *, title: str, x_label: str, y_label: str, log_x: bool = False
) -> str:
    """An ``<svg>`` element that can stand in a page or be a file of its own."""
    xs = [x for line in lines for x in line.x]
    ys = [y for line in lines for y in (*line.y, *np.ravel(line.band))]
    if not lines or not all(len(line.x) for line in lines) or (log_x and min(xs) <= 0):
        raise ValueError("each line needs a point, and a log scale needs x above 0")
    x_ticks = log_ticks(min(xs), max(xs)) if log_x else linear_ticks(min(xs), max(xs))
    y_ticks, scale = linear_ticks(min(ys), max(ys)), math.log if log_x else float
    ends = [scale(end([*xs, *x_ticks])) for end in (min, max)]

    def across(x: float) -> float:
        return float(np.interp(scale(x), ends, [LEFT + 10, RIGHT - 10]))

    def down(y: float) -> float:
        return float(np.interp(y, [y_ticks[0], y_ticks[-1]], [BOTTOM, TOP]))

    def places(x: Sequence[float], y: Sequence[float]) -> list[str]:
        return [f"{across(a):.1f} {down(b):.1f}" for a, b in zip(x, y, strict=True)]

    grid = "".join(f"M{LEFT} {down(y):.1f}H{RIGHT}" for y in y_ticks)
    grid += "".join(f"M{across(x):.1f} {BOTTOM}v5" for x in x_ticks)
    parts = [
        f'<path d="{grid}" stroke="{INK}" stroke-opacity=".3"/>',
        *(text_element(f"{y:,.10g}", LEFT - 8, down(y) + 4, 'text-anchor="end"') for y in y_ticks),
        *(text_element(f"{x:,.10g}", across(x), BOTTOM + 20) for x in x_ticks),
        text_element(x_label, (LEFT + RIGHT) / 2, BOTTOM + 42),
        text_element(
            y_label, -(TOP + BOTTOM) / 2, 15, 'text-anchor="middle" transform="rotate(-90)"'
        ),
    ]
    ranked = sorted(range(len(lines)), key=lambda number: -lines[number].y[-1])
    for number, (line, (colour, mark, dash)) in enumerate(zip(lines, _styles(lines), strict=True)):
        if len(line.band):
            low, high = (places(line.x, edge) for edge in zip(*line.band, strict=True))
            outline = "L".join(low + high[::-1])
            parts.append(f'<path d="M{outline}z" fill="{colour}" fill-opacity=".13"/>')
        points, row = places(line.x, line.y), TOP + 6 + ROW * ranked.index(number)
        marks = "".join(f"M{place}{mark}" for place in [*points, f"{RIGHT + 32} {row}"])
        parts += [
            f'<path d="M{"L".join(points)}M{RIGHT + 16} {row}h32" fill="none" stroke="{colour}" '
            f'stroke-width="2" stroke-linejoin="round" stroke-dasharray="{dash}"/>',
            f'<path d="{marks}" fill="{colour}"/>',
            text_element(line.name, RIGHT + 56, row + 4, ""),
        ]
    width = RIGHT + 64 + 8 * max(len(line.name) for line in lines)
    return svg_element(title, parts, width, max(BOTTOM + 52, TOP + ROW * len(lines)))


def _styles(lines: Sequence[Line]) -> list[tuple[str, str, str]]:
    groups = [line.group or line.name for line in lines]
    looks = dict(zip(dict.fromkeys(groups), zip(cycle(COLOURS), cycle(_MARKS)), strict=False))
    dashes = {group: cycle(_DASHES) for group in groups}
    return [(*looks[group], next(dashes[group])) for group in groups]
