"""A comparison as a page."""

from collections.abc import Iterator
from html import escape

from baat.evaluation.comparison.findings import curve_plot, level_tables, overview, setting
from baat.evaluation.comparison.results import Comparison, Level
from baat.reporting import percent
from baat.reporting.html import document
from baat.reporting.plots import interval_plot


def page(found: Comparison) -> str:
    cards = (
        f'<li><a href="#level-{number}">{escape(level.name)}</a> '
        f"<b>{percent(level.best.score.accuracy)}</b> {escape(str(level.best.system))}</li>"
        for number, level in enumerate(found.levels)
    )
    signatures = [*(level.best.score.signature for level in found.levels), found.signature]
    parts = [
        f"<h1>Taggers compared</h1>\n<p>{escape(setting(found))}</p>",
        f'<ul aria-label="The best at each level">{"".join(cards)}</ul>',
        overview(found).html(),
        *(part for number, level in enumerate(found.levels) for part in _section(number, level)),
        f"<footer>{'<br>'.join(map(escape, signatures))}</footer>",
    ]
    return document(f"Taggers compared on {found.gold}", parts)


def _section(number: int, level: Level) -> Iterator[str]:
    yield f'<h2 id="level-{number}">{escape(level.name)}</h2>'
    scores = {str(result.system): result.score for result in level.results}
    rows = {name: [100 * x for x in (it.accuracy, *it.interval)] for name, it in scores.items()}
    yield f"<figure>{interval_plot(rows, title='Accuracy in %, with 95% intervals')}</figure>"
    yield from (table.html() for table in level_tables(level))
    if level.curve:
        yield f"<figure>{curve_plot(level)}</figure>"
