"""What all plots share: colours, margins, ticks and SVG elements.

The SVG needs no script, style sheet or font, and can be read on a light or a dark page.
"""

import math
from html import escape

# These colours have a contrast of 3 to 1 on both white and near black. Plots can also be read
# without colour: lines have different markers, and the legend is in the order in which they end.
COLOURS = ("#2f81d8", "#d55e00", "#009e73", "#c0609b", "#b08300", "#8b6fe0", "#7a838c")
TEXT_COLOUR = "#737c86"

# The edges of the plotting area, in pixels from the top left corner of the image.
LEFT, RIGHT, TOP, BOTTOM = 58, 598, 40, 340
ROW_HEIGHT = 18
"""The height in pixels of a bar, or of a line of the legend."""
CHARACTER_WIDTH = 8
"""An estimate in pixels, used to leave room for labels."""


def svg_element(title: str, parts: list[str], width: int, height: int) -> str:
    """A whole image with a heading. ``parts`` are its SVG elements."""
    heading = text_element(title, 0, 20, 'font-size="15" font-weight="600"')
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'role="img" font-family="system-ui, sans-serif" font-size="13" fill="{TEXT_COLOUR}">'
    )
    return "\n".join([opening, f"<title>{escape(title)}</title>", heading, *parts, "</svg>"])


def text_element(text: str, x: float, y: float, style: str = 'text-anchor="middle"') -> str:
    """An SVG ``text`` element. ``style`` holds its other attributes."""
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(text)}</text>'


def linear_ticks(low: float, high: float) -> list[float]:
    """Tick values for an axis: about seven round numbers that enclose the range."""
    if low == high:
        low, high = low - 1, high + 1
    power = 10.0 ** math.floor(math.log10((high - low) / 7))
    step = next(
        power * multiple for multiple in (1, 2, 5, 10) if power * multiple * 7 >= high - low
    )
    return [
        step * multiple for multiple in range(math.floor(low / step), math.ceil(high / step) + 1)
    ]


def log_ticks(low: float, high: float) -> list[float]:
    """Tick values for a logarithmic axis: 1, 2, 5, 10, 20, ..., or only powers of ten."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    multiples = (1, 2, 5) if len(powers) < 6 else (1,)
    ticks = [multiple * 10.0**power for power in powers for multiple in multiples]
    inside = [tick for tick in ticks if low / 1.1 <= tick <= high * 1.1]
    return inside if len(inside) > 1 else sorted({low, high})
