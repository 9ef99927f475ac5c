"""Searching files and sentence pairs. It joins ``corpus.search``, the readers and the aligner."""
