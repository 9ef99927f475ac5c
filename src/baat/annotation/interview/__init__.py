"""The interview: pool-based active learning, in which a speaker tags single words in context.

``session`` runs the loop. ``ranking`` chooses the questions, ``occurrences`` propagates each answer
to similar tokens, and ``learner`` retrains a fast classifier after each answer. ``interviewing``
and ``sheets`` read and write the files.
"""

from baat.annotation.interview.interviewing import Interview, Questions, ask, teach
from baat.annotation.interview.review import Answer, Review
from baat.annotation.interview.session import Question

__all__ = ["Answer", "Interview", "Question", "Questions", "Review", "ask", "teach"]
