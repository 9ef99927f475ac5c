"""The neural tagger: an ensemble of bidirectional LSTMs (BiLSTMs), combined with the CRF.

Only ``training`` needs PyTorch, and it is imported when training starts. Tagging uses NumPy.
"""

from baat.tagging.neural.plan import Plan
from baat.tagging.neural.tagger import Neural

__all__ = ["Neural", "Plan"]
