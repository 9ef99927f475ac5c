"""The neural tagger. Only ``training`` needs PyTorch, and it is imported late."""

from baat.tagging.neural.plan import Plan
from baat.tagging.neural.tagger import Neural

__all__ = ["Neural", "Plan"]
