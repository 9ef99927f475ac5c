"""Plots as SVG that needs no script, style sheet or font, on a light or a dark page."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from itertools import cycle

import numpy as np

# Mid tones, with a contrast of 3 to 1 on both white and near black. Colour is never the only cue:
# lines differ in their marks, and the legend has the order of their ends.
COLOURS = ("#2f81d8", "#d55e00", "#009e73", "#c0609b", "#b08300", "#8b6fe0", "#7a838c")
INK = "#737c86"
_MARKS = (
    "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
    "m-3-3h6v6h-6z",
    "m0-4.5l4.2 7.5h-8.4z",
    "m0-4.5l4.5 4.5l-4.5 4.5l-4.5-4.5z",
    "m0 4.5l4.2-7.5h-8.4z",
)
_DASHES = ("none", "6 4", "2 3", "9 3 2 3")
LEFT, RIGHT, TOP, BOTTOM = 58, 598, 40, 340
ROW = 18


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
    x_ticks = _log_ticks(min(xs), max(xs)) if log_x else _ticks(min(xs), max(xs))
    y_ticks, scale = _ticks(min(ys), max(ys)), math.log if log_x else float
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
        *(_text(f"{y:,.10g}", LEFT - 8, down(y) + 4, 'text-anchor="end"') for y in y_ticks),
        *(_text(f"{x:,.10g}", across(x), BOTTOM + 20) for x in x_ticks),
        _text(x_label, (LEFT + RIGHT) / 2, BOTTOM + 42),
        _text(y_label, -(TOP + BOTTOM) / 2, 15, 'text-anchor="middle" transform="rotate(-90)"'),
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
            _text(line.name, RIGHT + 56, row + 4, ""),
        ]
    width = RIGHT + 64 + 8 * max(len(line.name) for line in lines)
    return _svg(title, parts, width, max(BOTTOM + 52, TOP + ROW * len(lines)))


def interval_plot(rows: Mapping[str, Sequence[float]], *, title: str) -> str:
    """For each name, highest first, a dot at its value and a bar: ``(value, low, high)``."""
    ticks = _ticks(min(map(min, rows.values())), max(map(max, rows.values())))
    left, bottom = 24 + 8 * max(map(len, rows)), TOP + 24 * len(rows)

    def across(x: float) -> float:
        return round(float(np.interp(x, [ticks[0], ticks[-1]], [left, left + RIGHT])), 1)

    grid = "".join(f"M{across(x)} {TOP}V{bottom}" for x in ticks)
    parts = [f'<path d="{grid}" stroke="{INK}" stroke-opacity=".3"/>']
    parts += [_text(f"{x:,.10g}", across(x), bottom + 18) for x in ticks]
    for number, name in enumerate(sorted(rows, key=lambda name: -rows[name][0])):
        (value, low, high), y = map(across, rows[name]), TOP + 12 + 24 * number
        parts += [
            _text(name, left - 14, y + 4, 'text-anchor="end"'),
            f'<path d="M{low} {y}H{high}" stroke="{COLOURS[0]}" stroke-width="2"/>',
            f'<circle cx="{value}" cy="{y}" r="4.5" fill="{COLOURS[0]}"/>',
        ]
    return _svg(title, parts, left + RIGHT + 24, bottom + 26)


def bar_chart(groups: Mapping[str, Mapping[str, float]], *, title: str) -> str:
    """For each group, such as a domain, a bar from zero for each series, such as a language.

    Every bar has its series and value beside it, so that colour is never the only cue.
    """
    series = dict.fromkeys(name for bars in groups.values() for name in bars)
    colours = dict(zip(series, cycle(COLOURS), strict=False))
    largest = max((value for bars in groups.values() for value in bars.values()), default=0) or 1
    left, y, parts = 16 + 8 * max(map(len, groups), default=0), TOP, []
    for group, bars in groups.items():
        parts.append(_text(group, left - 10, y + ROW * len(bars) / 2 + 3, 'text-anchor="end"'))
        for name, value in bars.items():
            width = max(0, value) / largest * (RIGHT - LEFT)
            figure = f"{value:,.0f}" if value == int(value) else f"{value:,.1f}"
            parts += [
                f'<path d="M{left} {y}h{width:.1f}v{ROW - 3}H{left}z" fill="{colours[name]}"/>',
                _text(f"{figure} {name}".strip(), left + width + 6, y + ROW - 6, ""),
            ]
            y += ROW
        y += ROW // 2
    parts.append(f'<path d="M{left} {TOP - 4}V{y - 8}" stroke="{INK}"/>')
    return _svg(title, parts, left + RIGHT + 32 + 8 * max(map(len, series), default=0), y)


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
                parts.append(_text(word, a, b + 4))
                break
    return _svg(title, parts, width, height)


def _svg(title: str, parts: list[str], width: int, height: int) -> str:
    heading = _text(title, 0, 20, 'font-size="15" font-weight="600"')
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'role="img" font-family="system-ui, sans-serif" font-size="13" fill="{INK}">'
    )
    return "\n".join([opening, f"<title>{escape(title)}</title>", heading, *parts, "</svg>"])


def _styles(lines: Sequence[Line]) -> list[tuple[str, str, str]]:
    groups = [line.group or line.name for line in lines]
    looks = dict(zip(dict.fromkeys(groups), zip(cycle(COLOURS), cycle(_MARKS)), strict=False))
    dashes = {group: cycle(_DASHES) for group in groups}
    return [(*looks[group], next(dashes[group])) for group in groups]


def _text(text: str, x: float, y: float, style: str = 'text-anchor="middle"') -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(text)}</text>'


def _ticks(low: float, high: float) -> list[float]:
    """Round numbers that enclose the range."""
    if low == high:
        low, high = low - 1, high + 1
    power = 10.0 ** math.floor(math.log10((high - low) / 7))
    step = next(power * n for n in (1, 2, 5, 10) if power * n * 7 >= high - low)
    return [step * n for n in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _log_ticks(low: float, high: float) -> list[float]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    ticks = [n * 10.0**power for power in powers for n in ((1, 2, 5) if len(powers) < 6 else (1,))]
    inside = [tick for tick in ticks if low / 1.1 <= tick <= high * 1.1]
    return inside if len(inside) > 1 else sorted({low, high})
