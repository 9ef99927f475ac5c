"""Plots for any report: values with intervals, bar charts and maps of words."""

from collections.abc import Mapping, Sequence
from html import escape
from itertools import cycle

import numpy as np

from baat.reporting.svg import (
    COLOURS,
    INK,
    LEFT,
    RIGHT,
    ROW,
    TOP,
    linear_ticks,
    svg_element,
    text_element,
)


def interval_plot(rows: Mapping[str, Sequence[float]], *, title: str) -> str:
    """For each name, highest first, a dot at its value and a bar: ``(value, low, high)``."""
    ticks = linear_ticks(min(map(min, rows.values())), max(map(max, rows.values())))
    left, bottom = 24 + 8 * max(map(len, rows)), TOP + 24 * len(rows)

    def across(x: float) -> float:
        return round(float(np.interp(x, [ticks[0], ticks[-1]], [left, left + RIGHT])), 1)

    grid = "".join(f"M{across(x)} {TOP}V{bottom}" for x in ticks)
    parts = [f'<path d="{grid}" stroke="{INK}" stroke-opacity=".3"/>']
    parts += [text_element(f"{x:,.10g}", across(x), bottom + 18) for x in ticks]
    for number, name in enumerate(sorted(rows, key=lambda name: -rows[name][0])):
        (value, low, high), y = map(across, rows[name]), TOP + 12 + 24 * number
        parts += [
            text_element(name, left - 14, y + 4, 'text-anchor="end"'),
            f'<path d="M{low} {y}H{high}" stroke="{COLOURS[0]}" stroke-width="2"/>',
            f'<circle cx="{value}" cy="{y}" r="4.5" fill="{COLOURS[0]}"/>',
        ]
    return svg_element(title, parts, left + RIGHT + 24, bottom + 26)


def bar_chart(groups: Mapping[str, Mapping[str, float]], *, title: str) -> str:
    """For each group, such as a domain, a bar from zero for each series, such as a language.

    Every bar has its series and value beside it, so that colour is never the only cue.
    """
    series = dict.fromkeys(name for bars in groups.values() for name in bars)
    colours = dict(zip(series, cycle(COLOURS), strict=False))
    largest = max((value for bars in groups.values() for value in bars.values()), default=0) or 1
    left, y, parts = 16 + 8 * max(map(len, groups), default=0), TOP, []
    for group, bars in groups.items():
        parts.append(
            text_element(group, left - 10, y + ROW * len(bars) / 2 + 3, 'text-anchor="end"')
        )
        for name, value in bars.items():
            width = max(0, value) / largest * (RIGHT - LEFT)
            figure = f"{value:,.0f}" if value == int(value) else f"{value:,.1f}"
            parts += [
                f'<path d="M{left} {y}h{width:.1f}v{ROW - 3}H{left}z" fill="{colours[name]}"/>',
                text_element(f"{figure} {name}".strip(), left + width + 6, y + ROW - 6, ""),
            ]
            y += ROW
        y += ROW // 2
    parts.append(f'<path d="M{left} {TOP - 4}V{y - 8}" stroke="{INK}"/>')
    return svg_element(title, parts, left + RIGHT + 32 + 8 * max(map(len, series), default=0), y)


def word_map(places: Mapping[str, tuple[float, float]], *, title: str) -> str:
    """A dot for each word, named where there is room. Earlier words are named first."""
    width, height = 960, 680
    points = np.array(list(places.values()))
    points = (points - points.min(axis=0)) / (np.ptp(points, axis=0) + 1e-9)
    points = points * [width - 180, height - TOP - 40] + [90, TOP + 20]
    parts, taken = [], [(x, y, 3.0) for x, y in points.tolist()]
    for word, (x, y) in zip(places, points.tolist(), strict=True):
        dot = f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3" fill="{COLOURS[0]}">'
        parts.append(f"{dot}<title>{escape(word)}</title></circle>")
        half = 3.8 * len(word)
        for a, b in (x + half + 5, y), (x - half - 5, y), (x, y - 12), (x, y + 12):
            if not any(abs(a - c) < half + other and abs(b - d) < 11 for c, d, other in taken):
                taken.append((a, b, half))
                parts.append(text_element(word, a, b + 4))
                break
    return svg_element(title, parts, width, height)
