"""A tagger for every Bible in a folder, on this computer or on a cluster."""

from baat.projection.batch.report import BatchResult, LanguageResult
from baat.projection.batch.running import run_batch

__all__ = ["BatchResult", "LanguageResult", "run_batch"]
