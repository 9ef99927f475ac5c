"""Collecting and cleaning text."""
