"""Distributional models, learned from raw text: word vectors, topics and n-gram language models."""

from baat.distribution.contexts import context_vectors

__all__ = ["context_vectors"]
