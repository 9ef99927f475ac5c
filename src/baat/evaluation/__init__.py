"""Evaluating taggers and sentence alignments, and comparing tagging methods."""

from baat.evaluation.comparison.experiment import compare
from baat.evaluation.comparison.report import Comparison
from baat.evaluation.evaluating import evaluate
from baat.evaluation.score import Score

__all__ = ["Comparison", "Score", "compare", "evaluate"]
