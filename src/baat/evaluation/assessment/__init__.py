"""Evaluating induced and projected tags, whose names may differ from those of the gold tags."""

from baat.evaluation.assessment.modes import assess

__all__ = ["assess"]
