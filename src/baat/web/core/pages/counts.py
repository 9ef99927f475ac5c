"""Showing the counts and collocations of a search, on any screen that searches."""

from dataclasses import replace
from typing import Any

from django.core.paginator import Paginator

from baat.corpus import Layer
from baat.corpus.search import Matches
from baat.web.core.pages.access import Request, checked

PAGE_SIZE = 50
COLLOCATIONS = "collocations"
"""The value of the parameter ``by`` that asks for collocations."""
VALUES_FOR_EACH_PART = 10


def counts_page(request: Request, matches: Matches, parts: Layer | None) -> dict[str, Any]:
    """The context of ``core/parts/counts.html``. ``parts`` has the part of each sentence."""
    by = checked(request.GET.get("by", ""), str)
    counts = replace(
        matches,
        by="word" if by == COLLOCATIONS else by or None,
        collocations=by == COLLOCATIONS,
        parts=parts,
        limit=VALUES_FOR_EACH_PART if by and parts is not None else None,
    ).counts()
    page = Paginator(counts, PAGE_SIZE).get_page(request.GET.get("page"))
    most = max((count.log_dice or count.per_million for count in counts), default=0)
    return {"page": page, "counts": list(page), "most": most or 1}
