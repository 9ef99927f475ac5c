"""Segmenting words into morphemes, and glossing them. ``glosser`` describes the method."""
