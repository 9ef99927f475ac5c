"""Active learning in batches: choose what to annotate next, and report on a corrected batch."""

from baat.annotation.selection.batches import METHODS, Batch, select
from baat.annotation.selection.rounds import Round, report_round

__all__ = ["METHODS", "Batch", "Round", "report_round", "select"]
