"""What the distribution of words in raw text says about them."""

from baat.distribution.contexts import context_vectors

__all__ = ["context_vectors"]
