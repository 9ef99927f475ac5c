"""Searching files and corpora."""

from baat.corpus.search import search

__all__ = ["search"]
