"""Asking a speaker about the words whose tags will teach the tagger most."""

from baat.annotation.interview.session import Interview, Question

__all__ = ["Interview", "Question"]
