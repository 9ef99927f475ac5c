"""Inter-annotator agreement: how often annotators give the same tag, and where they differ."""

from baat.annotation.agreement.comparison import agree
from baat.annotation.agreement.results import Agreement

__all__ = ["Agreement", "agree"]
