"""Scores, experiments and reports."""

from baat.evaluation.comparison import Comparison
from baat.evaluation.experiment import compare
from baat.evaluation.score import Score, evaluate

__all__ = ["Comparison", "Score", "compare", "evaluate"]
