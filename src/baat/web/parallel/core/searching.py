"""Normalising text for search, so that case, Unicode form and apostrophes are ignored."""

from baat.text import fold


def folded(text: str) -> str:
    """Return the normalised text. Apply this both to the stored text and to the query."""
    return fold([text.replace("\0", " ")])[0]
