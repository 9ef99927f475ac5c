"""Counts in the English sentences of reports."""


def counted(number: int, noun: str) -> str:
    """A number and a noun with a regular plural: ``1 word``, ``2,000 words``."""
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
