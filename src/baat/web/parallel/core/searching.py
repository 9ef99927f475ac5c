"""Searching text as the library matches words: whatever the case, Unicode form or apostrophe."""

from baat.text import fold


def folded(text: str) -> str:
    """Both the text and what is searched for in it go through this."""
    return fold([text.replace("\0", " ")])[0]
