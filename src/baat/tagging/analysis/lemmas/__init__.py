"""Lemmatisation. Start with ``lemmatiser``."""
