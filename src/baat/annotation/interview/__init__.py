"""Asking a speaker about the words whose tags will teach the tagger most."""

from baat.annotation.interview.interviewing import Interview, Questions, ask, teach
from baat.annotation.interview.session import Question

__all__ = ["Interview", "Question", "Questions", "ask", "teach"]
