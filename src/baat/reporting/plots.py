"""SVG plots for reports: values with confidence intervals, bar charts and maps of words."""

from collections.abc import Mapping, Sequence
from html import escape
from itertools import cycle

import numpy as np

from baat.reporting.svg import (
    CHARACTER_WIDTH,
    COLOURS,
    LEFT,
    RIGHT,
    ROW_HEIGHT,
    TEXT_COLOUR,
    TOP,
    linear_ticks,
    svg_element,
    text_element,
)


def interval_plot(rows: Mapping[str, Sequence[float]], *, title: str) -> str:
    """A dot plot with error bars. ``rows`` gives each name its ``(value, low, high)``.

    The name with the highest value is at the top.
    """
    lowest = min(min(row) for row in rows.values())
    highest = max(max(row) for row in rows.values())
    ticks = linear_ticks(lowest, highest)
    row_height = 24
    left = 24 + CHARACTER_WIDTH * max(map(len, rows))
    bottom = TOP + row_height * len(rows)

    def x_pixel(value: float) -> float:
        return round(float(np.interp(value, [ticks[0], ticks[-1]], [left, left + RIGHT])), 1)

    grid = "".join(f"M{x_pixel(tick)} {TOP}V{bottom}" for tick in ticks)
    parts = [f'<path d="{grid}" stroke="{TEXT_COLOUR}" stroke-opacity=".3"/>']
    parts += [text_element(f"{tick:,.10g}", x_pixel(tick), bottom + 18) for tick in ticks]
    for index, name in enumerate(sorted(rows, key=lambda name: -rows[name][0])):
        x, x_low, x_high = map(x_pixel, rows[name])
        y = TOP + row_height // 2 + row_height * index
        parts += [
            text_element(name, left - 14, y + 4, 'text-anchor="end"'),
            f'<path d="M{x_low} {y}H{x_high}" stroke="{COLOURS[0]}" stroke-width="2"/>',
            f'<circle cx="{x}" cy="{y}" r="4.5" fill="{COLOURS[0]}"/>',
        ]
    return svg_element(title, parts, left + RIGHT + 24, bottom + 26)


def bar_chart(groups: Mapping[str, Mapping[str, float]], *, title: str) -> str:
    """A grouped bar chart. ``groups`` gives each group, such as a domain, a value for each series.

    Every bar is labelled with its value and its series, so the chart can be read without colour.
    """
    series = dict.fromkeys(name for bars in groups.values() for name in bars)
    colours = dict(zip(series, cycle(COLOURS), strict=False))
    largest = max((value for bars in groups.values() for value in bars.values()), default=0) or 1
    left = 16 + CHARACTER_WIDTH * max(map(len, groups), default=0)
    y = TOP
    parts = []
    for group, bars in groups.items():
        parts.append(
            text_element(group, left - 10, y + ROW_HEIGHT * len(bars) / 2 + 3, 'text-anchor="end"')
        )
        for name, value in bars.items():
            bar_width = max(0, value) / largest * (RIGHT - LEFT)
            number = f"{value:,.0f}" if value == int(value) else f"{value:,.1f}"
            outline = f"M{left} {y}h{bar_width:.1f}v{ROW_HEIGHT - 3}H{left}z"
            label = f"{number} {name}".strip()
            parts.append(f'<path d="{outline}" fill="{colours[name]}"/>')
            parts.append(text_element(label, left + bar_width + 6, y + ROW_HEIGHT - 6, ""))
            y += ROW_HEIGHT
        y += ROW_HEIGHT // 2
    parts.append(f'<path d="M{left} {TOP - 4}V{y - 8}" stroke="{TEXT_COLOUR}"/>')
    label_width = 32 + CHARACTER_WIDTH * max(map(len, series), default=0)
    return svg_element(title, parts, left + RIGHT + label_width, y)


def word_map(positions: Mapping[str, tuple[float, float]], *, title: str) -> str:
    """A scatter plot of words. A dot gets a label if there is room; earlier words have priority."""
    width, height = 960, 680
    points = np.array(list(positions.values()))
    points = (points - points.min(axis=0)) / (np.ptp(points, axis=0) + 1e-9)
    points = points * [width - 180, height - TOP - 40] + [90, TOP + 20]
    occupied = [(x, y, 3.0) for x, y in points.tolist()]  # The centre and half of the width.

    def is_free(x: float, y: float, half_width: float) -> bool:
        return not any(
            abs(x - other_x) < half_width + other_half_width and abs(y - other_y) < 11
            for other_x, other_y, other_half_width in occupied
        )

    parts = []
    for word, (x, y) in zip(positions, points.tolist(), strict=True):
        dot = f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3" fill="{COLOURS[0]}">'
        parts.append(f"{dot}<title>{escape(word)}</title></circle>")
        half_width = 3.8 * len(word)
        # Try the label to the right of the dot, to its left, above it and below it.
        candidates = [(x + half_width + 5, y), (x - half_width - 5, y), (x, y - 12), (x, y + 12)]
        for label_x, label_y in candidates:
            if is_free(label_x, label_y, half_width):
                occupied.append((label_x, label_y, half_width))
                parts.append(text_element(word, label_x, label_y + 4))
                break
    return svg_element(title, parts, width, height)
