"""Judging induced and projected tags."""

from baat.evaluation.assessment.modes import assess

__all__ = ["assess"]
