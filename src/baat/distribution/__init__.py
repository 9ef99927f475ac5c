"""Distributional models, learned from raw text: word vectors, topics and n-gram language models."""
