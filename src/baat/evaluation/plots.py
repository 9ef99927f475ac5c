"""Learning curves and other lines, with their confidence bands, as SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import NamedTuple

import numpy as np

from baat.reporting.svg import (
    BOTTOM,
    CHARACTER_WIDTH,
    COLOURS,
    LEFT,
    RIGHT,
    ROW_HEIGHT,
    TEXT_COLOUR,
    TOP,
    linear_ticks,
    log_ticks,
    svg_element,
    text_element,
)

_MARKERS = (
    "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
    "m-3-3h6v6h-6z",
    "m0-4.5l4.2 7.5h-8.4z",
    "m0-4.5l4.5 4.5l-4.5 4.5l-4.5-4.5z",
    "m0 4.5l4.2-7.5h-8.4z",
)
"""SVG paths for a circle, a square, a triangle, a diamond and an inverted triangle."""
_DASHES = ("none", "6 4", "2 3", "9 3 2 3")


@dataclass(frozen=True)
class Line:
    """One line of a plot, with the coordinates of its points."""

    name: str
    x: Sequence[float]
    y: Sequence[float]
    band: Sequence[tuple[float, float]] = ()
    """The low and the high end of the confidence interval at each point."""
    group: str = ""
    """Lines of one group share a colour and differ in their dashes."""


def line_plot(
    lines: Sequence[Line], *, title: str, x_label: str, y_label: str, log_x: bool = False
) -> str:
    """A line plot with a legend, as an ``<svg>`` element for a page or for a file of its own."""
    axes = _Axes(lines, log_x)
    parts = axes.draw(x_label, y_label)
    # The legend lists the lines from top to bottom, in the order in which they end.
    legend_order = sorted(range(len(lines)), key=lambda index: -lines[index].y[-1])
    for index, (line, style) in enumerate(zip(lines, _styles(lines), strict=True)):
        legend_y = TOP + 6 + ROW_HEIGHT * legend_order.index(index)
        parts += _draw_line(line, style, axes, legend_y)
    width = RIGHT + 64 + CHARACTER_WIDTH * max(len(line.name) for line in lines)
    return svg_element(title, parts, width, max(BOTTOM + 52, TOP + ROW_HEIGHT * len(lines)))


class _Style(NamedTuple):
    colour: str
    marker: str
    dashes: str


class _Axes:
    """Axes that enclose all the lines, and the conversion from values to pixels."""

    def __init__(self, lines: Sequence[Line], log_x: bool) -> None:
        xs = [x for line in lines for x in line.x]
        ys = [y for line in lines for y in (*line.y, *np.ravel(line.band))]
        if not lines or not all(len(line.x) for line in lines) or (log_x and min(xs) <= 0):
            raise ValueError("each line needs a point, and a log scale needs x above 0")
        self.x_ticks = log_ticks(min(xs), max(xs)) if log_x else linear_ticks(min(xs), max(xs))
        self.y_ticks = linear_ticks(min(ys), max(ys))
        self.x_scale = math.log if log_x else float
        scaled_xs = [self.x_scale(x) for x in xs + self.x_ticks]
        self.x_range = [min(scaled_xs), max(scaled_xs)]

    def x_pixel(self, x: float) -> float:
        return float(np.interp(self.x_scale(x), self.x_range, [LEFT + 10, RIGHT - 10]))

    def y_pixel(self, y: float) -> float:
        return float(np.interp(y, [self.y_ticks[0], self.y_ticks[-1]], [BOTTOM, TOP]))

    def points(self, xs: Sequence[float], ys: Sequence[float]) -> list[str]:
        """The coordinates of each point, as they are written in an SVG path."""
        return [f"{self.x_pixel(x):.1f} {self.y_pixel(y):.1f}" for x, y in zip(xs, ys, strict=True)]

    def draw(self, x_label: str, y_label: str) -> list[str]:
        """The SVG elements of the grid, the ticks and the labels."""
        grid = "".join(f"M{LEFT} {self.y_pixel(y):.1f}H{RIGHT}" for y in self.y_ticks)
        grid += "".join(f"M{self.x_pixel(x):.1f} {BOTTOM}v5" for x in self.x_ticks)
        parts = [f'<path d="{grid}" stroke="{TEXT_COLOUR}" stroke-opacity=".3"/>']
        for y in self.y_ticks:
            baseline = self.y_pixel(y) + 4
            parts.append(text_element(f"{y:,.10g}", LEFT - 8, baseline, 'text-anchor="end"'))
        for x in self.x_ticks:
            parts.append(text_element(f"{x:,.10g}", self.x_pixel(x), BOTTOM + 20))
        parts.append(text_element(x_label, (LEFT + RIGHT) / 2, BOTTOM + 42))
        rotated = 'text-anchor="middle" transform="rotate(-90)"'
        parts.append(text_element(y_label, -(TOP + BOTTOM) / 2, 15, rotated))
        return parts


def _draw_line(line: Line, style: _Style, axes: _Axes, legend_y: int) -> list[str]:
    """The SVG elements of one line: its band, its path, its markers and its entry in the legend."""
    parts = []
    if len(line.band):
        lower_edge = axes.points(line.x, [low for low, _ in line.band])
        upper_edge = axes.points(line.x, [high for _, high in line.band])
        outline = "L".join(lower_edge + upper_edge[::-1])
        parts.append(f'<path d="M{outline}z" fill="{style.colour}" fill-opacity=".13"/>')
    points = axes.points(line.x, line.y)
    path = f"M{'L'.join(points)}M{RIGHT + 16} {legend_y}h32"
    markers = "".join(f"M{point}{style.marker}" for point in [*points, f"{RIGHT + 32} {legend_y}"])
    return [
        *parts,
        f'<path d="{path}" fill="none" stroke="{style.colour}" '
        f'stroke-width="2" stroke-linejoin="round" stroke-dasharray="{style.dashes}"/>',
        f'<path d="{markers}" fill="{style.colour}"/>',
        text_element(line.name, RIGHT + 56, legend_y + 4, ""),
    ]


def _styles(lines: Sequence[Line]) -> list[_Style]:
    """Each group of lines gets a colour and a marker. Within a group, the dashes differ."""
    groups = [line.group or line.name for line in lines]
    colours = dict(zip(dict.fromkeys(groups), cycle(COLOURS), strict=False))
    markers = dict(zip(dict.fromkeys(groups), cycle(_MARKERS), strict=False))
    dashes = {group: cycle(_DASHES) for group in groups}
    return [_Style(colours[group], markers[group], next(dashes[group])) for group in groups]
