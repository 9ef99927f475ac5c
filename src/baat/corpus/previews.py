"""Converting the rows of a bitext, lexicon or tagset to a data frame or a notebook preview."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from baat.extras import optional
from baat.messages import one_line
from baat.reporting import Table

ROWS_SHOWN = 10

Rows = Iterable[Sequence[Any]]
"""A header, and then the rows."""


def to_data_frame(rows: Rows) -> Any:
    header, *body = rows
    return optional("pandas").DataFrame(body, columns=list(header))


def table_html(title: str, rows: Rows) -> str:
    """The first ``ROWS_SHOWN`` rows as an HTML table."""
    header, *body = islice(rows, 1 + ROWS_SHOWN + 1)  # One more row shows whether any are left.
    note = f"The first {ROWS_SHOWN} rows are shown." if len(body) > ROWS_SHOWN else ""
    cells = []
    for row in body[:ROWS_SHOWN]:
        cells.append(["" if cell is None else one_line(str(cell)) for cell in row])
    table = Table(title, header, cells, labels=len(header), note=note)
    # Two dollar signs would otherwise be typeset as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{table.html()}</div>'
