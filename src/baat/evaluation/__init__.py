"""Scores, experiments and reports."""

from baat.evaluation.score import Score, evaluate

__all__ = ["Score", "evaluate"]
