"""The parallel corpus: its documents, sentence alignment and translation tasks.

``models`` explains the main terms: source, segment, pivot and bead.
"""
