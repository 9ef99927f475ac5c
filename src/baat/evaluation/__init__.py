"""Scores, experiments and reports."""

from baat.evaluation.comparison.experiment import compare
from baat.evaluation.comparison.results import Comparison
from baat.evaluation.score import Score, evaluate

__all__ = ["Comparison", "Score", "compare", "evaluate"]
