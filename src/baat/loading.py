"""Opening any model."""

from baat.tagging import load

__all__ = ["load"]
